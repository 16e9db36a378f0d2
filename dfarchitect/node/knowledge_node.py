"""Base classes for nodes that use the knowledge base."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import qkb
from dfarchitect.cleansing.knowledge import Work, with_definition
from dfarchitect.columns import Columns
from dfarchitect.engine.context import Context
from dfarchitect.engine.steps import ValueMap
from dfarchitect.errors import SettingError, SettingPath, suggest
from dfarchitect.node.base import Category, Node, ValueMapper
from dfarchitect.node.knowledge_settings import DefinitionSettings, KnowledgeSettings

K = TypeVar("K", bound=KnowledgeSettings)
D = TypeVar("D", bound=DefinitionSettings)


class KnowledgeNode(Node[K]):
    """Checks the knowledge before a run, and states its version in the report."""

    category = Category.QUALITY

    def __init__(self, settings: K) -> None:
        super().__init__(settings)
        self.knowledge = settings.named_knowledge()

    def check(self) -> None:
        if self.knowledge.folder:
            try:
                for locale in qkb.locales() if self.knowledge.locale_column else [self.knowledge.locale]:
                    self.knowledge.load(locale)
            except qkb.KnowledgeError as error:
                raise SettingError(("knowledge",), str(error)) from error

    def versions(self) -> Mapping[str, str]:
        return {"knowledge_version": self.knowledge.versions()}

    def require_definition(self, place: SettingPath, name: str) -> None:
        if name not in (known := self.knowledge.load().definitions):
            raise SettingError(place, f"There is no definition '{name}'.{suggest(name, known)}")


class Use(NamedTuple):
    """A definition that a node applies."""

    place: SettingPath
    definition: str
    column: str | None
    """None where the value is put together from several columns."""


class DefinitionMapper(KnowledgeNode[D], ValueMapper[D]):
    """Applies definitions to columns, reading each column of dates in one order."""

    def __init__(self, settings: D) -> None:
        super().__init__(settings)
        dates = [use.column for use in self.uses() if use.definition == "date" and use.column]
        self._dates_to_judge = dates if settings.date_order == "automatic" else []
        self._date_orders: dict[str, Mapping[str, str]] = {}
        self.row_local = not self._dates_to_judge

    @abstractmethod
    def uses(self) -> Sequence[Use]: ...

    def check(self) -> None:
        super().check()
        for use in self.uses():
            self.require_definition(use.place, use.definition)

    def definition_map(self, work: Work, definition: str, columns: Sequence[str], outputs: Columns) -> ValueMap:
        orders: Mapping[str, str] = {}
        if definition == "date" and len(columns) == 1:
            fixed = dict.fromkeys(qkb.locales(), self.settings.date_order)
            orders = self._date_orders.get(columns[0], {}) if self.settings.date_order == "automatic" else fixed
        return self.knowledge.value_map(partial(with_definition, work, definition, orders), columns, outputs)

    def prepare(self, context: Context) -> None:
        from dfarchitect.cleansing.date_order import date_orders

        for column in self._dates_to_judge:
            self._date_orders[column] = found = date_orders(context.steps, context.input(), column, self.knowledge)
            if found:
                context.report.details[f"date_order:{column}"] = ", ".join(f"{o} ({at})" for at, o in found.items())
