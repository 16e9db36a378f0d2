import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit

from dfarchitect.designer.plain_text import Button
from dfarchitect.designer.questions import Question
from qkb.domains.draft import DomainDraft
from qkb.domains.lock import holder_of
from qkb.domains.model import Composite, Condition, CrossRule, Domain, Replacement, Rule, Source, Value
from qkb.domains.published import published
from tests.designer.studio import CTRL, answer_next_box, node, wait_until

CITY = Domain("City", values=(Value("Dover"), Value("Salem")))


def open_tab(studio, *domains):
    with DomainDraft(studio.folder / "ours") as draft:
        for domain in domains or (CITY,):
            draft.put(domain)
        draft.publish()
    cleanse = node("cleanse", "cleanse", "read", knowledge="ours", fields=[{"column": "City", "domain": "City"}])
    studio.open([node("read", "text_input", path="people.csv"), cleanse])
    editor = studio.tab.knowledge.open()
    editor.domains.domains.go_to("City")
    return editor, settled(editor.domains)


def settled(tab):
    wait_until(lambda: tab.idle)
    return tab


def turn_to(tab, page):
    tab.pages.setCurrentWidget(page)
    return settled(tab) and page


def question(parent):
    return wait_until(lambda: next(filter(Question.isVisible, parent.findChildren(Question)), None))


def answer(parent, text):
    asked = question(parent)
    asked.findChild(QLineEdit).setText(text)
    asked.accept()
    return asked


def publish(tab):
    version = settled(tab).standing.version
    tab.bar.publish.click()
    question(tab).accept()
    wait_until(lambda: tab.standing.version == version + 1 and tab.idle)


def paste(grid, text):
    QApplication.clipboard().setText(text)
    QTest.keyClick(grid, Qt.Key.Key_V, CTRL)


def verdicts(tab, *values):
    for line, value in zip(tab.try_out.lines, values, strict=True):
        line.value.setText(value)
    return [(line.status.text(), line.details.text()) for line in settled(tab).try_out.lines]


def statuses(studio):
    return [row["City_Status"] for row in studio.preview("cleanse").records() if row["City"] == "Reno"]


def test_saving_keeps_the_draft_and_only_publishing_reaches_the_preview(studio):
    editor, tab = open_tab(studio)
    tab.pages.values.add_lines([["Reno"]])
    assert editor.isWindowModified() and holder_of(editor.folder)
    assert editor.save() and not editor.isWindowModified()
    assert settled(tab).bar.draft.text() == "The draft is saved, and has 1 unpublished change: City."
    assert DomainDraft(editor.folder).contents.domain("City").find("reno") and statuses(studio) == ["New"]

    publish(tab)
    assert tab.bar.version.text().startswith("Jobs use version 2") and not holder_of(editor.folder)
    assert not studio.tab.previewer.current and statuses(studio) == ["Correct"]


def test_revert_goes_back_to_the_saved_draft_and_discard_to_the_published_version(studio):
    editor, tab = open_tab(studio)
    tab.pages.values.add_lines([["Reno"]])
    editor.save()
    tab.pages.values.add_lines([["Waco"]])
    asked = answer_next_box(Button.Cancel)
    assert not editor.close() and asked
    answer_next_box(Button.Discard)
    editor.revert()
    assert [value.text for value in settled(tab).pages.values.subject.values] == ["Dover", "Salem", "Reno"]
    tab.bar.discard.click()
    question(tab).accept()
    assert settled(tab).pages.values.subject == CITY == DomainDraft(editor.folder).contents.domain("City")
    assert not tab.bar.publish.isEnabled()


def test_a_second_editor_is_told_who_holds_the_draft_and_follows_once_it_is_free(studio):
    editor, tab = open_tab(studio)
    with DomainDraft(editor.folder) as other:
        refusal = answer_next_box(Button.Ok)
        tab.pages.values.add_lines([["Reno"]])
        assert "is held by" in refusal[0] and tab.pages.values.subject == CITY and not editor.modified
        assert str(holder_of(editor.folder)) in tab.bar.draft.text()
        assert not (tab.pages.values.new.isEnabled() or tab.domains.new.isEnabled() or tab.bar.discard.isEnabled())
        assert verdicts(tab, "dover")[0][0] == "Correct"
        other.put(Domain("City", values=(Value("Waco"),)))
        other.save()
    wait_until(tab.pages.values.new.isEnabled)
    assert tab.pages.values.subject.values == (Value("Waco"),)


def test_a_stray_quotation_mark_in_a_pasted_list_swallows_no_values(studio):
    _, tab = open_tab(studio)
    page = tab.pages.values
    paste(page.grid, '"Old Town\nWaco\n"Port" Ames\n')
    assert {'"Old Town', "Waco", '"Port" Ames'} <= {one.text for one in page.subject.values}


