from typing import Annotated

from pydantic import Field

from dfarchitect.columns import TEXT, Column, Columns, extended, find, name_key, names
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import cast, identifier, select_extended
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError
from dfarchitect.matching.sources import Source, source_name, stack, stacked_columns
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import InputPort
from dfarchitect.node.settings import NewName, Settings, Text
from dfarchitect.relational.tracing import each_tagged
from dfarchitect.relational.types import common_type


class UnionSettings(Settings):
    source_column: Annotated[Text | None, NewName()] = None
    """Adds a column of this name that says which node each row came from."""
    require_same_columns: Annotated[bool, Field(title="Require the same columns")] = False
    """Refuse tables whose columns differ, instead of leaving empty what a table lacks."""
    note_missing_columns: bool = True
    """Say in the report which columns each table lacks."""


class Union(Node[UnionSettings]):
    """Stacks tables one after another, matching their columns by name.

    Wire any number of nodes to its input. No row is dropped, not even a repeat.
    """

    type_name = "union"
    title = "Union"
    category = Category.UTILITIES
    inputs = (InputPort(many=True),)

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        if self.settings.require_same_columns and (gaps := self._gaps(list(inputs["in"]))):
            raise SettingError(("require_same_columns",), " ".join(gaps))
        return {"out": extended(_united(list(inputs["in"])), self._added())}

    def run(self, context: Context) -> Tables:
        steps, tables = context.steps, context.inputs["in"]
        schemas = [table.columns for table in tables]
        columns = _united(schemas)
        if self.settings.note_missing_columns:
            context.report.notes += self._gaps(schemas)
        for name, kind in columns:
            if kind == TEXT and any((own := find(schema, name)) and own.type != TEXT for schema in schemas):
                context.report.notes.append(f"The column '{name}' has different types, so it became text.")
        context.report.details |= {f"rows:{n}": t.rows for n, t in zip(self.feeders["in"], tables, strict=True)}
        stacked = stack(steps, [_conformed(steps, table, columns) for table in tables])
        if added := self._added():
            context.note_renames(columns, added)
            origin = source_name([Source(name, 0) for name in self.feeders["in"]], f"t.{ROW}")
            select = select_extended("t", columns, {added[0]: origin})
            stacked = steps.step(f"SELECT {select} FROM t", t=Anyhow(stacked))
        return {"out": steps.number(stacked, ROW)}

    def trace(self, context: Context, port: str, given: Table) -> Table:
        return context.steps.number(stack(context.steps, each_tagged(context.steps, context.inputs["in"])), ROW)

    def _added(self) -> Columns:
        return (Column(self.settings.source_column),) if self.settings.source_column else ()

    def _gaps(self, schemas: list[Columns]) -> list[str]:
        every = names(stacked_columns(schemas))
        lacking = ([f"'{name}'" for name in every if not find(schema, name)] for schema in schemas)
        by_feeder = zip(self.feeders["in"], lacking, strict=True)
        return [f"'{feeder}' lacks {', '.join(absent)}." for feeder, absent in by_feeder if absent]


def _united(schemas: list[Columns]) -> Columns:
    return tuple(
        Column(name, common_type(own.type for schema in schemas if (own := find(schema, name))))
        for name in names(stacked_columns(schemas))
    )


def _conformed(steps: Steps, table: Table, united: Columns) -> Table:
    """The table with the types that its columns have in the union."""
    types = {name_key(name): kind for name, kind in united}
    if all(types[name_key(name)] == kind for name, kind in table.columns):
        return table
    cells = (f"{cast(identifier(n), kind, types[name_key(n)])} AS {identifier(n)}" for n, kind in table.columns)
    return steps.step(f"SELECT {ROW}, {', '.join(cells)} FROM t", t=Anyhow(table))
