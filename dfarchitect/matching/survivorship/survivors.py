"""Chooses each cluster's winner, amends it from its duplicates, and says where its values came from."""

from collections.abc import Mapping, Sequence

from dfarchitect.columns import BOOLEAN, HIDDEN_PREFIX, TEXT, Column, Columns, extended, names
from dfarchitect.engine.report import NodeReport
from dfarchitect.engine.sql import as_text, identifier, literal, says_something
from dfarchitect.engine.steps import Anyhow, ByKey, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError
from dfarchitect.matching.survivorship.fields import amendments
from dfarchitect.matching.survivorship.members import Cells, comes_from, find_members, ranked
from dfarchitect.matching.survivorship.readings import Reading, find_reading, with_reading
from dfarchitect.matching.survivorship.rules import Rules, Unit
from dfarchitect.matching.survivorship.spellings import with_spellings
from dfarchitect.matching.survivorship.units import all_units, data_columns

_SURVIVOR = Column("survivor", BOOLEAN)
_SOURCE_ROW = Column("source_row")
_VALUE_SOURCES = Column("value_sources")
_NOTES = Column("survivor_notes")
_NUMBER = f"{HIDDEN_PREFIX}number"
_SOURCE = f"{HIDDEN_PREFIX}source"


def added_columns(columns: Columns, rules: Rules) -> Columns:
    added = [_SURVIVOR] if rules.all_rows else []
    if rules.sources == "summary":
        added += [_SOURCE_ROW, _VALUE_SOURCES]
    elif rules.sources == "each_column":
        added += [_SOURCE_ROW, *(Column(f"{name}_from") for name in _traced(columns, rules))]
    return (*added, _NOTES) if rules.ordered_columns() else tuple(added)


def output_columns(columns: Columns, rules: Rules) -> Columns:
    listed = {unit.columns[0] for unit in rules.units if unit.rule == "distinct_values"}
    kept = [Column(column.name) if column.name in listed else column for column in columns]
    return extended(kept, added_columns(columns, rules))


def survive(steps: Steps, table: Table, rules: Rules, report: NodeReport) -> Table:
    cells = Cells(table.columns)
    named, source = _with_sources(steps, table, rules)
    members, overlapping = find_members(steps, named, rules, source, table.columns)
    readings: dict[str, Reading] = {}
    for column in table.pick(rules.ordered_columns()):
        readings[column.name] = how = find_reading(steps, table, column, rules)
        members = with_reading(steps, members, cells.value(column.name), cells.reading(column.name), how, rules)
    _check_rules(steps, members, cells, rules, readings, report)
    units = all_units(steps, table, rules) if members.rows else []
    if groups := [", ".join(unit.columns) for unit in units if len(unit.columns) > 1]:
        report.details["groups"] = "; ".join(groups)
    members = with_spellings(steps, members, cells, units, rules.knowledge)
    winners = amendments(steps, ranked(steps, members, rules, cells, overlapping), cells, units, readings)
    report.details["clusters_merged"] = winners.rows
    stands = f"(w.{ROW} NOT NULL OR m.{ROW} IS NULL)"
    return steps.step(
        f"""SELECT {_select(cells, rules, units, stands)}
            FROM (SELECT *, {source} AS {_SOURCE} FROM given) AS t
            LEFT JOIN w ON w.{ROW} = t.{ROW} LEFT JOIN (SELECT {ROW} FROM members) AS m ON m.{ROW} = t.{ROW}
            WHERE {"true" if rules.all_rows else stands}""",
        given=ByKey(named, [ROW]),
        w=ByKey(winners, [ROW]),
        members=ByKey(members, [ROW]),
    )


def _traced(columns: Columns, rules: Rules) -> list[str]:
    ruled = {name for unit in rules.units for name in unit.columns}
    data = data_columns(columns, rules)
    return [column.name for column in columns if column in data or column.name in ruled]


