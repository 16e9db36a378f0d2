"""Names a rejected row so that its user can find it. A row id only orders rows: it may have gaps, or be made anew."""

from collections.abc import Sequence

from dfarchitect.columns import names
from dfarchitect.engine.counting import position_of
from dfarchitect.engine.sql import select_text
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.phrases import excerpt

_QUOTED_CELLS = 2
_LONGEST_QUOTE = 40


def first_rejection(steps: Steps, rejects: Table, inputs: Sequence[Table], source_unit: str) -> str:
    """Such as "Line 7 was rejected: …" for a source, or "Row 3 of its input (Id 'C3') was rejected: …"."""
    query = f"SELECT {ROW}, {select_text(rejects.columns)} FROM t ORDER BY {ROW} LIMIT 1"
    cells = min(steps.collect(query, t=Anyhow(rejects)).to_pylist(), key=lambda row: row[ROW])
    row_id, reason = cells.pop(ROW), cells.pop("reason")
    if not inputs and cells.get("line"):
        place = f"{source_unit} {cells['line']}" + (f" of {cells['file']}" if cells.get("file") else "")
    else:
        position = _position(steps, inputs[0], row_id, cells) if len(inputs) == 1 else None
        quoted = [f"{name} '{excerpt(value, _LONGEST_QUOTE)}'" for name, value in cells.items() if value][
            :_QUOTED_CELLS
        ]
        place = f"Row {position:,} of its input" if position else "A row"
        place += f" ({', '.join(quoted)})" if quoted else ""
    return f"{place} was rejected: {reason}."


def _position(steps: Steps, table: Table, row_id: int, cells: dict[str, str | None]) -> int | None:
    """As a preview of the input counts. None unless the input's row of that id is really the rejected one."""
    shared = table.pick(name for name in names(table.columns) if name in cells)
    if not shared:
        return None
    found = steps.collect(f"SELECT {select_text(shared)} FROM t WHERE {ROW} = {row_id}", t=Anyhow(table)).to_pylist()
    if found != [{name: cells[name] for name in names(shared)}]:
        return None
    return position_of(steps, table, row_id)
