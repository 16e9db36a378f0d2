"""Date formats as spreadsheets write them, such as DD.MM.YYYY hh:mm, in DuckDB's codes."""

import re

from dfarchitect.expressions.mistakes import ExpressionError

_PIECE = re.compile(r'"[^"]*"|AM/PM|([A-Z])\1*|.', re.IGNORECASE | re.DOTALL | re.ASCII)
_CODES = {
    "YYYY": "%Y", "YY": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%-m", "DDDD": "%A", "DDD": "%a",
    "DD": "%d", "D": "%-d", "HH": "%H", "H": "%-H", "SS": "%S", "S": "%-S", "FFF": "%g", "FFFFFF": "%f",
    "AM/PM": "%p", "T": "T",
}  # fmt: skip
_MINUTES = {"MM": "%M", "M": "%-M"}
_TWELVE_HOURS = {"HH": "%I", "H": "%-I"}
_PARTS = {"year": "Yy", "month": "Bbm", "day": "d", "hour": "HI", "minute": "M", "second": "S"}


def format_codes(written: str) -> str:
    """As in a spreadsheet, case does not matter: MM is the minutes after hours or before seconds."""
    pieces = [found[0] for found in _PIECE.finditer(written)]
    fields = {index: piece.upper() for index, piece in enumerate(pieces) if piece[0].isascii() and piece[0].isalpha()}
    if not fields or "%" in written or "\0" in written:
        raise ExpressionError("Write a date format with YYYY, MM, DD, hh, mm and ss, such as DD.MM.YYYY.")
    codes = [piece.strip('"') for piece in pieces]
    letters = f" {''.join(field[0] for field in fields.values())} "
    for order, (index, field) in enumerate(fields.items()):
        if field not in _CODES:
            advice = "Use YYYY, YY, MMMM, MMM, MM, DD, hh, mm, ss and AM/PM, and put other letters in double quotes."
            raise ExpressionError(f"{pieces[index]} is not part of a date format. {advice}")
        is_minutes = letters[order] == "H" or letters[order + 2] == "S"
        special = (_MINUTES if is_minutes else {}) | (_TWELVE_HOURS if "AM/PM" in fields.values() else {})
        codes[index] = special.get(field, _CODES[field])
    return "".join(codes)


def parts_in(codes: str) -> set[str]:
    return {part for part, letters in _PARTS.items() if re.search(f"%-?[{letters}]", codes)}
