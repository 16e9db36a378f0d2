"""A telephone number: of the locale's own country, unless it starts with another's code."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from qkb.analysis import Analysis, Tokens
from qkb.definition import Definition
from qkb.folding import fold, key_of

_GAP = r"[\s.\-‐‑‒–—/]*"
_EXTENSION = r"(?:[\s,;]*(?:extension|poste|extn|ext|ex|x|\#)[\s.:=]*(?P<extension>\d{1,6}))?(?!\d)"
_NORTH_AMERICAN = re.compile(
    rf"""(?<![\d+])(?:(?:(?P<country_code>\+\s?1|001|1){_GAP})?\(?\s?(?P<area_code>\d{{3}})\s?\)?{_GAP})?
    (?P<exchange>\d{{3}}){_GAP}(?P<line>\d{{4}})(?:\.0(?!\d))?{_EXTENSION}""",
    re.VERBOSE | re.IGNORECASE,
)
_MORE_DIGITS = r"(?:[\s.\-()/]{0,3}\d){6,16}"
_NATIONAL = re.compile(rf"(?<![\d+])(?P<number>\(?\d{_MORE_DIGITS})(?:\.0(?!\d))?{_EXTENSION}", re.IGNORECASE)
_PLAIN_NORTH_AMERICAN = re.compile(r"\(?([0-9]{3})\)?[ .-]?([0-9]{3})[ .-]?([0-9]{4})")
_NORTH_AMERICAN_CODE = "1"
_LETTERED = re.compile(r"(?:\+?1[ .-]?)?\(?8([03-8])\1\)?[ .-]?[A-Z0-9][A-Z0-9-]{6,10}", re.IGNORECASE)
_KEYPAD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "22233344455566677778889999")
_ENDS_IN_DIGITS = re.compile(r"\d[\s.\-)]*$")
_GOES_ON = re.compile(r"[\s.\-]+\d{1,4}(?![\s.\-)]*\d)")
_ROUNDED = re.compile(r"\s*\d[.,]\d+E\+?\d\d?\s*", re.IGNORECASE)
_SHORTEST_NUMBER = 7


class PhoneKey(NamedTuple):
    country_code: str
    area_code: str
    number: str
    extension: str


def _digits(text: str | None) -> str:
    if not text or (text.isascii() and text.isdigit()):
        return text or ""
    return "".join(filter(str.isdigit, fold(text)))


def _stands_alone(match: re.Match[str]) -> bool:
    """False if the match is only part of a longer number."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    return not _ENDS_IN_DIGITS.search(before) and not _GOES_ON.match(after)


def _country_code(number: str) -> str | None:
    import phonenumbers

    codes = (number[:length] for length in (1, 2, 3) if number[:length].isdecimal())
    return next((code for code in codes if int(code) in phonenumbers.COUNTRY_CODE_TO_REGION_CODE), None)


@lru_cache(maxsize=1 << 10)
def _formatted(country_code: str, number: str, national: bool) -> str | None:
    """The number as its country writes it, if it has a length that the country uses."""
    import phonenumbers

    try:
        # Read as dialled at home, a number may also begin with its country's code and no plus.
        region = phonenumbers.region_code_for_country_code(int(country_code))
        parsed = phonenumbers.parse(number if region.isalpha() else f"+{country_code} {number}", region)
    except phonenumbers.NumberParseException:
        return None
    if str(parsed.country_code) != country_code:
        return None
    if phonenumbers.is_possible_number_with_reason(parsed) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    formats = phonenumbers.PhoneNumberFormat
    return phonenumbers.format_number(parsed, formats.NATIONAL if national else formats.INTERNATIONAL)


