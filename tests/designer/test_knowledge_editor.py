import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

import qkb
from dfarchitect.designer.plain_text import Button
from qkb.own.entries import Alias, PatternOverride, SchemeEntry, ValueOverride, WordEntry
from tests.designer.studio import answer_next_box, node, wait_until
from tests.qkb.own_folder import write_folder


def place_job(**settings):
    fields = [{"column": "Place_city", "definition": "city"}]
    return [
        node("read", "text_input", path="places.csv"),
        node("parse", "parse", "read", column="Place", definition="city_state_postal", **settings),
        node("codes", "match_codes", "parse", fields=fields, **settings),
    ]


def settled(editor):
    wait_until(lambda: editor.session.idle)
    return editor


def open_editor(studio, files=None):
    (studio.folder / "places.csv").write_text('Id,Place\n1,"SLO, CA 93408"\n2,"San Luis Obispo, California"\n')
    if files is not None:
        write_folder(studio.folder / "ours", files)
    studio.open(place_job(**({} if files is None else {"knowledge": "ours"})))
    studio.window.menus.job.knowledge.trigger()
    return settled(studio.tab.knowledge.editor)


def type_row(editor, kind, *texts):
    page = editor.pages[kind]
    editor.tabs.setCurrentWidget(page)
    editor.activateWindow()
    row = page.model.rowCount() - 1
    for column, text in enumerate(texts):
        page.grid.setCurrentIndex(page.model.index(row, column))
        page.grid.setFocus()
        wait_until(page.grid.hasFocus)
        for key in (*text, Qt.Key.Key_Return):
            QTest.keyClick(QApplication.focusWidget(), key)
        wait_until(page.grid.hasFocus)
    settled(editor)


def try_out(editor, definition, value):
    bench = editor.bench
    bench.definitions.setCurrentIndex(bench.definitions.findData(definition))
    bench.value.setText(value)
    settled(editor)
    return bench


def city_codes(studio):
    rows = studio.preview("codes")
    return {rows.index(row, rows.columnCount() - 1).data() for row in (0, 1)}


def test_tab_goes_to_the_next_cell_while_typing_and_otherwise_leaves_the_sheet(studio):
    editor = open_editor(studio)
    editor.tabs.setCurrentWidget(page := editor.pages[Alias])
    editor.activateWindow()
    page.grid.setCurrentIndex(page.model.index(0, 0))
    page.grid.setFocus()
    wait_until(page.grid.hasFocus)
    for key in ("K", Qt.Key.Key_Tab, "C", Qt.Key.Key_Return, Qt.Key.Key_Tab):
        QTest.keyClick(QApplication.focusWidget(), key)
        QApplication.processEvents()
    assert [page.model.text(0, column) for column in (0, 1)] == ["K", "C"] and not page.grid.hasFocus()


def test_an_alias_added_in_the_editor_gives_two_spellings_one_city_code(studio, monkeypatch):
    editor = open_editor(studio)
    assert len(city_codes(studio)) == 2
    type_row(editor, Alias, "SLO", "San Luis Obispo", "city")
    unsaved = try_out(editor, "city", "SLO").codes.rows[2]
    assert unsaved[:2] == ("85", qkb.load()["city"].match_code("San Luis Obispo"))

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(studio.folder / "ours"), ""))
    asked = answer_next_box(Button.Yes)
    assert editor.save() and not editor.isWindowModified()
    assert "2 nodes" in asked[0]
    assert [n.settings.get("knowledge") for n in studio.job.nodes] == [None, "ours", "ours"]
    assert city_codes(studio) == {unsaved[1]}

    studio.document.undo_stack.undo()
    assert not studio.document.modified and len(city_codes(studio)) == 2


def test_saving_the_jobs_folder_outdates_its_previews(studio):
    editor = open_editor(studio, {"aliases.csv": "alias;standard\nDYT;Dayton\n"})
    assert len(city_codes(studio)) == 2
    type_row(editor, Alias, "SLO = San Luis Obispo")
    assert studio.tab.previewer.current
    editor.save()
    assert not studio.tab.previewer.current
    assert len(city_codes(studio)) == 1
    assert (studio.folder / "ours/aliases.csv").read_text() == "alias;standard\nDYT;Dayton\nSLO;San Luis Obispo\n"


