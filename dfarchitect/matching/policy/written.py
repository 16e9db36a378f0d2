"""Comparisons of text as it is written, for what no other comparison reads."""

from dataclasses import replace
from itertools import product

from dfarchitect.matching.comparison import Comparison, Factor, Key
from qkb.own.policies import PLAIN_TEXT

_LONGEST = 1_000
"""Edit distance takes time by the square of the length, so longer texts are equal or unlike."""


class _Written(Comparison):
    kind = PLAIN_TEXT

    def all_cells(self) -> list[str]:
        return [cell for holds in dict.fromkeys(field.holds for field in self.fields) for cell in self.cells(holds)]

    def factors(self) -> list[Factor]:
        return []

    def blocking_keys(self) -> list[Key]:
        return []

    def identity(self) -> str:
        return "@text"


class LiteralText(_Written):
    """Ignores only case, and the spaces around a cell."""

    def texts(self) -> dict[str, str]:
        cells = (rf"regexp_replace({cell}, '^[\s\xa0]+|[\s\xa0]+$', '', 'g')" for cell in self.all_cells())
        return {"written": f"nullif(upper(nfc_normalize(concat_ws(' ', {', '.join(cells)}))), '')"}

    def tidied(self) -> str:
        return "@written"

    def values(self) -> dict[str, str]:
        # A row of zeros fills a required box. A leading Sr is a title, as in Sr. Analyst.
        zeros = r"regexp_full_match(@written, '[^\pL\pN]*(?:0[^\pL\pN]*){7,}')"
        suffix = r"regexp_extract(@written, '\pL.*[ ,](SR|JR)(?:[ .,]|$)', 1)"
        return {
            "text": f"CASE WHEN NOT {zeros} THEN {self.tidied()} END",
            "generation": f"CASE {suffix} WHEN 'SR' THEN 1 WHEN 'JR' THEN 2 END::TINYINT",
        }

    def blocking_keys(self) -> list[Key]:
        whole = Key(self.name, "@text", (self.name,), 0.6)
        end = replace(whole, name=f"{self.name} end", value="right(@text, 5)", agreement=0.75)
        # An error spoils one end and leaves the other, so the ends count as separate evidence.
        return [whole, whole.first(5, 0.8), whole.first(2, 0.9), replace(end, factors=(end.name,))]

    def similarity(self) -> str:
        short = f"greatest(length(l.@text), length(r.@text)) <= {_LONGEST}"
        return f"CASE WHEN {short} THEN {super().similarity()} ELSE 0 END"

    def veto(self) -> str:
        return "@generation"


class PlainText(LiteralText):
    """Also ignores accents, punctuation and spaces, except that they keep numbers apart: 1.5 is not 15."""

    def tidied(self) -> str:
        spaced = r"trim(regexp_replace(strip_accents(@written), '[^\pL\pM\pN]+', ' ', 'g'))"
        return rf"nullif(regexp_replace({spaced}, ' ?([^\pN ]) ?', '\1', 'g'), '')"


class PhoneDigits(_Written):
    """All the digits, since the phone comparison keeps the last nine, in which 212 and 312 numbers can agree."""

    def texts(self) -> dict[str, str]:
        digits = r"nullif(ltrim(regexp_replace({}, '(?i)\(0\)|(?:[x#]|ext|\.0$).*|[^0-9]', '', 'g'), '0'), '')"
        return {f"digits{n}": digits.format(cell) for n, cell in enumerate(self.all_cells())}

    def values(self) -> dict[str, str]:
        return {f"number{n}": f"@digits{n}" for n in range(len(self.fields))}

    def identity(self) -> str:
        return "@number0"

    def agree(self) -> str:
        """Whether a number of one record is one of the other's, perhaps with a country code before it."""
        pairs = product(self.values(), repeat=2)
        return self.own(" OR ".join(f"ends_with(l.@{a}, r.@{b}) OR ends_with(r.@{b}, l.@{a})" for a, b in pairs))
