"""Functions of text."""

from dataclasses import replace

from dfarchitect.engine.sql import literal
from dfarchitect.expressions.functions.call import Call, Function, as_in_sql
from dfarchitect.expressions.values import Kind, Value

_TEXT, _WHOLE, _BOOLEAN = Kind.TEXT, Kind.INTEGER, Kind.BOOLEAN
_SPACES = " \t\n\r\xa0"
_LONGEST_COMPARED = 1_000


def _cased(call: Call) -> Value:
    return replace(as_in_sql(_TEXT, _TEXT)(call), stated=True)


def _trim(call: Call) -> Value:
    text, *characters = call.need(_TEXT, _TEXT)
    cut = characters[0].sql if characters else literal(_SPACES)
    return call.attempt(f'"{call.name}"({text.sql}, {cut})', _TEXT, text, *characters)


def _concat(call: Call) -> Value:
    texts = call.need(*[_TEXT] * len(call.arguments))
    size = f"coalesce(list_sum([{', '.join(f'strlen({text.sql})' for text in texts)}]), 0)"
    others = "".join(f", {text.sql}" for text in texts[1:])
    return call.grown(lambda first: f"nullif(concat({first}{others}), '')", size, *texts)


def _concat_ws(call: Call) -> Value:
    separator, *texts = call.need(*[_TEXT] * len(call.arguments))
    sizes = ", ".join(f"strlen({text.sql}) + strlen({separator.sql})" for text in texts)
    filled = ", ".join(f"nullif({text.sql}, '')" for text in texts)
    joined = call.grown(
        lambda glue: f"nullif(concat_ws({glue}, {filled}), '')", f"list_sum([{sizes}])", separator, *texts
    )
    return replace(joined, label=texts[0].label)


def _replace(call: Call) -> Value:
    text, old, new = call.need(_TEXT, _TEXT, _TEXT)
    put = f"coalesce({new.sql}, '')"
    removed = f"(strlen({text.sql}) - strlen(replace({text.sql}, {old.sql}, '')))"
    size = f"strlen({text.sql}) + {removed} // greatest(strlen({old.sql}), 1) * (strlen({put}) - strlen({old.sql}))"
    size = f"coalesce({size}, strlen({text.sql}))"
    return call.grown(lambda given: f"replace({given}, coalesce({old.sql}, ''), {put})", size, text, old, new)


def _pad(call: Call) -> Value:
    """Unlike SQL's, it never cuts a longer text."""
    text, width, *given = call.need(_TEXT, _WHOLE, _TEXT)
    filler = given[0].sql if given else "' '"
    size = f"CAST({width.sql} AS DOUBLE) * strlen({filler}) / greatest(length({filler}), 1)"

    def padded(short: str) -> str:
        filled = f"{call.name}({short}, TRY_CAST({width.sql} AS INTEGER), nullif({filler}, ''))"
        return f"CASE WHEN length({short}) >= {width.sql} OR {filler} = '' THEN {short} ELSE {filled} END"

    return call.grown(padded, size, text, width, *given)


def _repeat(call: Call) -> Value:
    text, times = call.need(_TEXT, _WHOLE)
    size = f"CAST({times.sql} AS DOUBLE) * greatest(strlen({text.sql}), 1)"
    return call.grown(lambda given: f"repeat({given}, greatest({times.sql}, 0))", size, text, times)


def _distance(call: Call) -> Value:
    """Its time and memory go by the product of the lengths."""
    one, other = call.need(_TEXT, _TEXT)
    short = f"greatest(length({one.sql}), length({other.sql})) <= {_LONGEST_COMPARED}"
    sql = f"CASE WHEN {short} THEN {call.name}({one.sql}, {other.sql}) END"
    why = call.why(f"compares at most {_LONGEST_COMPARED:,} characters")
    return call.operands.program.attempt(sql, _WHOLE if call.name == "levenshtein" else Kind.FLOAT, one, other, why=why)


FUNCTIONS = (
    Function("length(text)", "The number of characters", as_in_sql(_WHOLE, _TEXT)),
    Function("upper(text)", "In capitals", _cased),
    Function("lower(text)", "In small letters", _cased),
    Function("strip_accents(text)", "Without accents", _cased),
    Function("trim(text, characters?)", "Without spaces, or these characters, at either end", _trim),
    Function("ltrim(text, characters?)", "Without spaces, or these characters, at the start", _trim),
    Function("rtrim(text, characters?)", "Without spaces, or these characters, at the end", _trim),
    Function("left(text, count)", "The first characters", as_in_sql(_TEXT, _TEXT, _WHOLE)),
    Function("right(text, count)", "The last characters", as_in_sql(_TEXT, _TEXT, _WHOLE)),
    Function("substring(text, start, count?)", "A part, counting from 1", as_in_sql(_TEXT, _TEXT, _WHOLE, _WHOLE)),
    Function("split_part(text, separator, number)", "One piece, from 1", as_in_sql(_TEXT, _TEXT, _TEXT, _WHOLE)),
    Function("strpos(text, part)", "Where the part starts, or 0", as_in_sql(_WHOLE, _TEXT, _TEXT)),
    Function("contains(text, part)", "Whether the part is in the text", as_in_sql(_BOOLEAN, _TEXT, _TEXT)),
    Function("starts_with(text, part)", "Whether the text starts with the part", as_in_sql(_BOOLEAN, _TEXT, _TEXT)),
    Function("ends_with(text, part)", "Whether the text ends with the part", as_in_sql(_BOOLEAN, _TEXT, _TEXT)),
    Function("concat(text, …)", "The texts joined, passing over missing ones", _concat),
    Function("concat_ws(separator, text, …)", "The texts that are not empty, with a separator between", _concat_ws),
    Function("replace(text, old, new)", "With each old part replaced", _replace),
    Function("translate(text, old, new)", "With each old character swapped", as_in_sql(_TEXT, _TEXT, _TEXT, _TEXT)),
    Function("lpad(text, width, filler?)", "Filled on the left to a width, and never cut", _pad),
    Function("rpad(text, width, filler?)", "Filled on the right to a width, and never cut", _pad),
    Function("repeat(text, times)", "The text several times", _repeat),
    Function("reverse(text)", "Backwards", as_in_sql(_TEXT, _TEXT)),
    Function("md5(text)", "The MD5 digest", as_in_sql(_TEXT, _TEXT)),
    Function("sha256(text)", "The SHA-256 digest", as_in_sql(_TEXT, _TEXT)),
    Function("levenshtein(text, other)", "The number of edits between two texts", _distance),
    Function("jaro_winkler_similarity(text, other)", "How alike two texts are, from 0 to 1", _distance),
)
