"""Split an address into words and classify them. Classes are explained in data/en/patterns/address.toml."""

import re
from functools import lru_cache

from qkb.addresses.places import CITY, PhraseTable, Places, on_one_line
from qkb.folding import key_of
from qkb.layers import Layers
from qkb.words import COMMA, PUNCTUATION, UNKNOWN, Word, WordTable

_SHAPES = re.compile(
    r"(?P<f>\d/\d|[½¼¾])|(?P<O>\d+(?:ST|ND|RD|TH|I?[EÈ]ME|I?[EÈ]RE?|RE)\.?)|(?P<h>#.+)"
    r"|(?P<number>\d+(?:[-–/]\d+)*\.?)|(?P<x>(?:I|US|SR|CR|FM|HWY|RT|RTE)-?\d+[A-Z]?)|(?P<H>.*\d.*)",
    re.IGNORECASE,
)
_SYMBOLS = {COMMA: COMMA, "#": "#", "&": "&", "@": "&"}
# Apt.5, Ste#200, N.Main and OH45402 are two words each; P.O. and 1.5 are one.
_MISSING_SPACE = re.compile(
    r"(?<=[^\W\d]\.)(?<![Pp]\.[Oo]\.)(?=\d|[^\W\d]{3})|(?<=[\w.])(?=#)|(?<=\d)(?=½)"
    r"|(?<=[ ,][A-Z]{2})(?=\d{5}$)",
    re.IGNORECASE,
)
# This search runs on every value, so each choice starts with a rare character.
_NEEDS_SPACING = re.compile(r"[;|½#.](?:(?<=[;|½])|(?<=\S#)|(?<=\.)(?:\w\w|\d))")
_UNIT_BEFORE_NUMBER = re.compile(r"(?:^|(?<=[ ,]))(#?[A-Z]{0,2}\d+[A-Z]?|[A-Z]) ?[-–] ?(?=\d+[A-Z]?[ ,]+\S)", re.I)
_GLUED = re.compile(r"([^\W\d]{2,})(?:[-:]?(\d\w*)|-([^\W\d]))\.?")
_GLUED_KINDS = {"U": "v", "F": "v", "r": "q", "B": "b", "P": "b"}
_ROUND_BRACKETS = "()"
# A dash parts the lines of an address, unless it is inside a range, a name or a unit.
_SEPARATING_DASH = re.compile(r"(?<![95H?UF])-|(?<=[95H])-(?![95H])|(?<=\?)-(?!\?)")
# On a grid, people leave the type out: N Cottage Grove is an avenue, and Central Park West no park.
_LANDSCAPE_IN_A_NAME = re.compile(r"(?<=^[95H][Dd][?l])l(?![?lt]*[TAtX])|(?<=[?])l(?=d(?:[,U#hH9]|$))")
# Mile 12 is a house number on a country highway; 8 Mile Road is a name.
_MILE_IN_A_NAME = re.compile(r"(?<=[^,])m|m(?![9HI].)")
_TWO_DIRECTIONS = re.compile(r"(?=[Dd][Dd])")
_TYPE_AFTER_NUMBER = re.compile(r"(?:^|(?<=[95HfI,]))[TAtX](?=[?UTwR][^,TA]*(?:,|$)|[?UTwR][^,TA]*[95H])")
# Building is a unit, except in Kiln Building, 5 High St and where there is no street: Building 607, Box 12.
_BUILDING_NAME = re.compile(r"^[^95H]*(?:U[9H],[^95H]*)?\?U(?=,|9\?)|^\?*U(?=n?[9h][,PB][^TAUF]*$)")
_BUILDING = ("BLDG", "BUILDING")
_CODE_AFTER_STREET = re.compile(r"[95H][^,]+[TA]\?")


@lru_cache(maxsize=1 << 13)
def _settle(pattern: str) -> tuple[str, tuple[int, ...], bool, bool]:
    """What the neighbouring classes decide, and where the words themselves must be asked."""
    pattern = _LANDSCAPE_IN_A_NAME.sub(UNKNOWN, pattern).replace("l", "t")
    pattern = _MILE_IN_A_NAME.sub(UNKNOWN, pattern)
    pattern = _SEPARATING_DASH.sub(COMMA, pattern)
    pairs = tuple(match.start() for match in _TWO_DIRECTIONS.finditer(pattern))
    return pattern, pairs, bool(_BUILDING_NAME.search(pattern)), bool(_CODE_AFTER_STREET.fullmatch(pattern))


def _with_kind(pattern: str, start: int, kinds: str) -> str:
    return pattern[:start] + kinds + pattern[start + len(kinds) :]


def _settle_directions(words: list[Word], pattern: str, at: int) -> str:
    """Two directions in a row are one only if they make a point of the compass."""
    first, second = words[at].standard, words[at + 1].standard
    if pattern[at] not in "Dd" or (first in ("N", "S", "NORTH", "SOUTH") and second in ("E", "W", "EAST", "WEST")):
        return pattern
    if at > 1:
        return _with_kind(pattern, at + 1, "I") if pattern[at + 1] == "D" and pattern[at - 1] in "TAD" else pattern
    if pattern[at : at + 2] != "dd":
        return pattern
    # East West Highway is a name; East South Temple has a direction.
    return _with_kind(pattern, at, "??" if {first, second} in ({"E", "W"}, {"N", "S"}) else "d?")


