"""A service that runs past midnight."""

from datetime import date

import pytest

from dfarchitect.job import variables
from dfarchitect.service import lane
from tests.service.serving import REQUEST, answer, call, prepared, serving
from tests.workbench import node

ADA = {"Name": "Ada"}


@pytest.fixture
def today(monkeypatch):
    day = [date(2025, 3, 31)]
    monkeypatch.setattr(variables, "date", type("Passing", (date,), {"today": lambda: day[0]}))
    return day


def stamped(source):
    return node("stamp", "expression", source, columns=[{"name": "Day", "expression": "'${run_date}'"}])


@pytest.mark.parametrize("case", ["plain", "embedded", "pinned"])
def test_each_request_sees_the_current_date_unless_it_is_set(bench, today, case):
    inner = [node("in", "job_input"), stamped("in"), node("out", "job_output", "stamp")]
    bench.job(*inner, name="inner.dfjob")
    stamp = node("stamp", "embedded_job", "request", path="inner.dfjob") if case == "embedded" else stamped("request")
    path = bench.job(REQUEST, stamp, answer("stamp"), variables={"run_date": "2020-01-01"} if case == "pinned" else {})
    with prepared(path) as job, serving(job) as port:
        for day in ("2025-03-31", "2025-04-01", "2025-04-05"):
            today[0] = date.fromisoformat(day)
            assert call(port, ADA)[1]["records"][0]["Day"] == ("2020-01-01" if case == "pinned" else day)


def test_a_job_that_does_not_use_the_date_is_not_prepared_again(bench, today):
    with prepared(bench.job(REQUEST, answer("request"))) as job:
        today[0] = date(2025, 4, 1)
        assert not job.part.is_outdated()


def test_requests_are_refused_until_the_new_days_file_is_there(bench, today, monkeypatch, caplog):
    monkeypatch.setattr(lane, "_SECONDS_BETWEEN_TRIES", 0)
    (bench.folder / "2025-03-31.csv").write_text("Name,Tier\nAda,gold\n")
    file = node("file", "text_input", path="${run_date}.csv", header_row=1)
    look = node("look", "lookup", keys=[{"column": "Name", "reference": "Name"}])
    path = bench.job(REQUEST, file, look | {"inputs": {"in": "request", "reference": "file"}}, answer("look"))
    with prepared(path) as job, serving(job) as port:
        assert call(port, ADA)[1]["records"][0]["Tier"] == "gold"
        today[0] = date(2025, 4, 1)
        assert call(port, ADA)[0] == call(port, path="/health", method="GET")[0] == 503
        assert "2025-04-01.csv does not exist" in caplog.text
        (bench.folder / "2025-04-01.csv").write_text("Name,Tier\nAda,silver\n")
        assert call(port, ADA)[1]["records"][0]["Tier"] == "silver"
        assert call(port, path="/health", method="GET")[0] == 200
