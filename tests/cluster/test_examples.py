"""The example jobs give the same bytes on a cluster as locally."""

import shutil
from functools import partial

import pytest

import dfarchitect
from dfarchitect.engine.cluster import steps
from dfarchitect.engine.cluster.spread import Sizes
from dfarchitect.examples import copy_examples, example_names
from tests.cluster.workers import SHUFFLED, SPLIT, address, kill_the_fullest_worker, out_of_sight

# A shuffle takes long to set up, so small tables go through one only in these.
SHUFFLING = {"tidy_contacts"}


def outcome(folder, name, **options):
    """All runs use one folder, since a report may name its inputs."""
    shutil.rmtree(folder, ignore_errors=True)
    copy_examples(folder)
    report = dfarchitect.run(folder / f"{name}.dfjob", **options)
    # These two stores note the time of each run.
    written = (path for path in (folder / "output").rglob("*") if not {".memory", ".history"} & set(path.suffixes))
    files = {path.name: path.read_bytes() for path in written if path.is_file()}
    assert files
    return files, [(node.id, node.ports, node.details, node.notes) for node in report.nodes]


@pytest.fixture(scope="module", params=example_names())
def example(request, tmp_path_factory):
    """The name, a way to run it, and what a local run gives."""
    run = partial(outcome, tmp_path_factory.mktemp(request.param) / "examples", request.param)
    return request.param, run, run()


def test_the_same_bytes_from_workers_that_cannot_see_the_files(example):
    _, run, expected = example
    with out_of_sight(run.args[0]) as scheduler:
        assert run(scheduler=scheduler) == expected


def test_the_same_bytes_when_a_worker_is_killed(example, monkeypatch):
    name, run, expected = example
    lost, finished_later = [], []

    def kill_once(progress):
        if progress.state == "done" and any(lost):
            finished_later.append(progress.node)
        elif progress.state == "done" and progress.overall >= 0.3:
            lost.append(kill_the_fullest_worker())

    monkeypatch.setattr(steps, "Sizes", partial(Sizes, **vars(SHUFFLED if name in SHUFFLING else SPLIT)))
    assert run(scheduler=address(), progress=kill_once) == expected
    assert any(lost) and finished_later
