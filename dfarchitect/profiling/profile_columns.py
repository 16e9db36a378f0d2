"""The columns of the tables that describe a table's columns."""

from dfarchitect.columns import INTEGER, NUMBER, TEXT, Column, Columns


def _of(kind: str, names: str) -> Columns:
    return tuple(Column(name, kind) for name in names.split())


_COUNTED = (Column("count", INTEGER), Column("percent", NUMBER))

STATISTICS_COLUMNS = (
    Column("column"),
    *_of(INTEGER, "rows missing blank distinct unique min_length max_length"),
    *_of(TEXT, "min max"),
    *_of(INTEGER, "numbers not_numbers"),
    *_of(NUMBER, "sum mean median std_dev"),
)
FREQUENCY_COLUMNS = (*_of(TEXT, "column value"), *_COUNTED)
PATTERN_COLUMNS = (*_of(TEXT, "column pattern short_pattern example"), *_COUNTED)
PROFILE_COLUMNS = {
    "out": (
        *_of(TEXT, "column type meaning"),
        *_of(INTEGER, "rows missing blank placeholders distinct unique duplicates wrong_type patterns"),
        *_of(NUMBER, "missing_percent blank_percent distinct_percent unique_percent"),
        *_of(INTEGER, "min_length max_length"),
        Column("mean_length", NUMBER),
        *_of(TEXT, "min max"),
        *_of(NUMBER, "sum mean std_dev lower_quartile median upper_quartile"),
        *_of(INTEGER, "low_outliers high_outliers"),
        *_of(TEXT, "low_limit high_limit most_frequent least_frequent remark note"),
    ),
    "table": (
        *_of(INTEGER, "rows columns complete_rows incomplete_rows empty_rows shortest_row longest_row"),
        Column("note"),
    ),
    "values": (*FREQUENCY_COLUMNS, Column("among")),
    "patterns": (*PATTERN_COLUMNS, Column("among")),
    "histogram": (Column("column"), Column("bin", INTEGER), *_of(TEXT, "label low high"), *_COUNTED),
}