def test_values_are_pasted_marked_retyped_and_undone(studio):
    _, tab = open_tab(studio)
    page = tab.pages.values
    paste(page.grid, "New York\tNYC\tBig Apple\r\nDovr\r\n<b>x</b>\r\n")
    page.go_to("Dovr")
    page.buttons["error"].click()
    answer(tab, "dover")
    page.go_to("<b>x</b>")
    page.buttons["invalid"].click()
    page.go_to("NYC")
    page.buttons["leading"].click()
    page.model.setData(page.grid.currentIndex(), "New York City")
    rows = wait_until(lambda: page.subject.find("New York City") and range(page.model.rowCount()))
    assert [[page.model.text(row, column) for column in range(3)] for row in rows] == [
        ["<b>x</b>", "Invalid", ""],
        ["Dover", "Correct", ""],
        ["Dovr", "Error", "Dover"],
        ["New York City", "Correct", ""],
        ["Big Apple", "Synonym", "New York City"],
        ["New York", "Synonym", "New York City"],
        ["Salem", "Correct", ""],
    ]
    assert verdicts(tab, "big apple") == [
        ("Corrected", "→ New York City   ·   Corrected to leading value   ·   100% sure")
    ]
    assert all(one.textFormat() == Qt.TextFormat.PlainText for one in tab.findChildren(QLabel) if "<" in one.text())
    while tab.session.can_undo:
        tab.step(back=True)
    assert page.subject == CITY and not tab.session.modified


def test_a_knowledge_base_is_built_from_nothing(studio, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(studio.folder / "new"), ""))
    editor = studio.tab.knowledge.open()
    editor.tabs.setCurrentWidget(tab := editor.domains)
    tab.first.click()
    answer(tab, "Sum")
    settings = turn_to(tab, tab.pages.settings)
    QTest.keyClick(settings.type, Qt.Key.Key_D)
    settings.output_format.setEditText("#,##0.00")
    settings.own.click()
    settings.own_pair.boxes[1].setValue(95)
    rules = turn_to(tab, tab.pages.rules)
    rules.add.click()
    QTest.keyClicks(rules.name, "Not negative")
    assert settled(tab).problems.item(0).text() == "Sum: A range condition needs its minimum or maximum."
    assert tab.standing.faults[0].part == "rules" and "is not finished" in verdicts(tab, "5")[0][1]
    QTest.keyClicks(rules.conditions.lines[0].minimum, "0")
    assert verdicts(tab, "1200")[0][1].startswith("→ 1,200.00") and verdicts(tab, "-1")[0][0] == "Invalid"

    tab.domains.create_domain(Domain("Kind"))
    paste(turn_to(tab, tab.pages.replacements).grid, "pres.\tGift")
    tab.domains.create_domain(Composite("Payment"))
    for row in (0, 1):
        tab.pages.members.members.item(row).setCheckState(Qt.CheckState.Checked)
    across = turn_to(tab, tab.pages.cross_rules)
    across.add.click()
    QTest.keyClicks(across.when.lines[0].values, 'Gift, "Tip, small"')
    then = across.then.lines[0]
    then.test.setCurrentIndex(then.test.findData("range"))
    QTest.keyClicks(then.maximum, "50")
    assert verdicts(tab, "pres.", "60")[1] == ("Invalid", "→ 60.00   ·   Breaks a rule: Rule 1")
    tab.domains.go_to("Sum")
    tab.domains.rename.click()
    assert answer(tab, "kind").error.text() == "The name kind is taken."
    answer(tab, "Amount")
    publish(tab)

    base = published(studio.folder / "new")
    rule = Rule("Not negative", (Condition("range", minimum="0"),))
    own = {"suggest_threshold": 0.6, "correct_threshold": 0.95}
    assert base.domain("Amount") == Domain("Amount", "decimal", output_format="#,##0.00", rules=(rule,), **own)
    assert base.domain("Kind").replacements == (Replacement("pres.", "Gift"),)
    when = Condition("list", values=("Gift", "Tip, small"), domain="Kind")
    cross = CrossRule("Rule 1", (when,), (Condition("range", maximum="50", domain="Amount"),))
    assert base.composite("Payment") == Composite("Payment", ("Kind", "Amount"), rules=(cross,))


def test_a_problem_keeps_the_draft_from_being_published_and_leads_to_its_value(studio):
    editor, tab = open_tab(studio, Domain("City", rules=(Rule("Short", (Condition("length", maximum="5"),)),)))
    tab.pages.values.add_lines([["Reno"], ["San Antonio"]])
    turn_to(tab, tab.pages.rules)
    told = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dfarchitect.designer.knowledge.domains.tab.ask", lambda _, text: told.append(text))
        tab.bar.publish.click()
        wait_until(lambda: told)
    page = tab.pages.currentWidget()
    assert "1 problem" in told[0] and published(editor.folder).version == 1
    assert page.model.text(page.grid.currentIndex().row(), 0) == "San Antonio" and "San Antonio" in page.model.faults


