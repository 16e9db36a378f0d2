"""Tables that name records as users know them, by source and key: pairs side by side, and the link table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from dfarchitect.columns import HIDDEN_PREFIX, INTEGER, Column, Columns, free_name
from dfarchitect.engine.sql import identifier
from dfarchitect.engine.steps import Anyhow, Paired, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.sources import ROWS_PER_SOURCE, Source, source_name

_ID = f"{HIDDEN_PREFIX}id"
_KEY = f"{HIDDEN_PREFIX}key"


@dataclass(frozen=True)
class RecordNames:
    sources: Sequence[Source]
    key: Column | None
    """Without one, a record is named by its row number in its source, from 1."""
    shown: Columns
    """The columns to show side by side."""

    def after(self, renames: Mapping[str, str]) -> Self:
        """For a table in which some columns had to give up their names."""
        return replace(self, key=self.key and self.key._replace(name=renames.get(self.key.name, self.key.name)))

    def pair_columns(self, evidence: Mapping[Column, str]) -> dict[Column, str]:
        """The columns of a table of pairs, with the SQL for each.

        `evidence` follows the records' names. Levels and weights by field come last, so that the values are in sight.
        """
        details = [item for item in evidence.items() if item[0].name.endswith(("_level", "_weight"))]
        wanted: list[tuple[Column, str]] = []
        for side, end, n in (("l", "one", 1), ("r", "other", 2)):
            if len(self.sources) > 1:
                wanted.append((Column(f"source_{n}"), source_name(self.sources, end)))
            wanted.append((Column(f"record_{n}", self._key_type), f"{side}_{_KEY}"))
        wanted += [item for item in evidence.items() if item not in details]
        for position, (name, kind) in enumerate(self.shown):
            wanted += [(Column(f"{name}_{n}", kind), f"{side}_v{position}") for n, side in enumerate("lr", 1)]
        taken: set[str] = set()
        return {column._replace(name=free_name(column.name, taken)): sql for column, sql in (*wanted, *details)}

    def link_columns(self, added: Columns) -> dict[Column, str]:
        source = [(Column("source"), source_name(self.sources, ROW))]
        clusters = [(column, identifier(column.name)) for column in added]
        return dict([*clusters, *source, (Column("record", self._key_type), _KEY)])

    def pairs(self, steps: Steps, rows: Table, pairs: Table, evidence: Mapping[Column, str]) -> Table:
        """`pairs` has row ids of its own, and `one` and `other`."""
        named = self._named(steps, rows, [f"{identifier(name)} AS v{n}" for n, (name, _) in enumerate(self.shown)])
        return steps.step(f"SELECT {ROW}, {_select(self.pair_columns(evidence))} FROM p", p=Paired(pairs, named))

    def links(self, steps: Steps, clustered: Table, added: Columns) -> Table:
        """For each row: its cluster, its source and its key."""
        named = self._named(steps, clustered, [identifier(column.name) for column in added])
        return steps.step(f"SELECT {ROW}, {_select(self.link_columns(added))} FROM t", t=Anyhow(named))

    @property
    def _key_type(self) -> str:
        return self.key.type if self.key else INTEGER

    def _named(self, steps: Steps, rows: Table, kept: Sequence[str]) -> Table:
        if self.key:
            select = ", ".join([ROW, f"{identifier(self.key.name)} AS {_KEY}", *kept])
            return steps.step(f"SELECT {select} FROM t", t=Anyhow(rows))
        counted = steps.number(
            steps.step(f"SELECT {', '.join([f'{ROW} AS {_ID}', *kept])} FROM t", t=Anyhow(rows)), _ID
        )
        before = [sum(source.rows for source in self.sources[:n]) for n in range(len(self.sources))]
        number = f"{ROW} - {before}[{_ID} // {ROWS_PER_SOURCE} + 1]"
        return steps.step(
            f"SELECT * EXCLUDE ({ROW}, {_ID}), {_ID} AS {ROW}, {number} AS {_KEY} FROM t", t=Anyhow(counted)
        )


def _select(columns: Mapping[Column, str]) -> str:
    return ", ".join(f"CAST({sql} AS {kind}) AS {identifier(name)}" for (name, kind), sql in columns.items())
