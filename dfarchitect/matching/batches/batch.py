"""Matches a batch against the kept records. Only those that share a block with a new one are prepared again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa

from dfarchitect.columns import Column, Columns, names
from dfarchitect.engine.sql import select_text
from dfarchitect.engine.steps import Anyhow, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError
from dfarchitect.matching.batches.basis import Basis, Learned
from dfarchitect.matching.batches.earlier_clusters import EarlierClusters
from dfarchitect.matching.batches.index import Index
from dfarchitect.matching.batches.keeping import Setup, learned_from
from dfarchitect.matching.batches.kept_records import NEW, KeptRecords, Positions, position_of
from dfarchitect.matching.blocking import Blocker, Pass, PassCount
from dfarchitect.matching.marks import marks_of
from dfarchitect.matching.pair_levels import comparer_of
from dfarchitect.matching.pair_tables import Rows, all_of, pair_table, paired_rows
from dfarchitect.matching.probabilistic import Candidates, Match, judge, match
from dfarchitect.matching.sources import ROWS_PER_SOURCE, Source, possible_pairs
from dfarchitect.memory.decided import Decided, resolve
from dfarchitect.memory.decisions import Decision
from dfarchitect.memory.ids.keeper import IdKeeper
from dfarchitect.memory.ids.ledger import CLUSTER
from dfarchitect.memory.ids.shelf import positions_in, stacked
from dfarchitect.memory.ids.sighting import Sighting, key_names
from dfarchitect.memory.verdicts import records_of
from dfarchitect.phrases import counted

_GROWTH = 2
"""Passes and weights that were chosen for fewer than half of the records are chosen again."""


@dataclass(frozen=True)
class Matched:
    match: Match
    decided: Decided
    basis: Basis
    index: pa.Table
    """The batch's own."""
    reopened: Positions
    """The kept records that were matched anew, as a decision was against their cluster."""
    touched: Positions
    earlier: EarlierClusters


def as_batch(steps: Steps, rows: Table, kept: Columns) -> Table:
    """With row ids after those of the kept records, and the kept columns as text."""
    texts = select_text(rows.pick(names(kept)))
    return steps.step(f"SELECT * REPLACE ({ROW} + {NEW} AS {ROW}, {texts}) FROM t", t=Anyhow(rows))


