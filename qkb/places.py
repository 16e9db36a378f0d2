"""Find, standardize and compare the city, state, postal code and country that end an address."""

import re
from functools import cached_property

from qkb.casing import proper_case
from qkb.folding import join_pieces, key_of, pieces_of
from qkb.gazetteer import Gazetteer, load_gazetteer
from qkb.layers import Layers
from qkb.spelling import same_sound, similar_sound
from qkb.words import COMMA, Entry, Word, WordTable, join_words

CITY, STATE, POSTAL_CODE, COUNTRY = "C", "S", "Z", "Y"
_LONGEST_CITY = 5


def phrase_key(words: list[Word]) -> str:
    return "".join([word.key for word in words])


class PhraseTable:
    """A word table whose entries may span several words, such as New York."""

    def __init__(self, layers: Layers, name: str) -> None:
        self.entries = WordTable(layers, name).entries
        # Lets a search from the right stop at the first word that ends no entry.
        self._endings = {key[start:] for key in self.entries for start in range(len(key))}

    def ending_at(self, words: list[Word], end: int) -> tuple[int, Entry] | None:
        """The longest entry that ends just before `end`, and where it starts."""
        found, key = None, ""
        for start in range(end - 1, -1, -1):
            key = words[start].key + key
            if key not in self._endings or not words[start].key:
                break
            if key in self.entries:
                found = start, self.entries[key]
        return found


class Places:
    def __init__(self, layers: Layers) -> None:
        self.states = PhraseTable(layers, "states")
        self.countries = PhraseTable(layers, "countries")
        self._city_words = WordTable(layers, "city").entries
        self._aliases = WordTable(layers, "city_aliases").entries
        self._postal_code = re.compile(layers.settings["postal_code"])
        self._source: str = layers.settings.get("gazetteer", "zipcodes")
        self.home_country = "United States"

    @cached_property
    def gazetteer(self) -> Gazetteer:
        states = sorted({entry.standard for entry in self.states.entries.values()})
        return load_gazetteer(self._source, tuple(states))

    def is_postal_code(self, text: str) -> bool:
        return self._postal_code.fullmatch(text.rstrip(".")) is not None

    def city_starts(self, words: list[Word], end: int, state: str) -> list[int]:
        """Where a known city that ends just before `end` may start, the longest first."""
        states_of_city = self.gazetteer.states_of_city
        starts, rest = [], ""
        for start in range(end - 1, max(end - _LONGEST_CITY, 0) - 1, -1):
            key = words[start].key
            if not key:
                break
            states = states_of_city.get(key + rest, "")
            if key in self._city_words:
                key = self._city_words[key].standard.upper()
                states += states_of_city.get(key + rest, "")
            if states and state in states:
                starts.append(start)
            rest = key + rest
        return starts[::-1]

    def standard_city(self, words: list[Word]) -> str:
        if alias := self._aliases.get(phrase_key(words)):
            return alias.standard
        texts = []
        for position, word in enumerate(words):
            entry = self._city_word(word.key, position, len(words))
            texts.append(entry.standard if entry else proper_case(word.text))
        return join_words(texts)

    def _city_word(self, key: str, position: int, count: int) -> Entry | None:
        """Class < counts only before another word, > only after one, and = only between two."""
        entry = self._city_words.get(key)
        before, after = position < count - 1, position > 0
        fits = entry and {"<": before, ">": after, "=": before and after}.get(entry.kind, count > 1)
        return entry if fits else None

    def city_key(self, words: list[Word]) -> str:
        """The city's folded words, with abbreviations spelled out."""
        alias = self._aliases.get(phrase_key(words))
        pieces = pieces_of(alias.standard if alias else " ".join([word.text for word in words]))
        entries = [self._city_word(piece, position, len(pieces)) for position, piece in enumerate(pieces)]
        return join_pieces([e.standard.upper() if e else p for e, p in zip(entries, pieces, strict=True)])

    def standard_state(self, words: list[Word]) -> str:
        return self._standard_phrase(self.states, words)

    def standard_country(self, words: list[Word]) -> str:
        return self._standard_phrase(self.countries, words)

    @staticmethod
    def _standard_phrase(table: PhraseTable, words: list[Word]) -> str:
        entry = table.entries.get(phrase_key(words))
        return entry.standard if entry else join_words(word.text for word in words)

    @staticmethod
    def standard_postal_code(words: list[Word]) -> str:
        digits = phrase_key(words)
        if not digits.isdigit():
            return join_words(word.text.upper() for word in words)
        # A spreadsheet drops the leading zero of a ZIP code.
        digits = digits.zfill(9 if len(digits) > 5 else 5)
        return f"{digits[:5]}-{digits[5:]}".rstrip("-")


def city_sound(key: str) -> str:
    """Ignores spelling. Vowels count in short names, where they tell Milton from Malton."""
    key = re.sub("BURGH$", "BURG", re.sub("BOROUGH$", "BORO", key))
    return similar_sound(key) if len(key) > 7 else same_sound(key)


def skip_separators(words: list[Word], end: int) -> int:
    while end and not words[end - 1].key and words[end - 1].kind in (COMMA, "-"):
        end -= 1
    return end


def classify_place_word(text: str, places: Places) -> Word:
    """For values that hold no street: a postal code, another number, a comma or a plain word."""
    key = key_of(text)
    if not key:
        return Word(text, key, COMMA if text == COMMA else "-")
    return Word(text, key, "5" if places.is_postal_code(text) else "9" if key.isdigit() else "?")
