"""Makes the key columns of two tables comparable, whatever their types."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dfarchitect.columns import BOOLEAN, HIDDEN_PREFIX, NUMBER, TEXT, Column
from dfarchitect.engine.sql import as_text, identifier, is_float, to_15_digits
from dfarchitect.engine.steps import Anyhow, ByKey, Steps
from dfarchitect.engine.table import Table
from dfarchitect.relational.types import is_moment, is_number
from dfarchitect.written.marks import SPACE


@dataclass(frozen=True)
class Keyed:
    """Two tables, each with hidden columns that are equal where the keys agree, and missing where a key is."""

    left: ByKey
    right: ByKey
    names: Sequence[str]

    @property
    def listed(self) -> str:
        return ", ".join(self.names)

    @property
    def present(self) -> str:
        return all_present(self.names)

    def equal(self, one: str, other: str) -> str:
        return " AND ".join(f"{one}.{name} = {other}.{name}" for name in self.names)


def keyed(steps: Steps, left: Table, right: Table, pairs: Sequence[tuple[str, str]], *, loose: bool) -> Keyed:
    """`pairs` names a left and a right column for each part of the key. `loose` ignores case and spacing."""
    ones, others = [left.pick([name])[0] for name, _ in pairs], [right.pick([name])[0] for _, name in pairs]
    one = ByKey(*with_keys(steps, left, ones, others, loose=loose))
    return Keyed(one, ByKey(*with_keys(steps, right, others, ones, loose=loose)), one.key)


def with_keys(
    steps: Steps, table: Table, columns: Sequence[Column], against: Sequence[Column] = (), *, loose: bool
) -> tuple[Table, list[str]]:
    """The table with a hidden column that each of these is compared by, and the names of those.

    `against` are the columns of another table that they will meet, if there is one.
    """
    pairs = enumerate(zip(columns, against or columns, strict=True))
    keys = {f"{HIDDEN_PREFIX}key_{n}": comparable(own, other.type, loose) for n, (own, other) in pairs}
    added = ", ".join(f"{value} AS {name}" for name, value in keys.items())
    return steps.step(f"SELECT *, {added} FROM t", t=Anyhow(table)), list(keys)


def unless_blank(text: str) -> str:
    return f"CASE WHEN NOT regexp_full_match({text}, '{SPACE}*') THEN {text} END"


def loosened(text: str) -> str:
    """In lower case, with single spaces between its words and none around them."""
    return f"lower(nfc_normalize(trim(regexp_replace({text}, '{SPACE}+', ' ', 'g'))))"


def comparable(column: Column, other_type: str, loose: bool) -> str:
    """What a column's values are compared by, against a column of the other type. A blank is missing."""
    name, text = identifier(column.name), as_text(column)
    if column.type == TEXT:
        text = unless_blank(loosened(text) if loose else text)
    elif is_float(column.type):
        name = f"CASE WHEN NOT isnan({name}) THEN {name} END"
        text = _without_exponent(f"CAST({name} AS VARCHAR)")
    if column.type == other_type == NUMBER:
        # From a billion up, the 16th digit may be an identifier's.
        return f"CASE WHEN abs({name}) < 1e9 THEN {to_15_digits(name)} ELSE {name} END"
    if column.type == other_type:
        return text if column.type == TEXT else name
    if NUMBER in (column.type, other_type):
        rounded = _without_exponent(f"CAST({to_15_digits(f'CAST({text} AS DOUBLE)')} AS VARCHAR)")
        is_long = rf"strlen({text}) > 16 AND regexp_full_match({text}, '-?(0|[1-9]\d{{0,8}})\.\d+')"
        text = f"CASE WHEN {is_long} THEN {rounded} ELSE {text} END"
    # Different types meet as text, so a code such as 00417 is never taken for the number 417.
    if is_number(column.type) or is_number(other_type):
        return rf"regexp_replace({text}, '^-(0)\.0+$|^(-?\d+)\.0+$|^(-?\d+\.\d*[1-9])0+$', '\1\2\3')"
    if is_moment(column.type) or is_moment(other_type):
        spaced = rf"regexp_replace({text}, '^(\d{{4}}-\d\d-\d\d)[Tt](\d)', '\1 \2')"
        in_utc = rf"regexp_replace({spaced}, '(:\d\d(?:\.\d+)?)(?:Z|\+00(?::?00)?)$', '\1')"
        return f"regexp_replace({_full_clock(in_utc)}, ' 00:00:00$', '')"
    if "TIME" in (column.type, other_type):
        return _full_clock(text)
    if BOOLEAN in (column.type, other_type):
        return f"lower({text})"
    return text


def _full_clock(text: str) -> str:
    """With a closing time of day, such as 9:05, written as 09:05:00."""
    padded = rf"regexp_replace({text}, '(^| )(\d:\d\d(?::\d\d)?)$', '\10\2')"
    return rf"regexp_replace({padded}, '((?:^| )\d\d:\d\d)$', '\1:00')"


def _without_exponent(text: str) -> str:
    return f"""CASE WHEN contains({text}, 'e+') THEN coalesce(TRY_CAST({text} AS DECIMAL(38,0))::VARCHAR, {text})
                    WHEN contains({text}, 'e-0') THEN CAST({text} AS DECIMAL(38,30))::VARCHAR ELSE {text} END"""


def all_present(key: Iterable[str]) -> str:
    return " AND ".join(f"{name} NOT NULL" for name in key)
