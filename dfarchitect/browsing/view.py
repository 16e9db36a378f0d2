"""Which of a table's rows to show, and in what order. Plain data, which the designer's window may import."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

Scale = Literal["number", "date"]


@dataclass(frozen=True)
class OneOf:
    column: str
    values: tuple[str, ...]
    negated: bool = False
    """Keeps all other rows, those with a missing value too."""


@dataclass(frozen=True)
class Contains:
    """Takes no notice of capitals."""

    column: str
    text: str


@dataclass(frozen=True)
class Missing:
    column: str
    negated: bool = False


@dataclass(frozen=True)
class Between:
    """The ends are plain numbers or ISO dates, and None leaves one open. A date and time counts by its day."""

    column: str
    scale: Scale
    low: str | None
    high: str | None
    includes_high: bool = True


Filter = OneOf | Contains | Missing | Between


class SortKey(NamedTuple):
    column: str
    descending: bool = False


@dataclass(frozen=True)
class View:
    sort: tuple[SortKey, ...] = ()
    search: str = ""
    filters: tuple[Filter, ...] = ()
    only_changed: bool = False

    @property
    def narrows(self) -> bool:
        return bool(self.search or self.filters or self.only_changed)

    @property
    def is_plain(self) -> bool:
        return not (self.narrows or self.sort)

    def sorted_next(self, column: str, *, keep_others: bool = False) -> Self:
        """A column goes from ascending to descending, and then to unsorted."""
        now = next((key for key in self.sort if key.column == column), None)
        following = [] if now and now.descending else [SortKey(column, descending=now is not None)]
        keys = list(self.sort) if keep_others else []
        place = keys.index(now) if now and keep_others else len(keys)
        keys[place : place + 1] = following
        return replace(self, sort=tuple(keys))

    def with_filter(self, new: Filter) -> Self:
        """It replaces the column's filter of the same kind, except that hidden values add up."""
        old = next((one for one in self.filters if one.column == new.column and type(one) is type(new)), None)
        if isinstance(new, OneOf) and isinstance(old, OneOf) and new.negated:
            hidden = new.values
            values = (*old.values, *hidden) if old.negated else [one for one in old.values if one not in hidden]
            new = replace(old, values=tuple(dict.fromkeys(values)))
        return replace(self, filters=(*(one for one in self.filters if one is not old), new))

    def with_filters_on(self, column: str, filters: Collection[Filter]) -> Self:
        return replace(self, filters=(*(one for one in self.filters if one.column != column), *filters))

    def within(self, columns: Collection[str]) -> Self:
        """Without what names any other column."""
        sort = tuple(key for key in self.sort if key.column in columns)
        return replace(self, sort=sort, filters=tuple(one for one in self.filters if one.column in columns))
