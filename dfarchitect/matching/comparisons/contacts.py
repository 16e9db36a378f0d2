"""Phones, e-mail addresses and websites. A record may have several of each."""

import re
from abc import abstractmethod
from itertools import product

from dfarchitect.engine.sql import as_text
from dfarchitect.matching.comparison import (
    COLLEAGUES,
    HOUSEHOLD,
    SAME_GROUP,
    SAME_SITE,
    Comparison,
    Context,
    Factor,
    Key,
    Level,
    first_of,
)
from dfarchitect.matching.likeness import edit_similarity, mistyped_number, one_edit


class _Contact(Comparison):
    agreement = 0.8

    @abstractmethod
    def tidied(self, text: str) -> str: ...

    @property
    def slots(self) -> list[str]:
        return [f"@v{n}" for n in range(len(self.fields))]

    def texts(self) -> dict[str, str]:
        return {f"text{n}": cell for n, cell in enumerate(self.cells(self.kind))}

    def values(self) -> dict[str, str]:
        tidied = [self.tidied(f"@text{n}") for n in range(len(self.fields))]
        # The first slot is filled whenever any is, so that it can be counted and blocked on.
        return {f"v{n}": first_of(*tidied[n:]) for n in range(len(tidied))}

    def identifies(self) -> bool:
        return True

    def terms(self) -> dict[str, str]:
        return {"agrees": self.any_pair("{a} = {b}")}

    def vouches(self) -> str:
        address = None if self.other("name") else self.other("address")
        # A firm's own site may well have many records.
        at_one_site = address.own("@same_place") if address else "false"
        return f"@agrees AND (@v0_sharers <= {self._most_sharers} OR {at_one_site})"

    @property
    def _most_sharers(self) -> int:
        """A value that more records have is a switchboard, a head office's or a stand-in for none."""
        return _MOST_SHARERS_AMONG_PEOPLE if self.other("name") else _MOST_SHARERS_AMONG_FIRMS

    def _is_all_that_links(self) -> str | None:
        """Whether a widely shared value is the only contact of two records at different addresses."""
        address, person = self.other("address"), self.other("name")
        if not address or not (person or self.other("organization")):
            return None
        elsewhere = "NOT @same_place AND (@road > 0 AND @house) IS NOT true AND (@area = 0 OR @road IS NOT NULL)"
        if not person:
            # A branch without a street could be any of those in its town.
            elsewhere += " OR (l.@street IS NULL) <> (r.@street IS NULL) OR @road IS NULL AND l.@postal <> r.@postal"
        vouched = self.agreement_of("phone", "email", "date")
        return f"@v0_sharers > {self._most_sharers} AND ({address.own(elsewhere)}) AND {vouched} IS NOT true"

    def any_pair(self, condition: str) -> str:
        pairs = product(self.slots, repeat=2)
        return " OR ".join(f"({condition.replace('{a}', f'l.{a}').replace('{b}', f'r.{b}')})" for a, b in pairs)

    def blocking_keys(self) -> list[Key]:
        if len(self.slots) == 1:
            return [Key(self.name, "@v0", (self.name,), self.agreement)]
        return [Key(self.name, f"list_distinct([{', '.join(self.slots)}])", (self.name,), self.agreement, is_list=True)]

    def identity(self) -> str:
        return "@v0"

    def similarity(self) -> str:
        """Of the two most alike."""
        return (
            f"greatest({', '.join(self.similarity_of(f'l.{a}', f'r.{b}') for a, b in product(self.slots, repeat=2))})"
        )

    def similarity_of(self, one: str, other: str) -> str:
        return edit_similarity(one, other)


_BOTH = "l.@v0 IS NOT NULL AND r.@v0 IS NOT NULL"
_MOST_SHARERS_AMONG_PEOPLE, _MOST_SHARERS_AMONG_FIRMS = 10, 4
_SHARED_MAILBOXES = (
    *("info", "office", "contact", "sales", "admin", "mail", "hello", "support", "service", "accounts", "reception"),
    *("enquiries", "team", "kontakt", "contacto", "contato", "post", "biuro", "noreply", "none", "noemail"),
)