def test_a_file_edited_in_another_program_reaches_the_editor_and_the_previews(studio):
    editor = open_editor(studio, {"aliases.csv": "DYT = Dayton\n"})
    assert len(city_codes(studio)) == 2
    (studio.folder / "ours/aliases.csv").write_text("SLO = San Luis Obispo\n")
    editor.activateWindow()
    wait_until(lambda: editor.pages[Alias].model.text(0, 0) == "SLO")
    studio.window.activateWindow()
    wait_until(lambda: not studio.tab.previewer.current)


@pytest.mark.parametrize(
    ("kind", "override"), [(ValueOverride, "value: Zorvath Qwixly"), (PatternOverride, "pattern: ")]
)
def test_the_bench_overrides_with_one_click(studio, kind, override):
    editor = open_editor(studio)
    bench = try_out(editor, "name", "Zorvath Qwixly")
    assert bench.words.rows[0][1].startswith("?  ") and len(bench.codes.rows) == len(qkb.SENSITIVITIES)
    for row, token in enumerate(("family", "given")):
        bench.token_boxes[row].setCurrentText(token)
    (bench.override_value if kind is ValueOverride else bench.override_pattern).click()
    settled(editor)
    assert editor.tabs.currentWidget().model.text(0, 2) == "family given"
    assert bench.facts["Override"].text().startswith(override)
    assert bench.examination.analysis.tokens["family"] == "Zorvath"


def test_a_problem_leads_to_its_row_and_goes_when_mended(studio):
    words = "standard,class\nWdn.,P\n\n<b>Oren</b>,%\n"
    editor = open_editor(studio, {"en_US/words/name.csv": words, "placeholders.csv": "tëxt".encode("cp1252")})
    first, second = (editor.problems.item(at) for at in (0, 1))
    assert first.text().startswith("en_US/words/name.csv, line 4: Unknown class")
    assert second.text().startswith("placeholders.csv, line 1: The text is not UTF-8")
    assert try_out(editor, "name", "Wdn <i>Vask").examination.analysis.tokens["prefix"] == "Wdn"
    shown = [label for label in editor.findChildren(QLabel) if "<i>" in label.text()]
    assert shown and all(label.textFormat() == Qt.TextFormat.PlainText for label in shown)

    editor.problems.itemClicked.emit(first)
    page = editor.tabs.currentWidget()
    assert page.kind is WordEntry and page.grid.selected_rows() == [1]
    page.remove_button.click()
    assert settled(editor).problems.count() == 1


def test_rows_paste_from_a_spreadsheet_and_search_covers_the_built_in_ones(studio):
    editor = open_editor(studio, {})
    page = editor.pages[SchemeEntry]
    page.start_scheme("yes_no")
    QApplication.clipboard().setText("ja\tYes\r\nnein\tNo\r\n")
    QTest.keyClick(page.grid, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    page.search.setText("NO")
    assert [page.model.text(row, 0) for row in range(page.model.rowCount())] == ["nein", ""]
    assert {standard for _, standard in page.built_in.rows} == {"No"}
    editor.save()
    assert qkb.load("en_US", editor.folder).scheme("yes_no").apply("JA", False) == "Yes"


def test_a_definition_is_started_edited_and_tried_before_it_is_saved(studio):
    editor = open_editor(studio)
    editor.definitions.start_definition("product")
    settled(editor)
    words = editor.pages[WordEntry]
    words.names.setCurrentText("product")
    type_row(editor, WordEntry, "oz", "U", "ounces")
    assert try_out(editor, "product", "OAT BRAN 12ounces").standard.text() == "Oat Bran 12 oz"

    text = editor.definitions.text
    text.setPlainText(text.toPlainText().replace('case = "proper"', 'case = "loud"'))
    (problem,) = settled(editor).session.survey.problems
    assert problem[:2] == ("definitions/product.toml", 5) and len(text.extraSelections()) == 1
    text.setPlainText(text.toPlainText().replace('"loud"', '"lower"'))
    assert settled(editor).bench.standard.text() == "oat bran 12 oz"


def test_unsaved_knowledge_is_never_lost_without_asking(studio):
    editor = open_editor(studio, {})
    type_row(editor, Alias, "SLO", "San Luis Obispo")
    asked = answer_next_box(Button.Cancel)
    assert not studio.window.close()
    assert asked == ["Save the changes to the knowledge in ours?"]
    answer_next_box(Button.Save)
    assert editor.close() and studio.tab.knowledge.editor is None
    assert qkb.load("en_US", studio.folder / "ours")["city"].standardize("slo") == "San Luis Obispo"
