"""Writes a verified address in the form of its postal service: Publication 28, Canada Post or Royal Mail."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from dfarchitect.postal.directory.house_numbers import HYPHENATED, HouseNumber
from dfarchitect.postal.street_keys import spans_of, street_words
from dfarchitect.postal.verifying.reading import ANY_STREET
from dfarchitect.postal.verifying.results import Town, Verified
from qkb.casing import proper_case
from qkb.folding import key_of
from qkb.knowledge import KnowledgeBase
from qkb.words import WordTable

_UNIT_BEFORE_NUMBER = re.compile(r"(?:# )?(\d+[A-Z]?|[A-Z])")
_LETTER_AFTER_NUMBER = re.compile(r"(?<=\d)[- ](?=[A-Z]$)")
_FRACTION = re.compile(r"(?<=\d)[- ]?(?:½|(?<=[- ])1/2)")
_CAPITALS = frozenset({"US", "FM", "SR", "CR", "SH", "MLK", "JFK", "II", "III"})


class StreetText(NamedTuple):
    line: str
    pre_direction: str
    name: str
    street_type: str
    post_direction: str


class PostalForm:
    def __init__(self, kb: KnowledgeBase, proper: bool) -> None:
        self._proper = proper
        self._address: Any = kb["address"]
        self._city = kb["city"]
        self._types = WordTable(kb.layers, "street_types").entries
        self._words = WordTable(kb.layers, "address").entries
        self._roads = WordTable(kb.layers, "numbered_roads").entries
        self._country: str = kb.layers.settings["country"]
        self.street = lru_cache(maxsize=1 << 15)(self._street)
        self.number = lru_cache(maxsize=1 << 12)(self._number)
        self.unit = lru_cache(maxsize=1 << 15)(self._unit)
        self.box = lru_cache(maxsize=1 << 12)(self._box)
        self.city = lru_cache(maxsize=1 << 14)(self._cased_city)

    def text(self, words: str | None) -> str:
        """For what is kept though nothing verifies it, such as a firm's name."""
        return (words or "") if self._proper else (words or "").upper()

    def _number(self, typed: str, counted: HouseNumber) -> str:
        if counted.series == HYPHENATED:
            return (
                f"{typed[:-2]}-{typed[-2:]}" if typed.isdigit() else re.sub(r"\s*[-– ]\s*", "-", typed.upper(), count=1)
            )
        if typed.isdigit() or typed.isalpha():
            return str(counted.value)
        tidy = re.sub(r"\s*[-–]\s*", "-", typed.upper().strip("#., "))
        return _FRACTION.sub(" 1/2", _LETTER_AFTER_NUMBER.sub("", tidy))

    def street_line(self, found: Verified) -> str:
        """The number and the street. Empty below level 0."""
        verdict, counted, reading, _ = found
        street, typed = verdict.street, reading.number
        if not (street and counted and typed):
            return ""
        is_plain = typed.isdigit() and typed[0] != "0" and not counted.series
        return f"{typed if is_plain else self.number(typed, counted)} {self.street(street.name).line}"

    def delivery_line(self, found: Verified) -> str:
        """With all that the address holds above its last line."""
        line, reading = self.street_line(found), found.reading
        if not line or not (reading.unit or reading.box or reading.building or reading.locality):
            return line
        unit, box = self.unit(reading.unit), self.box(reading.box)
        building, locality = self.text(reading.building), self.text(reading.locality)
        if self._country == "GB":
            return ", ".join(filter(None, (unit, building, line, box, locality)))
        if self._country == "CA" and (label := _UNIT_BEFORE_NUMBER.fullmatch(unit)) and "-" not in line.split()[0]:
            line, unit = f"{label[1]}-{line}", ""
        remark, building = (building, "") if building.startswith("(") else ("", building)
        return ", ".join(filter(None, (building, " ".join(filter(None, (line, unit, box))), remark, locality)))

    def last_line(self, town: Town) -> str:
        code = "-".join(filter(None, (town.postal_code, town.plus4)))
        return (", " if self._country == "GB" else " ").join(filter(None, (self.city(town.city), town.state, code)))

    def _cased_city(self, city: str) -> str:
        if not self._proper:
            return city.upper()
        # The ZIP code list writes Mcallen. An alias must not give the city another name.
        standard = self._city.standardize(city.upper() if city.istitle() else city) or city
        return standard if key_of(standard) == key_of(city) else " ".join(map(proper_case, city.split()))

    def _street(self, name: str) -> StreetText:
        """From the directory's spelling, of which only the type and the directions are changed."""
        texts, words = name.replace(".", "").split(), street_words(name)
        is_plain = name.replace(" ", "").isalpha() and len(texts) == len(words)
        ends = list(accumulate([1 if is_plain else len(street_words(text)) for text in texts]))
        start, end, type_at = spans_of(words)
        parts: list[list[str]] = [[], [], [], []]
        is_french = 0 <= type_at < start
        for text, first, last in zip(texts, [0, *ends], ends, strict=False):
            in_name = (first < end and last > start) or first == last
            parts[1 if in_name else 2 if first == type_at else 0 if first < start else 3].append(text)
        if len(parts[1]) > 1 and (parts[1][-1][0].isdigit() or len(parts[1][-1]) == 1):
            parts[1] = [entry.standard if (entry := self._roads.get(key_of(text))) else text for text in parts[1]]
        pre, post = (self._direction(parts[at], is_french) for at in (0, 3))
        kind = " ".join(self._type(text, is_french) for text in parts[2])
        named = " ".join(map(self._name_word, parts[1]))
        order = (pre, kind, named, post) if is_french else (pre, named, kind, post)
        return StreetText(" ".join(filter(None, order)), pre, named, kind, post)

    def _direction(self, texts: list[str], is_french: bool) -> str:
        if not texts:
            return ""
        keys = [key_of(text) for text in texts]
        standard = "".join(self._words[key].standard if key in self._words else key for key in keys)
        standard = standard.replace("W", "O") if is_french and self._country == "CA" else standard
        return standard.title() if self._proper and len(standard) > 2 else standard

    def _type(self, text: str, is_french: bool) -> str:
        entry = self._types.get(key_of(text))
        standard = entry.standard if entry else text.upper()
        if is_french and self._country == "CA":
            standard = {"AVE": "AV", "BLVD": "BOUL", "PL": "PLACE"}.get(standard, standard)
        return standard.title() if self._proper else standard

    def _name_word(self, text: str) -> str:
        if not self._proper or text.upper() in _CAPITALS:
            return text.upper()
        return text if text.islower() and len(text) <= 3 else proper_case(text)

    def _unit(self, unit: str | None) -> str:
        return self._standard("unit", unit) if unit else ""

    def _box(self, box: str | None) -> str:
        return self._standard("po_box", box) if box else ""

    def _standard(self, token: str, text: str) -> str:
        """The knowledge base standardizes whole addresses, so the part is lent a street."""
        address = self._address
        whole = address.assemble({"street_name": ANY_STREET, token: text})
        standard = address.standardize_proper(whole) if self._proper else address.standardize(whole)
        tokens = address.parse(standard)
        is_apart = (tokens["street_number"], key_of(tokens["street_name"] or "")) == ("1", "KILN")
        others = [name for name, value in tokens.items() if value and not name.startswith("street") and name != token]
        found = tokens[token] if is_apart and not others else None
        # Standardizing must not run words together, as it would two directions.
        return str(found) if found and (" " in found or " " not in text) else self.text(text)


postal_form = lru_cache(maxsize=16)(PostalForm)
