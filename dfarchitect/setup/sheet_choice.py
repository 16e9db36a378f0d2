"""Finds the sheet of a workbook that holds its people or organizations."""

from contextlib import suppress
from pathlib import Path

from dfarchitect.errors import UserError
from dfarchitect.formats.workbook_reader import visible_sheet_names
from dfarchitect.setup.file_sample import Reading, sample_of_file
from dfarchitect.setup.proposal import propose

_MOST_TRIED = 8


def likeliest_sheet(path: Path) -> str | None:
    """The one with the most kinds of things to match on, and of equals the first. None if it has no sheet."""
    names = visible_sheet_names(path)[:_MOST_TRIED]
    return max(names, key=lambda name: _kinds_in(path, name)) if len(names) > 1 else next(iter(names), None)


def _kinds_in(path: Path, sheet: str) -> int:
    with suppress(UserError):
        sample = sample_of_file(path, Reading(sheet=sheet))
        if len(sample.rows) > 1:  # An empty form has all the headers too.
            return len({field.holds for field in propose([sample]).fields})
    return 0
