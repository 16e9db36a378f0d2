"""The standard form of an address: that of USPS Publication 28, Canada Post or Royal Mail."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial

from qkb.addresses.places import MILITARY_CITIES, Places, as_typed, phrase_key
from qkb.casing import proper_case
from qkb.layers import Layers
from qkb.patterns import UNHANDLED
from qkb.words import COMMA, Word, WordTable, join_words

Parts = dict[str, list[Word]]
"""The words of the tokens that an address has, in the order in which the tokens were typed."""

_PERIOD = re.compile(r"(?<!\d)\.|\.(?!\d)")
STREET_TOKENS = ("street_number", "pre_direction", "street_name", "street_type", "post_direction")
_LAST_LINE = ("city", "state", "postal_code")
# What comes before a number in a box or route, without spaces, and its standard form.
_BOX_LEADS = re.compile(
    r"(?P<PO_BOX>(?:PO|POSTOFFICE)(?:BOX|BX|B)?)|(?P<BOX>BOX|BX)|(?P<CP>CP|CASEPOSTALE)"
    r"|(?P<RR>(?:RR|RFD|RURAL)?(?:ROUTE|RTE?)(?:RURALE)?|RR|RFD)"
    r"|(?P<HC>(?:HCR?|(?:HIGHWAY|HWY)CONTRACT)(?:ROUTE|RTE?)?|STAR(?:ROUTE|RTE?))"
    r"|(?P<GENERAL_DELIVERY>GD|GEN(?:ERAL)?DEL(?:IVERY)?)"
)
_CAPITALS = frozenset(
    {"PO", "RR", "HC", "PSC", "CMR", "UMR", "OMC", "PMB", "MSC", "CP", "GD", "RPO", "BFPO", "GPO", "BP"}
)
_ROAD_CAPITALS = frozenset({"US", "FM", "SH", "MLK", "JFK", "USS", "LLC", "II", "III"})
_SMALL_WORDS = frozenset({"OF", "THE", "AND", "DE", "DU", "DES", "LA", "DEL", "DER", "DEN", "DI", "DA", "DO"})


def _plain(text: str) -> str:
    return (_PERIOD.sub("", text) or text).upper() if "." in text else text.upper()


def _in_capitals(words: list[Word]) -> str:
    return _plain(words[0].text) if len(words) == 1 else join_words([_plain(word.text) for word in words])


def _abbreviated(words: list[Word]) -> str:
    return " ".join([word.standard or _plain(word.text) for word in words])


def direction(words: list[Word]) -> str:
    """As a direction, No. stands for North."""
    return "".join(["N" if word.kind == "n" else word.standard or word.key for word in words])


def standard_box(words: list[Word]) -> str:
    """A run of boxes, routes and stations, each a lead and its number or name."""
    texts: list[str] = []
    lead: list[Word] = []

    def close_lead() -> None:
        if lead and (known := _BOX_LEADS.fullmatch(phrase_key(lead))):
            name = (known.lastgroup or "").replace("_", " ")
            # A box on a route is no post office box.
            texts.append("PO BOX" if name == "BOX" and not texts else name)
        else:
            texts.extend(word.standard if word.kind == "s" else _plain(word.text) for word in lead)
        lead.clear()

    for word in words:
        if word.kind in "95HhO":
            if texts and not lead and texts[0] in ("RR", "HC") and len(texts) == 2:
                texts.append("BOX")  # RR 4 #87
            close_lead()
            number = _plain(word.text).lstrip("#")
            texts.append(number.lstrip("0") or "0" if number.isdigit() else number)
        elif word.key and word.kind not in "#n":
            if (
                word.kind in "sBP"
                and lead
                and lead[0].kind not in "PBIDs"
                and not _BOX_LEADS.fullmatch(phrase_key([*lead, word]))
            ):
                close_lead()
            lead.append(word)
    close_lead()
    return " ".join(texts)


def _standard_unit(words: list[Word], floor_first: bool) -> str:
    words = [word for word in words if word.key or word.kind == "#"]
    texts: list[str] = []
    for position, word in enumerate(words):
        named = position > 0 and words[position - 1].kind in "UF"
        text = _plain(word.text).strip("()")
        if word.kind in "#n" and position + 1 < len(words) and words[position + 1].kind in "UF":
            continue
        if floor_first and word.kind == "F" and position and words[position - 1].kind in "Oo":
            floor = words[position - 1]
            texts[-1:] = [word.standard, re.sub(r"\D+$", "", floor.standard or floor.key)]
        elif word.kind == "h":
            texts += [text[1:]] if named else ["#", text[1:]]
        elif word.kind in "#n":
            texts += [] if named else ["#"]
        else:
            texts.append(word.standard if word.kind in "UFuog" else text)
    return " ".join(texts)


class AddressForm:
    def __init__(self, layers: Layers, places: Places) -> None:
        self._places = places
        self._order: str = layers.settings.get("address_order", "north_american")
        self._unit_before_number: bool = layers.settings.get("unit_before_number", False)
        self._spelled_out = WordTable(layers, "numbered_roads").entries
        self._french = WordTable(layers, "french_forms").entries
        general_delivery = layers.settings.get("general_delivery", "GENERAL DELIVERY")
        self._writers: dict[str, Callable[[list[Word]], str]] = {
            "street_number": lambda words: _in_capitals(words).replace("½", "1/2"),
            "pre_direction": direction,
            "street_name": self._street_name,
            "street_type": _abbreviated,
            "post_direction": direction,
            "unit": partial(_standard_unit, floor_first=self._order == "north_american"),
            "po_box": lambda words: standard_box(words).replace("GENERAL DELIVERY", general_delivery),
            "city": lambda words: _plain(places.standard_city(as_typed(words))),
            "state": lambda words: places.standard_state(words).upper(),
            "postal_code": lambda words: places.postal_codes.standard(as_typed(words)),
            "country": lambda words: places.standard_country(words).upper(),
        }

    def standard(self, parts: Parts) -> str:
        text = {token: self._writers.get(token, _in_capitals)(words) for token, words in parts.items()}
        if self._order == "any":
            return self._as_ordered(text)
        street = self._street_line(text)
        if self._order == "british":
            lines = [text.get("unit"), text.get("building"), street]
            if building_follows_number(parts):
                number = text["street_number"]
                lines[1:] = [f"{number} {text['building']}", street.removeprefix(f"{number} ")]
            rest = ("po_box", UNHANDLED, "locality", *_LAST_LINE, "country")
            return ", ".join(filter(None, [*lines, *map(text.get, rest)]))
        unit = text.get("unit", "")
        if (
            self._unit_before_number
            and re.fullmatch(r"(?:# )?(?:\d+[A-Z]?|[A-Z])", unit)
            and re.match(r"\d+[A-Z]? .", street)
        ):
            street, unit = f"{unit.removeprefix('# ')}-{street}", ""
        lines = [
            text.get("building"),
            " ".join(filter(None, (street, unit, text.get("po_box")))),
            text.get(UNHANDLED),
            text.get("locality"),
            " ".join(filter(None, map(text.get, _LAST_LINE))),
            text.get("country"),
        ]
        return ", ".join(filter(None, lines))

    def _street_line(self, text: dict[str, str]) -> str:
        if _comes_before(text, "street_type", "street_name"):
            kind, side = (self._in_french(text.get(token, "")) for token in ("street_type", "post_direction"))
            return " ".join(filter(None, (text.get("street_number"), kind, text["street_name"], side)))
        return " ".join(filter(None, map(text.get, STREET_TOKENS)))

    def _in_french(self, standard: str) -> str:
        return self._french[standard].standard if standard in self._french else standard

    @staticmethod
    def _as_ordered(text: dict[str, str]) -> str:
        """With no country's rules to follow, the parts stay in the order in which they were typed."""
        lines: dict[str, list[str]] = {}
        for token, part in text.items():
            line = "street" if token in STREET_TOKENS else "city" if token in _LAST_LINE else token
            lines.setdefault(line, []).append(part)
        return ", ".join(" ".join(line) for line in lines.values())

    def _street_name(self, words: list[Word]) -> str:
        """Words of a name are not abbreviated, and those of a numbered road are spelled out."""
        if len(words) > 1 and words[-1].kind in "9HI":
            return join_words(
                self._spelled_out[word.key].standard if word.key in self._spelled_out else _plain(word.text)
                for word in words
            )
        if words[-1].kind == "c" and words[-1].key != words[-1].standard:
            # Hauptstr. is Hauptstrasse.
            return _in_capitals(words) + words[-1].standard.removeprefix(words[-1].key)
        return _in_capitals(words)

    def proper(self, standard: str, parts: Parts, as_written: Mapping[str, str]) -> str:
        """The standard form, of which `parts` is the parse, in proper case. Codes stay in capitals."""
        cased: dict[str, list[str]] = {}
        for token, words in parts.items():
            if token in ("city", "state", "country"):
                phrase = self._proper_place(token, words, as_written).replace(COMMA, " , ").split()
                texts = phrase if len(phrase) == len(words) else [proper_case(word.text) for word in words]
            else:
                texts = [_proper_word(token, words, at, as_written) for at in range(len(words))]
                if (
                    token == "street_name"
                    and words[0].key in _SMALL_WORDS
                    and _comes_before(parts, "street_type", token)
                ):
                    texts[0] = texts[0].lower()
            for word, text in zip(words, texts, strict=True):
                cased.setdefault(word.text, []).append(text if text.upper() == word.text else proper_case(word.text))
        return re.sub(r"[^\s,]+", lambda word: (cased.get(word[0]) or [word[0]]).pop(0), standard)

    def _proper_place(self, token: str, words: list[Word], as_written: Mapping[str, str]) -> str:
        if token == "state":
            return self._places.standard_state(words)
        if token == "country":
            return self._places.standard_country(words)
        return self._places.standard_city(join_words(as_written.get(word.text, word.text) for word in words))


def building_follows_number(parts: Parts) -> bool:
    return _comes_before(parts, "street_number", "building")


def _comes_before(tokens: Collection[str], first: str, second: str) -> bool:
    if first not in tokens or second not in tokens:
        return False
    typed = list(tokens)
    return typed.index(first) < typed.index(second)


def _proper_word(token: str, words: list[Word], at: int, as_written: Mapping[str, str]) -> str:
    word = words[at]
    is_code = (
        token == "postal_code"
        or word.kind == "x"
        or (word.kind == "I" and len(word.key) <= 2)
        or word.key in MILITARY_CITIES
    )
    if is_code or (word.kind == "D" and token != "street_type") or word.key in _CAPITALS | _ROAD_CAPITALS:
        return word.text
    if token.endswith("direction") and len(word.key) <= 2:
        return word.text
    if word.key in _SMALL_WORDS and 0 < at < len(words) - 1:
        return word.text.lower()
    return proper_case(as_written.get(word.text, word.text))
