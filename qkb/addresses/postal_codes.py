"""The shape of a locale's postal codes, as its locale.toml gives it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from qkb.folding import key_of
from qkb.words import WORD_CACHE_SIZE

_LOOKALIKES = {"O": "0", "0": "O", "I": "1"}
_DIGITS = re.compile(r"(\d+)(?:[-– ](\d{4})|\.0)?")
_COUNTRY_PREFIX = re.compile(r"^[A-Z]{1,2}-(?=\d)")


class PostalCodes:
    """The groups `area`, `district` and `local` of the shape name a code's parts, from large to small."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._shape = re.compile(settings["postal_code"], re.VERBOSE | re.IGNORECASE)
        partial = settings.get("partial_postal_code")
        self._partial = re.compile(partial, re.VERBOSE | re.IGNORECASE) if partial else None
        self._separator: str = settings.get("postal_code_separator", " ")
        self._lengths: list[int] = settings.get("postal_code_lengths", [])
        self._has_parts = "local" in self._shape.groupindex
        self.standard = lru_cache(maxsize=WORD_CACHE_SIZE)(self._standard)

    def fits(self, text: str) -> bool:
        return self._shape.fullmatch(text.rstrip(".")) is not None

    def is_partial(self, text: str) -> bool:
        return self._partial is not None and self._partial.fullmatch(text.rstrip(".")) is not None

    def halves(self, text: str) -> tuple[str, str] | None:
        """The district and the local part, as typed, if the text is a code."""
        if match := self._shape.fullmatch(text):
            return (text[: match.end("district")], match["local"] or "") if self._has_parts else (text, "")
        return (text, "") if self._partial and self._partial.fullmatch(text) else None

    def repaired(self, text: str) -> str | None:
        """The code that was meant, if a spreadsheet dropped its zeros or an O stands for a 0."""
        if digits := _DIGITS.fullmatch(text):
            number = digits[1] + (digits[2] or "")
            padded = (number.zfill(length) for length in self._lengths if 0 <= length - len(number) <= 2)
            return next(filter(self.fits, padded), None)
        if not self._has_parts or len(text) > 10 or not any(map(str.isdigit, text)):
            return None
        text = text.upper()
        # One slip, or the same slip throughout.
        tries = {text[:at] + _LOOKALIKES[old] + text[at + 1 :] for at, old in enumerate(text) if old in _LOOKALIKES}
        fitting = [code for code in tries | {text.replace("O", "0")} if self.fits(code)]
        return fitting[0] if len(fitting) == 1 else None

    def _standard(self, text: str) -> str:
        code = text.rstrip(".")
        halves = self.halves(code) or self.halves(self.repaired(code) or "")
        return (self._separator.join(filter(None, halves)) if halves else text).upper()

    def key(self, text: str) -> str:
        """A hyphen comes before a part that is often left out (ZIP+4), a space before a local part."""
        code = self.standard(text)
        if self._has_parts and code.isascii() and self.fits(code):
            # Some systems fill an unknown ZIP+4 with zeros.
            return code.removesuffix("-0000")
        return key_of(_COUNTRY_PREFIX.sub("", code))


def without_add_on(key: str) -> str:
    return key.partition("-")[0]


def district_of(key: str) -> str:
    return key.partition(" ")[0]
