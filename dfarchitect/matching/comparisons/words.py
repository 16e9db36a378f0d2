"""Organizations, free text and lists: sets of words or items, in which the rare ones count more."""

from __future__ import annotations

import re
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from dfarchitect.cleansing.batches import transposed
from dfarchitect.cleansing.knowledge import Results, Values
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, ValueMap
from dfarchitect.engine.table import Table
from dfarchitect.matching.comparison import COLLEAGUES, HOUSEHOLD, SAME_GROUP, Comparison, Factor, Key, Level, both
from qkb.folding import key_of, pieces_of

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

MOST_WORDS = 40
_RAREST_WORDS = 5
_SHORT_NAME_WORDS = 5
_FEW_TEXTS = 20
_ITEM_SEPARATOR = re.compile(r"\*\*|[;|\n]")


class _WordSet(Comparison):
    """Prepares `text` (the words joined), `words`, their `weights`, which sum to 1, and the `rarest` beginnings."""

    tolerates_errors = True

    def texts(self) -> dict[str, str]:
        return {"written": self.mapped_cell(self.kind)}

    def maps(self) -> list[ValueMap]:
        return [
            self.value_map(partial(_words, self.kind), "written", dict.fromkeys(("joined", "numbers", "letters"), ""))
        ]

    def values(self) -> dict[str, str]:
        return {"text": "@joined", "digits": "@numbers", "initials": "@letters"}

    def refine(self, steps: Steps, records: Table) -> Table:
        text = self.own("@text")
        texts = steps.step(f"SELECT DISTINCT {text} AS text FROM t WHERE {text} IS NOT NULL", t=ByKey(records, [text]))
        each_word = "SELECT text, unnest(list_distinct(string_split(text, ' '))) AS word FROM t"
        words = steps.step(f"SELECT *, left(word, 4) AS start FROM ({each_word})", t=Anyhow(texts))
        # Counted over different texts, so that a much repeated name does not make its own words common.
        counted = steps.step(
            "SELECT *, count(*) OVER (PARTITION BY word) AS n, count(*) OVER (PARTITION BY start) AS alike FROM t",
            t=ByKey(words, ["start"]),
        )
        # Inverse document frequency, squared as in a cosine. The additions keep a word that occurs once, as a
        # typing error does, from outweighing the rest. Whole numbers sum alike in any order.
        weight = f"round(1000 * ln(1 + {texts.rows + 20} / (n + {min(5, texts.rows / 400)})) ** 2)::BIGINT"
        by_rarity = "list(start ORDER BY alike, start)"
        query = f"""
            SELECT text AS @text, list(word ORDER BY word) AS @words,
                   list((weight / total)::FLOAT ORDER BY word) AS @weights,
                   ({by_rarity} FILTER (alike > 1))[:{_RAREST_WORDS}] AS @rarest,
                   ({by_rarity} FILTER (alike BETWEEN 2 AND {_FEW_TEXTS}))[:2] AS @rare
            FROM (SELECT *, {weight} AS weight, sum(weight) OVER (PARTITION BY text) AS total FROM t) GROUP BY text"""
        weighed = steps.step(self.own(query), t=ByKey(counted, ["text"]))
        return steps.step(f"FROM t LEFT JOIN w USING ({text})", t=ByKey(records, [text]), w=ByKey(weighed, [text]))

    def terms(self) -> dict[str, str]:
        return {
            "left_share": self._share("l", "r"),
            "right_share": self._share("r", "l"),
            "likeness": "sqrt(@left_share * @right_share)",
            "containment": "greatest(@left_share, @right_share)",
        }

    def _share(self, one: str, other: str) -> str:
        """How much of the weight of one side's words the other side has too."""
        begins = "least(length(a), length(b)) >= 3 AND (starts_with(a, b) OR starts_with(b, a))"
        near = f"a[1] > '9' AND ({begins} OR length(a) > 3 AND jaro_winkler_similarity(a, b) >= 0.9)"
        has_near = (
            f"list_bool_or(list_transform({other}.@words, lambda b: {near}))" if self.tolerates_errors else "false"
        )
        credit = f"CASE WHEN list_contains({other}.@words, a) THEN 1 WHEN {has_near} THEN 0.9 ELSE 0 END::FLOAT"
        share = f"list_dot_product(list_transform({one}.@words, lambda a: {credit}), {one}.@weights)"
        return f"""CASE WHEN replace(l.@text, ' ', '') = replace(r.@text, ' ', '') THEN 1
                        WHEN {both("words")} THEN round({share}, 4) END"""

    def blocking_keys(self) -> list[Key]:
        own = (self.name,)
        twos = ", ".join(f"@rarest[{one}] || ' ' || @rarest[{other}]" for one, other in combinations((1, 2, 3), 2))
        return [
            Key(self.name, "@text", own, 0.45),
            Key(f"{self.name} word", "list_distinct(@rarest)", own, 0.95, is_list=True),
            Key(f"{self.name} rare word", "list_distinct(@rare)", own, 0.7, is_list=True),
            Key(f"{self.name} two words", f"list_distinct([{twos}])", own, 0.8, is_list=True),
        ]

    def identity(self) -> str:
        return "@text"

    def similarity(self) -> str:
        return "@likeness"


