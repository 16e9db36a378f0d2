import random
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from dfarchitect.engine.cache import Cache
from dfarchitect.engine.executor import Executor, Options
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.run import run_plan
from dfarchitect.errors import RunError, UserError
from dfarchitect.job.file import load
from dfarchitect.job.plan import make_plan
from dfarchitect.memory.decisions import set_undone
from dfarchitect.memory.ids.ledger import CLUSTER, Ledger
from dfarchitect.memory.ids.shelf import Shelf
from dfarchitect.memory.ids.sighting import Sighting
from dfarchitect.staging import Staging
from tests.memory.keeping import FIELDS, LUCAN, PEOPLE, WREN, Runs, changed
from tests.workbench import node

RULE = {
    "name": "person",
    "fields": [
        {"column": "name", "holds": "full_name", "weight": 60},
        {"column": "born", "holds": "date", "weight": 20},
        {"column": "phone", "holds": "phone", "weight": 20},
    ],
}
NODES = {
    "probabilistic_match": {"fields": FIELDS},
    "matching_policy": {"rules": [RULE]},
    "cluster": {"conditions": [["name", "born"]]},
}


@pytest.fixture
def coded(bench):
    """Rows join on either of two codes."""
    return Runs(bench, "cluster", ("id", "x", "y"), conditions=[["x"], ["y"]], key_column="id")


def rows(text):
    return [tuple(cell.replace("-", "") for cell in row) for row in text.split()]


@pytest.mark.parametrize("key", ["id", None])
@pytest.mark.parametrize("node_type", NODES)
def test_clusters_keep_their_ids_as_records_come_change_go_and_return(bench, node_type, key):
    run = Runs(bench, node_type, **NODES[node_type], key_column=key)
    first = run(PEOPLE)
    assert list(first.values()) == [1, 1, 2, 3, 4, 4, 5]
    assert run([WREN, *reversed(PEOPLE)]) == {**first, "f1": 6}
    moved = changed(PEOPLE[6], phone="919-555-0001")
    assert run([LUCAN, moved, PEOPLE[5], PEOPLE[1]]) == {"g1": 7, "e1": 5, "d2": 4, "a2": 1}
    assert run([*PEOPLE, WREN]) == {**first, "f1": 6}
    assert run.log() == []


def test_without_a_key_a_relative_does_not_take_the_id_of_a_record_that_has_gone(bench):
    run = Runs(bench, "probabilistic_match", fields=FIELDS)
    run(PEOPLE)
    twin, son = changed(PEOPLE[6], name="Anil Ranganathan"), changed(PEOPLE[2], born="1988-03-03")
    ids = run([twin, son, changed(PEOPLE[3], id="renumbered", street="9 Mill Lane", zip="05403")])
    assert ({ids["e1"], ids["b1"]}, ids["renumbered"]) == ({6, 7}, 3)


def test_ids_outlast_choosing_a_key_but_go_to_no_other_key(bench):
    run = Runs(bench, "probabilistic_match", fields=FIELDS)
    first = run(PEOPLE)
    assert run(PEOPLE[::-1], key_column="id") == first
    assert run([changed(PEOPLE[6], id="z9")], key_column="id") == {"z9": 6}


def test_merges_splits_and_moves_are_logged_across_runs(coded):
    assert coded(rows("aA- bB- cB- dD- eD- fD-")) == {"a": 1, "b": 2, "c": 2, "d": 3, "e": 3, "f": 3}
    assert coded(rows("aAP bBP cB- dE- eD- fD-")) == {"a": 2, "b": 2, "c": 2, "d": 4, "e": 3, "f": 3}
    assert coded.report.details["new_cluster_ids"] == 1
    assert coded(rows("aA- bB- cB- dE- eD- fE-")) == {"a": 1, "b": 2, "c": 2, "d": 4, "e": 3, "f": 4}
    assert coded.log() == [("merged", 1, 2, 1), ("split", 3, 4, 1), ("split", 2, 1, 1), ("moved", 3, 4, 1)]
    assert [row["run"] for row in coded.rows("id_log")] == ["2", "2", "3", "3"]


