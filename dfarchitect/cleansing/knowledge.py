"""Runs work on batches of values with the knowledge base of each value's locale, in any process."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import qkb
from dfarchitect.columns import Column, Columns
from dfarchitect.engine.steps import ValueMap

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

Values = Sequence[str | None]
Results = Sequence[Sequence[Any]]
Work = Callable[..., Results]
"""Takes a knowledge base or a definition and then a list for each column; gives a list for each output."""


@dataclass(frozen=True)
class Knowledge:
    """Names the knowledge to use. Unlike a loaded base, it can be sent to another process."""

    locale: str = "en_US"
    folder: Path | None = None
    locale_column: str | None = None

    def load(self, locale: str | None = None) -> KnowledgeBase:
        return qkb.load(locale or self.locale, self.folder)

    def versions(self) -> str:
        return ", ".join(self.load(name).version for name in (qkb.locales() if self.locale_column else [None]))

    def value_map(self, work: Work, columns: Sequence[str], outputs: Columns) -> ValueMap:
        inputs = [*columns, self.locale_column] if self.locale_column else columns
        return ValueMap(partial(self._by_locale, work), tuple(map(Column, inputs)), outputs)

    def _by_locale(self, work: Work, *columns: Values) -> Results:
        if not self.locale_column:
            return work(self.load(), *columns)
        from qkb.countries import locale_for

        *columns_read, texts = columns
        locales = {text: locale_for(text) or self.locale for text in set(texts)}
        rows_by_locale = defaultdict(list)
        for row, text in enumerate(texts):
            rows_by_locale[locales[text]].append(row)
        results: list[list[Any]] = []
        for locale, rows in rows_by_locale.items():
            parts = work(self.load(locale), *([column[row] for row in rows] for column in columns_read))
            results = results or [[None] * len(texts) for _ in parts]
            for result, part in zip(results, parts, strict=True):
                for row, value in zip(rows, part, strict=True):
                    result[row] = value
        return results


def with_definition(
    work: Work, name: str, date_orders: Mapping[str, str], kb: KnowledgeBase, *columns: Values
) -> Results:
    """Does work that takes a definition. `date_orders` gives, by locale, the order of a column of dates."""
    definition: Any = kb[name]
    if order := date_orders.get(kb.locale):
        definition = definition.in_order(order)
    return work(definition, *columns)


def meaningful(kb: KnowledgeBase, values: Values) -> Values:
    """With None for blanks and placeholders."""
    nothing = {"", *kb.placeholders}
    return [None if not value or value.strip().lower() in nothing else value for value in values]
