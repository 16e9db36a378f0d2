"""Finds the sheet of a workbook that holds its people or organizations, for the designer and the commands alike."""

from contextlib import suppress
from pathlib import Path

from dfarchitect.errors import UserError
from dfarchitect.formats.workbook_reader import Sheet, visible_sheet_names
from dfarchitect.setup.file_sample import Reading, sample_of_file
from dfarchitect.setup.proposal import propose

_MOST_TRIED = 8


def likeliest_sheet(path: Path, header_row: int | None = None) -> str | None:
    """The one with the most kinds of things to match on, and of equals the first. None if it has no sheet."""
    names = visible_sheet_names(path)[:_MOST_TRIED]
    if len(names) > 1:
        kinds = {name: _kinds_in(path, Reading(header_row=header_row, sheet=name)) for name in names}
        if any(kinds.values()):
            return max(names, key=kinds.__getitem__)
        with suppress(UserError):  # Excel Input's own choice at least passes over covers and empty sheets.
            return str(Sheet(path, None, header_row).details["sheet"])
    return next(iter(names), None)


def _kinds_in(path: Path, reading: Reading) -> int:
    with suppress(UserError):
        sample = sample_of_file(path, reading)
        if len(sample.rows) > 1:  # An empty form has all the headers too.
            return len({field.holds for field in propose([sample]).fields})
    return 0
