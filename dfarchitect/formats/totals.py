"""Proves a row to be a total: its figures are the sum, count or average of the rows above, and not by accident."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from dfarchitect.written.marks import Digits, tidied

_FEWEST_ROWS, _FEWEST_TERMS = 5, 3
_FEWEST_ODDS = 100
"""Among how many values a record's own figure must have had to choose, for its fit to be no accident."""
_CURRENCY_OR_UNIT = r"^\s*(?:[A-Z]{3} ?)?| ?(?:%|[A-Za-z]{1,3})?\s*$"
_COUNT_IN_LABEL = re.compile(r"^\(?(\d[\d,.]*) |(\d[\d,.]*)$")


class Suspect(NamedTuple):
    line: int
    labels: list[str]
    figures: dict[int, str]
    """By the position of their column among the cells."""


@dataclass
class _Tally:
    """A column's cells so far, read with one decimal mark."""

    filled: float = 0
    numbers: float = 0
    terms: float = 0
    """The numbers other than zero."""
    sum: float = 0
    least: float = math.inf
    most: float = -math.inf

    def add(self, filled: float, numbers: float, terms: float, total: float, least: float, most: float) -> None:
        self.filled += filled
        if numbers:
            self.numbers += numbers
            self.terms += terms
            self.sum += total
            self.least, self.most = min(self.least, least), max(self.most, most)

    def verdicts(self, digits: str, rows: int, is_average: bool) -> Iterator[bool]:
        """For each way in which the figure fits, whether a record's own value could hardly do so."""
        figure, places = float(digits), len(digits.partition(".")[2])
        step = max(10.0**-places, abs(figure) * 1e-9)
        # A spreadsheet adds up amounts before it rounds them to cents.
        if abs(figure - self.sum) <= step * (math.sqrt(self.terms) if places > 1 and self.terms else 0.5):
            fewest = _FEWEST_TERMS if abs(figure) >= _FEWEST_ODDS * step else _FEWEST_ROWS
            yield self.terms >= fewest and not self.least <= figure <= self.most
        if figure in (rows, self.filled, self.numbers):
            # One beyond either end may be the next id.
            yield figure >= _FEWEST_ROWS and not self.least - 1 <= figure <= self.most + 1
        if self.numbers and abs(figure - self.sum / self.numbers) <= step * 0.501:
            # Many a record is near the average, and Sum is a surname too.
            yield is_average and self.terms >= _FEWEST_ROWS and self.most - self.least >= _FEWEST_ODDS * step


def proven_totals(suspects: Sequence[Suspect], batches: Iterable[pa.Table], foot: pa.Table) -> set[int]:
    """The lines of the suspects that are totals. `foot` is the batches' last rows, each led by its line."""
    proven: set[int] = set()
    by_line = {suspect.line: suspect for suspect in suspects}
    with duckdb.connect(config={"threads": 1}) as connection:
        above = _RowsAbove(connection, {position for suspect in suspects for position in suspect.figures})
        for batch in batches:
            above.add(batch.filter(pc.less(batch[0], foot[0][0])))
        for row in (foot.slice(n, 1) for n in range(len(foot))):
            if (suspect := by_line.get(row[0][0].as_py())) and above.prove(suspect):
                proven.add(suspect.line)
            else:
                above.add(row)
    return proven


class _RowsAbove:
    def __init__(self, connection: duckdb.DuckDBPyConnection, positions: Collection[int]) -> None:
        self._connection = connection
        self._rows = 0
        self._tallies = {position: (_Tally(), _Tally()) for position in positions}

    def add(self, rows: pa.Table) -> None:
        self._rows += len(rows)
        figures = "[count(cell), count({0}), count(nullif({0}, 0)), fsum({0}), min({0}), max({0})]"
        for position, tallies in self._tallies.items():
            read = self._digits(rows[position + 1]).select("cell, TRY_CAST(#2 AS DOUBLE) a, TRY_CAST(#3 AS DOUBLE) b")
            [found] = read.aggregate(", ".join(map(figures.format, "ab"))).fetchall()
            for tally, more in zip(tallies, found, strict=True):
                tally.add(*more)

    def prove(self, suspect: Suspect) -> bool:
        """Every figure must fit, and one of them, or a count in the label, beyond accident."""
        counts = (re.sub(r"\D", "", found[0]) for found in map(_COUNT_IN_LABEL.search, suspect.labels) if found)
        is_proven = self._rows >= _FEWEST_ROWS and str(self._rows) in counts
        rows, is_average = self._rows, "average" in " ".join(suspect.labels).lower()
        for position, figure in suspect.figures.items():
            [(_, *readings)] = self._digits(pa.chunked_array([[figure]])).fetchall()
            tallied = zip(self._tallies[position], readings, strict=True)
            verdicts = [one for tally, digits in tallied if digits for one in tally.verdicts(digits, rows, is_average)]
            if not verdicts:
                return False
            is_proven = is_proven or any(verdicts)
        return is_proven

    def _digits(self, cells: pa.ChunkedArray) -> duckdb.DuckDBPyRelation:
        """Each cell, and its number if the decimal mark is a point and if it is a comma."""
        texts = self._connection.from_arrow(pa.table({"cell": cells}))
        bare = texts.select(f"cell, regexp_replace(cell::VARCHAR, '{_CURRENCY_OR_UNIT}', '', 'g') AS bare")
        return bare.select(f"cell, {tidied('bare')} AS tidy").select(", ".join(["cell", *Digits.of("tidy")]))
