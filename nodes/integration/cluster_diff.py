from typing import Annotated

from pydantic import Field

from dfarchitect.columns import Columns, find, names
from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError, SettingPath, suggest
from dfarchitect.matching.cluster_changes import (
    ADDED,
    COUNTS,
    SIDES,
    SUMMARY_COLUMNS,
    ClusterChanges,
    Run,
    record_columns,
)
from dfarchitect.matching.sources import stacked_columns
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.first_choices import likely
from dfarchitect.node.ports import Cell, InputPort, OutputPort
from dfarchitect.node.settings import ColumnOf, Settings, Text
from dfarchitect.phrases import counted

AfterColumn = Annotated[Text, ColumnOf("after")]


class ClusterDiffSettings(Settings):
    key_columns: Annotated[list[AfterColumn], Field(min_length=1, title="Record ID columns"), likely("record_id")]
    """The columns that name a record in both runs, such as its number, or its source and number."""
    cluster_column: AfterColumn = "cluster_id"
    """The clusters to compare. Choose `household_id` to compare households."""
    before_column: Annotated[Annotated[Text, ColumnOf("before")] | None, Field(title="Earlier column")] = None
    """The earlier run's clusters, if their column has another name there."""


class ClusterDiff(Node[ClusterDiffSettings]):
    """Compares the clusters of two runs, record by record.

    `out` counts the records and clusters that are the same, combined, divided, regrouped, new or gone. `records` has
    each record with its `change` and both its clusters. Only who shares a cluster counts, so the ids may differ.
    """

    type_name = "cluster_diff"
    title = "Cluster Diff"
    category = Category.INTEGRATION
    inputs = tuple(map(InputPort, SIDES))
    outputs = (OutputPort("out", "profile", counted=False, counts=COUNTS), OutputPort("records"))
    keeps_rows = False

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        for side in SIDES:
            self._chosen(side, inputs[side][0])
        return {"out": SUMMARY_COLUMNS, "records": record_columns(inputs["before"][0], inputs["after"][0])}

    def run(self, context: Context) -> Tables:
        changes = self._changes(context)
        summary = changes.summary()
        counts = {row["change"]: row["records"] for batch in context.steps.stream(summary) for row in batch.to_pylist()}
        context.report.details |= {change.replace(" ", "_"): count for change, count in counts.items()}
        if unnamed := counts["not compared"]:
            context.report.notes.append(f"Not compared, as the key is missing or repeats: {counted(unnamed, 'row')}.")
        context.note_renames(stacked_columns([context.input(side).columns for side in reversed(SIDES)]), ADDED)
        return {"out": summary, "records": changes.records()}

    def drill(self, context: Context, cell: Cell) -> Table:
        return self._changes(context).records(cell.row["change"] or "", cell.column)

    def _changes(self, context: Context) -> ClusterChanges:
        runs = []
        for side in SIDES:
            *key, cluster = self._chosen(side, context.input(side).columns)
            runs.append(Run(context.input(side), tuple(key), cluster))
        return ClusterChanges(context.steps, *runs)

    def _chosen(self, side: str, columns: Columns) -> Columns:
        """The key's columns, then the clusters'."""
        s, chosen = self.settings, []
        wanted: list[tuple[SettingPath, str]] = [(("key_columns", n), name) for n, name in enumerate(s.key_columns)]
        earlier = side == "before"
        wanted.append((("before_column",), s.before_column or s.cluster_column) if earlier else ((), s.cluster_column))
        for place, name in wanted:
            if not (column := find(columns, name)):
                raise SettingError(place, f"The input '{side}' has no column '{name}'.{suggest(name, names(columns))}")
            chosen.append(column)
        return tuple(chosen)
