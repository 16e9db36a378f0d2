import random
from itertools import combinations

import pytest

from dfarchitect.designer.canvas.arranging import Shape, arranged
from dfarchitect.designer.canvas.framing import held_by
from dfarchitect.designer.canvas.layering import Link, layered
from dfarchitect.designer.layout import Area, laid_out, occupied
from dfarchitect.job.model import Job

BOX = (164, 100)


def job_of(feeders, **parts):
    nodes = [{"id": name, "type": "union", "inputs": {"in": list(fed)} if fed else {}} for name, fed in feeders.items()]
    return laid_out(Job.model_validate({"nodes": nodes, **parts}))


def arrange(job):
    return arranged(job, dict.fromkeys(job.ids, Shape(64, ["in"], ["out"])))


def test_a_chain_is_straight_and_a_late_source_stands_by_its_reader():
    job = arrange(job_of({"c": "bx", "x": "", "b": "a", "a": ""}))
    assert job.layout == {"a": (0, 0), "b": (200, 0), "x": (200, 100), "c": (440, 0)}


def test_a_long_wire_runs_behind_no_card():
    layout = arrange(job_of({"a": "", "b": "a", "c": "ab"})).layout
    assert layout["a"][1] == layout["c"][1] and abs(layout["b"][1] - layout["a"][1]) >= 64


@pytest.mark.parametrize("seed", range(5))
def test_a_shuffled_tree_has_no_crossing(seed):
    chance = random.Random(seed)
    names = chance.sample(range(40), 40)
    links = [Link(names[chance.randrange(child)], names[child]) for child in range(1, 40)]
    places = layered([BOX] * 40, links)
    for one, other in combinations(links, 2):
        if places[one.tail][0] == places[other.tail][0]:
            assert (places[one.tail][1] - places[other.tail][1]) * (places[one.head][1] - places[other.head][1]) >= 0


def test_a_cycle_in_a_file_is_arranged_too():
    assert len(set(arrange(job_of({"a": "c", "b": "a", "c": "b", "d": "d"})).layout.values())) == 4


def test_a_note_stays_by_its_node_and_a_loose_one_goes_on_top():
    notes = [{"x": 900, "y": 580, "width": 160}, {"x": 5000, "y": 5000}]
    job = arrange(job_of({"a": "", "b": "a"}, layout={"a": [0, 900], "b": [900, 500]}, notes=notes))
    x, y = job.layout["b"]
    assert (job.notes[0].x, job.notes[0].y) == (x, y + 72) and job.notes[1].y + job.notes[1].height < y
    assert arrange(job) == job


@pytest.mark.parametrize("seed", range(20))
def test_nothing_overlaps_and_frames_keep_what_they_hold(seed):
    chance, names = random.Random(seed), [f"n{number}" for number in range(20)]
    feeders = {name: chance.sample(names[:at], min(at, chance.randrange(3))) for at, name in enumerate(names)}
    job = job_of(
        feeders,
        layout={name: [chance.randrange(1800), chance.randrange(900)] for name in names},
        notes=[{"x": chance.randrange(1800), "y": chance.randrange(900)} for _ in range(4)],
        frames=[
            {"x": 0, "y": 0, "width": 800, "height": 900},
            {"x": 50, "y": 50, "width": 600, "height": 400},
            {"x": 1200, "y": 0, "width": 500, "height": 600},
        ],
    )
    after = arrange(job)
    assert [held_by(after, index) for index in range(3)] == [held_by(job, index) for index in range(3)]
    assert all(one.distance(other) > 0 for one, other in combinations(occupied(after), 2))
    assert Area.of(after.frames[0]).distance(Area.of(after.frames[2])) > 0
    unframed = arrange(job.model_copy(update={"frames": ()})).layout
    assert all(unframed[wire.source.node][0] < unframed[wire.node][0] for wire in job.wires())
