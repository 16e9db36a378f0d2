"""Setting types for nodes that use the knowledge base."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import qkb
from dfarchitect.cleansing.knowledge import Knowledge
from dfarchitect.node.settings import Choices, FilePath, FileRole, InputColumn, Settings, Text

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

DEFAULT_LOCALE = "en_US"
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
    return list({token: token for name in (*first, *kb.definitions) for token in kb[name].tokens}.items())


Locale = Annotated[str, Choices(lambda: [(locale, locale) for locale in qkb.locales()])]
Definition = Annotated[Text, _from_knowledge(_definitions)]
Token = Annotated[Text, _from_knowledge(_tokens)]
SchemeName = Annotated[Text, _from_knowledge(lambda kb: [(name, name) for name in kb.schemes])]
Sensitivity = Annotated[int, Choices(lambda: [(level, str(level)) for level in qkb.SENSITIVITIES])]
_ORDERS = {"automatic": "Automatic", "dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"}
DateOrder = Annotated[str, Choices(lambda: list(_ORDERS.items()))]


class KnowledgeSettings(Settings):
    locale: Locale = DEFAULT_LOCALE
    """Whose conventions the values follow. Use neutral for any other country."""
    knowledge: Annotated[FilePath, FileRole("read", folder=True)] | None = None
    """A folder with your own words, aliases, schemes, overrides and definitions."""

    def named_knowledge(self) -> Knowledge:
        return Knowledge(self.locale, self.knowledge)


class RowLocaleSettings(KnowledgeSettings):
    locale_column: InputColumn | None = None
    """A column with each row's country or locale. A row without one has the locale set here."""

    def named_knowledge(self) -> Knowledge:
        return Knowledge(self.locale, self.knowledge, self.locale_column)


class DefinitionSettings(RowLocaleSettings):
    date_order: DateOrder = "automatic"
    """For dates such as 03/04/2021. Automatic finds one order for each column, and stops rather than guess."""
