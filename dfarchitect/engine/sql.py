"""Puts users' names and values into SQL as names and values, whatever they hold."""

import re
from collections.abc import Iterable, Mapping, Sequence

import qkb
from dfarchitect.columns import TEXT, Column, Columns, displaced
from dfarchitect.engine.table import ROW


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def identifiers(names: Iterable[str]) -> str:
    return ", ".join(map(identifier, names))


def literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def as_text(column: Column) -> str:
    return cast(identifier(column.name), column.type, TEXT)


def cast(value: str, kind: str, wanted: str) -> str:
    """An expression of one type as another. As text, a whole number has no `.0`."""
    if kind == wanted:
        return value
    if wanted == TEXT and is_float(kind):
        return f"regexp_replace(CAST({value} AS VARCHAR), '[.]0$', '')"
    if wanted == TEXT and re.fullmatch(r"DECIMAL\((\d+), ?\1\)", kind):  # DuckDB would write .5 for 0.5.
        return f"replace(CAST({value} AS VARCHAR), '.', '0.')"
    return f"CAST({value} AS {wanted})"


def is_float(kind: str) -> bool:
    return kind in ("DOUBLE", "FLOAT")


def is_integer(kind: str) -> bool:
    return kind.removeprefix("U") in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "BIGNUM")


def select_text(columns: Columns) -> str:
    return ", ".join(f"{as_text(column)} AS {identifier(column.name)}" for column in columns)


def trimmed(text: str) -> str:
    """A text expression without the spaces, tabs and line breaks around it."""
    return f"trim({text}, {literal(' ' + chr(9) + chr(10) + chr(13) + chr(0xA0))})"


def sum_of(terms: Sequence[str]) -> str:
    """In halves, since a chain of a thousand terms would be too deep for the parser."""
    if len(terms) < 2:
        return terms[0] if terms else "CAST(0 AS BIGINT)"
    return f"({sum_of(terms[: len(terms) // 2])} + {sum_of(terms[len(terms) // 2 :])})"


def to_15_digits(number: str) -> str:
    """As a spreadsheet shows it, so that 0.1 + 0.2 is 0.3."""
    return f"CAST(printf('%.15g', {number}) AS DOUBLE)"


def says_something(column: Column, placeholders: Iterable[str] | None = None) -> str:
    """Whether a cell is neither missing, nor blank, nor a placeholder such as `n/a`."""
    if column.type != TEXT:
        return f"({identifier(column.name)} IS NOT NULL)"
    # One pattern gives up at a value's first letters, so it is several times as fast as trim, lower and IN.
    texts = "|".join(rf"\Q{text}\E" for text in sorted(placeholders or qkb.load().placeholders))
    nothing = literal(rf"(?i)[\s\xa0]*(?:{texts})?[\s\xa0]*")
    return f"coalesce(NOT regexp_full_match({identifier(column.name)}, {nothing}), false)"


def select_extended(alias: str, existing: Columns, added: Mapping[Column, str]) -> str:
    """A select list: the row id and columns of the table `alias`, then each added column's expression."""
    renames = displaced(existing, list(added))
    kept = (f"{alias}.{identifier(name)} AS {identifier(renames.get(name, name))}" for name, _ in existing)
    new = (f"CAST({value} AS {column.type}) AS {identifier(column.name)}" for column, value in added.items())
    return ", ".join([f"{alias}.{ROW}", *kept, *new])


def select_nulls(columns: Columns) -> str:
    """A select list for one row of missing values, whose types tell how the columns come out as Arrow."""
    return ", ".join(f"CAST(NULL AS {kind}) AS {identifier(name)}" for name, kind in columns)


def pairs_beside(pairs: str, records: str, columns: Columns, **sides: str) -> str:
    """A query for the pairs, with the `columns` of the record that each side's id names."""
    cells = (f"{s}.{identifier(name)} AS {identifier(f'{s}_{name}')}" for s in sides for name, _ in columns)
    joins = (f"JOIN {records} AS {side} ON {side}.{ROW} = p.{end}" for side, end in sides.items())
    return f"SELECT {', '.join(['p.*', *cells])} FROM {pairs} AS p {' '.join(joins)}"


def splitting_hash(values: str) -> str:
    """For sharing rows out. Hashed twice, or a part's rows would crowd into a few slots of DuckDB's own hash tables."""
    return f"hash(hash({values}))"
