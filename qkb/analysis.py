"""What a definition found in a value."""

from dataclasses import dataclass

Tokens = dict[str, str | None]


@dataclass(slots=True)
class Analysis:
    """A parse, with the grounds for it."""

    tokens: Tokens
    pattern: str = ""
    confidence: float = 0.0
    """From 0 to 1. It ranks parses for review; it is not a probability."""
    unhandled: tuple[str, ...] = ()
    """Words that no rule placed. They are in the definition's catch-all token too."""
    reason: str | None = None
    """Why the parse is doubtful, as a code that can be counted."""
    override: str | None = None
    """Which of the user's entries applied, such as `value: Lee Ann`, `pattern: FFL` or `alias: SLO`."""


@dataclass(frozen=True)
class WordReading:
    text: str
    kind: str = ""
    meaning: str = ""
    """Of its class."""
    standard: str = ""
    token: str = ""
