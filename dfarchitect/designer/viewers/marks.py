"""Turns a profile's cells into a chart's marks, each leading to its rows."""

from dfarchitect.designer.charts.chart import Mark
from dfarchitect.designer.preview.table_model import MISSING, Drill, Record, RowsModel, quoted
from dfarchitect.phrases import counted
from dfarchitect.reporting.figures import share


def way_down(table: RowsModel, row: Record, column: str, heading: str) -> Drill | None:
    """None where the cell has no rows behind it, or is from a sample."""
    drill = table.drill(row, column, heading) if column in table.drillable else None
    return drill if drill and drill.count != 0 else None


def fact(
    table: RowsModel, row: Record, column: str, label: str, about: str, total: int = 0, *, alarming: bool = False
) -> Mark:
    """A cell beside its label. With `total`, a count gets a bar and its percentage."""
    value = row[column]
    figure, size = quoted(value), 0
    if value is not None and column in table.port.counts:
        size = int(value) if total else 0
        figure = f"{int(value):,}  ·  {share(size, total)}" if size else f"{int(value):,}"
    heading = f"{about}: {label[:1].lower()}{label[1:]}" + ("" if column in table.port.counts else f", {figure}")
    return Mark(label, size, figure, target=way_down(table, row, column, heading), alarming=alarming)


def frequency(table: RowsModel, row: Record, column: str, about: str, total: int, counts: str = "count") -> Mark:
    """The bar of the value in `column`."""
    value, count = row[column], int(row[counts] or 0)
    tip = f"{quoted(value)}\n{counted(count, 'row')}, {share(count, total)}"
    target = way_down(
        table, row, counts, f"{about}: {MISSING}" if value is None else f"{about}: {column} {quoted(value)}"
    )
    return Mark(quoted(value), count, f"{count:,}", tip, target, faint=value is None)
