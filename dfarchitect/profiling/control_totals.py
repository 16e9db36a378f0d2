"""The exact sum of a column in each of two tables, over all their rows."""

from collections.abc import Mapping
from dataclasses import dataclass

from dfarchitect.columns import BOOLEAN, INTEGER, Column, Columns, names
from dfarchitect.engine.counting import count_where
from dfarchitect.engine.table import Table
from dfarchitect.profiling.amounts import difference_of, number_text, plain, total
from dfarchitect.profiling.key_groups import Record
from dfarchitect.relational.numbering import narrowed
from dfarchitect.relational.readings import Reader, is_present

TOTAL_COUNTS = ("left_numbers", "right_numbers", "left_not_numbers", "right_not_numbers")
TOTAL_COLUMNS = (
    *map(Column, ("left_column", "right_column", "left_total", "right_total", "difference")),
    Column("agrees", BOOLEAN),
    *(Column(name, INTEGER) for name in TOTAL_COUNTS),
)


@dataclass(frozen=True)
class ControlTotal:
    readers: Mapping[str, Reader]
    columns: Mapping[str, Column]
    """By side."""

    def record(self) -> Record:
        found: dict[str, object] = {}
        sums = {}
        for side, column in self.columns.items():
            reader, conditions = self.readers[side], self._conditions(side)
            sums[side] = total(reader.steps, reader.table, number_text(reader, column))
            found |= zip(conditions, count_where(reader.steps, reader.table, *conditions.values()), strict=True)
            found |= {f"{side}_column": column.name, f"{side}_total": plain(sums[side])}
        difference = difference_of(sums["left"], sums["right"])
        return {**found, "difference": plain(difference), "agrees": not difference}

    def rows(self, count: str, shown: Mapping[str, Columns]) -> Table:
        side = count.partition("_")[0]
        reader, condition = self.readers[side], self._conditions(side)[count]
        return narrowed(reader.steps, reader.table, names(shown[side]), condition)

    def _conditions(self, side: str) -> dict[str, str]:
        column = self.columns[side]
        number = number_text(self.readers[side], column)
        return {
            f"{side}_numbers": f"{number} NOT NULL",
            f"{side}_not_numbers": f"{is_present(column)} AND {number} IS NULL",
        }