def _with_sources(steps: Steps, table: Table, rules: Rules) -> tuple[Table, str]:
    """The table, and an expression on it that names a row: by its key, or else by its number from 1."""
    ends = steps.collect(f"SELECT min({ROW}), max({ROW}) FROM t HAVING count(*) > 0", t=Anyhow(table))
    first, last = min(ends[0].to_pylist(), default=1), max(ends[1].to_pylist(), default=0)
    number = f"CAST({ROW} - ({first - 1}) AS VARCHAR)"
    if last - first + 1 != table.rows:
        numbered = steps.number(steps.step(f"SELECT {ROW}, {ROW} AS id FROM t", t=Anyhow(table)), "id")
        table = steps.step(
            f"SELECT t.*, n.{ROW} AS {_NUMBER} FROM t JOIN n ON n.id = t.{ROW}",
            t=ByKey(table, [ROW]),
            n=ByKey(numbered, ["id"]),
        )
        number = f"CAST({_NUMBER} AS VARCHAR)"
    if not rules.key:
        return table, number
    [key] = table.pick([rules.key])
    return table, f"CASE WHEN {says_something(key)} THEN {as_text(key)} ELSE '#' || {number} END"


def _check_rules(
    steps: Steps, members: Table, cells: Cells, rules: Rules, readings: Mapping[str, Reading], report: NodeReport
) -> None:
    """Reports values that cannot be read, and rules that can have no effect."""
    for name, place in rules.ordered_columns().items():
        unread = f"{cells.reading(name)} IS NULL"
        parts = steps.collect(
            f"""SELECT count(*) FILTER ({unread}) AS unread,
                       min({cells.text(name)}) FILTER ({unread}) AS example
                FROM t WHERE {cells.present(name)}""",
            t=Anyhow(members),
        ).to_pydict()
        if not (count := sum(parts["unread"])):
            continue
        example = min(filter(None, parts["example"]))
        if not readings[name].fits:
            raise SettingError(
                place, f"The column '{name}' holds values such as '{example}', which this rule cannot read."
            )
        report.notes.append(
            f"In '{name}', {count:,} of the duplicates' values could not be read as {readings[name].kind}, "
            f"such as '{example}'. The column '{_NOTES.name}' names each."
        )
    for preference in rules.preferences:
        if preference.rule == "trusted_source" and members.rows:
            query = f"SELECT 1 FROM t WHERE {comes_from(cells, preference)} LIMIT 1"
            if not steps.collect(query, t=Anyhow(members)).num_rows:
                report.notes.append(f"No duplicate has '{preference.source}' in '{preference.column}'.")


def _select(cells: Cells, rules: Rules, units: Sequence[Unit], stands: str) -> str:
    """The output's select list, on the input `t` and the winners' amendments `w`."""
    unit_of: dict[str, int] = {}
    for n, unit in enumerate(units):
        unit_of |= dict.fromkeys(unit.columns if unit.combines else (*unit.columns, *unit.followers), n)
    outputs = output_columns(cells.columns, rules)
    values = []
    for column, output in zip(cells.columns, outputs, strict=False):
        own = f"t.{identifier(column.name)}"
        own = own if output.type == column.type else f"CAST({own} AS {TEXT})"
        n = unit_of.get(column.name, -1)
        values.append(own if n < 0 else f"if(w.from_{n} IS NULL, {own}, w.{cells.value(column.name).name})")
    phrases = [
        f"{literal(', '.join(sorted(unit.columns, key=cells.position)) + ' from ')} || w.from_{n}"
        for n, unit in sorted(enumerate(units), key=lambda entry: cells.position(entry[1].columns[0]))
    ]
    added = {
        Column(f"{name}_from"): f"coalesce({f'w.from_{unit_of[name]}' if name in unit_of else 'NULL'}, t.{_SOURCE})"
        for name in names(cells.columns)
    } | {
        _SURVIVOR: stands,
        _SOURCE_ROW: f"t.{_SOURCE}",
        _VALUE_SOURCES: f"nullif(concat_ws('; ', {', '.join(phrases) or 'NULL'}), '')",
        _NOTES: "w.notes",
    }
    values += [added[column] for column in outputs[len(values) :]]
    named = (f"CAST({v} AS {kind}) AS {identifier(name)}" for v, (name, kind) in zip(values, outputs, strict=True))
    return ", ".join([f"t.{ROW}", *named])
