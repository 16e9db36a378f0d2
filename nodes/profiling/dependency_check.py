from typing import Annotated

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.node.settings import InputColumns, Settings
from dfarchitect.profiling import dependency_check as checking
from dfarchitect.profiling.dependency_check import CONFLICT_COLUMNS, COUNTED, DEPENDENCY_COLUMNS, Dependency


class DependencyCheckSettings(Settings):
    determinant: Annotated[InputColumns, Field(title="Deciding columns")]
    """The columns that together should decide the others, such as the order's number."""
    dependents: Annotated[InputColumns, Field(title="Dependent columns")]
    """The columns that should then have only one value, such as the order's account. Each is checked alone."""
    missing_is_a_value: Annotated[bool, Field(title="Count a missing value as different")] = False
    """Otherwise a row whose dependent column is empty says nothing."""
    ignore_case_and_spacing: bool = False
    """Take values as equal that differ only in capitals, or in spaces around and between words."""


class DependencyCheck(Node[DependencyCheckSettings]):
    """Checks that rows which agree in some columns also agree in others: an order has one account.

    `out` has a verdict and the counts for each dependent, and `conflicts` the values that disagree. Every row goes to
    `consistent` or `conflicting`. A row that lacks a deciding value conflicts with nothing.
    """

    type_name = "dependency_check"
    title = "Dependency Check"
    category = Category.PROFILING
    outputs = (
        OutputPort("out", "profile", counted=False, counts=COUNTED, beside=("conflicts",)),
        OutputPort("conflicts", "profile", counted=False, counts=("count",)),
        OutputPort("consistent"),
        OutputPort("conflicting"),
    )

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        for position, name in enumerate(self.settings.dependents):
            if name in self.settings.determinant:
                raise SettingError(
                    ("dependents", position), f"'{name}' is part of the determinant, so it always agrees."
                )
        rows = inputs["in"][0]
        return {"out": DEPENDENCY_COLUMNS, "conflicts": CONFLICT_COLUMNS, "consistent": rows, "conflicting": rows}

    def run(self, context: Context) -> Tables:
        steps, each = context.steps, self._dependencies(context)
        found = [checking.dependency_record(self._key, name, one.totals(), "broken") for name, one in each.items()]
        consistent, conflicting = checking.split_rows(steps, context.input(), list(each.values()))
        tables = {"conflicts": checking.conflicts(steps, each)} if "conflicts" in context.wanted else {}
        summary = steps.table_of(DEPENDENCY_COLUMNS, found)
        return {"out": summary, **tables, "consistent": consistent, "conflicting": conflicting}

    def drill(self, context: Context, cell: Cell) -> Table:
        one = self._dependencies(context)[cell.row["dependent"] or ""]
        return one.rows(cell.column) if cell.port == "out" else one.rows_of_variant(cell.row["key"], cell.row["value"])

    @property
    def _key(self) -> list[str]:
        return list(dict.fromkeys(self.settings.determinant))

    def _dependencies(self, context: Context) -> dict[str, Dependency]:
        s = self.settings
        return checking.declared(
            context.steps,
            context.input(),
            self._key,
            list(dict.fromkeys(s.dependents)),
            loose=s.ignore_case_and_spacing,
            missing_is_a_value=s.missing_is_a_value,
        )
