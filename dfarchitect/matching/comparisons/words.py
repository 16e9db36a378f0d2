"""Organizations, free text and lists: sets of words or items, in which the rare ones count more."""

from __future__ import annotations

from functools import partial
from itertools import combinations

from dfarchitect.engine.steps import Anyhow, ByKey, Steps, ValueMap
from dfarchitect.engine.table import Table
from dfarchitect.matching.comparison import COLLEAGUES, HOUSEHOLD, SAME_GROUP, Comparison, Factor, Key, Level, both
from dfarchitect.matching.comparisons.word_reading import SHORT_NAME_WORDS, read_words

_RAREST_WORDS = 5
_FEW_TEXTS = 20
_MODEL_NAME_WORDS = 10
_LACKED = 2


def word_weight(texts: int) -> str:
    """SQL for the weight of a word that is in `n` of that many texts."""
    # Inverse document frequency, squared as in a cosine. The additions keep a word that occurs once, as a
    # typing error does, from outweighing the rest. Whole numbers sum alike in any order.
    return f"round(1000 * ln(1 + {texts + 20} / (n + {min(5, texts / 400)})) ** 2)::BIGINT"


class _WordSet(Comparison):
    """Prepares `text` (the words joined), `words`, their `weights`, which sum to 1, and the `rarest` beginnings."""

    tolerates_errors = True
    refined = ("words", "weights", "rarest", "rare", "ending")

    def texts(self) -> dict[str, str]:
        return {"written": self.mapped_cell(self.kind)}

    def maps(self) -> list[ValueMap]:
        return [
            self.value_map(
                partial(read_words, self.kind), "written", dict.fromkeys(("joined", "numbers", "letters"), "")
            )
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
        weight = word_weight(texts.rows)
        by_rarity = "list(start ORDER BY alike, start)"
        query = f"""
            SELECT text AS @text, list(word ORDER BY word) AS @words,
                   list((weight / total)::FLOAT ORDER BY word) AS @weights,
                   ({by_rarity} FILTER (alike > 1))[:{_RAREST_WORDS}] AS @rarest,
                   ({by_rarity} FILTER (alike BETWEEN 2 AND {_FEW_TEXTS}))[:2] AS @rare,
                   right(first(word ORDER BY n, word), 4) AS @ending
            FROM (SELECT *, {weight} AS weight, sum(weight) OVER (PARTITION BY text) AS total FROM t) GROUP BY text"""
        weighed = steps.step(self.own(query), t=ByKey(counted, ["text"]))
        return steps.step(f"FROM t LEFT JOIN w USING ({text})", t=ByKey(records, [text]), w=ByKey(weighed, [text]))

    def terms(self) -> dict[str, str]:
        shared = "len(list_intersect(l.@words, r.@words))" if self.tolerates_errors else "0"
        return {
            "one_spelling": "replace(l.@text, ' ', '') = replace(r.@text, ' ', '')",
            "fewer_words": "least(len(l.@words), len(r.@words))",
            # Looking for mistyped words is dear, and cannot make longer texts with hardly a word in common alike.
            "is_hopeless": f"CASE WHEN @fewer_words > 3 THEN 5 * {shared} < @fewer_words ELSE false END",
            "left_tally": self._tally("l", "r"),
            "right_tally": self._tally("r", "l"),
            "left_share": f"round(@left_tally % {_LACKED}, 4)",
            "right_share": f"round(@right_tally % {_LACKED}, 4)",
            "all_words": f"greatest(@left_tally, @right_tally) < {_LACKED}",
            "likeness": "sqrt(@left_share * @right_share)",
            "containment": "greatest(@left_share, @right_share)",
        }

    def _tally(self, one: str, other: str) -> str:
        """How much of the weight of one side's words the other has too, plus _LACKED for each that it lacks."""
        shorter, gap = "least(length(a), length(b))", "abs(length(a) - length(b))"
        # A word with a typing error, cut short, contracted (Hnos, Ets) or glued to its neighbour keeps one end.
        alike = f"""CASE WHEN ascii(a) <> ascii(b) AND a[-1] <> b[-1] THEN false
            WHEN {shorter} < 3 OR a[1] <= '9' THEN false
            WHEN starts_with(a, b) OR starts_with(b, a) THEN true
            WHEN length(a) > 3 AND jaro_winkler_similarity(a, b) >= 0.91 THEN true
            WHEN {gap} <= 1 THEN greatest(length(a), length(b)) + {gap} > 4 AND damerau_levenshtein(a, b) = 1
            WHEN a[1] = b[1] AND a[-1] = b[-1] AND {shorter} <= 4 THEN {gap} > 3 AND levenshtein(a, b) = {gap}
            ELSE ends_with(b, a) AND contains(replace({one}.@text, ' ', ''), b) END"""
        has_alike = f"list_bool_or(list_transform({other}.@words, lambda b: {alike}))"

        def tally(near: str) -> str:
            credit = f"CASE WHEN list_contains({other}.@words, a) THEN 1 {near} ELSE 0 END::DOUBLE"
            part = f"CASE WHEN c = 0 THEN {_LACKED} ELSE c * {one}.@weights[n] END"
            return f"list_sum(list_transform(list_transform({one}.@words, lambda a: {credit}), lambda c, n: {part}))"

        loose = f"WHEN NOT @is_hopeless THEN {tally(f'WHEN {has_alike} THEN 0.9')}" if self.tolerates_errors else ""
        return f"CASE WHEN @one_spelling THEN 1 WHEN NOT ({both('words')}) THEN NULL {loose} ELSE {tally('')} END"

    def blocking_keys(self) -> list[Key]:
        own, start = (self.name,), {"start": 0.96}
        twos = ", ".join(f"@rarest[{one}] || ' ' || @rarest[{other}]" for one, other in combinations((1, 2, 3), 2))
        return [
            Key(self.name, "@text", own, 0.45, errors=start),
            Key(f"{self.name} word", "list_distinct(@rarest)", own, 0.95, errors=start, is_list=True),
            Key(f"{self.name} rare word", "list_distinct(@rare)", own, 0.7, errors=start, is_list=True),
            Key(f"{self.name} two words", f"list_distinct([{twos}])", own, 0.8, errors=start, is_list=True),
            Key(f"{self.name} ending", "@ending", own, 0.7, errors={"ending": 0.85}),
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
        are_short = f"greatest(len(l.@words), len(r.@words)) <= {SHORT_NAME_WORDS}"
        lacks = "NOT list_has_all(string_split({}.@digits, ' '), string_split({}.@digits, ' '))"
        other_number = f"l.@digits <> r.@digits AND {lacks.format('l', 'r')} AND {lacks.format('r', 'l')}"
        other_number += " AND NOT @one_spelling"
        # Alder Health Center and Birch Health Center share much, but not what names them.
        are_models = f"{both('digits')} AND greatest(len(l.@words), len(r.@words)) <= {_MODEL_NAME_WORDS}"
        are_names = f"({are_short} OR {are_models})" if self.kind == "text" else are_short
        own_words = f"{are_names} AND least(@left_tally, @right_tally) >= {_LACKED} AND @likeness >= 0.2"
        acronym = "contains(' ' || {0}.@text || ' ', ' ' || {1}.@initials || ' ')"
        # A chain's name is so common that it weighs next to nothing beside a branch's number.
        one_chain = f"{are_short} AND split_part(l.@text, ' ', 1) = split_part(r.@text, ' ', 1)"
        levels = [
            Level(
                "another number", f"{other_number} AND (@likeness >= 0.3 OR {one_chain})", 0.002, 1e-3, keeps_apart=True
            ),
            Level("same", "@likeness >= 0.999", 0.45, 2e-5),
            Level("each has a word of its own", f"{own_words} AND @containment < 0.6", 0.02, 0.01, keeps_apart=True),
            Level("each has a lesser word of its own", own_words, 0.03, 7e-3),
            Level("a common word more", f"{are_short} AND NOT @all_words AND @likeness >= 0.85", 0.04, 3e-4),
            Level("a word more", f"{are_short} AND NOT @all_words AND @likeness >= 0.4", 0.08, 2e-3),
            Level("nearly the same", "@likeness >= 0.85", 0.14, 3e-5),
            Level("most words", "@likeness >= 0.7", 0.11, 1e-4),
            Level("one within the other", "@containment >= 0.88", 0.07, 3e-4),
            Level("over half the words", "@likeness >= 0.55", 0.06, 4e-4),
            Level("acronym", f"{acronym.format('l', 'r')} OR {acronym.format('r', 'l')}", 0.01, 2e-4),
            Level("some words", "@likeness >= 0.4", 0.05, 2e-3),
            Level("few words", "@likeness >= 0.2", 0.05, 0.02),
            Level("different", "", 0.04, 0.97),
        ]
        # People are told apart by their own names, whatever their firms are called.
        shared_contact = f"NOT coalesce({other_number}, false) AND {self.agreement_of('phone', 'email')}"
        is_one_of_several = self.kind == "text" and sum(other.kind == "text" for other in self.others) > 1
        excuse = "true" if self.other("name") or not self.identifies() else shared_contact
        if is_one_of_several and self.identifies():
            excuse = f"NOT coalesce({other_number}, false)"
        return [Factor(self.name, both("text"), levels, {SAME_GROUP: 1, COLLEAGUES: 1}, excuse=excuse)]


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
