"""What identifies an address, and what each sensitivity ignores."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from string import ascii_uppercase
from typing import NamedTuple

from qkb.addresses.form import Parts, building_follows_number, direction, standard_box
from qkb.addresses.places import Places, as_typed, settle_place
from qkb.addresses.postal_codes import district_of, without_add_on
from qkb.folding import join_pieces, key_of, pieces_of
from qkb.patterns import UNHANDLED
from qkb.spelling import shorten, similar_sound, skeleton
from qkb.words import WORD_CACHE_SIZE, Word

# A court, place or lane is more often a second street of the same name, round the corner.
_THROUGH_ROADS = {"ST", "AVE", "BLVD", "RD", "DR"}
# Apt 2, Unit 2 and #2 are one door; floor 2, building 2 and lot 2 are not.
_DOORS = {
    *("APT", "STE", "UNIT", "RM", "OFC", "SPC", "FLAT", "CONDO", "APARTMENT", "SUITE", "ROOM", "OFFICE"),
    *("APP", "BUREAU", "UNITÉ", "LOCAL", "APPARTEMENT", "APARTAMENTO", "WOHNUNG"),
}
# Canada Post lets Rue stand for Street, as Avenue and Boulevard stand for themselves.
_SAME_TYPES = {"RUE": "ST"}
_NAME_WORDS = {"SAINT": "ST", "SAINTE": "STE", "MOUNT": "MT", "FORT": "FT", "DOCTOR": "DR", "JUNIOR": "JR"}
# Hundreds of towns have this street, and people write it in a dozen ways.
_MARTIN_LUTHER_KING = re.compile("(?:REV)?(?:DR)?M(?:ARTIN)?L(?:UTHER)?K(?:ING)?(?:JR)?")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:ST|ND|RD|TH|I?EME|I?ERE?|RE)$")


class AddressKey(NamedTuple):
    number: str
    pre_direction: str
    street: str
    street_type: str
    post_direction: str
    unit: str
    box: str
    building: str
    city: str
    state: str
    postal_code: str


def _key_of_words(words: list[Word]) -> str:
    if len(words) == 1 and words[0].text == words[0].key and words[0].kind in "95":
        return words[0].key
    return join_pieces([piece for word in words for piece in pieces_of(word.text)])


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _name_word(text: str) -> str:
    return join_pieces([_NAME_WORDS.get(piece, piece) for piece in pieces_of(text)])


def _street_key(words: list[Word]) -> str:
    if len(words) == 1 and words[0].kind == "?" and words[0].key != "MLK":
        return _name_word(words[0].text)
    pieces: list[str] = []
    for word in words:
        if word.kind in "#n" and len(words) > 1:
            continue
        if word.kind in "Oo":
            pieces.append((word.standard or word.key).rstrip(ascii_uppercase))
        elif (
            word.standard
            and word.key not in _NAME_WORDS
            and word.key not in ("ST", "STE")
            and (len(words) > 1 or word.kind not in "Dd")
        ):
            pieces.append(word.standard)
        else:
            pieces.append(_name_word(word.text))
    street = join_pieces(pieces)
    if len(words) > 1 and words[-1].kind in "ID":
        # The stop keeps Avenue C and Avenue K from being compared by sound.
        return street + "."
    return "MLK" if _MARTIN_LUTHER_KING.fullmatch(street) else _ORDINAL_ENDING.sub("", street)


def _unit_key(words: list[Word]) -> str:
    pieces: list[str] = []
    for position, word in enumerate(words):
        if word.kind in "Oo":
            pieces.append((word.standard or word.key).rstrip(ascii_uppercase))
        elif word.kind == "F" and position and words[position - 1].kind in "Oo":
            pieces.insert(-1, word.standard)
        elif word.kind in "UFu":
            # "Building" or "Floor" with no number says nothing.
            if word.standard not in _DOORS and (len(words) > 1 or word.kind == "u"):
                pieces.append(word.standard)
        elif word.kind not in "#n":
            pieces += [piece.lstrip("0") or "0" for piece in pieces_of(word.text)]
    return join_pieces(pieces)


def _street_and_type(parts: Parts, places: Places) -> tuple[str, str]:
    street, street_type = parts.get("street_name", []), parts.get("street_type", [])
    if not street_type:
        return _street_key(street) if street else "", ""
    if not places.home_country:
        # Berliner Strasse is also written as one word.
        return _street_key(street) + key_of(street_type[0].standard), ""
    if street_type[0].kind in "tlX":
        # Cottage Grove is Cottage Grove Avenue without its type, so such a word counts as name.
        street, street_type = street + street_type[:1], street_type[1:]
    kind = " ".join([word.standard for word in street_type])
    return _street_key(street), _SAME_TYPES.get(kind, kind)


def address_key(parts: Parts, places: Places) -> AddressKey | None:
    get = parts.get
    unit, building, city = get("unit", []), get("building", []), get("city", [])
    if places.identity == "city_and_state":
        others = get("locality", [])
    else:
        # A post town may have a High Street in each of its villages.
        others, city = [], get("locality", []) + city
    # "Tower B" and "upstairs left" may well be another door, while a firm's name adds nothing.
    # In Britain so may Kiln Court, which has numbers of its own.
    is_block = building and places.identity == "postal_code" and building[-1].kind in "tT"
    if is_block or building_follows_number(parts) or any(word.kind in "IDd9HhOowu" for word in building):
        unit, building = building + unit, []
    unit = unit + get(UNHANDLED, [])
    street, street_type = _street_and_type(parts, places)
    key = AddressKey(
        _key_of_words(parts["street_number"]) if "street_number" in parts else "",
        direction(parts["pre_direction"]) if "pre_direction" in parts else "",
        street,
        street_type,
        direction(parts["post_direction"]) if "post_direction" in parts else "",
        _unit_key(unit) if unit else "",
        join_pieces(pieces_of(standard_box(parts["po_box"]))) if "po_box" in parts else "",
        _key_of_words(building + others) if building or others else "",
        places.city_key(as_typed(city)) if city else "",
        places.region_key(get("state", []), get("country", []), "postal_code" in parts),
        places.postal_codes.key(as_typed(parts["postal_code"])) if "postal_code" in parts else "",
    )
    if UNHANDLED in parts and not (key.street or key.box or any(map(str.isalpha, key.unit))):
        return None
    says_where = (key.number and key.street) or key.box or key.unit or key.postal_code or key.state
    return key if says_where or any(map(str.isalpha, key.street + key.building + key.city)) else None


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _street_sound(street: str) -> str:
    """Bolder than for a person's name, because the house number must agree too."""
    if not street.isalpha():
        return street
    sound = similar_sound(street.replace("SCH", "SH"))
    return re.sub("M$", "N", sound.replace("_", "")) if len(sound) > 6 else sound


