from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from dfarchitect.errors import Problem
from dfarchitect.node.registry import node_types
from tests.designer.studio import matching_job, node, wait_until


def enter(editor, text):
    editor = editor.lineEdit() if hasattr(editor, "lineEdit") else editor
    editor.selectAll()
    QTest.keyClick(editor, Qt.Key.Key_Delete)
    QTest.keyClicks(editor, text)


def test_no_form_changes_what_the_user_has_not_touched(studio):
    odd = {"encoding": "${code}", "header_row": "${row}", "pad_short_rows": "${pad}", "quote": "double"}
    fields = [{"column": "Gone", "definition": "${kind}", "sensitivity": "85", "weight": 2}, "what", {}]
    studio.open(
        [
            node("read", "text_input", path="people.csv", separator=None, fields="${all}", colour=[1], **odd),
            node("codes", "match_codes", "read", fields=fields),
            node("groups", "cluster", "codes", conditions=[["Gone", 3], "Name", []]),
            *(node(name, name) for name in node_types()),
        ]
    )
    for node_id in studio.job.ids:
        studio.configure(node_id).accept()
    assert not studio.document.modified

    dialog = studio.configure("codes")
    enter(dialog.form.editors["fields", 0, "output"], "key")
    dialog.accept()
    assert studio.job.node("codes").settings["fields"][:2] == [fields[0] | {"output": "key"}, "what"]
    dialog = studio.configure("read")
    dialog.form.remove_buttons["colour",].click()
    dialog.accept()
    assert studio.job.node("read").settings == {"path": "people.csv", "separator": None, "fields": "${all}"} | odd


def test_a_form_offers_columns_shows_errors_and_writes_no_defaults(studio):
    studio.open([matching_job()[0], node("codes", "match_codes", "read")])
    dialog = studio.configure("codes")
    form = dialog.form
    column = form.editors["fields", 0, "column"]
    assert [column.itemText(index) for index in range(column.count())] == ["Name", "City"]
    enter(column, "Nmae")
    enter(form.editors["fields", 0, "definition"], "Name")
    enter(form.editors["fields", 0, "sensitivity"], "70")
    enter(form.editors["fields", 0, "sensitivity"], "85")
    wait_until(lambda: dialog.settled)
    assert "Did you mean 'Name'?" in form.errors["fields", 0].text()
    column.setCurrentIndex(0)
    form.add_buttons["fields",].click()
    dialog.accept()
    assert studio.job.node("codes").settings == {"fields": [{"column": "Name", "definition": "name"}]}


def test_conditions_are_lists_of_columns_and_a_node_can_be_renamed(studio):
    studio.open(matching_job())
    dialog = studio.configure("groups")
    dialog.form.add_buttons["conditions",].click()
    enter(dialog.form.editors["conditions", 1, 0], "Name")
    dialog.form.add_buttons["conditions", 1].click()
    enter(dialog.form.editors["conditions", 1, 1], "City")
    dialog.form.remove_buttons["conditions", 0].click()
    enter(dialog.name, "read")
    dialog.accept()
    assert dialog.notice.text() == "Two nodes are named 'read'."
    enter(dialog.name, "twins")
    dialog.accept()
    assert studio.job.node("twins").settings == {"conditions": [["Name", "City"]]}
    assert studio.job.node("write").inputs == {"in": "twins"}
    assert studio.document.undo_stack.count() == 1


