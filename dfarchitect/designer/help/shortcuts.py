"""The page of keyboard shortcuts, written from the menus so that it cannot fall behind them."""

import re
from collections.abc import Iterator

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu


def shortcuts_page(window: QMainWindow) -> str:
    # QAction.menu() would hand the menu to Python, which deletes it.
    menus = {menu.menuAction(): menu for menu in window.findChildren(QMenu)}

    def rows(heading: QAction, path: str) -> Iterator[str]:
        for action in menus[heading].actions():
            if action in menus:
                yield from rows(action, f"{path}{_plain(action)} › ")
            elif keys := [key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()]:
                yield f"| {path}{_plain(action)} | {' or '.join(f'`{key}`' for key in keys)} |"

    lines = ["# Keyboard shortcuts", ""]
    for heading in window.menuBar().actions():
        if heading in menus and (found := list(rows(heading, ""))):
            lines += [f"## {_plain(heading)}", "", "| Command | Keys |", "|---|---|", *found, ""]
    return "\n".join(lines)


def _plain(action: QAction) -> str:
    """Its short name, which does not change with the last edit or the selection."""
    return re.sub(r"[\\`*_\[\]<>|]", r"\\\g<0>", action.iconText().replace("&", "").rstrip("…"))
