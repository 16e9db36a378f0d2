"""Where a job uses its variables, and changing them together with those places."""

from collections.abc import Mapping
from typing import NamedTuple

from dfarchitect.errors import JobError, SettingPath
from dfarchitect.job import edits
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.variables import RUN_DATE, references, renamed, require_valid_built_ins, uses
from dfarchitect.node.registry import node_types
from dfarchitect.node.spec import describe, spec_at


class Use(NamedTuple):
    node: JobNode
    place: SettingPath

    @property
    def writes(self) -> bool:
        """Whether the setting names a file that need not exist yet."""
        node_class = node_types().get(self.node.type)
        role = spec_at(describe(node_class.settings_model), self.place).file if node_class else None
        return role is not None and role.mode != "read"


def uses_in(job: Job) -> dict[str, list[Use]]:
    """By name, also of variables that the job does not define."""
    found: dict[str, list[Use]] = {}
    for node in job.nodes:
        for name, place in uses(node.settings):
            found.setdefault(name, []).append(Use(node, place))
    return found


def with_variables(job: Job, values: Mapping[str, str], names: Mapping[str, str]) -> Job:
    """The job with just these variables, and its settings following the new `names` of the old ones."""
    require_valid_built_ins(values)
    if RUN_DATE in names.values() and RUN_DATE not in names and RUN_DATE in uses_in(job):
        raise JobError(f"The job already uses the built-in '{RUN_DATE}'. Choose another name.")
    for node in job.nodes:
        if not names.keys().isdisjoint(references(node.settings)):
            job = edits.set_settings(job, node.id, {key: renamed(value, names) for key, value in node.settings.items()})
    return edits.set_variables(job, values)
