"""The match page's work for the engine's process."""

from dataclasses import dataclass
from pathlib import Path

from dfarchitect.designer.worker.computing import AboutNode, options_for, told_plan
from dfarchitect.designer.worker.protocol import Request, Task
from dfarchitect.review.match_review import ReviewFiles


@dataclass(frozen=True)
class ComputeReview(AboutNode):
    """Tells an Outline, Progress and the ReviewFiles."""

    def perform(self, task: Task) -> None:
        from dfarchitect.engine.reviewing import review_match

        task.tell(review_match(told_plan(self.job, self.path, task), self.node, options_for(task), task.folder))


@dataclass(frozen=True)
class Explain(Request):
    """Tells the Why of two records, by their positions."""

    folder: Path
    one: int
    other: int

    def perform(self, task: Task) -> None:
        from dfarchitect.review.explaining import why

        task.tell(why(self.folder, self.one, self.other))


@dataclass(frozen=True)
class DiscardReview(Request):
    """The worker deletes the files in its turn, since an `Explain` ahead of this may still be reading them."""

    files: ReviewFiles

    def perform(self, task: Task) -> None:
        self.files.discard()