class Phone(Definition[PhoneKey]):
    title = "Phone"
    tokens = ("country_code", "area_code", "exchange", "line", "extension", "note")
    catch_all = "note"

    def assemble(self, tokens: Mapping[str, str | None]) -> str:
        code, extension = (tokens.get("country_code") or "").strip(), tokens.get("extension")
        # Without its plus, a country's code would be read as part of a national number.
        marked = f"+{code}" if code.isdigit() and not code.startswith("0") else code
        return super().assemble({**tokens, "country_code": marked, "extension": extension and f"x{extension}"})

    @cached_property
    def _home_code(self) -> str:
        return str(self._layers.settings.get("calling_code", ""))

    @cached_property
    def _international(self) -> re.Pattern[str]:
        # 011 leads abroad from North America, but to Leeds or Sheffield from Britain.
        exits = r"\+|011|00" if self._home_code == _NORTH_AMERICAN_CODE else r"\+|00"
        number = rf"(?<!\d)(?:\((?=\+))?(?P<exit>{exits}){_GAP}(?P<number>[2-9]{_MORE_DIGITS}){_EXTENSION}"
        return re.compile(number, re.IGNORECASE)

    def _find(self, value: str) -> tuple[re.Match[str], Tokens] | None:
        if (match := self._international.search(value)) and (code := _country_code(match["number"])):
            line = match["number"][len(code) :].lstrip(")").strip(" .-/")
            return match, {"country_code": match["exit"] + code, "line": line, "extension": match["extension"]}
        at_home = self._home_code == _NORTH_AMERICAN_CODE
        match = _NORTH_AMERICAN.search(value)
        if match and _stands_alone(match) and (at_home or len(match["country_code"] or "") > 1):
            return match, match.groupdict()
        if not at_home and (match := _NATIONAL.search(value)):
            return match, {"line": match["number"], "extension": match["extension"]}
        return None

    def _parse(self, value: str) -> Tokens:
        if (
            self._home_code == _NORTH_AMERICAN_CODE
            and (plain := _PLAIN_NORTH_AMERICAN.fullmatch(value))
            and plain[1] > "011"
        ):
            return self._no_tokens | {"area_code": plain[1], "exchange": plain[2], "line": plain[3]}
        return self._analyze(value).tokens

    def _analyze(self, value: str) -> Analysis:
        if not (found := self._find(value)):
            words = tuple(value.split())
            return Analysis(self._no_tokens | {"note": " ".join(words) or None}, "?", 0.0, words, "unknown_pattern")
        match, parts = found
        rest = tuple(f"{value[: match.start()]} {value[match.end() :]}".split())
        tokens = self._no_tokens | parts | {"note": " ".join(rest) or None}
        pattern = "".join([letter for letter, text in zip("CAELX?", tokens.values(), strict=True) if text])
        if rest:
            return Analysis(tokens, pattern, 0.5, rest, "unhandled_words")
        if pattern.startswith("E"):
            return Analysis(tokens, pattern, 0.7, (), "no_area_code")
        if (
            not tokens["exchange"]
            and (code := self._code(tokens["country_code"]))
            and not _formatted(code, tokens["line"] or "", False)
        ):
            return Analysis(tokens, pattern, 0.5, (), "wrong_length")
        return Analysis(tokens, pattern, 1.0)

    def _code(self, typed: str | None) -> str:
        """The calling code without what is dialled before it; the locale's own if none was typed."""
        return _digits(re.sub("^(?:011|00)", "", typed)) if typed else self._home_code

    def _standardize(self, value: str) -> str:
        country_code, area_code, exchange, line, extension, note = self._parse(value).values()
        # With further digits about, moving the number would change which of them belong together.
        if not line or _digits(note):
            return value
        code = self._code(country_code)
        if exchange:
            number = f"{_digits(exchange)}-{_digits(line)}"
            if self._home_code != _NORTH_AMERICAN_CODE:
                number = f"+1 {_digits(area_code)}-{number}"
            elif area_code:
                number = f"({_digits(area_code)}) {number}"
        else:
            typed = f"+{code} {line}" if country_code else line
            number = (code and _formatted(code, line, code == self._home_code)) or typed
        return " ".join(filter(None, [number, extension and f"x{_digits(extension)}", note]))

    def _strictest_key(self, value: str) -> PhoneKey | None:
        if _ROUNDED.fullmatch(value):
            return None  # A spreadsheet writes thousands of different numbers as 9.37556E+09.
        if self._home_code == _NORTH_AMERICAN_CODE and _LETTERED.fullmatch(value) and not _NORTH_AMERICAN.search(value):
            # Letters after the seventh are not dialled.
            value = key_of(value).translate(_KEYPAD).removeprefix("1")[:10]
        country_code, area_code, exchange, line, extension, note = self._parse(value).values()
        if exchange:
            key = PhoneKey("1", _digits(area_code), _digits(exchange) + _digits(line), _digits(extension))
        elif line:
            code = self._code(country_code)
            formatted = code and _formatted(code, line, False)
            key = PhoneKey(code, "", _digits(formatted.partition(" ")[2] if formatted else line), _digits(extension))
        else:
            key = PhoneKey("", "", _digits(note), "")
        filler = len(set(key.area_code + key.number)) == 1 or not key.number.strip("0")
        return None if filler or len(key.number) < _SHORTEST_NUMBER else key

    def _loosening_steps(self) -> Mapping[int, Callable[[PhoneKey], PhoneKey]]:
        return {
            80: lambda key: key._replace(extension=""),
            70: lambda key: PhoneKey("", "", key.number[-_SHORTEST_NUMBER:], ""),
            55: lambda key: key._replace(number=key.number[:-1]),
            50: lambda key: key._replace(number=key.number[:-1]),
        }
