"""Reads all of a small file, and parts from all over a large one."""

import codecs
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from dfarchitect.errors import UserError
from dfarchitect.formats.encoding import detect_encoding
from dfarchitect.formats.text_layout import Layout, find_layout
from dfarchitect.formats.text_reader import TextReader
from dfarchitect.setup.sample import Sample

WHOLE_BYTES = 8_000_000
_PARTS = 40
_PART_BYTES = 1 << 16


class Reading(NamedTuple):
    """Text Input's settings of the same names. Whatever is None is found from the file."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None


def sample_of_file(path: Path, reading: Reading) -> Sample:
    """Rows that cannot be read are left out. The run reports them."""
    try:
        if not path.is_file():
            raise UserError(f"{path} is not an ordinary file." if path.exists() else f"{path} does not exist.")
        encoding = reading.encoding or detect_encoding(path, WHOLE_BYTES)
        layout = find_layout(path, encoding, reading.separator, header_line=reading.header_row)
        if (size := path.stat().st_size) <= WHOLE_BYTES:
            return Sample(path.name, _read(path, layout))
        with tempfile.TemporaryDirectory(prefix="dfarchitect-") as folder:
            parts = Path(folder, "parts.txt")
            parts.write_text(_parts(path, encoding, size), encoding="utf-8", newline="")
            rows = _read(parts, replace(layout, encoding="utf-8"))
        return Sample(path.name, rows, _PARTS * _PART_BYTES / size)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def _parts(path: Path, encoding: str, size: int) -> str:
    decoder = codecs.getincrementaldecoder(encoding)(errors="ignore")
    texts = []
    with path.open("rb") as file:
        for part in range(_PARTS):
            # A multiple of four is the start of a unit in UTF-16 and UTF-32.
            file.seek((size - _PART_BYTES) * part // (_PARTS - 1) // 4 * 4)
            text = decoder.decode(file.read(_PART_BYTES))
            line_end = "\n" if "\n" in text else "\r"
            texts.append(text[text.find(line_end) + 1 if part else 0 : text.rfind(line_end) + 1])
    return "".join(texts)


def _read(path: Path, layout: Layout) -> pa.Table:
    names = list(layout.columns.values())
    batches = [rows.drop_columns("line").rename_columns(names) for rows, _ in TextReader(path, layout).batches()]
    return pa.concat_tables(batches) if batches else pa.schema(dict.fromkeys(names, pa.string())).empty_table()
