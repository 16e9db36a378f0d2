"""What the review screen asks of a page, and which type of node gets which."""

from collections.abc import Collection, Mapping
from pkgutil import resolve_name

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dfarchitect.designer.review.desk import Desk
from dfarchitect.job.model import Job

PAGES: dict[str, str] = {
    "probabilistic_match": "match.page:MatchPage",
    "matching_policy": "match.page:MatchPage",
    "cluster": "match.page:MatchPage",
    "cleanse": "cleansing.page:CleansingPage",
}
"""By type of node, "module:Class" under this package. A page is imported when it is first opened."""


RecordName = tuple[str, str]
"""A source and a record, as a decision names them."""


class ReviewPage(QWidget):
    """Decides through `desk.decide`, and shows a decision as made only once `desk.in_force` holds it.

    Its rows come from a request to `desk.tab.engine_worker`, about the job in `desk.tab.document`.
    """

    busy_changed = Signal()

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk

    @property
    def busy(self) -> bool:
        return False

    def load(self) -> None:
        """Compute the node's result with what is decided now. Called when the page opens, and by Rerun."""
        raise NotImplementedError

    def stop(self) -> None:
        """Cancel `load`."""

    def describe_records(self, names: Collection[RecordName]) -> Mapping[RecordName, str]:
        """How a person would know each of these records that the page holds."""
        return {}

    def release(self) -> None:
        """Abandon requests and let go of files. The page is about to be deleted."""


def reviewable(job: Job) -> list[str]:
    return [node.id for node in job.nodes if node.type in PAGES]


def page_for(node_type: str) -> type[ReviewPage]:
    page: type[ReviewPage] = resolve_name(f"{__package__}.{PAGES[node_type]}")
    return page
