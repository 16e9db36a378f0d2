"""Keeps a job's paths pointing at the same files when it is saved in another folder."""

import os
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from dfarchitect.job import edits
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.variables import RUN_DATE, leading_variable, references
from dfarchitect.node.registry import node_types
from dfarchitect.node.settings import set_at
from dfarchitect.node.spec import describe, leaves


def path_from(folder: Path, path: Path) -> str:
    """How a job in `folder` names a file: relatively if it is in or below that folder, so both can move."""
    path = Path(os.path.normpath(path))
    text = (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
    return f"./{text}" if text.startswith("~") else text  # Or it would mean a home folder.


def references_beside_paths(node: JobNode) -> Iterator[str]:
    """The variables that a node uses other than to start a path. There, a relocated value means something else."""
    if node_class := node_types().get(node.type):
        for _, spec, value in leaves(describe(node_class.settings_model), node.settings):
            starts_path = spec.kind == "path" and isinstance(value, str) and leading_variable(value) is not None
            yield from list(references(value))[starts_path:]


def relocate(job: Job, old_folder: Path, new_folder: Path) -> Job:
    if old_folder == new_folder:
        return job

    def moved(text: str) -> str:
        return text if text.startswith("~") or not text.strip() else path_from(new_folder, old_folder / text)

    variables = dict(job.variables)
    for node in job.nodes:
        if node_class := node_types().get(node.type):
            settings = deepcopy(node.settings)
            for place, spec, value in leaves(describe(node_class.settings_model), node.settings):
                if spec.kind != "path" or not isinstance(value, str):
                    continue
                name = leading_variable(value)
                if name is None or name == RUN_DATE:  # A date names no folder.
                    set_at(settings, place, moved(value))
                elif name in variables:
                    start = job.variables[name]
                    variables[name] = moved(start) + ("/" if start.endswith(("/", os.sep)) else "")
            job = edits.set_settings(job, node.id, settings)
    return edits.set_variables(job, variables)
