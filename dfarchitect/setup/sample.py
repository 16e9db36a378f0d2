"""The rows of one source that set-up looks at."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

WHOLE_ROWS = 100_000


@dataclass(frozen=True)
class Sample:
    name: str
    rows: pa.Table
    """Every column is text."""
    share: float = 1.0
    """How much of the source these rows are."""


def sample_of_table(name: str, rows: pa.Table, total_rows: int) -> Sample:
    if len(rows) > WHOLE_ROWS:
        # Runs of rows, since duplicates in a sorted table are neighbours.
        rows = rows.filter(np.arange(len(rows)) // 500 % -(-len(rows) // WHOLE_ROWS) == 0)
    return Sample(name, rows, len(rows) / total_rows if total_rows else 1.0)
