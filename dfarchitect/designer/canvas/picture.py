"""Saves the canvas as a picture."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSaveFile, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog

from dfarchitect.designer import theme
from dfarchitect.designer.canvas.canvas import Canvas
from dfarchitect.designer.plain_text import ask
from dfarchitect.errors import UserError

_FILTERS = {".png": "PNG picture (*.png)", ".svg": "SVG drawing (*.svg)", ".pdf": "PDF document (*.pdf)"}
_MARGIN = 24
_DENSITY = 2
_MOST_PIXELS = 64_000_000
_LONGEST_SIDE = 32_000
"""QPainter cannot draw further out on an image."""
_LEAST_DENSITY = 0.5
_LONGEST_PAGE = 14_400
"""In points: what PDF readers accept."""

Paint = Callable[[QPaintDevice, float], None]


def choose_and_export(canvas: Canvas) -> QFileDialog:
    document = canvas.document
    dialog = QFileDialog(canvas.viewer, "Export Picture", str(document.folder))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(_FILTERS.values()))
    dialog.setDefaultSuffix("png")
    dialog.selectFile(Path(document.name).stem.replace(".", "_"))
    suffixes = {name: suffix for suffix, name in _FILTERS.items()}
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(suffixes[name]))

    def save(name: str) -> None:
        try:
            export(canvas, Path(name))
        except UserError as error:
            ask(canvas.viewer, str(error))
        else:
            canvas.said.emit(f"Saved the picture {name}.")

    dialog.fileSelected.connect(save)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
    return dialog


def export(canvas: Canvas, path: Path) -> None:
    """The whole job in the present theme, with nothing selected. The extension gives the format."""
    writer = {".png": _png, ".svg": _svg, ".pdf": _pdf}.get(path.suffix.lower())
    if writer is None:
        raise UserError(f"'{path.name}' names no kind of picture. End the name in {', '.join(_FILTERS)}.")
    area = canvas.drawing.area()
    for item in canvas.wire_items():
        area |= item.path().boundingRect()
    area = QRectF(area.marginsAdded(QMarginsF() + _MARGIN).toAlignedRect())

    def paint(device: QPaintDevice, scale: float) -> None:
        target = QRectF(0, 0, area.width() * scale, area.height() * scale)
        with QPainter(device) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
            painter.fillRect(target, theme.CANVAS.now)
            painter.scale(scale, scale)
            painter.translate(-area.topLeft())
            _paint_items(canvas, painter)

    content = QBuffer()
    content.open(QIODevice.OpenModeFlag.WriteOnly)
    writer(content, area.size(), paint)
    file = QSaveFile(str(path))
    if not (file.open(QIODevice.OpenModeFlag.WriteOnly) and file.write(content.data()) >= 0 and file.commit()):
        raise UserError(f"Cannot save the picture {path}: {file.errorString()}.")


def _paint_items(canvas: Canvas, painter: QPainter) -> None:
    """Item by item, since the scene would add NodeGraphQt's dark grid."""
    scene = canvas.viewer.scene()
    items: list[Any] = [*canvas.drawing.pieces(), *canvas.wire_items()]
    items += [port for card in canvas.cards.values() for port in card.childItems()]
    selected = scene.selectedItems()
    scene.clearSelection()
    try:
        for item in sorted(items, key=lambda item: item.zValue()):
            painter.save()
            painter.translate(item.scenePos())
            item.paint(painter, None)
            painter.restore()
    finally:
        for item in selected:
            item.setSelected(True)


def _png(content: QBuffer, size: QSizeF, paint: Paint) -> None:
    width, height = size.width(), size.height()
    scale = min(_DENSITY, _LONGEST_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / (width * height)))
    if scale < _LEAST_DENSITY:
        raise UserError("The job is spread too widely to be read in a PNG picture. Arrange it, or save it as SVG.")
    image = QImage(int(width * scale), int(height * scale), QImage.Format.Format_RGB32)
    paint(image, scale)
    image.save(content, "PNG")  # type: ignore[call-overload]


def _svg(content: QBuffer, size: QSizeF, paint: Paint) -> None:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The earlier version cannot clip a note's text.
    generator.setOutputDevice(content)
    generator.setResolution(96)
    generator.setSize(size.toSize())
    generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
    generator.setTitle("DF Architect job")
    generator.setDescription("")
    paint(generator, 1)


def _pdf(content: QBuffer, size: QSizeF, paint: Paint) -> None:
    shrink = min(1, _LONGEST_PAGE / max(size.width(), size.height()))
    writer = QPdfWriter(content)
    writer.setCreator("DF Architect")
    writer.setPageSize(QPageSize(size * shrink, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    paint(writer, shrink * writer.resolution() / 72)
