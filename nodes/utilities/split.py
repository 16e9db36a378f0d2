from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.columns import HIDDEN_PREFIX, Column, Columns
from dfarchitect.engine.context import Context
from dfarchitect.engine.counting import count_where
from dfarchitect.engine.sql import as_text, literal, select_extended, trimmed
from dfarchitect.engine.steps import Anyhow
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, ColumnAdder, Tables
from dfarchitect.node.settings import Choices, InputColumn, NewName, Settings, Text

_SEPARATORS = {",": "Comma", ";": "Semicolon", " ": "Space", "\t": "Tab", "\n": "Line break", "|": "Bar"}
_EXTRA = {"last": "Stay together in the last column", "first": "Stay together in the first column"}
_PARTS = f"{HIDDEN_PREFIX}parts"


class SplitSettings(Settings):
    column: InputColumn
    """The column to split. It is kept."""
    separator: Annotated[str, Choices(lambda: list(_SEPARATORS.items()), open=True)] = ","
    """Choose one, or type any text. Several spaces in a row count as one."""
    into: Annotated[list[Text], Field(min_length=1, title="New columns"), NewName()]
    """A name for each part."""
    extra_parts: Annotated[Literal["last", "first"], Choices(lambda: list(_EXTRA.items()))] = "last"
    """For a value with more parts than there are columns."""
    trim: Annotated[bool, Field(title="Trim spaces")] = True
    """Remove the spaces around each part."""


class Split(ColumnAdder[SplitSettings]):
    """Splits a column into several at a separator.

    Nothing is lost: extra parts stay together, with their separators. For names and addresses, use Parse.
    """

    type_name = "split"
    title = "Split"
    category = Category.UTILITIES
    row_local = True

    def check(self) -> None:
        if not self.settings.separator:
            raise SettingError(("separator",), "This setting needs a value.")

    def added_columns(self) -> Columns:
        return tuple(map(Column, self.settings.into))

    def run(self, context: Context) -> Tables:
        s, steps, table = self.settings, context.steps, context.input()
        text, separator, wanted = as_text(table.pick([s.column])[0]), literal(s.separator), len(s.into)
        if s.separator == " ":
            text = rf"trim(regexp_replace({text}, '[\s\p{{Z}}]+', ' ', 'g'), ' ')"
        elif s.separator == "\n":
            text = rf"regexp_replace({text}, '\r\n?', chr(10), 'g')"
        parted = Anyhow(steps.step(f"SELECT *, string_split({text}, {separator}) AS {_PARTS} FROM t", t=Anyhow(table)))
        extra = f"greatest(len({_PARTS}) - {wanted}, 0)"
        if s.extra_parts == "last":
            parts = [f"{_PARTS}[{n}]" for n in range(1, wanted)]
            parts.append(f"array_to_string({_PARTS}[{wanted}:], {separator})")
        else:
            parts = [f"array_to_string({_PARTS}[:1 + {extra}], {separator})"]
            parts += [f"{_PARTS}[{n} + {extra}]" for n in range(2, wanted + 1)]
        values = (f"nullif({trimmed(part) if s.trim else part}, '')" for part in parts)
        select = select_extended("t", table.columns, dict(zip(self.added_columns(), values, strict=True)))
        context.report.details["values_with_extra_parts"] = crowded = count_where(steps, parted.table, f"{extra} > 0")[
            0
        ]
        if crowded:
            holder = s.into[-1 if s.extra_parts == "last" else 0]
            context.report.notes.append(f"Values whose extra parts stayed together in '{holder}': {crowded:,}.")
        return {"out": steps.step(f"SELECT {select} FROM t", t=parted)}
