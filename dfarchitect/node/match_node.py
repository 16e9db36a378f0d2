"""What the nodes that compare records share: their sources, their fields and their blocking passes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from pydantic import Field

from dfarchitect.cleansing.knowledge import Knowledge
from dfarchitect.columns import Column, Columns, find, name_key, names
from dfarchitect.errors import SettingError, SettingPath, UserError, suggest
from dfarchitect.matching import fields
from dfarchitect.matching.blocking import MOST_PASSES, Limits, Pass
from dfarchitect.matching.comparison import Key
from dfarchitect.matching.record_names import RecordNames
from dfarchitect.matching.records import Comparisons
from dfarchitect.matching.sources import Source, stack, stacked_columns
from dfarchitect.node.base import Category, InputSchemas
from dfarchitect.node.first_choices import FollowsColumn
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import KnowledgeSettings
from dfarchitect.node.ports import InputPort
from dfarchitect.node.reviewed_node import ReviewedNode, ReviewedSettings
from dfarchitect.node.settings import ANY_INPUT, AnyInputColumn, Choices, Feeder, Labels, MayNameColumn, Settings, Text
from dfarchitect.relational.tracing import each_tagged

if TYPE_CHECKING:
    from dfarchitect.engine.context import Context
    from dfarchitect.engine.table import Table

MOST_SOURCES = 100
_WITHIN = {
    "deduplicate": "Find its own duplicates too",
    "link_only": "Only link to other sources",
    "distinct": "Has no duplicates",
}

Probability = Annotated[float, Field(gt=0, lt=1)]


def from_fields(options: Callable[[Comparisons], Sequence[str]]) -> Choices:
    """Choices that follow from the node's `fields`."""

    def for_settings(settings: Mapping[str, Any], _: Path) -> list[tuple[str, str]]:
        with suppress(UserError, LookupError, TypeError, AttributeError):
            listed = [entry for entry in settings["fields"] if entry.get("column") and entry.get("holds")]
            chosen = [fields.Field(Column(e["column"]), e["holds"], e.get("name"), e.get("tolerance")) for e in listed]
            return [(name, name) for name in dict.fromkeys(options(Comparisons(chosen, Knowledge())))]
        return []

    return Choices(list, open=True, for_settings=for_settings)


class MatchField(Settings):
    column: AnyInputColumn
    """The column to compare."""
    holds: Annotated[
        str,
        Choices(lambda: [(name, holding.label) for name, holding in fields.HOLDINGS.items()]),
        FollowsColumn({name: name for name in fields.HOLDINGS} | {"birth_date": "date", "change_date": "date"}),
    ]
    """What it holds, which decides how it is compared."""
    name: Annotated[Text | None, Field(title="Group")] = None
    """Columns with one name here are compared as one field. The parts of a name or an address are anyway."""
    tolerance: Annotated[float, Field(ge=0)] | None = None
    """How far apart two values may be: days for a date, the difference for a number, kilometres for a location."""


class SourceRule(Settings):
    name: Annotated[Feeder, Field(title="Source")]
    """The node that it comes from."""
    within: Annotated[str, Choices(lambda: list(_WITHIN.items())), Field(title="Its own records")] = "deduplicate"
    """Whether its records are compared with each other. Of a distinct source, a cluster holds one at most."""


class PassKey(Settings):
    key: Annotated[
        Text, from_fields(lambda comparisons: [key.name for key in comparisons.keys]), MayNameColumn(ANY_INPUT)
    ]
    """A prepared part of a field, or the name of any column."""
    characters: Annotated[int, Field(ge=1, le=100)] | None = None
    """Use only this many of its first characters."""


class BlockingPass(Settings):
    keys: list[PassKey]
    """Records are compared if they agree on all of these. With none, all records are."""
    records: Annotated[Literal["all", "unmatched"], Labels(all="All records", unmatched="Those not matched yet")] = (
        "all"
    )
    """All records, or only those that no earlier pass matched."""


