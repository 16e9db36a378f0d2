"""Adds an unknown word or an unhandled pattern of a word investigation to the user's knowledge."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt

from dfarchitect.designer.plain_text import Button, ask
from dfarchitect.designer.preview.table_model import Record
from dfarchitect.designer.viewers.base import Shown
from dfarchitect.designer.viewers.registry import row_action
from dfarchitect.job.variables import substitute, with_built_ins
from dfarchitect.node.knowledge_settings import DEFAULT_LOCALE

_ONCE = Qt.ConnectionType.SingleShotConnection
_SAVE_FIRST = "Your knowledge is kept in a folder beside the job. Save the job now?"


@row_action("words", "Add to Knowledge…", offered=lambda row: row["known"] == "false")
def add_word(shown: Shown, row: Record) -> None:
    _teach(shown, row, "word")


@row_action(
    "word_patterns", "Add to Knowledge…", offered=lambda row: row["handled"] == "false" and bool(row["pattern"])
)
def add_pattern(shown: Shown, row: Record) -> None:
    _teach(shown, row, "pattern")


def _teach(shown: Shown, row: Record, column: str) -> None:
    from dfarchitect.designer.knowledge.lesson_dialogs import PatternDialog, WordDialog
    from dfarchitect.designer.knowledge.lessons import Subject

    tab, text = shown.tab, row[column] or ""
    if not (folder := _folder(shown)):
        return
    job = tab.document.job
    named = {"locale": DEFAULT_LOCALE} | job.node(shown.node).settings
    variables = with_built_ins(job.variables)
    locale, definition = (str(substitute(named[name], variables)) for name in ("locale", "definition"))
    subject = Subject(folder, locale, definition, row["example"] or "")
    dialog = (WordDialog if column == "word" else PatternDialog)(tab, tab.planning_worker, subject, text)
    dialog.accepted.connect(partial(_show_again, shown, folder, row, f"the {column} {text}"))
    dialog.open()


def _folder(shown: Shown) -> Path | None:
    tab = shown.tab
    if not tab.knowledge.folder_for(shown.node) and ask(tab, _SAVE_FIRST, Button.Save | Button.Cancel) == Button.Save:
        tab.files.save()
    return tab.knowledge.folder_for(shown.node)


def _show_again(shown: Shown, folder: Path, row: Record, text: str) -> None:
    tab, previewer = shown.tab, shown.tab.previewer

    def start() -> None:
        if (target := previewer.target) and target.node == shown.node:
            previewer.start(target)
            previewer.ended.connect(lambda: _go_to(shown, row), _ONCE)

    # The check finds the folder changed, and would outdate a preview that had started before it.
    tab.checker.checked.connect(start, _ONCE)
    tab.knowledge.use(shown.node, folder)
    tab.say(f"Added {text} to {folder.name}.")


def _go_to(shown: Shown, row: Record) -> None:
    """Keeps the user's place in a long list."""
    view, column = shown.tab.preview_panel.view, "word" if "word" in row else "example"
    if view.rows and view.rows.port == shown.table.port:
        cells = view.rows.table.column(column).to_pylist()
        if row[column] in cells:
            view.setCurrentIndex(view.rows.index(cells.index(row[column]), 0))
            view.setFocus()
