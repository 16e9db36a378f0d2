"""Counts the words and the word patterns of a column, as a definition of the knowledge base reads them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from dfarchitect.cleansing.knowledge import Knowledge, Work, with_definition
from dfarchitect.columns import BOOLEAN, INTEGER, NUMBER, Column, Columns
from dfarchitect.engine.sql import as_text, identifier, literal
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, ValueMap
from dfarchitect.engine.table import ROW, Table
from dfarchitect.profiling.frequencies import rows_with_values
from dfarchitect.profiling.percentages import percent_sql
from dfarchitect.profiling.word_reading import BETWEEN_HALVES, BETWEEN_PARTS, explain, identity_of, read_words
from dfarchitect.relational.choosing import among

_COUNTS = (Column("count", INTEGER), Column("percent", NUMBER), Column("distinct", INTEGER))
_WORD = (Column("word"), Column("class"), Column("meaning"), Column("known", BOOLEAN))
_PATTERN = (Column("pattern"), Column("handled", BOOLEAN), Column("reason"))
WORD_COLUMNS = (*_WORD, *_COUNTS, Column("standard"), Column("example"))
PATTERN_COLUMNS = (*_PATTERN, *_COUNTS, Column("example"), Column("tokens"), Column("classes"))

_READ = (*_PATTERN, Column("terms", "VARCHAR[]"))
_EACH_TERM = f"(SELECT {ROW}, value, n, unnest(terms) AS term FROM t)"
_COMMONEST = "min((-n, value))"
_IDENTITY, _SPELLING = (f"split_part(term, '{BETWEEN_HALVES}', {n})" for n in (1, 2))


@dataclass(frozen=True)
class Investigation:
    steps: Steps
    table: Table
    column: Column
    knowledge: Knowledge
    definition: str
    punctuation: bool
    """Whether punctuation counts."""
    numbers: bool
    """Whether words without a letter are listed."""

    def read(self) -> Table:
        """A row for each distinct `value`: its first row's id, `n` rows, and what the definition makes of it."""
        parts = self.steps.step(
            f"SELECT {as_text(self.column)} AS value, min({ROW}) AS first, count(*) AS n FROM t GROUP BY 1",
            t=Anyhow(self.table),
        )
        values = self.steps.step(
            f"SELECT min(first) AS {ROW}, value, sum(n)::BIGINT AS n FROM t GROUP BY value", t=ByKey(parts, ["value"])
        )
        work = partial(read_words, self.punctuation, self.numbers)
        return self.steps.map_distinct(values, [self._map(work, "value", _READ)])

    def words(self, read: Table, only: str = "true") -> Table:
        """`only` is a condition on `known`."""
        found = self.steps.step(
            f"SELECT {_IDENTITY} AS identity, {_SPELLING} AS spelling, value, n FROM {_EACH_TERM}", t=Anyhow(read)
        )
        counted = self.steps.step(
            f"""WITH spellings AS (
                    SELECT identity, spelling, sum(n) AS count, count(*) AS "distinct", {_COMMONEST} AS best
                    FROM t GROUP BY identity, spelling
                ), words AS (
                    SELECT identity, min((-count, spelling))[2] AS spelling, sum(count) AS count,
                           sum("distinct") AS "distinct", min(best)[2] AS example
                    FROM spellings GROUP BY identity
                )
                SELECT *, {_part("spelling", 1)} AS word, {_part("spelling", 2)} AS standard,
                       {_part("identity", 2)} AS class, {_part("identity", 3)} AS meaning,
                       {_part("identity", 4)} = 'true' AS known
                FROM words WHERE {only}""",
            t=ByKey(found, ["identity"]),
        )
        return self._listed(counted, "count DESC, identity", WORD_COLUMNS)

    def patterns(self, read: Table) -> Table:
        counted = self.steps.step(
            f"""SELECT min({ROW}) AS {ROW}, pattern, handled, reason, sum(n) AS count, count(*) AS "distinct",
                       {_COMMONEST}[2] AS example
                FROM t GROUP BY pattern, handled, reason""",
            t=ByKey(read, ["pattern"]),
        )
        explanations = self._map(partial(explain, self.punctuation), "example", PATTERN_COLUMNS[-2:])
        explained = self.steps.map_distinct(counted, [explanations])
        return self._listed(explained, "count DESC, pattern, handled, reason", PATTERN_COLUMNS)

    def rows_of_word(self, row: Mapping[str, str | None], *, first_only: bool) -> Table:
        word, kind, meaning, known = (row[name] or "" for name, _ in _WORD)
        identity = literal(identity_of(word, kind, meaning, known == "true", self.punctuation))
        return self._rows(f"SELECT {ROW}, value FROM {_EACH_TERM} WHERE {_IDENTITY} = {identity}", first_only)

    def rows_of_pattern(self, row: Mapping[str, str | None], *, first_only: bool) -> Table:
        same = (f"coalesce({name}::VARCHAR, '') = {literal(row[name] or '')}" for name, _ in _PATTERN)
        return self._rows(f"SELECT {ROW}, value FROM t WHERE {' AND '.join(same)}", first_only)

    def _rows(self, query: str, first_only: bool) -> Table:
        found = self.steps.step(query, t=Anyhow(self.read()))
        if first_only:
            return among(self.steps, self.table, found)
        return rows_with_values(self.steps, self.table, self.column, found, as_text)

    def _map(self, work: Work, column: str, outputs: Columns) -> ValueMap:
        return self.knowledge.value_map(partial(with_definition, work, self.definition, {}), [column], outputs)

    def _listed(self, counted: Table, order: str, columns: Columns) -> Table:
        percent = percent_sql("count", self.table.rows)
        cells = (
            f"CAST({percent if name == 'percent' else identifier(name)} AS {kind}) AS {identifier(name)}"
            for name, kind in columns
        )
        return self.steps.step(f"SELECT {ROW}, {', '.join(cells)} FROM t", t=Anyhow(self.steps.number(counted, order)))


def _part(text: str, n: int) -> str:
    return f"nullif(split_part({text}, '{BETWEEN_PARTS}', {n}), '')"
