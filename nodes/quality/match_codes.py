from functools import partial
from typing import Annotated

from pydantic import Field

import qkb
from dfarchitect.cleansing import batches
from dfarchitect.columns import Column
from dfarchitect.engine.steps import ValueMap
from dfarchitect.errors import SettingError, suggest
from dfarchitect.node.first_choices import WHOLE_VALUES, row_per_column
from dfarchitect.node.knowledge_node import DefinitionMapper, Use
from dfarchitect.node.knowledge_settings import Definition, DefinitionSettings, Sensitivity, Token
from dfarchitect.node.settings import InputColumn, NewName, Settings, Text


class CodedField(Settings):
    column: InputColumn
    """The column to make codes from."""
    definition: Annotated[Definition, Field(title="Holds")]
    """What the column holds, which picks the definition that reads it."""
    sensitivity: Sensitivity = qkb.DEFAULT_SENSITIVITY
    """How alike two values must be to share a code, from 50 (loosely) to 95 (nearly the same)."""
    output: Annotated[Text | None, Field(title="New column"), NewName()] = None
    """The name of the added column, if not `<column>_code`."""


class TokenColumn(Settings):
    token: Annotated[Token, Field(title="Part")]
    """A part of the value, such as the given name."""
    column: InputColumn
    """The column that holds it."""


class ParsedValue(Settings):
    definition: Annotated[Definition, Field(title="Holds")]
    """What the columns hold together."""
    tokens: Annotated[list[TokenColumn], Field(min_length=1, title="Parts")]
    """The column for each part."""
    sensitivity: Sensitivity = qkb.DEFAULT_SENSITIVITY
    """How alike two values must be to share a code."""
    output: Annotated[Text | None, Field(title="New column"), NewName()] = None
    """The name of the added column, if not `<definition>_code`."""


class MatchCodesSettings(DefinitionSettings):
    fields: Annotated[list[CodedField], row_per_column(*WHOLE_VALUES, "given_name", "family_name")] = Field(
        default_factory=list, title="Columns"
    )
    """Columns that each hold a whole value."""
    parsed: list[ParsedValue] = Field(default_factory=list, title="Split values")
    """Values that are spread over columns, such as a given and a family name. They get the whole value's code."""


class MatchCodes(DefinitionMapper[MatchCodesSettings]):
    """Gives values that mean the same thing the same short code, for finding duplicates.

    Adds `<column>_code` for each field. A code ignores small misspellings, abbreviations, nicknames, titles
    and word order. A missing or meaningless value has no code.
    """

    type_name = "match_codes"
    title = "Match Codes"

    def uses(self) -> list[Use]:
        s = self.settings
        whole = [Use(("fields", n, "definition"), f.definition, f.column) for n, f in enumerate(s.fields)]
        return whole + [Use(("parsed", n, "definition"), p.definition, None) for n, p in enumerate(s.parsed)]

    def check(self) -> None:
        if not self.uses():
            raise SettingError(("fields",), "Add at least one field or parsed value.")
        super().check()
        for n, value in enumerate(self.settings.parsed):
            known = self.knowledge.load()[value.definition].tokens
            for m, token in enumerate(part.token for part in value.tokens):
                if token not in known:
                    message = f"'{value.definition}' has no token '{token}'.{suggest(token, known)}"
                    raise SettingError(("parsed", n, "tokens", m, "token"), message)

    def maps(self) -> list[ValueMap]:
        maps = []
        for f in self.settings.fields:
            added = (Column(f.output or f"{f.column}_code"),)
            maps.append(
                self.definition_map(partial(batches.match_code, f.sensitivity), f.definition, [f.column], added)
            )
        for p in self.settings.parsed:
            work = partial(batches.match_code_of_tokens, [part.token for part in p.tokens], p.sensitivity)
            added = (Column(p.output or f"{p.definition}_code"),)
            maps.append(self.definition_map(work, p.definition, [part.column for part in p.tokens], added))
        return maps
