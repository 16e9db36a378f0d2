"""Icons. Each is drawn from SVG when it is first shown, at the screen's density and in the theme of the moment."""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from dfarchitect.designer.theme.colours import INK, PAPER, Colour, category_colour, named_colours
from dfarchitect.node.base import Category, Node

FOLDER = files("resources") / "icons"
_SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">{}</svg>'
_TILE = (
    '<rect width="24" height="24" rx="5" fill="{tile}"/>'
    '<g fill="none" stroke="currentColor" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round">{glyph}</g>'
)
_DISABLED_OPACITY = 0.35
_PALE = 0.6


@cache
def icon(name: str) -> QIcon:
    """resources/icons/NAME.svg. Where it uses the light shade of a theme's colour, it follows the theme."""
    return QIcon(_Drawing(lambda: _in_theme((FOLDER / f"{name}.svg").read_text("utf-8"))))


@cache
def node_icon(node_class: type[Node[Any]] | None) -> QIcon:
    """Its own drawing, or else its category's, on its category's colour. None is a node that is not installed."""
    if node_class is None:
        return category_icon(None)
    return QIcon(_Drawing(lambda: _tile(node_class.category, own_glyph(node_class))))


@cache
def category_icon(category: Category | None) -> QIcon:
    return QIcon(_Drawing(lambda: _tile(category)))


@cache
def dot(colour: Colour) -> QIcon:
    return QIcon(_Drawing(lambda: _SVG.format(f'<circle cx="12" cy="12" r="7.5" fill="{colour}" stroke="{PAPER}"/>')))


def own_glyph(node_class: type[Node[Any]]) -> str:
    return node_class.icon or _glyph("nodes", node_class.type_name)


def glyph_ink(tile: Colour) -> str:
    shade = tile.now
    is_pale = 0.3 * shade.redF() + 0.59 * shade.greenF() + 0.11 * shade.blueF() > _PALE
    return INK.light if is_pale else PAPER.light


def _glyph(folder: str, name: str) -> str:
    """What is inside the file's outermost element."""
    file = FOLDER / folder / f"{name}.svg"
    return re.sub(r"</?svg[^>]*>", "", file.read_text("utf-8")).strip() if file.is_file() else ""


def _tile(category: Category | None, glyph: str = "") -> str:
    colour = category_colour(category)
    if not glyph or not QSvgRenderer(_SVG.format(glyph).encode()).isValid():
        glyph = _glyph("categories", category.name.lower() if category else "unknown")
    return _SVG.format(_TILE.format(tile=colour, glyph=glyph)).replace("currentColor", glyph_ink(colour))


def _in_theme(svg: str) -> str:
    shades = {colour.light: str(colour) for colour in named_colours()}
    return re.sub(r"#[0-9a-f]{6}", lambda found: shades.get(found[0], found[0]), svg)


class _Drawing(QIconEngine):
    def __init__(self, source: Callable[[], str]) -> None:
        super().__init__()
        self._source = source
        self._renderers: dict[bool, QSvgRenderer] = {}
        self._copies: list[_Drawing] = []

    def clone(self) -> QIconEngine:
        # PySide does not hand the copy over to Qt, and would free it on return.
        self._copies.append(_Drawing(self._source))
        return self._copies[-1]

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        if Colour.is_dark not in self._renderers:
            self._renderers[Colour.is_dark] = QSvgRenderer(self._source().encode())
        square = QRectF(0, 0, side := min(rect.width(), rect.height()), side)
        square.moveCenter(QRectF(rect).center())
        painter.save()
        if mode == QIcon.Mode.Disabled:
            painter.setOpacity(painter.opacity() * _DISABLED_OPACITY)
        self._renderers[Colour.is_dark].render(painter, square)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        if not picture.isNull():
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                self.paint(painter, picture.rect(), mode, state)
        return picture

    def scaledPixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State, scale: float) -> QPixmap:
        picture = self.pixmap(size * scale, mode, state)
        picture.setDevicePixelRatio(scale)
        return picture
