"""The columns of a table, known without its rows. Names compare without case."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from dfarchitect.errors import SettingError, SettingPath, UserError, suggest

TEXT = "VARCHAR"
INTEGER = "BIGINT"
NUMBER = "DOUBLE"
BOOLEAN = "BOOLEAN"

HIDDEN_PREFIX = "__df_"
"""Starts the name of every column that the engine uses for itself, and of no user's column."""


class Column(NamedTuple):
    name: str
    type: str = TEXT
    """A DuckDB type."""


Columns = tuple[Column, ...]

REASON = Column("reason")
"""Added to a row that is rejected or fails a rule."""


def name_key(name: str) -> str:
    return name.strip().casefold()


def names(columns: Iterable[Column]) -> list[str]:
    return [column.name for column in columns]


def prefixed(prefix: str, columns: Iterable[Column]) -> Columns:
    return tuple(column._replace(name=f"{prefix}_{column.name}") for column in columns)


def find(columns: Iterable[Column], name: str) -> Column | None:
    return next((column for column in columns if name_key(column.name) == name_key(name)), None)


def require_column(columns: Sequence[Column], name: str, setting: SettingPath, port: str | None = None) -> Column:
    """The column that a setting names. Give the `port` where the node has several inputs."""
    if column := find(columns, name):
        return column
    where = f" on '{port}'" if port else ""
    raise SettingError(setting, f"There is no column '{name}'{where}.{suggest(name, names(columns))}")


def numbered(name: str, taken: set[str], start: int = 2) -> str:
    """The first of `name_2`, `name_3` … whose key is not in `taken`, to which that key is then added."""
    free = next(found for n in count(start) if name_key(found := f"{name}_{n}") not in taken)
    taken.add(name_key(free))
    return free


def free_name(name: str, taken: set[str]) -> str:
    """The name, or a numbered one if its key is in `taken`, to which the result's key is then added."""
    free = numbered(name, taken) if name_key(name) in taken else name
    taken.add(name_key(free))
    return free


def require_distinct(columns: Iterable[Column]) -> None:
    seen: set[str] = set()
    for name in names(columns):
        if name_key(name) in seen:
            raise UserError(f"Two columns would be named '{name}'. Give one of them another name.")
        if name_key(name).startswith(HIDDEN_PREFIX):
            raise UserError(f"A column's name cannot start with '{HIDDEN_PREFIX}'.")
        seen.add(name_key(name))


def displaced(existing: Sequence[Column], added: Sequence[Column]) -> dict[str, str]:
    """New names for the existing columns whose names the added ones take."""
    wanted = {name_key(column.name) for column in added}
    taken = wanted | {name_key(column.name) for column in existing}
    return {name: numbered(name, taken) for name in names(existing) if name_key(name) in wanted}


def extended(existing: Sequence[Column], added: Sequence[Column]) -> Columns:
    require_distinct(added)
    renames = displaced(existing, added)
    return (*(column._replace(name=renames.get(column.name, column.name)) for column in existing), *added)
