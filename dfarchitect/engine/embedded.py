"""Runs an embedded job on the outer job's back end, with its effects staged beside the outer job's."""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from dfarchitect.engine.context import Context
from dfarchitect.engine.control import CancelledError
from dfarchitect.engine.table import Table
from dfarchitect.errors import Problem, RunError, UserError
from dfarchitect.job.planned import PlannedNode
from dfarchitect.node.embedding import TRIAL

if TYPE_CHECKING:
    from dfarchitect.engine.executor import Executor


@dataclass
class InnerRun:
    outer: Executor
    planned: PlannedNode
    context: Context
    rejects: Problem | None = None
    """The first rejected row that no wire inside takes."""

    def run(self) -> dict[str, Table]:
        inner, outer, context = self.planned.inner, self.outer, self.context
        assert inner is not None
        tell = context.progress
        executor = replace(
            outer,
            plan=inner.plan,
            # The outer job caches the result as a whole.
            options=replace(outer.options, cache=None, listener=lambda progress: tell(progress.overall)),
            head=None if self.planned.sources else outer.head,
            given={entry.id: {TRIAL: [context.input(port)]} for port, entry in inner.entries.items()},
        )
        ports = {node.id: port for port, node in inner.exits.items()}
        needed = {node_id for exit_id in ports for node_id in inner.plan.job.upstream(exit_id)}
        tables = {}
        try:
            with closing(executor.compute(needed if outer.previewing else inner.plan.nodes, keep=ports)) as results:
                for node, result in results:
                    context.truncated |= result.truncated
                    context.report.notes += [f"{node.id}: {note}" for note in result.report.notes]
                    if node.id in ports:
                        tables[ports[node.id]] = result.tables[TRIAL]
                    if not self.rejects and (problem := executor.unwired_rejects(node, result)):
                        self.rejects = Problem(inner.located(problem), self.planned.id)
                        if not outer.previewing:
                            raise executor.failure(problem)
        except RunError as error:
            if error.report.status == "cancelled":
                raise CancelledError from error
            raise UserError(inner.located(error.problem)) from error
        context.report.inner = executor.report.nodes
        return tables
