"""Chooses the record that stands for each cluster."""

from dfarchitect.columns import Column, Columns
from dfarchitect.engine.sql import as_text, identifier, says_something
from dfarchitect.engine.table import ROW

_WORTH_OF_A_VALUE = 1 << 40  # More than any total of lengths, which therefore only breaks ties.


def survives(cluster: Column, counted: Columns, all_columns: Columns) -> str:
    """A window expression that is true for each cluster's most complete record, and for rows in no cluster.

    Ties go to the longer values and then by content, so that shuffling the rows changes nothing.
    """
    worth = (
        f"CASE WHEN {says_something(column)} THEN {_WORTH_OF_A_VALUE} + length({as_text(column)}) ELSE 0 END"
        for column in counted
    )
    content = f"md5_number(concat_ws(chr(0), {', '.join(map(as_text, all_columns))}))"
    order = f"list_sum([{', '.join(worth)}]) DESC, {content}, {ROW}"
    rank = f"row_number() OVER (PARTITION BY {identifier(cluster.name)} ORDER BY {order})"
    return f"(NOT {says_something(cluster)} OR {rank} = 1)"
