"""The one error that the knowledge base raises."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

_MOST_SHOWN = 10


class Problem(NamedTuple):
    """Something wrong in a knowledge file."""

    file: str
    line: int
    """From 1; 0 if it concerns the whole file."""
    message: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.message}"


class KnowledgeError(ValueError):
    """An unknown locale, definition or sensitivity, or a broken knowledge file. Never an odd value."""

    problems: tuple[Problem, ...] = ()

    @classmethod
    def of(cls, problems: Sequence[Problem], heading: str = "") -> "KnowledgeError":
        lines = [heading, *map(str, problems[:_MOST_SHOWN])]
        if len(problems) > _MOST_SHOWN:
            lines.append(f"... and {len(problems) - _MOST_SHOWN} more.")
        error = cls("\n".join(filter(None, lines)))
        error.problems = tuple(problems)
        return error


def unknown(what: str, name: str, choices: Iterable[str]) -> str:
    """A message for a name that is not among the choices."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    if near := get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.75):
        return f"Unknown {what} {name!r}. Did you mean {by_lower_case[near[0]]}?"
    return f"Unknown {what} {name!r}. Choose from: {', '.join(by_lower_case.values())}."
