import psutil
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from dfarchitect.designer.plain_text import Button
from dfarchitect.designer.review.match.differences import differing
from dfarchitect.examples import copy_examples
from dfarchitect.job import file
from dfarchitect.job.model import Job
from dfarchitect.review.match_review import MatchReview
from tests.designer.reviewing import CUSTOMERS, Reviewer, customers_job, decided
from tests.designer.studio import LEFT, answer_next_box, node, wait_until


@pytest.fixture
def reviewer(studio):
    studio.open(customers_job(studio.folder))
    return Reviewer(studio)


def example(studio, name):
    copy_examples(studio.folder)
    studio.load(studio.folder / f"{name}.dfjob")
    return Reviewer(studio)


def test_each_decision_shows_at_once_moves_on_and_holds_in_the_rerun(reviewer):
    assert reviewer.shown() == ["1", "2", "3"]
    reviewer.press("Right", "Right", "S")
    assert reviewer.shown() == ["4", "5"]
    reviewer.press("R", "Right", "V")
    assert reviewer.states() == ["Split", "Rejected", "Survivor chosen"]
    assert reviewer.tags() == ["", "★ Survivor"]
    reviewer.press("Home")
    assert reviewer.tags() == ["", "", "Split off"]
    assert reviewer.page.case_view.verdict.text().startswith(f"Split by {reviewer.screen.desk.in_force[0].who}, 2")
    assert reviewer.screen.outdated.isHidden()
    reviewer.rerun()
    assert reviewer.clusters() == [["1", "2"], ["6", "7"]]

    reviewer.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y")
    assert reviewer.decided() == [("different", "1", "3"), ("different", "2", "3")]
    reviewer.press("Ctrl+Z")
    reviewer.rerun()
    reviewer.press("Home", "Space", "Right", "Space")
    assert reviewer.tags() == ["Marked", "Marked", ""]
    reviewer.press("S", "Ctrl+Z")
    assert (reviewer.shown(), reviewer.states()) == (["1", "2", "3"], ["", "", ""])  # Undo goes back to the case.
    reviewer.press("Ctrl+Y")
    assert reviewer.decided() == [("different", "1", "3"), ("different", "2", "3"), ("same", "1", "2")]

    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier, "a", True)
    QApplication.sendEvent(reviewer.page.lists.view, held)
    assert len(reviewer.decided()) == 3


def test_any_two_records_are_explained_and_merged_without_what_was_split_off(reviewer):
    reviewer.press("Right", "Right", "S", "Home", "P")
    reviewer.search("machado 301")
    reviewer.settle()
    assert (reviewer.shown(), reviewer.tags()) == (["1", "8"], ["Picked", ""])
    assert [(mark.label, mark.figure) for mark in reviewer.page.why.chart.marks] == [("Phone", "no")]
    assert reviewer.page.why.outcome.text() == "No condition holds."
    reviewer.press("M")
    assert (reviewer.shown(), reviewer.tags()) == (["8", "1", "2"], ["", "Merged", "Merged"])

    reviewer.press("P", "2", "Right", "Right")
    refusal = answer_next_box(Button.Ok)
    reviewer.press("A")  # 8 is now the same as 1, which is kept from 3.
    assert "keep these two apart" in refusal[0]
    reviewer.settle()
    reviewer.rerun()
    assert reviewer.clusters() == [["1", "2", "8"], ["4", "5"], ["6", "7"]]


def test_a_review_s_files_stay_until_its_last_pair_is_explained(reviewer):
    worker, folder = reviewer.studio.tab.engine_worker, reviewer.page.sitting.review.files.folder
    process = psutil.Process(worker.pid)
    process.suspend()
    try:
        reviewer.press("Down")
        wait_until(lambda: worker.tickets)
        reviewer.screen.close()
        assert (folder / "why.sql").exists()
    finally:
        process.resume()
    wait_until(lambda: worker.idle)
    assert not folder.exists()


def test_changed_records_reopen_and_faulty_keys_are_told(reviewer):
    reviewer.press("Down", "R")
    changed = CUSTOMERS.replace("&Brandt,200", "&Brandt,201") + "8,Kit Ames,900\n,Lou Ames,901\n"
    (reviewer.studio.folder / "customers.csv").write_text(changed)
    reviewer.studio.tab.checker.check()
    wait_until(reviewer.screen.outdated.isVisible)
    reviewer.rerun()
    notes = reviewer.page.notes.text()
    assert ("missing in 1 row" in notes, "repeated in 2 rows" in notes, "1 decision reopened" in notes) == (True,) * 3
    reviewer.press("1")
    assert (reviewer.shown(), reviewer.states()) == (["4", "5"], ["Reopened"])
    assert reviewer.page.case_view.verdict.text().startswith("Changed since it was rejected by ")
    reviewer.press("A")
    assert reviewer.states() == ["Accepted"]
    reviewer.rerun()
    assert ["4", "5"] in reviewer.clusters()
    assert reviewer.states() == []


