"""Errors that a user can mend. They are shown as a message, never as a traceback."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dfarchitect.engine.report import RunReport

SettingPath = tuple[str | int, ...]
"""The place of a value in a node's settings, such as ("fields", 0, "column")."""


class UserError(Exception):
    """A mistake in a job, its data or its surroundings."""


class SettingError(UserError):
    """Raised by a node when one of its settings is at fault."""

    def __init__(self, setting: SettingPath, message: str) -> None:
        super().__init__(message)
        self.setting = setting


@dataclass(frozen=True)
class Problem:
    """One reason why a job cannot run, with the node and setting at fault where there is one."""

    message: str
    node: str | None = None
    setting: SettingPath = ()

    def __str__(self) -> str:
        places = [f"node '{self.node}'"] if self.node else []
        if self.setting:
            parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in self.setting)
            places.append(f"setting '{''.join(parts).lstrip('.')}'")
        return f"{', '.join(places)}: {self.message}" if places else self.message


class JobError(UserError):
    """The job cannot be opened, changed or started."""

    report: "RunReport | None" = None
    """Of the run that it kept from starting, if there was one."""

    def __init__(self, *problems: Problem | str) -> None:
        self.problems = tuple(Problem(p) if isinstance(p, str) else p for p in problems)
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class RunError(UserError):
    """The run started and did not finish. No output was changed."""

    def __init__(self, problem: Problem, report: "RunReport") -> None:
        super().__init__(problem, report)
        self.problem = problem
        self.report = report

    def __str__(self) -> str:
        return str(self.problem)


class BreachError(RunError):
    """A monitored rule ended the run. Its alerts were sent and its history recorded, but no output was changed."""


@contextmanager
def blaming_setting(setting: SettingPath) -> Iterator[None]:
    """Makes a mistake that is found in the block one of this setting."""
    try:
        yield
    except UserError as error:
        raise SettingError(setting, str(error)) from error


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence to append to a message about an unknown name: the nearest known one, or a few of them."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    if nearest := difflib.get_close_matches(name.casefold(), by_folded, n=1):
        return f" Did you mean '{by_folded[nearest[0]]}'?"
    names = [f"'{candidate}'" for candidate in by_folded.values()]
    return f" Choose from {', '.join(names[:12])}{' …' if len(names) > 12 else '.'}" if names else ""


def require_file(path: Path) -> None:
    if not path.is_file():
        raise UserError(f"{path} is not an ordinary file." if path.exists() else f"{path} does not exist.")
