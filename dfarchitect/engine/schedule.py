"""Runs nodes whose inputs are ready at once, with the outcome of running them in the plan's order."""

from __future__ import annotations

import gc
import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from typing import TYPE_CHECKING

from dfarchitect.engine.branch_staging import BranchStaging
from dfarchitect.engine.control import Tally
from dfarchitect.engine.smaller_parts import is_out_of_memory
from dfarchitect.engine.steps import Steps
from dfarchitect.errors import RunError, UserError
from dfarchitect.interrupts import uninterrupted
from dfarchitect.job.planned import PlannedNode
from qkb.errors import KnowledgeError

if TYPE_CHECKING:
    from dfarchitect.engine.executor import Executor, Result

_POLL_SECONDS = 0.05


@dataclass
class _Branch:
    """One node at work in a thread."""

    node: PlannedNode
    steps: Steps
    staging: BranchStaging
    share: float = 0
    stopped: bool = False
    future: Future[Result] = field(init=False)

    def progress(self, share: float) -> None:
        self.steps.check_not_stopped()
        self.share = share


class Schedule:
    """Only the calling thread uses it, so that thread alone calls the listener and writes the run's report."""

    def __init__(self, executor: Executor, nodes: Sequence[PlannedNode], keep: Collection[str]) -> None:
        self._executor, self._keep = executor, keep
        # The head of a source is too little work to share.
        self._width = 1 if executor.head is not None else executor.options.threads or _cores()
        self._places = {node.id: place for place, node in enumerate(nodes)}
        self._feeders = {node.id: {s.node for wires in node.sources.values() for s in wires} for node in nodes}
        self._uses = Counter(feeder for feeders in self._feeders.values() for feeder in feeders)
        self._twins = _earlier_twins(nodes) if executor.options.cache and self._width > 1 else {}
        self._alone = {node.id for node in nodes if _runs_alone(node)}
        self._unfinished = {node.id: node for node in nodes}
        self._running: dict[str, _Branch] = {}
        self._in_use: dict[str, Result] = {}
        self._finished: dict[str, tuple[Result, BranchStaging | None]] = {}
        self._failures: dict[str, BaseException] = {}
        self._given_up: set[str] = set()
        self._tally = Tally(executor.options.listener, list(self._unfinished))
        self._threads: ThreadPoolExecutor | None = None

    def result(self, node: PlannedNode) -> Result:
        """Ask for each node in order. Raises what the node raised."""
        while node.id not in self._finished:
            if node.id in self._failures:
                raise self._failures.pop(node.id)
            ready = list(self._ready()) if self._width > 1 else []
            if self._running or len(ready) > 1:
                for one in ready[: self._width - len(self._running)]:
                    self._start(one)
                self._watch()
            else:
                self._run_here(node)
        result, staging = self._finished.pop(node.id)
        if staging:
            staging.hand_over()
        return result

    def close(self) -> None:
        """Stops whatever still runs, and waits: the back end and the staged files are about to go."""
        if not self._threads:
            return
        with uninterrupted():
            while branches := [branch for branch in self._running.values() if not branch.future.done()]:
                for branch in branches:
                    branch.steps.stop()
                wait([branch.future for branch in branches], _POLL_SECONDS)
            self._threads.shutdown()
            self._running.clear()

    def _ready(self) -> Iterator[PlannedNode]:
        """Nothing starts ahead of a node that has failed, or that is to run alone."""
        for name in takewhile(lambda name: name not in self._alone and name not in self._failures, self._unfinished):
            awaited = (*self._feeders[name], self._twins.get(name))
            if name not in self._running and not any(one in self._unfinished for one in awaited):
                yield self._unfinished[name]

    def _inputs(self, node: PlannedNode) -> dict[str, Result]:
        return {name: self._in_use[name] for name in self._feeders[node.id]}

    def _run_here(self, node: PlannedNode) -> None:
        if node.id in self._given_up:
            gc.collect()  # The traceback of the first attempt holds its tables and open queries.
        self._executor.steps.on_progress = partial(self._tally.advance, node.id)
        self._tally.advance(node.id, 0)
        self._finish(node, self._executor.run_node(node, self._inputs(node)), None)

    def _start(self, node: PlannedNode) -> None:
        self._tally.advance(node.id, 0)
        own = copy(self._executor)
        branch = _Branch(node, own.steps.branch(), BranchStaging(own.staging))
        own.steps, own.staging = branch.steps, branch.staging
        own.steps.on_progress = branch.progress
        with uninterrupted():  # Or a thread might run that `close` does not know of.
            self._threads = self._threads or ThreadPoolExecutor(self._width, "branch")
            branch.future = self._threads.submit(own.run_node, node, self._inputs(node))
            self._running[node.id] = branch

    def _watch(self) -> None:
        with uninterrupted():  # A Ctrl-C could leave a future locked, and its thread would never end.
            done, _ = wait([branch.future for branch in self._running.values()], _POLL_SECONDS, FIRST_COMPLETED)
        for name, branch in list(self._running.items()):
            if branch.future in done:
                del self._running[name]
                self._settle(branch)
            elif branch.stopped:
                branch.steps.stop()  # Again, since an interrupt may fall between two queries.
            elif branch.share > self._tally.share(name):
                self._tally.advance(name, branch.share)

    def _settle(self, branch: _Branch) -> None:
        node, future, steps = branch.node, branch.future, self._executor.steps
        # Postponed work still uses the branch's steps. This also ends a cycle that would hold the result.
        branch.steps.on_progress = lambda share: steps.on_progress(share)
        if not (error := future.exception()) and not branch.stopped:
            self._finish(node, future.result(), branch.staging)
            return
        self._given_up.add(node.id)
        self._tally.give_up(node.id)
        if branch.stopped or not error:
            return
        cancellation = self._executor.options.cancellation
        if _may_be_due_to_company(error) and not (cancellation and cancellation.asked):
            self._width = 1
        else:
            self._failures[node.id] = error
        # Earlier nodes go on: if one of them fails too, its error is the one to report.
        for other in self._running.values():
            other.stopped |= self._places[other.node.id] > self._places[node.id]

    def _finish(self, node: PlannedNode, result: Result, staging: BranchStaging | None) -> None:
        del self._unfinished[node.id]
        self._finished[node.id] = (result if node.id in self._keep else replace(result, tables={})), staging
        self._uses.subtract(self._feeders[node.id])
        self._in_use = {name: one for name, one in {**self._in_use, node.id: result}.items() if self._uses[name]}
        self._tally.finish(node.id, result.report)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _runs_alone(planned: PlannedNode) -> bool:
    """A transaction may be shared between nodes, and bound to the thread that will commit it."""
    return any(not one.node or one.node.runs_alone or one.node.commits for one in planned.with_inner_nodes())


def _earlier_twins(nodes: Sequence[PlannedNode]) -> dict[str, str]:
    """A node that repeats an earlier one's work waits for it, so that it always finds the result in the cache."""
    likenesses: dict[str, int] = {}
    latest: dict[int, str] = {}
    twins = {}
    for planned in nodes:
        wires = frozenset((likenesses[s.node], s.port) for sources in planned.sources.values() for s in sources)
        settings = repr(planned.node and planned.node.settings).casefold()
        likeness = likenesses[planned.id] = hash((planned.node_class, settings, wires))
        if likeness in latest:
            twins[planned.id] = latest[likeness]
        latest[likeness] = planned.id
    return twins


def _may_be_due_to_company(error: BaseException | None) -> bool:
    """False for a fault of the data or the settings. Lack of memory takes many forms, so all others count."""
    if error is None:
        return False
    if not isinstance(error, UserError | KnowledgeError):
        return True
    cause = error.__cause__
    if isinstance(cause, RunError):  # Of an embedded job.
        return _may_be_due_to_company(cause.__cause__)
    return cause is not None and (is_out_of_memory(cause) or isinstance(cause, MemoryError))
