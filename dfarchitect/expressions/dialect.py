"""Rewrites an expression as plain SQL for DuckDB's parser, within the limits on its size.

Texts and quoted names go in as numbered stand-ins. So the SQL is ASCII, and its offsets count characters.
"""

from bisect import bisect_right
from dataclasses import dataclass

from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.tokens import KEYWORDS, Token, tokens_of

LONGEST = 10_000
DEEPEST = 32
MOST_OPERATIONS = 200
SUBJECT = "#subject"
"""Marks the first branch of `CASE x WHEN …`, which holds x. The parser would copy x into every branch."""
_OPERATORS = ("+", "-", "*", "/", "//", "%", "^", "||", "::", "NOT")
_QUOTE_HINT = " Put text between straight single quotes: 'text'."
_STRAY_HINTS = {
    ";": " An expression is not a statement.",
    "&": " Join texts with ||, and conditions with AND.",
    "|": " Join texts with ||, and conditions with OR.",
    "!": " Write NOT, or <> for 'differs from'.",
    ".": " Put a column's name in brackets: [Name].",
    **dict.fromkeys("‘’“”`", _QUOTE_HINT),
}


@dataclass
class _Open:
    token: Token
    part: str = ""
    """The last keyword seen of an IF or a CASE."""
    chained: bool = False
    """Whether it is the IF of an ELSE IF, which nests no deeper."""


