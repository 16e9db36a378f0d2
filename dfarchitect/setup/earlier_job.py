"""Finds last month's job, so that a new one for the same kind of file can start from its review decisions."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from dfarchitect.errors import UserError
from dfarchitect.job import file
from dfarchitect.job.model import Job, JobNode
from dfarchitect.memory import file as memory
from dfarchitect.memory.decisions import in_force


class EarlierJob(NamedTuple):
    path: Path
    decisions: int


def earlier_job(new: Job, match: str, folders: Iterable[Path]) -> EarlierJob | None:
    """Of the jobs there whose node `match` knows records as the new one's does, the one last decided on."""
    wanted, found = _how_records_are_known(new.node(match)), []
    for path in (path for folder in set(folders) for path in folder.glob(f"*{file.SUFFIX}")):
        try:
            decided = in_force(memory.Memory(memory.beside(path), match))
            if decided and match in (job := file.load(path)).ids and _how_records_are_known(job.node(match)) == wanted:
                # A job that took over another's decisions has at least as many.
                found.append((max(one.time for one in decided), len(decided), path))
        except (UserError, OSError):
            continue  # A damaged neighbour must not stop a new job.
    if not found:
        return None
    _, decisions, path = max(found)
    return EarlierJob(path, decisions)


def _how_records_are_known(node: JobNode) -> tuple[object, ...]:
    fields = node.settings.get("fields")
    listed = fields if isinstance(fields, list) else []
    columns = {str(field.get("column")) for field in listed if isinstance(field, dict)}
    wires = [wire.port for wire in node.wires()]
    return node.type, columns, wires, node.settings.get("key_column"), node.settings.get("memory")
