"""What the reader of any kind of file gives: columns at once, and rows a batch at a time."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from dfarchitect.columns import INTEGER, REASON, Column, Columns
from dfarchitect.errors import SettingError
from dfarchitect.formats.text_records import MAX_LINE_CHARACTERS, printable

if TYPE_CHECKING:
    import pyarrow as pa

MAX_COLUMNS = 5_000
BATCH_CELLS = 200_000
BATCH_BYTES = 12_000_000
REJECT_COLUMNS = (Column("line", INTEGER), Column("text"), REASON)


class Batch(NamedTuple):
    rows: pa.Table
    """A row id, which rises through the file, and then the columns."""
    rejects: pa.Table | None = None
    """A row id from the same series, and then the reject columns."""


class Reject(NamedTuple):
    line: int
    text: str
    reason: str


class TableFile(ABC):
    """Making one reads no more than it takes to know the columns."""

    columns: Columns
    reject_columns: Columns = REJECT_COLUMNS

    def __init__(self) -> None:
        self.share_read = 0.0
        self.details: dict[str, int | str] = {}
        self.notes: list[str] = []
        self.warnings: list[str] = []
        """Notes about rows that may be no records, which a preview shows too."""

    @abstractmethod
    def batches(self, wanted: int | None = None) -> Iterator[Batch]:
        """Every row; or at least the first `wanted`, if the file has so many."""


def batch_of(
    lines: Iterable[int], columns: Sequence[pa.Array | pa.ChunkedArray], rejects: Sequence[Reject] = ()
) -> Batch:
    import pyarrow as pa

    rows = pa.table([pa.array(lines, pa.int64()), *columns], list(map(str, range(len(columns) + 1))))
    if not rejects:
        return Batch(rows)
    numbers, texts, reasons = zip(*rejects, strict=True)
    shown = list(map(printable, texts))
    return Batch(rows, pa.table({"row": numbers, "line": numbers, "text": shown, "reason": reasons}))


def next_lines(lines: Iterator[tuple[int, str]], most: int) -> list[tuple[int, str]]:
    """The next `most` numbered lines, or fewer if they are long."""
    taken, characters = [], 0
    for numbered in islice(lines, most):
        taken.append(numbered)
        characters += len(numbered[1])
        if characters > BATCH_BYTES:
            break
    return taken


def require_few_columns(count: int, file: str) -> None:
    if count > MAX_COLUMNS:
        raise SettingError(("path",), f"{file} has {count:,} columns. The limit is {MAX_COLUMNS:,}.")


def require_short_fields(names: Iterable[str], columns: Iterable[pa.Array | pa.ChunkedArray], file: str) -> None:
    """For files that have no lines, whose length would limit that of a field."""
    import pyarrow as pa
    import pyarrow.compute as pc

    for name, column in zip(names, columns, strict=True):
        may_be_long = column.type in (pa.string(), pa.large_string()) and column.nbytes > MAX_LINE_CHARACTERS
        if may_be_long and (longest := pc.max(pc.utf8_length(column)).as_py() or 0) > MAX_LINE_CHARACTERS:
            message = f"The column '{name}' of {file} has a field of {longest:,} characters."
            raise SettingError(("path",), f"{message} The limit is {MAX_LINE_CHARACTERS:,}.")
