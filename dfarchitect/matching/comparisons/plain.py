"""Identifiers, codes, genders, numbers, locations and vetoes."""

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
    both,
    same,
)
from dfarchitect.matching.likeness import folded, one_edit
from dfarchitect.written.numbers import number_from, tidied_number

_SHARED_BY_ANY = dict.fromkeys((HOUSEHOLD, COLLEAGUES, SAME_SITE, SAME_GROUP), 0.4)
_EARTH_KILOMETRES = 6371
_VAT_COUNTRIES = "ATU|BE|BG|CHE|CZ|DE|DK|EE|EL|ES|FI|FR|GB|HR|HU|IE|IT|LT|LU|LV|NL|NO|PL|PT|RO|SE|SI|SK"
_GENDER_OF_TITLE = {
    "M": ("MR", "SIR", "HERR", "HERRN", "MONSIEUR", "SR", "SIG", "DHR", "PAN"),
    "F": ("MRS", "MS", "MISS", "MME", "MLLE", "MADAME", "SRA", "SRTA", "SIGRA", "MEVR", "PANI"),
    "U": ("DR", "PROF", "REV", "MX"),
}


class CodeComparison(Comparison):
    kind = "code"

    def texts(self) -> dict[str, str]:
        return {"text": self.cell(self.kind)}

    def values(self) -> dict[str, str]:
        return {"code": folded("@text")}

    def factors(self) -> list[Factor]:
        levels = [
            Level("same", same("code"), 0.8, 0.05, counted="code"),
            Level("typing error", one_edit("l.@code", "r.@code", 5), 0.04, 0.002),
            Level("different", "", 0.16, 0.95),
        ]
        return [Factor(self.name, both("code"), levels, _SHARED_BY_ANY)]

    def blocking_keys(self) -> list[Key]:
        return [Key(self.name, "@code", (self.name,), 0.75)]

    def identity(self) -> str:
        return "@code"


class IdentifierComparison(CodeComparison):
    kind = "identifier"

    def identifies(self) -> bool:
        return True

    def values(self) -> dict[str, str]:
        # A VAT number is written with and without its country.
        bare = rf"regexp_replace({folded('@text')}, '^(?:{_VAT_COUNTRIES})(\w\w\d{{6}})', '\1')"
        code = f"ltrim({bare}, '0')"
        is_filler = f"length({code}) >= 5 AND {code} = repeat({code}[1], length({code}))"
        return {"code": f"CASE WHEN NOT ({is_filler}) THEN nullif({code}, '') END"}

    def factors(self) -> list[Factor]:
        # Twins are issued their numbers one after the other.
        follows = "abs(TRY_CAST(l.@code AS HUGEINT) - TRY_CAST(r.@code AS HUGEINT)) <= 3"
        near = one_edit("l.@code", "r.@code", 6)
        firm = None if self.other("name") else self.other("organization")
        levels = [
            Level("same", same("code"), 0.9, 1e-5, counted="code", identifies=True),
            Level(
                "next in a series",
                f"{near} AND coalesce({follows}, l.@code[:-2] = r.@code[:-2])",
                0.005,
                1e-4,
                is_neighbour=True,
            ),
            Level("typing error", near, 0.045, 1e-4, identifies=True, is_neighbour=True),
            # A holding and its subsidiary have one address and much the same name.
            Level("different", "", 0.05, 1, keeps_apart=bool(firm)),
        ]
        excuse = firm.own("@all_words") if firm else "false"
        return [Factor(self.name, both("code"), levels, {SAME_GROUP: 0.2}, excuse=excuse)]

    def blocking_keys(self) -> list[Key]:
        return [Key(self.name, "@code", (self.name,), 0.9)]


class GenderComparison(CodeComparison):
    kind = "gender"

    def values(self) -> dict[str, str]:
        titles = " ".join(f"WHEN @word IN {words} THEN '{letter}'" for letter, words in _GENDER_OF_TITLE.items())
        return {"word": folded("@text"), "code": f"nullif(CASE {titles} ELSE replace(@word[1], 'W', 'F') END, 'U')"}

    def factors(self) -> list[Factor]:
        name = self.other("name")
        levels = [Level("same", same("code"), 0.97, 0.5), Level("different", "", 0.03, 0.5, keeps_apart=bool(name))]
        # Beside two given names it is more likely a slip. Beside initials it is all that tells a couple apart.
        excuse = f"{name.own('@spelt_out')} OR {self.agreement_of('date')}" if name else "false"
        # The same given name already says that the gender agrees.
        context = Context("under one given name", name.own("@g1 = @g2"), (0.95, 0.05)) if name else None
        return [Factor(self.name, both("code"), levels, context=context, excuse=excuse)]

    def blocking_keys(self) -> list[Key]:
        return []


