"""The only functions that an expression can call. None is random or reads the clock, the locale or a file."""

from dfarchitect.expressions.functions import dates, general, numbers, patterns, texts
from dfarchitect.expressions.functions.call import Function

FUNCTIONS: dict[str, Function] = {
    function.name: function for group in (general, texts, patterns, numbers, dates) for function in group.FUNCTIONS
}
ALIASES = {
    "ceiling": "ceil", "char_length": "length", "instr": "strpos", "lcase": "lower", "len": "length",
    "mid": "substring", "nvl": "coalesce", "position": "strpos", "pow": "power", "substr": "substring",
    "ucase": "upper",
}  # fmt: skip
OPERATOR_FUNCTIONS = patterns.LIKE_OPERATORS
"""What the parser makes of LIKE and ILIKE."""
