import os
import threading
import time
from functools import partial

import pyarrow as pa
import pytest

import qkb
from dfarchitect.columns import INTEGER, Column
from dfarchitect.engine.cluster import tasks
from dfarchitect.engine.cluster.dispatch import Dispatch
from dfarchitect.engine.cluster.spread import Sizes
from dfarchitect.engine.control import Cancellation, CancelledError
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.steps import Anyhow, ByKey, Paired, ValueMap, Whole
from dfarchitect.engine.table import ROW
from dfarchitect.errors import JobError, SettingError
from tests.cluster.workers import SHUFFLED, SPLIT, ask_workers, kill_the_fullest_worker, on_cluster

TYPED = [
    "170141183460469231731687303715884105727::HUGEINT - n",
    "18446744073709551615::UBIGINT",
    "(n / 8)::DECIMAL(38, 10)",
    "CASE WHEN n = 3 THEN 'nan'::DOUBLE WHEN n > 4 THEN n END",
    "n % 2 = 0",
    "INTERVAL 4000000 HOUR",
    "'12:00:00+02'::TIMETZ",
    "'2020-02-03 04:05:06+01'::TIMESTAMPTZ",
    "'infinity'::DATE",
    "'b'::ENUM('b', 'a')",
    "{'big': n::HUGEINT, 'words': ['x', NULL]}",
    "MAP {n: [true]}",
    "'\\x00\\xff'::BLOB",
    "NULL",
]


def numbers(steps, count=12):
    return steps.table_of((Column("n", INTEGER), Column("word")), [(n, "abc"[n % 3]) for n in range(count)])


def rows(steps, table, select="*"):
    return [row for batch in steps.stream(table, select) for row in batch.to_pylist()]


def alike(work, sizes=SHUFFLED):
    with LocalSteps() as local, on_cluster(sizes) as steps:
        expected = work(local)
        assert work(steps) == expected
    return expected


def test_types_survive_a_shuffle_with_empty_partitions():
    def work(steps):
        cells = ", ".join(f'{cell} AS "it\'s ""{n}"""' for n, cell in enumerate(TYPED))
        typed = steps.step(f"SELECT {ROW}, 1 AS one, {cells} FROM t", t=Anyhow(numbers(steps)))
        moved = steps.step("FROM t", t=ByKey(typed, ["one"]))
        return moved.columns, rows(steps, moved, "CAST(COLUMNS(*) AS VARCHAR)")

    assert len(alike(work)[1]) == 12


def test_equal_keys_of_different_types_meet():
    def work(steps):
        table = Anyhow(numbers(steps))
        narrow, wide = (steps.step(f"SELECT (-n)::{kind} AS k FROM t", t=table) for kind in ("TINYINT", "DOUBLE"))
        return len(steps.collect("FROM a JOIN b USING (k)", a=ByKey(narrow, ["k"]), b=ByKey(wide, ["k"])))

    assert alike(work) == 12


@pytest.mark.parametrize("sizes", [SPLIT, SHUFFLED], ids=["copied", "shuffled"])
def test_each_key_reaches_exactly_one_part(sizes):
    with on_cluster(sizes) as steps:
        keyed = ByKey(steps.step("SELECT n % 20 AS k FROM t", t=Anyhow(numbers(steps, 100))), ["k"])
        assert 0 < max(steps.collect("SELECT count(*) FROM t", t=keyed)[0].to_pylist()) < 100
        assert steps.collect("SELECT count(*) FROM t GROUP BY k", t=keyed)[0].to_pylist() == [5] * 20


@pytest.mark.parametrize(
    ("other", "how", "shuffles"),
    [
        (f"SELECT range AS {ROW}, range AS m FROM range(-3, 40, 2)", Whole, 0),
        (f"SELECT 31 - {ROW} AS {ROW}, n AS m FROM t WHERE n % 4 > 0", Anyhow, 0),
        (f"SELECT {ROW}, n AS m FROM t LIMIT 0", Anyhow, 0),
        (f"SELECT n * 7 % 30 AS {ROW}, n AS m FROM t", Anyhow, 1),
        (f"SELECT nullif({ROW}, 5) AS {ROW}, n AS m FROM t", Anyhow, 1),
    ],
    ids=["one partition", "reversed", "empty", "overlapping", "an id missing"],
)
def test_rows_that_lie_in_ranges_are_joined_and_sorted_without_a_shuffle(other, how, shuffles, monkeypatch):
    def work(steps):
        table = numbers(steps, 30)
        sides = {"t": ByKey(table, [ROW]), "o": ByKey(steps.step(other, t=how(table)), [ROW])}
        everything = steps.collect(f"SELECT n, m FROM t FULL JOIN o USING ({ROW})", **sides).to_pylist()
        return sorted(map(str, everything)), rows(steps, table)

    shuffle, made = Dispatch.shuffle, []
    monkeypatch.setattr(Dispatch, "shuffle", lambda *arguments: made.append(1) or shuffle(*arguments))
    assert len(alike(work)[0]) >= 30
    assert len(made) == shuffles


def test_numbering_follows_any_order():
    def work(steps):
        return rows(steps, steps.number(numbers(steps, 1000), "word DESC, CASE WHEN n % 7 > 0 THEN n % 5 END, -t.n"))

    assert [row[ROW] for row in alike(work)] == list(range(1, 1001))


def test_overlapping_partitions_are_streamed_in_order():
    def work(steps):
        return rows(steps, steps.step("FROM t", t=ByKey(numbers(steps, 50), ["n"])))

    assert [row["n"] for row in alike(work)] == list(range(50))


