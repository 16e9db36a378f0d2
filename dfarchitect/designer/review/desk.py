"""One node under review: its decisions, and the steps that can be undone."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from pydantic import JsonValue
from PySide6.QtCore import QObject, Signal

from dfarchitect.errors import UserError
from dfarchitect.job import edits
from dfarchitect.memory import decisions
from dfarchitect.memory.decisions import Decision, Recorded
from dfarchitect.memory.file import Memory

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab


class Step(NamedTuple):
    label: str
    set_undone: Callable[[bool], None]
    place: object


class Desk(QObject):
    changed = Signal()
    """Other decisions are in force, and they are on disk."""
    stepped = Signal()
    """There is something else to undo or redo."""
    returned: ClassVar["Signal[Any]"] = Signal(object)
    """A step was undone or redone. Carries the `place` that came with it, for the page to go back to."""
    outdated = Signal()
    """The node or its input has changed, by something other than a decision made here."""
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, tab: "JobTab", node: str, memory: Memory) -> None:
        super().__init__()
        self.tab, self.node, self.memory = tab, node, memory
        self.in_force: list[Recorded] = decisions.in_force(memory)
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def decide(self, label: str, made: Sequence[Decision], place: object = None) -> bool:
        """Keep the decisions as one step. If this is False nothing was kept, and the user has been told why."""
        return bool(made) and self.act(label, lambda: [decisions.decide(self.memory, label, made)], place)

    def withdraw(self, made: Sequence[Decision], label: str = "Withdraw", place: object = None) -> bool:
        return self.decide(label, [one._replace(verdict=decisions.WITHDRAWN, correction=None) for one in made], place)

    def act(self, label: str, write: Callable[[], Sequence[int]], place: object = None) -> bool:
        """Make one step of whatever `write` adds to the store. It gives the numbers of its actions."""
        try:
            actions = write()
        except UserError as error:
            self.failed.emit(f"Nothing was kept.\n\n{error}")
            return False
        if actions:
            self._push(Step(label, partial(decisions.set_undone, self.memory, actions), place))
        self.reload()
        return True

    def set_settings(self, label: str, changes: dict[str, JsonValue]) -> None:
        """Change some of the node's settings, as a step here and in the main window. None unsets one."""
        settings = self.tab.document.job.node(self.node).settings
        before = {name: settings.get(name) for name in changes}

        def set_undone(undone: bool) -> None:
            document = self.tab.document
            merged = document.job.node(self.node).settings | (before if undone else changes)
            kept = {name: value for name, value in merged.items() if value is not None or name not in changes}
            document.edit("Change Node", edits.set_settings(document.job, self.node, kept))

        if before != changes:
            set_undone(False)
            self._push(Step(label, set_undone, None))

    def undo(self) -> None:
        self._move(self.done, self.undone, undone=True)

    def redo(self) -> None:
        self._move(self.undone, self.done, undone=False)

    def reload(self) -> None:
        """Read what is in force. Somebody else may have decided too."""
        try:
            found = decisions.in_force(self.memory)
        except UserError as error:
            self.failed.emit(str(error))
            return
        if found != self.in_force:
            self.in_force = found
            self.changed.emit()

    def _push(self, step: Step) -> None:
        self.done.append(step)
        self.undone.clear()
        self.stepped.emit()
        self.said.emit(f"{step.label}  ·  Ctrl+Z undoes it")

    def _move(self, source: list[Step], target: list[Step], *, undone: bool) -> None:
        if not source:
            return
        step = source[-1]
        try:
            step.set_undone(undone)
        except UserError as error:
            self.failed.emit(str(error))
            return
        target.append(source.pop())
        self.reload()
        self.stepped.emit()
        self.said.emit(f"{'Undone' if undone else 'Redone'}: {step.label}")
        if step.place is not None:
            self.returned.emit(step.place)
