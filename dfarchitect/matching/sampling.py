"""Samples that depend on what the records hold, never on their order."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dfarchitect.engine.steps import Anyhow, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.records import CONTENT
from dfarchitect.matching.sources import Source, may_pair

_RANDOM_PAIRS = 40_000
_RANDOM_RECORDS = 5_000


def sample(steps: Steps, records: Table, select: str, size: int) -> pa.Table:
    """About `size` different records, or all, in order of content: `content`, the row id and the select list."""
    share = min(1.0, size / max(records.rows, 1))
    chosen = f"hash({CONTENT}) <= {int(share * (2**64 - 1))}::UBIGINT" if share < 1 else "true"
    found = steps.collect(f"SELECT {CONTENT}, {ROW}, {select} FROM t WHERE {chosen}", t=Anyhow(records))
    found = found.sort_by([(CONTENT, "ascending"), (ROW, "ascending")])
    return found.take(np.unique(found[CONTENT].to_numpy(), return_index=True)[1])


def random_pairs(steps: Steps, records: Table, sources: Sequence[Source]) -> Table:
    """Pairs found by no pass in particular: each of a sample's records with the few that follow it."""
    rows = sample(steps, records, "0", _RANDOM_RECORDS)[ROW].to_numpy()
    reach = min((len(rows) - 1) // 2, -(-_RANDOM_PAIRS // max(len(rows), 1)))
    shifted = [np.roll(rows, step) for step in range(1, reach + 1)]
    one, other = np.tile(rows, len(shifted)), np.concatenate([rows[:0], *shifted])
    drawn = pa.table({"one": np.minimum(one, other), "other": np.maximum(one, other)})
    return steps.step(
        f"SELECT *, 0::UBIGINT AS passes FROM t WHERE {may_pair(sources, 'one', 'other')}", t=Whole(drawn)
    )
