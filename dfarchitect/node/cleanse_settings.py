"""The settings of the Cleanse node."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from dfarchitect.node.domain_settings import DomainFolder, DomainName
from dfarchitect.node.remembering import MemorySettings
from dfarchitect.node.settings import (
    OWN_OUTPUT,
    Choices,
    InputColumn,
    Labels,
    MayNameColumn,
    NewName,
    Rare,
    Settings,
    Text,
)

INFORMATION = ("Source", "Output", "Reason", "Confidence", "Status")
RECORD_STATUS = "Record Status"


def _added_names(settings: Mapping[str, Any], _: Path) -> list[tuple[str, str]]:
    added = []
    with suppress(KeyError, TypeError, AttributeError):  # Validation reports it.
        added = [f"{one['column']}_{what}" for one in settings["fields"] if one.get("column") for what in INFORMATION]
    return [(name, name) for name in (*added, RECORD_STATUS)]


class CleansedField(Settings):
    column: InputColumn
    """The column to cleanse."""
    domain: DomainName
    """The published domain, which is the list of values and rules that the column must meet."""
    required: bool = False
    """Whether a missing value is invalid."""


class Rename(Settings):
    column: Annotated[Text, Choices(list, open=True, for_settings=_added_names), MayNameColumn(OWN_OUTPUT)]
    """A column that this node adds, such as `City_Output` or `Record Status`."""
    to: Annotated[Text, Field(title="Rename to"), NewName()]
    """Its new name."""


class CleanseSettings(MemorySettings):
    knowledge: Annotated[DomainFolder, Field(title="Knowledge folder")]
    """The folder with your domains. The Knowledge Base editor (Ctrl+K) makes them."""
    fields: Annotated[list[CleansedField], Field(min_length=1, title="Columns")]
    """Which column has which domain. A composite domain's rules apply when all its domains are here."""
    output: Annotated[
        Literal["with_information", "data_only"],
        Field(title="Result"),
        Labels(with_information="Cleansed values, with details", data_only="Cleansed values only"),
    ] = "with_information"
    """With details, each column gets five more that say what was done. Otherwise the cleansed values replace the old
    ones, and invalid records go to an output of their own."""
    standardize: Annotated[bool, Field(title="Write values in the domain's standard form")] = True
    """Values get the domain's spelling and format, and a synonym becomes its leading value."""
    append: Annotated[bool, Field(title="Add the reference table's other columns"), Rare()] = True
    """For a domain that takes its values from a reference table or a plug-in."""
    key: Annotated[InputColumn | None, Field(title="Record ID column")] = None
    """Lets a review decision on one record find it again. Unless set, the record's content does."""
    renames: Annotated[list[Rename], Field(title="New names"), Rare()] = Field(default_factory=list)
    """Other names for the added columns."""
