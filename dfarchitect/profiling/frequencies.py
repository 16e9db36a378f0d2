"""How often each value occurs, and which rows hold it."""

from collections.abc import Callable

from dfarchitect.columns import Column, Columns
from dfarchitect.engine.sql import as_text, identifier, literal
from dfarchitect.engine.steps import Anyhow, ByKey, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.profiling.long_values import abridged
from dfarchitect.profiling.percentages import percent_sql
from dfarchitect.relational.choosing import among

_CELLS_AT_ONCE = 400_000
_COLUMNS_AT_ONCE = 64
_CATEGORIES_AT_ONCE = 16
_FEW_VALUES = 300
_FEW_COLUMNS = 4


def in_batches(steps: Steps, table: Table, columns: Columns) -> list[Columns]:
    """Columns of many values go alone, which bounds the memory. The others share their queries, which saves time."""
    size = max(1, min(_COLUMNS_AT_ONCE, _CELLS_AT_ONCE // max(1, table.rows)))
    few: Columns = ()
    if size < _CATEGORIES_AT_ONCE and columns:
        # No figure depends on the batches, so any rows will do.
        varieties = ", ".join(f"approx_count_distinct({identifier(column.name)})" for column in columns)
        seen = steps.collect(f"SELECT [{varieties}] FROM (FROM t LIMIT 2000)", t=Anyhow(table)).column(0).to_pylist()
        few = tuple(column for column, *found in zip(columns, *seen, strict=True) if max(found) <= _FEW_VALUES)
    many = tuple(column for column in columns if column not in few)
    groups = ((many, size), (few, _CATEGORIES_AT_ONCE))
    return [group[start : start + most] for group, most in groups for start in range(0, len(group), most)]


def value_counts(steps: Steps, table: Table, columns: Columns, text: Callable[[Column], str] = abridged) -> Table:
    """`position` (of the column among `columns`), `value` as text, and `n`. It has no row ids."""
    if len(columns) == 1 or table.rows * len(columns) > _CELLS_AT_ONCE:
        parts = {
            f"part_{position}": steps.step(
                f"SELECT {position}::BIGINT AS position, * FROM (SELECT {text(column)} AS value, count(*) AS n "
                "FROM t GROUP BY 1)",
                t=ByKey(table, [column.name]),
            )
            for position, column in enumerate(columns)
        }
        if len(parts) == 1:
            return parts["part_0"]
        stacked = " UNION ALL ".join(f"FROM {name}" for name in parts)
        return steps.step(stacked, **{name: Anyhow(part) for name, part in parts.items()})
    cells = f"unnest(range({len(columns)})) AS position, unnest([{', '.join(map(text, columns))}]) AS value"
    partial = steps.step(
        f"SELECT position, value, count(*) AS n FROM (SELECT {cells} FROM t) GROUP BY ALL", t=Anyhow(table)
    )
    return steps.step(
        "SELECT position, value, CAST(sum(n) AS BIGINT) AS n FROM t GROUP BY ALL",
        t=ByKey(partial, ["position", "value"]),
    )


def firsts(source: str, order: str, most: int, columns: Columns) -> str:
    """A query for each column's first rows of `source`, which is split by `position`."""
    if len(columns) == 1:  # This needs no sort.
        return f"FROM ({source}) ORDER BY {order} LIMIT {most}"
    if 0 < len(columns) <= _FEW_COLUMNS:  # So few may be long, and a window holds a whole column's values in memory.
        each = (f"(FROM ({source}) WHERE position = {n} ORDER BY {order} LIMIT {most})" for n in range(len(columns)))
        return f"FROM ({' UNION ALL '.join(each)})"
    return f"FROM ({source}) QUALIFY row_number() OVER (PARTITION BY position ORDER BY {order}) <= {most}"


def frequencies(steps: Steps, table: Table, columns: Columns, top: int | None = None) -> Table:
    """Each column's values, most frequent first. A missing value is counted like any other."""
    counts = value_counts(steps, table, columns, as_text)
    if top is not None:
        counts = steps.step(firsts("FROM t", "n DESC, value", top, columns), t=ByKey(counts, ["position"]))
    name = f"[{', '.join(literal(column.name) for column in columns)}][position + 1]"
    return steps.step(
        f'SELECT {ROW}, {name} AS "column", value, n AS count, {percent_sql("n", table.rows)} AS percent FROM t',
        t=Anyhow(steps.number(counts, "position, n DESC, value")),
    )


def equals(text: str, value: str | None) -> str:
    return f"({text} IS NULL)" if value is None else f"({text} = {literal(value)})"


def rows_where(steps: Steps, table: Table, condition: str) -> Table:
    return steps.step(f"FROM t WHERE {condition}", t=Anyhow(table))


def rows_with_values(
    steps: Steps,
    table: Table,
    column: Column,
    values: Table,
    text: Callable[[Column], str] = abridged,
    *,
    once: bool = False,
) -> Table:
    """The rows whose `text` is any `value` of `values`; with `once`, only the first row with each."""
    cells = steps.step(f"SELECT {ROW}, {text(column)} AS value FROM t", t=Anyhow(table))
    found = "FROM t SEMI JOIN wanted ON t.value IS NOT DISTINCT FROM wanted.value"
    ids = steps.step(
        f"SELECT min({ROW}) AS {ROW} {found} GROUP BY t.value" if once else f"SELECT {ROW} {found}",
        t=ByKey(cells, ["value"]),
        wanted=ByKey(values, ["value"]),
    )
    return among(steps, table, ids)
