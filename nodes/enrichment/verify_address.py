from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from dfarchitect.columns import HIDDEN_PREFIX, INTEGER, TEXT, Column, Columns, displaced, extended
from dfarchitect.engine.context import Context
from dfarchitect.engine.counting import count_by
from dfarchitect.engine.on_lists import Lists, ListStep, mapping
from dfarchitect.engine.sql import identifier
from dfarchitect.engine.steps import ValueMap
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError
from dfarchitect.node.address_settings import AddressMapper, AddressSettings
from dfarchitect.node.base import InputSchemas, OutputSchemas, Tables
from dfarchitect.node.settings import Choices, Prominent, Settings

_FIELDS = {
    "result": "Result: OK or NOMATCH",
    "address": "Street line",
    "last_line": "Last line",
    "street_number": "House number",
    "pre_direction": "Direction before the name",
    "street_name": "Street name",
    "street_type": "Street type",
    "post_direction": "Direction after the name",
    "unit": "Unit",
    "city": "City",
    "state": "State",
    "postal_code": "Postal code",
    "zip4": "ZIP+4 digits",
    "county": "County",
    "county_fips": "County FIPS code",
    "country": "Country",
    "match_type": "Range or point",
    "confirmed": "What is confirmed",
    "changes": "What was changed",
    "reason": "Why it did not match",
}
_USUAL = ["result", "address", "city", "state", "postal_code", "zip4", "county", "county_fips"]
_USUAL += ["match_type", "changes", "reason"]
_ABOUT_THE_MATCH = ("result", "confirmed", "changes", "reason")
_PLACEMENTS = {"beside": "Beside the originals", "in_place": "In place of the originals"}
_CASES = {"upper": "UPPER CASE", "proper": "Proper Case"}
_LEVEL = Column("match_level", INTEGER)

Placement = Annotated[Literal["beside", "in_place"], Choices(lambda: list(_PLACEMENTS.items()))]
Case = Annotated[Literal["upper", "proper"], Choices(lambda: list(_CASES.items()))]
FieldName = Annotated[str, Choices(lambda: list(_FIELDS.items()))]


class OutputSettings(Settings):
    placement: Annotated[Placement, Prominent(), Field(title="Put the results")] = "beside"
    """A value that is not verified never replaces the original."""
    address_case: Annotated[Case, Prominent(), Field(title="Capitals")] = "upper"
    """The postal standard is upper case."""
    fields: Annotated[list[FieldName], Prominent()] = Field(default_factory=_USUAL.copy, title="Added columns")
    """What to add after the column `match_level`."""


class VerifyAddressSettings(AddressSettings, OutputSettings):
    """In this order, the form asks for the columns first."""


class VerifyAddress(AddressMapper[VerifyAddressSettings]):
    """Checks addresses against a directory, and completes and mends them where only one candidate fits.

    Adds `match_level`: 0 matched; 1 no such city; 2 no such street; 3 house number out of range; 4 street type or
    direction does not fit; 5 several candidates; 6 no street data covers the place. The chosen fields follow, as
    `match_<field>` or `verified_<field>`. Without a directory it checks US cities and ZIP codes.
    """

    type_name = "verify_address"
    title = "Verify Address (US, Canada, UK)"

    def check(self) -> None:
        super().check()
        replaced = list(self._replaced().items())
        for at, (role, column) in enumerate(replaced):
            if column in dict(replaced[:at]).values():
                raise SettingError((role,), f"The column '{column}' cannot take the place of two fields.")

    def added_columns(self) -> Columns:
        return (_LEVEL, *(Column(_column_name(field)) for field in self._fields()))

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        replaced = self._replaced().values()
        kept = [column._replace(type=TEXT) if column.name in replaced else column for column in inputs["in"][0]]
        return {"out": extended(kept, self.added_columns())}

    def maps(self) -> list[ValueMap]:
        s, roles = self.settings, tuple(self._replaced())
        answer = partial(_columns_of, self._fields(), roles, s.address_case == "proper", s.knowledge)
        return [self.address_map(answer, (*self.added_columns(), *(Column(HIDDEN_PREFIX + role) for role in roles)))]

    def run(self, context: Context) -> Tables:
        self.prepare(context)
        query = "FROM t"
        if replaced := self._replaced():
            renamed = displaced(context.input().columns, self.added_columns())
            names = {HIDDEN_PREFIX + role: identifier(renamed.get(name, name)) for role, name in replaced.items()}
            # The empty text is a second line whose words all moved to the first.
            values = (
                f"CASE WHEN {new} IS NULL THEN CAST({old} AS VARCHAR) ELSE nullif({new}, '') END AS {old}"
                for new, old in names.items()
            )
            query = f"SELECT * EXCLUDE ({', '.join(names)}) REPLACE ({', '.join(values)}) FROM t"
        table = context.steps.map_distinct(context.input(), self.maps(), query)
        self._summarize(context, table)
        return {"out": table}

    def on_lists(self, columns: Columns) -> ListStep | None:
        if not (mapped := mapping(columns, self.maps())):
            return None
        places = [columns.index(Column(name)) for name in self._replaced().values()]
        width = len(columns) + len(self.added_columns())

        def step(given: Lists) -> Lists:
            lists = list(mapped(given))
            for place, verified in zip(places, lists[width:], strict=True):
                pairs = zip(lists[place], verified, strict=True)
                lists[place] = [old if new is None else new or None for old, new in pairs]
            return lists[:width]

        return step

    def _summarize(self, context: Context, table: Table) -> None:
        from dfarchitect.postal.verifying.results import LEVEL_NAMES

        counts = count_by(context.steps, table, _LEVEL.name)
        context.report.details |= {f"level:{level.value}": counts[level] for level in LEVEL_NAMES}
        said = [f"{counts[level]:,} {name} ({level.value})" for level, name in LEVEL_NAMES.items() if counts[level]]
        if said:
            context.report.notes.append(f"Rows by match level: {', '.join(said)}.")
        if not self.settings.directory:
            context.report.notes.append("There is no directory, so no street was checked.")

    def _replaced(self) -> dict[str, str]:
        if self.settings.placement == "beside":
            return {}
        return {role: column for role, column in self.mapped().items() if role != "country"}

    def _fields(self) -> tuple[str, ...]:
        return tuple(field for field in dict.fromkeys(self.settings.fields) if field not in self._replaced())


def _column_name(field: str) -> str:
    return field if field == "match_type" else f"{'match' if field in _ABOUT_THE_MATCH else 'verified'}_{field}"


def _columns_of(*arguments: Any) -> Any:
    from dfarchitect.postal.verifying.fields import columns_of

    return columns_of(*arguments)
