"""Finds the one number that a cell holds, or the reason why there is none. It never guesses a digit."""

import re
import unicodedata
from typing import NamedTuple

import phonenumbers
from phonenumbers import PhoneNumber, ValidationResult

import qkb
from dfarchitect.postal.phones.fit import Home, is_local
from qkb.countries import NEUTRAL

VALID, MISSING, PLACEHOLDER = "valid", "missing", "placeholder"
NOT_A_NUMBER, LETTERS, SEVERAL = "not a phone number", "letters among the digits", "several numbers"
ROUNDED, NO_PLUS = "rounded by a spreadsheet", "may lack its plus"
NO_COUNTRY, UNKNOWN_COUNTRY_CODE = "no country", "unknown country code"
NO_AREA_CODE, UNSURE_AREA_CODE, UNKNOWN_AREA_CODE = "no area code", "area code in doubt", "unknown area code"
TOO_SHORT, TOO_LONG, WRONG_LENGTH = "too short", "too long", "wrong length"
NOT_IN_PLAN, AMBIGUOUS, ODD_GROUPS = "not in the numbering plan", "ambiguous", "oddly grouped"

_LENGTH_FAULTS = {
    ValidationResult.INVALID_COUNTRY_CODE: UNKNOWN_COUNTRY_CODE,
    ValidationResult.TOO_SHORT: TOO_SHORT,
    ValidationResult.TOO_LONG: TOO_LONG,
    ValidationResult.INVALID_LENGTH: WRONG_LENGTH,
    ValidationResult.IS_POSSIBLE_LOCAL_ONLY: NO_AREA_CODE,
}
_SCIENTIFIC = re.compile(r"\+?(\d)(?:[.,](\d+))?E\+?(\d\d?)", re.IGNORECASE)
_WITH_DECIMALS = re.compile(r"(\+?\d{7,})[.,]0{1,2}")
_EXPANDED = re.compile(r"\d{6}0{5,}")
"""Scientific notation keeps six digits, and formatting it as a number pads them."""
_PLAIN = re.compile(r"[+\d\s.()/\-‐‑‒–—]+")
_DIGITS = re.compile(r"\d")
_AMERICAN_GROUPS = re.compile(r"\(?\d{3}\)?[ .-]*\d{3}[ .-]\d{4}")
_BETWEEN_NUMBERS = re.compile(r"[/,;|&]|\b(?:or|and|ou|oder|o)\b|\s", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"\W*(?:(?:or|and|to|ou|oder)\W*)?\d+\W*", re.IGNORECASE)
_LABELS = re.compile(
    r"(?:\W|tel(?:ephone)?|phone|ph|cell|mobile|mob|home|work|office|fax|day|evening|main|\b[chwmtf]\b)*", re.IGNORECASE
)
_LETTER_AT_DIGIT = re.compile(r"\d[^\W\d]|[^\W\d]\d")
_VANITY = re.compile(r"[\d\W]+([A-Z][A-Z-]{3,})", re.IGNORECASE)
_FILLER_SUBSCRIBERS = ("0000000", "1234567", "5555555", "9999999")
_LONGEST_CELL = 300
_LOCAL_DIGITS = 7
_LONGEST_LOCAL_NUMBER = 8


class Reading(NamedTuple):
    status: str
    number: PhoneNumber | None = None
    """Only if it is valid."""
    extension: str | None = None
    note: str | None = None
    change: str | None = None


def read(value: str | None, country: str | None, home: Home | None = None) -> Reading:
    """`country` is where a number without a calling code is dialled. `home` may complete seven digits."""
    text = " ".join(unicodedata.normalize("NFKC", value or "").split())
    if not text.isascii():
        # Numbers copied from a phone come wrapped in invisible marks of direction.
        text = "".join(str(unicodedata.decimal(c, c)) for c in text if unicodedata.category(c) != "Cf")
    if not (text := text.removeprefix("=").strip("'\" ")):
        return Reading(MISSING)
    if len(text) > _LONGEST_CELL:
        return Reading(NOT_A_NUMBER)
    change = None
    if found := _SCIENTIFIC.fullmatch(text):
        text, change = found[1] + (found[2] or ""), "read from scientific notation"
        if len(text) != int(found[3]) + 1:
            return Reading(ROUNDED)
    elif found := _WITH_DECIMALS.fullmatch(text):
        text, change = found[1], "decimals dropped"
    if _EXPANDED.fullmatch(text) and not text.startswith(("0", "1")):
        return Reading(ROUNDED)
    reading = _read_text(text, country if country in phonenumbers.SUPPORTED_REGIONS else None, home)
    if change and reading.number:
        return reading._replace(change="; ".join(filter(None, (change, reading.change))))
    return reading


