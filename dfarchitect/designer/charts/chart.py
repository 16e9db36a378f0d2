"""What every chart does alike: hovering, tooltips, the keyboard, and opening a mark."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollArea, QToolTip, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.plain_text import tooltip

_STEPS: dict[int, int] = {
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_PageUp: -10,
    Qt.Key.Key_PageDown: 10,
    Qt.Key.Key_Home: -(10**9),
    Qt.Key.Key_End: 10**9,
}


@dataclass(frozen=True)
class Mark:
    """A bar, a point or a region."""

    label: str
    size: float = 0
    figure: str = ""
    """The size, as it is written."""
    tip: str = ""
    target: Any = None
    """What `opened` gives for it. Without one it leads nowhere, and does not look as if it did."""
    alarming: bool = False
    faint: bool = False
    """Whether the label stands in for a value, as "missing" does."""


class Chart(QWidget):
    opened: ClassVar["Signal[Any]"] = Signal(object)
    opens_on_click = False

    def __init__(self, name: str) -> None:
        super().__init__()
        self.marks: Sequence[Mark] = ()
        self.current = 0
        self.hovered: int | None = None
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self.marks, self.current, self.hovered = marks, 0, None
        self.updateGeometry()
        self.update()

    def place_of(self, index: int) -> QRectF:
        """Where the pointer finds a mark."""
        raise NotImplementedError

    def draw(self, painter: QPainter, exposed: QRectF) -> None:
        raise NotImplementedError

    def mark_at(self, point: QPointF) -> int | None:
        return next((index for index in range(len(self.marks)) if self.place_of(index).contains(point)), None)

    def is_focused(self, index: int) -> bool:
        return index == self.current and self.hasFocus()

    def is_lit(self, index: int) -> bool:
        return self.is_focused(index) or (index == self.hovered and self.marks[index].target is not None)

    def go_to(self, index: int) -> None:
        self.current = max(0, min(index, len(self.marks) - 1))
        if self.marks:
            self.setAccessibleDescription(self._tip(self.current))
            holder = self.parentWidget()
            if holder and isinstance(scroller := holder.parentWidget(), QScrollArea):
                place = self.place_of(self.current).toRect()
                scroller.ensureVisible(place.center().x(), place.center().y(), 40, place.height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.PAPER.now)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.marks:
                self.draw(painter, QRectF(event.rect()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            index = self.mark_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), "" if index is None else tooltip(self._tip(index)), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.mark_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := self.mark_at(event.position())) is not None:
            self.current = index
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.opens_on_click and event.button() == Qt.MouseButton.LeftButton:
            self._open(self.mark_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if not self.opens_on_click and event.button() == Qt.MouseButton.LeftButton:
            self._open(self.mark_at(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS:
            self.go_to(self.current + _STEPS[event.key()])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.marks:
            self._open(self.current)
        else:
            super().keyPressEvent(event)

    def _tip(self, index: int) -> str:
        mark = self.marks[index]
        return mark.tip or f"{mark.label}: {mark.figure}"

    def _hover(self, index: int | None) -> None:
        if index != self.hovered:
            self.hovered = index
            leads = index is not None and self.marks[index].target is not None
            self.setCursor(Qt.CursorShape.PointingHandCursor if leads else Qt.CursorShape.ArrowCursor)
            self.update()

    def _open(self, index: int | None) -> None:
        if index is not None and (target := self.marks[index].target) is not None:
            self.opened.emit(target)
