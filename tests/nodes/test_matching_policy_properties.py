"""Random policies on random tables, against scoring every pair in plain Python."""

import random
from fractions import Fraction
from itertools import combinations

import pytest
from rapidfuzz.distance import DamerauLevenshtein

from dfarchitect.engine.executor import Executor, Options
from dfarchitect.engine.local import LocalSteps
from dfarchitect.staging import Staging
from tests.engine.parts import SplittingSteps
from tests.nodes.test_matching_policy import apply, clusters, field, rule
from tests.workbench import READ, node

HEADER = ["id", "a", "b", "c", "d", "n"]


def random_case(seed):
    draw = random.Random(seed)

    def word():
        return "".join(draw.choices("kpж", (6, 2, 1), k=draw.randint(3, 5))) if draw.random() < 0.85 else ""

    rows = [[word(), word(), word()[:1], word()[:2], draw.choice(["", *range(-3, 25)])] for _ in range(35)]
    rows += draw.choices(rows, k=10)

    def random_field(column):
        agreement = draw.choices(["similar", "exact", "prerequisite"], (3, 3, 1))[0]
        if column == "n":
            return field("n", "number", weight=draw.randint(1, 5), tolerance=draw.choice(["0", "2", "20%"]))
        return field(column, agreement=agreement, weight=draw.randint(1, 5), least_similarity=draw.choice([0, 60, 75]))

    rules = [
        rule(
            *map(random_field, draw.sample(HEADER[1:], draw.randint(3, 5))),
            name=f"r{n}",
            minimum_score=draw.choice([60, 75, 80, 90]),
            missing_values_agree=draw.random() < 0.3,
        )
        for n in range(draw.randint(1, 3))
    ]
    return [[f"k{n:02}", *map(str, row)] for n, row in enumerate(rows)], rules


def field_score(settings, one, other, missing_agree):
    if not one or not other or one == other:
        return Fraction(100 * (one == other and (bool(one) or missing_agree)))
    if settings["agreement"] != "similar":
        return 0
    if tolerance := settings.get("tolerance"):
        allowed = Fraction(max(abs(int(one)), abs(int(other))), 5) if "%" in tolerance else int(tolerance)
        return 100 * (abs(int(one) - int(other)) <= allowed)
    alike = 100 - Fraction(100 * DamerauLevenshtein.distance(one, other), max(len(one), len(other)))
    return alike if alike >= settings["least_similarity"] else 0


def brute_force(rows, rules):
    found = {}
    for one, other in combinations(rows, 2):
        for settings in rules:
            scored = [
                (f, field_score(f, one[at], other[at], settings["missing_values_agree"]))
                for f in settings["fields"]
                for at in [HEADER.index(f["column"])]
            ]
            weighed = [(f["weight"], score) for f, score in scored if f["agreement"] != "prerequisite"]
            score = Fraction(sum(w * s for w, s in weighed), sum(w for w, _ in weighed)) if weighed else 100
            is_met = all(score == 100 for f, score in scored if f["agreement"] == "prerequisite")
            if is_met and score >= settings["minimum_score"] and score > found.get((one[0], other[0]), (0, -1))[1]:
                found[one[0], other[0]] = settings["name"], score
    return found


@pytest.mark.parametrize("seed", range(12))
def test_pairs_and_clusters_are_those_of_brute_force_in_any_order(bench, seed):
    rows, rules = random_case(seed)
    expected = brute_force(rows, rules)
    pairs = apply(bench, [HEADER, *rows], *rules, port="matched", key_column="id")
    found = list(zip(pairs["record_1"], pairs["record_2"], pairs["rule"], pairs["score"], strict=True))
    assert sorted(found) == [(*pair, name, pytest.approx(float(s), abs=0.0051)) for pair, (name, s) in expected.items()]

    groups = {row[0]: {row[0]} for row in rows}
    for one, other in expected:
        joined = groups[one] | groups[other]
        groups |= dict.fromkeys(joined, joined)
    shuffled = random.Random(seed).sample(rows, len(rows))
    merged = apply(bench, [HEADER, *shuffled], *rules)
    assert clusters(merged, "id") == sorted(map(sorted, set(map(frozenset, groups.values()))))

    def around_pivots(table):
        out = apply(bench, [HEADER, *table], *rules, clusters="overlapping")
        members = list(zip(out["id"], out["cluster_id"], out["pivot"], strict=True))
        return {key: {k for k, c, _ in members if c == cluster} for key, cluster, is_pivot in members if is_pivot}

    overlapping = around_pivots(rows)
    assert overlapping == around_pivots(shuffled)
    assert set().union(*overlapping.values()) == set(groups)
    assert not any(pair in expected for pair in combinations(sorted(overlapping), 2))
    for pivot, members in overlapping.items():
        assert members == {pivot}.union(*(pair for pair in expected if pivot in pair))


@pytest.mark.parametrize("kind", ["merged", "overlapping"])
def test_planned_passes_give_the_same_rows_when_steps_are_split(bench, kind):
    rows, rules = random_case(3)
    bench.table([HEADER, *rows])
    plan = bench.plan(READ, node("it", "matching_policy", "read", rules=rules, clusters=kind, complete_up_to=0))

    def outputs(back_end):
        with Staging() as staging, back_end() as steps:
            *_, (_, result) = Executor(plan, steps, staging, Options()).compute(plan.job.upstream("it"))
            return {port: [b.to_pylist() for b in steps.stream(table)] for port, table in result.tables.items()}

    whole = outputs(LocalSteps)
    assert whole["matched"]
    assert outputs(SplittingSteps) == whole
