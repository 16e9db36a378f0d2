"""Orders rows by columns read as text, numbers, dates or times."""

from collections.abc import Sequence
from typing import NamedTuple

from dfarchitect.columns import HIDDEN_PREFIX, Column, names
from dfarchitect.engine.counting import count_where
from dfarchitect.engine.sql import as_text
from dfarchitect.engine.steps import Anyhow
from dfarchitect.engine.table import ROW, Table
from dfarchitect.relational.numbering import renumbered
from dfarchitect.relational.readings import ReadAs, Reader, alphabetical


class SortBy(NamedTuple):
    column: Column
    read_as: ReadAs
    descending: bool


def sort(reader: Reader, keys: Sequence[SortBy]) -> tuple[Table, list[str]]:
    """The sorted table, and notes on values that could not be read. Those follow the others, and missing ones them."""
    steps, columns = reader.steps, names(reader.table.columns)
    terms: list[tuple[str, str]] = []
    notes = []
    for column, read_as, descending in keys:
        ordering, direction = reader.ordering(column, read_as), "DESC" if descending else "ASC"
        terms += [(key, direction) for key in ordering.keys]
        if not ordering.can_fail:
            continue
        if unreadable := count_where(steps, reader.table, ordering.unreadable)[0]:
            terms.append((f"CASE WHEN {ordering.unreadable} THEN {alphabetical(as_text(column))} END", direction))
            notes.append(f"Values of '{column.name}' that are no {ordering.read_as} come last: {unreadable:,}.")
    added = ", ".join(f"{key} AS {HIDDEN_PREFIX}by_{n}" for n, (key, _) in enumerate(terms))
    order = [f"{HIDDEN_PREFIX}by_{n} {direction} NULLS LAST" for n, (_, direction) in enumerate(terms)]
    with_keys = steps.step(f"SELECT *, {added} FROM t", t=Anyhow(reader.table))
    return renumbered(steps, with_keys, ", ".join([*order, ROW]), columns), notes
