from typing import Annotated

from pydantic import Field, JsonValue

from dfarchitect.columns import Columns, extended
from dfarchitect.engine.context import Context
from dfarchitect.matching.cluster_columns import CLUSTER_ID, CLUSTER_SIZE
from dfarchitect.node.base import Category, ColumnAdder, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.first_choices import Inputs, Proposes, columns_holding
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.reviewed_node import ReviewedNode, ReviewedSettings
from dfarchitect.node.settings import InputColumns
from dfarchitect.node.spec import SettingSpec


def _likely_conditions(spec: SettingSpec, inputs: Inputs) -> JsonValue:
    """A name with each way of reaching its bearer, since either alone would merge namesakes or housemates."""

    def codes(*holdings: str) -> list[str]:
        return columns_holding(inputs, "in", [f"{holds} code" for holds in holdings])

    def best(*holdings: str) -> list[str]:
        return codes(*holdings) or columns_holding(inputs, "in", holdings)

    names = codes("full_name") or codes("given_name", "family_name") or codes("organization")
    # Many towns have a 12 Main Street.
    place = best("postal_code", "city_state_postal", "city")[:1]
    contacts = [*([street, *place] for street in best("address")), *([one] for one in (*best("phone"), *best("email")))]
    return [[*names, *contact] for contact in contacts] if names else None


class ClusterSettings(ReviewedSettings):
    conditions: Annotated[list[InputColumns], Field(min_length=1), Proposes(_likely_conditions)]
    """Two rows are duplicates when all the columns of any one condition agree."""


class Cluster(ReviewedNode[ClusterSettings], ColumnAdder[ClusterSettings]):
    """Groups rows that agree on match codes or other columns.

    Adds `cluster_id` and `cluster_size`. If one condition joins A to B and another joins B to C, all three
    share a cluster. A missing value, a blank or a placeholder such as `n/a` agrees with nothing.
    """

    type_name = "cluster"
    title = "Cluster"
    category = Category.INTEGRATION
    outputs = (OutputPort(kind="clusters"),)

    def added_columns(self) -> Columns:
        return CLUSTER_ID, CLUSTER_SIZE

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": extended(self.marked_columns(inputs["in"][0]), self.added_columns()), **self.id_columns()}

    def run(self, context: Context) -> Tables:
        from dfarchitect.matching.clusters import add_clusters, agreeing_pairs
        from dfarchitect.matching.settling import settled_agreements

        steps, table = context.steps, context.input()
        conditions = [table.pick(names) for names in self.settings.conditions]
        naming = self.naming(table.columns, [name for names in self.settings.conditions for name in names])
        decided = self.decided(context, table, naming)
        pairs = [agreeing_pairs(steps, table, columns) for columns in conditions]
        if self.on_outcome:
            from dfarchitect.review.of_rules import agreement_outcome

            self.on_outcome(agreement_outcome(steps, table, naming, decided, conditions, pairs))
        links = settled_agreements(steps, table, pairs, naming.compared, decided)
        added = dict(zip(self.added_columns(), ("c.id", "c.size"), strict=True))
        tables = {"out": add_clusters(steps, self.marked(context, table, decided), {"c": links}, added)}
        if not self.keeps_ids:
            return tables
        from dfarchitect.memory.ids.sighting import by_conditions

        return self.with_kept_ids(context, tables, by_conditions(steps, table, naming, conditions))
