"""Whether a value of unknown kind is an address, a city, a state, a postal code or a country."""

import re
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from qkb.countries import country_of
from qkb.folding import key_of
from qkb.layers import Layers
from qkb.reference_tables import word_counts
from qkb.words import WordTable

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

_ZIP_CODE = re.compile(r"\d{5}(?:-\d{4})?")
_USUAL_COUNTRY_CODES = ("US", "USA", "UK", "GB", "UAE")
_LETTERED_POSTAL_CODES = ("GB", "GG", "JE", "IM", "CA", "IE")
_UNIT = re.compile(
    r"(?:suite|ste|apartment|apt|flat|unit|floor|room|rm|building|bldg)\.? ?(?:#|no\.?)? ?[a-z]?-?\d+-?[a-z]?"
    r"|\d+(?:st|nd|rd|th) (?:floor|fl\.?)",
    re.IGNORECASE,
)
_DEGREES = ("MD", "PA", "MA", "MS", "DC")
_CODES_OF_A_LARGE_CITY = 8
_HOUSE_NUMBER_FIRST = re.compile(r"\d+[A-Za-z]?(?:[-/]\d+)?,? ")
_FOREIGN_STREET = re.compile(
    r"(?:^|\s)(?:rue|calle|avenida|carrera|rua|via|viale|piazza|ulica|ul\.|chemin|boulevard)\s.*\w"
    r"|(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee|straat|laan|gracht|gatan|vägen|vej|veien|katu)\s+\d",
    re.IGNORECASE,
)
# Types that mean a street even without a house number. Park, Hill and Lane end other names too.
_PLAIN_STREET = re.compile(r"\w\.? (?:street|st|road|rd|avenue|ave|boulevard|blvd|drive|highway|hwy)\.?$", re.I)


class PlaceKinds:
    def __init__(self, kb: "KnowledgeBase") -> None:
        self._kb = kb
        self._places = kb.places
        self._states = self._places.states.entries

    def is_postal_code(self, text: str) -> bool:
        """The locale's own, or one whose shape gives its country away."""
        if len(text) > 10:
            return False
        # Of codes without letters only ZIP codes count: 555-0142 is a phone before it is Japanese.
        return bool(_ZIP_CODE.fullmatch(text) or (any(map(str.isalpha, text)) and country_of(None, text)))

    def is_state_code(self, text: str) -> bool:
        return len(text) == 2 and text.isupper() and text in self._states

    def is_street(self, text: str) -> bool:
        return bool(_PLAIN_STREET.search(text))

    def with_digits(self, text: str, like_a_firm: bool) -> str | None:
        if _UNIT.fullmatch(text):
            return "address"
        return self._by_own_rules(text, like_a_firm) or self._by_foreign_last_line(text)

    def ends_in_a_state(self, text: str) -> bool:
        """Hamilton ON, in any locale."""
        *town, state = text.replace(",", " ").split()
        return 0 < len(town) < 4 and not text.isupper() and state in self._state_codes and state not in _DEGREES

    @cached_property
    def _state_codes(self) -> frozenset[str]:
        tables = (WordTable(Layers.of_locale(locale), "states") for locale in ("en_US", "en_CA"))
        return frozenset(key for table in tables for key in table.entries if len(key) == 2)

    def _by_foreign_last_line(self, text: str) -> str | None:
        """By a British or Canadian postal code, or a state and ZIP code, before at most a country."""
        words = text.replace(",", " ").split()
        last = max(at for at, word in enumerate(words) if any(map(str.isdigit, word)))
        if words[last + 1 :] and not country_of(" ".join(words[last + 1 :])):
            return None
        for first in range(max(last - 1, 0), last + 1):
            code = words[first : last + 1]
            is_zip = code[0].upper() in self._state_codes and _ZIP_CODE.fullmatch(code[-1])
            if is_zip or country_of(None, " ".join(code)) in _LETTERED_POSTAL_CODES:
                town = " ".join(words[:first])
                return "address" if any(map(str.isdigit, town)) or self.is_street(town) else "city"
        return None

    def _by_own_rules(self, text: str, like_a_firm: bool) -> str | None:
        tokens = self._kb["address"].parse(text)
        street = tokens["street_number"] and tokens["street_name"]
        last_line = tokens["postal_code"] and (tokens["state"] or tokens["city"])
        if like_a_firm and not (tokens["po_box"] or last_line or (street and tokens["street_type"])):
            return None
        if tokens["po_box"] or _FOREIGN_STREET.search(text):
            return "address"
        if street and (tokens["street_type"] or tokens["pre_direction"] or tokens["unit"] or last_line):
            return "address"
        if last_line:
            return "address" if tokens["street_type"] else "city"
        if tokens["unit"] and not (tokens["building"] or tokens["street_name"]):
            return "address"
        return "address" if street and _HOUSE_NUMBER_FIRST.match(text) else None

    def _kinds_of_words(self, text: str) -> list[str]:
        """Every kind of place that has this name, the likeliest first."""
        key = key_of(text)
        fits = {
            "state": key in self._states,
            "country": country_of(text) is not None,
            "city": self._is_city(key) or self._is_city_and_state(text),
        }
        return [kind for kind, fit in fits.items() if fit]

    def of_words(self, text: str) -> str | None:
        """The likeliest kind of place, unless the name is more often used for something else."""
        key = key_of(text)
        for kind in self._kinds_of_words(text):
            if kind == "country" and len(key) <= 3 and key not in _USUAL_COUNTRY_CODES:
                continue
            # There is a village called Pioneer, and one called Home.
            if kind != "city" or " " in text or key not in word_counts("english_words") or self._is_large(key):
                return kind
        return None

    def _is_city(self, key: str) -> bool:
        return key in self._places.gazetteer.cities("")

    def _is_large(self, key: str) -> bool:
        return not 0 < self._postal_code_counts[key] < _CODES_OF_A_LARGE_CITY

    @cached_property
    def _postal_code_counts(self) -> Counter[str]:
        return Counter(self._places.gazetteer.city_of(f"{number:05}", "") for number in range(100_000))

    def _is_city_and_state(self, text: str) -> bool:
        words = text.replace(",", " ").split()
        for count in (1, 2):
            city, state = key_of("".join(words[:-count])), key_of("".join(words[-count:]))
            if city and state in self._states:
                # Fernby, OH needs no gazetteer, but Vask, Al and Ada Vask, MD are people.
                shouted = "," in text and words[-1].isupper() and not text.isupper()
                if city in self._places.gazetteer.cities(self._states[state]):
                    return True
                if shouted and len(words) == 2 and state not in _DEGREES:
                    return True
        return False
