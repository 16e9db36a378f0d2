"""Takes pairs out of the engine a portion at a time, since a cluster's pairs grow with the square of its size."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.clusters import members_of
from dfarchitect.matching.pair_tables import pair_table, with_clusters

_LEAST_PAIRS = 250_000


def portion_size(records: int) -> int:
    """A pair for each record, so that an ordinary file's pairs come all at once, with no extra step."""
    return max(_LEAST_PAIRS, records)


class Portions:
    def __init__(self, steps: Steps, records: int) -> None:
        self._steps, self._size = steps, portion_size(records)

    def links(self, pairs: Table, condition: str = "true") -> pa.Table:
        """Enough pairs, in no order, to connect all that the pairs which meet the condition connect."""
        steps, query = self._steps, f"SELECT one, other FROM t WHERE {condition}"
        if pairs.rows <= self._size:
            return steps.collect(query, t=Anyhow(pairs))
        chosen = steps.number(steps.step(query, t=Anyhow(pairs)), "one, other")
        return self.thinned(pa.Table.from_batches([batch]) for batch in steps.stream(chosen, "one, other"))

    def thinned(self, links: Iterable[pa.Table]) -> pa.Table:
        """Enough pairs to connect all that these connect."""
        held, added = [pair_table(())], 0
        for more in links:
            if added >= self._size:
                members = members_of(pa.concat_tables(held))
                held, added = [pa.table({"one": members["leader"], "other": members["member"]})], 0
            held.append(more.select(["one", "other"]))
            added += len(more)
        return pa.concat_tables(held)

    def groups(self, pairs: Table, connects: str) -> Iterator[pa.Table]:
        """Portions that never divide a group, which the pairs that meet `connects` make. Other pairs may be missing."""
        steps = self._steps
        if pairs.rows <= self._size:
            yield steps.collect("FROM t", t=Anyhow(pairs))
            return
        labelled = with_clusters(steps, pairs, self.links(pairs, connects))
        inside = steps.step(
            "SELECT * EXCLUDE other_cluster FROM t WHERE one_cluster = other_cluster", t=Anyhow(labelled)
        )
        ordered = steps.number(inside, "one_cluster, one, other")
        del labelled, inside
        for batches in self._cut_between_groups(steps.stream(ordered)):
            yield pa.Table.from_batches(batches).select([name for name, _ in pairs.columns])

    def _cut_between_groups(self, batches: Iterable[pa.RecordBatch]) -> Iterator[list[pa.RecordBatch]]:
        held: list[pa.RecordBatch] = []
        count, last = 0, -1
        for batch in batches:
            labels, done = batch["one_cluster"].to_numpy(), 0
            for start in np.flatnonzero(np.diff(labels, prepend=last)).tolist():
                if count + start - done >= self._size:
                    yield [*held, batch.slice(done, start - done)]
                    held, count, done = [], 0, start
            held.append(batch.slice(done))
            count, last = count + len(batch) - done, labels[-1]
        if held:
            yield held
