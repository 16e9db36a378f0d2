"""An address, compared by part. Street, city and postal code move together, so they are one piece of evidence."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from dfarchitect.cleansing.batches import transposed
from dfarchitect.cleansing.knowledge import Results, Values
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
    edit_similarity,
    first_of,
    one_edit,
    same,
)
from qkb.folding import key_of

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

_STREET_PARTS = ("number", "street", "way", "direction", "unit", "city", "state", "postal")
_PLACE_PARTS = ("city", "state", "postal")
_STAND_IN_NUMBER = "1"


class AddressComparison(Comparison):
    kind = "address"

    def texts(self) -> dict[str, str]:
        texts = {f"{part}_text": self.cell(part) for part in _SINGLE_PARTS if self.holds(part)}
        if self.holds("address"):
            # Without its house number, a street is read once for all its houses.
            texts["line"] = self.cell("address")
            texts["leading_number"] = "regexp_extract(@line, '^ *([1-9][0-9]{0,5}) +[A-Za-z][A-Za-z. ]', 1)"
            texts["shape"] = f"""CASE WHEN @leading_number = '' THEN @line
                                 ELSE '{_STAND_IN_NUMBER}' || ltrim(@line)[length(@leading_number) + 1:] END"""
        return texts

    def maps(self) -> list[ValueMap]:
        possible = {
            "address": (_streets, "shape", {f"line_{part}": "" for part in _STREET_PARTS}),
            "address_line_2": (
                _streets,
                "address_line_2_text",
                {f"second_{part}": "" for part in _STREET_PARTS},
            ),
            "city_state_postal": (
                _places,
                "city_state_postal_text",
                {f"place_{part}": "" for part in _PLACE_PARTS},
            ),
            "house_number": (_plain, "house_number_text", {"own_number": ""}),
            "city": (_cities, "city_text", {"own_city": ""}),
            "state": (_states, "state_text", {"own_state": ""}),
            "postal_code": (_postal_codes, "postal_code_text", {"own_postal": ""}),
        }
        return [
            self.value_map(work, [text], added)
            for part, (work, text, added) in possible.items()
            if self.holds(part)
        ]

    def values(self) -> dict[str, str]:
        def found(part: str, own: str = "") -> str:
            sources = {own: "own", "city_state_postal": "place" * (part in _PLACE_PARTS), "address": "line"}
            return first_of(
                *(f"@{prefix}_{part}" for holds, prefix in sources.items() if prefix and self.holds(holds))
            )

        number = found("number", "house_number").replace(
            "@line_number",
            "CASE WHEN @leading_number = '' THEN @line_number ELSE @leading_number || coalesce(@line_number[2:], '') END",
        )
        values = {
            "number": number,
            **{part: found(part) for part in ("street", "way", "direction", "unit")},
            "city": found("city", "city"),
            "state": found("state", "state"),
            "postal": found("postal", "postal_code"),
        }
        if self.holds("address_line_2"):
            values["unit"] = first_of(values["unit"], "@second_unit")
            values["second"] = "@second_street"
        return values | {"door": "CASE WHEN @street IS NOT NULL THEN hash(@number, @street) END"}

    def terms(self) -> dict[str, str]:
        alike = "CASE WHEN {0} = {1} THEN true ELSE jaro_winkler_similarity({0}, {1}) >= 0.9 OR {2} END"

        def streets(one: str, other: str) -> str:
            return alike.format(
                one,
                other,
                f"least(length({one}), length({other})) > 4 AND (starts_with({one}, {other}) OR starts_with({other}, {one}))",
            )

        spelt = "concat(l.@street, l.@way)", "concat(r.@street, r.@way)"
        similar = f"""NOT regexp_matches(l.@street || r.@street, '^[0-9]+$') AND ({streets("l.@street", "r.@street")}
                      OR {one_edit("l.@street", "r.@street")} OR jaro_similarity({spelt[0]}, {spelt[1]}) >= 0.88)"""
        if self.holds("address_line_2"):
            similar = (
                f"({similar}) OR {streets('l.@second', 'r.@street')} OR {streets('l.@street', 'r.@second')}"
            )
            similar += f" OR {streets('l.@second', 'r.@second')}"
        return {
            "area": f"""CASE WHEN {same("postal")} THEN 4
                             WHEN {same("city")} THEN 3
                             WHEN {one_edit("l.@postal", "r.@postal", 4)} THEN 2
                             WHEN jaro_winkler_similarity(l.@city, r.@city) >= 0.88 THEN 3
                             WHEN l.@postal <> r.@postal OR l.@city <> r.@city OR l.@state <> r.@state THEN 0
                             ELSE 1 END""",
            "road": f"""CASE WHEN l.@street IS NULL OR r.@street IS NULL THEN NULL
                             WHEN l.@direction <> r.@direction THEN 0
                             WHEN {same("street")} THEN 2
                             WHEN {similar} THEN 1 ELSE 0 END""",
            "house": same("number"),
            "same_place": "coalesce(@road > 0 AND @house IS NOT false AND @area > 0, false)",
        }

    def factors(self) -> list[Factor]:
        has_street = self.identifies()
        organization = None if self.other("name") else self.other("organization")
        # People move house. A firm's name at another address is more often another branch.
        elsewhere = partial(Level, keeps_apart=bool(organization))
        building, street = "@road > 0 AND @house AND @area > 0", "@road > 0 AND @area > 0"
        levels = [
            Level("another unit", f"{building} AND l.@unit <> r.@unit", 0.01, 2e-5),
            Level("same", f"{building} AND @road = 2", 0.55, 2e-5, counted="door"),
            Level("typing error", building, 0.08, 4e-6),
            Level("same but for the area", "@road > 0 AND @house", 0.02, 1e-5),
            Level("same street, a number missing", "@same_place", 0.03, 1e-4),
            Level(
                "same street, a mistyped number",
                f"{street} AND {one_edit('l.@number', 'r.@number', 2)}",
                0.02,
                1e-4,
            ),
            elsewhere("same street, another number", street, 0.02, 1e-3),
            Level("same number and area", "@house AND @area > 2", 0.02, 1e-4),
        ] * has_street
        has_postal = self.holds("postal_code", "city_state_postal", "address")
        has_city = self.holds("city", "city_state_postal", "address")
        areas = [
            (has_postal, Level("same postal code", "@area = 4", 0.5, 0.002, counted="postal")),
            (
                has_postal,
                Level(
                    "similar postal code",
                    f"@area > 1 AND {one_edit('l.@postal', 'r.@postal', 4)}",
                    0.05,
                    0.004,
                ),
            ),
            (has_city, Level("same city", same("city"), 0.5, 0.01, counted="city")),
            (has_city, Level("similar city", "@area = 3", 0.08, 0.002)),
        ]
        for level in (level for possible, level in areas if possible):
            if has_street:
                level = replace(level, m=level.m / 20)
                condition = f"@road = 0 AND {level.condition}"
                levels.append(
                    elsewhere(f"{level.name}, another street", condition, level.m, level.u, level.counted)
                )
            levels.append(level)
        levels.append(Level("same state", f"{same('state')} AND @road IS NULL AND @area = 1", 0.01, 0.01))
        if has_street:
            levels.append(Level("another area", "@road IS NULL", 0.01, 0.05))
        levels.append((elsewhere if has_street else Level)("different", "", 0.12, 0.95))
        present = f"@road IS NOT NULL OR @area <> 1 OR ({both('state')})"
        contacts = [other.own("@agrees") for other in self.others if other.kind in ("phone", "email")]
        excuse = (
            organization.own(f"@likeness >= 0.999 AND ({' OR '.join([*contacts, 'false'])})")
            if organization
            else "false"
        )
        return [
            Factor(self.name, present, levels, {HOUSEHOLD: 1, COLLEAGUES: 1, SAME_SITE: 1}, excuse=excuse)
        ]

    def identifies(self) -> bool:
        return self.holds("address", "address_line_2")

    def keys(self) -> list[Key]:
        own = (self.name,)
        prefix = "" if self.name == "address" else f"{self.name} "
        return [
            Key(self.name, "@door", own, 0.68, is_hash=True),
            Key(f"{prefix}street", "@street", own, 0.72),
            Key(f"{prefix}house number and postal code", "@number || ' ' || @postal", own, 0.74),
            Key(f"{prefix}house number", "@number", own, 0.77),
            Key(f"{prefix}postal code", "@postal", own, 0.8),
            Key(f"{prefix}city", "@city", own, 0.78),
        ]

    def identity(self) -> str:
        return "nullif(concat_ws(' ', @number, @direction, @street, @unit, coalesce(@postal, @city), @state), '')"

    def similarity(self) -> str:
        parts = ["@house::INT", "(l.@unit = r.@unit)::INT", "(l.@state = r.@state)::INT"]
        parts += [edit_similarity(f"l.@{part}", f"r.@{part}") for part in ("street", "city", "postal")]
        return f"coalesce(list_avg([{', '.join(parts)}]), 0)"


_SINGLE_PARTS = ("address_line_2", "city_state_postal", "house_number", "city", "state", "postal_code")
_NUMBER = re.compile(r"\d+[A-Z]?")


def _streets(kb: KnowledgeBase, values: Values) -> Results:
    rules, rows = kb["address"], []
    for value in values:
        key = rules.match_key(value, 95)
        parts = key._asdict() if key and hasattr(key, "_asdict") else {}  # type: ignore[attr-defined]
        street = parts.get("street") or parts.get("building") or ""
        number, direction = parts.get("number"), parts.get("pre_direction") or parts.get("post_direction")
        if parts.get("box") and not (street and number):
            number, street = parts["box"], "BOX"
        found = (number, street.rstrip("."), parts.get("street_type"), direction, parts.get("unit"))
        place = (parts.get("city"), parts.get("state"), _postal_key(parts.get("postal_code")))
        rows.append([part or None for part in (*found, *place)])
    return transposed(rows)


def _places(kb: KnowledgeBase, values: Values) -> Results:
    parsed = [kb["city_state_postal"].parse(value) for value in values]
    works = {"city": _cities, "state": _states, "postal_code": _postal_codes}
    return [work(kb, [tokens[token] for tokens in parsed])[0] for token, work in works.items()]


def _cities(kb: KnowledgeBase, values: Values) -> Results:
    rules = kb["city"]

    def city(value: str) -> str | None:
        if value.isascii() and value.isalpha() and len(value) > 4 and not kb.layers.own.tables:
            return value.upper()
        key = rules.match_key(value, 95)
        return key[0] if key else None

    return [[value and city(value) for value in values]]


def _states(kb: KnowledgeBase, values: Values) -> Results:
    standard = cache(kb["state"].standardize)
    return [[key_of(standard(value) or "") or None for value in values]]


def _postal_codes(_: KnowledgeBase, values: Values) -> Results:
    return [list(map(_postal_key, values))]


def _postal_key(text: str | None) -> str | None:
    """Without a ZIP+4's last four, and without leading zeros, which spreadsheets drop."""
    key = key_of((text or "").removesuffix(".0"))
    return (key[:-4] if key.isdigit() and len(key) in (8, 9) else key).lstrip("0") or None


def _plain(_: KnowledgeBase, values: Values) -> Results:
    return [[key_of(value or "").lstrip("0") or None for value in values]]
