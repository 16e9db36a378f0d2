"""Summarizes groups of rows. No result depends on the order of the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from dfarchitect.columns import HIDDEN_PREFIX, INTEGER, NUMBER, REASON, TEXT, Column, Columns, names
from dfarchitect.engine.sql import as_text, identifier, identifiers, is_float, literal, select_extended
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import Table
from dfarchitect.errors import UserError
from dfarchitect.relational.numbering import renumbered
from dfarchitect.relational.readings import ReadAs, Reader, alphabetical, is_present
from dfarchitect.relational.types import decimal, exact_digits, is_number

Function = Literal["count", "count_distinct", "count_missing", "sum", "mean", "min", "max", "list", "list_distinct"]
MOST_DECIMALS = 18
_FAULT, _EVERYTHING = f"{HIDDEN_PREFIX}fault", f"{HIDDEN_PREFIX}everything"
# Leaves room for the sum of a thousand million values.
_MOST_DIGITS_IN_A_TERM = 29


@dataclass(frozen=True)
class Measure:
    name: str
    function: Function
    column: Column | None
    """None counts rows."""
    read_as: ReadAs = "automatic"
    decimals: int | None = None
    separator: str = ", "

    @property
    def result(self) -> Column:
        if self.column is None or self.function.startswith("count"):
            return Column(self.name, INTEGER)
        kind = self.column.type
        if self.function in ("min", "max"):
            return Column(self.name, kind)
        if self.function.startswith("list"):
            return Column(self.name)
        if self.decimals is not None:
            return Column(self.name, decimal(self.decimals))
        if self.function == "mean" or is_float(kind):
            return Column(self.name, NUMBER)
        # How many decimals a column of text has is known only once it is read, and a DOUBLE would lose some.
        return Column(self.name, decimal(digits[1]) if (digits := exact_digits(kind)) else TEXT)


@dataclass(frozen=True)
class _Formula:
    value: str
    faults: Sequence[tuple[str, str]] = ()
    """Conditions on a row that it cannot be counted, each with what is wrong with its value."""


def aggregate(reader: Reader, groups: Columns, measures: Sequence[Measure]) -> tuple[Table, Table]:
    """A row for each group, in the order of the groups' values; and the rejected rows, which count in no measure."""
    steps, columns = reader.steps, reader.table.columns
    formulas = [_formula(reader, measure) for measure in measures]
    cases = [
        f"WHEN {condition} THEN {_reason(measure.column, fault)}"
        for measure, formula in zip(measures, formulas, strict=True)
        for condition, fault in formula.faults
        if measure.column
    ]
    fault = f"CASE {' '.join(cases)} END" if cases else "NULL::VARCHAR"
    judged = steps.step(f"SELECT *, {fault} AS {_FAULT}, 0 AS {_EVERYTHING} FROM t", t=Anyhow(reader.table))
    rejects = steps.step(
        f"SELECT {select_extended('t', columns, {REASON: _FAULT})} FROM t WHERE {_FAULT} NOT NULL", t=Anyhow(judged)
    )
    key = names(groups) or [_EVERYTHING]
    for column in dict.fromkeys(m.column for m in measures if m.function in ("sum", "mean")):
        if column and column.type == TEXT:
            _refuse_mixed_currencies(steps, ByKey(judged, key), column)
    results = [measure.result for measure in measures]
    cells = [identifier(name) for name in names(groups)] + [
        f"CAST({formula.value} AS {kind}) AS {identifier(name)}"
        for formula, (name, kind) in zip(formulas, results, strict=True)
    ]
    query = f"SELECT {', '.join(cells)} FROM t WHERE {_FAULT} IS NULL"
    if not groups and rejects.rows == judged.rows:  # Totals of nothing still make a row.
        summary = steps.step(query, t=Whole(steps.step("FROM t LIMIT 0", t=Anyhow(judged))))
    else:
        summary = steps.step(f"{query} GROUP BY {identifiers(key)}", t=ByKey(judged, key))
    order = ", ".join(term for group in groups for term in _natural_order(group)) or "true::INT"
    return renumbered(steps, summary, order, names([*groups, *results])), rejects


def _refuse_mixed_currencies(steps: Steps, groups: ByKey, column: Column) -> None:
    symbol = rf"nullif(regexp_extract({identifier(column.name)}, '\p{{Sc}}'), '')"
    mixed = steps.collect(
        f"""SELECT DISTINCT min({symbol}) || ' and ' || max({symbol}) FROM t WHERE {_FAULT} IS NULL
            GROUP BY {identifiers(groups.key)} HAVING min({symbol}) <> max({symbol})""",
        t=groups,
    )
    if mixed.num_rows:
        raise UserError(
            f"The column '{column.name}' has amounts in {min(mixed[0].to_pylist())}, which cannot be added up. "
            "Group by a column that tells the currency, or remove the symbols."
        )


