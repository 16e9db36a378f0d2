import json
import math
import random

import pytest

import dfarchitect
from tests.matching.matching import groups, match_nodes, matched
from tests.matching.test_cases import crowd

TABLE = """colour:code | size:number
    red | 10
    red | 10.2
    red | 50
    red |
    blue | 10
    blue | 77"""


def rates(**levels):
    return {name.replace("_", " "): {"m": m, "u": u} for name, (m, u) in levels.items()}


MODEL = {
    "format": 1,
    "duplicate_pairs_per_record": 10,
    "relations": {},
    "factors": {
        "colour": rates(same=(0.8, 0.1), typing_error=(0.1, 0.1), different=(0.1, 0.8)),
        "size": rates(same=(0.64, 0.01), within_the_tolerance=(0.32, 0.02), different=(0.04, 0.16)),
    },
}


def pairs(bench, model=MODEL, **settings):
    bench.file("model.json", json.dumps(model))
    settings = {"model": "model.json", "match_cutoff": 0.999, "review_cutoff": 0.001} | settings
    found = matched(bench, TABLE, port="review", **settings)
    return {(int(pair["record_1"]), int(pair["record_2"])): pair for pair in found}


def figures(pair, *names):
    return [float(pair[name]) for name in names]


def test_weights_agree_with_a_calculation_by_hand(bench):
    found = pairs(bench)
    # The average record shares its colour with (4 * 4 + 2 * 2) / 6 = 3.33 records. For red that is log2(3.33 / 4),
    # or -0.25 to the nearest quarter, and for blue log2(3.33 / 2), or +0.75. Equal colours weigh log2(0.8 / 0.1) = 3.
    assert figures(found[1, 2], "colour_weight", "size_weight", "weight") == [2.75, 4, 6.75]
    assert figures(found[1, 3], "colour_weight", "size_weight", "weight") == [2.75, -2, 0.75]
    assert figures(found[1, 4], "colour_weight", "size_weight", "weight") == [2.75, 0, 2.75]
    assert figures(found[1, 5], "colour_weight", "size_weight", "weight") == [-3, 6, 3]
    assert figures(found[5, 6], "colour_weight", "size_weight", "weight") == [3.75, -2, 1.75]
    # A tiny file counts as having 50 pairs a row, of which 10 are duplicates: odds of 1 to 4, times 2 ** 3.
    assert float(found[1, 5]["probability"]) == pytest.approx(2 / 3, abs=1e-4)


def test_what_a_relation_shares_counts_once(bench):
    relations = {"household": {"pairs_per_record": 10, "sharing": {"colour": 1}}}
    pair = pairs(bench, MODEL | {"relations": relations})[1, 2]
    # A quarter of the pairs that are not duplicates are related, and those agree on colour as duplicates do.
    shared = -math.log2(0.75 + 0.25 * 2**2.75)
    assert figures(pair, "shared_weight", "weight") == pytest.approx([shared, 6.75 + shared], abs=0.006)


def test_any_weight_can_be_overridden(bench):
    found = pairs(bench, weights=[{"field": "colour", "level": "same", "weight": 5}])
    assert [float(found[pair]["colour_weight"]) for pair in [(1, 2), (5, 6), (1, 5)]] == [5, 5, -3]
    with pytest.raises(
        dfarchitect.JobError, match=r"'weights\[1\].level': There is no level 'sane'. Did you mean 'same'"
    ):
        pairs(bench, weights=[{"field": "colour", "level": "sane", "weight": 5}])


def test_the_two_cutoffs_divide_the_pairs(bench):
    assert sorted(pairs(bench, match_cutoff=0.9, review_cutoff=0.65)) == [(1, 5)]
    assert groups(matched(bench, TABLE, model="model.json", match_cutoff=0.9)) == [[1, 2]]


def test_rates_are_learned_without_labels(bench):
    r = random.Random(3)
    rows = []
    for _ in range(700):
        record = [f"{r.randrange(10**8):08}x", f"k{r.randrange(4)}", f"w{r.randrange(300)}", f"v{r.randrange(300)}"]
        rows += [record, [record[0], record[1] if r.random() < 0.6 else f"k{r.randrange(4)}", record[2], "v"]]
    table = "\n".join(["identifier | kind:code | word:code | other:code", *map(" | ".join, rows)])
    [same] = [w for w in matched(bench, table, port="weights") if (w["field"], w["level"]) == ("kind", "same")]
    assert figures(same, "m", "u") == pytest.approx([0.6 + 0.4 / 4, 1 / 4], abs=0.04)


def test_a_saved_model_gives_the_same_pairs(bench):
    table = "\n".join(crowd(60))
    learned = matched(bench, table, port="matched", save_model="saved.json")
    assert not (bench.folder / "saved.json").exists()
    bench.run(*match_nodes(bench, table, save_model="saved.json"))
    assert matched(bench, table, port="matched", model="saved.json") == learned


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"format": 2}, "has format 2"),
        ({"format": 1}, "is not a match model"),
        (MODEL | {"factors": {"colour": MODEL["factors"]["colour"]}}, "not trained on the field 'size'"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(bench, model, message):
    with pytest.raises(dfarchitect.JobError, match=f"setting 'model': model.json .*{message}"):
        pairs(bench, model)
