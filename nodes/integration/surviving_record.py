from typing import Literal

from pydantic import Field

from dfarchitect.columns import BOOLEAN, Column, Columns
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import select_extended
from dfarchitect.engine.steps import ByKey
from dfarchitect.matching.survivors import survives
from dfarchitect.node.base import Category, ColumnAdder, Tables
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import InputColumn, Settings


class SurvivingRecordSettings(Settings):
    cluster_column: InputColumn = "cluster_id"
    """Rows with the same value here are duplicates. A row without one survives."""
    columns: list[InputColumn] = Field(default_factory=list)
    """The columns that count towards completeness. If none are chosen, all do."""
    keep: Literal["survivors", "all_rows"] = "survivors"
    """Give only the survivors, or all rows with the column `survivor`."""


class SurvivingRecord(ColumnAdder[SurvivingRecordSettings]):
    """Keeps the most complete record of each cluster.

    Blanks and placeholders such as `n/a` count as missing. Of equally complete records, the one with the
    longest values survives.
    """

    type_name = "surviving_record"
    title = "Surviving Record"
    category = Category.INTEGRATION

    def __init__(self, settings: SurvivingRecordSettings) -> None:
        super().__init__(settings)
        self.keeps_rows = settings.keep == "all_rows"
        if self.keeps_rows and settings.cluster_column == "cluster_id":
            self.outputs = (OutputPort(kind="clusters"),)

    def added_columns(self) -> Columns:
        return (Column("survivor", BOOLEAN),) if self.keeps_rows else ()

    def run(self, context: Context) -> Tables:
        table = context.input()
        [cluster] = table.pick([self.settings.cluster_column])
        test = survives(cluster, table.pick(self.settings.columns) or table.columns, table.columns)
        select = select_extended("t", table.columns, dict.fromkeys(self.added_columns(), test))
        query = f"SELECT {select} FROM t" if self.keeps_rows else f"SELECT * FROM t QUALIFY {test}"
        return {"out": context.steps.step(query, t=ByKey(table, [cluster.name]))}
