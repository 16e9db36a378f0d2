"""Tell a country from its name, its code or the shape of a postal code, and choose its locale."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from types import MappingProxyType

from qkb.built_in import built_in_locales
from qkb.folding import key_of
from qkb.layers import Layers
from qkb.placeholders import read_placeholders
from qkb.words import WordTable

NEUTRAL = "neutral"
US_TERRITORIES = frozenset({"PR", "GU", "VI", "AS", "MP"})
# Only shapes that one country uses. Five bare digits may be American, German, French and much else.
_DISTINCTIVE_POSTAL_CODES = {
    "GG": r"GY\d\d? ?\d[A-Z]{2}",
    "JE": r"JE\d ?\d[A-Z]{2}",
    "IM": r"IM\d\d? ?\d[A-Z]{2}",
    "GB": r"[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}|GIR ?0AA",
    "CA": r"[ABCEGHJ-NPRSTVXY]\d[A-Z][ -]?\d[A-Z]\d",
    "US": r"\d{5}[ -]\d{4}",
    "IE": r"(?:[AC-FHKNPRTV-Y]\d\d|D6W) ?[AC-FHKNPRTV-Y][\dAC-FHKNPRTV-Y]{3}",
    "NL": r"[1-9]\d{3} ?[A-Z]{2}",
    "BR": r"\d{5}-\d{3}",
    "PT": r"\d{4}-\d{3}",
    "PL": r"\d{2}-\d{3}",
    "JP": r"\d{3}-\d{4}",
    "AR": r"[A-HJ-NP-Z]\d{4}[A-Z]{3}",
}
_POSTAL_CODE = re.compile("|".join(f"(?P<{code}>{shape})" for code, shape in _DISTINCTIVE_POSTAL_CODES.items()))


class CountryTable:
    """The file reference/countries.csv, with the further spellings of words/countries.csv."""

    def __init__(self, layers: Layers) -> None:
        self.names: dict[str, str] = {}
        """English names by ISO code."""
        self.by_name: dict[str, str] = {}
        self.by_code: dict[str, str] = {}
        for code, long_code, name, keys in layers.rows("reference/countries.csv", 4):
            self.names[code] = name
            self.by_code[code] = self.by_code[long_code] = code
            self.by_name |= dict.fromkeys(keys.split(), code)
        for key, entry in WordTable(layers, "countries").entries.items():
            self.by_name[key] = self.code_of(entry.standard) or entry.standard

    def code_of(self, text: str) -> str | None:
        key = key_of(text)
        return self.by_name.get(key) or self.by_code.get(key)

    def name_of(self, code: str) -> str:
        """A country that only the user's table lists has its name for a code."""
        return self.names.get(code, code)


@cache
def _built_in() -> tuple[CountryTable, frozenset[str]]:
    layers = Layers.of_locale(NEUTRAL)
    return CountryTable(layers), read_placeholders(layers)


def _is_missing(text: str) -> bool:
    # Checked as typed, since n/a without its stroke is Namibia.
    return not key_of(text) or " ".join(text.lower().split()) in _built_in()[1]


def country_names() -> Mapping[str, str]:
    """English names by ISO 3166 alpha-2 code."""
    return MappingProxyType(_built_in()[0].names)


def country_of(country: str | None, postal_code: str | None = None) -> str | None:
    """The ISO alpha-2 code. The postal code is only asked if the country is missing."""
    if country and not _is_missing(country):
        return _built_in()[0].code_of(country)
    shape = _POSTAL_CODE.fullmatch(" ".join(postal_code.upper().split())) if postal_code else None
    return shape.lastgroup if shape else None


@cache
def _locales_by_country() -> dict[str, str]:
    locales = {Layers.of_locale(locale).settings["country"]: locale for locale in built_in_locales()}
    # These share the postal service, and so the address forms, of a larger country.
    locales |= dict.fromkeys(US_TERRITORIES, locales["US"])
    return locales | dict.fromkeys(("GG", "JE", "IM"), locales["GB"])


@lru_cache(maxsize=1 << 12)
def locale_for(text: str | None) -> str | None:
    """The locale for a locale's name or a country; neutral for other text, None for a missing value."""
    if not text or _is_missing(text):
        return None
    for locale in built_in_locales():
        if key_of(locale) == key_of(text):
            return locale
    return _locales_by_country().get(country_of(text) or "", NEUTRAL)
