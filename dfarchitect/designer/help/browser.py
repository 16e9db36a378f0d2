"""Shows a page of Markdown, with its pictures at the window's width and its headings as anchors."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QImageReader, QResizeEvent, QTextBlock, QTextCursor, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QTextBrowser

from dfarchitect.designer import theme

_MARGIN = 16


class Browser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self._folder = Path()
        self.setAccessibleName("Help page")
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
        self._fit_pictures()

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _dress(self) -> None:
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setBorder(1)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(theme.LINE.now)
                look.setCellPadding(5)
                look.setTopMargin(6)
                look.setBottomMargin(10)
                table.setFormat(look)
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
                if picture.isValid() and (width := QImageReader(str(self._folder / picture.name())).size().width()) > 0:
                    picture.setWidth(min(width, room))
                    cursor.setCharFormat(picture)


def _slug(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
