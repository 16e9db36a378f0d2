"""The base of nodes that run a program of expressions or conversions, and reject the rows that it fails on."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from dfarchitect.columns import HIDDEN_PREFIX, REASON, Column, Columns, extended, find, names, require_distinct
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import identifier, identifiers, select_extended
from dfarchitect.engine.steps import Anyhow
from dfarchitect.engine.table import ROW
from dfarchitect.errors import SettingPath
from dfarchitect.expressions.conventions import AUTOMATIC, Conventions
from dfarchitect.expressions.mistakes import blaming
from dfarchitect.node.base import InputSchemas, Node, OutputSchemas, S, Tables
from dfarchitect.node.knowledge_settings import DateOrder
from dfarchitect.node.reading_settings import DecimalMark
from dfarchitect.node.settings import Settings
from dfarchitect.node.spec import describe, leaves

if TYPE_CHECKING:
    from dfarchitect.expressions.program import Program
    from dfarchitect.expressions.values import Value

_FAULT, _ROUTE = f"{HIDDEN_PREFIX}fault", f"{HIDDEN_PREFIX}route"


class ExpressionSettings(Settings):
    decimal_mark: DecimalMark = "automatic"
    """For text read as numbers. Automatic finds one mark for each column, and stops rather than guess at 1,234."""
    date_order: DateOrder = AUTOMATIC
    """For text read as dates. Automatic finds one order for each column, and stops rather than guess at 03/04/2021."""

    def conventions(self) -> Conventions:
        return Conventions(self.decimal_mark, self.date_order)


@dataclass(frozen=True)
class Work:
    program: "Program"
    results: Sequence[tuple[str, "Value"]] = ()
    """Each replaces the column of its name, or else is added."""
    routes: Mapping[str, "Value"] = field(default_factory=dict)
    """By output, its condition. A row takes the first that holds, or else the last output before `rejects`."""


class ExpressionNode(Node[S]):
    """Its last output is `rejects`, where a row has its columns as they came in, and `reason`."""

    @abstractmethod
    def work(self, columns: Columns) -> Work: ...

    def check(self) -> None:
        """Finds mistakes of form even while the input's columns are unknown."""
        from dfarchitect.expressions.syntax import parse

        for place, expression in self._expressions():
            with blaming(place, expression):
                parse(expression)

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        given = inputs["in"][0]
        work = self.work(given)
        self.row_local = not work.program.needs_all_rows
        made = tuple(column for column, _ in _stored(given, work).values())
        require_distinct(made)
        return {port.name: extended(given, [REASON]) if port.kind == "rejects" else made for port in self.outputs}

    def keeps_row_ids(self) -> bool:
        return True

    def run(self, context: Context) -> Tables:
        steps, given = context.steps, context.input()
        work = self.work(given.columns)
        *ports, rejects = (port.name for port in self.outputs)
        stored = {f"{HIDDEN_PREFIX}out{n}": made for n, made in enumerate(_stored(given.columns, work).values())}
        route, fault = _routing(work, ports)
        results = [f"CAST({sql} AS {column.type}) AS {name}" for name, (column, sql) in stored.items() if sql]
        select = [ROW, identifiers(names(given.columns)), *results, f"{route} AS {_ROUTE}", f"{fault} AS {_FAULT}"]
        table, findings = work.program.run(steps, given, ", ".join(select))
        context.report.details.update(findings)
        kept = ", ".join(
            f"{name} AS {identifier(column.name)}" if sql else identifier(column.name)
            for name, (column, sql) in stored.items()
        )
        queries = {
            port: f"SELECT {ROW}, {kept} FROM t WHERE {_FAULT} IS NULL AND {_ROUTE} = {number}"
            for number, port in enumerate(ports)
        }
        with_reason = select_extended("t", given.columns, {REASON: _FAULT})
        queries[rejects] = f"SELECT {with_reason} FROM t WHERE {_FAULT} IS NOT NULL"
        tables = {port: steps.step(query, t=Anyhow(table)) for port, query in queries.items()}
        if tables[rejects].rows:
            context.note_renames(given.columns, (REASON,))
        return tables

    def _expressions(self) -> Iterator[tuple[SettingPath, str]]:
        every = leaves(describe(self.settings_model), self.settings)
        return ((place, value) for place, spec, value in every if spec.kind == "expression")


def _stored(given: Columns, work: Work) -> dict[str, tuple[Column, str | None]]:
    """The columns that come out, each with its SQL if it is new or changed."""
    stored: dict[str, tuple[Column, str | None]] = {column.name: (column, None) for column in given}
    for name, value in work.results:
        existing = find((column for column, _ in stored.values()), name)
        spelt = existing.name if existing else name
        stored[spelt] = (Column(spelt, value.type), value.sql)
    return stored


def _routing(work: Work, ports: Sequence[str]) -> tuple[str, str]:
    """SQL for the number of a row's output, and for its fault. A condition that is not reached cannot fail."""
    routes, faults = [], []
    for port, condition in work.routes.items():
        routes.append(f"WHEN {condition.sql} THEN {ports.index(port)}")
        if condition.fault:
            faults.append(f"WHEN {condition.fault} IS NOT NULL THEN {condition.fault}")
        faults.append(f"WHEN {condition.sql} THEN NULL")
    if routes:
        return f"CASE {' '.join(routes)} ELSE {len(ports) - 1} END", f"CAST(CASE {' '.join(faults)} END AS VARCHAR)"
    return "0", work.program.first_fault(*(value.fault for _, value in work.results)) or "CAST(NULL AS VARCHAR)"
