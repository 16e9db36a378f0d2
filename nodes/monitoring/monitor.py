from dfarchitect.columns import BOOLEAN, INTEGER, NUMBER, REASON, Column, Columns, extended
from dfarchitect.engine.context import Context
from dfarchitect.expressions.mistakes import blaming
from dfarchitect.expressions.program import Program
from dfarchitect.node.base import InputSchemas, OutputSchemas, Tables
from dfarchitect.node.monitor_settings import MonitorSettings
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.rule_node import Rule, RuleNode, rule_names

_MEASURED = (Column("value", NUMBER), Column("limit", NUMBER), Column("unit"), Column("breached", BOOLEAN))
_COUNTS = ("failed", "checked")
SUMMARY = (
    Column("rule"),
    *_MEASURED,
    *(Column(name, INTEGER) for name in _COUNTS),
    Column("finding"),
    Column("condition"),
)
TREND = (Column("run", INTEGER), Column("time", "TIMESTAMP"), Column("rule"), *_MEASURED)


class Monitor(RuleNode[MonitorSettings]):
    """Watches rules from run to run, and on a breach logs it, sends an alert or ends the run.

    Every row goes on to `out`. `failed` repeats those that fail a rule, `summary` has this run's results, and `trend`
    those of the recorded runs. A preview sends and records nothing.
    """

    type_name = "monitor"
    title = "Monitor"
    outputs = (
        OutputPort(),
        OutputPort("failed", counted=False),
        OutputPort("summary", "profile", counted=False, counts=_COUNTS),
        OutputPort("trend", "trend", counted=False),
    )
    # A result from the cache would send no alert.
    cacheable = False

    def check(self) -> None:
        rule_names(self.settings.rules)
        self.settings.check_alerts()

    def rules(self, columns: Columns) -> tuple[Program, list[Rule]]:
        from dfarchitect.monitoring.totals import MonitorCompiler

        compiler, rules = MonitorCompiler(columns, self.settings.conventions()), []
        for number, (name, rule) in enumerate(zip(rule_names(self.settings.rules), self.settings.rules, strict=True)):
            with blaming(("rules", number, "condition"), rule.condition):
                totals = compiler.aggregate_rule(rule.condition)
                test = totals.test if totals else compiler.row_test(rule.condition)
            rules.append(Rule(name, test, rule.tolerance, label=f"{name}: ", totals=totals))
        return compiler.program, rules

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        given = inputs["in"][0]
        self.rules(given)
        return {"out": given, "failed": extended(given, [REASON]), "summary": SUMMARY, "trend": TREND}

    def run(self, context: Context) -> Tables:
        from dfarchitect.node.watch import Watch

        rules, verdicts = self.judge(context)
        watch = Watch(self.settings, self.job_path, context, rules, verdicts)
        watch.log()
        watch.stage()
        tables = {"out": context.input(), "summary": context.steps.table_of(SUMMARY, watch.summary())}
        if "failed" in context.wanted:
            tables["failed"] = verdicts.failing([rule.label for rule in rules])
            if tables["failed"].rows:
                context.note_renames(context.input().columns, (REASON,))
        if "trend" in context.wanted:
            tables["trend"] = context.steps.table_of(TREND, watch.trend())
        return tables
