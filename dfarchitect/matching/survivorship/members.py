"""The rows that have a duplicate, ranked within their clusters. All further work is on these alone.

In this table the user's columns go by position, so that their names cannot clash with the working ones:
`cluster`, `source` (how a row is named to the user), `record`, `team` and `rank`.
"""

from dataclasses import dataclass

from dfarchitect.columns import Column, Columns, find, names
from dfarchitect.engine.sql import as_text, identifier, literal, says_something, sum_of, trimmed
from dfarchitect.engine.steps import ByKey, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.cluster_columns import (
    CHOSEN_SURVIVOR,
    PIVOT,
    RECORD_ID,
    content_hash,
    own_columns,
    repeated_record,
)
from dfarchitect.matching.survivorship.flags import is_yes
from dfarchitect.matching.survivorship.rules import Preference, Rules
from dfarchitect.matching.survivorship.units import data_columns


@dataclass(frozen=True)
class Cells:
    """SQL for what the table of members holds about each of the user's columns."""

    columns: Columns

    def position(self, name: str) -> int:
        return names(self.columns).index(name)

    def value(self, name: str) -> Column:
        return Column(f"value_{self.position(name)}", self.columns[self.position(name)].type)

    def text(self, name: str) -> str:
        return as_text(self.value(name))

    def present(self, name: str) -> str:
        return f"present_{self.position(name)}"

    def reading(self, name: str) -> str:
        return f"reading_{self.position(name)}"

    def folded(self, name: str) -> str:
        """The value without regard to case and the spaces around it; NULL if it is missing."""
        return f"CASE WHEN {self.present(name)} THEN lower({_bare(self.text(name))}) END"

    def filled(self, chosen: tuple[str, ...]) -> str:
        return sum_of([f"{self.present(name)}::INT" for name in chosen])

    def length(self, chosen: tuple[str, ...]) -> str:
        return sum_of([f"if({self.present(n)}, length({_bare(self.text(n))}), 0)" for n in chosen])


def find_members(steps: Steps, table: Table, rules: Rules, source: str, columns: Columns) -> tuple[Table, bool]:
    """The rows that share a cluster or a record with another, and whether any record has several rows."""
    cells, [cluster] = Cells(columns), table.pick([rules.cluster])
    record = repeated_record(steps, table, rules.cluster)
    select = [f"{ROW}, {identifier(cluster.name)} AS cluster, {source} AS source"]
    for column in columns:
        select.append(f"{identifier(column.name)} AS {cells.value(column.name).name}")
    if rules.knowledge.locale_column:
        select.append(f"{identifier(rules.knowledge.locale_column)} AS locale")
    placeholders = rules.knowledge.load().placeholders
    present = (f"{says_something(cells.value(name), placeholders)} AS {cells.present(name)}" for name in names(columns))
    extend = f"SELECT *, {', '.join(present)}"
    key = identifier(cluster.name)
    shared = f"{key} IN (SELECT {key} FROM t GROUP BY 1 HAVING count(*) > 1 AND {says_something(cluster)})"
    if not record:
        query = f"{extend} FROM (SELECT {', '.join(select)} FROM t WHERE {shared})"
        return steps.step(query, t=ByKey(table, [cluster.name])), False
    clustered = steps.step(
        f"""SELECT {", ".join(select)}, coalesce({record}, 'row ' || {ROW}) AS record, {shared} AS shared
            FROM t WHERE {says_something(cluster)}""",
        t=ByKey(table, [cluster.name]),
    )
    query = f"{extend} FROM t WHERE shared OR record IN (SELECT record FROM t GROUP BY 1 HAVING count(*) > 1)"
    return steps.step(query, t=ByKey(clustered, ["record"])), True


def ranked(steps: Steps, members: Table, rules: Rules, cells: Cells, overlapping: bool) -> Table:
    """Adds `team`, the rows that make one survivor, and `rank`, which is 1 for the winner."""
    order = _order(rules, cells)
    query = f"SELECT *, cluster AS team, row_number() OVER (PARTITION BY cluster ORDER BY {order}) AS rank FROM t"
    by_cluster = steps.step(query, t=ByKey(members, ["cluster"]))
    if not overlapping:
        return by_cluster
    # Clusters with one winner pool their records, so that it is written once and misses no opt-out.
    pooled = steps.step(
        "SELECT * REPLACE (arg_min(record, rank) OVER (PARTITION BY cluster) AS team) FROM t",
        t=ByKey(by_cluster, ["cluster"]),
    )
    return steps.step(
        f"""SELECT * REPLACE (row_number() OVER (PARTITION BY team ORDER BY record <> team, {order}) AS rank)
            FROM (FROM t
                  QUALIFY row_number() OVER (PARTITION BY team, record ORDER BY rank, cluster, {ROW}) = 1)""",
        t=ByKey(pooled, ["team"]),
    )


def comes_from(cells: Cells, preference: Preference) -> str:
    """Whether a row is from a rule's trusted source."""
    assert preference.column and preference.source
    return f"coalesce({cells.folded(preference.column)} = lower({literal(preference.source.strip())}), false)"


def _order(rules: Rules, cells: Cells) -> str:
    counted = rules.counted or tuple(names(data_columns(cells.columns, rules)))
    complete, longest = cells.filled(counted), cells.length(counted)

    def keys(preference: Preference) -> list[str]:
        match preference.rule:
            case "pivot":
                pivot = find(cells.columns, preference.column or PIVOT)
                return [is_yes(cells.text(pivot.name)) if pivot else complete]
            case "most_complete":
                return [complete]
            case "longest":
                return [longest]
            case "most_complete_and_longest":
                return [complete, longest]
            case "most_recent":
                return [cells.reading(str(preference.column))]
            case "trusted_source":
                return [comes_from(cells, preference)]

    chosen = [is_yes(cells.text(column.name)) for column in filter(None, [find(cells.columns, CHOSEN_SURVIVOR.name)])]
    chain = dict.fromkeys([*chosen, *(key for rule in rules.preferences for key in keys(rule)), complete, longest])
    content = content_hash([cells.text(name) for name in names(own_columns(cells.columns, rules.cluster))])
    # A `record_id` may be the user's own, and then all that tells two rows apart.
    record_id = [cells.text(column.name) for column in filter(None, [find(cells.columns, RECORD_ID)])]
    return ", ".join([*(f"{key} DESC NULLS LAST" for key in chain), content, *record_id, ROW])


def _bare(text: str) -> str:
    """Trimming a set of characters is slow, and few values need it."""
    return rf"CASE WHEN regexp_matches({text}, '^[\s\xa0]|[\s\xa0]$') THEN {trimmed(text)} ELSE {text} END"