def _reason(column: Column, fault: str) -> str:
    before, after = literal("'"), literal(f"' in '{column.name}' {fault}")
    return f"concat({before}, left({as_text(column)}, 60), {after})"


def _natural_order(column: Column) -> list[str]:
    name = identifier(column.name)
    if column.type != TEXT:
        return [name]
    return [
        rf"CASE WHEN regexp_full_match({name}, '-?\d+') THEN TRY_CAST({name} AS DOUBLE) END",
        alphabetical(name),
        name,
    ]


def _formula(reader: Reader, measure: Measure) -> _Formula:
    if (column := measure.column) is None:
        return _Formula("count(*)")
    name, present = identifier(column.name), is_present(column)
    match measure.function:
        case "count":
            return _Formula(f"count(*) FILTER ({present})")
        case "count_missing":
            return _Formula(f"count(*) FILTER (NOT {present})")
        case "count_distinct":
            return _Formula(f"count(DISTINCT {name}) FILTER ({present})")
        case "list" | "list_distinct":
            parts = [f"'by_{n}': {term}" for n, term in enumerate(_natural_order(column))]
            entry = f"{{{', '.join(parts)}, 'text': {as_text(column)}}}"
            entries = f"list({'DISTINCT' * (measure.function == 'list_distinct')} {entry}) FILTER ({present})"
            texts = f"list_transform(list_sort({entries}), lambda entry: entry.text)"
            return _Formula(f"array_to_string({texts}, {literal(measure.separator)})")
        case "min" | "max":
            ordering = reader.ordering(column, measure.read_as)
            parts = [f"'by_{n}': {key}" for n, key in enumerate(ordering.keys)]
            best = f"{measure.function}({{{', '.join(parts)}, 'value': {name}}}) FILTER ({ordering.keys[0]} NOT NULL)"
            faults = [(ordering.unreadable, f"is not a {ordering.read_as}")] * ordering.can_fail
            return _Formula(f"({best}).value", faults)
    total = _sum(reader, column)
    if measure.function == "sum":
        return total
    # Fifteen digits are what a DOUBLE is sure of: the mean of 0.1, 0.1 and 0.1 is 0.1.
    mean = f"printf('%.15g', CAST({total.value} AS DOUBLE) / nullif(count(*) FILTER ({present}), 0))"
    return _Formula(mean, total.faults)


def _sum(reader: Reader, column: Column) -> _Formula:
    """The sum as text, from which every type of number takes its nearest value."""
    name = identifier(column.name)
    if is_float(column.type):
        # A sum of the decimals that the values print as is exact. Failing that, a fixed order makes it repeatable.
        term = f"TRY_CAST(CAST({name} AS VARCHAR) AS {decimal(MOST_DECIMALS)})"
        fits = f"abs({name}) < 1e11 AND (abs({name}) >= 0.01 OR round({name}, 15) = {name})"
        exact, ordered = f"sum(CASE WHEN {fits} THEN {term} END)::VARCHAR", f"fsum({name} ORDER BY {name})::VARCHAR"
        value = f"CASE WHEN bool_and({fits}) THEN {exact} ELSE {ordered} END"
        return _Formula(value, [(f"NOT isfinite({name})", "is not a number")])
    if is_number(column.type):
        return _Formula(f"sum({name})::VARCHAR")
    digits = reader.digits(column)
    exponent = rf"coalesce(TRY_CAST(regexp_extract({digits}, '[eE](.+)', 1) AS INT), 0)"
    written = rf"strlen(regexp_extract({digits}, '\.(\d+)', 1))"
    places = f"CASE WHEN regexp_matches({digits}, '[.eE]') THEN {written} - {exponent} END"
    found = reader.steps.collect(
        f"SELECT max(n) FROM (SELECT {places} AS n FROM t) WHERE n <= {MOST_DECIMALS}", t=Anyhow(reader.table)
    )
    scale = max([0, *filter(None, found[0].to_pylist())])
    too_long = f"{places} > {scale} OR abs(TRY_CAST({digits} AS DOUBLE)) >= 1e{max(_MOST_DIGITS_IN_A_TERM - scale, 15)}"
    # DuckDB reads text into a decimal of 18 digits many times as fast as into one of 38.
    term = f"coalesce(TRY_CAST({digits} AS {decimal(scale, 18)}), TRY_CAST({digits} AS {decimal(scale)}))"
    faults = [
        (f"{is_present(column)} AND {digits} IS NULL", "is not a number"),
        (too_long, "has too many digits to add"),
    ]
    return _Formula(f"sum({term})::VARCHAR", faults)
