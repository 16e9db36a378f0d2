"""Find, standardize and compare the city, state, postal code and country that end an address."""

import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache

from qkb.addresses.gazetteer import Gazetteer, load_gazetteer
from qkb.addresses.postal_codes import PostalCodes
from qkb.casing import is_mixed_case, proper_case
from qkb.countries import CountryTable
from qkb.folding import join_pieces, key_of, pieces_of
from qkb.layers import Layers
from qkb.spelling import same_sound, similar_sound
from qkb.words import COMMA, WORD_CACHE_SIZE, Word, WordTable, join_words

CITY, STATE, POSTAL_CODE, COUNTRY = "C", "S", "Z", "Y"
MILITARY_CITIES = frozenset({"APO", "FPO", "DPO"})
_LONGEST_CITY = 5
# Most words that end no known city are told by this many last letters.
_ENDING = 6
_LINE_BREAKS = re.compile(r"[\s,]*[\n\r\v\f\x85\u2028\u2029][\s,]*")


def phrase_key(words: list[Word]) -> str:
    return words[0].key if len(words) == 1 else "".join([word.key for word in words])


def as_typed(words: list[Word]) -> str:
    return words[0].text if len(words) == 1 else join_words([word.text for word in words])


def on_one_line(value: str) -> str:
    """A line break separates as a comma does."""
    return value if value.isprintable() else ", ".join(filter(None, _LINE_BREAKS.split(value.strip())))


class PhraseTable:
    """Entries that may span several words, such as New York."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        self.entries = entries
        # Lets a search from the right stop at the first word that ends no entry.
        self.endings = frozenset(key[start:] for key in entries for start in range(len(key)))

    def ending_at(self, words: list[Word], end: int) -> tuple[int, str] | None:
        """Where the longest entry that ends just before `end` starts, and what the table gives for it."""
        found, key = None, ""
        for start in range(end - 1, -1, -1):
            word = words[start]
            key = word.key + key
            if key not in self.endings or not (word.key or (word.text == "&" and key)):
                break
            if word.key and key in self.entries:
                found = start, self.entries[key]
        return found


class Places:
    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        states = WordTable(layers, "states").entries
        self.states = PhraseTable({key: entry.standard for key, entry in states.items()})
        self._country_table = CountryTable(layers)
        self.countries = PhraseTable(self._country_table.by_name)
        self.postal_codes = PostalCodes(layers.settings)
        self.home_country: str = layers.settings["country"]
        self.identity: str = layers.settings["place_identity"]
        self._city_words = WordTable(layers, "city").entries
        self._aliases = WordTable(layers, "city_aliases")
        self._alias_keys = frozenset(self._aliases.entries)
        # A gazetteer may list St. Albert and Saint-Lambert, whichever way people write them.
        self._other_forms = {key: key_of(entry.standard) for key, entry in self._city_words.items()}
        self._other_forms |= {"SAINT": "ST", "SAINTE": "STE", "ST": "SAINT"}
        self.standard_city = lru_cache(maxsize=WORD_CACHE_SIZE)(self._standard_city)
        self._city_endings = cache(self._work_out_city_endings)
        self.city_key = lru_cache(maxsize=WORD_CACHE_SIZE)(self._city_key)

    @cached_property
    def gazetteer(self) -> Gazetteer:
        return load_gazetteer(self._layers, sorted(set(self.states.entries.values())))

    def city_starts(self, words: list[Word], end: int, state: str) -> list[int]:
        """Where a known city or an alias that ends just before `end` may start, the longest first."""
        cities, other_forms, aliases = self.gazetteer.cities(state), self._other_forms, self._alias_keys
        starts: list[int] = []
        last = words[end - 1].key if end else ""
        if len(last) >= _ENDING and last not in other_forms and last[-_ENDING:] not in self._city_endings(state):
            return starts
        typed = changed = ""
        for start in range(end - 1, max(end - _LONGEST_CITY, 0) - 1, -1):
            key = words[start].key
            if not key:
                break
            mixed, changed, typed = key + changed, other_forms.get(key, key) + changed, key + typed
            if typed in cities or changed in cities or mixed in cities or typed in aliases:
                starts.insert(0, start)
        return starts

    def _work_out_city_endings(self, state: str) -> frozenset[str]:
        return frozenset(key[-_ENDING:] for key in (*self.gazetteer.cities(state), *self._alias_keys))

    def is_alias(self, key: str) -> bool:
        return key in self._alias_keys

    def knows_city(self, words: list[Word], state: str) -> bool:
        cities = self.gazetteer.cities(state)
        if phrase_key(words) in cities or self.city_key(as_typed(words)) in cities:
            return True
        return 0 in self.city_starts(words, len(words), state)

    def doubt(self, city: list[Word], state: list[Word], postal_code: list[Word]) -> str | None:
        """The reason code for a place that the tables do not bear out."""
        code = self.postal_codes.standard(as_typed(postal_code))
        if code and postal_code[0].kind != "5" and not self.postal_codes.halves(code):
            return "invalid_postal_code"
        if not self.home_country:
            return None
        known_state = self._state_entry(state)
        if state and not known_state:
            return "unknown_state"
        if code and known_state and not self.gazetteer.city_of(code, known_state):
            states = self.gazetteer.states_of(code)
            if states and known_state not in states:
                return "postal_code_in_other_state"
        return "unknown_city" if city and not self.knows_city(city, known_state) else None

    def _standard_city(self, city: str) -> str:
        key = key_of(city)
        if alias := self._aliases.find(key):
            return alias.standard
        if key in MILITARY_CITIES:
            return key
        texts = city.replace(",", " , ").split()
        return join_words(
            self._city_word(key_of(text), position, len(texts)) or self._proper_city_word(text)
            for position, text in enumerate(texts)
        )

    def _proper_city_word(self, text: str) -> str:
        """The small words of Stoke-on-Trent stay small."""
        parts = proper_case(text).split("-")
        if not is_mixed_case(text):
            for position in range(1, len(parts) - 1):
                entry = self._city_words.get(key_of(parts[position]))
                if entry and entry.kind == "=":
                    parts[position] = parts[position].lower()
        return "-".join(parts)

    def _city_word(self, key: str, position: int, count: int) -> str:
        """Class < counts only before another word, > only after one, and = only between two."""
        if not (entry := self._city_words.get(key)):
            return ""
        before, after = position < count - 1, position > 0
        fits = {"<": before, ">": after, "=": before and after}.get(entry.kind, count > 1)
        return entry.standard if fits else ""

    def _city_key(self, city: str) -> str:
        """The city's folded words, with abbreviations spelled out."""
        alias = self._aliases.find(key_of(city))
        pieces = pieces_of(alias.standard if alias else city)
        count = len(pieces)
        return join_pieces([key_of(self._city_word(piece, at, count)) or piece for at, piece in enumerate(pieces)])

    def _state_entry(self, words: list[Word]) -> str:
        if state := self.states.entries.get(phrase_key(words)):
            return state
        found = self.states.ending_at(words, len(words))
        return found[1] if found else ""

    def standard_state(self, words: list[Word]) -> str:
        """Of "Kent, England" both stay; of "Ohio, OH" one."""
        if state := self.states.entries.get(phrase_key(words)):
            return state
        parts = (part.strip() for part in as_typed(words).split(","))
        return ", ".join(dict.fromkeys(self.states.entries.get(key_of(part), part) for part in parts if part))

    def standard_country(self, words: list[Word]) -> str:
        code = self._country_table.code_of(phrase_key(words))
        return self._country_table.name_of(code) if code else as_typed(words)

    def region_key(self, state: list[Word], country: list[Word], has_postal_code: bool) -> str:
        """The state, or else a foreign country. A British postcode makes the county an afterthought."""
        if state and not (has_postal_code and self.identity == "postal_code"):
            standard = self.standard_state(state)
            if self.identity != "postal_code":
                return key_of(standard)
            # England says no more than United Kingdom.
            counties = [key for key in map(key_of, standard.split(",")) if key not in self.countries.entries]
            if counties:
                return counties[0]
        return self._foreign_code(country) if country else ""

    def is_foreign(self, country: list[Word]) -> bool:
        return bool(self._foreign_code(country))

    def _foreign_code(self, words: list[Word]) -> str:
        """The country's code, unless it is the locale's own, which goes without saying."""
        code = self._country_table.code_of(phrase_key(words)) or phrase_key(words)
        return "" if code == self.home_country else code

    def postal_code_start(self, words: list[Word], end: int) -> int:
        """Where a postal code of one or two words that ends just before `end` starts, or `end`."""
        if not end:
            return end
        last = words[end - 1]
        if end > 1 and len(last.key) <= 4 and not words[end - 2].key.isalpha():
            first, codes = words[end - 2], self.postal_codes
            text = f"{first.text} {last.text}"
            if codes.fits(text) or (first.key and not first.key.isdigit() and codes.repaired(text)):
                return end - 2
        return end - 1 if last.kind == "5" else end


