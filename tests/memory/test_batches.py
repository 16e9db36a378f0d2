import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import dfarchitect
from benchmarks.people import write_people
from dfarchitect.engine.executor import Executor, Options
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.reviewing import review_match
from dfarchitect.errors import RunError
from dfarchitect.memory.decisions import decide, set_undone
from dfarchitect.memory.ids import shelf
from dfarchitect.review.actions import split
from dfarchitect.review.match_review import MatchReview
from dfarchitect.staging import Staging
from tests.engine.parts import SplittingSteps
from tests.memory.keeping import FIELDS, LUCAN, PEOPLE, WREN, Runs, changed
from tests.workbench import node

PEGGY = changed(PEOPLE[0], id="a3", name="Peggy Quillon")
BOB = changed(PEOPLE[4], id="d3", name="Bob Thackeray")


@pytest.fixture
def add(bench):
    """Matches a batch against PEOPLE."""
    ports = ("id_log", "matched", "review", "unmatched", "links", "weights", "passes")
    run = Runs(bench, "probabilistic_match", ports=ports, fields=FIELDS, key_column="id", households=True)
    assert list(run(PEOPLE, batches="keep").values()) == [1, 1, 2, 3, 4, 4, 5]
    run.settings |= {"batches": "add", "keep_ids": False}
    return run


def stored(run, name):
    with closing(sqlite3.connect(run.memory.path)) as database:
        return shelf.Shelf(dict(database.execute("SELECT part, content FROM shelves WHERE shelf = ?", [name]))).table


def pairs(run, port):
    return {(row["record_1"], row["record_2"]) for row in run.rows(port)}


def test_new_records_join_earlier_clusters_or_start_their_own_and_are_kept_in_turn(add):
    assert add([WREN, PEGGY, changed(WREN, id="f2", street="56 Tannery Rw")]) == {"f1": 6, "a3": 1, "f2": 6}
    assert add.column("cluster_size") == {"f1": 2, "a3": 3, "f2": 2}
    assert add.column("household_id") == {"f1": 5, "a3": 1, "f2": 5}
    assert {("f1", "f2")} < pairs(add, "matched") <= {("f1", "f2"), ("a1", "a3"), ("a2", "a3")}
    assert add.report.notes == []
    child = changed(PEOPLE[4], id="h1", name="Isla Thackeray", born="2004-05-06")
    assert add([changed(WREN, id="f3"), child]) == {"f3": 6, "h1": 7}
    assert add.column("household_id") == {"f3": 5, "h1": 3}
    assert [row["id"] for row in add.rows("unmatched")] == ["h1"]
    assert [row["record"] for row in add.rows("links")] == ["f3", "h1"]
    assert add([child, WREN, *PEOPLE], batches="keep") == {
        "h1": 7,
        "f1": 6,
        "a1": 1,
        "a2": 1,
        "b1": 2,
        "c1": 3,
        "d1": 4,
        "d2": 4,
        "e1": 5,
    }
    assert add.log() == []


@pytest.mark.parametrize("key", ["id", None])
def test_the_same_batch_twice_gives_the_same_bytes(bench, key):
    run = Runs(bench, "probabilistic_match", ports=("id_log", "matched", "review"), fields=FIELDS, key_column=key)
    run(PEOPLE, batches="keep")
    written = []
    for _ in range(2):
        assert run([BOB, WREN], batches="add") == {"d3": 4, "f1": 6}
        written.append([(bench.folder / f"{port}.csv").read_bytes() for port in ("out", *run.ports)])
    assert written[0] == written[1]
    assert run.report.details["records_kept"] == 9


def test_a_changed_record_replaces_the_kept_one(add):
    assert add([changed(LUCAN, id="a2"), changed(PEOPLE[6], phone="919-555-0001")]) == {"a2": 6, "e1": 5}
    assert add.log() == [("split", 1, 6, 1)]
    assert stored(add, "records")["column phone"].to_pylist().count(PEOPLE[6][-1]) == 0
    assert add([PEGGY, LUCAN]) == {"a3": 1, "g1": 6}
    assert add.column("cluster_size") == {"a3": 2, "g1": 2}


def test_a_veto_holds_against_a_whole_earlier_cluster(add):
    assert add([changed(PEOPLE[3], id="c2", name="Oren Vask")]) == {"c2": 3}
    assert add([changed(PEOPLE[3], id="c3", name="Oren Vask Jr.")]) == {"c3": 6}
    assert pairs(add, "review") == {("c2", "c3")}


