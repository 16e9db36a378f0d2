"""Reads addresses with the knowledge base's parser, and offers other readings for the directory to settle."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import cast

from dfarchitect.postal.street_keys import city_key
from dfarchitect.postal.street_words import DIRECTIONS, street_types
from dfarchitect.postal.verifying.results import Reading
from qkb.definitions.address import Address
from qkb.folding import key_of
from qkb.knowledge import KnowledgeBase

Values = Sequence[str | None]
_HOUSE = re.compile(r"(?:^|(?<=[ ,]))(\d+(?:-[\w/]+|[A-Za-z])?(?: \d/\d)?),? +(?=[^\s,])")
_NUMBER_SHAPES = re.compile(r"(?P<plain>\d{1,4}(?:-\d\d?|-1/2)?)|(?P<zip>\d{5})|(?P<letter>\d{1,4}-?[A-Z])", re.ASCII)
_STAND_INS = {"plain": "1", "zip": "11111", "letter": "1A"}
_MOST_STREET_WORDS = 7
ANY_STREET = "1 Kiln Road"
"""Lent to a part of an address, since the knowledge base reads whole ones."""


class Reader:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._whole = cast(Address, kb["address"])
        self._street_lines = self._whole.of_street_lines()
        self._last_line = kb["city_state_postal"].parse
        self._has_unit_before_number = bool(kb.layers.settings.get("unit_before_number"))
        own = kb.layers.own
        self._has_own = bool(own.tables or own.documents)

    def numbers_and_shapes(self, lines: Values) -> tuple[Values, Sequence[Hashable]]:
        """A line's first word, if it is a house number, and the line with a stand-in for it.

        To the parser, numbers differ only in having a letter or passing for a ZIP code, so such lines read alike.
        """
        if self._has_own:
            return [None] * len(lines), lines
        halves = [line.partition(" ") if line else ("", "", "") for line in lines]
        stand_ins = {word: self._stand_in(word) for word in {half[0] for half in halves}}
        numbers = [word if stand_ins[word] else None for word, _, _ in halves]
        return numbers, [(stand_ins[word] or word, rest) for word, _, rest in halves]

    def _stand_in(self, word: str) -> str | None:
        shape = _NUMBER_SHAPES.fullmatch(word)
        if not shape or ("-" in word and self._has_unit_before_number):
            return None
        return _STAND_INS[shape.lastgroup or ""]

    def read(self, line: str | None, city: str | None, state: str | None, code: str | None) -> Reading:
        """A line beside a city's column is searched for a place only if it has words left over."""
        if line and self._has_own:
            line = self._whole.with_aliases(line)
        tokens = (self._street_lines if city else self._whole).parse(line)
        if city and (tokens["building"] or tokens["city"] or (tokens["unit"] and key_of(city) in key_of(line or ""))):
            whole = self._whole.parse(line)
            if whole["state"] or whole["postal_code"] or city_key(whole["city"] or "") == city_key(city):
                tokens = whole
        street = (tokens["pre_direction"], tokens["street_name"], tokens["street_type"], tokens["post_direction"])
        return _reading(tokens["street_number"], street, tokens, city, state, code)

    def others(
        self, first: Reading, line: str, city: str | None, state: str | None, code: str | None
    ) -> Iterator[Reading]:
        """The street ends after each word in turn, so long as what is left is a unit, a place or both."""
        unit, _, last = (first.unit or "").rpartition(" ")
        if first.city and not city and last.isalpha() and f"{last} {first.city}" in line:
            # Apt 2 East Fernby
            yield first._replace(unit=unit or None, city=f"{last} {first.city}")
        line = " ".join((self._whole.with_aliases(line) if self._has_own else line).replace("\n", ", ").split())
        is_spelled = first.number and first.number.isalpha()
        starts = list(re.finditer(rf"\b({first.number}) ", line) if is_spelled else _HOUSE.finditer(line))
        house = next((one for one in starts if (first.number or "").startswith(one[1])), next(iter(starts), None))
        if not house or self._whole.override_of(line):
            return
        segment, comma, beyond = line[house.end() :].partition(",")
        before = self._before(first, line[: house.start()])
        words = segment.split()
        # The first reading need not be made again, unless it found no city where one may be.
        is_settled = house[1] == first.number and not first.locality
        known = " ".join(filter(None, first.street)).split() if is_settled else []
        may_hold_city = key_of(city) in key_of(segment) if city else not (comma and first.city)
        for end in range(min(len(words), _MOST_STREET_WORDS), 0, -1) if before else ():
            if words[:end] == known or (end < len(known) and not may_hold_city):
                continue
            rest = f"{' '.join(words[end:])}{comma}{beyond}".strip(" ,")
            tokens = self._whole.parse(f"{ANY_STREET}, {rest}" if rest else ANY_STREET)
            if before and self._is_sound(tokens, first, words[end:], city):
                found = _reading(house[1], (" ".join(words[:end]),), tokens, city, state, code)
                yield found._replace(
                    unit=found.unit or before.unit,
                    box=found.box or before.box,
                    building=found.building or before.building,
                    place_in_city=first.place_in_city,
                )

    def with_last_line(self, first: Reading) -> Reading | None:
        """One column may hold the city, the state and the postal code."""
        tokens = self._last_line(first.city)
        if not (tokens["state"] or tokens["postal_code"]):
            return None
        state, code = first.state or tokens["state"], first.postal_code or tokens["postal_code"]
        return first._replace(city=tokens["city"], state=state, postal_code=code, place_in_city=True)

    @staticmethod
    def _before(first: Reading, text: str) -> Reading | None:
        """What the first reading found before the house number. None if that leaves words unaccounted for."""
        kept = [part if part and part in text else None for part in (first.unit, first.box, first.building)]
        is_whole = len(key_of(text)) == sum(len(key_of(part or "")) for part in kept)
        return first._replace(unit=kept[0], box=kept[1], building=kept[2]) if is_whole else None

    @staticmethod
    def _is_sound(tokens: dict[str, str | None], first: Reading, cut: list[str], city: str | None) -> bool:
        """No word of the street may be passed off as something that is not checked."""
        if f"{tokens['street_number']} {tokens['street_name']} {tokens['street_type']}" != ANY_STREET:
            return False
        if tokens["post_direction"] or tokens["locality"] not in (None, first.locality):
            return False
        if tokens["building"] not in (None, first.building):
            return False
        if city and tokens["city"] and key_of(tokens["city"]) != key_of(city):
            return False
        word = key_of(cut[0]) if cut else ""
        starts_unit = bool(cut and (tokens["unit"] or "").startswith(cut[0]))
        return not starts_unit or (
            tokens["unit"] == first.unit and word not in DIRECTIONS and word not in street_types()
        )


def _reading(
    number: str | None,
    street: tuple[str | None, ...],
    tokens: dict[str, str | None],
    city: str | None,
    state: str | None,
    code: str | None,
) -> Reading:
    """The columns' values go before those in the line."""
    own_city, own_state, own_code, locality = tokens["city"], tokens["state"], tokens["postal_code"], tokens["locality"]
    is_other_city = bool(city and own_city and city_key(city) != city_key(own_city))
    is_other_code = bool(code and own_code and key_of(code).zfill(5)[:5] != key_of(own_code).zfill(5)[:5])
    if is_other_city:
        # Words after the street that are not the city are kept.
        locality, own_city = ", ".join(filter(None, (locality, own_city))), None
    return Reading(
        number,
        street,
        tokens["unit"],
        tokens["po_box"],
        tokens["building"],
        locality,
        city or own_city,
        state or own_state,
        code or own_code,
        tokens["country"],
        bool(own_city or own_state or own_code),
        False,
        is_other_code or (is_other_city and bool(own_state or own_code)),
    )
