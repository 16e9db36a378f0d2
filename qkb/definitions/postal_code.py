"""A ZIP code, postcode or postal code."""

from collections.abc import Callable, Mapping
from functools import cached_property

from qkb.addresses.postal_codes import PostalCodes, district_of, without_add_on
from qkb.analysis import Analysis
from qkb.definition import Definition

PostalKey = tuple[str]


class PostalCode(Definition[PostalKey]):
    title = "Postal code"
    tokens = ("district", "local", "note")
    catch_all = "note"

    def assemble(self, tokens: Mapping[str, str | None]) -> str:
        return self._codes.standard(super().assemble(tokens))

    @cached_property
    def _codes(self) -> PostalCodes:
        return PostalCodes(self._layers.settings)

    def _analyze(self, value: str) -> Analysis:
        words = value.split()
        text, tokens = " ".join(words), self._no_tokens.copy()
        if halves := self._codes.halves(text):
            tokens |= {"district": halves[0], "local": halves[1] or None}
            if self._codes.fits(text):
                return Analysis(tokens, "DL" if halves[1] else "D", 1.0)
            return Analysis(tokens, "D", 0.7, reason="incomplete")
        if self._codes.repaired(text):
            return Analysis(tokens | {"district": text}, "D", 0.7, reason="repaired")
        return Analysis(tokens | {"note": text or None}, "?", 0.0, (*words,), "invalid_postal_code")

    def _standardize(self, value: str) -> str:
        standard = self._codes.standard(value)
        return standard if self._codes.halves(standard) else value

    def _strictest_key(self, value: str) -> PostalKey | None:
        key = self._codes.key(value)
        is_filler = not key.strip("0") or (len(key) > 4 and not key.strip("9-"))
        return None if is_filler or not any(map(str.isdigit, key)) else (key,)

    def _loosening_steps(self) -> Mapping[int, Callable[[PostalKey], PostalKey]]:
        return {
            90: lambda key: (without_add_on(key[0]),),
            75: lambda key: (district_of(key[0]),),
            60: lambda key: (key[0][:3],),
        }