class VetoComparison(CodeComparison):
    kind = "veto"

    def factors(self) -> list[Factor]:
        return []

    def blocking_keys(self) -> list[Key]:
        return []

    def veto(self) -> str:
        return "@code"


def _number(text: str) -> str:
    return f"coalesce({number_from(text, '.')}, {number_from(text, ',')})"


class NumberComparison(Comparison):
    kind = "number"

    def texts(self) -> dict[str, str]:
        return {"text": tidied_number(f"trim({self.cell('number')})")}

    def values(self) -> dict[str, str]:
        return {"number": _number("@text")}

    def terms(self) -> dict[str, str]:
        return {"gap": "round(abs(l.@number - r.@number), 9)", "size": "greatest(abs(l.@number), abs(r.@number))"}

    def factors(self) -> list[Factor]:
        near = "@gap <= 0.05 * @size" if self.tolerance is None else f"@gap <= {self.tolerance}"
        levels = [
            Level("same", same("number"), 0.7, 0.02, counted="number"),
            Level("within the tolerance", near, 0.18, 0.06),
            Level("different", "", 0.12, 0.92),
        ]
        return [Factor(self.name, both("number"), levels, _SHARED_BY_ANY)]

    def blocking_keys(self) -> list[Key]:
        return [Key(self.name, "@number", (self.name,), 0.65)]

    def identity(self) -> str:
        return "@number"

    def similarity(self) -> str:
        beyond = "greatest(0, 1 - @gap / @size)" if self.tolerance is None else "0"
        return f"CASE WHEN @gap <= {self.tolerance or 0} THEN 1 ELSE {beyond} END"


class DistanceComparison(Comparison):
    kind = "distance"

    def texts(self) -> dict[str, str]:
        return {
            f"{part}_text": f"TRY_CAST(replace({self.cell(part)}, ',', '.') AS DOUBLE)"
            for part in ("latitude", "longitude")
        }

    def values(self) -> dict[str, str]:
        # 0, 0 is what a failed geocoding leaves.
        in_range = "abs(@latitude_text) <= 90 AND abs(@longitude_text) <= 360"
        known = f"{in_range} AND (@latitude_text <> 0 OR @longitude_text <> 0)"
        return {
            "north": f"CASE WHEN {known} THEN @latitude_text END",
            "east": f"CASE WHEN {known} THEN @longitude_text END",
            "point": "round(@north, 4) || ' ' || round(@east, 4)",
        }

    def terms(self) -> dict[str, str]:
        haversine = """sin(radians(l.@north - r.@north) / 2) ** 2
            + cos(radians(l.@north)) * cos(radians(r.@north)) * sin(radians(l.@east - r.@east) / 2) ** 2"""
        distance = f"2 * {_EARTH_KILOMETRES} * asin(sqrt(least(1, {haversine})))"
        return {"kilometres": f"CASE WHEN {both('north')} THEN {distance} END"}

    def factors(self) -> list[Factor]:
        near = self.tolerance or 0.2
        levels = [
            Level("same", same("point"), 0.5, 1e-3, counted="point"),
            Level("within the tolerance", f"@kilometres <= {near}", 0.25, 1e-3),
            Level("within 20 times that", f"@kilometres <= {20 * near}", 0.1, 0.02),
            Level("different", "", 0.15, 0.98),
        ]
        address = self.other("address")
        context = Context("at one address", address.own("@same_place"), (0.5, 0.25, 0.1, 0.15)) if address else None
        return [Factor(self.name, both("point"), levels, {HOUSEHOLD: 1, COLLEAGUES: 1, SAME_SITE: 1}, context)]

    def blocking_keys(self) -> list[Key]:
        return [Key(self.name, "round(@north, 2) || ' ' || round(@east, 2)", (self.name,), 0.7)]

    def identity(self) -> str:
        return "@point"

    def similarity(self) -> str:
        return f"least(1, {self.tolerance or 0.2} / greatest(@kilometres, 1e-9))"
