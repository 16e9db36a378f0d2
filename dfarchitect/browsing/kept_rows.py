"""Opens kept rows, and remembers beside them what is slow to work out: readings, orders and changes."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property

from pydantic import BaseModel

from dfarchitect.browsing.kept import Kept, before, changed
from dfarchitect.browsing.view import Scale, SortKey
from dfarchitect.columns import HIDDEN_PREFIX, TEXT, Column, names
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.sql import as_text, identifier, identifiers
from dfarchitect.engine.steps import Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError
from dfarchitect.relational.numbering import narrowed
from dfarchitect.relational.readings import Ordering, ReadAs, Reader
from dfarchitect.relational.sorting import SortBy, sort
from dfarchitect.relational.types import is_moment, is_number

RANK = f"{HIDDEN_PREFIX}rank"
_ID = f"{HIDDEN_PREFIX}id"
_ASSUMED = {
    "decimal_mark": ("point", "does not show its decimal mark, and is read with a point"),
    "date_order": ("dmy", "does not show whether day or month comes first, and is read with the day first"),
}


class Reading(BaseModel):
    """How a column is read: as the Sort node would, but with a stated guess where that node stops."""

    read_as: ReadAs = "automatic"
    scale: Scale | None = None
    decimal_mark: str = "automatic"
    date_order: str = "automatic"
    doubt: str = ""


class KeptRows:
    def __init__(self, steps: LocalSteps, kept: Kept) -> None:
        self.steps, self.kept = steps, kept
        self.table = steps.open(kept.file)

    def column(self, name: str) -> Column:
        return self.table.pick([name])[0]

    def place(self, name: str) -> str:
        """The name of the column in `places`."""
        return f"{HIDDEN_PREFIX}place_{names(self.table.columns).index(name)}"

    def reading(self, name: str) -> Reading:
        file = self.kept.folder / f"{self.place(name)}.json"
        if not file.exists():
            unfinished = file.with_suffix(".new")
            unfinished.write_text(self._read(self.column(name)).model_dump_json(), encoding="utf-8")
            unfinished.replace(file)
        return Reading.model_validate_json(file.read_bytes())

    def places(self, name: str) -> Table:
        """For a column whose reading has a scale: each row's DOUBLE or DATE, if it has one."""
        return self.steps.open(self.kept.folder / f"{self.place(name)}.parquet")

    def ranks(self, keys: Sequence[SortKey]) -> Table:
        return self._remembered(hashlib.sha256(repr(tuple(keys)).encode()).hexdigest(), lambda: self._rank(keys))

    @cached_property
    def changes(self) -> Table | None:
        """The rows that the node changed. For each compared column, `changed(n)` and the old value, `before(n)`."""
        return self._remembered("changes", self._compare) if self.kept.compared else None

    def _rank(self, keys: Sequence[SortKey]) -> Table:
        columns = identifiers(key.column for key in keys)
        table = self.steps.step(f"SELECT {ROW}, {ROW} AS {_ID}, {columns} FROM t", t=Whole(self.table))
        # A stable sort for each key, the last one first: what is assumed of one column must not hold for another.
        for name, descending in reversed(keys):
            reading = self.reading(name)
            reader = Reader(self.steps, table, reading.decimal_mark, reading.date_order)
            table, _ = sort(reader, [SortBy(self.column(name), reading.read_as, descending)])
        return self.steps.step(f"SELECT {_ID} AS {ROW}, t.{ROW} AS {RANK} FROM t", t=Whole(table))

    def _read(self, column: Column) -> Reading:
        table, reading = narrowed(self.steps, self.table, [column.name]), Reading()
        if column.type == TEXT:
            digits = rf"SELECT 1 FROM t WHERE regexp_matches({identifier(column.name)}, '\pN') LIMIT 1"
            if not self.steps.collect(digits, t=Whole(table)).num_rows:
                return Reading(read_as="text")
        reader = Reader(self.steps, table)
        try:
            ordering = reader.ordering(column, "automatic")
        except SettingError as error:
            setting = "decimal_mark" if "decimal_mark" in error.setting else "date_order"
            assumed, words = _ASSUMED[setting]
            reading = reading.model_copy(update={setting: assumed, "doubt": f"‘{column.name}’ {words}."})
            reader = Reader(self.steps, table, reading.decimal_mark, reading.date_order)
            ordering = reader.ordering(column, "automatic")
        reading.read_as = ordering.read_as
        if ordering.read_as == "number" or is_number(column.type):
            reading.scale = "number"
        elif ordering.read_as == "date" or is_moment(column.type):
            reading.scale = "date"
        if reading.scale:
            place = self.place(column.name)
            query = f"SELECT {ROW}, {_place(ordering, column, reading.scale)} AS {place} FROM t"
            self.steps.save(self.steps.step(query, t=Whole(reader.table)), self.kept.folder / f"{place}.parquet")
        return reading

    def _compare(self) -> Table:
        number = next(n for n, one in enumerate(self.kept.inputs) if one.linked)
        source, compared = self.steps.open(self.kept.input_file(number)), self.kept.compared
        new = (f"{as_text(self.column(name))} AS new_{n}" for n, (name, _) in enumerate(compared))
        old = (f"{as_text(source.pick([name])[0])} AS old_{n}" for n, (_, name) in enumerate(compared))
        differs = [f"(new_{n} IS DISTINCT FROM old_{n})" for n in range(len(compared))]
        cells = (
            f"nullif({test}, false) AS {changed(n)}, CASE WHEN {test} THEN old_{n} END AS {before(n)}"
            for n, test in enumerate(differs)
        )
        query = f"""SELECT {ROW}, {", ".join(cells)}
                    FROM (SELECT {ROW}, {", ".join(new)} FROM t) JOIN (SELECT {ROW}, {", ".join(old)} FROM source)
                    USING ({ROW}) WHERE {" OR ".join(differs)}"""
        return self.steps.step(query, t=Whole(self.table), source=Whole(source))

    def _remembered(self, name: str, compute: Callable[[], Table]) -> Table:
        file = self.kept.folder / f"{name}.parquet"
        if not file.exists():
            unfinished = file.with_suffix(".new")  # The work may be stopped halfway.
            self.steps.save(compute(), unfinished)
            unfinished.replace(file)
        return self.steps.open(file)


def _place(ordering: Ordering, column: Column, scale: Scale) -> str:
    key = ordering.keys[0]
    if scale == "date":
        return f"CASE WHEN year({key}) BETWEEN 1 AND 9999 THEN CAST({key} AS DATE) END"
    # By way of its text, a FLOAT of 0.1 stays 0.1.
    number = f"TRY_CAST({f'CAST({key} AS VARCHAR)' if column.type == 'FLOAT' else key} AS DOUBLE)"
    return f"CASE WHEN isfinite({number}) THEN {number} END"
