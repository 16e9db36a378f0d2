"""Whether some columns tell a table's rows apart."""

from collections.abc import Mapping, Sequence

from dfarchitect.columns import INTEGER, NUMBER, Column, names
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.profiling.column_lists import listed
from dfarchitect.profiling.key_groups import Count, Groups, first_rows
from dfarchitect.profiling.percentages import percent
from dfarchitect.relational.keys import all_present, with_keys
from dfarchitect.relational.numbering import renumbered

_DUPLICATED = "present AND n > 1"
COUNTS = {
    "duplicated_rows": Count(_DUPLICATED),
    "duplicated_values": first_rows(_DUPLICATED),
    "missing": Count("NOT present"),
    "unique": Count("present AND n = 1"),
    "distinct": first_rows("present"),
    "rows": Count(),
}
KEY_COLUMNS = (
    Column("key"),
    Column("width", INTEGER),
    Column("verdict"),
    Column("percent", NUMBER),
    *(Column(name, INTEGER) for name in COUNTS),
)
DUPLICATE_COLUMNS = (Column("key"), Column("count", INTEGER))


def grouped(steps: Steps, table: Table, key: Sequence[str]) -> Groups:
    """By hidden columns that the table already has."""
    query = f"""SELECT {", ".join(key)}, {all_present(key)} AS present, count(*) AS n, min({ROW}) AS first_row
                FROM t GROUP BY {", ".join(key)}"""
    return Groups(steps, key, {"t": table}, query)


def key_groups(steps: Steps, table: Table, columns: Sequence[str], *, loose: bool) -> Groups:
    return grouped(steps, *with_keys(steps, table, table.pick(columns), loose=loose))


def is_key(totals: Mapping[str, int]) -> bool:
    return totals["distinct"] == totals["rows"]


def key_record(columns: Sequence[str], totals: Mapping[str, int], otherwise: str) -> dict[str, object]:
    """A row of `KEY_COLUMNS`. `otherwise` is the verdict on what is no key."""
    verdict, share = "key" if is_key(totals) else otherwise, percent(totals["distinct"], totals["rows"])
    return {"key": listed(columns), "width": len(columns), "verdict": verdict, "percent": share, **totals}


def duplicates(groups: Groups) -> Table:
    table = groups.select(f"{groups.label} AS key, n AS count", _DUPLICATED)
    return renumbered(groups.steps, table, "count DESC, key", names(DUPLICATE_COLUMNS))
