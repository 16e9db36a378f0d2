import csv
import io
import random
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.workbench import Workbench, node

contents = pytest.importorskip("tests.faults.mortal").contents

RUN = ("run", "job.dfjob", "--quiet", "--cache")
OUTPUTS = ("out.csv", "out.parquet", "far/out.xlsx", "far/out.jsonl.gz")
JOB = (
    node("read", "text_input", path="in.csv", separator=",", header_row=1),
    node("it", "cluster", "read", conditions=[["code"]], key_column="name", keep_ids=True),
    node("text", "text_output", "it", path=OUTPUTS[0]),
    node("parquet", "parquet_output", "it", path=OUTPUTS[1]),
    node("excel", "excel_output", "it", path=OUTPUTS[2]),
    node("lines", "json_lines_output", "it", path=OUTPUTS[3]),
)


def give(root, *groups):
    rows = [(f"{group} {n}", f"{group}{n // 2}") for group in groups for n in range(100)]
    Workbench(root / "work").table([("name", "code"), *rows])


def outputs(root):
    found = contents(root / "work")
    return {name: found.get(name) for name in OUTPUTS}


def owners(text):
    return {row["cluster_id"]: row["code"] for row in csv.DictReader(io.StringIO(text.decode("utf-8-sig")))}


def memory(root):
    """From a copy, so that the next run still has to roll back what a killed one left."""
    copy = shutil.copytree(root / "work", root.with_name("copy"))
    with closing(sqlite3.connect(copy / "job.memory.sqlite")) as database:
        queries = ("PRAGMA integrity_check", "SELECT version, next_ids FROM id_runs", "SELECT * FROM shelves")
        held = [database.execute(query).fetchall() for query in queries]
    shutil.rmtree(copy)
    return held


def leftovers_in_work(root):
    return set(contents(root / "work")) - {*OUTPUTS, "in.csv", "job.dfjob", "job.memory.sqlite"}


def leftovers(root):
    return [*leftovers_in_work(root), *(root / "temp").iterdir(), *(root / "cache/node-results/in-use").iterdir()]


class Night:
    """Yesterday's run is done, and today's input has new people. One of the outputs is not there yet."""

    def __init__(self, mortal, root):
        self.root, self._saved = root, root.with_name("saved")
        (root / "work").mkdir(parents=True)
        Workbench(root / "work").job(*JOB)
        give(root, "ash")
        assert mortal.command(root, *RUN).status == 0
        (root / "work" / OUTPUTS[1]).unlink()
        give(root, "ash", "birch")
        shutil.copytree(root, self._saved)
        self.old, self.old_memory = outputs(root), memory(root)
        self.restore()
        self.moments = mortal.command(root, *RUN).moments
        self.new, self.new_memory = outputs(root), memory(root)
        assert all(self.new[name] not in (None, self.old[name]) for name in OUTPUTS)

    def restore(self):
        shutil.rmtree(self.root)
        shutil.copytree(self._saved, self.root)

    def chosen(self, count, seed):
        """A moment before and after each output's rename, and the rest from computing, writing and publishing alike."""
        staged = [n for n, moment in enumerate(self.moments) if moment.endswith(".new")]
        renames = [n for n in staged if self.moments[n].startswith("os.rename")]
        publishing = max(n for n, moment in enumerate(self.moments) if moment.startswith("sqlite3.connect"))
        assert staged[0] < publishing < renames[0] and len(renames) == len(OUTPUTS)
        phases = [range(staged[0]), range(staged[0], publishing), range(publishing, len(self.moments))]
        chosen, draw = {*renames, renames[-1] + 1}, random.Random(seed)
        while len(chosen) < count:
            chosen.add(draw.choice(phases[len(chosen) % 3]))
        return sorted(chosen)


@pytest.fixture(scope="module")
def night(mortal, tmp_path_factory):
    return Night(mortal, tmp_path_factory.mktemp("night") / "now")


def test_a_kill_at_50_moments_leaves_every_file_whole_and_the_next_run_clears_up(mortal, night):
    root, counts_of_new, littered = night.root, set(), 0
    for at in night.chosen(50, seed=9):
        night.restore()
        where = f"killed at {at}, {night.moments[at]}"
        assert mortal.command(root, *RUN, at=at).status == -signal.SIGKILL, where
        found = outputs(root)
        assert [name for name in OUTPUTS if found[name] not in (night.old[name], night.new[name])] == [], where
        new = sum(found[name] == night.new[name] for name in OUTPUTS)
        assert memory(root) in ([night.new_memory] if new else [night.old_memory, night.new_memory]), where
        counts_of_new.add(new)
        littered += bool(leftovers(root))

        give(root, "ash", "cedar")
        assert (mortal.command(root, *RUN).status, leftovers(root)) == (0, []), where
        shown, later = owners(found["out.csv"]), owners(outputs(root)["out.csv"])
        assert len(later) == 100 and all(shown.get(given, code) == code for given, code in later.items()), where
    assert counts_of_new == {0, 1, 2, 3, 4} and littered >= 40


