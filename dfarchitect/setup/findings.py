"""What has been settled so far about the columns of one source."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from dfarchitect.setup.column import SampleColumn
from dfarchitect.setup.relations import Relations


class Use(NamedTuple):
    holds: str
    name: str | None = None
    """The field, where it is not the usual one for this holding."""


class Findings:
    """The sources share `uses` and `reasons`, so a column that they share is settled once."""

    def __init__(
        self,
        columns: Sequence[SampleColumn],
        relations: Relations,
        uses: dict[SampleColumn, Use],
        reasons: dict[SampleColumn, str],
    ) -> None:
        # In order of content, so that ties never go by a column's position or name.
        self.columns = sorted(columns, key=lambda column: (-column.fill, column.values))
        self.relations, self.uses, self.reasons = relations, uses, reasons

    @property
    def open(self) -> list[SampleColumn]:
        return [column for column in self.columns if column not in self.uses and column not in self.reasons]

    @property
    def wordy(self) -> list[SampleColumn]:
        """The open columns that hold words rather than numbers or codes."""
        return [column for column in self.open if column.digit_share < 0.2]

    def take(self, column: SampleColumn, holds: str, name: str | None = None) -> None:
        self.uses[column] = Use(holds, name)

    def ignore(self, column: SampleColumn, reason: str) -> None:
        self.uses.pop(column, None)
        self.reasons[column] = reason

    def holding(self, *holdings: str) -> list[SampleColumn]:
        return [c for holds in holdings for c in self.columns if c in self.uses and self.uses[c].holds == holds]

    def first(self, *holdings: str) -> SampleColumn | None:
        """The column of a main field that has the earliest of these holdings."""
        return next((c for c in self.holding(*holdings) if self.uses[c].name in (None, MAIN_DATE)), None)

    def take_best(
        self, holds: str, candidates: Iterable[SampleColumn], score: Callable[[SampleColumn], float], least: float
    ) -> None:
        """Fill a part that a source has only once, unless it is filled already."""
        if not self.first(holds) and (found := ranked(candidates, score, least)):
            self.take(found[0], holds)


MAIN_DATE = "date"


def ranked(
    candidates: Iterable[SampleColumn], score: Callable[[SampleColumn], float], least: float
) -> list[SampleColumn]:
    scores = {column: found for column in candidates if (found := score(column)) >= least}
    return sorted(scores, key=lambda c: -scores[c] * (0.3 + c.fill) * (0.6 if c.hinted("second") else 1))