def _read_text(text: str, country: str | None, home: Home | None) -> Reading:
    american = bool(country) and phonenumbers.country_code_for_region(country or "") == 1
    definition = qkb.load("en_US" if american else NEUTRAL)["phone"]
    analysis = definition.analyze(text)
    if analysis.reason == "placeholder" or _is_filler(_digits(text)):
        return Reading(PLACEHOLDER)
    code, area, exchange, line, extension, note = analysis.tokens.values()
    if not line and american and (vanity := _VANITY.fullmatch(text)) and _is_word(vanity[1]):
        key = definition.match_key(text, max(qkb.SENSITIVITIES))
        if key and key[1] and (reading := _north_american(key[1], key[2])).number:
            return reading._replace(change="letters dialled")
    if not line:
        return _without_number(text, country, american)
    if note and (fault := _fault_of_note(text, note, is_whole=bool(area))):
        return Reading(fault)
    if exchange and area:
        reading = _north_american(area, exchange + line)
    elif exchange:
        # Other words may stand for the area code, as in BOS-555-0142.
        reading = _completed(exchange + line, home if _LABELS.fullmatch(note or "") else None)
    elif code:
        reading = _dialled(f"+{re.sub(r'^(?:011|00)', '', _digits(code))} {line}", None)
    else:
        reading = _national(line, country)
    if reading.number:
        return reading._replace(extension=extension, note=note)
    return Reading(SEVERAL) if reading.status == TOO_LONG and _holds_two(text, country) else reading


def _without_number(text: str, country: str | None, american: bool) -> Reading:
    digits = _digits(text)
    if _holds_two(text, country):
        return Reading(SEVERAL)
    if not _PLAIN.fullmatch(text) or not digits:
        return Reading(LETTERS if len(digits) >= 3 and any(map(str.isalpha, text)) else NOT_A_NUMBER)
    if not american and not text.startswith("+"):
        return _national(text, country)
    reading = _dialled(text, country)
    if reading.number:
        # Ten digits grouped as 98765 43210 come from another country.
        return Reading(ODD_GROUPS) if american and reading.number.country_code == 1 else reading
    return Reading(NO_PLUS) if _lacks_plus(text) else reading


def _fault_of_note(text: str, note: str, is_whole: bool) -> str | None:
    """`is_whole` says that the number cannot have lost a digit to the words beside it."""
    if len(_digits(note)) >= _LOCAL_DIGITS:
        return SEVERAL
    if _ALTERNATIVE.fullmatch(note):
        return SEVERAL if _BETWEEN_NUMBERS.match(note) else TOO_LONG
    first_word = note.split()[0]
    if _digits(note) and (not is_whole or (text.startswith(first_word) and _digits(first_word))):
        return LETTERS
    if not is_whole and not _LABELS.fullmatch(note) and _LETTER_AT_DIGIT.search(text):
        return LETTERS
    return None


def _north_american(area: str, subscriber: str) -> Reading:
    if _is_filler(area + subscriber) or subscriber in _FILLER_SUBSCRIBERS:
        return Reading(PLACEHOLDER)
    number = PhoneNumber(1, int(area + subscriber))
    if phonenumbers.is_valid_number(number):
        return Reading(VALID, number)
    is_known = subscriber[0] in "01" and phonenumbers.is_valid_number(PhoneNumber(1, int(f"{area}2340000")))
    # Small countries share the plan, and use few of their exchanges.
    is_known = is_known or area in _island_codes()
    return Reading(NOT_IN_PLAN if is_known else UNKNOWN_AREA_CODE)


def _island_codes() -> set[str]:
    plans = map(phonenumbers.PhoneMetadata.metadata_for_region, phonenumbers.region_codes_for_country_code(1))
    return {code for plan in plans if plan for code in (plan.leading_digits or "").split("|")}


