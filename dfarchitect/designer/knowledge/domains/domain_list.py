"""The list of the draft's domains, with the commands that add, rename and delete them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QTreeWidgetItem, QVBoxLayout, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.controls import button, in_line
from dfarchitect.designer.knowledge.domains.requests import Standing
from dfarchitect.designer.knowledge.domains.session import DomainSession
from dfarchitect.designer.plain_text import Button, ask, one_line, tooltip
from dfarchitect.designer.questions import Question, ask_for_text
from dfarchitect.designer.status_marks import dot
from dfarchitect.designer.viewers.side_list import SideList
from qkb import KnowledgeError
from qkb.domains.draft import DomainDraft
from qkb.domains.model import Composite, Domain

_WIDTH = 260


class DomainList(QWidget):
    chosen = Signal()
    created = Signal()

    def __init__(self, session: DomainSession, get_folder: Callable[[], bool]) -> None:
        """`get_folder` asks for a knowledge folder, and says whether there now is one."""
        super().__init__()
        self._session, self._get_folder = session, get_folder
        self.names: list[str] = []
        self.list = SideList("Domains", (), _WIDTH)
        self.list.setProperty("role", "boxed")
        self.new = QPushButton("&New")
        self.new.setMenu(menu := QMenu(self.new))
        menu.addAction("&Domain…", partial(self.ask_for_new, Domain))
        menu.addAction("&Composite Domain…", partial(self.ask_for_new, Composite))
        self.rename, self.delete = button("Rename…", self.ask_for_name), button("Delete", self._delete)
        buttons = in_line(self.new, self.rename, self.delete)
        for part in (self, self.list):
            part.setFixedWidth(max(_WIDTH, buttons.sizeHint().width()))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(buttons)
        layout.addWidget(self.list, 1)
        self.list.currentItemChanged.connect(self.chosen)

    @property
    def name(self) -> str:
        return self.names[self.list.place] if self.list.place >= 0 else ""

    def go_to(self, name: str) -> None:
        if known := self._session.state.base.name_of(name):
            self.list.go_to(self.names.index(known))

    def present(self, standing: Standing) -> None:
        domains, writable = self._session.state.base, self._session.writable
        composites = domains.composite_names
        if (names := [*domains.names, *composites]) != self.names:
            place = names.index(self.name) if self.name in names else min(max(self.list.place, 0), len(names) - 1)
            self.list.blockSignals(True)
            self.list.clear()
            self.names, self.list.entries = names, [QTreeWidgetItem(self.list, [one_line(name)]) for name in names]
            if names:
                self.list.go_to(place)
            self.list.blockSignals(False)
        faulty = {fault.domain for fault in standing.faults}
        for name, entry in zip(names, self.list.entries, strict=True):
            mark, meaning = ("correct", "as published")
            if name in faulty or name in standing.changed:
                mark, meaning = (
                    ("invalid", "has a problem") if name in faulty else ("suggested", "has unpublished changes")
                )
            entry.setIcon(0, dot(mark))
            entry.setToolTip(0, tooltip(f"{name}: {meaning}"))
            size = standing.sizes.get(name)
            entry.setText(1, "composite" if name in composites else f"{size:,}" if size else "")
            entry.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            entry.setForeground(1, theme.MUTED.now)
        self.new.setEnabled(writable)
        for one in (self.rename, self.delete):
            one.setEnabled(writable and bool(names))

    def ask_for_new(self, kind: type[Domain] | type[Composite] = Domain) -> Question | None:
        if not (self._session.folder or self._get_folder()):
            return None
        title, example = ("New Domain", "City") if kind is Domain else ("New Composite Domain", "Address")
        return ask_for_text(self, title, f"Its name, such as {example}:", lambda name: self.create_domain(kind(name)))

    def create_domain(self, domain: Domain | Composite) -> None:
        def add(draft: DomainDraft) -> None:
            if taken := draft.contents.name_of(domain.name):
                raise KnowledgeError(f"There is a domain {taken} already.")
            draft.put(domain)

        self._session.apply(add, domain.name)
        self.go_to(domain.name)
        self.created.emit()

    def ask_for_name(self) -> Question:
        def rename(new: str) -> None:
            self._session.apply(lambda draft: draft.rename(old, new), new)
            self.go_to(new)

        old = self.name
        text = "Its new name. Jobs that use the domain must be given that name once it is published."
        return ask_for_text(self, "Rename Domain", text, rename, old)

    def _delete(self) -> None:
        name = self.name
        question = f"Delete the domain {name} from the draft? Once that is published, jobs that use it will fail."
        if ask(self, question, Button.Yes | Button.No) == Button.Yes:
            try:
                self._session.apply(lambda draft: draft.remove(name), name)
            except KnowledgeError as error:
                ask(self, str(error))
