"""What Parse and Standardize share: reading the lines of a label, and adding simple keys."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from dfarchitect.cleansing import keys
from dfarchitect.cleansing.knowledge import Work
from dfarchitect.columns import Column, Columns, prefixed, require_column
from dfarchitect.engine.steps import ValueMap
from dfarchitect.node.base import InputSchemas, OutputSchemas
from dfarchitect.node.knowledge_node import DefinitionMapper
from dfarchitect.node.knowledge_settings import DefinitionSettings
from dfarchitect.node.settings import Choices, InputColumn, Labels, NewName, OwnColumn, Prominent, Settings, Text
from qkb.label import Label

_METHODS = {"soundex": "Soundex", "nysiis": "NYSIIS", "metaphone": "Metaphone"}


class LabelLine(Settings):
    column: InputColumn
    """The column with this line."""
    holds: Annotated[
        Literal["detect", "person", "business", "street", "place"],
        Labels(
            detect="Work it out",
            person="A person",
            business="A business",
            street="The street",
            place="City, state and postal code",
        ),
    ] = "detect"
    """What the line holds. Lines declared alike are read as one."""


class PhoneticKey(Settings):
    column: OwnColumn
    """A column of the input, or one that this node adds."""
    method: Annotated[str, Choices(lambda: list(_METHODS.items()))] = "soundex"
    """How sounds are coded. Soundex groups the most spellings together."""


class KeyPart(Settings):
    column: OwnColumn
    """A column of the input, or one that this node adds."""
    characters: Annotated[int, Field(ge=1, le=100)] = 3
    """How many of its first letters and digits to take."""


class LabelAndKeySettings(DefinitionSettings):
    lines: Annotated[list[LabelLine], Prominent()] = Field(default_factory=list, title="Label lines")
    """Columns to read together as the lines of a mailing label."""
    label_name: Annotated[Text, Field(title="Label's prefix"), NewName()] = "label"
    """What the names of the label's columns start with."""
    phonetic_keys: list[PhoneticKey] = Field(default_factory=list, title="Sound-alike keys")
    """Each adds a code that is the same for words that sound alike, named `<column>_<method>`."""
    key_parts: list[KeyPart] = Field(default_factory=list)
    """Adds one key made of each column's first characters, in upper case and padded with `_`."""
    key_name: Annotated[Text, Field(title="Key's name"), NewName()] = "key"
    """The name of that key's column."""


L = TypeVar("L", bound=LabelAndKeySettings)


class LabelAndKeyMapper(DefinitionMapper[L]):
    def label_map(self, work: Work, option: bool, parts: Columns) -> ValueMap:
        s = self.settings
        outputs = prefixed(s.label_name, parts)
        roles = [line.holds for line in s.lines]
        return self.knowledge.value_map(partial(work, roles, option), [line.column for line in s.lines], outputs)

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        available = self.columns_after(inputs["in"][0], self.maps())
        for name in ("phonetic_keys", "key_parts"):
            for index, key in enumerate(getattr(self.settings, name)):
                key.column = require_column(available, key.column, (name, index, "column")).name
        return super().columns(inputs)

    def later_maps(self) -> list[ValueMap]:
        s = self.settings
        maps = [
            ValueMap(
                partial(keys.phonetic_keys, key.method, self.knowledge),
                (Column(key.column),),
                (Column(f"{key.column}_{key.method}"),),
            )
            for key in s.phonetic_keys
        ]
        if s.key_parts:
            work = partial(keys.leading_characters, [part.characters for part in s.key_parts], self.knowledge)
            maps.append(ValueMap(work, tuple(Column(part.column) for part in s.key_parts), (Column(s.key_name),)))
        return maps

    def can_illustrate(self) -> bool:
        return bool(self.settings.lines)

    def illustrate(self, rows: Sequence[Mapping[str, str | None]]) -> str:
        label = Label(self.knowledge.load())
        for row in rows:
            found = label.assemble((row[line.column], line.holds) for line in self.settings.lines)
            if lines := [f"{role.capitalize()}: {', '.join(texts)}" for role, texts in found.items() if texts]:
                return "\n".join(["The first label:", *lines])
        return "The first rows have nothing in these lines."
