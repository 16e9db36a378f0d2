"""Reads a small delimited file that a setting names, such as a scheme."""

from collections.abc import Sequence
from pathlib import Path

from dfarchitect.columns import name_key
from dfarchitect.errors import UserError, suggest
from dfarchitect.formats.encoding import detect_encoding
from dfarchitect.formats.text_layout import find_layout
from dfarchitect.formats.text_reader import TextReader

MAX_BYTES = 100_000_000


def read_columns(path: Path, wanted: Sequence[str]) -> list[list[str | None]]:
    """The named columns. A row that cannot be read is an error."""
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is not an ordinary file of at most {MAX_BYTES // 10**6} MB.")
    layout = find_layout(path, detect_encoding(path))
    positions = {name_key(name): str(position) for position, name in layout.columns.items()}
    for name in wanted:
        if name not in positions:
            raise UserError(f"{path.name} has no column '{name}'.{suggest(name, layout.columns.values())}")
    columns: list[list[str | None]] = [[] for _ in wanted]
    for rows, rejects in TextReader(path, layout).batches():
        for reject in rejects.to_pylist():
            raise UserError(f"{path.name}, line {reject['line']}: {reject['reason']}.")
        for column, name in zip(columns, wanted, strict=True):
            column += rows[positions[name]].to_pylist()
    return columns
