from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dfarchitect.designer.knowledge.lesson_dialogs import LessonDialog
from dfarchitect.designer.plain_text import Button
from dfarchitect.designer.preview.previewer import Target
from tests.designer.studio import LEFT, answer_next_box, node, wait_until


def show(studio, port, **settings):
    (studio.folder / "streets.csv").write_text("Id,Street\n1,5 Oak Gasse\n2,7 Oak St\n3,<b>Behind</b> the mill\n")
    words = node("words", "word_investigation", "read", column="Street", definition="address")
    tidy = node("tidy", "standardize", "read", fields=[{"column": "Street", "definition": "address"}], **settings)
    studio.open([node("read", "text_input", path="streets.csv"), words, tidy])
    studio.tab.previewer.start(Target("words", port))
    studio.settle()


def row(studio, **cells):
    return next(row for row in studio.panel.view.rows.records() if cells.items() <= row.items())


def button_for(studio, **cells):
    view = studio.panel.view
    view.setCurrentIndex(view.model().index(view.rows.records().index(row(studio, **cells)), 0))
    [button] = studio.panel.row_buttons.buttons.values()
    return button


def dialog_for(studio, **cells):
    QTest.mouseClick(button_for(studio, **cells), LEFT)
    dialog = studio.window.findChild(LessonDialog)
    wait_until(dialog.add.isEnabled)
    return dialog


def add(studio, dialog):
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    wait_until(lambda: not studio.window.findChild(LessonDialog))
    studio.settle()


def test_an_unknown_word_becomes_known_in_a_new_folder_beside_the_job(studio):
    show(studio, "out")
    assert not button_for(studio, word="St").isEnabled()
    dialog = dialog_for(studio, word="Gasse")
    dialog.classes.setCurrentIndex(dialog.classes.findText("street type", Qt.MatchFlag.MatchEndsWith))
    dialog.standard.setCurrentText("LN")
    add(studio, dialog)
    assert row(studio, word="Gasse").items() >= {"known": "true", "class": "T", "standard": "LN"}.items()
    assert [one.settings.get("knowledge") for one in studio.job.nodes] == [None, "job-knowledge", "job-knowledge"]
    assert studio.panel.view.rows.record(studio.panel.view.currentIndex().row())["word"] == "Gasse"
    add(studio, dialog_for(studio, word="Oak"))
    assert row(studio, word="Oak")["known"] == "true"
    assert studio.preview("tidy").record(0)["Street_std"] == "5 OAK LN"


def test_an_unhandled_pattern_gets_its_tokens_in_the_jobs_folder(studio):
    (studio.folder / "ours").mkdir()
    show(studio, "patterns", knowledge="ours")
    dialog = dialog_for(studio, example="<b>Behind</b> the mill", handled="false")
    for box in dialog.tokens:
        box.setCurrentText("locality")
    add(studio, dialog)
    assert row(studio, tokens="locality: <b>Behind</b> the mill")["handled"] == "true"
    assert (studio.folder / "ours/overrides/patterns.csv").exists()


def test_a_refusal_keeps_the_dialog_open_and_changes_nothing(studio):
    show(studio, "out")
    dialog = dialog_for(studio, word="Gasse")
    dialog.standard.setCurrentText("Street")
    dialog.add.click()
    assert "is listed as 'street type'" in wait_until(dialog.problem.text)
    dialog.reject()
    assert not studio.document.modified
    assert not (studio.folder / "job-knowledge").exists()


def test_a_job_needs_a_place_before_its_knowledge_can_have_one(studio):
    show(studio, "out")
    studio.document.path = None
    asked = answer_next_box(Button.Cancel)
    button_for(studio, word="Gasse").click()
    assert "Save the job" in asked[0]
    assert not studio.window.findChild(LessonDialog)
