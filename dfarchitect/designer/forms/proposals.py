"""Fills in what the user has not touched, from what the input's columns hold."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout

from dfarchitect.columns import name_key
from dfarchitect.designer.controls import button
from dfarchitect.designer.forms.draft import ABSENT, Draft
from dfarchitect.designer.forms.editors import ChoiceEditor, as_text, literal
from dfarchitect.designer.forms.form import Form
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.looking import FirstLook, LookAtInput
from dfarchitect.errors import SettingPath
from dfarchitect.job.model import Job
from dfarchitect.job.variables import literal_throughout
from dfarchitect.node.first_settings import followers
from dfarchitect.node.spec import all_specs, leaves, spec_at

_POPUP_PAUSE_MS = 200


class Proposals(QFrame):
    """On show, as a note under the form, while any field holds a proposal for a new node."""

    def __init__(self, form: Form, draft: Draft, worker: Worker) -> None:
        super().__init__()
        self._form, self._draft = form, draft
        self._looking: Latest[LookAtInput] = Latest(worker, self._receive)
        self._holdings: dict[str, dict[str, str]] = {}
        self._touched: set[SettingPath] = set()
        self._filled: list[str] = []
        self.clear = button("Clear Them", self._clear)
        self.setProperty("role", "proposals")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 4, 6, 4)
        layout.addWidget(
            label("The tinted fields are proposed from your data. Check them, then press OK.", wrap=True), 1
        )
        layout.addWidget(self.clear)
        self.hide()
        form.entered.connect(self._on_entry)
        form.restructured.connect(self._touched.add)

    @property
    def busy(self) -> bool:
        return self._looking.busy

    def look(self, job: Job, path: Path | None, node_id: str) -> None:
        node, specs = job.node(node_id), list(all_specs(self._draft.spec))
        if node.inputs and any(spec.follows or (spec.proposes and not node.settings) for spec in specs):
            self._looking.submit(LookAtInput(job, path, node_id))

    def stop(self) -> None:
        self._looking.abandon()

    def _receive(self, request: LookAtInput, message: object) -> None:
        if isinstance(message, FirstLook):
            self._holdings = {
                port: {literal(name): holds for name, holds in held.items()} for port, held in message.holdings.items()
            }
            for place in [place for place in self._touched if place[-1:] == ("column",)]:
                self._follow_column(place)
            self._fill(message.settings)

    def _fill(self, settings: dict[str, Any]) -> None:
        if settings and QApplication.activePopupWidget():  # Building the form anew would close the user's list.
            QTimer.singleShot(_POPUP_PAUSE_MS, self, lambda: self._fill(settings))
            return
        taken = {*self._draft.values, *(place[0] for place in self._touched if place)}
        if "column" in taken:
            taken |= {member.name for member in self._draft.spec.members if member.follows}
        self._filled = [name for name in settings if name not in taken]
        for name in self._filled:
            self._draft.set((name,), value := literal_throughout(settings[name]))
            self._draft.proposed |= {at for at, _, _ in leaves(spec_at(self._draft.spec, (name,)), value, (name,))}
        if self._filled:
            self.show()
            self._form.rebuild()
            self._form.edited.emit()

    def _clear(self) -> None:
        """Rows of a list in which the user has entered something stay."""
        for name in self._filled:
            value, spec = self._draft.get((name,)), spec_at(self._draft.spec, (name,))
            if spec.item and isinstance(value, list):
                for row in reversed(range(len(value))):
                    if {at for at, _, _ in leaves(spec.item, value[row], (name, row))} <= self._draft.proposed:
                        self._draft.remove((name, row))
            if (name,) in self._draft.proposed or value == []:
                self._draft.set((name,), ABSENT)
        self._draft.proposed.clear()
        self.hide()
        self._form.rebuild(focus=())
        self._form.edited.emit()

    def _on_entry(self, place: SettingPath, before: Any) -> None:
        self._touched.add(place)
        if place[-1] == "column":
            self._follow_column(place)
        elif place[-1] == "left":
            self._follow_left_column(place, before)
        if not self._draft.proposed:
            self.hide()

    def _follow_column(self, place: SettingPath) -> None:
        """Choose what the column holds, unless the user has."""
        group = spec_at(self._draft.spec, place[:-1])
        found = followers(group, self._draft.get(place), lambda port: self._holdings.get(port, {}))
        for name, choice in found.items():
            at = (*place[:-1], name)
            if at in self._draft.proposed or (choice and self._draft.get(at) in (ABSENT, None, "")):
                self._propose(at, choice or ABSENT)

    def _follow_left_column(self, place: SettingPath, before: Any) -> None:
        """A key's right column is the one of the same name, until the user picks another."""
        at = (*place[:-1], "right")
        spec, chosen = spec_at(self._draft.spec, at), name_key(as_text(self._draft.get(at)))
        is_free = at in self._draft.proposed or chosen in ("", name_key(as_text(before)))
        if spec.column_of and spec.required and is_free:
            offered = map(literal, self._form.columns.get(spec.column_of.port, ()))
            wanted = name_key(as_text(self._draft.get(place)))
            self._propose(at, next((name for name in offered if name_key(name) == wanted), ABSENT))

    def _propose(self, place: SettingPath, value: Any) -> None:
        editor, default = self._form.editors.get(place), spec_at(self._draft.spec, place).default
        if isinstance(editor, ChoiceEditor) and editor.accepts(value):
            self._draft.set(place, value)
            editor.show_value(default if value is ABSENT and default else value)
            if value is not ABSENT:
                self._draft.proposed.add(place)
            self._form.tint()
