import json

import pytest

from dfarchitect.errors import JobError
from dfarchitect.job import edits, file
from dfarchitect.job.annotations import Frame, Note
from dfarchitect.job.model import Job, Source, Wire
from tests.workbench import node

JOB = Job(
    nodes=[node("a", "t"), node("b", "t", "a.rejects"), node("c", "t", "b")],
    layout={"a": (0, 0), "b": (100, 0)},
    variables={"v": "1"},
)


def inputs(job):
    return {node.id: node.inputs.get("in") for node in job.nodes}


def test_a_wire_replaces_the_one_on_its_input_unless_it_takes_several():
    wire = Wire(Source("a"), "c")
    assert inputs(edits.connect(JOB, wire))["c"] == "a"
    both = edits.connect(JOB, wire, keep_others=True)
    assert inputs(both)["c"] == ("b", "a")
    assert edits.disconnect(both, wire) == JOB


@pytest.mark.parametrize("source", ["a", "c"])
def test_a_wire_that_closes_a_cycle_is_refused(source):
    with pytest.raises(JobError, match="cycle"):
        edits.connect(JOB, Wire(Source(source), "a"))


def test_removing_a_node_removes_its_wires_and_position():
    job = edits.remove_nodes(JOB, {"b"})
    assert (inputs(job), list(job.layout)) == ({"a": None, "c": None}, ["a"])


def test_renaming_carries_wires_and_position():
    job = edits.rename_node(JOB, "a", "first")
    assert (inputs(job)["b"], job.layout["first"]) == ("first.rejects", (0, 0))


@pytest.mark.parametrize("name", ["b", "", "x.y"])
def test_a_name_that_is_taken_or_unusable_is_refused(name):
    with pytest.raises(JobError):
        edits.rename_node(JOB, "a", name)


def test_pasted_nodes_get_free_names_and_keep_the_wires_among_them():
    job, pasted = edits.paste(JOB, edits.extract(JOB, edits.Part(frozenset("bc"))), (5, 5))
    assert pasted.nodes == {"b_2", "c_2"}
    assert inputs(job) == inputs(JOB) | {"b_2": None, "c_2": "b_2"}
    assert job.layout["b_2"] == (105, 5)


def test_an_inserted_node_keeps_the_wires_turn_and_makes_no_cycle():
    job = Job(nodes=[*JOB.nodes, {"id": "all", "type": "t", "inputs": {"in": ["a", "b"]}}, node("new", "t")])
    inserted = edits.insert(job, Wire(Source("a"), "all"), "in", Source("new"))
    assert (inputs(inserted)["all"], inputs(inserted)["new"]) == (("new", "b"), "a")
    with pytest.raises(JobError, match="cycle"):
        edits.insert(job, Wire(Source("a", "rejects"), "b"), "other", Source("c"))


def test_a_bypass_reaches_over_several_nodes():
    job = Job(nodes=[*JOB.nodes, node("d", "t", "c"), node("e", "t", "c.rejects")])
    job = edits.bypass(job, {Source("c"): Source("b"), Source("b"): Source("a", "rejects")})
    assert (inputs(job)["d"], inputs(job)["e"]) == ("a.rejects", "c.rejects")


def test_notes_and_frames_are_copied_and_saved_only_if_there_are_any():
    assert "notes" not in file.dumps(JOB) and "frames" not in file.dumps(JOB)
    job = edits.annotate(edits.annotate(JOB, Note(x=1, y=2, text="${v}")), Frame(x=0, y=0, title="All"))
    job, pasted = edits.paste(job, edits.extract(job, edits.Part(notes=frozenset({0}))), (5, 5))
    assert pasted == edits.Part(notes=frozenset({1})) and job.notes[1] == Note(x=6, y=7, text="${v}")
    assert file.loads(file.dumps(job)) == job


@pytest.mark.parametrize(
    ("notes", "fault"),
    [
        ([{"x": 0, "y": 0}] * 201, "at most 200 notes"),
        ([{"x": 0, "y": 0, "text": "a" * 5001}], "at most 5000 characters"),
        ([{"x": 0, "y": 0, "text": "\ud800"}], "'text'"),
        ([{"x": 0, "y": 0, "width": 4001}], "at most 4,000 wide"),
        ([{"x": 0, "y": 0, "height": 0}], "'height'"),
        ([{"x": 10**30, "y": 0}], "'x'"),
        ([{"x": 0, "y": 0, "colour": "#fff"}], "'yellow'"),
    ],
)
def test_notes_have_limits(notes, fault):
    with pytest.raises(JobError, match=fault):
        file.loads(json.dumps({"format": 1, "notes": notes}))
