import random

import pytest

from dfarchitect.errors import UserError
from dfarchitect.memory.decisions import set_undone
from dfarchitect.review import actions
from tests.review.reviewing import KINDS, PEOPLE, Desk, together
from tests.workbench import node

every_kind = pytest.mark.parametrize("kind", KINDS)


@every_kind
@pytest.mark.parametrize("key", ["id", None])
def test_decisions_hold_after_shuffling_and_adding_rows(bench, kind, key):
    desk = Desk(bench, kind, key_column=key)
    before = desk.clusters()
    assert together(before, "1", "2")
    assert not together(before, "6", "7")
    desk.decide(same=["67", "45"], different=["12"])
    bridge = ["8", "Oren Vask", "302-555-0141", "oren@example.com"]
    rows = [*PEOPLE, bridge, ["9", "Ilse Marrow", "503-555-0188", "ilse@example.com"]]
    outcomes = []
    for seed in range(2):
        random.Random(seed).shuffle(rows)
        desk.load(rows)
        outcomes.append(desk.clusters())
    assert outcomes[0] == outcomes[1]
    assert not together(outcomes[0], "1", "2")
    assert all(together(outcomes[0], *pair) for pair in ("67", "45", "23", "18"))
    assert desk.report.details["decisions_applied"] == 3


@every_kind
def test_no_decisions_leave_no_trace(bench, kind):
    desk = Desk(bench, kind)
    desk.review()
    before = desk.run()
    assert not desk.memory.path.exists()
    assert not any(name.startswith("decisions") for name in desk.report.details)
    known = desk.identities()
    set_undone(desk.memory, [desk.keep(actions.reject(known["1"], known["2"]))], True)
    assert desk.run() == before


@every_kind
def test_never_merge_holds_through_accepted_chains_and_is_reported(bench, kind):
    desk = Desk(bench, kind)
    desk.decide(same=["16", "67"], different=["17"])
    found = desk.clusters()
    assert together(found, "6", "7")
    assert not together(found, "1", "7")
    assert desk.report.details["decisions_in_conflict"] == 1
    assert any("'1' and '6'" in note for note in desk.report.notes)


@every_kind
def test_a_decision_reopens_on_a_change_and_waits_for_an_absent_record(bench, kind):
    desk = Desk(bench, kind)
    desk.decide(same=["67", "45"], different=["12"])
    recased = ["1", " OREN  VASK", *PEOPLE[0][2:]]
    desk.load([recased, *PEOPLE[1:4], PEOPLE[5], ["7", "Mirela Sandoz", "617-555-0000", "m@example.org"]])
    assert not together(desk.clusters(), "6", "7")
    assert [desk.report.details[f"decisions_{name}"] for name in ("applied", "reopened", "waiting")] == [1, 1, 1]
    review = desk.review()
    first = review.question(0)
    assert (first.one, first.other, first.reason) == (4, 5, "reopened: a record has changed")
    desk.decide(same=["67"])
    assert together(desk.clusters(), "6", "7")
    assert desk.report.details["decisions_reopened"] == 0


@every_kind
@pytest.mark.parametrize("key", ["id", None])
def test_a_rejected_pair_stays_apart_while_it_is_reopened(bench, kind, key):
    desk = Desk(bench, kind, key_column=key)
    desk.decide(different=["12"])
    desk.load([[*PEOPLE[0][:3], PEOPLE[1][3]], *PEOPLE[1:]])
    assert not together(desk.clusters(), "1", "2")
    assert desk.report.details["decisions_reopened"] == desk.report.waiting["reopened_decisions"] == 1
    first = desk.review().question(0)
    assert (first.one, first.other, first.reason) == (0, 1, "reopened: a record has changed")
    desk.decide(same=["12"])
    assert together(desk.clusters(), "1", "2")


def test_without_a_key_a_rejection_does_not_pass_to_another_record(bench):
    desk = Desk(bench, "conditions", key_column=None)
    desk.decide(different=["12"])
    desk.load([["8", *PEOPLE[0][1:3], "vask@example.net"], *PEOPLE[1:]])
    assert together(desk.clusters(), "8", "2")
    assert desk.report.details["decisions_waiting"] == 1


@every_kind
def test_a_rejection_holds_for_every_row_that_repeats_its_key(bench, kind):
    desk = Desk(bench, kind)
    desk.decide(different=["12"])
    desk.load([[*PEOPLE[0][:3], PEOPLE[1][3]], [*PEOPLE[0][:3], "vask@example.net"], *PEOPLE[1:]])
    assert not together(desk.clusters(), "1", "2")
    assert desk.report.details["decisions_waiting"] == 1


@pytest.mark.parametrize("kind", ["weights", "policy"])
def test_an_accepted_pair_is_listed_although_no_pass_finds_it(bench, kind):
    desk = Desk(bench, kind, passes=[{"keys": [{"key": "phone"}]}])
    desk.decide(same=["67"], different=["12"])
    pairs = [{row["record_1"], row["record_2"]} for row in desk.port("matched")]
    assert {"6", "7"} in pairs
    assert {"1", "2"} not in pairs


