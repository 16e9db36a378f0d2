"""Reads all of a small file, and parts from all over a large one."""

import codecs
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from dfarchitect.engine.sql import select_text
from dfarchitect.engine.steps import Whole
from dfarchitect.engine.table import ROW
from dfarchitect.errors import UserError, require_file
from dfarchitect.file_patterns import files_of, is_pattern
from dfarchitect.formats.compression import is_gzip
from dfarchitect.formats.encoding import detect_encoding
from dfarchitect.formats.kinds import DELIMITED, kind_of, reader_for
from dfarchitect.formats.table_ends import FOOT_ROWS, Totals
from dfarchitect.formats.text_layout import Layout, find_layout
from dfarchitect.formats.text_reader import TextReader
from dfarchitect.node.file_input import FileInput
from dfarchitect.node.registry import NodeTypesOnDemand
from dfarchitect.scratch import Scratch
from dfarchitect.setup.sample import WHOLE_ROWS, Sample

WHOLE_BYTES = 8_000_000
_RUN_ROWS = 500
_PARTS = 40
_PART_BYTES = 1 << 16


class Reading(NamedTuple):
    """The input nodes' settings of the same names. Whatever is None is found from the file."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None


def input_for(path: Path, reading: Reading) -> tuple[str, dict[str, Any]]:
    """The type of the node that reads the file, and its settings beside `path`."""
    node_type, settings = reader_for(path)
    known = NodeTypesOnDemand()[node_type].settings_model.model_fields
    return node_type, settings | {name: value for name, value in reading._asdict().items() if name in known}


def sample_of_file(path: Path, reading: Reading) -> Sample:
    """Rows that cannot be read are left out. The run reports them."""
    try:
        if kind_of(path) is DELIMITED and is_pattern(path) and files_of(path):
            return _sample_through_node(path, reading)
        require_file(path)
        if kind_of(path) is not DELIMITED or is_gzip(path):
            return _sample_through_node(path, reading)
        encoding = reading.encoding or detect_encoding(path, WHOLE_BYTES)
        layout = find_layout(path, encoding, reading.separator, header_line=reading.header_row)
        if (size := path.stat().st_size) <= WHOLE_BYTES:
            return Sample(path.name, _read(path, layout))
        with Scratch() as folder:
            parts = folder / "parts.txt"
            parts.write_text(_parts(path, encoding, size), encoding="utf-8", newline="")
            rows = _read(parts, replace(layout, encoding="utf-8"))
        # The last rows may be totals, which these parts cannot prove.
        return Sample(path.name, rows.slice(0, max(1, len(rows) - FOOT_ROWS)), _PARTS * _PART_BYTES / size)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def _sample_through_node(path: Path, reading: Reading) -> Sample:
    """For files in which one cannot skip ahead. It takes runs of rows, since sorted duplicates are neighbours."""
    from dfarchitect.engine.local import LocalSteps

    node_type, settings = input_for(path, reading)
    node_class = NodeTypesOnDemand()[node_type]
    node = node_class(node_class.settings_model.model_validate({"path": path, **settings}))
    assert isinstance(node, FileInput)
    file = node.open(whole=True)
    with LocalSteps() as steps:
        table = steps.load(file.columns, (batch.rows for batch in file.batches()))
        in_sample = f"{ROW} // {_RUN_ROWS} % {max(1, -(-table.rows // WHOLE_ROWS))} = 0"
        query = f"SELECT {select_text(table.columns)} FROM t WHERE {in_sample} ORDER BY {ROW}"
        rows = steps.collect(query, t=Whole(table))
    return Sample(path.name, rows, len(rows) / table.rows if table.rows else 1.0)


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
    if not (batches := [rows for rows, _ in TextReader(path, layout).batches()]):
        return pa.schema(dict.fromkeys(names, pa.string())).empty_table()
    rows, _ = Totals(lambda: batches).without(pa.concat_tables(batches))
    return rows.drop_columns("line").rename_columns(names)
