"""Copy and paste of nodes. The clipboard holds them as a job file's text."""

import os
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from dfarchitect.designer.document import Document
from dfarchitect.designer.layout import ROW_STEP, covers, laid_out
from dfarchitect.designer.topics import with_own_topics, without_memories
from dfarchitect.errors import JobError
from dfarchitect.job import edits, file
from dfarchitect.job.relocation import relocate
from dfarchitect.job.variables import references

_FOLDER_MIME = "application/x-dfarchitect-folder"
_JOB_MIME = "application/x-dfarchitect-job"


def copy_nodes(document: Document, ids: list[str]) -> None:
    fragment = edits.extract(document.job, edits.Part(frozenset(ids)))
    used = {name for node in fragment.nodes for name in references(node.settings)}
    fragment = edits.set_variables(fragment, {k: v for k, v in fragment.variables.items() if k in used})
    content = QMimeData()
    content.setText(file.dumps(fragment))
    content.setData(_FOLDER_MIME, os.fsencode(document.folder))
    content.setData(_JOB_MIME, os.fsencode(document.path or ""))
    QGuiApplication.clipboard().setMimeData(content)


def paste_nodes(document: Document) -> list[str]:
    """The ids of the new nodes. Their paths point at the files that the originals' did."""
    clipboard = QGuiApplication.clipboard()
    try:
        fragment = laid_out(file.loads(clipboard.text()))
    except JobError as error:
        raise JobError("The clipboard holds no nodes.") from error
    if folder := bytes(clipboard.mimeData().data(_FOLDER_MIME).data()):
        fragment = relocate(fragment, Path(os.fsdecode(folder)), document.folder)
    if bytes(clipboard.mimeData().data(_JOB_MIME).data()) != os.fsencode(document.path or ""):
        fragment = without_memories(fragment)
    taken, down = document.job.layout.values(), 0
    while any(covers((x, y + down), other) for x, y in fragment.layout.values() for other in taken):
        down += ROW_STEP
    job, part = edits.paste(document.job, fragment, (0, down))
    ids = sorted(part.nodes)
    document.edit("Paste", with_own_topics(job, ids))
    return ids
