import pytest

from dfarchitect.errors import JobError
from dfarchitect.job import edits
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
