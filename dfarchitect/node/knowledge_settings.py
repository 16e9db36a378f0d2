"""Setting types for nodes that use the knowledge base."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

import qkb
from dfarchitect.cleansing.knowledge import Knowledge
from dfarchitect.node.first_choices import CONTACT, PLACE, FollowsColumn
from dfarchitect.node.settings import Choices, FilePath, FileRole, InputColumn, Settings, Text
from dfarchitect.phrases import spoken

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

DEFAULT_LOCALE = "en_US"
_TOKENS = {
    "prefix": "Title (Mr, Dr)",
    "given": "Given name",
    "middle": "Middle name",
    "family": "Family name",
    "suffix": "Suffix (Jr, Sr)",
    "pre_direction": "Direction before the street",
    "post_direction": "Direction after the street",
    "po_box": "PO box",
}
Options = list[tuple[str, str]]


def _from_knowledge(options: Any) -> Choices:
    """Choices from the built-in base, which a form extends from the node's own knowledge folder."""

    def own(settings: Mapping[str, Any], job_folder: Path) -> Options:
        folder = settings.get("knowledge")
        try:
            found: Options = options(
                qkb.load(DEFAULT_LOCALE, job_folder / Path(folder).expanduser() if folder else None)
            )
        except (qkb.KnowledgeError, TypeError, RuntimeError):
            return []  # Validation reports it, and the form keeps its choices.
        return found

    return Choices(lambda: options(qkb.load(DEFAULT_LOCALE)), open=True, for_settings=own)


def _definitions(kb: KnowledgeBase) -> Options:
    return sorted((name, kb[name].title) for name in kb.definitions)


def _tokens(kb: KnowledgeBase) -> Options:
    first = [name for name in ("name", "organization", "address") if name in kb]
    return list(
        {
            token: _TOKENS.get(token) or spoken(token)
            for name in (*first, *kb.definitions)
            for token in kb[name].tokens
        }.items()
    )


_COUNTRIES = {"en_CA": "Canada", "en_GB": "United Kingdom", "en_US": "United States", "neutral": "Any other country"}
_DEFINITION_OF = {
    **{same: same for same in (*CONTACT, *PLACE, "given_name", "family_name", "organization", "country", "text")},
    **dict.fromkeys(("date", "birth_date", "change_date"), "date"),
    "full_name": "name",
    "middle_name": "given_name",
}

Locale = Annotated[str, Choices(lambda: [(locale, _COUNTRIES.get(locale, locale)) for locale in qkb.locales()])]
Definition = Annotated[Text, _from_knowledge(_definitions), FollowsColumn(_DEFINITION_OF)]
Token = Annotated[Text, _from_knowledge(_tokens)]
SchemeName = Annotated[Text, _from_knowledge(lambda kb: [(name, spoken(name)) for name in kb.schemes])]
Sensitivity = Annotated[int, Choices(lambda: [(level, str(level)) for level in qkb.SENSITIVITIES])]
_ORDERS = {"automatic": "Automatic", "dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"}
DateOrder = Annotated[str, Choices(lambda: list(_ORDERS.items()))]


class KnowledgeSettings(Settings):
    locale: Annotated[Locale, Field(title="Conventions")] = DEFAULT_LOCALE
    """The country whose way of writing names, addresses and dates the values follow."""
    knowledge: Annotated[Annotated[FilePath, FileRole("read", folder=True)] | None, Field(title="Knowledge folder")] = (
        None
    )
    """A folder with your own words, spellings and corrections, used on top of the built-in ones."""

    def named_knowledge(self) -> Knowledge:
        return Knowledge(self.locale, self.knowledge)


class RowLocaleSettings(KnowledgeSettings):
    locale_column: Annotated[InputColumn | None, Field(title="Country column")] = None
    """The column with each row's country or locale. A row without one is read as set under Conventions."""

    def named_knowledge(self) -> Knowledge:
        return Knowledge(self.locale, self.knowledge, self.locale_column)


class DefinitionSettings(RowLocaleSettings):
    date_order: DateOrder = "automatic"
    """For dates such as 03/04/2021. Automatic finds one order for each column, and stops rather than guess."""
