"""What the user asks of survivorship."""

from dataclasses import dataclass
from typing import Literal

from dfarchitect.cleansing.knowledge import Knowledge
from dfarchitect.errors import SettingPath

RecordRuleName = Literal[
    "pivot", "most_complete", "longest", "most_complete_and_longest", "most_recent", "trusted_source"
]
FieldRuleName = Literal[
    "first_present",
    "most_frequent",
    "likeliest_spelling",
    "longest",
    "newest",
    "min",
    "max",
    "any",
    "all",
    "sum",
    "distinct_values",
    "winner",
]
GroupRuleName = Literal["first_present", "most_complete", "most_frequent", "longest", "newest", "winner"]
Sources = Literal["summary", "each_column", "none"]


@dataclass(frozen=True)
class Preference:
    """A record rule."""

    rule: RecordRuleName
    column: str | None = None
    source: str | None = None
    place: SettingPath = ()


@dataclass(frozen=True)
class Unit:
    """A field, or a group of fields whose values all come from one row."""

    columns: tuple[str, ...]
    """The first one leads: a row that lacks it is chosen only if all do."""
    rule: FieldRuleName | GroupRuleName = "first_present"
    date_column: str | None = None
    place: SettingPath = ()
    followers: tuple[str, ...] = ()
    """Columns made from the others, such as their match codes. They come along, and have no say."""

    @property
    def combines(self) -> bool:
        """Whether the value is made from several rows, rather than taken from one."""
        return self.rule in ("sum", "distinct_values")


@dataclass(frozen=True)
class Rules:
    cluster: str
    preferences: tuple[Preference, ...]
    counted: tuple[str, ...]
    units: tuple[Unit, ...]
    fill_gaps: bool
    key: str | None
    sources: Sources
    all_rows: bool
    knowledge: Knowledge
    date_order: str = "automatic"
    decimal_mark: str | None = None

    def ordered_columns(self) -> dict[str, SettingPath]:
        """The columns to read as numbers or dates, each with the setting that asks for it."""
        found = {p.column: (*p.place, "column") for p in self.preferences if p.rule == "most_recent"}
        found |= {u.date_column: (*u.place, "date_column") for u in self.units if u.rule == "newest"}
        found |= {u.columns[0]: (*u.place, "column") for u in self.units if u.rule in ("min", "max", "sum")}
        return {name: place for name, place in found.items() if name}
