"""Regular expressions and LIKE. Patterns are constants, checked at validation, and match in linear time."""

import re

from dfarchitect.engine.sql import literal
from dfarchitect.expressions.functions.call import Call, Function
from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.syntax import parser_connection
from dfarchitect.expressions.values import Kind, Value


def _tried(sql: str) -> None:
    import duckdb

    try:
        with parser_connection().cursor() as cursor:
            cursor.execute(f"SELECT {sql}").fetchall()
    except duckdb.Error as error:
        cause = str(error).partition(": ")[2].partition("\n")[0][:200]
        raise ExpressionError(f"The pattern cannot be used: {cause.rstrip('.')}.") from error


def _pattern(call: Call, options_at: int, allowed: str) -> str:
    options = call.constant(options_at, "options")
    if set(options) - set(allowed):
        meanings = {"i": "'i' to ignore case", "g": "'g' to replace every match"}
        raise ExpressionError(f"The options are {' and '.join(meanings[option] for option in allowed)}.")
    return literal(("(?i)" if "i" in options else "") + call.constant(1, "pattern"))


def _matches(call: Call) -> Value:
    [text], pattern = call.need(Kind.TEXT), _pattern(call, 2, "i")
    _tried(f"{call.name}('a', {pattern})")
    return call.operands.program.value(f"{call.name}({text.sql}, {pattern})", Kind.BOOLEAN, text)


def _extract(call: Call) -> Value:
    [text], pattern, group = call.need(Kind.TEXT), _pattern(call, 3, "i"), call.constant(2, "group", "0")
    if not re.fullmatch("[0-9]", group):
        raise ExpressionError("The group is a number from 0 to 9.")
    _tried(f"regexp_replace('a', {pattern}, '\\{group}')")
    return call.operands.program.value(f"nullif(regexp_extract({text.sql}, {pattern}, {group}), '')", Kind.TEXT, text)


def _replace(call: Call) -> Value:
    [text], pattern, new = call.need(Kind.TEXT), _pattern(call, 3, "gi"), call.constant(2, "replacement")
    options = literal("g" if "g" in call.constant(3, "options") else "")
    _tried(f"regexp_replace('a', {pattern}, {literal(new)})")
    kept, marked = (f"strlen(regexp_replace({text.sql}, {pattern}, '{mark}', {options}))" for mark in ("", "x"))
    kept = call.operands.program.name(kept)
    plain, groups = re.subn(r"\\\d", "", new)
    # A group is at most its whole match. Several groups are taken to share it, unless one is repeated or they nest.
    copies = groups if _groups_may_overlap(call.constant(1, "pattern"), new) else min(groups, 1)
    size = f"{kept} + ({marked} - {kept}) * {len(plain.encode())} + (strlen({text.sql}) - {kept}) * {copies}"
    return call.grown(lambda given: f"regexp_replace({given}, {pattern}, {literal(new)}, {options})", size, text)


def _groups_may_overlap(pattern: str, replacement: str) -> bool:
    used = re.findall(r"\\(\d)", replacement)
    return "0" in used or len(set(used)) < len(used) or bool(re.search(r"\([^)]*\(|\\\)|\[[^]]*\)|\\Q", pattern))


def _like(call: Call) -> Value:
    """As a regular expression, since SQL's own matcher can take very long over a pattern with many wildcards."""
    [text], written, escape = call.need(Kind.TEXT), call.constant(1, "pattern"), call.constant(2, "escape character")
    if len(escape) > 1:
        raise ExpressionError("ESCAPE takes one character.")
    pieces = re.findall(f"{re.escape(escape)}.|." if escape else ".", written, re.DOTALL)
    wildcards = {"%": ".*", "_": "."}
    body = "".join(wildcards.get(piece) or f"\\x{{{ord(piece[-1]):x}}}" for piece in pieces)
    pattern = literal(f"(?s{'i' if call.name in ('~~*', 'ilike_escape') else ''}){body}")
    _tried(f"regexp_full_match('a', {pattern})")
    return call.operands.program.value(f"regexp_full_match({text.sql}, {pattern})", Kind.BOOLEAN, text)


LIKE_OPERATORS = {
    name: Function(f"{name}(text, pattern, escape?)", "", _like)
    for name in ("~~", "~~*", "like_escape", "ilike_escape")
}
FUNCTIONS = (
    Function("regexp_matches(text, pattern, options?)", "Whether the pattern is found. 'i' ignores case", _matches),
    Function("regexp_full_match(text, pattern, options?)", "Whether the whole text fits the pattern", _matches),
    Function("regexp_extract(text, pattern, group?, options?)", "The first match, or one of its groups", _extract),
    Function(
        "regexp_replace(text, pattern, new, options?)",
        r"With the first match replaced, or with 'g' every match. \1 stands for a group",
        _replace,
    ),
)