def test_a_record_that_fits_two_earlier_clusters_does_not_join_them(add):
    add([*PEOPLE[:5], changed(PEOPLE[5], name="Robert J Thackeray"), PEOPLE[6]], batches="keep")
    action = add.decide("different", "d1", "d2")
    add([])
    assert add.log() == [("split", 4, 6, 1)]
    set_undone(add.memory, [action], True)
    assert add([BOB]) == {"d3": 7}
    assert add.log() == [("split", 4, 6, 1)]
    assert {(row["reason"], row["cluster_id_1"]) for row in add.rows("review")} == {("tie", "4"), ("tie", "6")}


def test_decisions_hold_between_new_and_kept_records(add):
    add.decide("different", "a2", "a3")
    add.decide("same", "e1", "f1")
    add.decide("same", "c1", "d2")
    assert add([PEGGY, WREN]) == {"a3": 6, "f1": 5}
    assert add.log() == [("merged", 3, 4, 1)]
    assert add([BOB]) == {"d3": 4}
    assert add.column("cluster_size") == {"d3": 4}


def test_a_review_shows_the_earlier_members_of_a_batchs_clusters(add, tmp_path):
    review = MatchReview(review_match(add.bench.plan(*add.nodes([WREN, BOB])), "it", Options(), tmp_path))
    assert (review.cluster_count, review.cluster(0).id) == (1, 4)
    assert [record.identity.record for record in review.members(0)] == ["d1", "d2", "d3"]


def test_a_decision_made_on_a_batch_without_keys_holds_in_later_batches_and_full_runs(bench, tmp_path):
    run = Runs(bench, "probabilistic_match", fields=FIELDS)
    run(PEOPLE, batches="keep")
    review = MatchReview(review_match(bench.plan(*run.nodes([BOB], batches="add")), "it", Options(), tmp_path))
    *earlier, bob = (record.identity for record in review.members(0))
    decide(run.memory, "split", split([bob], earlier))
    assert run([BOB], batches="add") == {"d3": 6}
    assert run([changed(BOB, id="d4", street="65 Juniper Crt")], batches="add")["d4"] in (4, 6)
    assert run.log() == []
    ids = run([BOB, *PEOPLE], batches="keep")
    assert (ids["d3"], ids["d1"], ids["d2"]) == (6, 4, 4)


@pytest.mark.parametrize("reviewed", ["keep", "add"])
def test_a_decision_without_keys_finds_kept_records_that_only_other_columns_tell_apart(bench, tmp_path, reviewed):
    run = Runs(bench, "probabilistic_match", fields=FIELDS)
    earlier = [*PEOPLE[2:5], changed(PEOPLE[4], id="d2")]
    run(earlier, batches="keep")
    plan = bench.plan(*run.nodes([*earlier, BOB] if reviewed == "keep" else [BOB], batches=reviewed))
    *twins, bob = (one.identity for one in MatchReview(review_match(plan, "it", Options(), tmp_path)).members(0))
    decide(run.memory, "split", split([bob], twins))
    assert run([BOB], batches="add") == {"d3": 4}
    assert run([*earlier, BOB], batches="keep") == {"b1": 1, "c1": 2, "d1": 3, "d2": 3, "d3": 4}


def test_a_batch_of_typed_columns_matches_records_that_were_text(add):
    job = add.job([changed(BOB, id="77")])
    fields = [{"column": "born", "to": "date"}, {"column": "id", "to": "integer"}]
    job[1]["inputs"]["in"] = "typed"
    report = add.bench.run(*job, node("typed", "convert_type", "read", fields=fields))
    assert (add.column("cluster_id"), report.node("it").notes) == ({"77": 4}, [])
    assert {row["born_level"] for row in add.rows("matched")} == {"same"}


@pytest.mark.parametrize("cause", ["fields", "knowledge", "version", "doubled"])
def test_what_is_kept_is_rebuilt_when_it_no_longer_fits(add, monkeypatch, cause):
    batch = [BOB]
    if cause == "fields":
        add.settings["fields"] = FIELDS[:-1]
    elif cause == "knowledge":
        monkeypatch.setattr("dfarchitect.cleansing.knowledge.Knowledge.versions", lambda _: "another")
    elif cause == "version":
        monkeypatch.setattr("dfarchitect.node.batch_node.__version__", "99")
    else:
        batch += [changed(WREN, id=f"w{n}") for n in range(8)]
    assert add(batch)["d3"] == 4
    [note] = add.report.notes
    assert "built anew from the 7 kept records" in note
    assert cause in note
    assert ("column phone" in stored(add, "records").column_names) == (cause != "fields")
    assert add([PEGGY]) == {"a3": 1}
    assert add.report.notes == []


def test_a_field_that_was_not_kept_counts_as_missing(bench):
    run = Runs(bench, "probabilistic_match", fields=FIELDS, key_column="id")
    run(PEOPLE, batches="keep", fields=FIELDS[:-1])
    assert run([BOB], batches="add") == {"d3": 4}
    assert "were kept without 'phone'" in run.report.notes[1]