def _completed(subscriber: str, home: Home | None) -> Reading:
    if subscriber in _FILLER_SUBSCRIBERS:
        return Reading(PLACEHOLDER)
    if not home or len(home.area_codes) != 1:
        return Reading(NO_AREA_CODE)
    [area] = home.area_codes
    if not is_local(home, area, subscriber[:3]):
        return Reading(UNSURE_AREA_CODE)
    return _north_american(area, subscriber)._replace(change="area code from the ZIP code")


def _national(text: str, country: str | None) -> Reading:
    if not country:
        return Reading(NO_PLUS if _lacks_plus(text) else NO_COUNTRY)
    digits, code = _digits(text), str(phonenumbers.country_code_for_region(country))
    typed = _dialled(text, country)
    if digits.startswith("0") or typed.status == SEVERAL:
        return typed
    with_plus = _dialled(f"+{digits}", None) if digits.startswith(code) else Reading(NOT_IN_PLAN)
    as_typed = typed.number and _digits(_as_at_home(typed.number)).endswith(digits)
    if typed.number and as_typed and not _as_at_home(typed.number).lstrip("(").startswith("0"):
        return typed
    with_zero = _dialled(f"0{digits}", country)
    if with_zero.number and not _digits(_as_at_home(with_zero.number)).endswith(f"0{digits}"):
        with_zero = Reading(NOT_IN_PLAN)
    if with_plus.number:
        return Reading(AMBIGUOUS) if with_zero.number else with_plus._replace(change="plus restored")
    if with_zero.number:
        # A local number's first digits would be taken for an area code.
        if len(digits) <= _LONGEST_LOCAL_NUMBER:
            return Reading(NO_AREA_CODE)
        if _AMERICAN_GROUPS.fullmatch(text) and not text.replace(" ", "").isdecimal():
            return Reading(ODD_GROUPS)
        return with_zero._replace(change="leading zero restored")
    return Reading(NO_PLUS) if not typed.number and _lacks_plus(text) else typed


def _dialled(text: str, country: str | None) -> Reading:
    try:
        number = phonenumbers.parse(text, country)
    except phonenumbers.NumberParseException as error:
        faults = {error.INVALID_COUNTRY_CODE: UNKNOWN_COUNTRY_CODE, error.TOO_LONG: TOO_LONG}
        return Reading(faults.get(error.error_type, TOO_SHORT))
    if number.country_code == 1 and len(digits := str(number.national_number)) == 10:
        return _north_american(digits[:3], digits[3:])
    if _is_filler(str(number.national_number)):
        return Reading(PLACEHOLDER)
    # Where lengths vary, 030 1234567/68 would pass as one longer number.
    first, stroke, _ = text.rpartition("/")
    if stroke and len(_digits(first)) > _LONGEST_LOCAL_NUMBER and _dialled(first, country).number:
        return Reading(SEVERAL)
    if phonenumbers.is_valid_number(number) and not number.extension:
        return Reading(VALID, number)
    return Reading(_LENGTH_FAULTS.get(phonenumbers.is_possible_number_with_reason(number), NOT_IN_PLAN))


def _holds_two(text: str, country: str | None) -> bool:
    parts = ((text[: gap.start()], text[gap.end() :]) for gap in _BETWEEN_NUMBERS.finditer(text))
    return any(
        min(len(_digits(first)), len(_digits(rest))) >= _LOCAL_DIGITS and _dialled(first, country).number
        for first, rest in parts
    )


def _lacks_plus(text: str) -> bool:
    """It is only ever reported: 336-123-45678 with a digit too many is a French mobile number too."""
    return text[0] in "23456789" and len(_digits(text)) > 10 and bool(_dialled(f"+{text}", None).number)


def _as_at_home(number: PhoneNumber) -> str:
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)


def _is_word(letters: str) -> bool:
    """Unlike XXX-XXXX or UNKNOWN."""
    return len(set(letters.upper()) - {"-"}) > 2 and qkb.load("en_US")["text"].analyze(letters).reason != "placeholder"


def _is_filler(digits: str) -> bool:
    is_run = len(digits) > _LONGEST_LOCAL_NUMBER and digits in "01234567890"
    return is_run or set(digits) == {"0"} or (len(digits) >= _LOCAL_DIGITS and len(set(digits.lstrip("0"))) == 1)


def _digits(text: str) -> str:
    return text if text.isdecimal() else "".join(_DIGITS.findall(text))
