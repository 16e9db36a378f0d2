"""Every colour of the designer, each in a light and a dark shade."""

from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtGui import QColor

from dfarchitect.node.base import Category


@dataclass(frozen=True)
class Colour:
    """One colour in both themes. Ask for `now` when painting, so that a change of theme shows at once."""

    light: str
    dark: str

    is_dark: ClassVar[bool] = False
    """Which shade is in use. Only `switching` sets it."""

    def __str__(self) -> str:
        return self.dark if Colour.is_dark else self.light

    @property
    def now(self) -> QColor:
        return QColor(str(self))


INK = Colour("#1f2933", "#e4e7eb")
MUTED = Colour("#505c69", "#b0b9c4")
FAINT = Colour("#646f7c", "#929daa")
"""The palest text that can still be read: placeholders and missing values."""
EDGE = Colour("#9aa5b1", "#6b7683")
"""Outlines, axes and what is disabled."""
ICON = Colour("#3e4c59", "#cbd2da")
LINE = Colour("#d3d9e0", "#3b434d")
GRID = Colour("#e6eaef", "#30373f")
PAPER = Colour("#ffffff", "#1c2127")
PANEL = Colour("#f4f6f8", "#252b33")
BUTTON = Colour("#f5f7f9", "#2b323b")
CANVAS = Colour("#eceff3", "#14181d")
ACCENT = Colour("#215cdf", "#6ea2ff")
TICKED = Colour("#2560e0", "#3570e6")
"""Behind the white mark of a check box."""
GOOD = Colour("#147638", "#5fcf8a")
WARNING = Colour("#a54b07", "#f0b35c")
BAD = Colour("#c02525", "#ff8585")
NEW_HEADER = Colour("#c9ecd3", "#24503a")
NEW_CELL = Colour("#f0faf3", "#1e2e27")
LINK = Colour("#1d4ed8", "#8ab4ff")
"""Text that leads to rows."""
BAR = Colour("#dde9fd", "#243a61")
SOLID_BAR = Colour("#7aa5f3", "#5b8ce6")
ALARMING_BAR = Colour("#fbdfb8", "#4d381a")
SOLID_ALARMING_BAR = Colour("#f0a94b", "#d9943a")
SOLID_GOOD = Colour("#6cc08b", "#4da572")
SOLID_BAD = Colour("#ec8f8f", "#cf6b6b")
SOLID_NEUTRAL = Colour("#b8c2cc", "#5f6a76")
NOVEL = Colour("#8b5cf6", "#a98bfa")
CHOSEN = Colour("#eef3fe", "#232f45")
NOTICE = Colour("#fef6d8", "#3d3519")
NOTICE_INK = Colour("#713f12", "#f3dfa2")
FAULTY = Colour("#fde7e7", "#472527")
DIFFERENT_CELL = Colour("#fff8e6", "#332e1d")
DIFFERENT_PART = Colour("#fbd38d", "#6e5118")
HIT = Colour("#a5e8f0", "#14606b")
BANDS = (Colour("#dce9fd", "#22334f"), Colour("#fdf0d2", "#3a331f"))
SERIES = (
    Colour("#009e73", "#1fbf92"),
    Colour("#0072b2", "#2f8fd6"),
    Colour("#56b4e9", "#9ad7fa"),
    Colour("#e69f00", "#f0ad1c"),
    Colour("#cc79a7", "#d98bb6"),
    Colour("#4b5563", "#c3cad3"),
)
"""For the groups of a chart. After Okabe and Ito's set, which colour-blind people can tell apart."""
TINTS = {
    "yellow": (Colour("#fdf3c4", "#40391a"), Colour("#dcbf45", "#8f7d2e")),
    "green": (Colour("#d7f0dc", "#1d3a2a"), Colour("#77bd88", "#41845a")),
    "blue": (Colour("#d5e5fb", "#1d3050"), Colour("#83abe6", "#456da8")),
    "purple": (Colour("#e8dcf8", "#35284e"), Colour("#b295dd", "#7659a8")),
    "red": (Colour("#fbdcdc", "#48242a"), Colour("#e39595", "#a15159")),
    "grey": (Colour("#dfe4ea", "#2c333c"), Colour("#a4aebb", "#636e7b")),
}
"""Of notes and frames: the fill and the edge."""

# They differ in lightness as well as in hue, which keeps them apart for colour-blind people.
_CATEGORIES = {
    Category.DATA_INPUTS: Colour("#1666c5", "#1a6bcc"),
    Category.DATA_OUTPUTS: Colour("#86cdf5", "#86cdf5"),
    Category.UTILITIES: Colour("#454f5c", "#525c69"),
    Category.PROFILING: Colour("#f5e063", "#f5e063"),
    Category.QUALITY: Colour("#12946f", "#12946f"),
    Category.INTEGRATION: Colour("#7a2cea", "#7a2cea"),
    Category.ENRICHMENT: Colour("#ee9a1c", "#ee9a1c"),
    Category.MONITORING: Colour("#bf3a1b", "#c43d1d"),
}


def category_colour(category: Category | None) -> Colour:
    """For fills and stripes. Several are too pale for text."""
    return _CATEGORIES[category] if category else EDGE


def named_colours() -> list[Colour]:
    """Those above, in their order."""
    groups = (value if isinstance(value, tuple) else (value,) for value in globals().values())
    return [colour for group in groups for colour in group if isinstance(colour, Colour)]
