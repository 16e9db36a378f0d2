"""What the profile viewer's charts show of a column, or of the whole table."""

from dataclasses import replace

from dfarchitect.designer.charts.chart import Mark
from dfarchitect.designer.preview.table_model import Record, RowsModel
from dfarchitect.designer.viewers.marks import fact, frequency, way_down
from dfarchitect.phrases import counted, spoken
from dfarchitect.reporting.figures import share

_FAULTS = {
    "missing": "Missing",
    "blank": "Blank",
    "placeholders": "Placeholders",
    "wrong_type": "Of another type",
    "low_outliers": "Low outliers",
    "high_outliers": "High outliers",
}
_SHARES = {"distinct": "Distinct values", "unique": "Unique values", "duplicates": "Duplicates"}
_EXTREMES = {"min": "Lowest", "max": "Highest", "min_length": "Shortest length", "max_length": "Longest length"}
_STATISTICS = ("mean_length", "sum", "mean", "std_dev", "lower_quartile", "median", "upper_quartile")
_FREQUENT = {"patterns": "Patterns", "most_frequent": "Most frequent", "least_frequent": "Least frequent"}
_OF_TABLE = {
    "rows": "Rows",
    "columns": "Columns",
    "complete_rows": "Complete rows",
    "incomplete_rows": "Incomplete rows",
    "empty_rows": "Empty rows",
    "shortest_row": "Shortest row",
    "longest_row": "Longest row",
}
_TABLE = "The table"


def column_facts(table: RowsModel, row: Record) -> list[Mark]:
    """The faults that the column has come first, and those that it is free of last."""
    name, total = row["column"] or "", int(row["rows"] or 0)

    def facts(labels: dict[str, str], whole: int = 0, *, alarming: bool = False) -> list[Mark]:
        known = {column: text for column, text in labels.items() if row[column] is not None}
        return [fact(table, row, column, text, name, whole, alarming=alarming) for column, text in known.items()]

    faults = facts(_FAULTS, total, alarming=True)
    statistics = [
        Mark("Standard deviation" if column == "std_dev" else spoken(column), figure=_rounded(value))
        for column in _STATISTICS
        if (value := row[column]) is not None
    ]
    return [
        *facts({"rows": "Rows"}),
        *(mark for mark in faults if mark.size),
        *facts(_SHARES, total),
        *facts(_EXTREMES),
        *statistics,
        *facts(_FREQUENT),
        *(mark for mark in faults if not mark.size),
    ]


def table_facts(table: RowsModel) -> list[Mark]:
    row = table.record(0)
    total = int(row["rows"] or 0)
    return [
        fact(table, row, column, text, _TABLE, 0 if column == "rows" else total, alarming=column != "complete_rows")
        for column, text in _OF_TABLE.items()
        if row[column] is not None
    ]


def by_column(table: RowsModel, count: str) -> list[Mark]:
    """One figure of every column."""
    text = (_FAULTS | _SHARES)[count]
    return [
        replace(fact(table, row, count, text, name, int(row["rows"] or 0), alarming=count in _FAULTS), label=name)
        for row in table.records()
        for name in [row["column"] or ""]
    ]


def frequencies(table: RowsModel, column: Record, of: str, kinds: int) -> list[Mark]:
    """The bars of a column's values or patterns. `kinds` is how many it has, of which both ends are listed."""
    name, total = column["column"] or "", int(column["rows"] or 0)
    rows = table.records_where("column", name)
    marks = [frequency(table, row, of, name, total) for row in rows]
    if of == "pattern":
        marks = [_with_example(mark, row) for mark, row in zip(marks, rows, strict=True)]
    if (unlisted := kinds - sum(row[of] is not None for row in rows)) > 0:
        gap = next((index for index, row in enumerate(rows) if row["among"] == "least frequent"), len(rows))
        tip = "Only the most and the least frequent are listed. The node's setting ‘top’ says how many."
        marks.insert(gap, Mark(f"… {unlisted:,} more", tip=tip, faint=True))
    return marks


def bins(table: RowsModel, column: Record) -> list[Mark]:
    name, total = column["column"] or "", int(column["rows"] or 0)
    marks = []
    for row in table.records_where("column", name):
        count = int(row["count"] or 0)
        tip = f"{row['label']}\n{counted(count, 'row')}, {share(count, total)}"
        target = way_down(table, row, "count", f"{name}: {row['label']}")
        marks.append(Mark(row["low"] or "", count, "", tip, target, alarming=None in (row["low"], row["high"])))
    return marks


def _with_example(mark: Mark, row: Record) -> Mark:
    if row["pattern"] is None:
        return mark
    return replace(mark, tip=f"{mark.tip}\nIn short: {row['short_pattern']}\nFor example: {row['example']}")


def _rounded(text: str) -> str:
    number = float(text)
    return f"{number:,.2f}".removesuffix(".00") if 1 <= abs(number) < 1e15 else f"{number:.4g}"
