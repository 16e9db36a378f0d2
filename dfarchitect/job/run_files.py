"""The files that tell of a run, its report and its log, and where they may not go."""

from collections.abc import Mapping
from pathlib import Path

from dfarchitect.job.planned import Plan
from dfarchitect.job.variables import RUN_DATE

LOG_HEADING = "--- DF Architect"


def dated(path: Path, variables: Mapping[str, str]) -> Path:
    return Path(str(path).replace(f"${{{RUN_DATE}}}", variables[RUN_DATE]))


def why_not_log(path: Path, plan: Plan | None, report: Path | None) -> str | None:
    if report and report.resolve() == path.resolve():
        return f"{path} is also the report."
    if plan and (fault := plan.why_not_output(path.absolute(), plan.every_node())):
        return fault
    # A job that cannot be read does not tell its inputs, so only a log is ever added to.
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if file.read(len(LOG_HEADING)) != LOG_HEADING.encode():
                return f"{path} holds something other than a log of runs. Name another file."
    return None
