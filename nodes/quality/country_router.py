from functools import partial
from typing import Annotated

from pydantic import Field

from dfarchitect.cleansing.knowledge import Results, Values
from dfarchitect.columns import Column, Columns
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import literal
from dfarchitect.engine.steps import Anyhow, ValueMap
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, ColumnAdder, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.country_settings import Country
from dfarchitect.node.first_choices import likely
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import InputColumn, Settings

NO_MATCH = OutputPort("no_match")


class CountryRouterSettings(Settings):
    countries: Annotated[list[Country], Field(min_length=1)]
    """Each gets an output, named by its ISO code, such as `GB`."""
    country_column: Annotated[InputColumn | None, likely("country")] = None
    """The column with a country's name or code."""
    postal_code_column: Annotated[InputColumn | None, likely("postal_code")] = None
    """Tells the country of a row that names none, if the code's shape is that country's alone."""
    address_column: InputColumn | None = None
    """Addresses on one line. Their country or postal code tells where the other columns do not."""
    home_country: Country | None = None
    """The country of a row that names none and whose postal code does not tell."""


class CountryRouter(ColumnAdder[CountryRouterSettings]):
    """Sends each row to an output for its country.

    Adds `country_code`. Rows of other or unknown countries go to `no_match`.
    """

    type_name = "country_router"
    title = "Country Router"
    category = Category.QUALITY
    outputs: tuple[OutputPort, ...] = (NO_MATCH,)
    row_local = True

    def __init__(self, settings: CountryRouterSettings) -> None:
        super().__init__(settings)
        self.outputs = (*map(OutputPort, dict.fromkeys(settings.countries)), NO_MATCH)

    def check(self) -> None:
        s = self.settings
        if not (s.country_column or s.postal_code_column or s.address_column):
            raise SettingError(("country_column",), "Choose a country column, a postal-code column or an address.")

    def added_columns(self) -> Columns:
        return (Column("country_code"),)

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return dict.fromkeys((port.name for port in self.outputs), super().columns(inputs)["out"])

    def run(self, context: Context) -> Tables:
        s = self.settings
        chosen = {"country": s.country_column, "postal_code": s.postal_code_column, "address": s.address_column}
        columns = {role: Column(name) for role, name in chosen.items() if name}
        value_map = ValueMap(partial(_codes, list(columns), s.home_country), (*columns.values(),), self.added_columns())
        coded = Anyhow(context.steps.map_distinct(context.input(), [value_map]))
        route = (
            f"CASE WHEN country_code IN ({', '.join(map(literal, s.countries))}) THEN country_code ELSE 'no_match' END"
        )
        return {p.name: context.steps.step(f"FROM t WHERE {route} = {literal(p.name)}", t=coded) for p in self.outputs}


def _codes(roles: list[str], home: str | None, *columns: Values) -> Results:
    from dfarchitect.postal.address_country import country_of_row

    rows = (dict(zip(roles, cells, strict=True)) for cells in zip(*columns, strict=True))
    return [[country_of_row(home, **row) for row in rows]]
