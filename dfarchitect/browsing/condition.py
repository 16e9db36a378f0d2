"""Writes a view's search and filters in the expression language, for a Filter node."""

from collections.abc import Mapping
from decimal import Decimal

from dfarchitect.browsing.view import Between, Contains, Filter, Missing, OneOf, View
from dfarchitect.columns import TEXT


def condition_of(view: View, types: Mapping[str, str]) -> str:
    """`types` has every column's."""
    tests = [_test(one, types[one.column]) for one in view.filters]
    if view.search:
        tests.append(f"({' OR '.join(_test(Contains(name, view.search), kind) for name, kind in types.items())})")
    return "\nAND ".join(tests)


def _test(wanted: Filter, kind: str) -> str:
    column = f"[{wanted.column.replace(']', ']]')}]"
    text = column if kind == TEXT else f"text({column})"
    match wanted:
        case OneOf(values=values, negated=negated):
            if not values:
                return "TRUE" if negated else "FALSE"
            test = f"{text} IN ({', '.join(map(_quoted, values))})"
            # To an expression, a missing value equals the empty text.
            test = f"{column} IS NOT NULL AND {test}" if "" in values else test
            return f"NOT ({test})" if negated else test
        case Contains():
            return f"contains(lower({text}), lower({_quoted(wanted.text)}))"
        case Missing(negated=negated):
            return f"{column} IS {'NOT NULL' if negated else 'NULL'}"
        case Between(scale=scale):
            value = f"{scale}({column})" if kind == TEXT else column
            ends = ((">=", wanted.low), ("<=" if wanted.includes_high else "<", wanted.high))
            tests = (
                f"{value} {sign} {_quoted(end) if scale == 'date' else format(Decimal(end), 'f')}"
                for sign, end in ends
                if end is not None
            )
            return " AND ".join([f"is_{scale}({column})" if kind == TEXT else f"{column} IS NOT NULL", *tests])


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
