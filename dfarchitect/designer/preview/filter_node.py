"""Turns the preview's filters into a Filter node."""

from collections.abc import Mapping

from dfarchitect.browsing.condition import condition_of
from dfarchitect.browsing.view import View
from dfarchitect.designer.layout import COLUMN_STEP, place_for
from dfarchitect.job import edits
from dfarchitect.job.model import DEFAULT_INPUT, Job, JobNode, Source
from dfarchitect.job.variables import literal_throughout

_FILTER_NODE = "filter"


def with_filter_node(job: Job, source: Source, view: View, types: Mapping[str, str]) -> tuple[Job, str]:
    """The job with the node on a branch of its own, so that no output changes; and the node's name."""
    node = JobNode(
        id=edits.free_id(f"{source.node}_filter", job.ids),
        type=_FILTER_NODE,
        inputs={DEFAULT_INPUT: str(source)},
        settings={"condition": literal_throughout(condition_of(view, types))},
    )
    x, y = job.layout[source.node]
    return edits.add_node(job, node, place_for(job, _FILTER_NODE, (x + COLUMN_STEP, y))), node.id
