from importlib.metadata import version
from typing import Annotated

from pydantic import Field

from dfarchitect.columns import Column
from dfarchitect.engine.steps import ValueMap
from dfarchitect.node.base import Category, ValueMapper
from dfarchitect.node.first_choices import likely
from dfarchitect.node.settings import InputColumn, Settings
from dfarchitect.postal.zip_codes import ZipPlace, look_up_all


class ZipLookupSettings(Settings):
    column: Annotated[InputColumn, Field(title="ZIP column"), likely("postal_code")]
    """The column with a US ZIP or ZIP+4 code."""


class ZipLookup(ValueMapper[ZipLookupSettings]):
    """Adds the city, state and county of a US ZIP code.

    Adds `<column>_city`, `_state`, `_county` and `_status`. The status is `found`, `found with leading zeros`
    (for a code that a spreadsheet shortened), `unknown ZIP code`, `not a ZIP code` or `missing`. A ZIP code
    that spans several places gives its main one.
    """

    type_name = "zip_lookup"
    title = "ZIP Lookup"
    category = Category.ENRICHMENT

    def maps(self) -> list[ValueMap]:
        column = self.settings.column
        outputs = tuple(Column(f"{column}_{part}") for part in ZipPlace._fields)
        return [ValueMap(look_up_all, (Column(column),), outputs)]

    def versions(self) -> dict[str, str]:
        return {"zip_data_version": version("zipcodes")}
