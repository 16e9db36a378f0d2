"""Makes files of each format with libraries other than the product's writers, and reads them through a job."""

from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from dfarchitect.formats.kinds import kind_of
from tests.workbench import node


def reader(name, **settings):
    return node("read", kind_of(Path(name)).reader, path=str(name), **settings)


def writer(name, **settings):
    return node("write", kind_of(Path(name)).writer, "read", path=name, **settings)


def shown(bench, name, port=None, **settings):
    """The file's columns as a preview shows them."""
    return bench.preview(reader(name, **settings), port=port).rows.to_pydict()


def parquet(bench, columns, name="in.parquet"):
    pq.write_table(pa.table(columns), bench.folder / name)
    return name


def xlsx(bench, rows, name="in.xlsx", formats=None, **other_sheets):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for cell, number_format in (formats or {}).items():
        workbook.active[cell].number_format = number_format
    for title, content in other_sheets.items():
        sheet = workbook.create_sheet(title)
        for row in content:
            sheet.append(row)
    workbook.save(bench.folder / name)
    return name