def _ignore_spelling_and_omissions(identity: str, key: AddressKey) -> AddressKey:
    number, pre_direction, street, street_type, post_direction, unit, box, building, *place = key
    # On a grid, a direction and a name say it all, and people leave the type out or guess it. But 5th
    # Street and 5th Avenue are both there, and elsewhere so are Highland Street and Highland Avenue.
    on_a_grid = pre_direction and len(street) > 1 and not street.isdigit()
    is_usual = street_type in _THROUGH_ROADS if on_a_grid else street_type == "ST"
    return AddressKey(
        number,
        pre_direction,
        _street_sound(street),
        "" if is_usual else street_type,
        post_direction,
        unit,
        box,
        "" if number and street else building,
        *settle_place(identity, *place),
    )


def _hundred_block(key: AddressKey) -> AddressKey:
    number = re.match(r"\d+", key.number)
    return key._replace(number=number[0][:-2] if number else key.number)


def loosening_steps(identity: str) -> Mapping[int, Callable[[AddressKey], AddressKey]]:
    return {
        90: lambda key: key._replace(postal_code=without_add_on(key.postal_code)) if "-" in key.postal_code else key,
        85: partial(_ignore_spelling_and_omissions, identity),
        80: lambda key: key._replace(street_type="", unit="" if key.street else key.unit),
        75: lambda key: key._replace(
            pre_direction="",
            post_direction="",
            postal_code=district_of(key.postal_code) if key.street else key.postal_code,
        ),
        70: lambda key: key._replace(street=skeleton(key.street), city=skeleton(key.city)),
        65: lambda key: key._replace(box="", building="") if key.street and key.number else key,
        60: lambda key: key._replace(street=shorten(key.street, 4)),
        55: _hundred_block,
        50: lambda key: key._replace(number=""),
    }