class PhoneComparison(_Contact):
    kind = "phone"
    agreement = 0.75

    def similarity_of(self, one: str, other: str) -> str:
        local = f"least({one}, {other}) < 10000000 AND {one} % 10000000 = {other} % 10000000"
        slip = one_edit(f"{one}::VARCHAR", f"{other}::VARCHAR")
        return f"CASE WHEN {one} = {other} THEN 1 WHEN {local} THEN 0.9 WHEN {slip} THEN 0.7 ELSE 0 END"

    def texts(self) -> dict[str, str]:
        return {f"text{n}": _digits(as_text(field.column)) for n, field in enumerate(self.fields)}

    def values(self) -> dict[str, str]:
        found = [f"CASE WHEN {self.tidied(f'@text{n}')} IS NOT NULL THEN @text{n} END" for n in range(len(self.fields))]
        whole = {f"whole{n}": first_of(*found[n:]) for n in range(len(found))}
        return whole | {f"v{n}": f"(@whole{n} % 1000000000)::INTEGER" for n in range(len(found))}

    def terms(self) -> dict[str, str]:
        # One may lack the other's country code, or its area code too.
        ends_with = """CASE WHEN {0} % 1000000 = {1} % 1000000
                            THEN ends_with(greatest({0}, {1})::VARCHAR, least({0}, {1})::VARCHAR) ELSE false END"""
        slots = product(range(len(self.fields)), repeat=2)
        return {"agrees": " OR ".join(ends_with.format(f"l.@whole{a}", f"r.@whole{b}") for a, b in slots)}

    def tidied(self, text: str) -> str:
        # The last nine digits are the same with and without a country code or a leading zero.
        listed = (re.sub(r"\D", "", text)[-9:] for text in self.knowledge.load().placeholders)
        fillers = {"123456789", "234567890", *(digit * n for digit in "123456789" for n in (7, 8, 9)), *listed}
        numbers = sorted({0, *map(int, filter(None, fillers))})
        return (
            f"CASE WHEN {text} > 99999 AND {text} % 1000000000 NOT IN {numbers} THEN ({text} % 1000000000)::INTEGER END"
        )

    def factors(self) -> list[Factor]:
        slip = f"({{a}} // 10000 = {{b}} // 10000 OR {{a}} % 1000 = {{b}} % 1000) AND {mistyped_number('{a}', '{b}')}"
        levels = [
            Level("same", "@agrees", 0.75, 2e-5, counted="v0", in_doubt=self._is_all_that_links()),
            Level("typing error", self.any_pair(slip), 0.03, 1e-4, is_neighbour=True),
            Level("different", "", 0.22, 1),
        ]
        address = self.other("address")
        context = Context("at one address", address.own("@same_place"), (0.3, 0.03, 0.67)) if address else None
        sharing = {HOUSEHOLD: 0.5, COLLEAGUES: 0.4, SAME_SITE: 0.1, SAME_GROUP: 0.1}
        return [Factor(self.name, _BOTH, levels, sharing, context)]


def _digits(text: str) -> str:
    """A phone's digits as a number, without its extension. Most need no pattern for that."""
    plain = f"replace(replace(replace(replace({text}, '-', ''), ' ', ''), '(', ''), ')', '')"
    other = rf"regexp_replace({text}, '(?i)(?:[x#;,]|ext|\.0$).*|[^0-9]', '', 'g')"
    return (
        f"TRY_CAST(CASE WHEN regexp_full_match({text}, '[-0-9 ()]+') THEN {plain} ELSE left({other}, 18) END AS BIGINT)"
    )


