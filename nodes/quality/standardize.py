from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.cleansing import batches, labels
from dfarchitect.cleansing.knowledge import Work
from dfarchitect.columns import Column, Columns, prefixed
from dfarchitect.engine.steps import ValueMap
from dfarchitect.errors import SettingError
from dfarchitect.node.first_choices import PLACE, WHOLE_VALUES, row_per_column
from dfarchitect.node.knowledge_node import Use
from dfarchitect.node.knowledge_settings import Definition
from dfarchitect.node.labels_and_keys import LabelAndKeyMapper, LabelAndKeySettings
from dfarchitect.node.settings import InputColumn, Labels, NewName, Settings, Text
from qkb.label import ROLES


class StandardizedField(Settings):
    column: InputColumn
    """The column to standardize."""
    definition: Annotated[Definition, Field(title="Holds")]
    """What the column holds, which picks the definition that reads it."""
    output: Annotated[Text | None, Field(title="New column"), NewName()] = None
    """The name of the added column, if not `<column>_std`."""


class StandardizeSettings(LabelAndKeySettings):
    fields: Annotated[list[StandardizedField], row_per_column(*WHOLE_VALUES, "given_name", "family_name", *PLACE)] = (
        Field(default_factory=list, title="Columns")
    )
    """The columns to standardize. Not needed for a label."""
    address_case: Annotated[
        Literal["upper", "proper"], Field(title="Addresses in"), Labels(upper="UPPER CASE", proper="Proper Case")
    ] = "upper"
    """The postal standard is upper case."""
    formal_names: Annotated[bool, Field(title="Add formal names")] = False
    """For each name also add `<column>_formal`, in which Bill is William."""
    details: Annotated[bool, Field(title="Explain each result")] = False
    """Adds `_pattern`, `_confidence`, `_unhandled`, `_reason` and `_override` for each column."""


class Standardize(LabelAndKeyMapper[StandardizeSettings]):
    """Writes names, addresses, dates, phones and other values in one standard form.

    Adds `<column>_std` for each field; and for a label `label_person_std`, `_business_std`, `_street_std`,
    `_place_std` and `_other_std`. The originals are untouched, and a value that is not understood is kept.
    """

    type_name = "standardize"
    title = "Standardize"

    def uses(self) -> list[Use]:
        return [Use(("fields", n, "definition"), f.definition, f.column) for n, f in enumerate(self.settings.fields)]

    def check(self) -> None:
        if not (self.settings.fields or self.settings.lines):
            raise SettingError(("fields",), "Add at least one column, or label lines.")
        super().check()

    def rewritten_columns(self, existing: Columns) -> dict[str, str]:
        return {field.output or f"{field.column}_std": field.column for field in self.settings.fields}

    def maps(self) -> list[ValueMap]:
        s, proper = self.settings, self.settings.address_case == "proper"
        maps = []
        for field in s.fields:
            method = "standardize_proper" if proper and field.definition == "address" else "standardize"
            works: list[tuple[Work, Columns]] = [
                (partial(batches.each, method), (Column(field.output or f"{field.column}_std"),))
            ]
            if s.formal_names and field.definition in ("name", "given_name"):
                works.append((partial(batches.each, "formal"), (Column(f"{field.column}_formal"),)))
            if s.details:
                works.append((batches.details, prefixed(field.column, batches.DETAILS)))
            maps += [self.definition_map(work, field.definition, [field.column], added) for work, added in works]
        if s.lines:
            maps.append(self.label_map(labels.standardize, proper, tuple(Column(f"{role}_std") for role in ROLES)))
        return maps
