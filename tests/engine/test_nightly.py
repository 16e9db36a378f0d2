import csv
import json
import sqlite3
from contextlib import closing
from datetime import date, timedelta

import pytest

import dfarchitect
from dfarchitect.cli.main import main
from dfarchitect.examples import copy_examples
from dfarchitect.job import variables
from tests.workbench import READ, node

WRITE = node("write", "text_output", "read", path="out.csv")
ROWS = [["Name", "Fax"], ["Ada", "12"]]
CHANGED = [["Mobile", "NAME"], ["34", "Ada"]]


def changes(report):
    return [(change.node, change.new, change.vanished) for change in report.column_changes]


def test_the_run_date_is_one_day_for_a_job_and_those_that_it_embeds(bench, monkeypatch):
    days = (date(2025, 3, 31) + timedelta(n) for n in range(9))
    monkeypatch.setattr(variables, "date", type("Passing", (date,), {"today": lambda: next(days)}))
    bench.table(ROWS)
    dated = node("write", "text_output", "read", path="inner_${run_date}.csv")
    bench.job(READ, dated, name="inner.dfjob", variables={"run_date": "2000-01-01"})
    outer = node("write", "text_output", "read", path="outer_${run_date}.csv")
    report = bench.run(READ, outer, node("inner", "embedded_job", path="inner.dfjob"))
    assert report.variables == {"run_date": "2025-03-31"}
    assert sorted(path.name for path in bench.folder.glob("*_*.csv")) == [
        "inner_2025-03-31.csv",
        "outer_2025-03-31.csv",
    ]


def test_the_report_can_be_named_by_the_run_date(bench):
    bench.table(ROWS)
    job, report = str(bench.job(READ)), str(bench.folder / "report_${run_date}.json")
    assert main(["run", job, "--set", "run_date=2024-02-29", "--report", report]) == 0
    assert [path.name for path in bench.folder.glob("report*")] == ["report_2024-02-29.json"]


def test_the_run_date_can_be_set_to_a_date_only(bench, capsys):
    bench.table(ROWS)
    job = str(bench.job(READ, node("write", "text_output", "read", path="${run_date}/out.csv")))
    assert main(["check", job]) == 0
    assert main(["run", job, "--set", "run_date=2024-02-29"]) == 0
    assert (bench.folder / "2024-02-29/out.csv").exists()
    for wrong in ("2025-02-29", "20240229", "yesterday"):
        assert main(["check", job, "--set", f"run_date={wrong}"]) == 2
        assert f"must be a date written like 2025-03-31, not '{wrong}'" in capsys.readouterr().err


def test_changed_columns_are_told_once_and_kept_away_from_the_job(bench):
    bench.table(ROWS)
    assert changes(bench.run(READ, WRITE)) == []
    assert main(["cache", "--clear"]) == 0
    bench.table(CHANGED)
    assert changes(bench.run(READ, WRITE)) == [("read", ["Mobile"], ["Fax"])]
    renaming = node("read", "text_input", path="in.csv", fields=[{"column": "Mobile", "name": "Phone"}])
    assert changes(bench.run(renaming, WRITE)) == []
    assert sorted(path.name for path in bench.folder.iterdir()) == ["in.csv", "job.dfjob", "out.csv"]


@pytest.mark.parametrize(
    ("nodes", "last_row", "status"),
    [
        ([READ, node("sort", "sort", "read", keys=[{"column": "Fax"}])], [], 2),
        ([node("read", "text_input", path="in.csv", fields=[{"column": "Fax"}])], [], 2),
        ([READ], [["too", "many", "cells"]], 1),
    ],
)
def test_a_run_that_fails_names_the_vanished_column_every_night(bench, capsys, nodes, last_row, status):
    bench.table(ROWS)
    command = ["run", str(bench.job(*nodes, WRITE)), "--quiet", "--report", str(bench.folder / "report.json")]
    assert main(command) == 0
    bench.table([*CHANGED, ["56", "Oren"], *last_row])
    for _ in range(2):
        assert main(command) == status
        assert "has 1 vanished column ('Fax') and 1 new column ('Mobile')." in capsys.readouterr().err
        report = json.loads((bench.folder / "report.json").read_text())
        assert report["status"] == "failed"
        assert report["column_changes"] == [{"node": "read", "new": ["Mobile"], "vanished": ["Fax"]}]


def test_a_database_inside_an_embedded_job_is_compared_too(bench):
    bench.job(node("read", "database_input", path="shop.sqlite", table="people"), WRITE, name="inner.dfjob")
    found = []
    for statement in ("CREATE TABLE people AS SELECT 'Ada' AS Name", "ALTER TABLE people ADD Mobile TEXT"):
        with closing(sqlite3.connect(bench.folder / "shop.sqlite")) as database:
            database.execute(statement)
        found += changes(bench.run(node("inner", "embedded_job", path="inner.dfjob")))
    assert found == [("inner/read", ["Mobile"], [])]


@pytest.mark.parametrize("content", ["{", '{"format": 2, "job": "", "columns": {"read": ["Other"]}}'])
def test_a_record_of_columns_that_cannot_be_read_starts_afresh(bench, monkeypatch, content):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_: bench.folder / "data")
    bench.table(ROWS)
    bench.run(READ, WRITE)
    [kept] = bench.folder.glob("data/input-columns/*.json")
    kept.write_text(content)
    assert changes(bench.run(READ, WRITE)) == []
    assert json.loads(kept.read_text())["columns"] == {"read": ["Name", "Fax"]}


def test_suggested_values_wait_also_when_the_result_is_cached(tmp_path, capsys):
    copy_examples(tmp_path)
    for _ in range(2):
        assert main(["run", str(tmp_path / "cleanse.dfjob"), "--cache"]) == 0
        with (tmp_path / "output/cleansed_suppliers.csv").open(encoding="utf-8") as file:
            cells = [cell for row in csv.DictReader(file) for name, cell in row.items() if name.endswith("_Status")]
        assert f"node 'cleanse': Waiting for review: {cells.count('Suggested')} suggested" in capsys.readouterr().err


def test_clerical_pairs_wait(bench):
    copy_examples(bench.folder)
    fields = [{"column": "Name", "holds": "full_name"}, {"column": "Address", "holds": "address"}]
    cutoffs = {"match_cutoff": 0.999999, "review_cutoff": 0.01}
    read = node("read", "text_input", path="data/customers.csv")
    match = node("match", "probabilistic_match", "read", fields=fields, key_column="Account", **cutoffs)
    job = bench.job(read, match, node("write", "text_output", "match.review", path="review.csv"))
    report = dfarchitect.run(job)
    waiting = {"node": "match", "kind": "clerical_pairs", "count": report.node("write").rows_out}
    assert json.loads(report.to_json())["reviews"] == [waiting]
