"""A street line or a whole address. Its standard form is that of USPS Publication 28."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property

from qkb.address_key import LOOSENING_STEPS, AddressKey, address_key, direction
from qkb.casing import proper_case
from qkb.folding import key_of
from qkb.last_line import mark_last_line
from qkb.pattern_definition import PatternDefinition
from qkb.patterns import UNHANDLED
from qkb.places import Places, phrase_key
from qkb.words import COMMA, PUNCTUATION, UNKNOWN, Entry, Word, WordTable, join_words

_SHAPES = re.compile(
    r"(?P<fraction>\d/\d|[½¼¾])|(?P<ordinal>\d+(?:ST|ND|RD|TH)\.?)|(?P<hashed>#.+)"
    r"|(?P<number>\d+(?:[-–/]\d+)*\.?)|(?P<highway>(?:I|US|SR|CR|FM|HWY|RT|RTE)-?\d+[A-Z]?)|(?P<mixed>.*\d.*)",
    re.IGNORECASE,
)
_SHAPE_KINDS = {"fraction": "f", "ordinal": "O", "hashed": "h", "number": "9", "highway": "x", "mixed": "H"}
_SYMBOLS = {COMMA: COMMA, "#": "#", "&": "&", "@": "&"}
_NEEDS_SPACING = re.compile(r"[\n;#]|\.\w\w|\.\d|^[Rr][Rr]\d")
# Apt.5, Ste#200 and N.Main are two words each; P.O. and 1.5 are one.
_MISSING_SPACE = re.compile(
    r"(?<=[^\W\d]\.)(?<![Pp]\.[Oo]\.)(?=\d|[^\W\d]{3})|(?<=\w)(?=#)|(?<=\bRR)(?=\d)", re.I
)
_PERIOD = re.compile(r"(?<!\d)\.|\.(?!\d)")


def _plain(word: Word) -> str:
    return _PERIOD.sub("", word.text).upper() or word.text


def _as_typed(words: list[Word]) -> str:
    return join_words(map(_plain, words))


def _abbreviated(words: list[Word], kinds: str) -> str:
    return join_words(
        word.standard if word.standard and word.kind in kinds else _plain(word) for word in words
    )


class Address(PatternDefinition[AddressKey]):
    title = "Address"
    tokens = (
        "building",
        "street_number",
        "pre_direction",
        "street_name",
        "street_type",
        "post_direction",
        "unit",
        "po_box",
        "locality",
        "city",
        "state",
        "postal_code",
        "country",
    )
    catch_all = "building"

    @cached_property
    def _table(self) -> WordTable:
        return WordTable(self._layers, "street_types", "address")

    @cached_property
    def _places(self) -> Places:
        return Places(self._layers)

    def _split(self, value: str) -> list[str]:
        if _NEEDS_SPACING.search(value):
            value = _MISSING_SPACE.sub(" ", value.strip().replace("\n", ",").replace(";", ","))
        return value.replace(",", " , ").split()

    def _classify(self, text: str) -> Word:
        key = key_of(text)
        if not key:
            return Word(text, key, _SYMBOLS.get(text, PUNCTUATION))
        if text[0] == "(" or text[-1] == ")":
            return Word(text, key, "(")
        if not key.isalpha() or text[0] == "#":
            if self._places.is_postal_code(text):
                return Word(text, key, "5")
            if shape := _SHAPES.fullmatch(text):
                return Word(text, key, _SHAPE_KINDS[shape.lastgroup or ""])
        if entry := self._table.find(key):
            # A direction that is spelled out is more often part of a name.
            kind = "d" if entry.kind == "D" and len(key) > 2 else entry.kind
            return Word(text, key, kind, entry.standard)
        is_letter = len(key) <= 2 and key.isascii() and key[0] == key[-1]
        return Word(text, key, "I" if is_letter else UNKNOWN)

    def _pattern(self, words: list[Word]) -> str:
        return mark_last_line(words, "".join([word.kind for word in words]), self._places)

    def _words_by_token(self, value: str) -> defaultdict[str, list[Word]]:
        """Keeps a remark that no rule placed apart from the name of a building."""
        found = super()._words_by_token(value)
        if found["building"] and self._read(value)[1].unhandled:
            found[UNHANDLED] = found.pop("building")
        return found

    def _standardize(self, value: str) -> str:
        found = self._words_by_token(value)
        places = self._places
        street = [
            _as_typed(found["street_number"]),
            direction(found["pre_direction"]),
            self._standard_street_name(found["street_name"]),
            _abbreviated(found["street_type"], "TAtX"),
            direction(found["post_direction"]),
            self._standard_unit(found["unit"]),
            self._standard_box(found["po_box"]),
        ]
        last_line = [
            places.standard_city(found["city"]).upper().replace(".", ""),
            places.standard_state(found["state"]),
            places.standard_postal_code(found["postal_code"]),
        ]
        lines = [
            _as_typed(found["building"]),
            " ".join(filter(None, street)),
            _as_typed(found[UNHANDLED]),
            _as_typed(found["locality"]),
            " ".join(filter(None, last_line)),
            places.standard_country(found["country"]).upper(),
        ]
        return ", ".join(filter(None, lines))

    def standardize_proper(self, value: str | None) -> str | None:
        standard = self.standardize(value)
        return standard and " ".join(
            w if len(w) == 2 and w in self._places.states.entries else proper_case(w)
            for w in standard.split()
        )

    def _standard_street_name(self, words: list[Word]) -> str:
        """Words of a name are not abbreviated, and those of a numbered road are spelled out."""
        if len(words) > 1 and words[-1].kind in "9HI":
            return join_words(
                self._spelled_out[word.key].standard if word.key in self._spelled_out else _plain(word)
                for word in words
            )
        return _as_typed(words)

    @cached_property
    def _spelled_out(self) -> Mapping[str, Entry]:
        return WordTable(self._layers, "numbered_roads").entries

    @staticmethod
    def _standard_unit(words: list[Word]) -> str:
        words = [word for word in words if word.kind != COMMA]
        texts: list[str] = []
        for position, word in enumerate(words):
            named = position > 0 and words[position - 1].kind in "UF"
            if word.kind in "#n" and position + 1 < len(words) and words[position + 1].kind in "UF":
                continue
            if word.kind == "F" and position and words[position - 1].kind in "Oo":
                floor = words[position - 1]
                texts[-1:] = [word.standard, (floor.standard or floor.key)[:-2]]
            elif word.kind == "h":
                texts += [_plain(word)[1:]] if named else ["#", _plain(word)[1:]]
            elif word.kind in "#n":
                texts += [] if named else ["#"]
            else:
                texts.append(word.standard if word.kind in "UFu" else _plain(word))
        return " ".join(texts)

    @staticmethod
    def _standard_box(words: list[Word]) -> str:
        kinds = "".join([word.kind for word in words])
        number = re.search("[95Hh#]", kinds)
        if not number:
            return _as_typed(words)
        lead = phrase_key(words[: number.start()])
        rest = " ".join(_plain(word).lstrip("#") for word in words[number.start() :] if word.key)
        if re.fullmatch("(?:PO|POSTOFFICE)?(?:BOX|BX|B)?", lead):
            return f"PO BOX {rest}"
        if re.fullmatch("RR|RFD|RURAL(?:ROUTE|RTE?)|ROUTE|RTE?", lead):
            return f"RR {rest}"
        return _as_typed(words)

    def _strictest_key(self, value: str) -> AddressKey | None:
        found = self._words_by_token(value)
        return address_key(found, self._standard_box(found["po_box"]), self._places)

    def _loosening_steps(self) -> Mapping[int, Callable[[AddressKey], AddressKey]]:
        return LOOSENING_STEPS