def test_values_come_from_an_imported_file_and_from_a_reference_table(studio):
    _, tab = open_tab(studio)
    (studio.folder / "list.csv").write_text("City;Synonym\nReno;Biggest Little City\nDover;\n")
    dialog = tab.pages.import_from(studio.folder / "list.csv")
    wait_until(lambda: not dialog.reading.busy)
    assert dialog.summary.text() == "This adds 1 value and 1 synonym to City; 1 already there."
    dialog.accept()
    (studio.folder / "towns.csv").write_text("Code,Town\nWC,Waco\nTP,Topeka\n")
    source = turn_to(tab, tab.pages.source)
    QTest.keyClick(source.kind, Qt.Key.Key_Down)
    source.use_file(studio.folder / "towns.csv")
    assert settled(tab) and source.model.rows == [["WC", "Waco"], ["TP", "Topeka"]]
    QTest.keyClick(source.column, Qt.Key.Key_Down)
    source.synonyms.item(0).setCheckState(Qt.CheckState.Checked)
    assert source.subject.source == Source("../towns.csv", column="Town", synonym_columns=("Code",))
    assert verdicts(tab, "tp")[0][1].startswith("→ Topeka")
    assert verdicts(tab, "biggest little city")[0][1].startswith("→ Reno")
    tab.pages.export_to(studio.folder / "out.csv")
    assert settled(tab) and "Reno,Biggest Little City" in (studio.folder / "out.csv").read_text()


def test_discovery_in_a_file_accepts_the_sure_proposals_but_none_for_a_rejected_value(studio):
    _, tab = open_tab(studio)
    cities = ["Sacramento"] * 9 + ["Sacrametno"] + ["Albuquerque"] * 8 + ["Albuquerqeu", "Dover"]
    (studio.folder / "sample.csv").write_text("Id,city\n" + "".join(f"{n},{c}\n" for n, c in enumerate(cities)))
    page = turn_to(tab, tab.pages.discovery)
    assert page.picker.chosen_columns == ("City",)
    page.picker.use_file(studio.folder / "sample.csv")
    assert settled(tab) and page.picker.chosen_columns == ("city",)
    page.picker.start.click()
    settled(tab)
    assert [(one.value, one.count) for one in page.model.shown] == [
        ("Sacramento", 9),
        ("Sacrametno", 1),
        ("Albuquerque", 8),
        ("Albuquerqeu", 1),
    ]
    page.buttons["R"].click()
    page.accept_sure.click()
    assert page.subject.values[2:] == (Value("Albuquerque"), Value("Albuquerqeu", "error", "Albuquerque"))
    assert [page.model.text(row, 5) for row in range(4)] == ["Rejected", "", "Accepted", "Accepted"]
    page.grid.go_to(2)
    page.buttons["R"].click()
    assert page.subject == CITY


def test_fifty_thousand_values_are_searched_and_edited_without_a_wait(studio):
    _, tab = open_tab(studio, Domain("City", values=tuple(Value(f"Town {number}") for number in range(50_000))))
    page, started = tab.pages.values, time.process_time()
    page.search.setText("town 4999")
    assert page.model.rowCount() == 11
    page.go_to("Town 49990")
    page.mark("invalid")
    page.add_lines([["Reno"]])
    assert time.process_time() - started < 2
    assert settled(tab).standing.change_count == 2


def test_plain_words_stand_for_the_patterns_that_they_make(studio):
    rule = Rule("No port", (Condition("pattern", pattern=r"(?i)Port\ .*", negated=True),))
    _, tab = open_tab(studio, Domain("City", rules=(rule,)))
    [line] = turn_to(tab, tab.pages.rules).conditions.lines
    assert (line.test.currentText(), line.part.text()) == ("does not start with", "Port ")
    line.test.setCurrentIndex(line.test.findData("not end"))
    line.part.clear()
    QTest.keyClicks(line.part, "(old).")
    assert [verdicts(tab, city)[0][0] for city in ("Reno (OLD).", "Reno old!")] == ["Invalid", "Correct"]


def test_a_replacement_is_typed_cell_by_cell_and_save_takes_the_cell_that_is_still_open(studio):
    editor, tab = open_tab(studio)
    grid = turn_to(tab, tab.pages.replacements).grid
    editor.activateWindow()
    grid.go_to(0)
    for keys in ([*"St", Qt.Key.Key_Return], "Saint"):
        grid.setFocus()
        wait_until(grid.hasFocus)
        for key in keys:
            QTest.keyClick(QApplication.focusWidget(), key)
        wait_until(lambda: tab.session.modified)
    assert editor.save()
    assert DomainDraft(editor.folder).contents.domain("City").replacements == (Replacement("St", "Saint"),)
