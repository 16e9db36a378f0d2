"""Copy and paste of nodes, notes and frames. The clipboard holds them as a job file's text."""

import os
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from dfarchitect.designer.document import Document
from dfarchitect.designer.layout import Area, Heights, free_area, laid_out, occupied
from dfarchitect.designer.topics import with_own_topics, without_memories
from dfarchitect.errors import JobError
from dfarchitect.job import edits, file
from dfarchitect.job.edits import Part
from dfarchitect.job.model import Job
from dfarchitect.job.relocation import relocate
from dfarchitect.job.variables import references

_FOLDER_MIME = "application/x-dfarchitect-folder"
_JOB_MIME = "application/x-dfarchitect-job"


def copy(document: Document, part: Part) -> None:
    taken = edits.extract(document.job, part)
    used = {name for node in taken.nodes for name in references(node.settings)}
    variables = {name: value for name, value in taken.variables.items() if name in used}
    fragment = Job(variables=variables, nodes=taken.nodes, layout=taken.layout, notes=taken.notes, frames=taken.frames)
    copied = QMimeData()
    copied.setText(file.dumps(fragment))
    copied.setData(_FOLDER_MIME, os.fsencode(document.folder))
    copied.setData(_JOB_MIME, os.fsencode(document.path or ""))
    QGuiApplication.clipboard().setMimeData(copied)


def content(document: Document) -> Job:
    """What was copied, with paths that point from this document at the files that the originals' did."""
    clipboard = QGuiApplication.clipboard()
    try:
        fragment = laid_out(file.loads(clipboard.text()))
    except JobError as error:
        raise JobError("The clipboard holds no nodes.") from error
    if folder := bytes(clipboard.mimeData().data(_FOLDER_MIME).data()):
        fragment = relocate(fragment, Path(os.fsdecode(folder)), document.folder)
    if bytes(clipboard.mimeData().data(_JOB_MIME).data()) != os.fsencode(document.path or ""):
        fragment = without_memories(fragment)
    return fragment


def pasted(job: Job, fragment: Job, heights: Heights) -> Job:
    """Where it was, or the first place below that where it covers nothing."""
    areas = [*occupied(fragment, heights), *map(Area.of, fragment.frames)]
    if not areas:
        return job
    wanted = Area.around(areas)
    frames = job.frames if fragment.frames else ()  # Nodes alone may go into a frame.
    free = free_area(wanted, [*occupied(job, heights), *map(Area.of, frames)])
    job, added = edits.paste(job, fragment, (0, free.y - wanted.y))
    return with_own_topics(job, added.nodes)
