"""A definition's operations on a batch of values, in the form that `ValueMap` takes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from dfarchitect.cleansing.knowledge import Results, Values
from dfarchitect.columns import NUMBER, Column

if TYPE_CHECKING:
    from qkb.analysis import Analysis
    from qkb.definition import Definition
    from qkb.definitions.name import Name

DETAILS = (Column("pattern"), Column("confidence", NUMBER), Column("unhandled"), Column("reason"), Column("override"))


def transposed(rows: Sequence[Sequence[Any]]) -> Results:
    return list(zip(*rows, strict=True))


def details_of(analysis: Analysis) -> tuple[object, ...]:
    unhandled = " ".join(analysis.unhandled) or None
    return analysis.pattern or None, analysis.confidence, unhandled, analysis.reason, analysis.override


def parse(definition: Definition[Any], values: Values) -> Results:
    return list(definition.parse_columns(values).values())


def parse_with_details(definition: Definition[Any], values: Values) -> Results:
    analyses = map(definition.analyze, values)
    return transposed([(*(a.tokens[token] for token in definition.tokens), *details_of(a)) for a in analyses])


def details(definition: Definition[Any], values: Values) -> Results:
    return transposed([details_of(definition.analyze(value)) for value in values])


def parse_people(definition: Name, values: Values) -> Results:
    """The tokens of the first person in each value, and then those of the second."""
    people = [[*(definition.people(value) if value else ()), None, None] for value in values]
    return [column for n in (0, 1) for column in parse(definition, [found[n] for found in people])]


def each(method: str, definition: Definition[Any], values: Values) -> Results:
    """One of the definition's methods from a value to a text, such as `standardize`."""
    return [list(map(getattr(definition, method), values))]


def match_code(sensitivity: int, definition: Definition[Any], values: Values) -> Results:
    return [[definition.match_code(value, sensitivity) for value in values]]


def match_code_of_tokens(
    tokens: Sequence[str], sensitivity: int, definition: Definition[Any], *columns: Values
) -> Results:
    is_placeholder = cache(lambda cell: definition.analyze(cell).reason == "placeholder")

    def assembled(cells: Sequence[str | None]) -> str:
        parts: dict[str, str | None] = dict.fromkeys(definition.tokens)
        for token, cell in zip(tokens, cells, strict=True):
            if cell and not is_placeholder(cell):
                parts[token] = f"{parts[token] or ''} {cell}".strip()
        return definition.assemble(parts)

    return match_code(sensitivity, definition, [assembled(cells) for cells in zip(*columns, strict=True)])
