"""Saves the canvas as a picture."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSaveFile, QSizeF, QTimer
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog

from dfarchitect.designer import theme
from dfarchitect.designer.canvas.canvas import Canvas
from dfarchitect.designer.plain_text import ask
from dfarchitect.designer.side_files import write_if_harmless
from dfarchitect.designer.turns import Turns
from dfarchitect.errors import UserError

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab

_FILTERS = {".png": "PNG picture (*.png)", ".svg": "SVG drawing (*.svg)", ".pdf": "PDF document (*.pdf)"}
_MARGIN = 24
_DENSITY = 2
_MOST_PIXELS = 64_000_000
_LONGEST_SIDE = 32_000
"""QPainter cannot draw further out on an image."""
_LEAST_DENSITY = 0.5
_LONGEST_PAGE = 14_400
"""In points: what PDF readers accept."""
_BAND = 200
"""The height of the background that one step fills: a large image's memory is slow to touch."""
_GLANCE_SECONDS = 0.005

Steps = Iterator[None]
Paint = Callable[[QPaintDevice, float], Steps]


def choose_and_export(tab: "JobTab") -> QFileDialog:
    canvas, document = tab.canvas, tab.document
    dialog = QFileDialog(canvas.viewer, "Export Picture", str(document.folder))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(_FILTERS.values()))
    dialog.setDefaultSuffix("png")
    dialog.selectFile(Path(document.name).stem.replace(".", "_"))
    suffixes = {name: suffix for suffix, name in _FILTERS.items()}
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(suffixes[name]))

    def save(path: Path, turns: Turns) -> Steps:
        tab.say("Saving the picture…")
        try:
            yield from exporting(canvas, path)
        except UserError as error:
            fault = str(error)
            tab.say("")
            QTimer.singleShot(0, tab, lambda: ask(tab, fault))
        else:
            tab.say(f"Saved the picture {path}.")
        turns.deleteLater()

    def begin(path: Path) -> None:
        turns = Turns(tab)
        turns.start(save(path, turns))

    dialog.fileSelected.connect(lambda name: write_if_harmless(tab, Path(name), lambda: begin(Path(name))))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
    return dialog


def exporting(canvas: Canvas, path: Path) -> Steps:
    """The whole job in the present theme, with nothing selected. The extension gives the format."""
    writer = {".png": _png, ".svg": _svg, ".pdf": _pdf}.get(path.suffix.lower())
    if writer is None:
        raise UserError(f"'{path.name}' names no kind of picture. End the name in {', '.join(_FILTERS)}.")
    area = canvas.drawing.area()
    for item in canvas.wire_items():
        area |= item.path().boundingRect()
    area = QRectF(area.marginsAdded(QMarginsF() + _MARGIN).toAlignedRect())

    items: list[Any] = [*canvas.drawing.pieces(), *canvas.wire_items()]
    items += [port for card in canvas.cards.values() for port in card.childItems()]
    placed = [(item, item.scenePos()) for item in sorted(items, key=lambda item: item.zValue())]

    def paint(device: QPaintDevice, scale: float) -> Steps:
        """Item by item, since the scene would add NodeGraphQt's dark grid."""
        width, height = area.width() * scale, area.height() * scale
        band = _BAND if isinstance(device, QImage) else math.ceil(height)  # A drawing would show the seams.
        with QPainter(device) as painter:
            for top in range(0, math.ceil(height), band):
                painter.fillRect(QRectF(0, top, width, band), theme.CANVAS.now)
                yield
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
            painter.scale(scale, scale)
            painter.translate(-area.topLeft())
            for item, place in placed:
                painter.save()
                painter.translate(place)
                _paint_unselected(item, painter)
                painter.restore()
                yield

    content = QBuffer()
    content.open(QIODevice.OpenModeFlag.WriteOnly)
    yield from writer(content, area.size(), paint)
    file = QSaveFile(str(path))
    if not (file.open(QIODevice.OpenModeFlag.WriteOnly) and file.write(content.data()) >= 0 and file.commit()):
        raise UserError(f"Cannot save the picture {path}: {file.errorString()}.")


def _paint_unselected(item: Any, painter: QPainter) -> None:
    if was_selected := item.isSelected():
        item.setSelected(False)
    item.paint(painter, None)
    if was_selected:
        item.setSelected(True)


def _png(content: QBuffer, size: QSizeF, paint: Paint) -> Steps:
    width, height = size.width(), size.height()
    scale = min(_DENSITY, _LONGEST_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / (width * height)))
    if scale < _LEAST_DENSITY:
        raise UserError("The job is spread too widely to be read in a PNG picture. Arrange it, or save it as SVG.")
    image = QImage(int(width * scale), int(height * scale), QImage.Format.Format_RGB32)
    yield from paint(image, scale)
    with ThreadPoolExecutor(1) as thread:  # Compressing is most of the work, and cannot pause.
        saving = thread.submit(image.save, content, "PNG")  # type: ignore[arg-type]
        while not wait([saving], _GLANCE_SECONDS).done:
            yield
    if not saving.result():
        raise UserError("The picture could not be made as PNG. Save it as SVG.")


def _svg(content: QBuffer, size: QSizeF, paint: Paint) -> Steps:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The earlier version cannot clip a note's text.
    generator.setOutputDevice(content)
    generator.setResolution(96)
    generator.setSize(size.toSize())
    generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
    generator.setTitle("DF Architect job")
    generator.setDescription("")
    yield from paint(generator, 1)


def _pdf(content: QBuffer, size: QSizeF, paint: Paint) -> Steps:
    shrink = min(1, _LONGEST_PAGE / max(size.width(), size.height()))
    writer = QPdfWriter(content)
    writer.setCreator("DF Architect")
    writer.setPageSize(QPageSize(size * shrink, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    yield from paint(writer, shrink * writer.resolution() / 72)
