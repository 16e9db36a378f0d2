from typing import Annotated

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.first_choices import likely
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.node.settings import InputColumns, Settings
from dfarchitect.profiling.key_check import COUNTS, DUPLICATE_COLUMNS, KEY_COLUMNS, duplicates, key_groups, key_record
from dfarchitect.profiling.key_groups import Count, Groups

_ROW_PORTS = {"unique": "unique", "duplicated": "duplicated_rows", "missing": "missing"}


class KeyCheckSettings(Settings):
    columns: Annotated[InputColumns, Field(title="Key columns"), likely("record_id")]
    """The columns that together should tell every row from the others."""
    ignore_case_and_spacing: bool = False
    """Take keys as equal that differ only in capitals, or in spaces around and between words."""


class KeyCheck(Node[KeyCheckSettings]):
    """Checks that a key is never missing and never repeats.

    `out` has the verdict and the counts, and `duplicates` each key that repeats. Every row goes to one of `unique`,
    `duplicated` and `missing`. A key is missing if any part of it is missing or blank.
    """

    type_name = "key_check"
    title = "Key Check"
    category = Category.PROFILING
    outputs = (
        OutputPort("out", "profile", counted=False, counts=tuple(COUNTS), beside=("duplicates",)),
        OutputPort("duplicates", "profile", counted=False, counts=("count",)),
        *map(OutputPort, _ROW_PORTS),
    )

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": KEY_COLUMNS, "duplicates": DUPLICATE_COLUMNS, **dict.fromkeys(_ROW_PORTS, inputs["in"][0])}

    def run(self, context: Context) -> Tables:
        groups = self._groups(context).kept()
        found = key_record(list(dict.fromkeys(self.settings.columns)), groups.totals(COUNTS), "not a key")
        rows = {port: groups.rows(COUNTS[count]) for port, count in _ROW_PORTS.items()}
        return {"out": context.steps.table_of(KEY_COLUMNS, [found]), "duplicates": duplicates(groups), **rows}

    def drill(self, context: Context, cell: Cell) -> Table:
        groups = self._groups(context)
        return groups.rows(COUNTS[cell.column] if cell.port == "out" else Count(groups.labelled(cell.row["key"])))

    def _groups(self, context: Context) -> Groups:
        s = self.settings
        return key_groups(context.steps, context.input(), s.columns, loose=s.ignore_case_and_spacing)
