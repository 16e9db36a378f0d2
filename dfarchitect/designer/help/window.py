"""The help window: the manual, a page for each node, and the keyboard shortcuts. It needs no network."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.controls import button, in_line, line_edit
from dfarchitect.designer.help import manual
from dfarchitect.designer.help.browser import Browser
from dfarchitect.designer.help.shortcuts import shortcuts_page
from dfarchitect.designer.page_parts import split
from dfarchitect.designer.plain_text import label, tooltip
from dfarchitect.designer.turns import Turns
from dfarchitect.designer.window import MainWindow
from dfarchitect.examples import example_names, shipped_examples
from dfarchitect.job.file import SUFFIX
from dfarchitect.node.reference import anchor_of, node_page
from dfarchitect.node.registry import node_types

_SHORTCUTS = "shortcuts"


class Topic(NamedTuple):
    page: Path | str
    """A file of the manual, a node's type, or the shortcuts."""
    anchor: str = ""


def help_over(owner: QWidget) -> "HelpWindow":
    """A form has its own, since it blocks the main window's."""
    window = owner.findChild(HelpWindow, options=Qt.FindChildOption.FindDirectChildrenOnly) or HelpWindow(owner)
    window.show()
    window.raise_()
    window.activateWindow()
    return window


class HelpWindow(QDialog):
    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("DF Architect Help")
        self._owner, self._examples = owner, shipped_examples()
        self._visited: list[Topic] = []
        self._entries: dict[Path | str, QTreeWidgetItem] = {}
        self._searchable: dict[Path | str, str] = {}
        self.searching = Turns(self)
        self.browser, self.contents = Browser(), QTreeWidget()
        self.search = line_edit("Search the help", "Search all pages: type words and press Enter")
        self.search.setClearButtonEnabled(True)
        self.back = button("Back", self._go_back)
        self.back.setShortcut(QKeySequence("Alt+Left"))
        self.notice = label(role="warning", wrap=True)
        self._list_contents()
        self._lay_out()
        self.browser.anchorClicked.connect(self.follow)
        self.contents.currentItemChanged.connect(self._on_entry)
        self.search.returnPressed.connect(self._search)
        self.search.textChanged.connect(lambda text: None if text else self._search())
        theme.switch.changed.connect(self._render)

    @property
    def topic(self) -> Topic:
        return self._visited[-1]

    def show_node(self, type_name: str) -> None:
        self._go(Topic(type_name))

    def show_page(self, path: Path) -> None:
        self._go(Topic(path))

    def show_shortcuts(self) -> None:
        self._go(Topic(_SHORTCUTS))

    def follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        target = (self._folder() / link.path()).resolve()
        nodes = {anchor_of(node_class): name for name, node_class in node_types().items()}
        if not link.path():
            self._go(Topic(self.topic.page, link.fragment()))
        elif target == manual.page("nodes") and link.fragment() in nodes:
            self.show_node(nodes[link.fragment()])
        elif target.suffix == ".md" and target.is_file():
            self._go(Topic(target, link.fragment()))
        elif target.suffix == SUFFIX and target.stem in example_names():
            self._open_example(target.stem)
        else:
            self._notify(f"{target.name} is part of the project's source, and not a page of the manual.")

    def _open_example(self, name: str) -> None:
        if isinstance(self._owner, MainWindow):
            self._owner.tabs.open_example(name)
            self.close()
        else:
            self._notify("Close the node's form first, then open the example from Help or from File.")

    def _go(self, topic: Topic) -> None:
        if self._visited[-1:] != [topic]:
            self._visited.append(topic)
        self._render()

    def _go_back(self) -> None:
        self._visited.pop()
        self._render()

    def _render(self) -> None:
        self.browser.show_markdown(self._text(self.topic.page), self._folder(), self.topic.anchor)
        if words := self.search.text().split():
            self.browser.find(words[0])
        self.back.setEnabled(len(self._visited) > 1)
        self.notice.hide()
        self.contents.blockSignals(True)
        if entry := self._entries.get(self.topic.page):
            self.contents.setCurrentItem(entry)
            self.contents.scrollToItem(entry)
        else:
            self.contents.clearSelection()
        self.contents.blockSignals(False)

    def _folder(self) -> Path:
        return (self.topic.page if isinstance(self.topic.page, Path) else manual.page("nodes")).parent

    def _text(self, page: Path | str) -> str:
        if isinstance(page, Path):
            return page.read_text(encoding="utf-8") if page.is_file() else f"The manual has no page {page.name}."
        if page != _SHORTCUTS:
            return node_page(node_types()[page], self._examples, "#")
        window: QWidget | None = self._owner
        while window and not isinstance(window, QMainWindow):
            window = window.parentWidget()
        return shortcuts_page(window) if isinstance(window, QMainWindow) else ""

    def _notify(self, text: str) -> None:
        self.notice.setText(text)
        self.notice.show()

    def _on_entry(self, entry: QTreeWidgetItem | None) -> None:
        if page := next((page for page, listed in self._entries.items() if listed is entry), None):
            self._go(Topic(page))

    def _search(self) -> None:
        self.searching.start(self._search_for(self.search.text().casefold().split()))

    def _search_for(self, words: list[str]) -> Iterator[None]:
        for page in [page for page in self._entries if words and page not in self._searchable]:
            self._searchable[page] = self._text(page).casefold()
            yield
        for page, entry in self._entries.items():
            entry.setHidden(not all(word in self._searchable[page] for word in words))
        for heading in filter(None, map(self.contents.topLevelItem, range(1, self.contents.topLevelItemCount()))):
            heading.setHidden(all(heading.child(n).isHidden() for n in range(heading.childCount())))
            heading.setExpanded(bool(words))
        found = [page for page, entry in self._entries.items() if not entry.isHidden()]
        self.notice.hide()
        if not found:
            self._notify("No page has all these words.")
        elif words:
            self._go(Topic(max(found, key=lambda page: words[0] in self._entries[page].text(0).casefold())))
        else:
            self._render()

    def _list_contents(self) -> None:
        self._entries[_SHORTCUTS] = QTreeWidgetItem(self.contents, ["Keyboard shortcuts"])
        sections: dict[str, dict[Path | str, str]] = {"Manual": dict(manual.pages().items())}
        for category, classes in groupby(node_types().values(), lambda node_class: node_class.category):
            sections[f"Nodes: {category}"] = {node_class.type_name: node_class.title for node_class in classes}
        for title, pages in sections.items():
            heading = QTreeWidgetItem(self.contents, [title])
            self._entries |= {page: QTreeWidgetItem(heading, [name]) for page, name in pages.items()}

    def _lay_out(self) -> None:
        self.contents.setAccessibleName("Contents")
        self.contents.setHeaderHidden(True)
        self.contents.setIndentation(12)
        for entry in self._entries.values():
            entry.setToolTip(0, tooltip(entry.text(0)))
        layout = QVBoxLayout(self)
        layout.addLayout(in_line(self.back, self.search, stretching=self.search))
        pages = split(Qt.Orientation.Horizontal, {self.contents: 260, self.browser: 830})
        pages.setStretchFactor(1, 1)
        layout.addWidget(pages, 1)
        layout.addWidget(self.notice)
        self.resize((self.screen().availableSize() - QSize(40, 80)).boundedTo(QSize(1120, 800)))
        self.browser.setFocus()
