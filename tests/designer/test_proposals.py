from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from dfarchitect.designer import theme
from tests.designer.studio import node, wait_until
from tests.designer.test_first_choices import CODED, CUSTOMERS
from tests.designer.test_forms import enter

READ = node("read", "text_input", path="customers.csv")


def role(dialog, *place):
    return dialog.form.editors[place].lineEdit().property("role") or ""


def test_proposals_are_marked_follow_their_column_and_leave_the_users_choices(studio):
    (studio.folder / "customers.csv").write_text(CUSTOMERS)
    studio.open([READ, node("codes", "match_codes", "read"), node("verify", "verify_address", "read")])

    dialog = studio.tab.configure("verify")
    enter(dialog.form.editors["address",], "Cont")
    wait_until(lambda: dialog.settled)
    QTest.keyClicks(dialog.form.focusWidget(), "act")
    assert dialog.draft.values == {"address": "Contact", "city": "Town", "state": "St", "postal_code": "Zip"}
    assert dialog.proposals.isVisible() and (role(dialog, "address"), role(dialog, "city")) == ("", "proposed")
    city = dialog.form.editors["city",].grab().toImage()
    assert city.pixelColor(city.width() // 2, city.height() // 2) == theme.BAR.now
    enter(dialog.form.editors["state",], "Town")
    QTest.mouseClick(dialog.proposals.clear, Qt.MouseButton.LeftButton)
    assert dialog.draft.values == {"address": "Contact", "state": "Town"} and not dialog.proposals.isVisible()
    dialog.reject()
    assert not studio.document.modified

    dialog = studio.configure("codes")
    assert dialog.draft.values == {"fields": CODED}
    enter(dialog.form.editors["fields", 1, "definition"], "Text")
    dialog.form.remove_buttons["fields", 0].click()
    assert [role(dialog, "fields", row, "definition") for row in (0, 1)] == ["", "proposed"]
    enter(dialog.form.editors["fields", 0, "column"], "c7")
    enter(dialog.form.editors["fields", 1, "column"], "Zip")
    dialog.accept()
    fields = [{"column": "c7", "definition": "text"}, {"column": "Zip", "definition": "postal_code"}, CODED[3]]
    assert studio.job.node("codes").settings == {"fields": fields}

    dialog = studio.configure("codes")
    assert not dialog.proposals.isVisible()
    enter(dialog.form.editors["fields", 2, "column"], "Contact")
    dialog.form.add_buttons["fields",].click()
    enter(dialog.form.editors["fields", 3, "column"], "c7")
    assert [row["definition"] for row in dialog.draft.values["fields"][2:]] == ["email", "phone"]
    dialog.reject()
