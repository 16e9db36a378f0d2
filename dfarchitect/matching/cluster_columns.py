"""Tells the columns that describe a record from those that describe its place in a cluster."""

import re
from collections.abc import Collection

from dfarchitect.columns import BOOLEAN, INTEGER, Column, Columns, find, name_key, names
from dfarchitect.engine.sql import as_text, identifier, says_something
from dfarchitect.engine.steps import ByKey, Steps
from dfarchitect.engine.table import Table

CLUSTER_ID, CLUSTER_SIZE = Column("cluster_id", INTEGER), Column("cluster_size", INTEGER)
PIVOT = "pivot"
RECORD_ID = "record_id"
CHOSEN_SURVIVOR = Column("chosen_survivor", BOOLEAN)
"""Marks the records that a reviewer chose to survive."""

_ALWAYS = re.compile(
    r"(cluster_(id|size)|household_(id|size)|pivot|record_id|survivor|source_row|value_sources|survivor_notes"
    r"|chosen_survivor|match_(rule|score|record|weight|probability))(_\d+)?"
)
_AFTER_THE_CLUSTER = {"rule", "score"}


def own_columns(columns: Columns, cluster: str) -> Columns:
    """The record's own data, without the ids, scores and sources that matching adds."""
    later = names(columns)[names(columns).index(cluster) :]
    added = {cluster, *(name for name in later if name_key(name) in _AFTER_THE_CLUSTER)}
    if find(columns, "source_row"):
        added |= {f"{name}_from" for name in names(columns)}
    return tuple(c for c in columns if c.name not in added and not _ALWAYS.fullmatch(name_key(c.name)))


def content_hash(texts: Collection[str]) -> str:
    """A number that depends on these text expressions alone, in every version of the engine."""
    cells = ", ".join(f"coalesce({text}, chr(1))" for text in texts) or "''"
    return f"md5_number(concat_ws(chr(0), {cells}))"


def repeated_record(steps: Steps, table: Table, cluster: str) -> str | None:
    """If clusters overlap, an expression that is equal on the rows of one record. It is NULL without an id.

    An equal `record_id` is not enough: two stacked files may each have their own column of that name.
    """
    record_id = find(table.columns, RECORD_ID)
    if not record_id or record_id.name == cluster:
        return None
    repeats = steps.collect(
        f"""SELECT 1 FROM t WHERE {says_something(record_id)}
            GROUP BY {identifier(record_id.name)} HAVING count(*) > 1 LIMIT 1""",
        t=ByKey(table, [record_id.name]),
    )
    if not repeats.num_rows:
        return None
    own = own_columns(table.columns, cluster)
    # What was added after the cluster column may differ between a record's rows.
    earlier = [column for column in table.columns[: names(table.columns).index(cluster)] if column in own]
    content = content_hash([as_text(column) for column in (record_id, *(earlier or own))])
    return f"CASE WHEN {says_something(record_id)} THEN CAST({content} AS VARCHAR) END"
