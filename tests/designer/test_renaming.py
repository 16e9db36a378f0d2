from tests.designer.studio import PEOPLE, matching_job, node, wait_until
from tests.designer.test_forms import enter
from tests.workbench import Workbench


def offer(studio):
    dialog = wait_until(lambda: studio.tab.renaming.dialog)
    rows = map(dialog.changes.topLevelItem, range(dialog.changes.topLevelItemCount()))
    return dialog, [[row.text(column) for column in range(4)] for row in rows]


def rename_at_the_source(studio):
    dialog = studio.configure("read")
    dialog.form.add_buttons["fields",].click()
    column = dialog.form.editors["fields", 0, "column"]
    assert [column.itemText(index) for index in range(column.count())] == ["Name", "City"]
    column.setCurrentIndex(0)
    enter(dialog.form.editors["fields", 0, "name"], "Who")
    dialog.accept()


def test_a_rename_is_offered_downstream_and_undone_as_one_step(studio):
    studio.open(matching_job())
    original = studio.job
    rename_at_the_source(studio)
    dialog, rows = offer(studio)
    assert rows == [
        ["codes", "Columns 1, Column", "Name", "Who"],
        ["groups", "Conditions 1.1", "Name_code", "Who_code"],
    ]
    assert studio.job.nodes[1:] == original.nodes[1:]
    dialog.accept()
    studio.settle()
    assert studio.job.node("groups").settings == {"conditions": [["Who_code"]]}
    assert studio.status("write").state == "ready"
    studio.document.undo_stack.undo()
    assert studio.job == original

    rename_at_the_source(studio)
    offer(studio)[0].reject()
    assert studio.job.nodes[1:] == original.nodes[1:]
    studio.settle()
    dialog = studio.configure("codes")
    dialog.form.add_buttons["fields",].click()  # An unfinished row must not hide the lost column.
    wait_until(lambda: dialog.settled)
    column = dialog.form.editors["fields", 0, "column"]
    assert (column.currentText(), column.lineEdit().property("role")) == ("Name", "faulty")
    assert "no column 'Name'" in dialog.form.errors["fields", 0].text()
    dialog.reject()

    studio.document.undo_stack.undo()
    studio.settle()
    (studio.folder / "people.csv").write_text(PEOPLE.replace("Name", "Customer", 1))
    studio.tab.come_forward()
    dialog, _ = offer(studio)
    assert dialog.heading.text() == "The source's header has changed: ‘Name’ is now ‘Customer’."
    dialog.accept()
    assert studio.job.node("groups").settings == {"conditions": [["Customer_code"]]}


def test_a_variable_follows_and_an_embedded_job_is_only_named(studio):
    inner = Workbench(studio.folder).job(node("enter", "job_input", columns=["Name"]), name="inner.dfjob")
    read, saved = matching_job()[0], inner.read_bytes()
    embed, order = node("sub", "embedded_job", "read", path=inner.name), [{"column": "${key}"}]
    studio.open([read, embed, node("sort", "sort", "read", keys=order)], variables={"key": "Name"})
    original = studio.job
    rename_at_the_source(studio)
    dialog, rows = offer(studio)
    assert rows == [["sort", "Sort columns 1, Column, through ${key}", "Name", "Who"]]
    left = [dialog.left.topLevelItem(0).text(column) for column in range(4)]
    assert left == ["sub/enter", "Needed columns 1", "Name", "It is in inner.dfjob. Change it there."]
    dialog.accept()
    assert studio.job.variables == {"key": "Who"} and inner.read_bytes() == saved
    studio.document.undo_stack.undo()
    assert studio.job == original

    studio.open([read, embed])
    rename_at_the_source(studio)
    dialog, _ = offer(studio)
    assert dialog.left.isVisible() and not dialog.changes.isVisible()
    dialog.reject()