class AddressWords:
    def __init__(self, layers: Layers, places: Places) -> None:
        self._places = places
        self._table = WordTable(layers, "street_types", "address")
        phrases = WordTable(layers, "address_phrases").entries
        self._phrases = PhraseTable({key: entry.kind for key, entry in phrases.items()})
        self._phrase_ends = frozenset(
            key_of(spelling.replace("-", " ").split()[-1])
            for standard, _, spellings, _ in layers.rows("words/address_phrases.csv", 4)
            for spelling in (standard, *spellings.split())
            if key_of(spelling)
        )
        self._endings = WordTable(layers, "street_endings").entries
        self._unit_before_number: bool = layers.settings.get("unit_before_number", False)
        self._leading_types = frozenset(layers.settings.get("leading_types", ()))

    def split(self, value: str) -> list[str]:
        value = on_one_line(value)
        if _NEEDS_SPACING.search(value) or (value[-6:-5].isalpha() and value[-5:].isdigit()):
            value = _MISSING_SPACE.sub(" ", value.strip().replace(";", ",").replace("|", ","))
        if self._unit_before_number:
            value = _UNIT_BEFORE_NUMBER.sub(r"\1,", value, count=1)
        return value.replace(",", " , ").split()

    def classify(self, text: str) -> Word:
        if text.isdecimal() and text.isascii():
            return Word(text, text, "5" if self._places.postal_codes.fits(text) else "9")
        key = key_of(text)
        if not key:
            return Word(text, key, _SYMBOLS.get(text, PUNCTUATION))
        if text[0] == "(" or text[-1] == ")":
            # (Suite 4) is a unit; other brackets hold a remark.
            inner = self.classify(text.strip(_ROUND_BRACKETS))
            is_unit = inner.kind in ("UFuv" if text[-1] == ")" else "UFOog") or (inner.kind in "9H" and text[0] != "(")
            return Word(text, key, inner.kind, inner.standard) if is_unit else Word(text, key, "(")
        if self._places.postal_codes.fits(text):
            return Word(text, key, "5")
        if not text.isalpha() and (glued := self.unglued(text)):
            return Word(text, key, _GLUED_KINDS[self._table.entries[key_of(glued[0])].kind])
        if (not key.isalpha() or text[0] == "#") and (shape := _SHAPES.fullmatch(text)):
            return Word(text, key, "9" if shape.lastgroup == "number" else shape.lastgroup or "H")
        if entry := self._table.find(key):
            kind = entry.kind
            if kind == "D" and len(key) > 2:
                # A direction that is spelled out is more often part of a name.
                kind = "d"
            elif kind == "l" and key == entry.standard != "PARK" and len(key) <= 4:
                kind = "t"
            return Word(text, key, kind, entry.standard)
        for length in range(3, len(key) - 2) if self._endings else ():
            if ending := self._endings.get(key[-length:]):
                return Word(text, key, "c", key[:-length] + key_of(ending.standard))
        is_letter = len(key) <= 2 and key.isascii() and key[0] == key[-1]
        return Word(text, key, "I" if is_letter else UNKNOWN)

    def unglued(self, text: str) -> tuple[str, str] | None:
        """The two words in Apt2, Bldg-A, RR2 or Box7."""
        glued = _GLUED.fullmatch(text.strip(_ROUND_BRACKETS))
        entry = glued and self._table.entries.get(key_of(glued[1]))
        return (glued[1], glued[2] or glued[3]) if glued and entry and entry.kind in _GLUED_KINDS else None

    def pattern(self, words: list[Word]) -> str:
        """A class per word, with those settled that depend on the neighbours."""
        pattern, phrase_ends, may_have_a_phrase = "", self._phrase_ends, False
        for word in words:
            pattern += word.kind
            if word.key in phrase_ends:
                may_have_a_phrase = True
        if may_have_a_phrase:
            pattern = self._mark_phrases(words, pattern)
        pattern, pairs, may_name_a_building, has_last_word = _settle(pattern)
        for at in pairs:
            pattern = _settle_directions(words, pattern, at)
        for match in _BUILDING_NAME.finditer(pattern) if may_name_a_building else ():
            if words[match.end() - 1].standard in _BUILDING:
                pattern = _with_kind(pattern, match.end() - 1, "e")
        if has_last_word and len(words[-1].key) == 2 and words[-1].key.isascii():
            # Two letters after the street are a unit sooner than a city.
            is_place = words[-1].key in self._places.states.entries or self._places.is_alias(words[-1].key)
            pattern = pattern if is_place or words[-1].key in self._places.countries.entries else pattern[:-1] + "I"
        if self._leading_types:
            for match in _TYPE_AFTER_NUMBER.finditer(pattern):
                if words[match.start()].standard in self._leading_types:
                    return _with_kind(pattern, match.start(), "L")
        return pattern

    def _mark_phrases(self, words: list[Word], pattern: str) -> str:
        for end, word in enumerate(words, 1):
            if word.key in self._phrase_ends and (phrase := self._phrases.ending_at(words, end)):
                start, kind = phrase
                if kind != "K":
                    pattern = _with_kind(pattern, start, kind * (end - start)) if end - start > 1 else pattern
                elif end == len(words) and re.fullmatch(r"[95H][Dd]?[?tlO9]+", pattern[:start]):
                    # A city that no street is named after ends a street line even without a type.
                    pattern = _with_kind(pattern, start, CITY * (end - start))
        return pattern
