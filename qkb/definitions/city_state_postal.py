"""The last line of an address."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from qkb.addresses.places import COUNTRY, POSTAL_CODE, STATE, as_typed, phrase_key, settle_place, skip_separators
from qkb.addresses.postal_codes import district_of, without_add_on
from qkb.place_definition import PlaceDefinition
from qkb.spelling import shorten, skeleton
from qkb.words import Word


class PlaceKey(NamedTuple):
    city: str
    state: str
    postal_code: str


class CityStatePostal(PlaceDefinition[PlaceKey]):
    title = "City, state and postal code"
    tokens = ("city", "state", "postal_code")
    catch_all = "city"

    def assemble(self, tokens: Mapping[str, str | None]) -> str:
        city, state, postal_code = (" ".join((tokens.get(token) or "").split()) for token in self.tokens)
        # For want of a token, a parse leaves the country with the city.
        words = list(map(self._word, self._split(city)))
        country = self._places.countries.ending_at(words, len(words))
        if not country or not country[0] or 0 in self._places.city_starts(words, len(words), ""):
            return self._last_line(city, state, postal_code)
        city = as_typed(words[: skip_separators(words, country[0])])
        return f"{self._last_line(city, state, postal_code)}, {as_typed(words[country[0] :])}"

    def _pattern(self, words: list[Word]) -> str:
        kinds = [word.kind for word in words]
        end = skip_separators(words, len(words))
        if (country := self._places.countries.ending_at(words, end)) and self._is_country(words, country[0], end):
            kinds[country[0] : end] = COUNTRY * (end - country[0])
            end = skip_separators(words, country[0])
        start, stop = self._postal_code_span(words, end)
        kinds[start:stop] = POSTAL_CODE * (stop - start)
        if stop == end:
            end = skip_separators(words, start)
        state = self._places.states.ending_at(words, end)
        if state and self._is_state(words, state[0], end, phrase_key(words[start:stop])):
            kinds[state[0] : end] = STATE * (end - state[0])
            before = skip_separators(words, state[0])
            county = self._places.states.ending_at(words, before) if self._places.identity == "postal_code" else None
            if county and county[0]:  # Kent, England
                kinds[county[0] : before] = STATE * (before - county[0])
        elif start < stop and 1 < end <= start and len(words[end - 1].key) == 2 and self._takes_any_code(words, end):
            kinds[end - 1] = STATE
        return "".join(kinds)

    def _takes_any_code(self, words: list[Word], end: int) -> bool:
        """Whether two letters before the postal code are a state, though no table has it."""
        return words[end - 1].key.isalpha() and (not words[end - 2].key or not self._places.home_country)

    def _is_country(self, words: list[Word], start: int, end: int) -> bool:
        places = self._places
        state = places.states.ending_at(words, end)
        if not start or (state and state[0] <= start):
            return False
        if places.postal_code_start(words, start) == 0 or any(at < start for at in places.city_starts(words, end, "")):
            return False
        # West Jordan is a city, so a foreign country needs a comma, a state or a postal code before it.
        return bool(
            not words[start - 1].key.isalpha()
            or places.states.ending_at(words, start)
            or not places.is_foreign(words[start:end])
            or 0 in places.city_starts(words, start, "")
        )

    def _postal_code_span(self, words: list[Word], end: int) -> tuple[int, int]:
        places = self._places
        for stop in range(end, 0, -1):
            if (start := places.postal_code_start(words, stop)) < stop:
                if stop < end and words[stop - 1].key.isalpha() and not words[stop - 1].text.isupper():
                    continue
                return start, stop
        if end and places.postal_codes.is_partial(words[end - 1].text):
            return end - 1, end
        # After a state, digits are a postal code that lost its leading zero.
        if end > 1 and places.postal_codes.repaired(words[end - 1].text):
            before = skip_separators(words, end - 1)
            if places.states.ending_at(words, before):
                return end - 1, end
        return end, end

    def _is_state(self, words: list[Word], start: int, end: int, postal_code: str) -> bool:
        """Not if its name is the whole city (New York) or the end of one (Port Washington)."""
        key = phrase_key(words[start:end])
        if (start and not words[start - 1].key) or len(key) == 2:
            return True
        if start:
            return 0 not in self._places.city_starts(words, end, "")
        if postal_code and (city := self._places.gazetteer.city_of(postal_code, "")):
            return city != key
        return 0 not in self._places.city_starts(words, end, self._places.states.entries.get(key, ""))

    def _parts(self, value: str) -> tuple[list[Word], list[Word], list[Word], list[Word]]:
        words, plan = self._read(value)
        city, state, postal_code = (
            [words[at] for at in plan.positions.get(token, ()) if plan.pattern[at] != COUNTRY] for token in self.tokens
        )
        country = [word for word, kind in zip(words, plan.pattern, strict=True) if kind == COUNTRY]
        return city[: skip_separators(city, len(city))] if country else city, state, postal_code, country

    def _standardize(self, value: str) -> str:
        places = self._places
        city, state, postal_code, country = self._parts(value)
        town = places.standard_city(as_typed(city))
        if not places.home_country and city and postal_code and value.startswith(postal_code[0].text):
            # With no country's rules to follow, a postal code that came first stays there.
            town, postal_code = f"{places.postal_codes.standard(as_typed(postal_code))} {town}", []
        line = self._last_line(town, places.standard_state(state), as_typed(postal_code))
        return ", ".join(filter(None, [line, places.standard_country(country)]))

    def _strictest_key(self, value: str) -> PlaceKey | None:
        places = self._places
        city, state, postal_code, country = self._parts(value)
        key = PlaceKey(
            places.city_key(as_typed(city)),
            places.region_key(state, country, bool(postal_code)),
            places.postal_codes.key(as_typed(postal_code)),
        )
        return key if key.state or key.postal_code or any(map(str.isalpha, key.city)) else None

    def _loosening_steps(self) -> Mapping[int, Callable[[PlaceKey], PlaceKey]]:
        identity = self._layers.settings["place_identity"]
        return {
            90: lambda key: PlaceKey(key.city, key.state, without_add_on(key.postal_code)),
            85: lambda key: PlaceKey(*settle_place(identity, *key)),
            75: lambda key: key._replace(postal_code=district_of(key.postal_code)),
            70: lambda key: key._replace(city=skeleton(key.city)),
            60: lambda key: key._replace(city=shorten(key.city, 6), postal_code=key.postal_code[:3]),
            50: lambda key: key._replace(city=shorten(key.city, 4)),
        }
