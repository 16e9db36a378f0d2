import random

import pyarrow as pa
import pytest

from dfarchitect.engine.executor import Executor, Options
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.steps import Whole
from dfarchitect.matching import portions
from dfarchitect.matching.pair_tables import pair_table, pairs_in
from dfarchitect.staging import Staging
from tests.engine.parts import SplittingSteps
from tests.review.reviewing import Desk


def connected(pairs):
    groups = {}
    for pair in pairs:
        joined = set(pair).union(*(groups.get(row, ()) for row in pair))
        groups |= dict.fromkeys(joined, frozenset(joined))
    return set(groups.values())


@pytest.mark.parametrize("seed", range(5))
def test_portions_hold_whole_groups_and_no_more_than_they_must(monkeypatch, seed):
    monkeypatch.setattr(portions, "portion_size", lambda _: 10)
    monkeypatch.setattr("dfarchitect.engine.local.STREAM_ROWS", 7)
    draw = random.Random(seed)
    pairs = sorted({(one, one + draw.randint(1, 4)) for one in draw.choices(range(200), k=250)})
    strong = [pair for pair in pairs if sum(pair) % 3]
    groups = connected(strong)
    with LocalSteps() as steps:
        table, taking = steps.step("FROM t", t=Whole(pair_table(pairs))), portions.Portions(steps, 0)
        links = taking.links(table, "(one + other) % 3 > 0")
        parts = [pairs_in(part) for part in taking.groups(table, "(one + other) % 3 > 0")]
    assert connected(pairs_in(links)) == groups
    inside = {group: [pair for pair in pairs if group.issuperset(pair)] for group in groups}
    assert sorted(pair for part in parts for pair in part) == sorted(pair for own in inside.values() for pair in own)
    assert all(any(set(own) <= set(part) for part in parts) for own in inside.values())
    assert all(len(part) < 10 + max(map(len, inside.values())) for part in parts)


def test_the_links_of_a_large_cluster_grow_with_its_rows(monkeypatch):
    monkeypatch.setattr(portions, "portion_size", lambda records: records)
    every_pair = (pa.table({"one": [one] * (99 - one), "other": range(one + 1, 100)}) for one in range(99))
    links = portions.Portions(None, 100).thinned(every_pair)
    assert connected(pairs_in(links)) == {frozenset(range(100))}
    assert len(links) < 300


def crowd():
    """Families of near copies, in which Jr and Sr share a phone with those who say neither."""
    draw, rows = random.Random(1), []
    for family, name in enumerate(["Oren Vask", "Ada Quillon", "Tobias Wrenfield", "Mirela Sandoz", "Ilse Brandt"]):
        for _ in range(8):
            phone, box = f"302-555-01{family}{draw.randint(0, 1)}", f"{name.split()[1]}{draw.randint(0, 1)}"
            rows.append([str(len(rows)), name + draw.choice(["", "", " Jr", " Sr"]), phone, f"{box}@example.com"])
    return rows


@pytest.mark.parametrize("kind", ["weights", "policy", "overlapping"])
def test_a_match_gives_the_same_rows_in_small_portions_and_split_steps(bench, monkeypatch, kind):
    desk = Desk(bench, kind, crowd())

    def outputs(back_end):
        plan = bench.plan(*desk.nodes())
        with Staging() as staging, back_end() as steps:
            *_, (_, result) = Executor(plan, steps, staging, Options()).compute(plan.job.upstream("match"))
            return {port: [b.to_pylist() for b in steps.stream(table)] for port, table in result.tables.items()}

    unreviewed = outputs(LocalSteps)
    desk.decide(same=[("0", "8")], different=[("16", "17"), ("24", "26")])
    at_once = outputs(LocalSteps)
    assert at_once["matched"] and at_once["out"] != unreviewed["out"]
    monkeypatch.setattr(portions, "portion_size", lambda _: 3)
    assert outputs(SplittingSteps) == at_once
