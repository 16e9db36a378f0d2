"""Sums up a column for its header, and lists its values for a filter."""

from typing import Any

from dfarchitect.browsing.bins import date_bins, number_bins, opened
from dfarchitect.browsing.figures import Bar, Span, Summary, ValueList
from dfarchitect.browsing.kept_rows import KeptRows
from dfarchitect.browsing.selection import has_text, is_between
from dfarchitect.browsing.view import OneOf
from dfarchitect.engine.sql import as_text
from dfarchitect.engine.steps import Whole
from dfarchitect.engine.table import ROW, Table

_COMMONEST = 6
_LONGEST_VALUE = 2_000
_OUTLYING = 0.01
"""The share at each end that may not stretch a histogram. It goes into the outermost bar."""


def summary_of(rows: KeptRows, shown: Table, column: str) -> Summary:
    """`shown` holds some or all of the kept rows."""
    values = list_values(rows, shown, column, _COMMONEST)
    counts = (column, shown.rows, shown.rows - values.present, values.distinct)
    if values.distinct > _COMMONEST and (found := _spread(rows, shown, column)):
        span, places, (least, low, high, greatest) = found
        bins = date_bins(column, low, high) if span.scale == "date" else number_bins(column, low, high)
        bins = opened(bins, below=least < low, above=greatest > high)
        tests = ", ".join(f"count(*) FILTER ({is_between('place', one)})" for one in bins)
        heights = rows.steps.collect(f"SELECT {tests} FROM t", t=Whole(places)).columns
        bars = (Bar(height[0].as_py(), one) for height, one in zip(heights, bins, strict=True))
        return Summary(*counts, tuple(bars), span, rows.reading(column).doubt)
    return Summary(*counts, tuple(Bar(n, OneOf(column, (value,))) for value, n in values.counts))


def span_of(rows: KeptRows, shown: Table, column: str) -> Span | None:
    found = _spread(rows, shown, column)
    return found[0] if found else None


def list_values(rows: KeptRows, shown: Table, column: str, most: int, containing: str = "") -> ValueList:
    found = rows.steps.collect(
        f"""SELECT value, n, count(*) OVER () AS different, CAST(sum(n) OVER () AS BIGINT) AS present
            FROM (SELECT value, count(*) AS n FROM (SELECT {as_text(rows.column(column))} AS value FROM t)
                  WHERE {has_text("value", containing) if containing else "value NOT NULL"} GROUP BY value)
            ORDER BY n DESC, value LIMIT {most}""",
        t=Whole(shown),
    ).to_pylist()
    counts = tuple((row["value"], row["n"]) for row in found if len(row["value"]) <= _LONGEST_VALUE)
    return ValueList(counts, found[0]["different"], found[0]["present"]) if found else ValueList((), 0, 0)


def _spread(rows: KeptRows, shown: Table, column: str) -> tuple[Span, Table, list[Any]] | None:
    """The span; the values as `place`; and the least, the ends of the bulk and the greatest."""
    if not (scale := rows.reading(column).scale):
        return None
    place = rows.place(column)
    query = f"SELECT {place} AS place FROM places SEMI JOIN t USING ({ROW}) WHERE {place} NOT NULL"
    places = rows.steps.step(query, places=Whole(rows.places(column)), t=Whole(shown))
    if not places.rows:
        return None
    query = f"SELECT quantile_disc(place, [0, {_OUTLYING}, {1 - _OUTLYING}, 1]) FROM t"
    ends = rows.steps.collect(query, t=Whole(places))[0][0].as_py()
    least, greatest = (str(end).removesuffix(".0") for end in (ends[0], ends[-1]))
    return Span(scale, least, greatest, places.rows), places, ends
