"""Splits an expression into tokens. It takes any text, so that the editor can use it on half-typed ones."""

import re
from typing import NamedTuple

KEYWORDS = (
    "AND", "AS", "BETWEEN", "CASE", "CAST", "DISTINCT", "ELSE", "END", "ESCAPE", "FALSE", "FROM", "IF", "ILIKE", "IN",
    "INTERVAL", "IS", "LIKE", "NOT", "NULL", "OR", "THEN", "TRUE", "TRY_CAST", "WHEN",
)  # fmt: skip
_TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?\*/)
      | (?P<text>'(?:[^']|'')*+')
      | (?P<column>\[(?:[^\]]|\]\])*+\]|"(?:[^"]|"")*+")
      | (?P<unclosed>(?:['"\[]|/\*).*)
      | (?P<bare_date>[0-9]{4}-[0-9]{2}-[0-9]{2}\b|[0-9]{1,2}/[0-9]{1,2}/(?:19|20)[0-9]{2}\b)
      | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<word>\w+)
      | (?P<sign><>|<=|>=|!=|==|\|\||::|//|[-+*/%^=<>(),])
      | (?P<stray>\S)""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    kind: str
    """The name of a group in the pattern above."""
    text: str
    at: int

    @property
    def end(self) -> int:
        return self.at + len(self.text)

    @property
    def key(self) -> str:
        """What a word or a sign is recognised by."""
        return self.text.upper() if self.kind in ("word", "sign") and self.text.isascii() else ""

    @property
    def content(self) -> str:
        """A text or a name without its quotes or brackets."""
        if self.kind not in ("text", "column"):
            return self.text
        return self.text[1:-1].replace(self.text[-1] * 2, self.text[-1])


def tokens_of(expression: str) -> list[Token]:
    return [Token(found.lastgroup or "", found[0], found.start()) for found in _TOKEN.finditer(expression)]


def bracketed(column: str) -> str:
    return f"[{column.replace(']', ']]')}]"
