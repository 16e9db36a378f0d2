"""A table as partitions on the workers, and how many of them it should have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from distributed import Future

from dfarchitect.engine.cluster.partitions import Span, Types


@dataclass(frozen=True)
class Spread:
    partitions: Sequence[Future[Any]]
    """At least one. Any may be empty."""
    counts: Sequence[int]
    spans: Sequence[Span | None]
    column_sizes: Mapping[str, int]
    """In bytes."""
    types: Types
    empty: pa.Table

    @property
    def rows(self) -> int:
        return sum(self.counts)

    @property
    def size(self) -> int:
        return sum(self.column_sizes.values())


@dataclass(frozen=True)
class Sizes:
    least_rows: int = 50_000
    """A task for fewer is not worth its cost."""
    least_shuffled_bytes: int = 48_000_000
    """One task works through less in the time that a shuffle takes to set up."""
    most_rows: int = 4_000_000
    most_bytes: int = 128_000_000
    whole_bytes: int = 400_000_000
    """Up to this size, a table to look rows up in is copied to each worker, which saves shuffling the other."""
    forced: int | None = None
    """So many partitions for any table with rows to share out, however small."""

    def partitions(self, rows: int, size: int, threads: int) -> int:
        if self.forced:
            return max(1, min(self.forced, rows))
        needed = max(-(-rows // self.most_rows), -(-size // self.most_bytes))
        # A whole number of rounds leaves no thread idle in the last.
        return max(1, min(-(-needed // threads) * threads, max(needed, rows // self.least_rows)))
