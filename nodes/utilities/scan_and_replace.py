from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.columns import TEXT, Column, Columns, extended, find, name_key, names, numbered
from dfarchitect.engine.context import Context
from dfarchitect.engine.counting import count_where
from dfarchitect.engine.sql import identifier, select_extended
from dfarchitect.engine.steps import Anyhow, ValueMap
from dfarchitect.engine.table import ROW
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.settings import Choices, InputColumn, Labels, NewName, Settings, Text
from dfarchitect.relational import replacing
from dfarchitect.relational.replacing import Match, Replacement, Spaces

_MATCHES = {
    "text": "Text",
    "word": "Whole word",
    "value": "Whole value",
    "characters": "Any of these",
    "other_characters": "All but these",
    "pattern": "Pattern",
}
_SPACES = {"keep": "Keep", "trim": "Trim: none at either end", "pack": "Pack: trim, and one between words"}


class ReplacementSettings(Settings):
    find: str
    """Text; or characters, with ranges such as 0-9; or a regular expression."""
    match: Annotated[Match, Choices(lambda: list(_MATCHES.items())), Field(title="As")] = "text"
    """How to take what is to be found."""
    replace_with: str = ""
    r"""Leave it empty to remove what is found. After a pattern, `\1` is its first group."""
    which: Annotated[Literal["all", "first"], Field(title="Replace"), Labels(all="Every one", first="The first")] = (
        "all"
    )
    """Every occurrence in a value, or only the first."""
    case: Annotated[Literal["exact", "any"], Field(title="Capitals"), Labels(exact="Must agree", any="Ignore")] = (
        "exact"
    )
    """Whether capitals must agree."""


class ScanAndReplaceSettings(Settings):
    columns: list[InputColumn] = Field(default_factory=list)
    """The columns to scan. If none are chosen, all text columns are."""
    replacements: list[ReplacementSettings] = Field(default_factory=list)
    """Each works on the result of the one before."""
    spaces: Annotated[Spaces, Choices(lambda: list(_SPACES.items()))] = "keep"
    """Done last. Tabs, line breaks and no-break spaces count as spaces."""
    suffix: Annotated[Text | None, Field(title="New columns end in"), NewName()] = None
    """Keep each column as it is, and add the result under its name and this, such as `_clean`."""


class ScanAndReplace(Node[ScanAndReplaceSettings]):
    """Replaces or removes text, characters or patterns, and tidies spaces.

    The run report says how many values changed. A value of which nothing is left becomes missing.
    """

    type_name = "scan_and_replace"
    title = "Scan and Replace"
    category = Category.UTILITIES
    row_local = True

    def check(self) -> None:
        if not self.settings.replacements and self.settings.spaces == "keep":
            raise SettingError(("replacements",), "Add a replacement, or choose to trim or pack spaces.")
        for n, rule in enumerate(self._rules()):
            if not rule.find:
                raise SettingError(("replacements", n, "find"), "This setting needs a value.")
            try:
                replacing.compiled(rule)
            except replacing.BadPatternError as error:
                raise SettingError(("replacements", n, "find"), str(error)) from error
            except replacing.BadReplacementError as error:
                raise SettingError(("replacements", n, "replace_with"), str(error)) from error

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        columns = inputs["in"][0]
        for n, name in enumerate(self.settings.columns):
            if (column := find(columns, name)) and column.type != TEXT:
                raise SettingError(("columns", n), f"'{name}' has the type {column.type}. Convert it to text first.")
        return {"out": extended(columns, self._added(columns))}

    def rewritten_columns(self, existing: Columns) -> dict[str, str]:
        suffix = self.settings.suffix
        return {name + suffix: name for name in self._scanned(existing)} if suffix else {}

    def run(self, context: Context) -> Tables:
        steps, table, report = context.steps, context.input(), context.report
        taken = {name_key(name) for name in names(table.columns)}
        results = {name: numbered("result", taken) for name in self._scanned(table.columns)}
        if not results:
            report.details["values_changed"] = 0
            return {"out": table}
        work = partial(replacing.replace_all, self._rules(), self.settings.spaces)
        maps = [ValueMap(work, (Column(old),), (Column(new),)) for old, new in results.items()]
        both = Anyhow(steps.map_distinct(table, maps))
        differences = (f"{identifier(old)} IS DISTINCT FROM {new}" for old, new in results.items())
        counts = count_where(steps, both.table, *differences)
        report.details["values_changed"] = sum(counts)
        report.details |= {f"values_changed:{name}": n for name, n in zip(results, counts, strict=True) if n}
        report.notes.append(f"Values changed: {sum(counts):,}.")
        if added := self._added(table.columns):
            context.note_renames(table.columns, added)
            select = select_extended("t", table.columns, dict(zip(added, results.values(), strict=True)))
        else:
            cells = (f"{identifier(results.get(name, name))} AS {identifier(name)}" for name in names(table.columns))
            select = ", ".join([ROW, *cells])
        return {"out": steps.step(f"SELECT {select} FROM t", t=both)}

    def _scanned(self, columns: Columns) -> list[str]:
        return list(dict.fromkeys(self.settings.columns)) or [name for name, kind in columns if kind == TEXT]

    def _added(self, columns: Columns) -> Columns:
        suffix = self.settings.suffix
        return tuple(Column(name + suffix) for name in self._scanned(columns)) if suffix else ()

    def _rules(self) -> list[Replacement]:
        return [
            Replacement(rule.find, rule.replace_with, rule.match, rule.which == "first", rule.case == "any")
            for rule in self.settings.replacements
        ]
