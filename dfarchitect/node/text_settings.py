"""Setting types for nodes that read or write delimited text."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from dfarchitect.formats.encoding import ENCODINGS, checked_encoding
from dfarchitect.formats.kinds import DELIMITED
from dfarchitect.formats.text_layout import SEPARATORS
from dfarchitect.node.settings import Choices, Labels, Rare

TEXT_FILES = DELIMITED.read_patterns
LINE_ENDS = {"unix": "\n", "windows": "\r\n"}
_SPELT_OUT = {name.lower(): separator for separator, name in SEPARATORS.items()} | {"\\t": "\t"}


def checked_separator(separator: str) -> str:
    separator = _SPELT_OUT.get(separator.lower(), separator)
    if len(separator) != 1 or separator in "\"'\r\n\0":
        raise ValueError("The separator must be one character, and not a quote or a line break.")
    return separator


Separator = Annotated[str, AfterValidator(checked_separator), Choices(lambda: list(SEPARATORS.items()), open=True)]
Encoding = Annotated[str, AfterValidator(checked_encoding), Choices(lambda: list(ENCODINGS.items()), open=True)]
LineEnds = Annotated[Literal["unix", "windows"], Rare(), Labels(unix="Linux and macOS (LF)", windows="Windows (CR LF)")]
