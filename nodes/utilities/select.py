from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field, JsonValue

from dfarchitect.columns import Column, Columns, find, names, require_distinct
from dfarchitect.engine.context import Context
from dfarchitect.engine.on_lists import ListStep, picking
from dfarchitect.engine.sql import identifier
from dfarchitect.engine.steps import Anyhow
from dfarchitect.engine.table import ROW
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.settings import Choices, InputColumn, NewName, Settings, Text

if TYPE_CHECKING:
    from dfarchitect.setup.sample import Sample

_OTHERS = {"drop": "Drop them", "after": "Keep them, after the chosen ones", "in_place": "Keep all where they are"}


class SelectedField(Settings):
    column: InputColumn
    """A column to keep."""
    name: Annotated[Text | None, Field(title="Rename to"), NewName()] = None
    """Another name for it."""


class SelectSettings(Settings):
    fields: list[SelectedField] = Field(default_factory=list, title="Columns")
    """The columns that come out, in this order. If none are chosen, all do."""
    others: Annotated[
        Literal["drop", "after", "in_place"], Choices(lambda: list(_OTHERS.items())), Field(title="Other columns")
    ] = "drop"
    """What becomes of the columns that are not chosen."""
    remove: list[InputColumn] = Field(default_factory=list, title="Removed columns")
    """Columns to leave out where the others are kept."""


class Select(Node[SelectSettings]):
    """Chooses, renames and reorders columns.

    Suggest lists every column. Choose a column twice, under two names, to copy it.
    """

    type_name = "select"
    title = "Select"
    category = Category.UTILITIES
    row_local = True

    @classmethod
    def suggest_from(cls, samples: Sequence["Sample"]) -> dict[str, JsonValue]:
        return {"fields": [{"column": name} for name in samples[0].rows.column_names], "remove": None}

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": tuple(column for _, column in self._selected(inputs["in"][0]))}

    def run(self, context: Context) -> Tables:
        table = context.input()
        cells = (f"t.{identifier(old)} AS {identifier(new.name)}" for old, new in self._selected(table.columns))
        return {"out": context.steps.step(f"SELECT {ROW}, {', '.join(cells)} FROM t", t=Anyhow(table))}

    def on_lists(self, columns: Columns) -> ListStep:
        return picking([names(columns).index(old) for old, _ in self._selected(columns)])

    def _selected(self, columns: Columns) -> list[tuple[str, Column]]:
        """Each output column, after the name that it has in the input."""
        s = self.settings
        chosen = [(c.name, Column(f.name or c.name, c.type)) for f in s.fields if (c := find(columns, f.column))]
        for n, name in enumerate(s.remove):
            if name in dict(chosen):
                raise SettingError(("remove", n), f"The column '{name}' is both chosen and removed.")
        if s.others != "drop" or not chosen:
            chosen += [(c.name, c) for c in columns if c.name not in (*dict(chosen), *s.remove)]
        if s.others == "in_place":
            places = {column.name: n for n, column in enumerate(columns)}
            chosen.sort(key=lambda pair: places[pair[0]])
        if not chosen:
            raise SettingError(("remove",), "At least one column must be left.")
        require_distinct(column for _, column in chosen)
        return chosen
