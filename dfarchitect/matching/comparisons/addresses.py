"""An address, compared by part. Street, city and postal code move together, so they are one piece of evidence."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from dfarchitect.engine.sql import literal
from dfarchitect.engine.steps import ValueMap
from dfarchitect.matching.comparison import (
    COLLEAGUES,
    HOUSEHOLD,
    SAME_SITE,
    Comparison,
    Factor,
    Key,
    Level,
    both,
    first_of,
    same,
)
from dfarchitect.matching.comparisons.address_reading import READERS, STREET_PARTS, street_vocabulary
from dfarchitect.matching.likeness import edit_similarity, one_edit

if TYPE_CHECKING:
    pass

_STAND_IN = "QXQ"


class AddressComparison(Comparison):
    kind = "address"

    def texts(self) -> dict[str, str]:
        texts = {f"{part}_text": self.mapped_cell(part) for part in READERS if self.holds(part)}
        return texts | self._shapes() if self.holds("address") else texts

    def _shapes(self) -> dict[str, str]:
        """Stand-ins for the house number and a plain street name, so that Python reads each shape only once."""
        plain = "regexp_full_match(@address_text, '[0-9]+ [A-Za-z]{3,} [A-Za-z.]+')"
        # Other locales glue the street's type to its name, and a user's own knowledge may name any street.
        if self.knowledge.folder or self.knowledge.locale == "neutral":
            plain = "false"
        known = street_vocabulary(self.knowledge.load())
        return {
            "lead": """CASE WHEN regexp_matches(@address_text, '^[1-9][0-9]{0,5} [A-Za-z][A-Za-z. ]')
                            THEN split_part(@address_text, ' ', 1) END""",
            "word": f"CASE WHEN @lead IS NOT NULL AND {plain} THEN upper(split_part(@address_text, ' ', 2)) END",
            "plain_name": f"CASE WHEN @word NOT IN ({', '.join(map(literal, known))}) THEN @word END",
            "shape": f"""CASE WHEN @plain_name IS NOT NULL THEN '1 {_STAND_IN} ' || split_part(@address_text, ' ', 3)
                              WHEN @lead IS NOT NULL THEN '1' || @address_text[length(@lead) + 1:]
                              ELSE @address_text END""",
        }

    def maps(self) -> list[ValueMap]:
        return [
            self.value_map(
                work, "shape" if holds == "address" else f"{holds}_text", {f"{holds}_as_{p}": "" for p in parts}
            )
            for holds, (work, parts) in READERS.items()
            if self.holds(holds)
        ]

    def values(self) -> dict[str, str]:
        def read(holds: str, part: str) -> str:
            found = f"@{holds}_as_{part}"
            if holds == "address" and part == "number":
                return f"CASE WHEN @lead IS NULL THEN {found} ELSE concat(@lead, {found}[2:]) END"
            if holds == "address" and part in ("street", "city"):
                return (
                    f"CASE WHEN @plain_name IS NULL THEN {found} ELSE replace({found}, '{_STAND_IN}', @plain_name) END"
                )
            return found

        present = {holds: parts for holds, (_, parts) in READERS.items() if self.holds(holds)}
        # A second line is as often a building's or a district's name, so its street is only an alternative.
        second = present.pop("address_line_2", ())
        values = {part: first_of(*(read(h, part) for h in present if part in present[h])) for part in STREET_PARTS}
        if second:
            values |= {
                "unit": first_of(values["unit"], "@address_line_2_as_unit"),
                "second": "@address_line_2_as_street",
            }
        return values | {"door": "CASE WHEN @street IS NOT NULL THEN hash(concat(@number, ' ', @street)) END"}

    def terms(self) -> dict[str, str]:
        lines = ["street", "second"] if self.holds("address_line_2") else ["street"]
        similar = " OR ".join(_similar_streets(f"l.@{one}", f"r.@{other}") for one in lines for other in lines)
        return {
            "near_postal": f"CASE WHEN l.@postal <> r.@postal THEN {one_edit('l.@postal', 'r.@postal', 4)} END",
            "area": f"""CASE WHEN {same("postal")} THEN 4
                             WHEN {same("city")} THEN 3
                             WHEN jaro_winkler_similarity(l.@city, r.@city) >= 0.88 THEN 3
                             WHEN @near_postal THEN 2
                             WHEN l.@postal <> r.@postal OR l.@city <> r.@city OR l.@state <> r.@state THEN 0
                             ELSE 1 END""",
            "house": same("number"),
            "road": f"""CASE WHEN l.@street IS NULL OR r.@street IS NULL THEN NULL
                             WHEN l.@direction <> r.@direction THEN 0
                             WHEN {same("street")} THEN 2
                             WHEN @area = 0 AND @house IS NOT true THEN 0
                             WHEN l.@street[1] <= '9' AND r.@street[1] <= '9' THEN 0
                             WHEN {similar} THEN 1
                             WHEN jaro_similarity(concat(l.@street, l.@way), concat(r.@street, r.@way)) >= 0.88 THEN 1
                             ELSE 0 END""",
            "same_place": "coalesce(@road > 0 AND @house IS NOT false AND @area > 0, false)",
        }

    def factors(self) -> list[Factor]:
        has_street = self.identifies()
        person = self.other("name")
        organization = None if person else self.other("organization")
        # People move house. A firm's name at another address is more often another branch.
        elsewhere = partial(Level, keeps_apart=bool(organization), in_doubt=self._may_be_a_relative())
        building, street = "@road > 0 AND @house AND @area > 0", "@road > 0 AND @area > 0"
        # Who moves within a building keeps a phone or an e-mail, so without one it may well be a namesake.
        has_contacts = person and (self.other("phone") or self.other("email"))
        unconfirmed = f"{self.agreement_of('phone', 'email', 'date')} IS NOT true" if has_contacts else None
        other_unit = f"{building} AND l.@unit <> r.@unit"
        levels = [
            Level("another unit", other_unit, 0.01, 2e-5, keeps_apart=bool(person), in_doubt=unconfirmed),
            Level("same", f"{building} AND @road = 2", 0.55, 2e-5, counted="door"),
            Level("typing error", building, 0.08, 4e-6),
            Level("same but for the area", "@road > 0 AND @house", 0.02, 1e-5),
            Level("same street, a number missing", "@same_place", 0.03, 1e-4),
            Level(
                "same street, a mistyped number", f"{street} AND {one_edit('l.@number', 'r.@number', 2)}", 0.02, 1e-4
            ),
            elsewhere("same street, another number", street, 0.02, 1e-3),
            Level(
                "same number and area",
                "@house AND @area > 2",
                0.02,
                1e-4,
                in_doubt=self._may_be_a_relative("@road = 0"),
            ),
        ] * has_street
        has_postal = self.holds("postal_code", "city_state_postal", "address")
        has_city = self.holds("city", "city_state_postal", "address")
        areas = [
            (has_postal, Level("same postal code", "@area = 4", 0.5, 0.002, counted="postal")),
            (has_postal, Level("similar postal code", "@near_postal", 0.05, 0.004)),
            (has_city, Level("same city", same("city"), 0.5, 0.01, counted="city")),
            (has_city, Level("similar city", "@area = 3", 0.08, 0.002)),
        ]
        for level in (level for possible, level in areas if possible):
            if has_street:
                level = replace(level, m=level.m / 20)
                condition = f"@road = 0 AND {level.condition}"
                levels.append(elsewhere(f"{level.name}, another street", condition, level.m, level.u, level.counted))
            levels.append(level)
        levels.append(Level("same state", f"{same('state')} AND @road IS NULL AND @area = 1", 0.01, 0.01))
        if has_street:
            levels.append(Level("another area", "@road IS NULL", 0.01, 0.05))
        levels.append((elsewhere if has_street else Level)("different", "", 0.12, 0.95))
        present = f"@road IS NOT NULL OR @area <> 1 OR ({both('state')})"
        excuse = "false"
        if organization:
            same_name, part_of_it = organization.own("@likeness >= 0.999"), organization.own("@containment >= 0.7")
            excuse = f"({same_name} OR {part_of_it} AND {street}) AND {self.agreement_of('phone', 'email')}"
        elif person:
            excuse = f"{person.own('@alike AND @spelt_out')} OR {self.agreement_of('phone', 'email', 'date')}"
        return [Factor(self.name, present, levels, {HOUSEHOLD: 1, COLLEAGUES: 1, SAME_SITE: 1}, excuse=excuse)]

    def _may_be_a_relative(self, elsewhere: str = "true") -> str | None:
        """Whether only part of a name speaks for two people at different addresses, as in P Vask and Petra Vask."""
        if not (person := self.other("name")) or not person.holds("full_name", "given_name"):
            return None
        in_full = person.own("@in_full" if person.holds("full_name", "family_name") else "@spelt_out")
        shared = [self.agreement_of("phone", "email", "date")]
        shared += [other.own("@same_place") for other in self.others if other.kind == self.kind and other is not self]
        shared += [firm.own("@likeness >= 0.999")] if (firm := self.other("organization")) else []
        return f"{elsewhere} AND NOT ({in_full}) AND ({' OR '.join(shared)}) IS NOT true"

    def identifies(self) -> bool:
        return self.holds("address", "address_line_2")

    def blocking_keys(self) -> list[Key]:
        own = (self.name,)
        prefix = "" if self.name == "address" else f"{self.name} "
        # Short of a move, each part has errors of its own.
        return [
            Key(self.name, "@door", own, 0.85, errors={"street": 0.88, "number": 0.97}, is_hash=True),
            Key(f"{prefix}street", "@street", own, 0.85, errors={"street": 0.88}),
            Key(
                f"{prefix}house number and postal code",
                "@number || ' ' || @postal",
                own,
                0.85,
                errors={"number": 0.97, "postal": 0.95},
            ),
            Key(f"{prefix}house number", "@number", own, 0.85, errors={"number": 0.97}),
            Key(f"{prefix}postal code", "@postal", own, 0.85, errors={"postal": 0.95}),
            Key(f"{prefix}city", "@city", own, 0.85, errors={"city": 0.88}),
        ]

    def identity(self) -> str:
        parts = [*STREET_PARTS, *["second"] * self.holds("address_line_2")]
        return f"nullif(concat_ws('|', {', '.join(f'@{part}' for part in parts)}), '')"

    def similarity(self) -> str:
        """A product, since one city and postal code do not make up for another street or house."""

        def factor(part: str, differs: float, one_lacks: float = 1) -> str:
            return f"""CASE WHEN l.@{part} IS NOT DISTINCT FROM r.@{part} THEN 1
                            WHEN {both(part)} THEN {differs} ELSE {one_lacks} END::DOUBLE"""

        def spelling(part: str) -> str:
            return edit_similarity(f"l.@{part}", f"r.@{part}")

        place = f"list_avg([{spelling('city')}, {spelling('postal')}, (l.@state = r.@state)::INT])"
        second = [spelling("second")] * self.holds("address_line_2")
        streetless = ", ".join([place, *second, "@house::INT", "(l.@unit = r.@unit)::INT", "0"])
        street = f"""CASE WHEN {both("street")} THEN {spelling("street")} * coalesce({place}, 1)
                          WHEN coalesce(l.@street, r.@street) IS NULL THEN coalesce({streetless})
                          ELSE 0.5 * coalesce({place}, 0) END"""
        details = [factor("number", 0.5, 0.8), factor("direction", 0.5), factor("way", 0.8), factor("unit", 0.7, 0.95)]
        return " * ".join([street, *details])


def _similar_streets(one: str, other: str) -> str:
    extends = (
        f"least(length({one}), length({other})) > 4 AND (starts_with({one}, {other}) OR starts_with({other}, {one}))"
    )
    return f"jaro_winkler_similarity({one}, {other}) >= 0.9 OR {extends} OR {one_edit(one, other)}"