def test_records_are_kept_only_while_that_is_asked_for(add):
    assert b"Ranganathan" in add.memory.path.read_bytes()
    add(PEOPLE, batches="off", keep_ids=True)
    assert add.report.notes == ["The records that were kept for batches are erased, as this run keeps none."]
    assert b"Ranganathan" not in add.memory.path.read_bytes()
    with pytest.raises(RunError, match="no records to match a batch against"):
        add([BOB])


def test_a_first_batch_needs_no_earlier_run_and_an_empty_one_changes_nothing(bench, monkeypatch):
    monkeypatch.setattr(shelf, "_PART_ROWS", 3)
    monkeypatch.setattr(shelf, "_SMALL_PART_ROWS", 2)
    run = Runs(bench, "probabilistic_match", fields=FIELDS, key_column="id", batches="add")
    assert run([]) == {}
    assert list(run(PEOPLE).values()) == [1, 1, 2, 3, 4, 4, 5]
    assert run([]) == {}
    assert run([PEOPLE[1], BOB]) == {"a2": 1, "d3": 4}
    assert run([PEGGY, PEOPLE[6]]) == {"a3": 1, "e1": 5}
    assert len(stored(run, "records")) == len(stored(run, "index")) == len(stored(run, "ids")) == 9


def test_a_distinct_source_has_one_record_in_a_cluster_across_batches(bench):
    run = Runs(bench, "probabilistic_match", fields=FIELDS, key_column="id")

    def linked(left, right, batches):
        bench.table([run.header, *right], "right.csv")
        job = run.job(left, batches=batches, sources=[{"name": "right", "within": "distinct"}])
        job[1]["inputs"]["in"] = ["read", "right"]
        bench.run(node("right", "text_input", path="right.csv", separator=",", header_row=1), *job)
        return run.column("cluster_id")

    assert linked(PEOPLE, [BOB], "keep")["d3"] == 4
    assert linked([], [changed(BOB, id="d4"), PEGGY], "add") == {"d4": 6, "a3": 1}


def test_split_steps_give_the_same_tables(add):
    plan, results = add.bench.plan(*add.nodes([WREN, PEGGY, BOB])), []
    for back_end in (LocalSteps, SplittingSteps):
        with Staging() as staging, back_end() as steps:
            *_, (_, result) = Executor(plan, steps, staging, Options()).compute(plan.nodes)
            results.append({p: [r for b in steps.stream(t) for r in b.to_pylist()] for p, t in result.tables.items()})
    assert results[0] == results[1]


def test_a_word_that_one_kept_firm_has_finds_it(bench):
    fields = [{"column": "firm", "holds": "organization"}, {"column": "phone", "holds": "phone"}]
    passes = [{"keys": [{"key": "organization word"}]}]
    run = Runs(bench, "probabilistic_match", ("id", "firm", "phone"), fields=fields, passes=passes, key_column="id")
    firms = ["Quillon Tools", "Brandvold Marine Supply", "Heron Bakery", "Castellane Dental"]
    run([(f"k{n}", firm, f"218-555-017{n}") for n, firm in enumerate(firms)], batches="keep")
    assert run([("n", "Brandvold Marine", "218-555-0171")], batches="add") == {"n": 2}
    assert run.report.details["earlier_records_compared"] == 1


def test_a_batch_finds_what_a_full_run_does_and_compares_few_records(bench):
    write_people(bench.folder, 3000)
    with (bench.folder / "records.csv").open(newline="") as file:
        header, *people = csv.reader(file)
    holds = ("given_name", "family_name", "date", "address", "city", "state", "postal_code", "phone", "email")
    fields = [{"column": column, "holds": kind} for column, kind in zip(header[1:], holds, strict=True)]
    passes = [{"keys": [{"key": key}]} for key in ("dob", "address", "phone", "name", "email")]
    run = Runs(bench, "probabilistic_match", header, fields=fields, passes=passes, key_column="id")
    earlier = run(people[100:], batches="keep")
    added = run(people[:100], batches="add")
    assert run.report.details["earlier_records_compared"] < 300
    whole = run(people, batches="keep")
    assert sum(cluster in earlier.values() for cluster in added.values()) > 30
    assert sum(whole[record] == cluster for record, cluster in added.items()) >= 98


def test_the_example_takes_its_second_file_as_a_batch(tmp_path):
    examples = Path(__file__).parents[2] / "resources/examples"
    for name in ("club_members", "club_new_members"):
        variables = {"input": str(examples / f"data/{name}.csv"), "output": str(tmp_path)}
        dfarchitect.run(examples / "member_ids.dfjob", variables=variables)
    with (tmp_path / "members_with_ids.csv").open(newline="") as file:
        assert [row["cluster_size"] for row in csv.DictReader(file)] == ["3", "1", "2", "2", "2"]
