"""Counts, lengths, extremes and numeric statistics for each column."""

import pyarrow as pa

from dfarchitect.columns import TEXT, Column, Columns
from dfarchitect.engine.sql import says_something, trimmed
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.profiling.frequencies import name_at_position, value_counts
from dfarchitect.profiling.numbers import number_from, tidied_number, undecided_mark


def statistics(steps: Steps, table: Table, columns: Columns, decimal_mark: str | None = None) -> Table:
    """A row for each column. Without a decimal mark, each must fit one of the two better."""
    counts = value_counts(steps, table, columns)
    found = steps.step(_summary(columns, decimal_mark), t=ByKey(counts, ["position"]))
    if decimal_mark is None:
        undecided = steps.collect(
            "SELECT position, doubtful FROM t WHERE doubtful NOT NULL AND numbers >= coalesce(not_numbers, 0)",
            t=Anyhow(found),
        )
        if undecided.num_rows:
            first = undecided.sort_by("position").to_pylist()[0]
            raise undecided_mark(columns[first["position"]].name, first["doubtful"])
    every_column = steps.load((), [pa.table({"row": range(len(columns))})])
    return steps.step(
        f"""SELECT {ROW}, {name_at_position(columns)} AS "column", CAST({table.rows} AS BIGINT) AS rows,
                   CAST(coalesce(COLUMNS(['missing', 'blank', 'distinct', 'unique']), 0) AS BIGINT),
                   min_length, max_length, min, max,
                   CAST(coalesce(numbers, 0) AS BIGINT) AS numbers,
                   CAST(coalesce(not_numbers, 0) AS BIGINT) AS not_numbers,
                   CASE WHEN found.numbers >= coalesce(found.not_numbers, 0) THEN
                       CAST(printf('%.15g', COLUMNS(['sum', 'mean', 'median', 'std_dev'])) AS DOUBLE) END
            FROM (SELECT {ROW}, {ROW} AS position FROM c) LEFT JOIN found USING (position)""",
        c=Anyhow(every_column),
        found=Whole(found),
    )


def _summary(columns: Columns, decimal_mark: str | None) -> str:
    typed = f"[{', '.join(str(column.type != TEXT) for column in columns)}][position + 1]"
    voted = "position IN (SELECT position FROM readings GROUP BY position HAVING sum(n * vote) > 0)"
    uses_comma = voted if decimal_mark is None else decimal_mark == ","
    # Sums are taken in the order of the values, so that they do not depend on the order of the rows.
    return f"""
        WITH texts AS (
            SELECT *, {trimmed("value")} AS text, {tidied_number("text")} AS tidied FROM t
        ), readings AS (
            SELECT *, {number_from("tidied", ".")} AS with_point, {number_from("tidied", ",")} AS with_comma,
                   (with_comma IS NOT NULL)::INT - (with_point IS NOT NULL)::INT AS vote
            FROM texts
        ), numbers AS (
            SELECT position, value, n, text, CASE WHEN abs(parsed) < 1e100 THEN parsed END AS x
            FROM (SELECT *, CASE WHEN {typed} THEN TRY_CAST(text AS DOUBLE)
                                 WHEN {uses_comma} THEN with_comma ELSE with_point END AS parsed
                  FROM readings)
        ), ranked AS (
            SELECT position, value, n, x, sum(n) OVER (PARTITION BY position) AS total,
                   sum(n) OVER (PARTITION BY position ORDER BY x, value ROWS UNBOUNDED PRECEDING) AS reached
            FROM numbers WHERE x IS NOT NULL
        ), centres AS (
            SELECT position, fsum(x * n ORDER BY x, value) AS sum, sum / any_value(total) AS mean,
                   (min(x) FILTER (2 * reached >= total) + min(x) FILTER (2 * reached > total)) / 2 AS median
            FROM ranked GROUP BY position
        ), spreads AS (
            SELECT position, sum, mean, median, sum(n) AS numbers,
                   sqrt(fsum(n * (x - mean) ** 2 ORDER BY x, value) / nullif(numbers - 1, 0)) AS std_dev,
                   arg_min(value, reached) AS least, arg_max(value, reached) AS greatest
            FROM ranked JOIN centres USING (position) GROUP BY position, sum, mean, median
        ), counts AS (
            SELECT position, sum(n) FILTER (value IS NULL) AS missing, sum(n) FILTER (text = '') AS blank,
                   count(value) AS "distinct", count(value) FILTER (n = 1) AS "unique",
                   min(length(value)) AS min_length, max(length(value)) AS max_length,
                   sum(n) FILTER (x IS NULL AND text <> '') AS not_numbers,
                   bool_or(x IS NULL AND {says_something(Column("value"))}) AS has_words,
                   min(value) FILTER (text <> '') AS first, max(value) FILTER (text <> '') AS last
            FROM numbers GROUP BY position
        ), doubts AS (
            SELECT position, min(text) FILTER (with_point <> with_comma) AS doubtful
            FROM readings WHERE NOT {typed} GROUP BY position HAVING sum(n * vote) = 0
        )
        SELECT *, coalesce(CASE WHEN NOT has_words THEN least END, first) AS min,
               coalesce(CASE WHEN NOT has_words THEN greatest END, last) AS max
        FROM counts LEFT JOIN spreads USING (position) LEFT JOIN doubts USING (position)"""
