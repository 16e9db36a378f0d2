"""Whether rows that agree in some columns, the determinant, also agree in another, the dependent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dfarchitect.columns import HIDDEN_PREFIX, INTEGER, NUMBER, Column, names
from dfarchitect.engine.sql import literal
from dfarchitect.engine.steps import Anyhow, ByKey, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.profiling.column_lists import listed
from dfarchitect.profiling.frequencies import equals
from dfarchitect.profiling.key_groups import Count, Groups, first_rows, key_text
from dfarchitect.profiling.percentages import percent, percent_sql
from dfarchitect.relational.keys import all_present, with_keys
from dfarchitect.relational.numbering import renumbered

COUNTED = ("conflicting_rows", "conflicting_values", "exceptions", "tested_rows", "values", "missing", "rows")
DEPENDENCY_COLUMNS = (
    Column("determinant"),
    Column("dependent"),
    Column("verdict"),
    Column("percent", NUMBER),
    Column("tested_percent", NUMBER),
    *(Column(name, INTEGER) for name in COUNTED),
)
CONFLICT_COLUMNS = (*map(Column, ("key", "dependent", "value")), Column("count", INTEGER), Column("percent", NUMBER))
_IN_CONFLICT = "present AND variants > 1"
_POSITION = f"{HIDDEN_PREFIX}position"


@dataclass(frozen=True)
class Dependency:
    steps: Steps
    table: Table
    key: Sequence[str]
    """The table's hidden columns for the determinant."""
    value: str
    """The one for the dependent."""
    missing_is_a_value: bool = False

    @property
    def groups(self) -> Groups:
        """`n` leaves out the rows that say nothing of the dependent. Of tied values, the least is the usual one."""
        key, judged = ", ".join(self.key), f"FILTER ({self._judged})"
        query = f"""SELECT {key}, {all_present(self.key)} AS present, sum(m) AS total, count(*) {judged} AS variants,
                           coalesce(sum(m) {judged}, 0) AS n, max(m) {judged} AS most, min(head) {judged} AS first_row,
                           (min({{'rank': -m, 'value': {self.value}}}) {judged}).value AS usual
                    FROM (SELECT {key}, {self.value}, count(*) AS m, min({ROW}) AS head FROM t GROUP BY ALL)
                    GROUP BY {key}"""
        return Groups(self.steps, self.key, {"t": self.table}, query)

    @property
    def counts(self) -> dict[str, Count]:
        judged = self._judged
        return {
            "conflicting_rows": Count(_IN_CONFLICT, which=judged),
            "conflicting_values": first_rows(_IN_CONFLICT),
            "exceptions": Count(_IN_CONFLICT, "n - most", f"{judged} AND {self.value} IS DISTINCT FROM g.usual"),
            "tested_rows": Count("present AND n > 1", which=judged),
            "values": first_rows("present AND n > 0"),
            "missing": Count("true", "total - if(present, n, 0)", f"NOT (g.present AND {judged})"),
            "rows": Count(amount="total"),
        }

    def totals(self) -> dict[str, int]:
        return self.groups.totals(self.counts)

    def rows(self, count: str) -> Table:
        return self.groups.rows(self.counts[count])

    def variants(self) -> Table:
        """`key`, `value`, `count` and `percent` for each value of the dependent in each conflict."""
        key, groups = ", ".join(self.key), self.groups
        return self.steps.step(
            f"""SELECT {groups.label} AS key, {self._value_text} AS value, m AS count,
                       {percent_sql("m", "n")} AS percent
                FROM (SELECT {key}, {self.value}, count(*) AS m FROM t WHERE {self._judged} GROUP BY ALL)
                JOIN (FROM ({groups.query}) WHERE {_IN_CONFLICT}) USING ({key})""",
            t=ByKey(self.table, self.key),
        )

    def rows_of_variant(self, key: str | None, value: str | None) -> Table:
        groups = self.groups
        return groups.rows(Count(groups.labelled(key), which=equals(self._value_text, value)))

    @property
    def _judged(self) -> str:
        return "true" if self.missing_is_a_value else f"({self.value} NOT NULL)"

    @property
    def _value_text(self) -> str:
        return key_text(*self.table.pick([self.value]))


def declared(
    steps: Steps,
    table: Table,
    determinant: Sequence[str],
    dependents: Sequence[str],
    *,
    loose: bool,
    missing_is_a_value: bool = False,
) -> dict[str, Dependency]:
    """By dependent. No column may be named twice."""
    keyed, hidden = with_keys(steps, table, table.pick([*determinant, *dependents]), loose=loose)
    key, values = hidden[: len(determinant)], hidden[len(determinant) :]
    found = (Dependency(steps, keyed, key, value, missing_is_a_value) for value in values)
    return dict(zip(dependents, found, strict=True))


def dependency_record(
    determinant: Sequence[str], dependent: str, totals: Mapping[str, int], otherwise: str
) -> dict[str, object]:
    """A row of `DEPENDENCY_COLUMNS`. `otherwise` is the verdict where there are conflicts."""
    judged, tested, exceptions = totals["rows"] - totals["missing"], totals["tested_rows"], totals["exceptions"]
    return {
        "determinant": listed(determinant),
        "dependent": dependent,
        "verdict": otherwise if exceptions else "holds",
        "percent": percent(judged - exceptions, judged),
        "tested_percent": percent(tested - exceptions, tested),
        **totals,
    }


def conflicts(steps: Steps, dependencies: Mapping[str, Dependency]) -> Table:
    """The values in one conflict stand together, the most frequent first."""
    parts = {f"t{n}": Anyhow(dependency.variants()) for n, dependency in enumerate(dependencies.values())}
    selects = (
        f"SELECT *, {n} AS {_POSITION}, {literal(name)} AS dependent FROM t{n}" for n, name in enumerate(dependencies)
    )
    every = steps.step(" UNION ALL ".join(selects), **parts)
    return renumbered(steps, every, f"{_POSITION}, key, count DESC, value", names(CONFLICT_COLUMNS))


def split_rows(steps: Steps, table: Table, dependencies: Sequence[Dependency]) -> tuple[Table, Table]:
    """The rows that are in no conflict, and those that are in any."""
    found = {f"c{n}": ByKey(one.rows("conflicting_rows"), [ROW]) for n, one in enumerate(dependencies)}
    ids = " UNION ALL ".join(f"SELECT {ROW} FROM {name}" for name in found)
    consistent, conflicting = (
        steps.step(f"FROM t {kind} JOIN ({ids}) USING ({ROW})", t=ByKey(table, [ROW]), **found)
        for kind in ("ANTI", "SEMI")
    )
    return consistent, conflicting
