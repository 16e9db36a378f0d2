"""Shows a page of Markdown, with its pictures at the window's width and its headings as anchors."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextBlock, QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QTextBrowser

from dfarchitect.designer import theme

_MARGIN = 16
_RESIZE_PAUSE_MS = 100


class Browser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self._folder = Path()
        self.setAccessibleName("Help page")
        self._resized = QTimer(self)
        self._resized.setSingleShot(True)
        self._resized.setInterval(_RESIZE_PAUSE_MS)
        self._resized.timeout.connect(self._fit_pictures)
        self.setOpenLinks(False)
        self.document().setUndoRedoEnabled(False)

    def show_markdown(self, text: str, folder: Path, anchor: str = "") -> None:
        """Its pictures' paths start at `folder`."""
        self._folder, document = folder, self.document()
        document.setBaseUrl(QUrl.fromLocalFile(f"{folder}/"))
        self.setMarkdown(text)
        document.setDocumentMargin(_MARGIN)
        editing = QTextCursor(document)
        editing.beginEditBlock()  # So that it is laid out once.
        self._unescape_bars()
        self._dress()
        self._fit_pictures()
        editing.endEditBlock()
        headings = (block for block in self._blocks() if block.blockFormat().headingLevel())
        heading = next((block for block in headings if _slug(block.text()) == anchor), None)
        document.size()  # Finishes the layout, which Qt would put off.
        top = document.documentLayout().blockBoundingRect(heading).top() if heading else 0
        self.verticalScrollBar().setValue(int(top))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._resized.start()

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _unescape_bars(self) -> None:
        """A table's cell must escape a bar, even in code, where Qt would show the backslash."""
        found = QTextCursor(self.document())
        while not (found := self.document().find("\\|", found)).isNull():
            if found.currentTable():
                found.insertText("|")

    def _dress(self) -> None:
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setBorder(0)
                look.setCellPadding(5)
                look.setTopMargin(6)
                look.setBottomMargin(10)
                table.setFormat(look)
                for row, column in product(range(table.rows()), range(table.columns())):
                    cell = table.cellAt(row, column)
                    ruled = cell.format().toTableCellFormat()
                    ruled.setBottomBorder(1)
                    ruled.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                    ruled.setBottomBorderBrush(theme.LINE.now)
                    cell.setFormat(ruled)
        for block in self._blocks():
            spacing = block.blockFormat()
            if spacing.headingLevel():
                spacing.setTopMargin(14)
                spacing.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(spacing)
            elif spacing.nonBreakableLines():  # A block of code, which would otherwise widen the whole page.
                spacing.setNonBreakableLines(False)
                spacing.setBackground(theme.PANEL.now)
                QTextCursor(block).setBlockFormat(spacing)

    def _fit_pictures(self) -> None:
        room = self.viewport().width() - 3 * _MARGIN
        for block in self._blocks():
            for found in re.finditer("\ufffc", block.text()):
                cursor = QTextCursor(block)
                cursor.setPosition(block.position() + found.start())
                cursor.setPosition(block.position() + found.end(), QTextCursor.MoveMode.KeepAnchor)
                picture = cursor.charFormat().toImageFormat()
                if picture.isValid() and not (image := QImage(str(self._folder / picture.name()))).isNull():
                    width = max(1, min(image.width(), room))
                    # Left to itself, Qt would drop rows of pixels, and text in a screenshot could not be read.
                    pixels = round(width * self.devicePixelRatioF())
                    image = image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
                    address = self.document().baseUrl().resolved(QUrl(picture.name()))
                    self.document().addResource(QTextDocument.ResourceType.ImageResource, address, image)
                    picture.setWidth(width)
                    cursor.setCharFormat(picture)


def _slug(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
