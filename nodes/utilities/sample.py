from decimal import ROUND_HALF_UP, Decimal
from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import Settings
from dfarchitect.relational.choosing import among, sampled_ids


class SampleSettings(Settings):
    size: Annotated[float, Field(ge=0)] = 100
    """How many rows to take, or what percentage of them."""
    unit: Literal["rows", "percent"] = "rows"
    """What the size counts."""
    seed: Annotated[int, Field(title="Draw number")] = 1
    """Another number gives another sample."""


class Sample(Node[SampleSettings]):
    """Takes a random sample that is the same on every run.

    Rows are drawn by their values, so the order of the file does not matter. Those not drawn go to `rest`.
    """

    type_name = "sample"
    title = "Sample"
    category = Category.UTILITIES
    outputs = (OutputPort(), OutputPort("rest", counted=False))
    keeps_rows = False

    def check(self) -> None:
        if self.settings.unit == "percent" and self.settings.size > 100:
            raise SettingError(("size",), "A percentage cannot be above 100.")
        if self.settings.unit == "rows" and self.settings.size % 1:
            raise SettingError(("size",), "Give a whole number of rows, or choose percent.")

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return dict.fromkeys(("out", "rest"), inputs["in"][0])

    def keeps_row_ids(self) -> bool:
        return True

    def run(self, context: Context) -> Tables:
        s, table = self.settings, context.input()
        wanted = Decimal(str(s.size)) * table.rows / 100 if s.unit == "percent" else Decimal(min(s.size, table.rows))
        drawn = sampled_ids(context.steps, table, int(wanted.to_integral_value(ROUND_HALF_UP)), s.seed)
        return {port: among(context.steps, table, drawn, inside=port == "out") for port in context.wanted}
