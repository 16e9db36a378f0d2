"""How often each value occurs."""

from dfarchitect.columns import INTEGER, NUMBER, Column, Columns
from dfarchitect.engine.sql import as_text, literal
from dfarchitect.engine.steps import Anyhow, ByKey, Steps
from dfarchitect.engine.table import ROW, Table

FREQUENCY_COLUMNS = (Column("column"), Column("value"), Column("count", INTEGER), Column("percent", NUMBER))


def value_counts(steps: Steps, table: Table, columns: Columns) -> Table:
    """`position` (of the column among `columns`), `value` as text, and `n`. It has no row ids."""
    cells = f"unnest(range({len(columns)})) AS position, unnest([{', '.join(map(as_text, columns))}]) AS value"
    partial = steps.step(
        f"SELECT position, value, count(*) AS n FROM (SELECT {cells} FROM t) GROUP BY ALL", t=Anyhow(table)
    )
    return steps.step(
        "SELECT position, value, CAST(sum(n) AS BIGINT) AS n FROM t GROUP BY ALL",
        t=ByKey(partial, ["position", "value"]),
    )


def name_at_position(columns: Columns) -> str:
    return f"[{', '.join(literal(column.name) for column in columns)}][position + 1]"


def frequencies(steps: Steps, table: Table, columns: Columns, top: int | None = None) -> Table:
    """Each column's values, most frequent first. A missing value is counted like any other."""
    counts = value_counts(steps, table, columns)
    if top is not None:
        rank = "row_number() OVER (PARTITION BY position ORDER BY n DESC, value)"
        counts = steps.step(f"FROM t QUALIFY {rank} <= {top}", t=ByKey(counts, ["position"]))
    return steps.step(
        f"""SELECT {ROW}, {name_at_position(columns)} AS "column", value, n AS count,
                   round(100 * n / {table.rows}, 2) AS percent
            FROM t""",
        t=Anyhow(steps.number(counts, "position, n DESC, value")),
    )
