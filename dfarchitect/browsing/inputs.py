"""The rows of a node's input, to show beside its output."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dfarchitect.browsing.kept import DROPPED
from dfarchitect.browsing.kept_rows import RANK, KeptRows
from dfarchitect.engine.sql import select_text
from dfarchitect.engine.steps import Whole
from dfarchitect.engine.table import ROW
from dfarchitect.relational.tracing import origin


class InputRows(NamedTuple):
    rows: pa.Table
    """The columns as text; and for a linked input, the row id and DROPPED."""
    total: int
    types: tuple[str, ...]
    dropped: int | None
    """How many of all its rows did not come out. None unless it is linked."""


def origins_of(rows: KeptRows, number: int, ids: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """For each of these rows, the id of its twin in an input, if it has one. None unless that input is linked."""
    kept = rows.kept
    if not kept.inputs[number].traced:
        return ids if kept.inputs[number].linked else None
    found = rows.steps.collect(f"SELECT {ROW}, {origin(number)} FROM t", t=Whole(rows.steps.open(kept.origins_file)))
    return found[origin(number)].take(pc.index_in(ids, found[ROW]))


def are_in_step(twins: pa.ChunkedArray) -> bool:
    return bool((np.diff(twins.drop_null().to_numpy()) >= 0).all())


def input_rows(rows: KeptRows, number: int, most: int, ids: pa.ChunkedArray | None, *, only_dropped: bool) -> InputRows:
    """All the rows in their own order; or, of a linked input, those with these ids, or those that did not come out."""
    steps, table = rows.steps, rows.steps.open(rows.kept.input_file(number))
    select, types = select_text(table.columns), tuple(column.type for column in table.columns)
    if not rows.kept.inputs[number].has_twins:
        found = steps.collect(f"SELECT {select} FROM t ORDER BY {ROW} LIMIT {most}", t=Whole(table))
        return InputRows(found, table.rows, types, None)
    came_out = rows.table
    if rows.kept.inputs[number].traced:
        query = f"SELECT DISTINCT {origin(number)} AS {ROW} FROM t WHERE {origin(number)} NOT NULL"
        came_out = steps.step(query, t=Whole(steps.open(rows.kept.origins_file)))
    both = {"t": Whole(table), "came_out": Whole(came_out)}
    dropped = steps.collect(f"SELECT count(*) FROM t ANTI JOIN came_out USING ({ROW})", **both)[0][0].as_py()
    if ids is not None and not only_dropped:
        once = pc.unique(ids.drop_null())  # In the order of their first appearance.
        wanted = Whole(pa.table({ROW: once, RANK: np.arange(len(once))}))
        query = f"SELECT {select}, {ROW}, false AS {DROPPED} FROM t JOIN wanted USING ({ROW}) ORDER BY {RANK}"
        found = steps.collect(query, t=Whole(table), wanted=wanted)
        return InputRows(found, found.num_rows, types, dropped)
    query = f"""SELECT {select}, {ROW}, {ROW} NOT IN (SELECT {ROW} FROM came_out) AS {DROPPED} FROM t
                WHERE {DROPPED if only_dropped else "true"} ORDER BY {ROW} LIMIT {most}"""
    return InputRows(steps.collect(query, **both), dropped if only_dropped else table.rows, types, dropped)