class Batch:
    def __init__(self, steps: Steps, setup: Setup, keeper: IdKeeper, rows: Table, seen: Sighting) -> None:
        """`rows` come from `as_batch`."""
        if not keeper.state.basis and keeper.ledger.present.any():
            raise SettingError(
                ("batches",),
                "The memory has ids, but no records to match a batch against. Run all the records once more, and "
                "keep them for batches.",
            )
        self._steps, self._setup, self._rows = steps, setup, rows
        self._before = Basis.model_validate(keeper.state.basis) if keeper.state.basis else None
        self.notes: list[str] = []
        within = self._before.sources if self._before else {}
        labels = list(dict.fromkeys([*setup.naming.sources, *within]))
        self.kept = KeptRecords(keeper, setup.columns, [labels.index(label) for label in within])
        self.staying = np.ones(len(self.kept.names), bool)
        """The kept records that the batch does not bring again."""
        replaced = positions_in(self.kept.names, seen.names)
        self.staying[replaced[replaced >= 0]] = False
        self.ids = self.kept.ids(CLUSTER) * self.staying
        """Their clusters' ids, and 0 for the others."""
        counts = np.bincount(self.kept.row_ids[self.staying] // ROWS_PER_SOURCE, minlength=len(labels)).tolist()
        sources = [*setup.sources, *(Source(label, 0, within[label]) for label in labels[len(setup.sources) :])]
        self._sources = [replace(one, rows=one.rows + count) for one, count in zip(sources, counts, strict=True)]
        self.total = sum(source.rows for source in self._sources)
        self.naming = replace(
            setup.naming,
            key=setup.naming.key and Column(setup.naming.key.name),
            compared=tuple(Column(name) for name, _ in setup.naming.compared),
            sources=labels,
            is_partial=f"{ROW} % {ROWS_PER_SOURCE} < {NEW}",
        )

    def rows_with(self, positions: Positions) -> Table:
        """The batch's rows and some of the kept ones."""
        return all_of(self._steps, self._rows, self._kept_rows(positions))

    def match(self, new: Table, decisions: Sequence[Decision], progress: Callable[[float], None]) -> Matched:
        """`new` has the batch's records, each prepared alone."""
        steps, comparisons, options, kept = self._steps, self._setup.comparisons, self._setup.options, self.kept
        decided = self._decided(decisions)
        learned = self._learned(decided, progress)
        passes = learned.passes_for(comparisons)
        index = Index(comparisons, passes)
        new_index = index.of(steps, new)
        ids = self.ids.copy()
        vetoes = {veto: index.values(kept.index, veto) for veto in comparisons.vetoes}
        earlier = EarlierClusters(ids, kept.row_ids, vetoes, self._sources)
        reopened = earlier.mates(_contradicted(earlier, decided))
        ids[reopened] = 0
        open_index = stacked([kept.index_rows(reopened), new_index])
        open_rows = open_index[ROW].to_numpy()
        is_touched = index.sharing_a_block(steps, kept.index, open_index)
        pooled = None
        if index.pools_words:
            pooled = index.pooled(steps, [kept.index_rows(np.flatnonzero(self.staying)), new_index])
            is_touched[position_of(index.sharing_a_word(steps, pooled, open_rows))] = True
        named = np.array([*decided.rows(), *(row for pair in decided.reopened for row in pair)], np.int64)
        is_touched[reopened] = is_touched[position_of(named[position_of(named) < NEW])] = True
        if options.for_review:
            is_touched[earlier.mates(kept.row_ids[is_touched])] = True
        touched = np.flatnonzero(is_touched & self.staying)
        progress(0.3)
        touched_rows = self._kept_rows(touched)
        records = all_of(steps, new, comparisons.prepare_each(steps, touched_rows))
        records = index.with_refined(steps, records, pooled) if pooled else records
        progress(0.6)

        def frequent(value: str) -> tuple[Table, float]:
            everyone = np.concatenate([index.values(kept.index, value)[self.staying], index.values(new_index, value)])
            return index.frequent_values(steps, records, value, everyone)

        def with_earlier(likely: Table) -> Table:
            copies = steps.collect("SELECT one, other FROM t", t=Anyhow(blocker.copies))
            sure = earlier.sure_pairs(copies, np.concatenate([named, paired_rows(steps, likely)]))
            return all_of(steps, likely, steps.step("FROM t", t=Whole(sure)))

        blocker = Blocker(steps, records, self._sources, comparisons.keys, options.limits)
        pairs, counts = self._pairs(blocker, passes, open_rows)
        comparer = comparer_of(steps, comparisons, records, frequent)
        share = learned.different / max(learned.records, 1)
        sizes = round(self.total * share), round(possible_pairs(self._sources) * share**2)
        own_marks = partial(marks_of, steps, comparisons, index.short_vetoes(steps, records), self._sources)
        found = judge(
            steps,
            comparisons,
            all_of(steps, self._rows, touched_rows) if decided.binds else self._rows,
            Candidates(comparer, comparer.compare(pairs), passes, counts, *sizes),
            replace(
                options,
                model=options.model or learned.model,
                lifted=learned.lifted,
                match_cutoff=options.match_cutoff or max(learned.match_cutoff, options.review_cutoff or 0),
                decided=decided,
            ),
            partial(earlier.marks, own_marks),
            with_earlier,
        )
        own = "FROM t WHERE isfinite(weight) AND (one IN (FROM o) OR other IN (FROM o))"
        found = replace(found, pairs=steps.step(own, t=Anyhow(found.pairs), o=Whole(pa.table({"id": open_rows}))))
        basis = self._setup.basis(learned, self._before.sources if self._before else {})
        return Matched(found, decided, basis, new_index, reopened, touched, earlier)

    def _pairs(self, blocker: Blocker, passes: Sequence[Pass], open_rows: Rows) -> tuple[Table, list[PassCount]]:
        """Those that were not compared before."""
        pairs, counts = blocker.pairs(passes)
        query, wanted = "FROM t WHERE one IN (FROM o) OR other IN (FROM o)", Whole(pa.table({"id": open_rows}))
        pairs = self._steps.step(query, t=Anyhow(pairs), o=wanted)
        each = ", ".join(f"count(*) FILTER (passes & {1 << n} > 0)" for n in range(len(passes)))
        found = self._steps.collect(f"SELECT {each} FROM t", t=Anyhow(pairs))
        return pairs, [replace(c, pairs=sum(n.to_pylist())) for c, n in zip(counts, found.columns, strict=True)]

    def _decided(self, decisions: Sequence[Decision]) -> Decided:
        if not decisions:
            return Decided()
        sides, wanted = {side for one in decisions for side in records_of(one)}, self.staying
        if all(side.has_key for side in sides):
            # Then they can be found without reading every kept record.
            keyed = key_names(self._steps, self.naming.sources, {side.record for side in sides})
            wanted = wanted & np.isin(self.kept.names, keyed)
        return resolve(self._steps, self.rows_with(np.flatnonzero(wanted)), self.naming, decisions)

    def _learned(self, decided: Decided, progress: Callable[[float], None]) -> Learned:
        """What the memory holds, unless that no longer fits."""
        setup, why = self._setup, None
        if self._before and not (why := self._before.why_stale(setup.recipe)):
            learned = Learned.model_validate(self._before.learned)
            if self.total > _GROWTH * learned.records:
                why = "the records have more than doubled"
            elif Index(setup.comparisons, learned.passes_for(setup.comparisons)).fits(self.kept.index):
                return learned
        positions = np.flatnonzero(self.staying)
        if self._before:
            self.notes.append(
                f"The weights, passes and index were built anew from the {counted(len(positions), 'kept record')} "
                f"and this batch, since {why or 'the index did not fit'}. Earlier clusters stay as they were."
            )
        else:
            self.notes.append("No records were kept yet, so this batch is the first.")
        if lacking := self.kept.lacking():
            self.notes.append(
                f"The earlier records were kept without {', '.join(map(repr, lacking))}, which counts as missing in "
                "them. To add it, run all the records once more."
            )
        options = replace(setup.options, decided=decided, for_review=True)
        found = match(self._steps, setup.comparisons, self.rows_with(positions), self._sources, options, progress)
        learned, index = learned_from(self._steps, setup.comparisons, found)
        self.kept.rebuild(positions, index)
        return learned

    def _kept_rows(self, positions: Positions) -> Table:
        return self._steps.step("FROM t", t=Whole(self.kept.rows(positions)))


def _contradicted(earlier: EarlierClusters, decided: Decided) -> Rows:
    """The kept records that share a cluster although a reviewer has since said that they differ."""
    pairs = pair_table(decided.different)
    one, other = (pairs[end].to_numpy() for end in ("one", "other"))
    return np.asarray(one[earlier.ids_of(one) == earlier.ids_of(other)])
