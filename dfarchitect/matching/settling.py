"""Makes clusters obey a reviewer. Only those that a decision touches are joined anew: accepted pairs first."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.columns import Columns
from dfarchitect.engine.steps import Anyhow, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.constrained_groups import Groups
from dfarchitect.matching.linking import Marks
from dfarchitect.matching.pair_tables import cluster_labels, pair_table, pairs_in
from dfarchitect.memory.decided import Decided, Pair
from dfarchitect.memory.identities import digest


def touched(links: pa.Table, decided: Decided) -> NDArray[np.bool_]:
    """Which of the links are in a cluster with a decided record."""
    labels = cluster_labels(links)
    return np.isin(labels(links["one"].to_numpy()), labels(np.array(decided.rows(), dtype=np.int64)))


def regrouped(matches: Iterable[Sequence[int]], decided: Decided, marks: Mapping[int, Marks] | None = None) -> pa.Table:
    """Links for the touched clusters. Each of `matches` has rows that match each other; the strongest come first."""
    groups = Groups(decided.different, marks)
    for pair in decided.same:
        groups.join_all(pair)
    for rows in matches:
        groups.join_where_allowed(rows)
    return pair_table(groups.links())


def stars(steps: Steps, rows: Table, links: Iterable[Pair]) -> dict[int, list[int]]:
    """By the first row of the links, that row and all those linked to it. Both go in the order of their content."""
    members: dict[int, list[int]] = {}
    for centre, row in links:
        members.setdefault(centre, [centre]).append(row)
    content = _digests(steps, rows, rows.columns, [row for star in members.values() for row in star])
    ordered = {centre: sorted(star, key=lambda row: (content[row], row)) for centre, star in members.items()}
    return dict(sorted(ordered.items(), key=lambda item: [content[row] for row in item[1]]))


def settled_agreements(
    steps: Steps, rows: Table, conditions: Sequence[pa.Table], compared: Columns, decided: Decided
) -> pa.Table:
    """For Cluster, from each condition's `agreeing_pairs`. Rows that are alike in all of them join first."""
    links = pa.concat_tables(conditions)
    if not decided.binds:
        return links
    is_touched = touched(links, decided)
    parts = np.split(is_touched, np.cumsum([len(pairs) for pairs in conditions[:-1]], dtype=int))
    agreeing = [
        star
        for pairs, part in zip(conditions, parts, strict=True)
        for star in stars(steps, rows, (pair[::-1] for pair in pairs_in(pairs.filter(part)))).values()
    ]
    codes = _digests(steps, rows, compared, [row for star in agreeing for row in star])
    alike = (list(same) for star in agreeing for _, same in groupby(sorted(star, key=codes.__getitem__), codes.get))
    return pa.concat_tables([links.filter(~is_touched), regrouped([*alike, *agreeing], decided)])


def _digests(steps: Steps, rows: Table, columns: Columns, wanted: Sequence[int]) -> dict[int, str]:
    found = steps.collect(
        f"SELECT {ROW}, {digest(columns)} FROM t SEMI JOIN wanted USING ({ROW})",
        t=Anyhow(rows),
        wanted=Whole(pa.table({ROW: pa.array(wanted, pa.int64())})),
    )
    return dict(zip(found[0].to_pylist(), found[1].to_pylist(), strict=True))
