from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from dfarchitect.columns import HIDDEN_PREFIX, NUMBER, Column, Columns, free_name, name_key, names
from dfarchitect.engine.context import Context
from dfarchitect.engine.counting import count_by
from dfarchitect.engine.sql import select_extended
from dfarchitect.engine.steps import Anyhow, ValueMap, Whole
from dfarchitect.errors import SettingError, UserError, blaming_setting
from dfarchitect.node.address_settings import AddressMapper, AddressSettings
from dfarchitect.node.base import Tables
from dfarchitect.node.first_choices import likely
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import Choices, FilePath, FileRole, InputColumn, NewName, Prominent, Settings, Text
from dfarchitect.postal.geocoding.precision import LATITUDE, LONGITUDE, PRECISION, PRECISIONS

if TYPE_CHECKING:
    from dfarchitect.postal.geocoding.demographics import DemographicTable

_OWN = (
    Column(LATITUDE, NUMBER),
    Column(LONGITUDE, NUMBER),
    *map(Column, (PRECISION, "geocode_note", "county", "county_fips", "time_zone")),
)
_FOUND = {column.name: Column(HIDDEN_PREFIX + column.name, column.type) for column in (*_OWN, Column("zip"))}
_LEVELS = {"zip": "ZIP code", "county": "County"}


def _table_columns(settings: Mapping[str, Any], job_folder: Path) -> list[tuple[str, str]]:
    from dfarchitect.postal.geocoding.demographics import offered_columns

    with suppress(UserError, LookupError, TypeError, ValueError, OSError, RuntimeError):  # Validation reports it.
        titles = offered_columns(job_folder / Path(settings["demographics"]).expanduser())
        return [(name.replace("${", "$${"), title) for name, title in titles.items()]
    return []


TableFile = Annotated[FilePath, FileRole("read", patterns=("*.csv", "*.txt", "*.gz"))]
TableColumn = Annotated[Text, Choices(list, open=True, for_settings=_table_columns)]


class Figure(Settings):
    column: TableColumn
    """A column of the table, by its name or its label."""
    name: Annotated[Text | None, Field(title="Rename to"), NewName()] = None
    """Another name for it."""


class DemographicSettings(Settings):
    demographics: Annotated[TableFile | None, Prominent(), Field(title="Demographics file")] = None
    """A table of figures by ZIP code or by county, such as a Census Bureau download."""
    figures: Annotated[list[Figure], Prominent()] = Field(default_factory=list)
    """The table's columns to add. If none are chosen, all but the margins of error are."""
    demographics_key: Annotated[TableColumn | None, Field(title="Its area column")] = None
    """The table's column of ZIP codes or counties, if it is not found."""
    demographics_by: Annotated[
        Annotated[Literal["zip", "county"], Choices(lambda: list(_LEVELS.items()))] | None, Field(title="Its areas are")
    ] = None
    """Whether the table's rows are ZIP areas or counties, if that is not found."""


class GeocodeSettings(AddressSettings, DemographicSettings):
    address: Annotated[InputColumn | None, Field(title="Street address"), likely("address")] = None  # type: ignore[assignment]
    """The street line, or the whole address. A postal code or a city will do without it."""


class Geocode(AddressMapper[GeocodeSettings]):
    """Adds the latitude, longitude, county and time zone of an address or a postal code.

    `geocode_precision` says what the position stands for: `address point`, `street range`, `street`, `postal code`,
    `postal district` or `city`. `geocode_note` says why it is no finer, or is missing. US ZIP codes need no directory.
    A table of demographics adds its figures for each row's ZIP code or county.
    """

    type_name = "geocode"
    title = "Geocode"
    outputs = (OutputPort(kind="points"),)

    def check(self) -> None:
        super().check()
        s = self.settings
        if not (s.address or s.city or s.postal_code):
            raise SettingError(("address",), "Choose the column of the address, the postal code or the city.")
        if s.figures and not s.demographics:
            raise SettingError(("demographics",), "Choose the table that has the figures.")

    def maps(self) -> list[ValueMap]:
        return [
            self.address_map(partial(_located, self.settings.directory, self.settings.knowledge), (*_FOUND.values(),))
        ]

    def added_columns(self) -> Columns:
        return (*_OWN, *self._figures)

    def run(self, context: Context) -> Tables:
        steps, own, found = context.steps, context.input().columns, super().run(context)["out"]
        added = {column: f"t.{_FOUND[column.name].name}" for column in _OWN}
        counts = count_by(steps, found, f"coalesce({_FOUND[PRECISION].name}, 'not located')")
        context.report.details |= {name.replace(" ", "_"): counts[name] for name in (*PRECISIONS, "not located")}
        if not self.settings.demographics:
            return {"out": steps.step(f"SELECT {select_extended('t', own, added)} FROM t", t=Anyhow(found))}
        with blaming_setting(("demographics",)):
            figures = self._table.read(list(self._figures.values()))
        area = _FOUND["zip" if figures.level == "zip" else "county_fips"].name
        by_area, listed = count_by(steps, found, area), set(figures.rows["area"].to_pylist())
        context.report.details["with_demographics"] = sum(by_area[code] for code in listed)
        if lacking := sorted(code for code in by_area if code and code not in listed):
            rows, level = sum(map(by_area.__getitem__, lacking)), "ZIP code" if figures.level == "zip" else "county"
            context.report.notes.append(f"Rows whose {level} the demographics lack, such as {lacking[0]}: {rows:,}.")
        added |= {column: f"d.figure_{n}" for n, column in enumerate(self._figures)}
        query = f"SELECT {select_extended('t', own, added)} FROM t LEFT JOIN d ON t.{area} = d.area"
        return {"out": steps.step(query, t=Anyhow(found), d=Whole(figures.rows))}

    @cached_property
    def _table(self) -> "DemographicTable":
        from dfarchitect.postal.geocoding.demographics import DemographicTable

        s = self.settings
        assert s.demographics
        with blaming_setting(("demographics",)):
            return DemographicTable.open(s.demographics, s.demographics_by, s.demographics_key)

    @cached_property
    def _figures(self) -> dict[Column, str]:
        """Each added column's name in the table."""
        if not self.settings.demographics:
            return {}
        table, chosen = self._table, []
        for index, figure in enumerate(self.settings.figures):
            with blaming_setting(("figures", index, "column")):
                chosen.append((table.column_called(figure.column), figure.name))
        titles, taken = table.titles(), set(map(name_key, names(_OWN)))
        chosen = chosen or [(column, None) for column in table.usual_columns()]
        return {Column(free_name(rename or titles[column], taken)): column for column, rename in chosen}


def _located(directory: Path | None, knowledge: Path | None, results: Sequence[Any]) -> list[Sequence[Any]]:
    from dfarchitect.postal.geocoding.locating import located_columns

    return located_columns(directory, knowledge, results)
