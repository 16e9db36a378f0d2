import csv
import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from dfarchitect.connections import kinds, store
from dfarchitect.designer.plain_text import Button
from dfarchitect.designer.review.cleansing import result
from dfarchitect.designer.review.cleansing.page import TABS
from dfarchitect.errors import UserError
from dfarchitect.memory import decisions
from qkb.domains.draft import DomainDraft
from qkb.domains.model import Composite, Condition, CrossRule, Domain, Value
from tests.designer.studio import answer_next_box, node, wait_until
from tests.designer.test_domain_editor import question
from tests.monitoring.servers import web_server

ROWS = """Id,Team,State
1,Bucsaneers,FL
2,Bucsaneers,FL
3,Bucsaneers,NY
4,Quillon Rovers,FL
5,<i>Kiln</i>,FL
6,Denver Broncos,CO
7,,CO
"""
BUCCANEERS = "Tampa Bay Buccaneers"


def open_page(studio, *between):
    in_tampa = Condition("list", values=(BUCCANEERS,), domain="Team")
    home = CrossRule("Plays in Florida", (in_tampa,), (Condition("list", values=("FL",), domain="State"),))
    with DomainDraft(studio.folder / "ours") as draft:
        draft.put(Domain("Team", values=(Value(BUCCANEERS), Value("Denver Broncos"))))
        draft.put(Domain("State", values=tuple(map(Value, ("FL", "NY", "CO")))))
        draft.put(Composite("Home", ("Team", "State"), rules=(home,)))
        draft.publish()
    (studio.folder / "teams.csv").write_text(ROWS)
    fields = [{"column": name, "domain": name} for name in ("Team", "State")]
    cleanse = node(
        "cleanse", "cleanse", between[-1]["id"] if between else "read", knowledge="ours", fields=fields, key="Id"
    )
    write = node("write", "text_output", "cleanse", path="own.csv")
    studio.open([node("read", "text_input", path="teams.csv"), *between, cleanse, write])
    screen = studio.tab.review.open()
    return settled(wait_until(lambda: screen.page))


def settled(page):
    wait_until(lambda: page.result.settled and not page.records.busy)
    return page


def counts(page, field=0):
    return {status: count for status, count in page.result.groups.tally()[field].items() if count}


def turn_to(page, status):
    page.tabs.setCurrentIndex(list(TABS).index(status))
    return settled(page)


def press(page, key, grid=None):
    grid = grid or page.grid
    grid.window().activateWindow()
    grid.setFocus()
    wait_until(grid.hasFocus)
    QTest.keyClick(grid, key)


def exported(page, fill_in):
    dialog, said = page.ask_for_export(), []
    page.desk.said.connect(said.append)
    fill_in(dialog)
    dialog._export()
    wait_until(lambda: said or dialog.error.text())
    outcome = said[0] if said else dialog.error.text()
    if not said:
        dialog.reject()
    return outcome


@pytest.mark.parametrize("quick_seconds", [0, 1000], ids=["without rerunning", "rerunning"])
def test_values_move_between_the_tabs_at_once_and_undo_brings_them_back(studio, monkeypatch, quick_seconds):
    monkeypatch.setattr(result, "_QUICK_SECONDS", quick_seconds)
    page = open_page(studio)
    assert page.status == "Suggested" and [page.model.text(0, n) for n in range(3)] == ["Bucsaneers", "3", BUCCANEERS]
    press(page, Qt.Key.Key_R)
    assert counts(page) == {"Correct": 2, "New": 2, "Invalid": 3}
    settled(page).desk.undo()
    assert (page.status, page.grid.selected_rows(), counts(page)["Suggested"]) == ("Suggested", [0], 3)
    press(page, Qt.Key.Key_A)
    assert counts(page) == {"Correct": 2, "New": 2, "Corrected": 3}
    assert [one.decision.correction for one in decisions.in_force(page.desk.memory)] == [BUCCANEERS]
    assert ("Invalid" in counts(settled(page), 1)) == bool(quick_seconds) != ("rerun" in page.remark.text())
    assert turn_to(page, "Corrected").records.model.rowCount() == 3
    assert counts(page, 1) == {"Correct": 6, "Invalid": 1}

    turn_to(page, "New").grid.selectAll()
    press(page, Qt.Key.Key_A)
    assert counts(page) == {"Correct": 4, "Corrected": 3} and len(page.desk.done) == 2
    turn_to(page, "Correct").search.setText("kiln")
    press(page, Qt.Key.Key_Delete)
    assert counts(page) == {"Correct": 3, "Corrected": 3, "New": 1}


