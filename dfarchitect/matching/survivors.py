"""Chooses the record that stands for each cluster."""

from dfarchitect.columns import Column, Columns
from dfarchitect.engine.sql import as_text, identifier, says_something
from dfarchitect.engine.table import ROW


def survives(cluster: Column, counted: Columns, all_columns: Columns) -> str:
    """A window expression that is true for each cluster's most complete record, and for rows in no cluster.

    Ties go to the longer values and then by content, so that shuffling the rows changes nothing.
    """
    filled = f"list_count([{', '.join(f'nullif({says_something(column)}, false)' for column in counted)}])"
    lengths = (
        f"CASE WHEN {says_something(column)} THEN length({as_text(column)}) ELSE 0 END" for column in counted
    )
    content = f"[{', '.join(map(as_text, all_columns))}]"
    order = f"{filled} DESC, list_sum([{', '.join(lengths)}]) DESC, {content}, {ROW}"
    rank = f"row_number() OVER (PARTITION BY {identifier(cluster.name)} ORDER BY {order})"
    return f"(NOT {says_something(cluster)} OR {rank} = 1)"
