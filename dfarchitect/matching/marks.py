"""What the records of one cluster must not differ in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.engine.steps import Anyhow, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.linking import Marks
from dfarchitect.matching.records import Comparisons
from dfarchitect.matching.sources import ROWS_PER_SOURCE, Source


def marks_of(
    steps: Steps, comparisons: Comparisons, records: Table, sources: Sequence[Source], rows: NDArray[np.int64]
) -> Mapping[int, Marks]:
    """For those of the rows that have any: their values in the vetoes, and their place in a distinct source."""
    marks: dict[int, dict[object, object]] = defaultdict(dict)
    for veto in comparisons.vetoes:
        found = steps.collect(
            f"SELECT {ROW}, {veto} FROM t SEMI JOIN wanted USING ({ROW}) WHERE {veto} IS NOT NULL",
            t=Anyhow(records),
            wanted=Whole(pa.table({ROW: rows})),
        )
        for row, value in zip(*found.to_pydict().values(), strict=True):
            marks[row][veto] = value
    for position, source in enumerate(sources):
        for row in rows[rows // ROWS_PER_SOURCE == position].tolist() if source.within == "distinct" else ():
            marks[row][position] = row
    return dict(marks)
