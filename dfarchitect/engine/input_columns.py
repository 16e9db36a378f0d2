"""Compares the columns of a job's inputs with those of its last successful run.

They are kept in the user's data folder: nothing appears beside the job, and clearing the cache does not lose them.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import BaseModel, ValidationError

from dfarchitect.columns import name_key
from dfarchitect.engine.report import ColumnChange, RunReport
from dfarchitect.errors import UserError
from dfarchitect.job.planned import Plan
from dfarchitect.node.file_input import FileInput
from dfarchitect.staging import write_whole


class _LastRun(BaseModel):
    format: Literal[1]
    job: str
    columns: dict[str, list[str]]
    """By input node."""


def column_changes(plan: Plan, report: RunReport) -> list[ColumnChange]:
    """For the inputs whose columns are known by now, which a run that failed may not have read."""
    before, changes = _recalled(plan), []
    for node, now in _columns(plan, report).items():
        then = before.get(node, now)
        new, vanished = _lacking_from(then, now), _lacking_from(now, then)
        if new or vanished:
            changes.append(ColumnChange(node=node, new=new, vanished=vanished))
    return changes


def remember_columns(plan: Plan, report: RunReport) -> None:
    """The outputs are published by now, so a folder that cannot be written must not fail the run."""
    before, off = _recalled(plan), {one.full_id for off in plan.every_off() for one in off.node.with_inner_nodes()}
    columns = {node: names for node, names in before.items() if node in off} | _columns(plan, report)
    if plan.path and columns != before:
        with suppress(OSError, UserError):
            file = _file(plan.path)
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(file, _LastRun(format=1, job=ascii(str(plan.path))[1:-1], columns=columns).model_dump_json())


def _columns(plan: Plan, report: RunReport) -> dict[str, list[str]]:
    read = {node.id: node.columns for node in report.every_node() if node.columns is not None}
    # A file's own names: renaming a column in the job is no change in the input.
    for planned in plan.every_node():
        if isinstance(planned.node, FileInput) and planned.node.names_in_file is not None:
            read[planned.full_id] = planned.node.names_in_file
    return dict(sorted(read.items()))


def _recalled(plan: Plan) -> dict[str, list[str]]:
    with suppress(OSError, ValidationError):
        if plan.path:
            return _LastRun.model_validate_json(_file(plan.path).read_bytes()).columns
    return {}


def _lacking_from(others: list[str], names: list[str]) -> list[str]:
    keys = set(map(name_key, others))
    return [name for name in names if name_key(name) not in keys]


def _file(job: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.normcase(job.resolve()))).hexdigest()
    return platformdirs.user_data_path("dfarchitect", False) / "input-columns" / f"{name}.json"
