"""The bases of nodes that judge rows by named rules."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Annotated, ClassVar, Protocol

from pydantic import Field

from dfarchitect.columns import BOOLEAN, INTEGER, NUMBER, REASON, Column, Columns, extended
from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError, UserError
from dfarchitect.expressions.mistakes import blaming
from dfarchitect.expressions.program import Program
from dfarchitect.monitoring.verdicts import RowTest, Verdicts
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, S, Tables
from dfarchitect.node.ports import Cell, OutputPort

if TYPE_CHECKING:
    from dfarchitect.monitoring.totals import AggregateRule

Tolerance = Annotated[float, Field(ge=0, le=100, title="Tolerance %")]
_COUNTS = ("failed", "passed", "skipped")
_SCORES = (
    *(Column(name, INTEGER) for name in _COUNTS),
    Column("percent", NUMBER),
    Column("tolerance", NUMBER),
    Column("met", BOOLEAN),
)


@dataclass(frozen=True)
class Rule:
    name: str
    test: RowTest
    tolerance: float
    facts: Mapping[str, str] = field(default_factory=dict)
    """Its cells in the columns that describe a rule."""
    label: str = ""
    """What stands before its reasons."""
    totals: "AggregateRule | None" = None
    """For a rule about all rows together."""


class RuleNode(Node[S]):
    """Has a summary with a row for each rule, under its name in `rule`, whose counts are named as a Tally's."""

    category = Category.MONITORING

    @abstractmethod
    def rules(self, columns: Columns) -> tuple[Program, Sequence[Rule]]:
        """In order, and each with a name of its own."""

    def judge(self, context: Context) -> tuple[Sequence[Rule], Verdicts]:
        return self._judged(context, *self.rules(context.input().columns))

    def _judged(self, context: Context, program: Program, rules: Sequence[Rule]) -> tuple[Sequence[Rule], Verdicts]:
        verdicts = Verdicts(context.steps, context.input(), program, [rule.test for rule in rules])
        context.report.details.update(verdicts.findings)
        return rules, verdicts

    def drill(self, context: Context, cell: Cell) -> Table:
        rules, verdicts = self.judge(context)
        for number, rule in enumerate(rules):
            if rule.name == cell.row["rule"]:
                return verdicts.rows(number, cell.column)
        raise UserError(f"There is no rule '{cell.row['rule']}' any more. Preview the node again.")


class RowSorter(RuleNode[S]):
    """Sends each row to `out` or to `failed`, and scores each rule."""

    outputs = (OutputPort(), OutputPort("failed"), OutputPort("summary", "profile", counted=False, counts=_COUNTS))
    described_by: ClassVar[tuple[str, ...]]
    """The summary's columns between a rule's name and its scores."""

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        given = inputs["in"][0]
        self.rules(given)
        return {"out": given, "failed": extended(given, [REASON]), "summary": self._summary_columns()}

    def run(self, context: Context) -> Tables:

        rules, verdicts = self.judge(context)
        rows = []
        for rule, tally in zip(rules, verdicts.tallies(), strict=True):
            met = tally.within(rule.tolerance)
            scores = {"percent": tally.compliance, "tolerance": rule.tolerance, "met": met}
            rows.append({"rule": rule.name, **rule.facts, **asdict(tally), **scores})
            if not met:
                context.report.notes.append(f"Not met: {rule.name}. {tally.told(rule.tolerance)}")
        failing = verdicts.failing([rule.label for rule in rules])
        if failing.rows:
            context.note_renames(context.input().columns, (REASON,))
        summary = context.steps.table_of(self._summary_columns(), rows)
        return {"out": verdicts.passing(), "failed": failing, "summary": summary}

    def _summary_columns(self) -> Columns:
        return (*map(Column, ("rule", *self.described_by)), *_SCORES)


class WrittenRule(Protocol):
    name: str | None
    condition: str


def rule_names(rules: Sequence[WrittenRule]) -> list[str]:
    """Checks the setting `rules` as far as can be done without columns. A rule with no name goes by its condition."""
    from dfarchitect.expressions.syntax import parse

    names = [" ".join((rule.name or rule.condition).split()) for rule in rules]
    for number, (name, rule) in enumerate(zip(names, rules, strict=True)):
        with blaming(("rules", number, "condition"), rule.condition):
            parse(rule.condition)
        if name in names[:number]:
            raise SettingError(("rules", number, "name"), f"There is a rule '{name}' already. Name this one otherwise.")
    return names