def test_browse_and_suggest(studio, monkeypatch):
    source = studio.folder / "export.txt"
    source.write_text("Customer export\n\nName;Cost ${usd}\nOren;1\nAda;2\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(source), ""))
    studio.open([node("read", "text_input")])
    dialog = studio.configure("read")
    dialog.suggest.click()
    wait_until(lambda: dialog.settled)
    assert dialog.notice.text().startswith("Cannot suggest")
    dialog.form.editors["path",].browse.click()
    dialog.suggest.click()
    wait_until(lambda: dialog.settled)
    dialog.accept()
    settings = studio.job.node("read").settings
    assert (settings["path"], settings["separator"], settings["header_row"]) == ("export.txt", ";", 3)
    assert studio.preview("read").names == ["Name", "Cost ${usd}"]


def test_the_run_date_needs_no_entry_among_the_variables(studio):
    studio.open(
        [node("read", "text_input", path="people.csv"), node("write", "text_output", "read", path="${run_date}")]
    )
    assert studio.status("write").state == "ready"
    dialog = studio.tab.edit_variables()
    assert dialog.table.item(0, 0).text() == ""
    dialog.table.item(0, 0).setText("run_date")
    dialog.table.item(0, 1).setText("today")
    dialog.accept()
    assert "must be a date" in dialog.error.text()
    dialog.reject()


def test_the_variables_editor_offers_those_that_are_missing(studio):
    studio.open([node("read", "text_input", path="${input}")], variables={"kept": ""})
    assert studio.status("read").state == "invalid"
    dialog = studio.tab.edit_variables()
    dialog.table.item(1, 0).setText("kept")
    dialog.accept()
    assert dialog.error.text() == "Two variables are named 'kept'."
    dialog.table.item(1, 0).setText("input")
    dialog.table.item(1, 1).setText("people.csv")
    dialog.accept()
    studio.settle()
    assert studio.job.variables == {"kept": "", "input": "people.csv"}
    assert studio.status("read").state == "ready"


def test_the_entries_of_a_list_move_up_and_down(studio):
    fields = [{"column": "Name", "name": "Who"}, {"column": "City"}]
    studio.open([matching_job()[0], node("pick", "select", "read", fields=fields)])
    dialog = studio.configure("pick")
    assert not dialog.form.move_buttons[("fields", 0), -1].isEnabled()
    assert not dialog.form.move_buttons[("fields", 1), 1].isEnabled()
    dialog.form.move_buttons[("fields", 0), 1].click()
    assert dialog.form.editors["fields", 1, "name"].text() == "Who"
    dialog.form.add_buttons["fields",].click()
    enter(dialog.form.editors["fields", 2, "column"], "Zip")
    dialog.form.move_buttons[("fields", 2), -1].click()
    dialog.accept()
    assert studio.job.node("pick").settings == {"fields": [fields[1], {"column": "Zip"}, fields[0]]}


def test_a_keys_right_column_follows_the_left_until_another_is_picked(studio):
    compare = node("compare", "compare_tables") | {"inputs": {"left": "read", "right": "read"}}
    studio.open([matching_job()[0], compare])
    dialog = studio.configure("compare")
    left, right = (dialog.form.editors["keys", 0, side] for side in ("left", "right"))
    for name in ("Name", "City"):
        enter(left, name)
        assert right.currentText() == name
    enter(right, "Name")
    left.setCurrentIndex(1)
    dialog.accept()
    assert studio.job.node("compare").settings == {"keys": [{"left": "City", "right": "Name"}]}


def test_one_enter_accepts_a_form_from_a_choice_whose_text_is_selected(studio):
    studio.open(matching_job())
    dialog = studio.configure("codes")
    choice = dialog.form.editors["fields", 0, "column"]
    choice.setCurrentText("City")
    choice.lineEdit().selectAll()
    QTest.keyClick(choice, Qt.Key.Key_Return)
    assert studio.job.node("codes").settings["fields"][0]["column"] == "City"


def test_a_setting_at_fault_goes_by_its_label_on_the_card_and_in_the_run_log(studio):
    studio.open([node("read", "text_input")])
    assert "File: This setting needs a value." in studio.status("read")
    studio.press(Qt.Key.Key_F9)
    studio.settle()
    assert "read – File: This setting needs a value." in studio.tab.run_log.toPlainText()


def test_a_filters_card_counts_the_rows_that_it_kept(studio):
    studio.open([matching_job()[0], node("dover", "filter", "read", condition="City == 'Dover'")])
    studio.preview("dover")
    assert studio.status("dover").text == "2 of 5 rows"


def test_a_long_list_builds_only_the_rows_that_are_reached_and_loses_none(studio):
    names = [f"c{number}" for number in range(120)]
    (studio.folder / "wide.csv").write_text(f"{','.join(names)}\n{','.join('1' * 120)}\n")
    fields = [{"column": name} for name in names]
    fields[80] = {"column": "gone"}
    studio.open([node("read", "text_input", path="wide.csv"), node("pick", "select", "read", fields=fields)])
    dialog = studio.configure("pick")
    form = dialog.form
    assert dialog.focusWidget() is form.editors["fields", 80, "column"]
    assert "no column 'gone'" in form.errors["fields", 80].text()

    form.show_problems([Problem("Wrong.", "pick", ("fields", 40, "name"))])
    assert ("fields", 40, "name") not in form.editors and "Wrong." in form.errors["fields",].text()
    form.focus_on(("fields", 40))
    assert "Wrong." in form.errors["fields", 40].text() and not form.errors["fields",].text()
    for start, step, key in ((80, 1, Qt.Key.Key_Tab), (60, -1, Qt.Key.Key_Backtab)):
        form.focus_on(("fields", start))
        for row in range(start + step, start + 5 * step, step):
            for _ in range(5):  # Two fields and three buttons.
                QTest.keyClick(dialog.focusWidget(), key)
            assert dialog.focusWidget() is form.editors["fields", row, "column"]
            assert dialog.focusWidget().count() == len(names)

    form.remove_buttons["fields", 80].click()
    assert dialog.focusWidget().currentText() == "c81"
    enter(form.editors["fields", 80, "name"], "renamed")
    wait_until(lambda: dialog.settled)
    form.verticalScrollBar().setValue(form.verticalScrollBar().maximum())
    wait_until(lambda: ("fields", 115, "column") in form.editors)
    dialog.accept()
    assert studio.job.node("pick").settings["fields"] == [*fields[:80], fields[81] | {"name": "renamed"}, *fields[82:]]
