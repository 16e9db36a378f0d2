"""What each command does. The engine is imported late, so that `--help` and the designer start quickly."""

from __future__ import annotations

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

from dfarchitect.cli.run_log import logged
from dfarchitect.cli.terminal import progress_bar, say, summarize, tell_deliveries, tell_switched_off, warn
from dfarchitect.columns import name_key
from dfarchitect.errors import JobError, RunError, UserError, suggest
from dfarchitect.examples import copy_examples, example_names
from dfarchitect.interrupts import ignore_stops
from dfarchitect.job.file import SUFFIX, load
from dfarchitect.job.plan import make_plan
from dfarchitect.job.planned import Plan, PlannedNode
from dfarchitect.job.run_files import dated
from dfarchitect.node.ports import Cell
from dfarchitect.staging import write_whole

if TYPE_CHECKING:
    from dfarchitect.engine.control import Listener
    from dfarchitect.engine.executor import Options
    from dfarchitect.engine.preview import Preview
    from dfarchitect.engine.report import RunReport


def check(arguments: Namespace) -> None:
    plan = _plan(arguments)
    tell_switched_off(plan)
    plan.require_valid(plan.nodes)
    say(f"{arguments.job.name} is valid.")


def run(arguments: Namespace) -> None:
    with logged(arguments, _plan) as plan:
        report = run_and_report(plan, arguments, arguments.until)
        if arguments.quiet:
            warn(report)
        else:
            summarize(report)


def run_and_report(plan: Plan, arguments: Namespace, until: str | None = None) -> RunReport:
    from dfarchitect.engine.run import run_plan

    report_path = arguments.report and dated(arguments.report, plan.variables)
    if report_path and (fault := plan.why_not_output(report_path, plan.every_node())):
        raise JobError(f"--report: {fault}")
    try:
        with progress_bar(wanted=not arguments.quiet) as listener:
            options = _options(arguments, listener)
            return run_plan(plan, options, checksums=arguments.checksums, report_to=report_path, until=until)
    except (JobError, RunError) as error:
        assert error.report is not None
        if not arguments.quiet:
            tell_deliveries(error.report)
        warn(error.report)
        # The files of a node with faulty settings are not known, so the report could overwrite one.
        if report_path and all(node.node for node in plan.every_node()):
            try:
                write_whole(report_path, error.report.to_json())
            except UserError as unwritten:  # It must not hide why the run failed.
                say(f"warning: {unwritten}")
        raise


def preview(arguments: Namespace) -> None:
    from dfarchitect.engine.preview import drill_down, previews
    from dfarchitect.formats.text_writer import TextFormat, write_text

    node, _, port = arguments.node.partition(".")
    with progress_bar() as listener:
        plan, options = _plan(arguments), _options(arguments, listener)
        [shown] = previews(plan, node, port or None, options, whole=arguments.all)
        if arguments.drill:
            shown = drill_down(plan, node, _cell(plan.nodes[node], port, shown, *arguments.drill), options)
    write_text(shown.rows.column_names, shown.rows.to_batches(), sys.stdout.buffer, TextFormat(exact=arguments.exact))
    sys.stdout.flush()
    tell_switched_off(plan)
    for warning in shown.warnings:
        say(f"warning: {warning}")
    if shown.extent == "head":
        say(f"These are the first {shown.total_rows:,} rows. Add --all for the rest.")
    elif shown.total_rows > shown.rows.num_rows:
        say(f"These are the first {shown.rows.num_rows:,} of {shown.total_rows:,} rows.")


def examples(arguments: Namespace) -> None:
    copy_examples(arguments.folder)
    for name in example_names():
        print(arguments.folder / f"{name}{SUFFIX}")


def cache(arguments: Namespace) -> None:
    from dfarchitect.clearing import clear_caches
    from dfarchitect.engine.cache import Cache

    if arguments.clear:
        clear_caches()
    store = Cache()
    print(f"{store.folder}: {store.size() / 1e6:.1f} MB of at most {store.max_bytes / 1e6:.0f} MB")


def _cell(node: PlannedNode, port: str, shown: Preview, row: int, column: str) -> Cell:
    known = {name_key(name): name for name in shown.rows.column_names}
    if not node.outputs:
        raise JobError(f"--drill: '{node.id}' has no output to drill down from.")
    if row > shown.rows.num_rows:
        raise JobError(f"--drill: there is no row {row:,}, as the table has {shown.rows.num_rows:,}.")
    if column and name_key(column) not in known:
        raise JobError(f"--drill: there is no column '{column}'.{suggest(column, known.values())}")
    [values] = shown.rows.slice(row - 1, 1).to_pylist()
    return Cell(port or node.outputs[0].name, values, known.get(name_key(column), ""))


def _plan(arguments: Namespace) -> Plan:
    return make_plan(load(arguments.job), arguments.job, dict(arguments.set))


def _options(arguments: Namespace, listener: Listener | None) -> Options:
    from dfarchitect.engine.cache import Cache
    from dfarchitect.engine.executor import Options

    cache, scheduler = Cache() if arguments.cache else None, getattr(arguments, "scheduler", None)
    return Options(arguments.memory_limit, cache, listener, on_publish=ignore_stops, scheduler=scheduler)