def test_decided_pairs_leave_the_queue(bench):
    desk = Desk(bench, "weights", match_cutoff=0.9999999, review_cutoff=0.01)
    queued = [row["record_1"] + row["record_2"] for row in desk.port("review")]
    assert {"12", "23"} <= set(queued)
    desk.decide(same=["12"], different=["23"])
    assert not {"12", "23", "13"} & {row["record_1"] + row["record_2"] for row in desk.port("review")}


@every_kind
def test_the_chosen_survivor_wins_with_no_set_up(bench, kind):
    desk, best = Desk(bench, kind), node("best", "surviving_record", "match")
    plain, known = desk.run(best), desk.identities()
    members = [known[name] for name in "123"]
    desk.keep(actions.merge(members))
    for name in "13":
        desk.keep(actions.choose_survivor(known[name], members, desk.in_force()))
        rows = desk.run(best)
        assert [row["id"] for row in rows if row["name"] == "Oren Vask"] == [name]
    assert list(rows[0]) == list(plain[0])


@every_kind
def test_a_split_is_taken_back_by_a_merge(bench, kind):
    desk = Desk(bench, kind)
    known = desk.identities()
    desk.keep(actions.split([known["1"], known["3"]], [known["2"]]))
    assert desk.clusters()[:2] == [["1", "3"], ["2"]]
    desk.keep(actions.merge([known[name] for name in "1236"], desk.in_force()))
    assert desk.clusters()[0] == list("1236")


def test_identical_rows_without_a_key_cannot_be_parted(bench):
    review = Desk(bench, "conditions", [PEOPLE[0], PEOPLE[0]]).review()
    assert "The key 'id' is repeated in 2 rows" in review.summary.notes[0]
    with pytest.raises(UserError, match="Identical rows"):
        actions.reject(review.record(0).identity, review.record(1).identity)


def test_accepting_another_partner_frees_the_first_in_a_one_to_one_link(bench):
    desk = Desk(bench, "weights", [PEOPLE[0], PEOPLE[5]])
    bench.table([desk.header, PEOPLE[1], PEOPLE[6]], "b.csv")

    def wire(*names):
        reads = [node(name, "text_input", path=path) for name, path in names]
        rules = [{"name": name, "within": "distinct"} for name, _ in names]
        return lambda: [*reads, node("match", desk.type, [name for name, _ in names], **desk.settings, sources=rules)]

    desk.nodes = wire(("march", "in.csv"), ("b", "b.csv"))
    assert desk.clusters() == [["1", "2"], ["6"], ["7"]]
    desk.decide(same=["17"])
    for wires in ([("april", "in.csv"), ("b", "b.csv")], [("b", "b.csv"), ("april", "in.csv")]):
        desk.nodes = wire(*wires)
        assert desk.clusters() == [["1", "7"], ["2"], ["6"]]


@every_kind
@pytest.mark.parametrize("seed", range(2))
def test_no_different_pair_ever_shares_a_cluster(bench, kind, seed):
    chance = random.Random(seed)
    rows = [[str(n), *(chance.choice(PEOPLE[: 4 + seed])[part] for part in (1, 2, 3))] for n in range(40)]
    desk = Desk(bench, kind, rows)
    inside = [cluster for cluster in desk.clusters() if len(cluster) > 1]
    different = {tuple(sorted(chance.sample(chance.choice(inside), 2))) for _ in range(12)}
    same = {tuple(sorted(map(str, chance.sample(range(40), 2)))) for _ in range(8)} - different
    desk.decide(sorted(same), sorted(different))
    found = desk.clusters()
    assert not any(together(found, *pair) for pair in different)
    assert sum(not together(found, *pair) for pair in same) == desk.report.details["decisions_in_conflict"]
    assert {name for cluster in found for name in cluster} == {row[0] for row in rows}
    chance.shuffle(rows)
    desk.load(rows)
    assert desk.clusters() == found


@pytest.mark.parametrize("kind", ["weights", "conditions"])
@pytest.mark.parametrize("changed", [["1", "Oren Vask", *PEOPLE[2][2:]], ["1", "Vask, Oren", *PEOPLE[2][2:]]])
def test_without_a_key_a_rejection_follows_an_id_through_any_change(bench, kind, changed):
    desk = Desk(bench, kind, key_column=None)
    desk.decide(different=["12"])
    desk.load([changed, *PEOPLE[1:]])
    assert not together(desk.clusters(), "1", "2")


@pytest.mark.parametrize("kind", ["weights", "conditions"])
@pytest.mark.parametrize("key", ["id", None])
def test_renumbered_rows_keep_their_rejection_and_inherit_no_acceptance(bench, kind, key):
    desk = Desk(bench, kind, key_column=key)
    desk.decide(same=["67"], different=["12"])
    desk.load([[str(n), *row[1:]] for n, row in enumerate([*PEOPLE[3:], *PEOPLE[:2]], 1)])
    found = desk.clusters()
    assert not together(found, "5", "6")
    desk.load([[str(n), *row[1:]] for n, row in enumerate(reversed(PEOPLE), 1)])
    assert not together(desk.clusters(), "6", "7")
