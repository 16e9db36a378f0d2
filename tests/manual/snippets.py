"""Runs a Python block. A comment on an expression that starts with a value, on its line or the next, is its result."""

import ast
import io
import re
import tokenize
from contextlib import suppress

_ELIDED = re.compile(r", \.\.\.(?=[]}])")


def holds(shown, actual):
    """Whether `shown` is `actual` with some keys and members left out."""
    if isinstance(shown, dict):
        return all(key in actual and holds(value, actual[key]) for key, value in shown.items())
    if isinstance(shown, list):
        return len(shown) == len(actual) and all(map(holds, shown, actual))
    return shown <= actual if isinstance(shown, set) else shown == actual


def run_python(text, names):
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    comments = {token.start: token.string.lstrip("# ") for token in tokens if token.type == tokenize.COMMENT}
    for statement in ast.parse(text).body:
        if not isinstance(statement, ast.Expr):
            exec(compile(ast.Module([statement], []), "<manual>", "exec"), names)
            continue
        actual = eval(compile(ast.Expression(statement.value), "<manual>", "eval"), names)
        for (line, column), comment in comments.items():
            if line == statement.end_lineno or (line, column) == (statement.end_lineno + 1, 0):
                assert _agrees(comment, actual), f"{ast.unparse(statement)} gives {actual!r}, not {comment}"


def _agrees(comment, actual):
    if re.match(r"[A-Z]\w+\(", comment):
        return comment == repr(actual)
    if not re.match(r"[\"'[{(\d]|(True|False|None)\b", comment):
        return True
    for end in range(len(comment), 0, -1):
        with suppress(SyntaxError, ValueError):
            shown = ast.literal_eval(_ELIDED.sub("", comment[:end]).rstrip(", "))
            return holds(shown, actual) if _ELIDED.search(comment[:end]) else shown == actual
    return False
