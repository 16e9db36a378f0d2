"""What a viewer is given, and what it can ask for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dfarchitect.designer.page_parts import paper
from dfarchitect.designer.preview.table_model import Drill, RowsModel

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab

_TALL = 400


@dataclass(frozen=True)
class Shown:
    """What the preview holds."""

    tab: "JobTab"
    node: str
    """Not in the document's job while a port is only being profiled; see `Previewer.job`."""
    table: RowsModel
    beside: Mapping[str, RowsModel]
    """The tables of the ports that this one names as `beside`."""


class PortViewer(QWidget):
    """Shows one result. A new result gets a new viewer."""

    title = "Chart"
    """Names the button that switches between this and the plain table."""
    drilled = Signal(Drill)
    """Asks for the rows behind a cell. Make the request with `RowsModel.drill`."""

    @classmethod
    def suits(cls, shown: Shown) -> bool:
        """False where the plain table says it all."""
        return True

    def __init__(self, shown: Shown) -> None:
        super().__init__()
        self.shown = shown
        paper(self)

    @property
    def is_tall(self) -> bool:
        """Whether there is room for one chart above another, as there is in the enlarged panel."""
        return self.height() >= _TALL

    def take_place_of(self, earlier: "PortViewer") -> None:
        """Go to where the user was in a viewer of the same class and port, which this one replaces."""
