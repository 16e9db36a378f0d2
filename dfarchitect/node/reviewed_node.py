"""The base of the nodes whose clusters a person can review."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, TypeVar

from pydantic import Field

from dfarchitect.columns import Columns, extended, find
from dfarchitect.matching.cluster_columns import CHOSEN_SURVIVOR
from dfarchitect.memory.decisions import Recorded
from dfarchitect.node.id_keeping import IdKeepingNode, IdSettings
from dfarchitect.node.settings import AnyInputColumn, Prominent

if TYPE_CHECKING:
    from collections.abc import Sequence

    from dfarchitect.engine.context import Context
    from dfarchitect.engine.table import Table
    from dfarchitect.matching.sources import Source
    from dfarchitect.memory.decided import Decided
    from dfarchitect.memory.identities import Naming
    from dfarchitect.review.outcome import Outcome


class ReviewedSettings(IdSettings):
    key_column: Annotated[AnyInputColumn | None, Prominent(), Field(title="Record ID column")] = None
    """Names each record in pairs, review decisions and kept IDs. Without it, its row number or its content does."""


V = TypeVar("V", bound=ReviewedSettings)


class ReviewedNode(IdKeepingNode[V]):
    on_outcome: Callable[[Outcome], None] | None = None
    """Set for a run that prepares a review."""

    def decisions(self) -> list[Recorded]:
        return self._decisions

    @cached_property
    def _decisions(self) -> list[Recorded]:
        # Read once, so that the columns, the cache key and the result agree while a reviewer goes on deciding.
        return super().decisions()

    def naming(self, columns: Columns, compared: Sequence[str], sources: Sequence[Source] = ()) -> Naming:
        from dfarchitect.memory.identities import Naming, source_labels

        key = self.settings.key_column
        chosen = dict.fromkeys(filter(None, (find(columns, name) for name in compared)))
        return Naming(find(columns, key) if key else None, tuple(chosen), source_labels(sources) or ("1",))

    def decided(self, context: Context, rows: Table, naming: Naming) -> Decided:
        """The decisions that bear on the rows. The report says what became of each."""
        from dfarchitect.memory.decided import resolve
        from dfarchitect.memory.identities import key_notes

        made = [one.decision for one in self.decisions()]
        decided = resolve(context.steps, rows, naming, made)
        if made or self.settings.memory or self.on_outcome:
            context.report.notes += key_notes(context.steps, rows, naming)
        context.report.details |= decided.summary()
        context.report.waiting["reopened_decisions"] = len(decided.outcomes.get("reopened", ()))
        context.report.notes += decided.notes()
        return decided

    def marked_columns(self, columns: Columns) -> Columns:
        """The input's columns, and `chosen_survivor` once a reviewer has chosen any."""
        return extended(columns, [CHOSEN_SURVIVOR]) if self._has_survivors() else columns

    def marked(self, context: Context, rows: Table, decided: Decided) -> Table:
        """The rows with `marked_columns`."""
        if not self._has_survivors():
            return rows
        import pyarrow as pa

        from dfarchitect.engine.sql import select_extended
        from dfarchitect.engine.steps import Anyhow, Whole
        from dfarchitect.engine.table import ROW

        context.note_renames(rows.columns, (CHOSEN_SURVIVOR,))
        select = select_extended("t", rows.columns, {CHOSEN_SURVIVOR: f"t.{ROW} IN (FROM chosen)"})
        chosen = pa.table({ROW: pa.array(decided.survivors, pa.int64())})
        return context.steps.step(f"SELECT {select} FROM t", t=Anyhow(rows), chosen=Whole(chosen))

    def _has_survivors(self) -> bool:
        return any(one.decision.kind == "survivor" for one in self.decisions())
