"""A matched batch's ids, its tables, and what the memory is to hold afterwards."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from dfarchitect.columns import Columns, displaced
from dfarchitect.engine.sql import select_extended
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.batches.batch import Batch, Matched
from dfarchitect.matching.batches.earlier_clusters import lowest_in_group
from dfarchitect.matching.batches.kept_records import NEW, index_to_keep, position_of, records_to_keep
from dfarchitect.matching.batches.pair_names import ROW_NUMBER, for_a_batch
from dfarchitect.matching.cluster_columns import CLUSTER_ID, CLUSTER_SIZE
from dfarchitect.matching.comparison import Factor
from dfarchitect.matching.match_tables import added_columns, result_tables
from dfarchitect.matching.pair_tables import cluster_labels
from dfarchitect.matching.probabilistic import Match
from dfarchitect.matching.record_names import RecordNames
from dfarchitect.matching.sources import ROWS_PER_SOURCE
from dfarchitect.memory.ids.inheritance import Ids
from dfarchitect.memory.ids.ledger import CLUSTER, HOUSEHOLD, Ledger
from dfarchitect.memory.ids.sighting import Sighting, turns
from dfarchitect.memory.ids.store import Edits


class BatchResult:
    def __init__(self, steps: Steps, batch: Batch, matched: Matched, ledger: Ledger, seen: Sighting) -> None:
        self._steps, self._batch, self._matched, self._seen = steps, batch, matched, seen
        kept, found = batch.kept, matched.match
        positions = np.union1d(matched.touched, matched.earlier.members)
        rows = np.concatenate([seen.rows + NEW, kept.row_ids[positions]])
        is_new, people = position_of(rows) >= NEW, cluster_labels(found.links)(rows)
        # Only the clusters that took part are connected.
        had = matched.earlier.ids_of(rows) * np.isin(position_of(rows), matched.earlier.members)
        # A decision may have joined two earlier clusters, which then claim their ids anew.
        merged = np.isin(people, people[(had > 0) & (had != lowest_in_group(people, had))])
        entering = is_new | merged | np.isin(position_of(rows), matched.reopened)
        joins = {CLUSTER: lowest_in_group(people, had * ~merged)}
        groups = {CLUSTER: people}
        if found.households is not None:
            homes = np.concatenate([np.zeros(len(seen.rows), np.int64), kept.ids(HOUSEHOLD)[positions]])
            groups[HOUSEHOLD] = cluster_labels(pa.concat_tables([found.households, found.links]))(rows)
            own = lowest_in_group(people, homes)
            joins[HOUSEHOLD] = np.where(own > 0, own, lowest_in_group(groups[HOUSEHOLD], homes))
        moving = position_of(rows[entering & ~is_new])
        self.entered = ledger.enter(
            seen.followed_by(ledger.sighting(kept.in_ledger[moving], kept.row_ids[moving])),
            {kind: _numbered(groups[kind][entering], joins[kind][entering]) for kind in groups},
            {kind: ids[entering] for kind, ids in joins.items()},
        )
        self._new_ids = self.entered.ids[CLUSTER][: len(seen.rows)]
        self._kept_ids = batch.ids.copy()
        self._kept_ids[moving] = self.entered.ids[CLUSTER][len(seen.rows) :]
        self._kept_sizes = np.bincount(self._kept_ids, minlength=self.entered.next_ids[CLUSTER])
        self._sizes = self._kept_sizes + np.bincount(self._new_ids, minlength=len(self._kept_sizes))

    def summary(self) -> dict[str, int]:
        return {
            "clusters": len(np.unique(self._new_ids)),
            "rows_in_earlier_clusters": int(np.count_nonzero(self._kept_sizes[self._new_ids])),
            "records_replaced": int((~self._batch.staying).sum()),
            "earlier_records_compared": len(self._matched.touched),
            "records_kept": self._batch.total,
        }

    def shelves(self, rows: Table, columns: Columns) -> dict[str, Edits]:
        batch, names, labels = self._batch, self._seen.names, list(self._matched.basis.sources)
        sources = [labels.index(label) for label in batch.naming.sources]
        records = records_to_keep(self._steps, rows, columns, names, sources)
        return batch.kept.edits(batch.staying, records, index_to_keep(self._matched.index, names))

    @cached_property
    def rows(self) -> Table:
        """The batch's rows, and those of the earlier clusters that came into question."""
        return self._batch.rows_with(self._shown)

    @cached_property
    def clustered(self) -> Table:
        """The same with their clusters, and each new row's number in its source."""
        rows = np.concatenate([self._seen.rows + NEW, self._batch.kept.row_ids[self._shown]])
        ids = np.concatenate([self._new_ids, self._kept_ids[self._shown]])
        numbers = [*(turns(self._seen.rows // ROWS_PER_SOURCE) + 1).tolist(), *[None] * len(self._shown)]
        facts = pa.table({ROW: rows, "id": ids, "size": self._sizes[ids], "number": pa.array(numbers, pa.int64())})
        select = select_extended("t", self.rows.columns, {CLUSTER_ID: "c.id", CLUSTER_SIZE: "c.size"})
        query = f"SELECT {select}, c.number AS {ROW_NUMBER.name} FROM t JOIN c USING ({ROW})"
        return self._steps.step(query, t=Anyhow(self.rows), c=Whole(facts))

    def for_review(self) -> Match:
        """With the prepared records of `rows` alone."""
        found = self._matched.match
        assert found.comparer is not None
        inputs = {"t": ByKey(found.comparer.records, [ROW]), "shown": ByKey(self.rows, [ROW])}
        records = self._steps.step(f"FROM t SEMI JOIN shown USING ({ROW})", **inputs)
        return replace(found, comparer=replace(found.comparer, records=records))

    def tables(
        self, rows: Table, factors: Sequence[Factor], names: RecordNames, wanted: Collection[str]
    ) -> dict[str, Table]:
        """`rows` are the batch's, as they came."""
        steps, count = self._steps, len(self._seen.rows)
        added = added_columns(names.sources, HOUSEHOLD in self.entered.ids)
        clusters = pa.table({ROW: self._seen.rows, "id": self._new_ids, "size": self._sizes[self._new_ids]})
        homes = pa.table({ROW: self._seen.rows, "id": self.entered.ids.get(HOUSEHOLD, self._new_ids)[:count]})
        query = f"SELECT {select_extended('t', rows.columns, added)} FROM t JOIN c USING ({ROW}) JOIN h USING ({ROW})"
        tables = {"out": (out := steps.step(query, t=Anyhow(rows), c=Whole(clusters), h=Whole(homes)))}
        if "links" in wanted:
            ids = tuple(column for column in added if column.name.endswith("_id"))
            tables["links"] = names.after(displaced(rows.columns, list(added))).links(steps, out, ids)
        if others := {"matched", "review", "unmatched", "weights", "passes"}.intersection(wanted):
            shown = for_a_batch(names).after(displaced(self.rows.columns, [CLUSTER_ID, CLUSTER_SIZE]))
            tables |= result_tables(steps, self.clustered, self._matched.match, factors, shown, others, self.clustered)
        if "unmatched" in tables:
            lone = steps.step(f"SELECT {ROW} - {NEW} AS {ROW} FROM t", t=Anyhow(tables["unmatched"]))
            query = f"FROM t SEMI JOIN lone USING ({ROW})"
            tables["unmatched"] = steps.step(query, t=ByKey(out, [ROW]), lone=ByKey(lone, [ROW]))
        return tables

    @cached_property
    def _shown(self) -> Ids:
        return np.union1d(self._matched.earlier.members, self._matched.reopened)


def _numbered(groups: Ids, joins: Ids) -> Ids:
    """In the order of first appearance. Records that take one earlier id are one group."""
    own = np.unique(groups, return_inverse=True)[1]
    _, firsts, group_of = np.unique(np.where(joins > 0, -joins, own), return_index=True, return_inverse=True)
    return firsts[group_of]
