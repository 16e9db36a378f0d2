"""Requests that wait together are computed together, where that changes no answer."""

import asyncio
import threading

import pytest

from dfarchitect.columns import INTEGER, Column
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.steps import ValueMap
from dfarchitect.errors import UserError
from dfarchitect.service.lane import Lane
from dfarchitect.service.request_steps import RequestSteps
from tests.service.serving import EXAMPLES, REQUEST, answer, prepared
from tests.service.test_find_on_file import DAUGHTER, ROBERT, STRANGER
from tests.workbench import node

LONG_NAMES = node("it", "filter", "request", condition="LENGTH([Name]) > 2")


def all_waiting(job, requests):
    """The answers or errors, and how many rows each pass of the engine had."""
    passes, answer_now = [], job.answer
    job.answer = lambda rows, deadline: passes.append(len(rows)) or answer_now(rows, deadline)

    async def ask():
        lane, queued = Lane(job), threading.Event()
        async with lane.running(None):
            lane._thread.submit(queued.wait, 60)
            asked = asyncio.gather(*map(lane.answer, requests), return_exceptions=True)
            await asyncio.sleep(0)
            queued.set()
            return await asked

    return asyncio.run(ask()), passes


def test_find_on_file_answers_all_that_wait_in_one_pass():
    requests = [[ROBERT], [], [STRANGER, [None] * 8, ROBERT], [[None] * 8], [DAUGHTER]]
    with prepared(EXAMPLES / "web_service_on_file.dfjob") as job:
        alone = list(map(job.answer, requests))
        assert [[one["index"] for one in each.rejected] for each in alone] == [[], [], [1], [0], []]
        assert all_waiting(job, requests) == (alone, [6])


def test_rows_that_are_dropped_or_rejected_go_to_their_own_request(bench):
    requests = [[["Al", "x"], ["Ada", "y"]], [["Bo", "z"]], [["Cyd", None]] * 200, [["Dee", None]]]
    path = bench.job(REQUEST, LONG_NAMES, answer("it"), answer("it.dropped", holds="rejected"))
    with prepared(path) as job:
        alone = list(map(job.answer, requests))
        assert [one["record"]["Name"] for one in alone[1].rejected] == ["Bo"]
        assert all_waiting(job, requests) == (alone, [3, 200, 1])


def test_only_the_request_at_fault_hears_of_an_error(bench):
    with prepared(bench.job(REQUEST, LONG_NAMES, answer("it"))) as job:
        answer_now = job.answer

        def failing(rows, deadline):
            if ["Bad", None] in rows:
                raise UserError(f"Cannot take {rows}")
            return answer_now(rows, deadline)

        job.answer = failing
        [good, bad], passes = all_waiting(job, [[["Ada", None]], [["Bad", None]]])
    assert (good.records, passes) == ([{"Name": "Ada", "Town": None}], [2, 1, 1])
    assert str(bad) == "Cannot take [['Bad', None]]"


@pytest.mark.parametrize(
    "whole",
    [
        node("it", "sort", "request", keys=[{"column": "Name"}]),
        node("it", "standardize", "request", fields=[{"column": "Town", "definition": "date"}]),
        node("it", "lookup", keys=[{"column": "Town", "reference": "Name"}])
        | {"inputs": {"in": "request", "reference": "request"}},
    ],
)
def test_requests_stay_apart_where_one_row_can_change_another(bench, whole):
    with prepared(bench.job(REQUEST, whole, answer("it"))) as job:
        assert all_waiting(job, [[["Ada", None]], [["Bo", None]]])[1] == [1, 1]


def test_few_rows_are_mapped_as_many_are():
    seen = []

    def measure(names, towns):
        seen.append(len(names))
        return [[len(name or "") for name in names], [town and town.split() for town in towns]]

    columns = (Column("Name"), Column("Town"))
    maps = [
        ValueMap(measure, columns, (Column("Length", INTEGER), Column("Words", "VARCHAR[]"))),
        ValueMap(lambda names: [[name and name.upper() for name in names]], columns[:1], (Column("Upper"),)),
    ]
    rows, found = [["a", "b c"], [None, None], ["a", "b c"], ["A", ""], ["None", None]], []
    for kind in (LocalSteps, RequestSteps):
        with kind() as steps:
            table = steps.map_distinct(steps.table_of(columns, rows), maps, "FROM t WHERE Length < 4")
            found.append((table.columns, [row for batch in steps.stream(table) for row in batch.to_pylist()]))
    assert found[0] == found[1] and len(found[0][1]) == 4 and seen == [4, 4]
