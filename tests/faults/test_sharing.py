import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import dfarchitect
from dfarchitect.engine.cache import Cache
from dfarchitect.engine.executor import Options
from dfarchitect.engine.run import run_plan
from dfarchitect.scratch import Scratch
from dfarchitect.staging import Staging, write_whole
from dfarchitect.undoing import undo_and_clear
from qkb import claims
from tests.workbench import READ, node

CLUSTER = node("it", "cluster", "read", conditions=[["name"]])


@pytest.fixture
def job(bench):
    bench.table([["name"], ["Ada"], ["Oren"], ["Ada"]])
    return READ, CLUSTER, node("write", "text_output", "it", path="out.csv")


def left_by_a_dead_run(folder):
    claim = claims.Claim.new(folder)
    (left := folder / f"dfarchitect-{claim.token}").mkdir()
    claim.abandon()
    return left


def test_clearing_spares_what_is_live_and_what_only_looks_like_ours(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    alike = [tmp_path / name for name in ("dfarchitect-notes", f"dfarchitect-{'0' * 20}", ".out.csv.1234abcd.old")]
    for path in alike:
        path.write_text("mine")
    with Scratch() as live, Staging() as staging:
        staging.stage(tmp_path / "out.csv").write_text("slow")
        dead = left_by_a_dead_run(tmp_path)
        with Scratch():
            write_whole(tmp_path / "out.csv", "quick")
        assert live.exists() and not dead.exists()
        staging.commit()
    assert set(tmp_path.iterdir()) == {*alike, tmp_path / "out.csv"} and (tmp_path / "out.csv").read_text() == "slow"


@pytest.mark.skipif(os.name != "posix", reason="needs user ids")
def test_another_users_leftovers_stay(tmp_path, monkeypatch):
    left, stranger = left_by_a_dead_run(tmp_path), os.geteuid() + 1
    monkeypatch.setattr(os, "geteuid", lambda: stranger)
    undo_and_clear(tmp_path)
    assert left.exists()


def test_another_machines_leftovers_stay_until_they_are_old(tmp_path, monkeypatch):
    left = left_by_a_dead_run(tmp_path)
    monkeypatch.setattr(claims, "_MACHINE", "elsewhere")
    undo_and_clear(tmp_path)
    assert left.exists()
    os.utime(next(tmp_path.glob("*.lock")), (0, 0))
    undo_and_clear(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("part", ["manifest", "0.parquet"])
@pytest.mark.parametrize("harm", ["cut", "flipped", "gone"])
def test_a_damaged_cache_entry_is_recomputed_and_kept_again(bench, job, part, harm):
    bench.run(*job, cache=True)
    expected = (bench.folder / "out.csv").read_bytes()
    for file in Cache().folder.glob(f"*/{part}"):
        data = bytearray(file.read_bytes())
        # In the manifest, a count of rows: it is still good JSON with one bit changed.
        middle = data.index(b'"rows_in":') + 10 if part == "manifest" else len(data) // 2
        data[middle] ^= 1
        file.unlink() if harm == "gone" else file.write_bytes(data[:middle] if harm == "cut" else data)
    for cached in ([], ["read", "it"]):
        assert [one.id for one in bench.run(*job, cache=True).nodes if one.cached] == cached
        assert (bench.folder / "out.csv").read_bytes() == expected


def test_a_run_keeps_the_results_that_another_clears_from_the_cache(bench, job):
    bench.run(*job, cache=True)
    expected = (bench.folder / "out.csv").read_bytes()

    def clear(progress):
        if (progress.node, progress.state) == ("it", "done"):
            Cache().clear()

    report = run_plan(bench.plan(*job), Options(cache=Cache(), listener=clear))
    assert report.node("it").cached and Cache().size() == 0
    assert (bench.folder / "out.csv").read_bytes() == expected


def test_runs_at_once_share_a_cache_that_is_too_small_for_them(bench, job):
    bench.run(*job, cache=True)
    expected, small = (bench.folder / "out.csv").read_bytes(), Cache(max_bytes=Cache().size() - 1)
    plans = [bench.plan(*job[:2], node("write", "text_output", "it", path=f"out{n}.csv")) for n in range(12)]
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda plan: run_plan(plan, Options(cache=small)), plans))
    assert [file.read_bytes() for file in bench.folder.glob("out*.csv")] == [expected] * 13


def test_a_cache_without_hard_links_still_works(bench, job, monkeypatch):
    def refuse(*_):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    bench.run(*job, cache=True)
    assert bench.run(*job, cache=True).node("it").cached


def test_ids_stay_used_when_an_output_cannot_be_replaced(bench, job, monkeypatch):
    keeping = (READ, node("it", "cluster", "read", conditions=[["name"]], keep_ids=True), job[2])
    with (
        monkeypatch.context() as patch,
        pytest.raises(dfarchitect.RunError, match=r"too late .* 'job\.memory\.sqlite'"),
    ):
        patch.setattr(Path, "replace", lambda path, _: shutil.copyfile(path, bench.folder))
        bench.run(*keeping)
    bench.table([["name"], ["Wren"], ["Oren"]])
    bench.run(*keeping)
    assert (bench.folder / "out.csv").read_text().split()[1:] == ["Wren,3,1", "Oren,2,1"]