@lru_cache(maxsize=WORD_CACHE_SIZE)
def city_sound(key: str) -> str:
    """Ignores spelling. Vowels count in short names, where they tell Milton from Malton."""
    key = re.sub("BURGH$", "BURG", re.sub("BOROUGH$", "BORO", key))
    return similar_sound(key) if len(key) > 7 else same_sound(key)


def settle_place(identity: str, city: str, state: str, postal_code: str) -> tuple[str, str, str]:
    """Drops the part of a place that the others imply, as `place_identity` in locale.toml says."""
    if identity == "postal_code" and " " in postal_code:
        return "", "", postal_code
    if identity == "both" and city and postal_code:
        state = ""
    if identity == "city_and_state" and city and state:
        postal_code = ""
    return city_sound(city), state, postal_code


def skip_separators(words: list[Word], end: int) -> int:
    while end and not words[end - 1].key and words[end - 1].kind in (COMMA, "-"):
        end -= 1
    return end


def mark_country(
    words: list[Word], pattern: str, places: Places, is_country: Callable[[list[Word], str, int, int, Places], bool]
) -> tuple[list[str], int]:
    """The classes with a closing country marked, and where the words before it end."""
    kinds, end = list(pattern), skip_separators(words, len(words))
    country = places.countries.ending_at(words, end)
    if country and is_country(words, pattern, country[0], end, places):
        kinds[country[0] : end] = COUNTRY * (end - country[0])
        end = skip_separators(words, country[0])
    return kinds, end


def classify_place_word(text: str, places: Places) -> Word:
    """For values that hold no street: a postal code, another number, a comma or a plain word."""
    key = key_of(text)
    if not key:
        return Word(text, key, COMMA if text == COMMA else "-")
    return Word(text, key, "5" if places.postal_codes.fits(text) else "9" if key.isdigit() else "?")
