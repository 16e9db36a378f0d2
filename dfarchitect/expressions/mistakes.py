"""Mistakes in an expression, and the place that their messages name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from dfarchitect.errors import SettingError, SettingPath, UserError

_PLACE = re.compile(r"At (?:line (\d+), )?character (\d+): ")


class ExpressionError(UserError):
    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.at = at
        """The offset in the expression, once it is known."""


@contextmanager
def blaming(setting: SettingPath, expression: str = "") -> Iterator[None]:
    """Turns a mistake into an error of the setting that holds the expression."""
    try:
        yield
    except ExpressionError as error:
        where = "" if error.at is None else f"At {place(expression, error.at)}: "
        raise SettingError(setting, f"{where}{error}") from error


def place(expression: str, at: int) -> str:
    lines = expression[:at].split("\n")
    line = f"line {len(lines)}, " if "\n" in expression.rstrip() or len(lines) > 1 else ""
    return f"{line}character {len(lines[-1]) + 1}"


def offset_named(message: str, expression: str) -> int | None:
    """The offset at which a message from `blaming` points."""
    if not (found := _PLACE.match(message)):
        return None
    lines_before = expression.split("\n")[: int(found[1] or 1) - 1]
    return sum(len(line) + 1 for line in lines_before) + int(found[2]) - 1
