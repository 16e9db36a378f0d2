"""Runs a matching node for a review of its result. Like a preview, it changes nothing that a run keeps."""

import shutil
import tempfile
from pathlib import Path

from dfarchitect.engine.control import Progress
from dfarchitect.engine.executor import Options
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.preview import previewing
from dfarchitect.errors import JobError, Problem
from dfarchitect.job.planned import Plan
from dfarchitect.node.reviewed_node import ReviewedNode
from dfarchitect.review.match_review import ReviewFiles
from dfarchitect.review.outcome import Outcome
from dfarchitect.review.writing import write_review


def review_match(plan: Plan, node_id: str, options: Options, parent: Path) -> ReviewFiles:
    """The files are in a new folder under `parent`."""
    needed = plan.job.upstream(plan.job.node(node_id).id)
    plan.require_valid(needed)
    if off := plan.nodes.off.get(node_id):
        raise JobError(Problem(off.reason, node_id))
    planned = plan.nodes[node_id]
    if not isinstance(node := planned.node, ReviewedNode):
        raise JobError(Problem("Only a node that makes clusters has matches to review.", node_id))
    wires = [source for port in planned.inputs for source in planned.sources.get(port.name, ())]
    feeders = {source.node for source in wires}
    outcomes: list[Outcome] = []
    folder = Path(tempfile.mkdtemp(prefix="review-", dir=parent))
    node.on_outcome = outcomes.append

    def tell(share: float) -> None:
        if options.listener:
            options.listener(Progress(node_id, "running", (len(needed) - 1 + share) / len(needed)))

    try:
        with previewing(plan, node_id, options, None) as executor:
            results = {one.id: result for one, result in executor.compute(needed - {node_id}, keep=feeders)}
            executor.steps.on_progress = tell
            tell(0)
            context = executor.context(planned, results)
            context.wanted = {"out"}
            out = node.run(context)["out"]
            assert isinstance(executor.steps, LocalSteps)
            return write_review(executor.steps, outcomes[0], out, [w.node for w in wires], context.report, folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    finally:
        node.on_outcome = None
