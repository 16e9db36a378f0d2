import json

import pytest

from dfarchitect.cli.main import main
from tests.workbench import READ, node

GROUPS = node("groups", "cluster", "read", conditions=[["City"]], keep_ids=True)


def write(source, name="out"):
    return node(name, "text_output", source, path=f"{name}.csv")


@pytest.fixture(autouse=True)
def people(bench):
    bench.file("in.csv", "Name,City\nOren Vask,Dover\nAda Quillon,Reno\n")


def run(bench, until, *nodes):
    report = bench.folder / "report.json"
    status = main(["run", str(bench.job(*nodes)), "--until", until, "--report", str(report)])
    return status, json.loads(report.read_text()) if report.exists() else None


def files(bench):
    return {path.name for path in bench.folder.iterdir()} - {"in.csv", "job.dfjob", "report.json"}


def test_only_what_leads_to_the_node_runs_and_problems_elsewhere_are_ignored(bench, capsys):
    status, report = run(bench, "out", READ, write("read"), write("read", "other"), node("broken", "sort", "read"))
    assert (status, report["until"], [one["id"] for one in report["nodes"]]) == (0, "out", ["read", "out"])
    assert files(bench) == {"out.csv"} and "up to 'out'" in capsys.readouterr().err


def test_an_unknown_or_skipped_node_is_refused(bench, capsys):
    assert run(bench, "raed", READ)[0] == 2 and "Did you mean 'read'?" in capsys.readouterr().err
    assert run(bench, "out", READ | {"disabled": True}, write("read"))[0] == 2
    assert "error: node 'out': It is skipped" in capsys.readouterr().err


def test_no_cluster_id_is_kept_and_none_that_is_not_kept_is_written(bench, capsys):
    nodes = READ, GROUPS, write("groups")
    status, report = run(bench, "groups", *nodes)
    assert (status, report["nodes"][-1]["rows_out"], files(bench)) == (0, 2, set())
    assert run(bench, "out", *nodes)[0] == 2 and "keeps no ids" in capsys.readouterr().err
    assert main(["run", str(bench.job(*nodes))]) == 0
    before = {name: (bench.folder / name).read_bytes() for name in files(bench)}
    bench.file("in.csv", "Name,City\nIlse Brandt,Salem\n")
    assert run(bench, "groups", *nodes)[0] == 0
    assert len(before) == 2 and {name: (bench.folder / name).read_bytes() for name in files(bench)} == before


def test_a_monitor_records_nothing_but_its_breach_still_stops_the_run(bench):
    rule = {"name": "Dover", "condition": "City = 'Dover'", "on_breach": "stop"}
    status, report = run(bench, "out", READ, node("watch", "monitor", "read", rules=[rule]), write("watch"))
    assert (status, report["deliveries"], files(bench)) == (3, [], set())