def test_one_record_is_retyped_and_its_decision_is_changed_through_its_group(studio):
    page = open_page(studio)
    page.records.grid.go_to(2)
    press(page, Qt.Key.Key_T, page.records.grid)
    question(page).findChild(QLineEdit).setText("New York Giants")
    question(page).accept()
    assert page.records.model.text(2, 0) == "Corrected → New York Giants"
    assert counts(settled(page)) == {"Correct": 2, "New": 2, "Suggested": 2, "Corrected": 1}
    assert turn_to(page, "Corrected").records.model.text(0, 1) == "3"
    press(page, Qt.Key.Key_A)
    assert settled(page).model.text(0, 2) == "New York Giants"
    press(page, Qt.Key.Key_R)
    assert counts(settled(page)) == {"Correct": 2, "New": 2, "Suggested": 2, "Invalid": 1}
    assert [(one.decision.record_1, one.decision.verdict) for one in page.desk.in_force] == [("3", "rejected")]


def test_a_decision_that_cannot_be_kept_is_not_shown_as_made(studio, monkeypatch):
    def refuse(*_):
        raise UserError("The disk is full.")

    page = open_page(studio)
    monkeypatch.setattr(decisions, "decide", refuse)
    told = answer_next_box(Button.Ok)
    page.deciding.approve()
    assert "The disk is full." in told[0] and counts(page)["Suggested"] == 3 and page.model.rowCount() == 1


def test_export_applies_the_decisions_keeps_the_invalid_records_and_spares_the_source(studio):
    def to_table(dialog):
        dialog.data_only.click()
        dialog.kind.setCurrentIndex(dialog.kind.findData("sqlite"))

    page = open_page(studio)
    page.deciding.approve()
    assert exported(page, to_table) == (
        "Exported 6 records to the table cleansed and 1 record to the table cleansed_invalid."
    )
    with closing(sqlite3.connect(studio.folder / "job_result.sqlite")) as database:
        assert database.execute("SELECT * FROM cleansed LIMIT 1").fetchall() == [("1", BUCCANEERS, "FL")]
        assert database.execute("SELECT Id FROM cleansed_invalid").fetchall() == [("3",)]
    assert "exists" in exported(page, to_table)

    assert exported(page, lambda dialog: dialog.path.setText("${x}.csv")) == "Exported 7 records to ${x}.csv."
    with (studio.folder / "${x}.csv").open() as file:
        assert next(csv.DictReader(file))["Team_Status"] == "Corrected"

    answer_next_box(Button.Yes)
    assert "Exported" not in exported(page, lambda dialog: dialog.path.setText("teams.csv"))
    assert (studio.folder / "teams.csv").read_text() == ROWS and not (studio.folder / "own.csv").exists()


def test_export_writes_to_a_named_connection(studio):
    sqlite3.connect(path := studio.folder / "shop.db").close()
    store.save("shop", kinds.Database(kind="sqlite", database=str(path)))
    page = open_page(studio)
    said = exported(page, lambda dialog: dialog.kind.setCurrentIndex(dialog.kind.findData("connection shop")))
    assert said == "Exported 7 records to the table cleansed."
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("SELECT Team_Status FROM cleansed WHERE Id = '6'").fetchall() == [("Correct",)]


@pytest.mark.parametrize(("on_breach", "outcome"), [("alert", "Exported 7 records"), ("stop", "Breached: Florida")])
def test_export_sends_no_alert_and_records_no_history(studio, on_breach, outcome):
    rule = {"name": "Florida", "condition": "[State] = 'FL'", "on_breach": on_breach}
    with web_server() as hook:
        store.save("chat", kinds.webhook_at(hook.url)[0])
        page = open_page(studio, node("watch", "monitor", "read", rules=[rule], webhook="chat"))
        assert outcome in exported(page, lambda dialog: None)
        assert hook.calls == []
    assert not list(studio.folder.glob("*.sqlite"))


def test_teaching_waits_for_the_editor_who_holds_the_draft(studio, monkeypatch):
    page, told = open_page(studio), []
    monkeypatch.setattr("dfarchitect.designer.review.cleansing.teaching.ask", lambda _, text: told.append(text))
    page.deciding.approve()
    with DomainDraft(studio.folder / "ours"):
        page.teach.click()
    assert told[0].startswith("Nothing was taught.") and "is held by" in told[0]
    page.teach.click()
    taught = DomainDraft(studio.folder / "ours").contents.domain("Team").find("Bucsaneers")
    assert taught == Value("Bucsaneers", "error", BUCCANEERS) and len(told) == 1
