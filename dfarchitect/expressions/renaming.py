"""Gives columns other names in an expression, and leaves the rest as it was typed."""

import re
from collections.abc import Callable

from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.syntax import parse
from dfarchitect.expressions.tokens import bracketed, tokens_of

_VARIABLE = re.compile(r"\$\{[^{}]*\}")


def with_columns_renamed(expression: str, new_name: Callable[[str], str | None]) -> str:
    """It may hold `${variables}`. If it does not parse, only the names in brackets or double quotes change."""
    # A number of the same length parses wherever a value may stand, and keeps every position.
    masked = _VARIABLE.sub(lambda variable: "1" * len(variable[0]), expression)
    bare = _column_positions(masked)
    for token in reversed(tokens_of(masked)):
        if token.kind == "column" or (token.kind == "word" and token.at in bare):
            written = token._replace(text=expression[token.at : token.end])
            if name := new_name(written.content):
                expression = expression[: token.at] + bracketed(name) + expression[token.end :]
    return expression


def _column_positions(expression: str) -> set[int]:
    try:
        return {term.at for term in parse(expression).columns()}
    except ExpressionError:
        return set()
