"""The rows of a node's input, to show beside its output."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from dfarchitect.browsing.kept import DROPPED
from dfarchitect.browsing.kept_rows import RANK, KeptRows
from dfarchitect.engine.sql import select_text
from dfarchitect.engine.steps import Whole
from dfarchitect.engine.table import ROW


class InputRows(NamedTuple):
    rows: pa.Table
    """The columns as text; and for a linked input, the row id and DROPPED."""
    total: int
    types: tuple[str, ...]
    dropped: int | None
    """How many of all its rows did not come out. None unless it is linked."""


def input_rows(rows: KeptRows, number: int, most: int, ids: pa.ChunkedArray | None, *, only_dropped: bool) -> InputRows:
    """All the rows in their own order; or, of a linked input, those with these ids, or those that did not come out."""
    steps, table = rows.steps, rows.steps.open(rows.kept.input_file(number))
    select, types = select_text(table.columns), tuple(column.type for column in table.columns)
    if not rows.kept.inputs[number].linked:
        found = steps.collect(f"SELECT {select} FROM t ORDER BY {ROW} LIMIT {most}", t=Whole(table))
        return InputRows(found, table.rows, types, None)
    both = {"t": Whole(table), "came_out": Whole(rows.table)}
    dropped = steps.collect(f"SELECT count(*) FROM t ANTI JOIN came_out USING ({ROW})", **both)[0][0].as_py()
    if ids is not None and not only_dropped:
        wanted = Whole(pa.table({ROW: ids, RANK: np.arange(len(ids))}))
        query = f"SELECT {select}, {ROW}, false AS {DROPPED} FROM t JOIN wanted USING ({ROW}) ORDER BY {RANK}"
        found = steps.collect(query, t=Whole(table), wanted=wanted)
        return InputRows(found, found.num_rows, types, dropped)
    query = f"""SELECT {select}, {ROW}, {ROW} NOT IN (SELECT {ROW} FROM came_out) AS {DROPPED} FROM t
                WHERE {DROPPED if only_dropped else "true"} ORDER BY {ROW} LIMIT {most}"""
    return InputRows(steps.collect(query, **both), dropped if only_dropped else table.rows, types, dropped)
