"""Tax, VAT and company numbers, and IBANs. A number that fails its check is flagged and left as it is."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from qkb.analysis import Analysis, Tokens
from qkb.definition import Definition
from qkb.folding import key_of
from qkb.number_schemes import BAD_CHECK_DIGIT, BAD_FORMAT, Checked, check_iban, check_number, schemes_of

_LABEL = re.compile(
    r"(?:(?:VAT|TVA|BTW|IVA|P\.? ?IVA|USt-?Id(?:Nr)?|UID|GST|HST|TIN|EIN|FEIN|SSN|ITIN|SIN|BN|UTR|NINO|ABN"
    r"|ACN|NIF|CIF|NIP|SIRE[NT]|KvK|CRN|IBAN|Tax|Company|Reg|Registration|ID|No|Nr|Number)\b[ .:#]*)+",
    re.IGNORECASE,
)
_PREFIX = re.compile(r"([A-Za-z]{2})[ :-]*(.*\d.*)")
_NOT_A_NUMBER, _UNKNOWN_COUNTRY = "not_a_number", "unknown_country"


class NumberKey(NamedTuple):
    country: str
    number: str


class _Reading(NamedTuple):
    tokens: Tokens
    country: str
    checked: Checked


class CheckedNumber(Definition[NumberKey]):
    """The country is that of the number's prefix, or else the locale's."""

    tokens = ("label", "country", "number")
    catch_all = "number"
    _kind: str

    def _read(self, value: str) -> _Reading:
        text = " ".join(value.split())
        found = _LABEL.match(text)
        # NO is Norway's prefix, too.
        label = found[0] if found and found.end() < len(text) and key_of(found[0]) != "NO" else ""
        number = text[len(label) :]
        tokens: Tokens = {"label": label.strip(" :#") or None, "country": None, "number": number or None}
        if not any(map(str.isdigit, number)):
            return _Reading(tokens, "", Checked(_NOT_A_NUMBER))
        return self._check(tokens, number)

    def _check(self, tokens: Tokens, number: str) -> _Reading:
        home = self._layers.settings.get("country", "")
        prefixed = _PREFIX.fullmatch(number)
        if not number.isascii():
            return _Reading(tokens, home, Checked(BAD_FORMAT))
        known = schemes_of(self._kind, home)
        local = check_number(self._kind, home, number) if known else Checked(_UNKNOWN_COUNTRY)
        if not prefixed or not schemes_of(self._kind, country := prefixed[1].upper()):
            return _Reading(tokens, home, local)
        checked = check_number(self._kind, country, prefixed[2])
        if checked.problem:
            # In CHE-107.787.577 the country's letters are part of the number.
            whole = check_number(self._kind, country, number)
            if whole.problem in ("", BAD_CHECK_DIGIT) and checked.problem == BAD_FORMAT and local.problem:
                return _Reading(tokens, country, whole)
        # Some national numbers merely begin with two letters: SC123456 is a Scottish company.
        if not local.problem and (checked.problem or local.compact.startswith(country)):
            return _Reading(tokens, home, local)
        return _Reading(tokens | {"country": prefixed[1], "number": prefixed[2]}, country, checked)

    def _analyze(self, value: str) -> Analysis:
        tokens, _, checked = self._read(value)
        pattern = "".join(kind for kind, token in zip("LC9", self.tokens, strict=False) if tokens[token])
        return Analysis(tokens, pattern, 0.0 if checked.problem else 1.0, reason=checked.problem or None)

    def _standardize(self, value: str) -> str:
        reading = self._read(value)
        return value if reading.checked.problem else self._written(reading)

    def _written(self, reading: _Reading) -> str:
        written = reading.checked.written
        if reading.country == self._layers.settings.get("country") or written.startswith(reading.country):
            return written
        return f"{reading.country} {written}"

    def _strictest_key(self, value: str) -> NumberKey | None:
        tokens, country, checked = self._read(value)
        number = key_of(checked.compact or tokens["number"] or "")
        digits = set(filter(str.isdigit, number))
        # A row of one digit fills a required field.
        if not digits or (checked.problem and len(digits) == 1):
            return None
        return NumberKey(country, number)

    def _loosening_steps(self) -> Mapping[int, Callable[[NumberKey], NumberKey]]:
        """A number that differs in one digit is another's, so little is ever ignored."""
        return {70: lambda key: key._replace(country=""), 60: lambda key: key._replace(number=key.number.lstrip("0"))}


class TaxNumber(CheckedNumber):
    title = "Tax number"
    _kind = "tax"


class CompanyNumber(CheckedNumber):
    title = "Company number"
    _kind = "company"


class VatNumber(CheckedNumber):
    title = "VAT number"
    _kind = "vat"

    def _check(self, tokens: Tokens, number: str) -> _Reading:
        reading = super()._check(tokens, number)
        return reading._replace(country="EL") if reading.country == "GR" else reading

    def _written(self, reading: _Reading) -> str:
        compact, country = reading.checked.compact, reading.country
        # Canada's GST number is never written with a prefix.
        at_home = country == "CA" == self._layers.settings.get("country")
        return compact if at_home or compact.startswith(("CHE", "EU", "IM")) else country + compact


class Iban(CheckedNumber):
    title = "IBAN"

    def _check(self, tokens: Tokens, number: str) -> _Reading:
        prefixed = _PREFIX.fullmatch(number)
        if not prefixed or not number.isascii():
            return _Reading(tokens, "", Checked(BAD_FORMAT))
        tokens = tokens | {"country": prefixed[1], "number": prefixed[2]}
        return _Reading(tokens, prefixed[1].upper(), check_iban(prefixed[1] + prefixed[2]))

    def _written(self, reading: _Reading) -> str:
        return reading.checked.written
