from typing import Annotated

from pydantic import Field

from dfarchitect.columns import extended, name_key
from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError
from dfarchitect.matching.quality import MISTAKE_COLUMNS, SCORE_COLUMNS, match_quality
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import InputColumn, Settings


class MatchQualitySettings(Settings):
    truth_column: Annotated[InputColumn, Field(title="Known duplicates")]
    """Rows with the same value here are truly duplicates. Rows without one are left out, and counted."""
    cluster_column: InputColumn = "cluster_id"
    """The clusters to score. A row without one stands alone."""


class MatchQuality(Node[MatchQualitySettings]):
    """Scores clusters against known duplicates.

    Precision is the share of the pairs found that are true, recall the share of the true pairs that were
    found, and F1 their harmonic mean. The port `mistakes` has the rows of each wrongly merged cluster and
    each wrongly split group.
    """

    type_name = "match_quality"
    title = "Match Quality"
    category = Category.INTEGRATION
    outputs = (OutputPort(), OutputPort("mistakes", counted=False))
    keeps_rows = False

    def check(self) -> None:
        if name_key(self.settings.truth_column) == name_key(self.settings.cluster_column):
            raise SettingError(("truth_column",), "The truth must be another column than the clusters.")

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": SCORE_COLUMNS, "mistakes": extended(inputs["in"][0], MISTAKE_COLUMNS)}

    def run(self, context: Context) -> Tables:
        table = context.input()
        cluster, truth = table.pick([self.settings.cluster_column, self.settings.truth_column])
        quality = match_quality(context.steps, table, cluster, truth)
        if "mistakes" not in context.wanted:
            return {"out": quality.scores}
        context.note_renames(table.columns, MISTAKE_COLUMNS)
        return {"out": quality.scores, "mistakes": quality.mistakes()}
