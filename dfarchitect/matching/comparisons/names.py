"""A person's name, from one column or several."""

from __future__ import annotations

from dfarchitect.engine.sql import literal
from dfarchitect.engine.steps import ValueMap
from dfarchitect.matching.comparison import (
    COLLEAGUES,
    HOUSEHOLD,
    NAMESAKES,
    Comparison,
    Factor,
    Key,
    Level,
    both,
    first_of,
)
from dfarchitect.matching.comparisons.name_reading import (
    TRAITS,
    family_names,
    given_names,
    middle_names,
    suffixes,
    whole_names,
)
from dfarchitect.matching.likeness import edit_similarity, one_edit


class NameComparison(Comparison):
    kind = "name"

    def texts(self) -> dict[str, str]:
        texts = {part: self.mapped_cell(part) for part in ("full_name", "given_name", "middle_name", "name_suffix")}
        texts = {part: text for part, text in texts.items() if self.holds(part)}
        if self.holds("family_name"):
            # Most family names are one plain word, which needs no Python.
            texts["family_name"] = self.mapped_cell("family_name")
            is_word = "regexp_full_match(@family_name, '[A-Za-z]+')"
            texts["family_phrase"] = f"CASE WHEN NOT {is_word} THEN @family_name END"
        return texts

    def maps(self) -> list[ValueMap]:
        def outputs(prefix: str, *parts: str, traits: bool = False) -> dict[str, str]:
            kinds = {**dict.fromkeys(parts, ""), "generation": "TINYINT", **(TRAITS if traits else {})}
            return {f"{prefix}_{part}": kind for part, kind in kinds.items()}

        possible = {
            "full_name": (whole_names, "full_name", outputs("whole", "given", "middle", "family", traits=True)),
            "given_name": (given_names, "given_name", outputs("own", "given", "middle", traits=True)),
            "family_name": (family_names, "family_phrase", outputs("phrase", "family")),
            "middle_name": (middle_names, "middle_name", {"middle_folded": ""}),
            "name_suffix": (suffixes, "name_suffix", outputs("suffix")),
        }
        return [self.value_map(work, text, added) for part, (work, text, added) in possible.items() if self.holds(part)]

    def values(self) -> dict[str, str]:
        def found(*sources: tuple[str, str], kind: str = "VARCHAR") -> str:
            return f"CAST({first_of(*(value for part, value in sources if self.holds(part)))} AS {kind})"

        def trait(name: str) -> str:
            own = "CASE WHEN @own_given IS NOT NULL THEN @own_{} END"
            whole = "CASE WHEN @own_given IS NULL THEN @whole_{} END" if self.holds("given_name") else "@whole_{}"
            return found(("given_name", own.format(name)), ("full_name", whole.format(name)), kind=TRAITS[name])

        nothing = ", ".join(literal(text.upper()) for text in sorted(self.knowledge.load().placeholders))
        family = f"""CASE WHEN @family_phrase IS NOT NULL THEN @phrase_family
                          WHEN upper(@family_name) NOT IN ({nothing}) THEN upper(@family_name) END"""
        sources = {"name_suffix": "suffix", "family_name": "phrase", "given_name": "own", "full_name": "whole"}
        return {
            "given": found(("given_name", "@own_given"), ("full_name", "@whole_given")),
            "family": found(("family_name", family), ("full_name", "nullif(@whole_family, @given)")),
            "middle": found(
                ("middle_name", "@middle_folded"), ("given_name", "@own_middle"), ("full_name", "@whole_middle")
            ),
            "generation": found(*((part, f"@{s}_generation") for part, s in sources.items()), kind="TINYINT"),
            **{name: trait(name) for name in TRAITS},
        }

    def terms(self) -> dict[str, str]:
        # Of two records with the names the other way round, the one whose given name is less usual is turned.
        return {
            "swapped": """l.@given IS DISTINCT FROM r.@given AND l.@family IS DISTINCT FROM r.@family
                          AND coalesce(l.@given = r.@family OR l.@family = r.@given, false)""",
            "turn_left": """@swapped AND (coalesce(l.@common, false), coalesce(l.@given, ''))
                                       < (coalesce(r.@common, false), coalesce(r.@given, ''))""",
            "g1": "CASE WHEN @turn_left THEN l.@family ELSE l.@given END",
            "f1": "CASE WHEN @turn_left THEN l.@given ELSE l.@family END",
            "g2": "CASE WHEN @swapped AND NOT @turn_left THEN r.@family ELSE r.@given END",
            "f2": "CASE WHEN @swapped AND NOT @turn_left THEN r.@given ELSE r.@family END",
            "nicknames": "CASE WHEN @g1 <> @g2 AND NOT @swapped THEN list_has_any(l.@formal, r.@formal) END",
            "alike": "coalesce((@g1 = @g2 OR @nicknames) AND @f1 = @f2, false)",
            "spelt_out": "coalesce(length(@g1) > 1 AND length(@g2) > 1, false)",
            "in_full": "@spelt_out AND coalesce(length(@f1) > 1 AND length(@f2) > 1, false)",
        }

    def factors(self) -> list[Factor]:
        starts = "(starts_with(@g1, @g2) OR starts_with(@g2, @g1))"
        shorter = "least(length(@g1), length(@g2))"
        near = one_edit("@g1", "@g2", 2)
        known = "l.@formal IS NOT NULL AND r.@formal IS NOT NULL AND NOT @swapped"
        titled_apart = "(l.@sex * r.@sex < -1 OR l.@title * r.@title < 0) AND NOT @swapped"
        feminine = "ends_with(@g1, 'A') <> ends_with(@g2, 'A') AND rtrim(@g1, 'AO') = rtrim(@g2, 'AO')"
        rhymes = f"{known} AND @g1[2:] = @g2[2:]"
        # A mistyped short name is often some other name by chance.
        two_names = f"{known} AND ({shorter} > 4 OR l.@common AND r.@common)"
        second_differs = f"CASE WHEN l.@middle[1] <> r.@middle[1] THEN {_NO_MIDDLE_FITS} ELSE false END"
        run_together = "CASE WHEN {1}.@middle IS NOT NULL THEN @g{0} || {1}.@middle = @g{2} END"  # Mary Ann and Maryann
        has_middle = self.holds("full_name", "middle_name")
        given = [
            Level("another title", titled_apart, 0.002, 0.01, keeps_apart=True),
            # A second given name is rare in a column of given names, and gets no factor of its own.
            *[Level("another second name", f"@g1 = @g2 AND {second_differs}", 0.001, 1e-4, keeps_apart=True)]
            * (not has_middle),
            Level("same", f"@g1 = @g2 OR {self._umlauts('@g1', '@g2')}", 0.75, 0.004, "given", counted_as="@g1"),
            Level(
                "nickname",
                f"@nicknames OR {run_together.format(1, 'l', 2)} OR {run_together.format(2, 'r', 1)}",
                0.06,
                0.003,
            ),
            Level("initial", f"{shorter} = 1 AND {starts}", 0.04, 0.003),
            Level(
                "other gender",
                f"NOT @swapped AND l.@sex * r.@sex < 0 OR {known} AND {shorter} > 4 AND {feminine}",
                0.005,
                0.3,
                keeps_apart=True,
            ),
            Level(
                "another name, spelt alike",
                f"(l.@common AND r.@common AND NOT @swapped AND {shorter} < 6 OR {rhymes}) AND {near}",
                0.01,
                0.002,
                keeps_apart=True,
            ),
            Level("typing error", f"{starts} OR {near}", 0.09, 0.001),
            Level("middle name", f"{_is_middle('@g1', 'r')} OR {_is_middle('@g2', 'l')}", 0.005, 0.001),
            Level("similar", f"NOT ({two_names}) AND strlen(@g1) = length(@g1) AND {_SIMILAR_GIVEN}", 0.025, 0.006),
            Level("different", "", 0.015, 0.68, keeps_apart=True),
        ]
        within = "contains(' ' || {} || ' ', ' ' || {} || ' ')"
        family = [
            Level("same", f"@f1 = @f2 OR {self._umlauts('@f1', '@f2')}", 0.82, 0.002, "family", counted_as="@f1"),
            Level("typing error", one_edit("@f1", "@f2"), 0.09, 0.0005),
            Level(
                "one of two",
                f"""(contains(@f1, ' ') OR contains(@f2, ' ')) AND ({within.format("@f1", "@f2")}
                    OR {within.format("@f2", "@f1")} OR replace(@f1, ' ', '') = replace(@f2, ' ', ''))
                    OR {_is_middle("@f1", "r")} OR {_is_middle("@f2", "l")}""",
                0.02,
                0.0003,
            ),
            Level("similar", "jaro_winkler_similarity(@f1, @f2) >= 0.86", 0.03, 0.002),
            # Colleagues share a firm, an address, a phone and now and then a given name.
            Level("different", "", 0.04, 0.995, keeps_apart=self.name == "name" and bool(self.other("organization"))),
        ]
        middle = [
            Level("same", "l.@middle = r.@middle AND length(l.@middle) > 1", 0.45, 0.01),
            Level("same initial", "left(l.@middle, 1) = left(r.@middle, 1)", 0.5, 0.08),
            Level("in part", f"NOT {second_differs}", 0.02, 0.02),
            Level("different", "", 0.03, 0.89, keeps_apart=True),
        ]
        personal = self.agreement_of("date", "email")
        return [
            Factor(
                self._named("given name"),
                f"@g1 IS NOT NULL AND @g2 IS NOT NULL OR {titled_apart}",
                given,
                {HOUSEHOLD: 0.005, NAMESAKES: 1},
                excuse=self._one_mailbox(),
            ),
            *[Factor(self._named("middle name"), both("middle"), middle, {HOUSEHOLD: 0.02}, excuse=personal)]
            * has_middle,
            Factor(
                self._named("family name"),
                "@f1 IS NOT NULL AND @f2 IS NOT NULL",
                family,
                {HOUSEHOLD: 0.8, COLLEAGUES: 0.02, NAMESAKES: 1},
                excuse=personal,
            ),
        ]

    def _one_mailbox(self) -> str:
        """Whether given names are spelt much alike and share an e-mail address that is named after one of them."""
        if not (email := self.other("email")):
            return "false"
        user = email.own("upper(split_part(l.@v0, '@', 1))")
        named = f"contains({user}, @g1) OR contains({user}, @g2) OR starts_with({user}, @g1[1])"
        alike = f"coalesce(l.@sex * r.@sex >= 0, true) AND {_SIMILAR_GIVEN} AND ({named})"
        return f"CASE WHEN @g1 <> @g2 AND {self.agreement_of('email')} THEN {alike} END"

    def _umlauts(self, one: str, other: str) -> str:
        """Whether they differ only as Müller and Mueller do, which is no typing error outside English."""
        if self.knowledge.locale != "neutral":
            return "false"
        plain = "replace(replace(replace({}, 'AE', 'A'), 'OE', 'O'), 'UE', 'U')"
        return f"{one}[1] = {other}[1] AND length({one}) > 3 AND {plain.format(one)} = {plain.format(other)}"

    def blocking_keys(self) -> list[Key]:
        given_name, family_name = self._named("given name"), self._named("family name")
        given, family = (
            Key(given_name, "@given", (given_name,), 0.76),
            Key(family_name, "@family", (family_name,), 0.82),
        )
        either_order = "CASE WHEN @given IS NOT NULL AND @family IS NOT NULL THEN xor(hash(@given), hash(@family)) END"
        return [
            given,
            given.first(1, 0.88),
            family,
            family.first(3, 0.88),
            family.first(1, 0.93),
            Key(self.name, either_order, (given_name, family_name), 0.82, is_hash=True),
        ]

    def identity(self) -> str:
        return "nullif(concat_ws(' ', @given, @middle, @family), '') || coalesce(' ' || @generation, '')"

    def similarity(self) -> str:
        """The mean of the given and the family name, and of the middle names where they conflict or are all."""

        def part(one: str, other: str, cases: str) -> str:
            return f"""CASE WHEN {one} IS NULL AND {other} IS NULL THEN NULL WHEN {one} = {other} THEN 1
                            WHEN {one} IS NULL OR {other} IS NULL THEN 0 {cases}
                            ELSE list_filter([{edit_similarity(one, other)}, 0], lambda n: n >= 0.5 OR n = 0)[1] END"""

        initial = "WHEN {0} = left({1}, 1) OR {1} = left({0}, 1) THEN 0.8"
        # Mark and Mary are one letter apart, and two people.
        given = f"""WHEN @nicknames THEN 0.9 {initial.format("@g1", "@g2")}
                    WHEN NOT @swapped AND l.@sex * r.@sex < 0 THEN 0
                    WHEN NOT @swapped AND l.@common AND r.@common
                    THEN CASE WHEN {one_edit("@g1", "@g2", 2)} THEN 0.5 ELSE 0 END"""
        one_of_two = "WHEN list_has_all(string_split({}, ' '), string_split({}, ' ')) THEN 0.8"
        family = f"{one_of_two.format('@f1', '@f2')} {one_of_two.format('@f2', '@f1')}"
        middle = part("l.@middle", "r.@middle", initial.format("l.@middle", "r.@middle"))
        counts = "coalesce(@g1, @g2, @f1, @f2) IS NULL OR left(l.@middle, 1) <> left(r.@middle, 1)"
        parts = [part("@g1", "@g2", given), part("@f1", "@f2", family), f"CASE WHEN {counts} THEN {middle} END"]
        return f"coalesce(list_avg([{', '.join(parts)}]), 0)"

    def identifies(self) -> bool:
        return True

    def veto(self) -> str:
        return "@generation"

    def _named(self, part: str) -> str:
        return part if self.name == "name" else f"{self.name} {part}"


_SIMILAR_GIVEN = "greatest(jaro_winkler_similarity(@g1, @g2), jaro_similarity(@g1, @g2) + 0.05) >= 0.8"
_NO_MIDDLE_FITS = """NOT contains(' ' || l.@middle, ' ' || r.@middle[1])
    AND NOT contains(' ' || r.@middle, ' ' || l.@middle[1])
    AND (least(length(l.@middle), length(r.@middle)) < 3 OR damerau_levenshtein(l.@middle, r.@middle) > 1)"""


def _is_middle(name: str, side: str) -> str:
    return f"CASE WHEN {side}.@middle IS NOT NULL THEN list_contains(string_split({side}.@middle, ' '), {name}) END"
