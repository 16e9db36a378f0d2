"""A reference that is prepared once, and in which records are then looked up, each on its own.

The weights, the passes and how common each value is all come from the reference, so no record that is looked up
changes the verdict on another.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.blocking import Limits, Pass, with_keys
from dfarchitect.matching.comparison import COLLEAGUES, HOUSEHOLD, Comparison, Key
from dfarchitect.matching.comparisons.words import word_weight
from dfarchitect.matching.model import Model, Scorer
from dfarchitect.matching.pair_tables import all_of
from dfarchitect.matching.probabilistic import MatchOptions, match
from dfarchitect.matching.records import CONTENT, Comparisons
from dfarchitect.matching.sources import Source

_SHARE_ON_FILE = 0.5
"""What is assumed before any evidence. How many duplicates the reference has itself says nothing of this."""
_ROWS_SHARING_A_WORD = 100


def _for_looking_up(model: Model) -> Model:
    """Training caps housemates and colleagues by the duplicates, of which a clean reference has none.

    So a housemate is taken to be on file at least as often as the person is.
    """
    rate = _SHARE_ON_FILE / 2  # A model counts pairs for each record, and a pair has two.
    relations = {
        name: one.model_copy(update={"pairs_per_record": max(one.pairs_per_record, rate)})
        for name, one in model.relations.items()
        if name in (HOUSEHOLD, COLLEAGUES)
    }
    return model.model_copy(update={"duplicate_pairs_per_record": rate, "relations": model.relations | relations})


class Reference:
    def __init__(
        self,
        steps: Steps,
        comparisons: Comparisons,
        rows: Table,
        model: Model | None,
        progress: Callable[[float], None],
    ) -> None:
        """The ids of `rows` run from 1."""
        self._steps, self._comparisons = steps, comparisons
        options = MatchOptions(model=model, for_review=True)
        found = match(steps, comparisons, rows, [Source("reference", rows.rows)], options, progress)
        assert found.comparer is not None
        self._comparer, self._kept_apart = found.comparer, found.kept_apart
        records = found.comparer.records
        self._scorer = Scorer(_for_looking_up(found.model), comparisons.factors, {}, 2, found.different)
        self._words = [(one, *self._count_words(one, records)) for one in comparisons.all if one.refined]
        self._passes = self._steady(found.blocking)
        most = [most for _, most in self._passes]
        self._index = steps.step(
            f"FROM t QUALIFY count(*) OVER (PARTITION BY block) <= ({most}::BIGINT[])[pass + 1]",
            t=ByKey(self._blocks(records), ["block"]),
        )

    def look_up(self, rows: Table, least_probability: float) -> Table:
        """The likely pairs: `asked` and `on_file` are row ids, beside `weight`, `probability` and `kept_apart`."""
        steps = self._steps
        # Negative ids keep the rows apart from the reference's, and leave the hash of their content alike.
        new = steps.step(f"SELECT * REPLACE (-{ROW} AS {ROW}) FROM t", t=Anyhow(rows))
        new = self._comparisons.prepare_each(steps, new)
        for comparison, counts, texts in self._words:
            new = self._weigh_words(comparison, new, counts, texts)
        pairs = steps.step(
            """SELECT DISTINCT kept.member AS one, new.member AS other, 1::UBIGINT AS passes
               FROM kept JOIN new USING (block)""",
            kept=Anyhow(self._index),
            new=Whole(self._blocks(new)),
        )
        # A pair may have been found in several parts of the index.
        pairs = steps.step("SELECT DISTINCT * FROM t", t=ByKey(pairs, ["other"]))
        touched = steps.step(
            f"FROM t WHERE {ROW} IN (SELECT one FROM pairs)", t=Anyhow(self._comparer.records), pairs=Whole(pairs)
        )
        records = all_of(steps, touched, new)
        compared = replace(self._comparer, records=records).compare(pairs)
        allowed = f"(SELECT * REPLACE ({self._kept_apart} AS kept_apart) FROM t WHERE NOT vetoed)"
        return steps.step(
            f"""SELECT -other AS asked, one AS on_file, weight, probability, kept_apart
                FROM {self._scorer.scored(allowed, least_probability)}
                WHERE probability >= {least_probability} AND evidence > 0""",
            t=Anyhow(compared),
        )

    def _steady(self, passes: Sequence[Pass]) -> list[tuple[tuple[Key, ...], int]]:
        """Each pass's keys, and the most records of a block that is worth comparing.

        Which of its words are rarest would change with a new record, so the beginnings of all of them stand in.
        """

        def steady(key: Key) -> Key:
            for comparison, _, _ in self._words:
                if any(re.search(rf"{comparison.prefix}{name}\b", key.value) for name in comparison.refined):
                    starts = comparison.own("list_distinct(list_transform(@words, lambda word: left(word, 4)))")
                    return Key("word", starts, (), 0, is_list=True)
            return key

        found: dict[tuple[Key, ...], int] = {(Key("content", CONTENT, (), 0),): self._comparer.records.rows}
        for one in passes:
            keys = tuple(dict.fromkeys(map(steady, one.keys)))
            most = _ROWS_SHARING_A_WORD if keys != one.keys else Limits.block_rows
            found[keys] = most if keys else self._comparer.records.rows
        return list(found.items())

    def _blocks(self, records: Table) -> Table:
        selects = []
        for number, (keys, _) in enumerate(self._passes):
            keyed, parts = with_keys("t", keys)
            select = f"{ROW} AS member, {number} AS pass, hash({', '.join([str(number), *parts])}) AS block"
            selects.append(f"SELECT {select} FROM {keyed}")
        return self._steps.step(" UNION ALL ".join(selects), t=Anyhow(records))

    def _count_words(self, comparison: Comparison, records: Table) -> tuple[Table, int]:
        """In how many of the reference's different texts each word is, and how many of those there are."""
        steps, text = self._steps, comparison.own("@text")
        texts = steps.step(f"SELECT DISTINCT {text} AS text FROM t WHERE {text} IS NOT NULL", t=ByKey(records, [text]))
        words = steps.step("SELECT unnest(list_distinct(string_split(text, ' '))) AS word FROM t", t=Anyhow(texts))
        return steps.step("SELECT word, count(*) AS seen FROM t GROUP BY word", t=ByKey(words, ["word"])), texts.rows

    def _weigh_words(self, comparison: Comparison, new: Table, counts: Table, texts: int) -> Table:
        query = f"""
            FROM t LEFT JOIN (
                SELECT {ROW}, list(word ORDER BY word) AS @words,
                       list((weight / total)::FLOAT ORDER BY word) AS @weights
                FROM (SELECT *, coalesce(seen, 1) AS n, {word_weight(texts)} AS weight,
                             sum(weight) OVER (PARTITION BY {ROW}) AS total
                      FROM (SELECT {ROW}, unnest(list_distinct(string_split(@text, ' '))) AS word FROM t)
                      LEFT JOIN counts USING (word))
                GROUP BY {ROW}
            ) USING ({ROW})"""
        return self._steps.step(comparison.own(query), t=Anyhow(new), counts=Whole(counts))
