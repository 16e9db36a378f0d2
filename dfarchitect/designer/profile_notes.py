"""Profiles as part of a job: adding one to a port, and the notes that it keeps in its settings."""

from collections.abc import Iterable
from contextlib import suppress

from pydantic import JsonValue

from dfarchitect.columns import name_key
from dfarchitect.designer.layout import COLUMN_STEP, place_for
from dfarchitect.errors import SettingError
from dfarchitect.job import edits
from dfarchitect.job.model import DEFAULT_INPUT, Job, JobNode, Source
from dfarchitect.job.variables import literal_throughout, substitute, with_built_ins

PROFILE_NODE = "column_profile"
_NOTES = "notes"


def with_profile(job: Job, node_id: str, source: Source) -> Job:
    x, y = job.layout[source.node]
    node = JobNode(id=node_id, type=PROFILE_NODE, inputs={DEFAULT_INPUT: str(source)})
    return edits.add_node(job, node, place_for(job, PROFILE_NODE, (x + COLUMN_STEP, y)))


def note_on(job: Job, node_id: str, column: str | None) -> str:
    """The note on a column, or with None on the table."""
    texts = (_read(job, note, "text") for note in _notes(job, node_id) if _is_about(job, note, column))
    return "\n".join(filter(None, texts))


def noted_columns(job: Job, node_id: str, columns: Iterable[str | None]) -> set[str | None]:
    noted = {name_key(_read(job, note, "column")) for note in _notes(job, node_id)}
    return {column for column in columns if name_key(column or "") in noted}


def with_note(job: Job, node_id: str, column: str | None, text: str) -> Job:
    """A blank text removes the note."""
    notes = _notes(job, node_id)
    place = next((index for index, note in enumerate(notes) if _is_about(job, note, column)), len(notes))
    kept = [note for note in notes if not _is_about(job, note, column)]
    if text.strip():
        kept.insert(place, literal_throughout({"text": text} if column is None else {"column": column, "text": text}))
    settings = _other_settings(job.node(node_id))
    return edits.set_settings(job, node_id, settings | {_NOTES: kept} if kept else settings)


def same_but_for_notes(before: Job, after: Job, node_id: str) -> bool:
    """Whether a profile's figures are the same in both jobs."""
    if node_id not in before.ids or node_id not in after.ids or before.variables != after.variables:
        return False

    def essence(job: Job) -> list[JobNode]:
        node, feeders = job.node(node_id), job.upstream(node_id) - {node_id}
        bare = node.model_copy(update={"settings": _other_settings(node)})
        return [bare, *(other for other in job.nodes if other.id in feeders)]

    return after.node(node_id).type == PROFILE_NODE and essence(before) == essence(after)


def _notes(job: Job, node_id: str) -> list[JsonValue]:
    notes = job.node(node_id).settings.get(_NOTES)
    return notes if isinstance(notes, list) else []


def _other_settings(node: JobNode) -> dict[str, JsonValue]:
    return {name: value for name, value in node.settings.items() if name != _NOTES}


def _is_about(job: Job, note: JsonValue, column: str | None) -> bool:
    return name_key(_read(job, note, "column")) == name_key(column or "")


def _read(job: Job, note: JsonValue, part: str) -> str:
    value = note.get(part) if isinstance(note, dict) else None
    with suppress(SettingError):
        value = substitute(value, with_built_ins(job.variables))
    return "" if value is None else str(value)