class OrganizationComparison(_WordSet):
    kind = "organization"

    def identifies(self) -> bool:
        return True

    def factors(self) -> list[Factor]:
        # Alder Health Center and Birch Health Center share much, but not what names them.
        are_short = f"greatest(len(l.@words), len(r.@words)) <= {_SHORT_NAME_WORDS}"
        # Longer numbers are postal codes and the like, which one record may just have left out.
        other_number = "l.@digits <> r.@digits AND length(l.@digits || r.@digits) < 7 AND @containment < 0.99"
        acronym = "contains(' ' || {0}.@text || ' ', ' ' || {1}.@initials || ' ')"
        levels = [
            Level("another number", f"{other_number} AND @likeness >= 0.3", 0.002, 1e-3, keeps_apart=True),
            Level("same", "@likeness >= 0.999", 0.45, 2e-5),
            Level("nearly the same", "@likeness >= 0.85", 0.14, 3e-5),
            Level("each has a word of its own", f"@likeness >= 0.4 AND @containment < 0.8 AND {are_short}", 0.04, 2e-3),
            Level("most words", "@likeness >= 0.7", 0.11, 1e-4),
            Level("one within the other", "@containment >= 0.88", 0.07, 3e-4),
            Level("over half the words", "@likeness >= 0.55", 0.06, 4e-4),
            Level("acronym", f"{acronym.format('l', 'r')} OR {acronym.format('r', 'l')}", 0.01, 2e-4),
            Level("some words", "@likeness >= 0.4", 0.05, 2e-3),
            Level("few words", "@likeness >= 0.2", 0.05, 0.02),
            Level("different", "", 0.04, 0.97),
        ]
        return [Factor(self.name, both("text"), levels, {SAME_GROUP: 1, COLLEAGUES: 1})]


class TextComparison(OrganizationComparison):
    kind = "text"

    def identifies(self) -> bool:
        return not any(other.identifies() for other in self.others if other.kind != self.kind)


class ListComparison(_WordSet):
    kind = "list"
    tolerates_errors = False

    def factors(self) -> list[Factor]:
        levels = [
            Level("most items", "@likeness >= 0.7", 0.4, 0.005),
            Level("some items", "@likeness >= 0.25", 0.2, 0.02),
            Level("an item", "@likeness > 0", 0.1, 0.04),
            Level("different", "", 0.3, 0.93),
        ]
        return [Factor(self.name, both("text"), levels, {SAME_GROUP: 0.5, COLLEAGUES: 0.3, HOUSEHOLD: 0.3})]

    def blocking_keys(self) -> list[Key]:
        return [Key(f"{self.name} item", "@words[:8]", (self.name,), 0.5, is_list=True)]


def _words(kind: str, kb: KnowledgeBase, values: Values) -> Results:
    rows = []
    for value in values:
        if kind == "list":
            items = _ITEM_SEPARATOR.split(value or "")
            words = sorted({key_of(item) for item in (items if len(items) > 1 else items[0].split(","))} - {""})
        elif kind == "organization" and (key := kb["organization"].match_key(value, 95)) and len(key) > 1:
            words = f"{key[0]} {key[1]}".split()
        else:
            words = pieces_of(value or "")
        words = words[:MOST_WORDS]
        digits = " ".join(sorted(filter(str.isdigit, words)))
        initials = "".join(word[0] for word in words if word.isalpha() and word not in ("OF", "FOR", "AT"))
        rows.append((" ".join(words) or None, digits or None, initials if len(initials) > 2 else None))
    return transposed(rows)
