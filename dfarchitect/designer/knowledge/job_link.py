"""Opens the editor for the main window, and ties the folder that it saves to the job."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from dfarchitect.designer.checker import Checker
from dfarchitect.designer.document import Document
from dfarchitect.designer.plain_text import Button, ask
from dfarchitect.errors import SettingError
from dfarchitect.job import edits
from dfarchitect.job.model import Job
from dfarchitect.job.relocation import path_from
from dfarchitect.job.variables import substitute, with_built_ins
from dfarchitect.node.registry import node_types
from dfarchitect.phrases import counted

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab
    from dfarchitect.designer.knowledge.window import KnowledgeWindow

_SETTING = "knowledge"
_DOMAIN_NODES = ("cleanse", "knowledge_discovery")


def knowledge_folders(job: Job, start: Path) -> dict[str, Path | None]:
    """For each node that has a knowledge setting, the folder that it names."""
    folders: dict[str, Path | None] = {}
    for node in job.nodes:
        node_class = node_types().get(node.type)
        if node_class and _SETTING in node_class.settings_model.model_fields:
            folders[node.id] = None
            with suppress(SettingError, RuntimeError, ValueError):
                named = substitute(node.settings.get(_SETTING), with_built_ins(job.variables))
                if isinstance(named, str) and named.strip():
                    folders[node.id] = (start / Path(named).expanduser()).resolve()
    return folders


class KnowledgeLink(QObject):
    def __init__(self, parent: "JobTab", document: Document, checker: Checker) -> None:
        super().__init__(parent)
        self.editor: KnowledgeWindow | None = None
        self._closed: KnowledgeWindow | None = None
        self._tab, self._document, self._checker = parent, document, checker
        self._declined: set[Path] = set()
        document.replaced.connect(self._forget_answers)

    def open(self, node_id: str | None = None) -> "KnowledgeWindow":
        """Shows the node's folder, or by default the job's most used."""
        is_new = not self.editor
        editor = self.editor = self.editor or self._new_editor()
        editor.showNormal() if editor.isMinimized() else editor.show()
        editor.raise_()
        editor.activateWindow()
        named = [folder for node, folder in self._folders().items() if folder and node_id in (None, node)]
        current = editor.folder and editor.folder.resolve()
        if named and current not in named and (node_id or not editor.modified):
            editor.open(max(named, key=named.count))
        if is_new and any(node.type in _DOMAIN_NODES for node in self._document.job.nodes):
            editor.tabs.setCurrentWidget(editor.domains)
            editor.domains.domains.list.setFocus()
        return editor

    def folder_for(self, node_id: str) -> Path | None:
        """The node's own, or else the job's most used, or else a new one beside the job. None if that is unsaved."""
        folders, path = self._folders(), self._document.path
        named = [folder for folder in folders.values() if folder]
        beside = path and path.with_name(f"{path.stem}-knowledge")
        return folders.get(node_id) or max(named, key=named.count, default=beside)

    def use(self, node_id: str, folder: Path) -> None:
        """Makes a folder that has just changed the node's, and also the whole job's if that has none."""
        folders = self._folders()
        self._outdate_readers(folder)
        if node_id in folders and not folders[node_id]:
            self._set(folder, [node_id] if any(folders.values()) else folders)

    def may_close(self) -> bool:
        return not self.editor or self.editor.close()

    def shut_down(self) -> None:
        if self.editor:
            self.editor.domains.shut_down()
            self.editor.session.close()
            self.editor.deleteLater()
            # Python must not free the window while Qt is still closing it.
            self._closed, self.editor = self.editor, None

    def _new_editor(self) -> "KnowledgeWindow":
        from dfarchitect.designer.knowledge.domains.sample_picker import OpenJob
        from dfarchitect.designer.knowledge.domains.samples import samples_in
        from dfarchitect.designer.knowledge.window import KnowledgeWindow

        document, tab = self._document, self._tab
        editor = KnowledgeWindow(lambda: document.folder)
        editor.saved.connect(self._on_save)
        editor.domains.published.connect(self._outdate_readers)
        editor.closed.connect(self.shut_down)
        editor.domains.pages.discovery.picker.job = OpenJob(
            lambda: samples_in(document.job, document.path),
            tab.connections.may_connect,
            tab.engine_worker.wrap,
            lambda: document.folder,
        )
        return editor

    def _folders(self) -> dict[str, Path | None]:
        return knowledge_folders(self._document.job, self._document.folder)

    def _forget_answers(self) -> None:
        self._declined.clear()

    def _on_save(self, folder: Path) -> None:
        if not self._outdate_readers(folder) and (folders := self._folders()) and folder not in self._declined:
            self._offer(folder, folders)

    def _outdate_readers(self, folder: Path) -> bool:
        readers = {node for node, named in self._folders().items() if named == folder.resolve()}
        if readers:
            self._checker.note_files_changed(readers)
        return bool(readers)

    def _offer(self, folder: Path, folders: dict[str, Path | None]) -> None:
        others = sum(named is not None for named in folders.values())
        question = (
            f"{self._document.name} does not use this knowledge yet. "
            f"Set it on the {counted(len(folders), 'node')} that can use it?"
        ) + (f" That replaces the folder of {counted(others, 'node')}." if others else "")
        if ask(self.editor, question, Button.Yes | Button.No) != Button.Yes:
            self._declined.add(folder)
        else:
            self._set(folder, folders)

    def _set(self, folder: Path, nodes: Iterable[str]) -> None:
        job, text = self._document.job, path_from(self._document.folder, folder).replace("${", "$${")
        for node in nodes:
            job = edits.set_settings(job, node, job.node(node).settings | {_SETTING: text})
        self._document.edit("Use Knowledge Folder", job)
