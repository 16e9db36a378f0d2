"""Keeps a sheet's rows out of memory until the last of them has decided the columns' types, and afterwards."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from itertools import zip_longest
from operator import length_hint
from typing import Any

import pyarrow as pa

from dfarchitect.columns import INTEGER, NUMBER
from dfarchitect.engine.held_rows import HeldTables
from dfarchitect.formats.cells import ARROW_TYPES, column_of, common_type, types_of
from dfarchitect.formats.table_ends import FOOT_ROWS
from dfarchitect.formats.table_file import BATCH_BYTES, BATCH_CELLS, batch_of
from dfarchitect.formats.workbook_sheets import NumberedRow


class SheetRows:
    """The last rows stay as they came, since a total among them must have no say in the types."""

    def __init__(self, rows: Iterable[NumberedRow]) -> None:
        self._stored = HeldTables()
        self._types: list[set[str]] = []
        self._last: list[NumberedRow] = []
        cells = characters = 0
        for row in rows:
            self._last.append(row)
            cells += len(row[1])
            characters += sum(map(length_hint, row[1]))
            if (cells > BATCH_CELLS or characters > BATCH_BYTES) and len(self._last) > FOOT_ROWS:
                self._store(self._last[:-FOOT_ROWS])
                del self._last[:-FOOT_ROWS]
                cells = characters = 0

    def typed(self, width: int, without: Collection[int]) -> "TypedRows":
        """`without` has the numbers of rows at the foot that are to be left out."""
        lines, by_column = _transposed([row for row in self._last if row[0] not in without])
        types = _widened(self._types, by_column)
        return TypedRows(types + [set()] * (width - len(types)), self._stored, lines, by_column)

    def _store(self, rows: list[NumberedRow]) -> None:
        lines, by_column = _transposed(rows)
        self._types = _widened(self._types, by_column)
        self._stored.append(batch_of(lines, list(map(_draft, by_column, map(common_type, self._types)))).rows)


class TypedRows:
    def __init__(
        self, types: list[set[str]], drafts: HeldTables, last_lines: list[int], last_cells: list[tuple[Any, ...]]
    ) -> None:
        self.kinds = list(map(common_type, types))
        self.is_filled = list(map(bool, types))
        self._drafts, self._last_lines, self._last_cells = drafts, last_lines, last_cells

    def batches(self, positions: Collection[int]) -> Iterator[pa.Table]:
        """The rows' numbers, and then the columns at these positions."""
        for draft in self._drafts:
            lines, *drafted = (column.chunk(0) for column in draft.combine_chunks().columns)
            absent = pa.nulls(len(lines))
            columns = [_final(drafted[n] if n < len(drafted) else absent, self.kinds[n]) for n in positions]
            yield batch_of(lines, columns).rows
        if self._last_lines:
            cells, empty = self._last_cells, [None] * len(self._last_lines)
            columns = [column_of(cells[n] if n < len(cells) else empty, self.kinds[n]) for n in positions]
            yield batch_of(self._last_lines, columns).rows


def _transposed(rows: list[NumberedRow]) -> tuple[list[int], list[tuple[Any, ...]]]:
    return [line for line, _ in rows], list(zip_longest(*(cells for _, cells in rows)))


def _widened(types: list[set[str]], by_column: list[tuple[Any, ...]]) -> list[set[str]]:
    return [{*known, *types_of(cells)} for known, cells in zip_longest(types, by_column, fillvalue=())]


def _draft(cells: Sequence[Any], kind: str) -> pa.Array:
    """Keeps all that a wider type would show: the sign of a zero, and which moments were only a day."""
    if kind == "TIMESTAMP":
        is_day = pa.array([type(cell) is date for cell in cells], pa.bool_())
        return pa.StructArray.from_arrays([column_of(cells, kind), is_day], ["moment", "is_day"])
    return column_of(cells, NUMBER if kind == INTEGER else kind)


def _final(draft: pa.Array, kind: str) -> pa.Array:
    if pa.types.is_struct(draft.type):
        moments, is_day = draft.flatten()
        if kind == "TIMESTAMP":
            return moments
        pairs = zip(moments.to_pylist(), is_day.to_pylist(), strict=True)
        return column_of([moment.date() if day else moment for moment, day in pairs], kind)
    if draft.null_count == len(draft):
        return pa.nulls(len(draft), ARROW_TYPES[kind])
    if kind == INTEGER or draft.type == ARROW_TYPES[kind]:
        return draft.cast(ARROW_TYPES[kind])
    return column_of(draft.to_pylist(), kind)
