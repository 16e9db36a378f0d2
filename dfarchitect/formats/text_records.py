"""Splits delimited text into records, keeping each one's line number and its text as written."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

from dfarchitect.errors import UserError
from dfarchitect.formats.compression import open_bytes

MAX_LINE_CHARACTERS = 16_000_000
UNDECODED = re.compile("[\udc80-\udcff]")
LINE_BREAK = re.compile(r"\r\n|\r|\n")
NO_SEPARATOR = "\x1f"
"""Stands for the separator of a file with one column."""

# The csv module has one limit for the whole process, and its default is only 128 kB.
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None = '"'
    padded: bool = False
    """Whether spaces follow each separator, as in `1, "Ann", Leeds`."""


class Record(NamedTuple):
    line: int
    cells: list[str] | None
    """None if its quotes do not pair up."""
    text: str

    @property
    def is_blank(self) -> bool:
        return self.cells is not None and not "".join(self.cells).strip(" \t\xa0\x1a")


def open_text(path: Path, encoding: str) -> TextIO:
    """Bytes that do not fit the encoding become surrogates, so that only their row is rejected."""
    return io.TextIOWrapper(open_bytes(path), "utf-8-sig" if encoding == "utf-8" else encoding, "surrogateescape", "")


def read_line(file: TextIO) -> str:
    line = file.readline(MAX_LINE_CHARACTERS + 1)
    if len(line) > MAX_LINE_CHARACTERS:
        raise UserError(f"The file has a line of over {MAX_LINE_CHARACTERS:,} characters. Is it delimited text?")
    return line


def lines_of(file: TextIO) -> Iterator[str]:
    return iter(partial(read_line, file), "")


def printable(line: str) -> str:
    """A rejected line, with the bytes that did not fit the encoding as escapes."""
    return line.rstrip("\r\n").encode(errors="surrogateescape").decode(errors="backslashreplace")


def records(lines: Iterable[str], more: Iterator[str], dialect: Dialect, first_line: int) -> Iterator[Record]:
    """The records that start in `lines`. One with a quoted line break may run on into `more`."""
    waiting = deque(lines)
    taken: list[str] = []

    def take() -> str:
        line = waiting.popleft() if waiting else next(more, "")
        if line:
            taken.append(line)
        return line

    line_number = first_line
    while waiting:
        reader = csv.reader(
            iter(take, ""),
            delimiter=dialect.separator,
            quotechar=dialect.quote,
            quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
            skipinitialspace=dialect.padded,
            strict=True,
        )
        try:
            while waiting:
                cells = next(reader)
                yield Record(line_number, cells, "".join(taken))
                line_number += len(taken)
                taken.clear()
        except csv.Error:
            # A stray quote would swallow the lines after it, so only its own line is given up.
            yield Record(line_number, None, taken[0])
            waiting.extendleft(reversed(taken[1:]))
            line_number += 1
            taken.clear()
