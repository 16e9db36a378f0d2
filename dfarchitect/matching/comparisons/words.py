"""Organizations, free text and lists: sets of words or items, in which the rare ones count more."""

from __future__ import annotations

import re
from functools import partial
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
        words = steps.step(
            "SELECT text, word, left(word, 4) AS start FROM (SELECT text, unnest(list_distinct(string_split(text, ' '))) AS word FROM t)",
            t=Anyhow(texts),
        )
        # Counted over different texts, so that a much repeated name does not make its own words common.
        counted = steps.step(
            "SELECT *, count(*) OVER (PARTITION BY word) AS n, count(*) OVER (PARTITION BY start) AS alike FROM t",
            t=ByKey(words, ["start"]),
        )
        weighed = steps.step(
            self.own(
                f"""SELECT text AS @text, list(word ORDER BY word) AS @words,
                       list_transform(list(weight ORDER BY word), lambda w: (w / total)::FLOAT) AS @weights,
                       list_distinct((list(start ORDER BY alike, start) FILTER (alike > 1))[:{_RAREST_WORDS}]) AS @rarest,
                       list_distinct((list(start ORDER BY alike, start) FILTER (alike BETWEEN 2 AND {_FEW_TEXTS}))[:2]) AS @rare,
                       (list(start ORDER BY alike, start) FILTER (alike > 1))[:3] AS @three
                    FROM (SELECT *, round(ln(1 + {texts.rows + 20} / (n + {min(5, texts.rows / 400)})) ** 2 * 1000)::BIGINT AS weight, sum(weight) OVER (PARTITION BY text) AS total FROM t)
                    GROUP BY text, total"""
            ),
            t=ByKey(counted, ["text"]),
        )
        return steps.step(f"FROM t LEFT JOIN w USING ({text})", t=ByKey(records, [text]), w=ByKey(weighed, [text]))

    def terms(self) -> dict[str, str]:
        def share(one: str, other: str) -> str:
            near = """least(length(a), length(b)) >= 3 AND (starts_with(a, b) OR starts_with(b, a)) AND a[1] > '9'
                      OR length(a) > 3 AND jaro_winkler_similarity(a, b) >= 0.9 AND a[1] > '9'"""
            soft = (
                f"WHEN list_bool_or(list_transform({other}.@words, lambda b: {near})) THEN 0.9"
                if self.tolerates_errors
                else ""
            )
            found = f"list_transform({one}.@words, lambda a: CASE WHEN list_contains({other}.@words, a) THEN 1 {soft} ELSE 0 END::FLOAT)"
            return f"""CASE WHEN replace(l.@text, ' ', '') = replace(r.@text, ' ', '') THEN 1
                            WHEN {both("words")} THEN round(list_dot_product({found}, {one}.@weights), 4) END"""

        return {
            "left_share": share("l", "r"),
            "right_share": share("r", "l"),
            "likeness": "sqrt(@left_share * @right_share)",
            "containment": "greatest(@left_share, @right_share)",
        }

    def blocking_keys(self) -> list[Key]:
        own = (self.name,)
        twos = ", ".join(
            f"xor(hash(@three[{a}] || ''), hash(@three[{b}] || '')) * (@three[{b}] IS NOT NULL OR NULL)::UBIGINT"
            for a, b in ((1, 2), (1, 3), (2, 3))
        )
        return [
            Key(self.name, "@text", own, 0.45),
            Key(f"{self.name} word", "@rarest", own, 0.95, is_list=True),
            Key(f"{self.name} rare word", "@rare", own, 0.7, is_list=True),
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
        acronym = "contains(' ' || {0}.@text || ' ', ' ' || {1}.@initials || ' ')"
        levels = [
            Level(
                "another number",
                "l.@digits <> r.@digits AND @likeness >= 0.3 AND @containment < 0.99 AND length(l.@digits || r.@digits) < 7",
                0.002,
                1e-3,
                keeps_apart=True,
            ),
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
