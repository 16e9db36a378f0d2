"""Reads a domain's reference table, in any format that the input nodes read, and hands qkb the rows."""

from functools import partial
from pathlib import Path

from dfarchitect.columns import TEXT, Column, names
from dfarchitect.engine.sql import is_float, select_text
from dfarchitect.errors import UserError, require_file
from dfarchitect.formats import kinds
from dfarchitect.formats.encoding import detect_encoding
from dfarchitect.formats.table_file import TableFile
from qkb.domains import sources
from qkb.domains.sources import ReadyDomain, Table
from qkb.errors import KnowledgeError

MAX_ROWS = 2_000_000
"""A domain is held in memory, by every process that cleanses with it."""


def ready_domain(folder: str | Path, name: str) -> ReadyDomain:
    """The published domain, with its source's values and the columns that it can append."""
    return sources.ready_domain(folder, name, read_table)


def read_table(path: Path, sheet: str = "") -> Table:
    """Every cell as text. A row that cannot be read is an error, since its value would pass for unknown."""
    try:
        require_file(path)
        return _table(_opened(path, sheet), path.name)
    except OSError as error:
        raise KnowledgeError(f"Cannot read {path}: {error.strerror}.") from error
    except UserError as error:
        raise KnowledgeError(str(error)) from error


def _opened(path: Path, sheet: str) -> TableFile:
    match kinds.kind_of(path):
        case kinds.WORKBOOK:
            from dfarchitect.formats.workbook_reader import Sheet

            return Sheet(path, sheet or None, None)
        case kinds.PARQUET:
            from dfarchitect.formats.parquet import ParquetFile

            return ParquetFile(path)
        case kinds.JSON_LINES:
            from dfarchitect.formats.json_lines import JsonLines

            return JsonLines(path, scan_whole_file=True)
        case kinds.SAS:
            from dfarchitect.formats.sas import SasDataSet

            return SasDataSet(path, None, apply_formats=True)
        case kinds.FIXED_WIDTH:
            from dfarchitect.formats.fixed_width import FixedWidthFile

            return FixedWidthFile(path, detect_encoding(path), [], None, skip_other_text=False)
    from dfarchitect.formats.delimited_files import DelimitedFiles
    from dfarchitect.formats.text_layout import find_layout

    layout_of = partial(find_layout, encoding=detect_encoding(path))
    return DelimitedFiles(path, layout_of, pad_short_rows=False, file_column=None)


def _table(file: TableFile, name: str) -> Table:
    import duckdb

    rows: list[tuple[str | None, ...]] = []
    numbered = [Column(f"c{at}", column.type) for at, column in enumerate(file.columns)]
    for batch, rejects in file.batches():
        for reject in rejects.slice(0, 1).to_pylist() if rejects else ():
            raise UserError(f"{name}, line {reject['line']}: {reject['reason']}.")
        if len(rows) + len(batch) > MAX_ROWS:
            raise UserError(f"{name} has over {MAX_ROWS:,} rows, which is too many for a domain.")
        cells = batch.remove_column(0).rename_columns(names(numbered))
        if any(column.type != TEXT for column in numbered):
            # As the engine writes such values, so that a table's 417 equals the data's.
            with duckdb.connect(config={"threads": 1}) as connection:
                connection.execute("SET TimeZone = 'UTC'")
                cells = connection.from_arrow(cells).select(select_text(tuple(numbered))).to_arrow_table()
        rows += zip(*(column.to_pylist() for column in cells.columns), strict=True)
    fractions = [at for at, column in enumerate(numbered) if is_float(column.type) or column.type.startswith("DECIMAL")]
    return Table(names(file.columns), rows, fractions)
