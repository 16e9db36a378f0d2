"""Checks for the blocks that show part of something. A block names its own with `check=NAME`."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

import pytest
import xlsxwriter

import dfarchitect
from dfarchitect.designer.system_check import why_qt_cannot_start
from dfarchitect.node.base import Node
from qkb.domains.sources import Source, source_table
from tests.manual.shell import fits
from tests.manual.snippets import holds
from tests.monitoring.servers import web_server
from tests.workbench import Workbench, node

_DRAFT = "knowledge/domains/draft"


def write(name, text):
    return Workbench(Path.cwd()).file(name, text)


def answer(text, shell):
    """The last command's JSON, with keys left out."""
    assert holds(json.loads(text), json.loads(shell.printed)), shell.printed


def misspelt_column(text, shell):
    write("misspelt.dfjob", Path("shown.dfjob").read_text().replace('"column": "Name"', '"column": "Nmae"'))
    assert shell.run("dfarchitect check misspelt.dfjob") == 2
    assert fits(text, shell.printed), shell.printed


def nightly_messages(text, shell):
    """Of a job whose input had Fax last night, and has Mobile now."""
    assert shell.run("dfarchitect preview cleanse.dfjob suppliers > plain.csv") == 0
    header, *rows = Path("plain.csv").read_text(encoding="utf-8").splitlines()
    for column in ("Fax", "Mobile"):
        write("tonight.csv", "\n".join([f"{header},{column}", *(f"{row}," for row in rows)]))
        assert shell.run("dfarchitect run cleanse.dfjob --set input=tonight.csv") == 0
    assert set(text.splitlines()) <= set(shell.printed.splitlines()), shell.printed


def _monitor(conditions, **settings):
    rules = [{"condition": condition} for condition in conditions]
    write("sales.csv", "Sales,Phone,Order Date\n8200.5,,2025-02-01\n")
    nodes = node("read", "text_input", path="sales.csv"), node("watch", "monitor", "read", rules=rules, **settings)
    job = Workbench(Path.cwd()).job(*nodes, name="sales.dfjob", variables={"yesterday": "2025-02-28"})
    return dfarchitect.run(job)


def monitored_rules(text, _):
    assert [rule.breached for rule in _monitor(text.splitlines()).rules] == [True] * len(text.splitlines())


def webhook(text, _):
    """It has the keys and the types of what a server of our own receives."""

    def shape(value):
        if isinstance(value, dict):
            return {key: shape(member) for key, member in value.items()}
        return [shape(member) for member in value] if isinstance(value, list) else type(value)

    shown = json.loads(text)
    with web_server() as server, pytest.MonkeyPatch.context() as environment:
        environment.setenv("DFARCHITECT_CONNECTION_CHAT", server.url)
        _monitor([shown["breaches"][0]["condition"]], webhook="chat")
    assert shape(shown) == shape(server.calls[0].json)


def _check_draft(name, text, shell):
    write(f"{_DRAFT}/{name}", text)
    assert shell.run("dfarchitect knowledge check knowledge") == 0, shell.printed


def composite_domain(text, shell):
    for domain in tomllib.loads(text)["domains"]:
        write(f"{_DRAFT}/{domain}/domain.toml", "")
    _check_draft("Place/composite.toml", text, shell)


def reference_table(text, shell):
    source = tomllib.loads(text)["source"]
    with xlsxwriter.Workbook(write(f"knowledge/{source['file']}", "")) as book:
        sheet = book.add_worksheet(source["sheet"])
        sheet.write_row(0, 0, [source["column"], *source["synonym_columns"]])
        sheet.write_row(1, 0, ["Gardermoen", "OSL"])
    _check_draft("Airport/domain.toml", text, shell)


def source_entry_point(text, _):
    ((group, entries),) = tomllib.loads(text)["project"]["entry-points"].items()
    write("site/airports-1.dist-info/METADATA", "Name: airports\nVersion: 1\n")
    write("site/airports-1.dist-info/entry_points.txt", f"[{group}]\nairports = {entries['airports']}\n")


def source_module(text, _):
    write("site/my_package/airports.py", text)
    with patch.dict(sys.modules), patch.object(sys, "path", [str(Path("site").resolve()), *sys.path]):
        assert list(source_table(Path("knowledge"), Source(plugin="airports"), None).rows)


def viewer(text, shell):
    """In a process of its own, since it would replace a built-in viewer."""
    if why_qt_cannot_start():
        shell.lacking.add("Qt's libraries")
    else:
        subprocess.run([sys.executable, "-c", text], check=True, timeout=120)


def node_icon(text, _):
    exec(text, {}, members := {})
    ((name, shapes),) = members.items()
    assert hasattr(Node, name) and len(ElementTree.fromstring(f"<svg>{shapes}</svg>"))


def street_ranges(text, shell):
    write("ranges.csv", text)
    assert shell.run("dfarchitect directory import ranges.csv -o ranges.dfdir") == 0
    assert shell.run("dfarchitect directory faults ranges.dfdir > faults.csv") == 0
    assert Path("faults.csv").read_text().splitlines()[1:] == []
