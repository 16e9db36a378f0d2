from typing import Annotated

from pydantic import Field

from dfarchitect.cleansing import batches, labels
from dfarchitect.columns import Column, prefixed
from dfarchitect.engine.steps import ValueMap
from dfarchitect.errors import SettingError
from dfarchitect.node.first_choices import likely
from dfarchitect.node.knowledge_node import Use
from dfarchitect.node.knowledge_settings import Definition
from dfarchitect.node.labels_and_keys import LabelAndKeyMapper, LabelAndKeySettings
from dfarchitect.node.settings import InputColumn
from qkb.label import Label


class ParseSettings(LabelAndKeySettings):
    column: Annotated[InputColumn | None, likely("full_name", "address", "city_state_postal", "organization")] = None
    """The column to split. Not needed for a label."""
    definition: Annotated[Definition | None, Field(title="Holds")] = None
    """What the column holds, which picks the definition that reads it."""
    details: Annotated[bool, Field(title="Explain each result")] = False
    """Adds `_pattern`, `_confidence`, `_unhandled`, `_reason` and `_override`, to review doubtful results."""
    two_people: Annotated[bool, Field(title="Split joint names")] = False
    """For a name such as Oren and Ada Vask. The second person's parts go to columns with `_second_` in their names."""


class Parse(LabelAndKeyMapper[ParseSettings]):
    """Splits a name, an address, another value or the lines of a label into parts.

    Adds a column for each part, such as `Name_given`, in the input's own words. A label gets the parts
    of a name, an organization and an address, and `other` for lines that fit none.
    """

    type_name = "parse"
    title = "Parse"

    def uses(self) -> list[Use]:
        s = self.settings
        return [Use(("definition",), s.definition, s.column)] if s.definition else []

    def check(self) -> None:
        s = self.settings
        if not s.column and (s.definition or not s.lines):
            raise SettingError(("column",), "Choose a column, or add label lines.")
        if s.column and not s.definition:
            raise SettingError(("definition",), "This setting needs a value.")
        if s.two_people and s.definition != "name":
            raise SettingError(("two_people",), "Only a column with the definition 'name' can hold two people.")
        super().check()

    def maps(self) -> list[ValueMap]:
        s, kb = self.settings, self.knowledge.load()
        details = batches.DETAILS if s.details else ()
        maps = []
        if s.column and s.definition:
            tokens = tuple(map(Column, kb[s.definition].tokens))
            if s.two_people:
                second = prefixed("second", tokens)
                works = [(batches.parse_people, tokens + second), (batches.details, details)]
            else:
                works = [(batches.parse_with_details if details else batches.parse, tokens + details)]
            for work, outputs in works:
                if outputs:
                    maps.append(self.definition_map(work, s.definition, [s.column], prefixed(s.column, outputs)))
        if s.lines:
            maps.append(self.label_map(labels.parse, s.details, (*map(Column, Label(kb).tokens), *details)))
        return maps
