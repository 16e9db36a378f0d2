"""Describes the number in a cell. Each field is worked out only if it is asked for."""

from collections.abc import Sequence
from functools import cached_property

import phonenumbers
from phonenumbers import PhoneNumber, PhoneNumberFormat, PhoneNumberType

from dfarchitect.postal.phones.fit import FITS, Home, fit_of, home_of
from dfarchitect.postal.phones.places import place_of
from dfarchitect.postal.phones.reading import MISSING, read

_TYPES = {
    PhoneNumberType.FIXED_LINE: "landline",
    PhoneNumberType.MOBILE: "mobile",
    PhoneNumberType.FIXED_LINE_OR_MOBILE: "landline or mobile",
    PhoneNumberType.TOLL_FREE: "toll-free",
    PhoneNumberType.PREMIUM_RATE: "premium rate",
    PhoneNumberType.SHARED_COST: "shared cost",
    PhoneNumberType.VOIP: "VoIP",
    PhoneNumberType.PERSONAL_NUMBER: "personal",
    PhoneNumberType.PAGER: "pager",
    PhoneNumberType.UAN: "company-wide",
    PhoneNumberType.VOICEMAIL: "voicemail",
}


class ValidPhone:
    """Its public attributes are the fields."""

    def __init__(self, number: PhoneNumber, extension: str | None, home: Home) -> None:
        self._number, self._home, self.extension = number, home, extension
        self._code = number.country_code or 0

    @property
    def national(self) -> str:
        """A number of another country keeps its calling code, without which it would be a different number."""
        is_foreign = phonenumbers.country_code_for_region(self._home.dialling_country or "ZZ") != self._code
        return self.international if is_foreign else self._written(PhoneNumberFormat.NATIONAL)

    @property
    def international(self) -> str:
        return self._written(PhoneNumberFormat.INTERNATIONAL)

    @property
    def e164(self) -> str:
        return phonenumbers.format_number(self._number, PhoneNumberFormat.E164)

    @property
    def type(self) -> str | None:
        return _TYPES.get(self._kind)

    @cached_property
    def country(self) -> str | None:
        region = phonenumbers.region_code_for_number(self._number)
        return region if region and region.isalpha() else None

    @property
    def area_code(self) -> str | None:
        digits = phonenumbers.national_significant_number(self._number)
        if self._code == 1:
            return digits[:3]
        digits = digits[: phonenumbers.length_of_geographical_area_code(self._number)]
        return digits.removeprefix(phonenumbers.country_mobile_token(self._code)) or None

    @property
    def place(self) -> str | None:
        return place_of(self._number) if self._is_geographic else None

    @property
    def time_zone(self) -> str | None:
        from phonenumbers import timezone

        if not self._is_geographic:
            zones = timezone.time_zones_for_number(self._number)
            if len(zones) > 1:
                return None  # They are merely those of every country with this calling code.
        else:
            zones = timezone.time_zones_for_geographical_number(self._number)
        return "; ".join(zone for zone in zones if zone != timezone.UNKNOWN_TIMEZONE) or None

    @property
    def fit(self) -> str:
        return fit_of(self._home, self._code, self.country or "", self.area_code) if self._is_geographic else FITS

    @cached_property
    def _kind(self) -> int:
        return phonenumbers.number_type(self._number)

    @property
    def _is_geographic(self) -> bool:
        # In the Caribbean mobile numbers have their own exchanges, and their country's area code.
        is_island_mobile = self._code == 1 and self._kind == PhoneNumberType.MOBILE
        return is_island_mobile or phonenumbers.is_number_type_geographical(self._kind, self._code)

    def _written(self, form: int) -> str:
        text = phonenumbers.format_number(self._number, form)
        return f"{text} x{self.extension}" if self.extension else text


def verify(value: str | None, home: Home, form: str, fields: Sequence[str]) -> list[str | bool | None]:
    """The value of each field. `form` is the field that `std` stands for."""
    reading = read(value, home.dialling_country, home)
    known: dict[str, str | bool | None] = {"status": reading.status}
    if not reading.number:
        if reading.status != MISSING:
            known |= {"valid": False, "std": value}
        return [known.get(field) for field in fields]
    known |= {"valid": True, "note": reading.note, "changes": reading.change}
    phone = ValidPhone(reading.number, reading.extension, home)
    return [known[field] if field in known else getattr(phone, form if field == "std" else field) for field in fields]


def verify_all(
    country: str | None, form: str, fields: Sequence[str], roles: Sequence[str], *columns: Sequence[str | None]
) -> list[Sequence[str | bool | None]]:
    """`roles` says what each column holds: phone, country, postal_code or state."""
    given = dict(zip(roles, columns, strict=True))
    absent = [None] * len(given["phone"])
    rows = zip(given["phone"], *(given.get(role, absent) for role in ("country", "postal_code", "state")), strict=True)
    results = [verify(value, home_of(country, *address), form, fields) for value, *address in rows]
    return list(zip(*results, strict=True)) or [() for _ in fields]
