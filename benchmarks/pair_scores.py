"""Scores clusters against known entities, over all pairs of rows."""

from collections import Counter
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.csv_files import read_rows


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float

    def __str__(self) -> str:
        return f"precision {self.precision:.3f}  recall {self.recall:.3f}  F1 {self.f1:.3f}"


def score(truth_file: Path, clusters_file: Path, left_out: Iterable[tuple[str, str]] = ()) -> Scores:
    """The truth has the columns id and entity; the clusters have id and cluster_id. Pairs go by their ids."""
    truth = {row["id"]: row["entity"] for row in read_rows(truth_file)}
    rows = read_rows(clusters_file)
    found = {row["id"]: row["cluster_id"] for row in rows}
    if len(rows) != len(truth) or found.keys() != truth.keys() or not all(found.values()):
        raise SystemExit(f"{clusters_file}: every input row must come out once, with a cluster_id")
    right = _pairs((truth[key], found[key]) for key in truth)
    claimed, real = _pairs(found.values()), _pairs(truth.values())
    for one, other in left_out:
        is_real, is_claimed = truth[one] == truth[other], found[one] == found[other]
        right, claimed, real = right - (is_real and is_claimed), claimed - is_claimed, real - is_real
    return Scores(right / max(claimed, 1), right / real, 2 * right / (claimed + real))


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(n * (n - 1) // 2 for n in Counter(labels).values())
