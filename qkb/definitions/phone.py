"""A telephone number: North American unless it starts with another country's code."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from qkb.definition import Analysis, Definition
from qkb.folding import fold, key_of

_GAP = r"[\s.\-‐‑‒–—/]*"
_EXTENSION = r"(?:[\s,;]*(?:extension|extn|ext|ex|x|\#)[\s.:=]*(?P<extension>\d{1,6}))?(?!\d)"
_NORTH_AMERICAN = re.compile(
    rf"""(?<![\d+])(?:(?:(?P<country_code>\+\s?1|001|1){_GAP})?\(?\s?(?P<area_code>\d{{3}})\s?\)?{_GAP})?
    (?P<exchange>\d{{3}}){_GAP}(?P<line>\d{{4}})(?:\.0(?!\d))?{_EXTENSION}""",
    re.VERBOSE | re.IGNORECASE,
)
_INTERNATIONAL = re.compile(
    rf"(?<!\d)(?P<exit>\+|011|00){_GAP}(?P<number>[2-9](?:[\s.\-()/]{{0,3}}\d){{6,16}}){_EXTENSION}",
    re.IGNORECASE,
)
_LETTERED = re.compile(r"(?:\+?1[ .-]?)?\(?8([03-8])\1\)?[ .-]?[A-Z0-9][A-Z0-9-]{6,10}", re.IGNORECASE)
_KEYPAD = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "22233344455566677778889999")
_ENDS_IN_DIGITS = re.compile(r"\d[\s.\-)]*$")
_GOES_ON = re.compile(r"[\s.\-]+\d{1,4}(?![\s.\-)]*\d)")
_SHORTEST_NUMBER = 7


class PhoneKey(NamedTuple):
    country_code: str
    area_code: str
    number: str
    extension: str


def _digits(text: str | None) -> str:
    return "".join(filter(str.isdigit, fold(text))) if text else ""


def _stands_alone(match: re.Match[str]) -> bool:
    """False if the match is only part of a longer number."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    return not _ENDS_IN_DIGITS.search(before) and not _GOES_ON.match(after)


class Phone(Definition[PhoneKey]):
    title = "Phone"
    tokens = ("country_code", "area_code", "exchange", "line", "extension", "note")
    catch_all = "note"

    def _analyze(self, value: str) -> Analysis:
        tokens = self._no_tokens.copy()
        if (match := _INTERNATIONAL.search(value)) and (code := self._country_code(match["number"])):
            tokens["country_code"] = match["exit"] + code
            tokens["line"] = match["number"][len(code) :].strip(" .-/")
            tokens["extension"] = match["extension"]
        elif (match := _NORTH_AMERICAN.search(value)) and _stands_alone(match):
            tokens |= match.groupdict()
        else:
            words = tuple(value.split())
            return Analysis(tokens | {"note": " ".join(words) or None}, "?", 0.0, words, "unknown_pattern")
        rest = tuple(f"{value[: match.start()]} {value[match.end() :]}".split())
        tokens["note"] = " ".join(rest) or None
        pattern = "".join(
            letter for letter, token in zip("CAELX?", self.tokens, strict=True) if tokens[token]
        )
        if rest:
            return Analysis(tokens, pattern, 0.5, rest, "unhandled_words")
        if pattern.startswith("E"):
            return Analysis(tokens, pattern, 0.7, (), "no_area_code")
        return Analysis(tokens, pattern, 1.0)

    @staticmethod
    def _country_code(number: str) -> str | None:
        import phonenumbers

        codes = (number[:length] for length in (1, 2, 3) if number[:length].isdecimal())
        return next((code for code in codes if int(code) in phonenumbers.COUNTRY_CODE_TO_REGION_CODE), None)

    @staticmethod
    def _international(country_code: str, line: str) -> str:
        import phonenumbers

        typed = f"+{_digits(re.sub(r'^(011|00)', '', country_code))} {line}"
        try:
            number = phonenumbers.parse(typed)
        except phonenumbers.NumberParseException:
            return typed
        return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.INTERNATIONAL)

    def _standardize(self, value: str) -> str:
        country_code, area_code, exchange, line, extension, note = self._parse(value).values()
        # With further digits about, moving the number would change which of them belong together.
        if not line or _digits(note):
            return value
        if exchange:
            number = f"{_digits(exchange)}-{_digits(line)}"
            number = f"({_digits(area_code)}) {number}" if area_code else number
        else:
            number = self._international(country_code or "", line)
        return " ".join(filter(None, [number, extension and f"x{_digits(extension)}", note]))

    def _strictest_key(self, value: str) -> PhoneKey | None:
        if _LETTERED.fullmatch(value) and not _NORTH_AMERICAN.search(value):
            # Letters after the seventh are not dialled.
            value = key_of(value).translate(_KEYPAD).removeprefix("1")[:10]
        country_code, area_code, exchange, line, extension, note = self._parse(value).values()
        if exchange:
            key = PhoneKey("1", _digits(area_code), _digits(exchange) + _digits(line), _digits(extension))
        elif line:
            code, _, number = self._international(country_code or "", line).partition(" ")
            key = PhoneKey(_digits(code), "", _digits(number), _digits(extension))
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
