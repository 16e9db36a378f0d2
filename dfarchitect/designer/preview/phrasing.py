"""Puts filters, a table's extent and a column's figures into words."""

from dfarchitect.browsing.figures import Bar, Summary
from dfarchitect.browsing.view import Between, Contains, Filter, Missing, OneOf
from dfarchitect.designer.plain_text import one_line
from dfarchitect.designer.preview.table_model import RowsModel, quoted
from dfarchitect.phrases import counted

_NAMED_VALUES = 3
_LONGEST_VALUE = 60


def extent_of(model: RowsModel) -> str:
    total, held = counted(model.total_rows, "row"), model.rowCount()
    if held < model.total_rows:
        return f"The first {held:,} of {total}"
    return {"whole": total, "head": f"The first {total}", "sample": f"Sample of {total}"}[model.extent]


def filter_text(wanted: Filter) -> str:
    match wanted:
        case OneOf(values=values, negated=negated):
            named = (
                ", ".join(map(quoted, values)) if 0 < len(values) <= _NAMED_VALUES else counted(len(values), "value")
            )
            return f"{wanted.column}: {'not ' * negated}{named}"
        case Contains():
            return f"{wanted.column} contains “{wanted.text}”"
        case Missing(negated=negated):
            return f"{wanted.column} is {'not ' * negated}missing"
        case Between():
            return f"{wanted.column}: {_range_text(wanted)}"


def share(part: int, whole: int) -> str:
    """Never 0% for some, nor 100% for not all."""
    percent = round(100 * part / whole) if whole else 0
    return "<1%" if part and not percent else ">99%" if part < whole and percent == 100 else f"{percent}%"


def bar_text(bar: Bar, summary: Summary) -> str:
    wanted = bar.filter
    name = _range_text(wanted) if isinstance(wanted, Between) else one_line(quoted(wanted.values[0]))[:_LONGEST_VALUE]
    return f"{name}: {counted(bar.rows, 'row')} ({share(bar.rows, summary.rows)})"


def summary_lines(summary: Summary, covered: str) -> list[str]:
    lines = [
        f"In {covered}:",
        f"Missing: {summary.missing:,} ({share(summary.missing, summary.rows)})",
        f"Distinct values: {summary.distinct:,}",
    ]
    if span := summary.span:
        lines.append(f"From {span.least} to {span.greatest}")
        if others := summary.rows - summary.missing - span.readable:
            lines.append(f"Values that are no {span.scale}: {others:,}")
    else:
        lines += [f"  {bar_text(bar, summary)}" for bar in summary.bars]
    return [*lines, *filter(None, [summary.doubt])]


def _range_text(wanted: Between) -> str:
    low, high = wanted.low, wanted.high
    if high is None:
        return f"any {wanted.scale}" if low is None else f"from {low}"
    if low is None:
        return f"up to {high}" if wanted.includes_high else f"under {high}"
    return low if low == high else f"{low} to {'' if wanted.includes_high else 'under '}{high}"
