from typing import Annotated

from pydantic import Field

from dfarchitect.columns import INTEGER, Column, Columns
from dfarchitect.engine.context import Context
from dfarchitect.node.base import Category, ColumnAdder, Tables
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import InputColumns, Settings


class ClusterSettings(Settings):
    conditions: Annotated[list[InputColumns], Field(min_length=1)]
    """Rows join when all the columns of any one condition agree."""


class Cluster(ColumnAdder[ClusterSettings]):
    """Groups rows that agree on match codes or other columns.

    Adds `cluster_id` and `cluster_size`. If one condition joins A to B and another joins B to C, all three
    share a cluster. A missing value, a blank or a placeholder such as `n/a` agrees with nothing.
    """

    type_name = "cluster"
    title = "Cluster"
    category = Category.INTEGRATION
    outputs = (OutputPort(kind="clusters"),)

    def added_columns(self) -> Columns:
        return Column("cluster_id", INTEGER), Column("cluster_size", INTEGER)

    def run(self, context: Context) -> Tables:
        import pyarrow as pa

        from dfarchitect.matching.clusters import add_clusters, agreeing_pairs

        table = context.input()
        pairs = [agreeing_pairs(context.steps, table, table.pick(names)) for names in self.settings.conditions]
        added = dict(zip(self.added_columns(), ("c.id", "c.size"), strict=True))
        return {"out": add_clusters(context.steps, table, {"c": pa.concat_tables(pairs)}, added)}
