"""Reads a column of text as numbers, with one decimal mark throughout, and measures their digits exactly."""

from collections import Counter
from dataclasses import replace
from functools import partial

from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError
from dfarchitect.expressions.conventions import AUTOMATIC, Conventions
from dfarchitect.expressions.program import Program
from dfarchitect.expressions.values import Kind, Value
from dfarchitect.profiling.numbers import DECIMAL_MARKS, digits_from, tidied_number

_MOST_TYPOS = 0.05
"""The share of a column's telling numbers that may contradict the others. They are rejected."""


def read_digits(program: Program, text: Value, conventions: Conventions) -> Value:
    """Each number of a trimmed text as SQL writes it: -1234.50 or 1.2E+03."""
    # Most numbers need no tidying, which takes several passes over the text.
    simple = f"regexp_full_match({text.sql}, '-?[0-9.,]*[0-9]')"
    tidied = program.name(f"CASE WHEN {simple} THEN {text.sql} ELSE {tidied_number(text.sql)} END")
    point, comma = (program.name(digits_from(tidied, mark)) for mark in DECIMAL_MARKS.values())
    if conventions.decimal_mark == AUTOMATIC:
        program.needs_all_rows = True
        survey = partial(_by_the_columns_mark, text, point, comma, conventions)
        digits = program.survey("digits", f"{point} {comma}", survey)
    else:
        digits = point if conventions.decimal_mark == "point" else comma
    why = f"""CASE WHEN {point} IS NOT NULL THEN {text.complaint("does not fit the column's decimal comma")}
                   WHEN {comma} IS NOT NULL THEN {text.complaint("does not fit the column's decimal point")}
                   ELSE {text.complaint("is not a number")} END"""
    fault = f"CASE WHEN {digits} IS NULL AND {text.sql} IS NOT NULL THEN {why} END"
    return replace(program.value(digits, Kind.TEXT, text, fault=fault), stated=True)


def significant_digits(digits: str) -> str:
    return f"trim(replace(regexp_extract({digits}, '[0-9.]+'), '.', ''), '0')"


def places_needed(digits: str) -> str:
    """SQL for the decimal places that hold a number exactly. It may be negative."""
    fraction = rf"length(regexp_extract({digits}, '\.([0-9]*)', 1))"
    exponent = f"coalesce(TRY_CAST(regexp_extract({digits}, '[eE](.*)', 1) AS INTEGER), 0)"
    figures = f"replace(regexp_extract({digits}, '[0-9.]+'), '.', '')"
    zeros = f"length(regexp_extract({figures}, '0*$'))"
    return f"""CASE WHEN NOT contains(lower({digits}), 'e') THEN length(rtrim(split_part({digits}, '.', 2), '0'))
                    WHEN {significant_digits(digits)} = '' THEN 0 ELSE {fraction} - {exponent} - {zeros} END"""


def _by_the_columns_mark(
    text: Value, point: str, comma: str, conventions: Conventions, steps: Steps, table: Table, findings: dict[str, str]
) -> tuple[Table, str]:
    found = steps.collect(
        f"""SELECT CASE WHEN {comma} IS NULL THEN 'point' WHEN {point} IS NULL THEN 'comma' ELSE 'either' END AS mark,
                   count(*) AS n, min({text.sql}) AS example
            FROM t WHERE {point} IS DISTINCT FROM {comma} GROUP BY ALL""",
        t=Anyhow(table),
    )
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for row in found.sort_by("example").to_pylist():
        counts[row["mark"]] += row["n"]
        examples.setdefault(row["mark"], row["example"])
    mark, other = ("comma", "point") if counts["comma"] > counts["point"] else ("point", "comma")
    if counts[mark] and counts[other] <= _MOST_TYPOS * (counts[mark] + counts[other]):
        findings[f"decimal_mark:{text.label}"] = mark
        return table, point if mark == "point" else comma
    if not counts["either"]:
        return table, f"coalesce({point}, {comma})"  # Each number can be read in one way only.
    cause = f"mixes {examples['point']} with {examples['comma']}" if counts[mark] else "fits both marks throughout"
    raise SettingError(
        (*conventions.settings, "decimal_mark"),
        f"The column '{text.label}' {cause}, so the mark in {examples['either']} could stand for decimals or for "
        "thousands. Set the decimal mark.",
    )
