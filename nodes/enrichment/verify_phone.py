from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from pydantic import AfterValidator, Field

import qkb
from dfarchitect.columns import BOOLEAN, TEXT, Column
from dfarchitect.engine.steps import ValueMap
from dfarchitect.errors import SettingError, suggest
from dfarchitect.node.base import Category, ValueMapper
from dfarchitect.node.country_settings import Country
from dfarchitect.node.first_choices import likely
from dfarchitect.node.settings import Choices, InputColumn, Settings

_FORMS = {"national": "National", "international": "International", "e164": "E.164"}
_FIELDS = {
    "std": "The number, or its text if invalid",
    "valid": "Valid or not",
    "status": "Status, with the reason",
    "changes": "What was mended",
    "fit": "Fit with the address",
    "type": "Type",
    "country": "Country",
    "area_code": "Area code",
    "place": "Place",
    "time_zone": "Time zone",
    "extension": "Extension",
    "note": "Words beside the number",
} | {form: f"{label} form" for form, label in _FORMS.items()}
_USUAL_FIELDS = ("std", "valid", "status", "changes", "type", "fit")


def _one_of(labels: dict[str, str], value: str) -> str:
    if value not in labels:
        raise ValueError(f"'{value}' is not one of {', '.join(labels)}.{suggest(value, labels)}")
    return value


Form = Annotated[str, AfterValidator(partial(_one_of, _FORMS)), Choices(lambda: list(_FORMS.items()))]
PhoneField = Annotated[str, AfterValidator(partial(_one_of, _FIELDS)), Choices(lambda: list(_FIELDS.items()))]


class VerifyPhoneSettings(Settings):
    column: Annotated[InputColumn, Field(title="Phone column"), likely("phone")]
    """The column with the phone numbers."""
    country: Annotated[Country | None, Field(title="Home country")] = "US"
    """The country of a number that has no calling code, where its row does not tell."""
    country_column: Annotated[InputColumn | None, likely("country")] = None
    """The column with each row's country, by name or code."""
    postal_code: Annotated[InputColumn | None, Field(title="ZIP or postal code"), likely("postal_code")] = None
    """Checks the area code. A ZIP code completes seven digits where it leaves no doubt."""
    state: Annotated[InputColumn | None, likely("state")] = None
    """Checks the area code against a US state or a Canadian province."""
    form: Annotated[Form, Field(title="Write numbers as")] = "national"
    """How the `_std` column is written. With E.164, as in +13025550142, an extension gets its own column."""
    fields: list[PhoneField] = Field(default_factory=lambda: list(_USUAL_FIELDS), min_length=1, title="Added columns")
    """The columns to add."""


class VerifyPhone(ValueMapper[VerifyPhoneSettings]):
    """Checks phone numbers against their country's numbering plan, and against the address.

    Adds `<column>_<field>` for each chosen field. A number that is not valid keeps its text in `_std`, and `_status`
    says why. Valid means that the number can exist, not that it is in service.
    """

    type_name = "verify_phone"
    title = "Verify Phone"
    category = Category.ENRICHMENT

    def check(self) -> None:
        fields = self.settings.fields
        if repeat := next((n for n, field in enumerate(fields) if field in fields[:n]), None):
            raise SettingError(("fields", repeat), "This field is chosen already.")

    def maps(self) -> list[ValueMap]:
        s = self.settings
        chosen = {"phone": s.column, "country": s.country_column, "postal_code": s.postal_code, "state": s.state}
        columns = {role: Column(name) for role, name in chosen.items() if name}
        fields = list(s.fields)
        if s.form == "e164" and "std" in fields and "extension" not in fields:
            fields.insert(fields.index("std") + 1, "extension")
        outputs = tuple(Column(f"{s.column}_{field}", BOOLEAN if field == "valid" else TEXT) for field in fields)
        return [ValueMap(partial(_verify, s.country, s.form, fields, list(columns)), (*columns.values(),), outputs)]

    def versions(self) -> dict[str, str]:
        return {
            "phone_data_version": version("phonenumbers"),
            "zip_data_version": version("zipcodes"),
            "knowledge_version": qkb.load("en_US").version,
        }


def _verify(*arguments: Any) -> Sequence[Sequence[Any]]:
    from dfarchitect.postal.phones.verifying import verify_all

    return verify_all(*arguments)