@pytest.mark.parametrize(("stop", "count"), [(signal.SIGINT, 14), (signal.SIGTERM, 8)])
def test_a_stopped_run_publishes_all_or_nothing_and_says_which(mortal, night, stop, count):
    statuses = set()
    for at in night.chosen(count, seed=int(stop)):
        night.restore()
        ended = mortal.command(night.root, *RUN, at=at, stop=stop)
        found = (ended.status, outputs(night.root), memory(night.root))
        where = f"stopped at {at}, {night.moments[at]}: {ended.said}"
        assert found in ((0, night.new, night.new_memory), (1, night.old, night.old_memory)), where
        assert leftovers(night.root) == [] and "Traceback" not in ended.said, where
        statuses.add(ended.status)
    assert statuses == {0, 1}


def test_files_staged_in_a_folder_are_cleared_by_a_run_that_writes_elsewhere(mortal, night):
    night.restore()
    first_rename = next(n for n, moment in enumerate(night.moments) if moment.startswith("os.rename .out."))
    mortal.command(night.root, *RUN, at=first_rename)
    assert {path.suffix for path in (night.root / "work/far").glob(".*")} == {".lock", ".new", ".old", ".undo"}
    Workbench(night.root / "work").job(*JOB[:3])
    assert (mortal.command(night.root, *RUN).status, leftovers(night.root)) == (0, [])


def kill_among_renames(mortal, night, done):
    night.restore()
    renames = [n for n, moment in enumerate(night.moments) if moment.startswith("os.rename .out.")]
    assert mortal.command(night.root, *RUN, at=[*renames, renames[-1] + 1][done]).status == -signal.SIGKILL
    renamed = [name for name, content in outputs(night.root).items() if content == night.new[name]]
    assert len(renamed) == done
    return renamed


CLEAR_BY_TRAIL = "from dfarchitect.scratch import Scratch\nScratch().close()"
CLEAR_FOLDER = "from dfarchitect.undoing import undo_and_clear\nundo_and_clear(Path({!r}).resolve())".format


@pytest.mark.parametrize("clearing", [CLEAR_BY_TRAIL, CLEAR_FOLDER("."), CLEAR_FOLDER("far")])
@pytest.mark.parametrize("done", [1, 3, 4])
def test_whoever_clears_any_folder_of_a_run_killed_among_its_renames_undoes_them_all(mortal, night, done, clearing):
    kill_among_renames(mortal, night, done)
    assert mortal.code(night.root, clearing).status == 0
    assert outputs(night.root) == night.old


def test_a_run_killed_after_it_has_published_is_not_undone(mortal, night):
    published = next(n for n, one in enumerate(night.moments) if one.startswith("os.remove") and one.endswith(".undo"))
    for at in range(published + 1, published + 6):
        night.restore()
        assert mortal.command(night.root, *RUN, at=at).status == -signal.SIGKILL
        mortal.code(night.root, CLEAR_BY_TRAIL)
        assert (outputs(night.root), leftovers_in_work(night.root)) == (night.new, set())


def test_undoing_keeps_what_was_edited_or_deleted_since(mortal, night):
    *_, edited, deleted = kill_among_renames(mortal, night, 4)
    for name in (edited, OUTPUTS[1]):
        (night.root / "work" / name).write_bytes(b"mine")
    (night.root / "work" / deleted).unlink()
    mortal.code(night.root, CLEAR_BY_TRAIL)
    assert outputs(night.root) == night.old | {edited: b"mine", OUTPUTS[1]: b"mine", deleted: None}
    assert leftovers_in_work(night.root) == set()


def test_undoing_that_is_killed_or_refused_is_taken_up_again(mortal, night):
    for fault in ("os.kill(os.getpid(), 9)", "raise PermissionError"):
        kill_among_renames(mortal, night, 4)
        code = f"""
import os
def replace(old, target):
    if target.suffix == ".xlsx":
        {fault}
    os.replace(old, target)
Path.replace = replace
"""
        mortal.code(night.root, code + CLEAR_BY_TRAIL)
        assert outputs(night.root) == night.old | {name: night.new[name] for name in OUTPUTS[2:]}
        mortal.code(night.root, CLEAR_BY_TRAIL)
        assert (outputs(night.root), leftovers_in_work(night.root)) == (night.old, set())


def test_a_killed_run_leaves_no_worker(mortal, root):
    code = """
import os, time, loky, psutil
from dfarchitect.engine import pool
pool._SECONDS_WORTH_A_POOL, loky.cpu_count = -1, lambda: 2
for pid in pool.parallel_map(lambda _: time.sleep(0.01) or os.getpid(), range(500), 500):
    if pid != os.getpid():
        print("a worker is at work", flush=True)
        psutil.Process().kill()"""
    ended = mortal.code(root, code)
    assert ended.status == -signal.SIGKILL and "a worker is at work" in ended.said