class EmailComparison(_Contact):
    kind = "email"
    agreement = 0.75

    def similarity_of(self, one: str, other: str) -> str:
        # Strangers share a domain, so it can only take away.
        user, domain = (edit_similarity(*(f"split_part({v}, '@', {n})" for v in (one, other))) for n in (1, 2))
        return f"{user} * (0.7 + 0.3 * {domain})"

    def tidied(self, text: str) -> str:
        return f"CASE WHEN length({text}) > 4 THEN lower(replace({text}, ' ', '')) END"

    def vouches(self) -> str:
        personal = self.any_pair(f"{{a}} = {{b}} AND split_part({{a}}, '@', 1) NOT IN {_SHARED_MAILBOXES}")
        if not (name := self.other("name")):
            # All the branches of a firm may give its info@.
            address = self.other("address")
            at_one_site = address.own("@same_place") if address and address.identifies() else "true"
            return f"{super().vouches()} AND ({personal} OR {at_one_site})"
        # A regular customer has many records too.
        parts = name.own("@f1"), name.own("@g1")
        is_named = " OR ".join(f"length({part}) > 2 AND {self._spells('l', part)}" for part in parts)
        return f"({super().vouches()} OR {is_named}) AND ({personal})"

    def terms(self) -> dict[str, str]:
        users = ((f"split_part(l.{a}, '@', 1)", f"split_part(r.{b}, '@', 1)") for a, b in product(self.slots, repeat=2))
        likeness = ", ".join(f"jaro_similarity({one}, {other})" for one, other in users)
        return super().terms() | {"likeness": f"CASE WHEN @agrees THEN 1 WHEN {_BOTH} THEN greatest({likeness}) END"}

    def factors(self) -> list[Factor]:
        def equal(sql: str) -> str:
            return " = ".join(sql.replace("{}", side) for side in ("{a}", "{b}"))

        name, named = self.other("name"), self._follows_from_names()
        # Providers tell namesakes apart by a number, a dot or an initial, so those are no slips of the finger.
        renumbered = equal("regexp_replace({}, '[0-9]+@', '@')")
        varied = " OR ".join([equal("translate({}, '._-', '')"), equal("{}[2:]"), self._spell_two_names()])
        mistyped = self.any_pair(f"{one_edit('{a}', '{b}')} AND NOT ({renumbered} OR ({varied}) AND {named})")
        one_stem = self.any_pair(equal("regexp_replace({}, '[0-9]*@.*', '')"))
        domains = "split_part({a}, '@', 2), split_part({b}, '@', 2)"
        one_user = self.any_pair(
            f"""{equal("split_part({}, '@', 1)")} AND split_part({{a}}, '@', 1) NOT IN {_SHARED_MAILBOXES}
                AND (NOT {named} OR 5 * damerau_levenshtein({domains}) <= length(split_part({{a}}, '@', 2)))"""
        )
        # At one firm, dennis.jones2@ is given to a second Dennis Jones.
        at_work = name and self.other("organization")
        colleague = Level(
            "another number", f"@likeness >= 0.7 AND ({self.any_pair(renumbered)})", 0.002, 1e-4, keeps_apart=True
        )
        levels = [
            Level("same", "@agrees", 0.7, 1e-5, counted="v0", in_doubt=self._is_all_that_links()),
            *[colleague] * bool(at_work),
            Level("typing error", f"@likeness >= 0.7 AND ({mistyped})", 0.07, 1e-5),
            Level("same user name", f"@likeness = 1 AND ({one_user})", 0.04, 2e-4),
            Level("similar", f"@likeness >= 0.88 AND NOT coalesce({one_stem}, false) AND NOT {named}", 0.03, 1e-3),
            Level("different", "", 0.16, 1),
        ]
        # Addresses are made from names, so those of namesakes are often alike.
        alike = name and name.own(f"@alike OR @g1 = @g2 AND NOT {self.own('@agrees')}")
        usual = (1e-3, *[0.02] * bool(at_work), 2e-3, 0.03, 0.1, 0.87)
        context = Context("under one name", alike, usual) if alike else None
        sharing = {HOUSEHOLD: 0.1, COLLEAGUES: 0.05, SAME_GROUP: 0.2}
        return [Factor(self.name, _BOTH, levels, sharing, context, excuse=self.agreement_of("date"))]

    def _spells(self, side: str, name: str) -> str:
        users = ", ".join(f"split_part({side}.{slot}, '@', 1)" for slot in self.slots)
        return f"contains(concat({users}), lower(replace({name}, ' ', '')))"

    def _spell_two_names(self) -> str:
        """Whether family names differ, and each address bears out its own: jradford@ and jbradford@."""
        if not (name := self.other("name")):
            return "false"
        one, other = name.own("@f1"), name.own("@f2")
        own = f"{self._spells('l', one)} AND {self._spells('r', other)}"
        crossed = f"{self._spells('l', other)} AND {self._spells('r', one)}"
        return f"CASE WHEN {one} <> {other} THEN {own} AND NOT ({crossed}) ELSE false END"

    def _follows_from_names(self) -> str:
        """Whether two addresses are made from a name that both records have, so that their likeness says no more."""
        if name := self.other("name"):
            parts = [(name.own(f"@{part}1"), name.own(f"@{part}2")) for part in "fg"]
        elif firm := self.other("organization"):
            parts = [(firm.own("split_part(l.@text, ' ', 1)"), firm.own("split_part(r.@text, ' ', 1)"))]
        else:
            return "false"

        def in_both(part: str) -> str:
            return f"{self._spells('l', part)} AND {self._spells('r', part)}"

        found = [
            f"jaro_similarity({one}, {other}) >= 0.8 AND ({in_both(one)} OR {in_both(other)})" for one, other in parts
        ]
        found.append(self._spell_two_names())
        # A number that both end in is more than the name.
        number = "nullif(regexp_extract({}, '[0-9]{{2,}}@'), '')"
        one_number = self.any_pair(f"{number.format('{a}')} = {number.format('{b}')}")
        return f"CASE WHEN {' OR '.join(found)} THEN ({one_number}) IS NOT true ELSE false END"


class WebsiteComparison(_Contact):
    kind = "website"

    def tidied(self, text: str) -> str:
        return rf"nullif(regexp_replace(lower({text}), '^\s*(?:\w+://)?(?:www\.)?|[/\s]+$', '', 'g'), '')"

    def factors(self) -> list[Factor]:
        levels = [
            Level("same", "@agrees", 0.75, 1e-4, counted="v0"),
            Level("same host", self.any_pair("split_part({a}, '/', 1) = split_part({b}, '/', 1)"), 0.1, 1e-3),
            Level("different", "", 0.15, 1),
        ]
        return [Factor(self.name, _BOTH, levels, {COLLEAGUES: 1, SAME_GROUP: 0.8})]
