"""What identifies an address, and what each sensitivity ignores."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from qkb.folding import join_pieces, pieces_of
from qkb.patterns import UNHANDLED
from qkb.places import Places, city_sound
from qkb.spelling import shorten, similar_sound, skeleton
from qkb.words import WORD_CACHE_SIZE, Word

# A court, place or lane is more often a second street of the same name, round the corner.
_THROUGH_ROADS = {"ST", "AVE", "BLVD", "RD", "DR"}
# Apt 2, Unit 2 and #2 are one door; floor 2, building 2 and lot 2 are not.
_DOORS = {"APT", "STE", "UNIT", "RM", "OFC", "SPC", "FLAT", "CONDO"}
_NAME_WORDS = {"SAINT": "ST", "MOUNT": "MT", "FORT": "FT", "DOCTOR": "DR", "JUNIOR": "JR"}
# Hundreds of towns have this street, and people write it in a dozen ways.
_MARTIN_LUTHER_KING = re.compile("(?:REV)?(?:DR)?M(?:ARTIN)?L(?:UTHER)?K(?:ING)?(?:JR)?")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:ST|ND|RD|TH)$")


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


def direction(words: list[Word]) -> str:
    """As a direction, No. stands for North."""
    return "".join(["N" if word.kind == "n" else word.standard for word in words])


def _pieces(words: list[Word]) -> list[str]:
    return [piece for word in words for piece in pieces_of(word.text)]


def _street_key(words: list[Word]) -> str:
    pieces: list[str] = []
    for word in words:
        if word.kind in "#n" and len(words) > 1:
            continue
        if word.kind in "Oo":
            pieces.append(_ORDINAL_ENDING.sub("", word.standard or word.key))
        elif word.standard and (len(words) > 1 or word.kind not in "Dd"):
            pieces.append(word.standard)
        else:
            pieces += [_NAME_WORDS.get(piece, piece) for piece in pieces_of(word.text)]
    street = join_pieces(pieces)
    if len(words) > 1 and words[-1].kind in "ID":
        # The stop keeps Avenue C and Avenue K from being compared by sound.
        return street + "."
    return "MLK" if _MARTIN_LUTHER_KING.fullmatch(street) else _ORDINAL_ENDING.sub("", street)


def _unit_key(words: list[Word]) -> str:
    pieces: list[str] = []
    for position, word in enumerate(words):
        if word.kind in "Oo":
            pieces.append(_ORDINAL_ENDING.sub("", word.standard or word.key))
        elif word.kind == "F" and position and words[position - 1].kind in "Oo":
            pieces.insert(-1, word.standard)
        elif word.kind in "UFu":
            # "Building" or "Floor" with no number says nothing.
            if word.standard not in _DOORS and (len(words) > 1 or word.kind == "u"):
                pieces.append(word.standard)
        elif word.kind not in "#n":
            pieces += [piece.lstrip("0") or "0" for piece in pieces_of(word.text)]
    return join_pieces(pieces)


def address_key(found: Mapping[str, list[Word]], box: str, places: Places) -> AddressKey | None:
    street, street_type = found["street_name"], found["street_type"]
    if street_type and street_type[0].kind in "tX":
        # Cottage Grove is Cottage Grove Avenue without its type, so such a word counts as name.
        street, street_type = street + street_type[:1], street_type[1:]
    country = places.standard_country(found["country"])
    unit, building = found["unit"], found["building"] + found["locality"]
    # "Tower B" and "upstairs left" may well be another door, while a firm's name adds nothing.
    if any(word.kind in "IDd9HhOowu" for word in found["building"]):
        unit, building = found["building"] + unit, found["locality"]
    key = AddressKey(
        join_pieces(_pieces(found["street_number"])),
        direction(found["pre_direction"]),
        _street_key(street),
        " ".join([word.standard for word in street_type]),
        direction(found["post_direction"]),
        _unit_key(unit + found[UNHANDLED]),
        join_pieces(pieces_of(box)) if box else "",
        join_pieces(_pieces(building)),
        places.city_key(found["city"]) if found["city"] else "",
        places.standard_state(found["state"]) or ("" if country == places.home_country else country),
        places.standard_postal_code(found["postal_code"]),
    )
    if found[UNHANDLED] and not (key.street or key.box or any(map(str.isalpha, key.unit))):
        return None
    says_where = key.box or key.unit or key.postal_code or key.state
    return (
        key
        if says_where
        or any(map(str.isalpha, key.street + key.building + key.city))
        or (key.number and key.street)
        else None
    )


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _street_sound(street: str) -> str:
    """Bolder than for a person's name, because the house number must agree too."""
    if not street.isalpha():
        return street
    sound = similar_sound(street.replace("SCH", "SH"))
    return re.sub("M$", "N", sound.replace("_", "")) if len(sound) > 6 else sound


def _ignore_spelling_and_omissions(key: AddressKey) -> AddressKey:
    # On a grid, a direction and a name say it all, and people leave the type out or guess it. But 5th
    # Street and 5th Avenue are both there, and elsewhere so are Highland Street and Highland Avenue.
    on_a_grid = key.pre_direction and len(key.street) > 1 and not key.street.isdigit()
    usual_types = _THROUGH_ROADS if on_a_grid else {"ST"}
    return key._replace(
        street=_street_sound(key.street),
        street_type="" if key.street_type in usual_types else key.street_type,
        building="" if key.number and key.street else key.building,
        city=city_sound(key.city),
        postal_code="" if key.city and key.state else key.postal_code,
    )


def _hundred_block(key: AddressKey) -> AddressKey:
    number = re.match(r"\d+", key.number)
    return key._replace(number=number[0][:-2] if number else key.number)


LOOSENING_STEPS: Mapping[int, Callable[[AddressKey], AddressKey]] = {
    90: lambda key: key._replace(postal_code=key.postal_code[:5]),
    85: _ignore_spelling_and_omissions,
    80: lambda key: key._replace(street_type="", unit="" if key.street else key.unit),
    75: lambda key: key._replace(pre_direction="", post_direction=""),
    70: lambda key: key._replace(street=skeleton(key.street), city=skeleton(key.city)),
    65: lambda key: key._replace(box="", building="") if key.street and key.number else key,
    60: lambda key: key._replace(street=shorten(key.street, 4)),
    55: _hundred_block,
    50: lambda key: key._replace(number=""),
}