def test_an_undone_decision_gives_the_id_back(coded):
    first = coded(rows("aA- bB- cC-"))
    action = coded.decide("same", "b", "c")
    assert coded(rows("aA- bB- cC-")) == {"a": 1, "b": 2, "c": 2}
    set_undone(coded.memory, [action], True)
    assert coded(rows("aA- bB- cC-")) == first


def test_ties_and_new_ids_do_not_depend_on_the_order_of_the_rows(coded):
    coded(rows("aA- bA-"))
    before, later = coded.memory.path.read_bytes(), rows("aB- bC- cD- dE- eF-")
    ids = coded(later)
    coded.memory.path.write_bytes(before)
    assert coded(later[::-1]) == ids


def test_the_same_input_twice_gives_the_same_bytes_even_with_blank_rows_and_repeated_keys(coded):
    coded(rows("aA- bB- k-- k--"))
    outputs = []
    for _ in range(2):
        coded(rows("aAP bBP k-- k-- kK- -L- -M-"))
        outputs.append([(coded.bench.folder / name).read_bytes() for name in ("out.csv", "id_log.csv")])
        outputs[-1].append(coded.memory.path.read_bytes())
    assert outputs[0] == outputs[1]
    assert len({row["cluster_id"] for row in coded.rows()}) == 6


def test_households_keep_their_ids_on_every_port(bench):
    run = Runs(bench, "probabilistic_match", ports=("id_log", "links", "unmatched"), fields=FIELDS, households=True)
    run(PEOPLE, key_column="id")
    assert list(run.column("household_id").values()) == [1, 1, 1, 2, 3, 3, 4]
    away = changed(PEOPLE[2], street="9 Mill Lane", zip="05403")
    ids = run([*PEOPLE[:2:-1], away, *PEOPLE[:2]], key_column="id")
    assert run.column("household_id") == {"a1": 1, "a2": 1, "b1": 5, "c1": 2, "d1": 3, "d2": 3, "e1": 4}
    assert run.log("household") == [("split", 1, 5, 1)]
    assert {row["record"]: int(row["cluster_id"]) for row in run.rows("links")} == ids
    assert {row["id"]: int(row["cluster_id"]) for row in run.rows("unmatched")} == {"b1": 2, "c1": 3, "e1": 5}


def test_overlapping_clusters_keep_their_ids(bench):
    rules = [{"name": name, "fields": [{"column": name, "holds": "code", "weight": 100}]} for name in "xy"]
    run = Runs(bench, "matching_policy", ("id", "x", "y"), rules=rules, clusters="overlapping", key_column="id")
    people = [("a", "willow", "seventeen"), ("b", "willow", "two"), ("c", "sycamore", "two"), ("e", "fir", "ten")]
    memberships = []
    for given in (people, [("f", "yew", "nil"), *people[::-1]]):
        run(given)
        memberships.append({(row["id"], row["cluster_id"]) for row in run.rows() if row["id"] != "f"})
    assert memberships[0] == memberships[1]
    assert len(memberships[0]) > len(people)


def test_a_preview_shows_the_ids_of_a_run_and_uses_none_up_whatever_the_cache_holds(coded, tmp_path):
    bench, options = coded.bench, Options(cache=Cache(tmp_path / "cache"))

    def previewed(job):
        shown = bench.preview(*job[:2], options=options)
        return shown.rows["cluster_id"].to_pylist(), shown.report.node("it").cached

    job = coded.job(rows("aA- bB-"))
    assert [previewed(job), previewed(job)] == [(["1", "2"], False), (["1", "2"], True)]
    assert not coded.memory.path.exists()
    run_plan(bench.plan(*job), options)
    assert previewed(coded.job(rows("xX- yY- bB-")))[0] in (["3", "4", "2"], ["4", "3", "2"])
    job = coded.job(rows("cC- bB-"))
    assert previewed(job)[0] == ["3", "2"]
    for _ in range(2):
        run_plan(bench.plan(*job), options)
        assert coded.column("cluster_id") == {"c": 3, "b": 2}
    assert coded(rows("dD-")) == {"d": 4}