def test_a_table_in_several_partitions_that_is_too_small_for_a_shuffle_is_still_sorted_as_one():
    with on_cluster(Sizes(least_rows=1)) as steps:
        steps._sizes = SPLIT  # Only for loading.
        numbered = steps.number(table := numbers(steps), "n DESC")
        assert len(steps.collect("SELECT count(*) FROM t", t=Anyhow(table))) == 2
        assert [(row[ROW], row["n"]) for row in rows(steps, numbered)] == [(n + 1, 11 - n) for n in range(12)]


@pytest.mark.parametrize("sizes", [SPLIT, SHUFFLED], ids=["copied", "shuffled"])
def test_pairs_and_look_ups_find_their_rows(sizes):
    def work(steps):
        upper = ValueMap(lambda words: [[word.upper() for word in words]], (Column("word"),), (Column("upper"),))
        table = steps.map_distinct(numbers(steps), [upper])
        pairs = steps.step(f"SELECT {ROW}, {ROW} AS one, 13 - {ROW} AS other FROM t", t=Anyhow(table))
        return rows(steps, steps.step(f"SELECT {ROW}, l_upper || r_word AS both FROM p", p=Paired(pairs, table)))

    assert [row["both"] for row in alike(work, sizes)] == ["Ac", "Bb", "Ca"] * 4


def test_a_large_look_up_does_not_multiply_rows_that_share_an_id():
    def work(steps):
        long = steps.step(f"SELECT {ROW}, unnest([word, word || '2']) AS word FROM t", t=Anyhow(numbers(steps)))
        upper = ValueMap(lambda words: [[word.upper() for word in words]], (Column("word"),), (Column("upper"),))
        return sorted((row["word"], row["upper"]) for row in rows(steps, steps.map_distinct(long, [upper])))

    assert alike(work, SHUFFLED) == sorted([(word, word.upper()) for word in ("a", "a2", "b", "b2", "c", "c2")] * 4)


def test_python_work_runs_on_the_workers_once_for_each_value():
    seen = ValueMap(
        lambda words: [[f"{os.getpid()} {os.urandom(8)}" for _ in words]], (Column("word"),), (Column("seen"),)
    )
    with on_cluster() as steps:
        found = {row["seen"] for row in rows(steps, steps.map_distinct(numbers(steps), [seen]))}
    assert len(found) == 3
    assert {int(text.split()[0]) for text in found} <= set(ask_workers(os.getpid))


def test_a_small_table_is_one_task_and_a_large_one_several():
    with on_cluster(Sizes()) as steps:
        small, large = (steps.step(f"SELECT range AS n FROM range({size})") for size in (1000, 7_000_000))
        assert len(steps.collect("SELECT count(*) FROM t", t=ByKey(small, ["n"]))) == 1
        parts = steps.collect("SELECT count(*) FROM t", t=Anyhow(large))[0].to_pylist()
    assert len(parts) >= 2 and sum(parts) == 7_000_000


def test_a_large_source_is_sent_again_after_its_worker_dies():
    with on_cluster() as steps:
        ids = pa.array(range(100_000))
        table = steps.load((Column("n", INTEGER),), [pa.table({ROW: ids, "n": ids})])
        moved = steps.step("FROM t", t=ByKey(table, ["n"]))
        kill_the_fullest_worker()
        assert steps.collect("SELECT sum(n)::BIGINT FROM t", t=Whole(moved))[0].to_pylist() == [sum(range(100_000))]


def test_workers_get_copies_of_files_which_go_with_the_run(bench):
    def read(folder, file, words):
        return [[f"{qkb.load(knowledge=folder).version} {file.read_text()}"] * len(words), [str(file)] * len(words)]

    folder = bench.file("own/schemes/pets.csv", "value,standard\nkitten,cat\n").parents[1]
    work = partial(read, folder, bench.file("towns.txt", "Fernby"))
    with on_cluster() as steps:
        mapped = steps.map_distinct(numbers(steps), [ValueMap(work, (Column("word"),), (Column("a"), Column("b")))])
        found = rows(steps, mapped)
    assert {row["a"] for row in found} == {f"{qkb.load(knowledge=folder).version} Fernby"}
    assert not any(os.path.exists(row["b"]) for row in found)  # noqa: PTH110


def test_an_error_arrives_as_it_was_raised():
    def refuse(_):
        raise SettingError(("fields", 0), "Not this one.")

    with on_cluster() as steps, pytest.raises(SettingError, match="Not this one") as raised:
        steps.map_distinct(numbers(steps), [ValueMap(refuse, (Column("word"),), (Column("never"),))])
    assert raised.value.setting == ("fields", 0)


def test_cancelling_stops_the_workers_queries():
    def busy():
        return sum(ask_workers(lambda dask_worker: len(dask_worker.active_threads)))

    def cancel_once_busy():
        try:
            while not busy():
                time.sleep(0.05)
        finally:
            cancellation.cancel()

    cancellation = Cancellation()
    with on_cluster(cancellation=cancellation) as steps, pytest.raises(CancelledError):
        threading.Thread(target=cancel_once_busy, daemon=True).start()
        steps.step("SELECT max(hash(range)) FROM range(10000000000000)")
    deadline = time.monotonic() + 60
    while busy():
        assert time.monotonic() < deadline


def test_workers_with_another_version_are_refused(monkeypatch):
    from dfarchitect.engine.cluster import connecting

    monkeypatch.setattr(connecting, "versions", lambda: {**tasks.versions(), "DF Architect": "0.0.1"})
    with pytest.raises(JobError, match=r"of DF Architect, and this computer has 0\.0\.1"):
        on_cluster()