def test_markup_in_records_stays_text(reviewer):
    reviewer.press("Down", "Right", "P", "Up", "R", "Ctrl+D")
    assert "<b>Ilse</b> &Brandt" in reviewer.screen.statusBar().currentMessage()
    assert "&lt;b&gt;Ilse" in reviewer.screen.undo.toolTip()
    model = reviewer.screen.decisions.model
    assert model.index(0, 2).data() == "Id 5: 200, <b>Ilse</b> &Brandt"
    assert "<b>" not in model.index(0, 2).data(Qt.ItemDataRole.ToolTipRole)
    assert {label.textFormat() for label in reviewer.screen.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_a_cut_off_is_dragged_as_an_edit_that_can_be_undone(studio):
    reviewer = example(studio, "mailing")
    panel, before = reviewer.page.overview.cutoffs, reviewer.clusters()
    chart, why = panel.chart, reviewer.page.why.why
    assert sum(mark.size for mark in reviewer.page.why.chart.marks) == pytest.approx(why.total, abs=0.1)
    assert chart.pair == why.total
    start, end = (QPoint(round(chart.x_of(weight)), 60) for weight in (chart.cutoffs["match"], why.total + 0.5))
    QTest.mousePress(chart, LEFT, pos=start)
    QTest.mouseMove(chart, end)
    assert "fewer pair" in panel.effect.text()
    assert not studio.document.modified
    QTest.mouseRelease(chart, LEFT, pos=end)
    assert studio.job.node("match").settings["match_cutoff"] > why.probability
    assert (reviewer.screen.outdated.isVisible(), reviewer.screen.save.isVisible()) == (True, True)
    reviewer.rerun()
    assert reviewer.clusters() != before

    reviewer.press("1")  # What no longer matches is now in the queue.
    pair = reviewer.shown()[:2]
    reviewer.press("A")
    assert reviewer.states()[0] == "Accepted"
    assert [set(made) for made in reviewer.decided()] == [{"same", *pair}]

    reviewer.press("Ctrl+Z", "Ctrl+Z")
    assert "match_cutoff" not in studio.job.node("match").settings
    chart.setFocus()
    reviewer.press("Up", "Left")
    assert studio.job.node("match").settings["review_cutoff"] < 0.2
    panel.automatic.click()
    reviewer.rerun()
    assert reviewer.clusters() == before


def test_a_policy_has_its_rules_charted_and_a_size_lists_its_clusters(studio):
    reviewer = example(studio, "policy")
    overview = reviewer.page.overview
    assert [mark.label for mark in overview.finders.chart.marks] == ["Same home", "Same phone"]
    assert reviewer.page.why.outcome.text().startswith("Score ")
    overview.setCurrentWidget(overview.sizes)
    QApplication.processEvents()
    sizes = overview.sizes.chart
    QTest.mouseClick(sizes, LEFT, pos=sizes.place_of(1).center().toPoint())
    assert (reviewer.page.lists.view.length, len(reviewer.shown())) == (sizes.marks[1].size, 3)


def test_the_minimum_score_of_a_policy_s_rule_is_dragged(studio):
    def minimums():
        return [rule.get("minimum_score") for rule in studio.job.node("policy").settings["rules"]]

    reviewer = example(studio, "policy")
    panel, before = reviewer.page.overview.cutoffs, reviewer.clusters()
    chart = panel.chart
    start, end = (QPoint(round(chart.x_of(score)), 60) for score in (80, 100))
    QTest.mousePress(chart, LEFT, pos=start)
    QTest.mouseMove(chart, end)
    assert "would lose up to" in panel.effect.text()
    QTest.mouseRelease(chart, LEFT, pos=end)
    assert minimums() == [100, 85]
    reviewer.rerun()
    assert reviewer.clusters() != before
    QTest.keyClick(panel.rule, Qt.Key.Key_Down)
    QTest.keyClick(chart, Qt.Key.Key_Left)
    assert minimums() == [100, 84]
    reviewer.press("Ctrl+Z", "Ctrl+Z")
    assert (minimums(), chart.cutoffs) == ([None, 85], {"minimum": 85})


def test_100_000_clusters_scroll_without_being_loaded(studio, monkeypatch):
    (studio.folder / "many.csv").write_text("Id,Group\n" + "".join(f"{n},{n // 2}\n" for n in range(200_000)))
    read, record = set(), MatchReview.record
    monkeypatch.setattr(MatchReview, "record", lambda self, position: read.add(position) or record(self, position))
    groups = node("groups", "cluster", "read", conditions=[["Group"]], key_column="Id")
    studio.open([node("read", "text_input", path="many.csv"), groups])
    reviewer = Reviewer(studio)
    view = reviewer.page.lists.view
    assert view.length == 100_000
    for row in (25_000, 50_000, 75_000):
        view.verticalScrollBar().setValue(row)
        view.viewport().repaint()
        assert 2 * row in read
    reviewer.press("End", "PgUp", "Z", "End", "R")
    assert reviewer.decided() == [("different", "199998", "199999")]
    assert len(read) < 500


@pytest.mark.parametrize(
    ("value", "other", "parts"),
    [("Ian MacDonald", "IAN McDonald", ["a"]), ("Dover", "Salem", ["Dover"]), ("İz 12", "İz 13", ["2"]), ("", "a", [])],
)
def test_what_differs(value, other, parts):
    assert [value[start:end] for start, end in differing(value, other)] == parts


def test_killing_the_designer_loses_no_decision_that_it_showed(desktop, tmp_path):

    def review():
        desktop.launch("job.dfjob")
        desktop.wait(lambda seen: not seen["busy"])
        desktop.key("F7")
        return desktop.wait(lambda seen: seen["active"] == "ReviewWindow" and (seen["review"] or {}).get("settled"))

    file.save(Job.model_validate({"nodes": customers_job(tmp_path)}), tmp_path / "job.dfjob")
    assert not review()["engine_loaded"]
    desktop.key("Right", "Right", "s", "r", "a")
    desktop.wait(lambda seen: seen["review"]["states"] == ["Split", "Rejected", "Accepted"])
    desktop.designer.kill()
    assert desktop.designer.wait() == -9
    assert decided(tmp_path / "job.memory.sqlite") == [
        *(("different", *pair) for pair in ("13", "23", "45")),
        ("same", "6", "7"),
    ]
    seen = review()["review"]
    assert (seen["decisions"], seen["records"], seen["states"]) == ("Decisions (4)", ["1", "2"], ["", "Accepted"])