@pytest.mark.parametrize("ending", ["a failure", "a breach"])
def test_a_run_that_does_not_finish_keeps_no_ids(coded, ending):
    coded(rows("aA-"))
    before = coded.memory.path.read_bytes()
    rule = {"name": "never", "condition": "[x] = 'A'", "on_breach": "stop"}
    last = {
        "a failure": node("last", "convert_type", "it", fields=[{"column": "x", "to": "integer"}]),
        "a breach": node("last", "monitor", "it", rules=[rule]),
    }[ending]
    with pytest.raises(RunError):
        coded.bench.run(*coded.job(rows("bB-")), last)
    assert coded.memory.path.read_bytes() == before
    assert coded(rows("cC-")) == {"c": 2}


def test_of_two_runs_at_once_the_later_one_writes_nothing(coded):
    coded(rows("aA-"))
    plan = coded.bench.plan(*coded.job(rows("bB-")))
    with Staging() as staging, LocalSteps() as steps:
        list(Executor(plan, steps, staging, Options()).compute(plan.nodes))
        assert coded(rows("cC-")) == {"c": 2}
        with pytest.raises(UserError, match="Another run changed the cluster ids"):
            staging.commit()
    assert coded.column("cluster_id") == {"c": 2}
    assert coded(rows("bB- cC-")) == {"b": 3, "c": 2}


def test_ids_that_were_prepared_but_not_committed_are_rolled_back(coded):
    plan = coded.bench.plan(*coded.job(rows("aA- bB-")))
    with Staging() as staging, LocalSteps() as steps:
        list(Executor(plan, steps, staging, Options()).compute(plan.nodes))
        staging.prepare()
    assert coded(rows("cC-")) == {"c": 1}


def test_the_memory_holds_no_values_and_damage_is_named(bench):
    run = Runs(bench, "probabilistic_match", fields=FIELDS, key_column="name")
    run(PEOPLE)
    with closing(sqlite3.connect(run.memory.path)) as database, database:
        parts = dict(database.execute("SELECT part, content FROM shelves"))
        database.execute("UPDATE shelves SET content = substr(content, 1, 700)")
    assert {str(kind) for kind in Shelf(parts).table.schema.types} == {"uint64", "uint32", "int64", "bool"}
    with pytest.raises(RunError, match="The memory file is damaged"):
        run(PEOPLE)


def test_ids_need_a_place_of_their_own(coded):
    job = coded.nodes(rows("aA-"))
    [unsaved] = make_plan(load(coded.bench.job(*job))).nodes["it"].problems
    assert "Save the job" in str(unsaved)
    twin = node("twin", "cluster", "read", conditions=[["x"]], keep_ids=True, topic="it")
    assert "keeps its ids under the same name" in coded.bench.problems(*job, twin)[0]


@pytest.mark.parametrize("seed", range(5))
def test_in_random_histories_an_id_never_passes_to_strangers(seed):
    draw, parts, next_ids = random.Random(seed), {}, {}
    entity = {record: draw.randrange(60) for record in range(1, 121)}
    holders, last = {}, {}
    for _ in range(12):
        entity |= {record: draw.randrange(60) for record in draw.sample(sorted(entity), 8)}
        records = draw.sample(sorted(entity), 100)
        names = np.array(records, np.uint64)
        seen = Sighting(np.arange(100), names, names, [], np.ones(100, np.uint32))
        entered = Ledger(Shelf(parts), next_ids).enter(seen, {CLUSTER: np.array([entity[r] for r in records])})
        parts, next_ids = {n: part for n, part in entered.edits.items() if part}, entered.next_ids
        now = {}
        for record, cluster in zip(records, entered.ids[CLUSTER].tolist(), strict=True):
            now.setdefault(cluster, set()).add(record)
        assert sorted(map(sorted, now.values())) == sorted(
            sorted(r for r in records if entity[r] == one) for one in {entity[r] for r in records}
        )
        for cluster, members in now.items():
            assert members & holders.setdefault(cluster, set(members))
            holders[cluster] |= members
        for cluster, members in last.items():
            assert members not in now.values() or now[cluster] == members
        last = now