class PlainSql:
    def __init__(self, expression: str) -> None:
        if len(expression) > LONGEST:
            raise ExpressionError(f"An expression can have at most {LONGEST:,} characters.")
        self.tokens = [token for token in tokens_of(expression) if token.kind != "comment"]
        if not self.tokens:
            raise ExpressionError("The expression is empty.")
        self.sql = "SELECT"
        self._starts: list[int] = []
        self._origins: list[Token] = []
        self._open: list[_Open] = []
        self._operations = 0
        for index, token in enumerate(self.tokens):
            _check(token)
            self._count(index)
            self._rewrite(index, token)
        self._close_ifs(self.tokens[-1])
        if self._open:
            token = self._open[-1].token
            raise ExpressionError("This ( is never closed." if token.key == "(" else "This CASE has no END.", token.at)

    def token_at(self, offset: int) -> Token:
        """The token from which the SQL at an offset came."""
        return self._origins[max(0, bisect_right(self._starts, offset) - 1)]

    def content(self, written: str) -> str:
        """The text or name behind a stand-in."""
        return self.tokens[int(written[1:])].content if written[1:].isdecimal() and written[0] == "#" else written

    def _rewrite(self, index: int, token: Token) -> None:
        key = token.key
        if token.kind == "text":
            self._write(f"'#{index}'", token)
        elif token.kind == "column" or not token.text.isascii() or self._is_type_called(index):
            self._write(f'"#{index}"', token)
        elif key == "IF" and self._key(index - 1) == "END":
            return
        elif key == "IF" and not self._is_call(index):
            chained = self._key(index - 1) == "ELSE" and bool(self._open) and self._open[-1].token.key == "IF"
            if chained:
                self.sql = self.sql.removesuffix("ELSE")
            self._enter(_Open(token, "IF", chained), "WHEN" if chained else "CASE WHEN")
        elif key == "CASE":
            has_subject = self._key(index + 1) != "WHEN"
            self._enter(_Open(token, SUBJECT if has_subject else ""), "CASE WHEN" if has_subject else "CASE")
        elif key == "(":
            self._enter(_Open(token), "(")
        elif key in (")", ",", "AS", "WHEN", "THEN", "ELSE", "END"):
            self._end_part(token)
        else:
            self._write(token.text, token)

    def _end_part(self, token: Token) -> None:
        """An IF needs no END: it stops at whatever cannot be its own."""
        key = token.key
        around = next((part.token.key for part in reversed(self._open) if part.token.key != "IF"), "")
        if key == "END" and around != "CASE" and self._open and self._open[-1].token.key == "IF":
            self._close_if(token)
            return
        self._close_ifs(token, unless_in={"THEN": "IF", "ELSE": "THEN"}.get(key))
        inner = self._open[-1] if self._open else None
        if key in (")", "END"):
            if inner is None or inner.token.key != {")": "(", "END": "CASE"}[key]:
                if inner and key == ")":
                    raise ExpressionError("This CASE has no END.", inner.token.at)
                hint = "" if key == ")" else f" If it is a column, write [{token.text}]."
                raise ExpressionError(f"This {token.text} closes nothing.{hint}", token.at)
            self._open.pop()
        elif inner and key in ("WHEN", "THEN", "ELSE"):
            if inner.part == SUBJECT and key == "WHEN":
                self._write(f"THEN '{SUBJECT}'", token)
            inner.part = key
        self._write(key, token)

    def _close_ifs(self, token: Token, unless_in: str | None = None) -> None:
        while self._open and self._open[-1].token.key == "IF" and self._open[-1].part != unless_in:
            self._close_if(token)

    def _close_if(self, token: Token) -> None:
        closed = self._open.pop()
        if closed.part == "IF":
            raise ExpressionError("This IF has no THEN.", closed.token.at)
        while closed.chained:
            closed = self._open.pop()
        self._write("END", token)

    def _enter(self, part: _Open, sql: str) -> None:
        self._open.append(part)
        if sum(not one.chained for one in self._open) > DEEPEST:
            raise ExpressionError(f"Brackets, IF and CASE can nest at most {DEEPEST} deep.", part.token.at)
        self._write(sql, part.token)

    def _count(self, index: int) -> None:
        token = self.tokens[index]
        is_call = token.kind == "word" and token.key not in KEYWORDS and self._key(index + 1) == "("
        is_sign = token.key == "-" and self._key(index - 1) in ("(", ",")
        self._operations += is_call or (token.key in _OPERATORS and not is_sign)
        if self._operations > MOST_OPERATIONS:
            advice = "Work out a part of it as a column first."
            raise ExpressionError(f"An expression can have {MOST_OPERATIONS} operations at most. {advice}", token.at)

    def _is_type_called(self, index: int) -> bool:
        """In SQL, date( and time( would start a type."""
        is_type = self._key(index) in ("DATE", "TIME", "TIMESTAMP") and self._key(index - 1) not in ("AS", "::")
        return is_type and self._key(index + 1) == "("

    def _is_call(self, index: int) -> bool:
        """Tells if(a, b, c) from IF (a) THEN b."""
        if self._key(index + 1) != "(":
            return False
        depth = 0
        for token in self.tokens[index + 1 :]:
            depth += (token.key == "(") - (token.key == ")")
            if depth == 0 or (depth == 1 and token.key == ","):
                break
        return depth == 1 and token.key == ","

    def _key(self, index: int) -> str:
        return self.tokens[index].key if 0 <= index < len(self.tokens) else ""

    def _write(self, sql: str, origin: Token) -> None:
        self._starts.append(len(self.sql) + 1)
        self._origins.append(origin)
        self.sql += f" {sql}"


def _check(token: Token) -> None:
    if token.kind == "unclosed":
        opening = "/*" if token.text[0] == "/" else token.text[0]
        hint = " An apostrophe within a text is written twice: 'O''Neil'." if opening == "'" else ""
        raise ExpressionError(f"This {opening} is never closed.{hint}", token.at)
    if token.kind == "stray":
        shown = token.text if token.text.isprintable() else f"The character U+{ord(token.text):04X}"
        raise ExpressionError(f"{shown} has no meaning here.{_STRAY_HINTS.get(token.text, '')}", token.at)
    if token.kind == "bare_date":
        raise ExpressionError("Write a date in quotes and with its year first: '2021-04-25'.", token.at)
    if token.key == "SELECT":
        raise ExpressionError("An expression works on one row, and cannot hold a query.", token.at)
