"""Keeps one node's effects apart until its turn, so that their order does not depend on timing."""

from collections.abc import Callable, Hashable
from pathlib import Path

from dfarchitect.staging import Staging, T


class BranchStaging(Staging):
    """Its files and transactions are the run's, which publishes or discards them."""

    def __init__(self, whole: Staging) -> None:
        super().__init__()
        self._whole = whole
        self._files: list[Path] = []
        self.started, self.sources, self.targets = whole.started, whole.sources, whole.targets

    def stage(self, target: Path) -> Path:
        temporary = self._whole.stage(target)
        self._files.append(target)
        return temporary

    def staged(self, target: Path) -> Path:
        return self._whole.staged(target)

    def publish_last(self, target: Path) -> None:
        self._files.append(target)

    def transaction(self, database: Hashable, begin: Callable[[], T]) -> T:
        """For postponed work. A node that calls this while it runs `commits`, and so is on no branch."""
        return self._whole.transaction(database, begin)

    def hand_over(self) -> None:
        for target in self._files:
            self._whole.publish_last(target)
        self._whole.postponed += self.postponed
        self._whole.rules += self.rules
        self._whole.deliveries += self.deliveries