class MatchSettings(ReviewedSettings, KnowledgeSettings):
    sources: list[SourceRule] = Field(default_factory=list)
    """Unless listed here, a source wired to `in` may have duplicates of its own, and one wired to `reference` has
    none."""
    passes: list[BlockingPass] = Field(default_factory=list, max_length=MOST_PASSES - 1, title="Search passes")
    """Only records that agree on the keys of a pass are compared (blocking). With no passes, they are chosen from the
    data."""
    largest_block: Annotated[int, Field(ge=2, title="Largest group")] = Limits.block_rows
    """The most records that may share the keys of a pass."""
    oversized_blocks: Annotated[
        Literal["split", "refuse"], Field(title="If a group is larger"), Labels(split="Split it", refuse="Stop the run")
    ] = "split"
    """Split it by further keys, or stop the run and name it."""
    most_pairs: Annotated[int, Field(ge=1, title="Limit on pairs")] = Limits.pairs
    """Stop before comparing if the passes give more pairs."""


M = TypeVar("M", bound=MatchSettings)


class MatchNode(ReviewedNode[M], KnowledgeNode[M]):
    category = Category.INTEGRATION
    inputs = (InputPort(many=True), InputPort("reference", required=False, many=True))

    def check(self) -> None:
        super().check()
        wired = self._wires()
        if len(set(wired)) < len(wired) or len(wired) > MOST_SOURCES:
            raise UserError(f"Wire each source once, and at most {MOST_SOURCES} of them.")
        for index, rule in enumerate(self.settings.sources):
            if rule.name not in wired:
                message = f"No wire comes from '{rule.name}'.{suggest(rule.name, wired)}"
                raise SettingError(("sources", index, "name"), message)

    def input_columns(self, inputs: InputSchemas) -> Columns:
        return stacked_columns([wire for port in self.inputs for wire in inputs.get(port.name, ())])

    def trace(self, context: Context, port: str, given: Table) -> Table | None:
        wires = (table for one in self.inputs for table in context.inputs.get(one.name, ()))
        return stack(context.steps, each_tagged(context.steps, wires)) if port in ("out", "unmatched") else None

    def sources(self, context: Context | None = None) -> list[Source]:
        """In the order of stacking. Without a context, their rows are not counted."""
        rules: dict[str, Any] = {rule.name: rule.within for rule in self.settings.sources}
        return [
            Source(
                name,
                context.inputs[port.name][n].rows if context else 0,
                rules.get(name, "distinct" if port.name == "reference" else "deduplicate"),
                is_reference=port.name == "reference",
            )
            for port in self.inputs
            for n, name in enumerate(self.feeders.get(port.name, ()))
        ]

    def comparisons(self, chosen: Sequence[MatchField], columns: Columns) -> Comparisons:
        """Of the given fields; and of the columns that the passes name as keys."""
        listed = [fields.Field(_column(columns, f.column), f.holds, f.name, f.tolerance) for f in chosen]
        own = {name_key(key.name) for key in Comparisons(listed, self.knowledge).keys}
        wanted = (part.key for one in self.settings.passes for part in one.keys if name_key(part.key) not in own)
        return Comparisons(listed, self.knowledge, list(filter(None, (find(columns, name) for name in wanted))))

    def passes(self, comparisons: Comparisons, columns: Columns) -> list[Pass]:
        keys = {name_key(key.name): key for key in [*comparisons.column_keys, *comparisons.keys] if not key.characters}

        def found(place: SettingPath, part: PassKey) -> Key:
            if not (key := keys.get(name_key(part.key))):
                known = [*(key.name for key in keys.values()), *names(columns)]
                raise SettingError(place, f"There is no key or column '{part.key}'.{suggest(part.key, known)}")
            if part.characters and not key.can_be_cut:
                raise SettingError(place, f"The key '{key.name}' can only be used whole.")
            return key.first(part.characters) if part.characters else key

        return [
            Pass(
                tuple(found(("passes", n, "keys", m, "key"), part) for m, part in enumerate(one.keys)),
                one.records == "unmatched",
            )
            for n, one in enumerate(self.settings.passes)
        ]

    def limits(self) -> Limits:
        s = self.settings
        return Limits(s.largest_block, s.oversized_blocks == "split", s.most_pairs)

    def record_names(
        self, chosen: Sequence[MatchField], columns: Columns, context: Context | None = None
    ) -> RecordNames:
        key = self.settings.key_column
        shown = dict.fromkeys(_column(columns, field.column) for field in chosen)
        return RecordNames(self.sources(context), _column(columns, key) if key else None, tuple(shown))

    def _wires(self) -> list[str]:
        return [source.name for source in self.sources()]


def _column(columns: Columns, name: str) -> Column:
    column = find(columns, name)
    assert column is not None  # Validation has found it.
    return column
