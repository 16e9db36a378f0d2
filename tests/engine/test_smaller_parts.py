import duckdb
import pytest

from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.smaller_parts import in_parts_that_fit, in_slices_that_fit
from dfarchitect.engine.steps import Anyhow, ByKey, Paired, Whole
from dfarchitect.engine.table import ROW

ROWS = 20_000
NO_MEMORY = duckdb.OutOfMemoryException("Out of Memory Error: failed to pin block")


@pytest.fixture
def steps():
    with LocalSteps() as steps:
        yield steps


@pytest.fixture
def numbers(steps):
    return steps.step(f"SELECT 3 * range AS {ROW}, range % 500 AS k FROM range({ROWS}) ORDER BY hash(range)")


def fitting(most_rows, query):
    def kernel(connection):
        if connection.sql("SELECT count(*) FROM t").fetchall()[0][0] > most_rows:
            raise NO_MEMORY
        return connection.sql(query)

    return kernel


def test_parts_keep_equal_keys_together_across_inputs(steps, numbers):
    names = steps.step("SELECT range::INTEGER AS key FROM range(500)")
    kernel = fitting(3_000, "SELECT k, count(*) AS n FROM t JOIN names ON k = key GROUP BY k")
    inputs = {"t": ByKey(numbers, ["k"]), "names": ByKey(names, ["key"])}
    for found in steps.collect(kernel, **inputs), steps.collect("FROM t", t=Whole(steps.step(kernel, **inputs))):
        assert found.sort_by("k").to_pydict() == {"k": list(range(500)), "n": [40] * 500}


def test_parts_hold_each_row_and_each_pair_once(steps, numbers):
    found = steps.collect(fitting(6_000, "FROM t"), t=Anyhow(numbers))
    assert sorted(found[ROW].to_pylist()) == list(range(0, 3 * ROWS, 3))
    pairs = steps.step(f"SELECT {ROW} AS one, 0 AS other FROM t", t=Anyhow(numbers))
    assert steps.step(fitting(6_000, "SELECT l_k, r_k FROM t"), t=Paired(pairs, numbers)).rows == ROWS


@pytest.mark.parametrize("given", [Whole, lambda table: ByKey(table, ["k"])], ids=["whole", "one key"])
def test_what_cannot_be_split_still_fails(steps, given):
    with pytest.raises(duckdb.OutOfMemoryException):
        steps.step(fitting(3_000, "FROM t"), t=given(steps.step(f"SELECT 1 AS k FROM range({ROWS})")))


def test_a_stream_goes_on_where_memory_ran_out(steps, numbers):
    def in_order(condition):
        rows = steps.collect(f"FROM t WHERE {condition} ORDER BY {ROW}", t=Whole(numbers))
        for n, batch in enumerate(rows.to_batches(700)):
            if n == 3:
                raise NO_MEMORY
            yield batch

    found = [row for batch in in_slices_that_fit(steps, numbers, in_order) for row in batch[ROW].to_pylist()]
    assert found == list(range(0, 3 * ROWS, 3))


@pytest.mark.parametrize(("place", "is_sliced"), [("range + hash(range) % 150", True), ("hash(range)", False)])
def test_only_rows_that_are_nearly_in_order_are_streamed_in_slices(steps, monkeypatch, place, is_sliced):
    monkeypatch.setattr("dfarchitect.engine.smaller_parts._GROUP_ROWS", 100)
    ids = list(range(-500, 4_500))
    table = steps.step(f"SELECT range AS {ROW} FROM range(-500, 4500) ORDER BY {place}")
    slices = []

    def in_order(condition):
        slices.append(condition)
        return steps.collect(f"FROM t WHERE {condition} ORDER BY {ROW}", t=Whole(table)).to_batches()

    assert [row for batch in in_slices_that_fit(steps, table, in_order) for row in batch[ROW].to_pylist()] == ids
    assert (len(slices) > 1) == is_sliced


def test_wide_rows_of_twice_the_limit_are_numbered_and_streamed_in_order():
    with LocalSteps("100MB") as steps:
        table = steps.step(f"SELECT range AS {ROW}, range AS n, repeat(md5(n::VARCHAR), 30) AS w FROM range(200000)")
        numbered = steps.number(table, "n DESC")
        assert numbered.columns == table.columns
        found = [(row[ROW], row["n"]) for batch in steps.stream(numbered) for row in batch.to_pylist()]
    assert found == [(place + 1, 199_999 - place) for place in range(200_000)]


def test_a_part_of_the_pairs_comes_with_only_the_records_that_it_names(steps, numbers):
    pairs = steps.step(f"SELECT {ROW} AS one, {ROW} + 3 AS other FROM t WHERE {ROW} % 6 = 0", t=Anyhow(numbers))

    def records_of(inputs):
        [count] = steps.collect("SELECT count(*) FROM t", t=Whole(inputs["p"].records))[0].to_pylist()
        if count > ROWS // 3:
            raise NO_MEMORY
        return count

    assert sum(in_parts_that_fit(records_of, {"p": Paired(pairs, numbers)})) == ROWS
