"""Cuts a range of numbers or dates into a few stretches with round ends."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import count, pairwise

from dfarchitect.browsing.view import Between

MOST_BINS = 16


def number_bins(column: str, low: float, high: float) -> list[Between]:
    start, end = Decimal(repr(low)), Decimal(repr(high))
    width = _round_width((end - start) / (MOST_BINS - 1) or Decimal(1))
    if start == start.to_integral() and end == end.to_integral():
        width = max(width, Decimal(1))
    first, last = (int((edge / width).to_integral("ROUND_FLOOR")) for edge in (start, end))
    edges = [f"{(n * width).normalize():f}" for n in range(first, last + 2)]
    return [Between(column, "number", one, other, includes_high=False) for one, other in pairwise(edges)]


def date_bins(column: str, low: date, high: date) -> list[Between]:
    days = (high - low).days
    if days < 7 * MOST_BINS:
        starts = [low + timedelta(n) for n in range(0, days + 1, 1 if days < MOST_BINS else 7)]
    else:
        first, last = (day.year * 12 + day.month - 1 for day in (low, high))
        least = Decimal(last - first) / (MOST_BINS - 1)
        width = next((n for n in (1, 3, 6, 12) if n >= least), None) or 12 * int(_round_width(least / 12))
        months = (max(12, month) for month in range(first - first % width, last + 1, width))
        starts = [date(month // 12, month % 12 + 1, 1) for month in months]
    ends = [*(start - timedelta(1) for start in starts[1:]), high]
    return [Between(column, "date", str(start), str(end)) for start, end in zip(starts, ends, strict=True)]


def opened(bins: list[Between], *, below: bool, above: bool) -> list[Between]:
    """With the outermost ends taken away, where there are values beyond them."""
    bins = [replace(bins[0], low=None), *bins[1:]] if below else bins
    return [*bins[:-1], replace(bins[-1], high=None)] if above else bins


def _round_width(least: Decimal) -> Decimal:
    widths = (Decimal(digit).scaleb(power) for power in count(least.adjusted()) for digit in (1, 2, 5))
    return next(width for width in widths if width >= least)
