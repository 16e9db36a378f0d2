import xlsxwriter

from dfarchitect.designer.next_step import NextStep
from dfarchitect.job import edits, file
from dfarchitect.memory.decisions import Decision, decide, in_force
from dfarchitect.memory.file import Memory, beside
from tests.designer.studio import node, wait_until


def choose(studio, *names):
    dialog = studio.window.tabs.new_from_data(*(studio.folder / name for name in names))
    wait_until(lambda: dialog.settled)
    return dialog


def test_a_file_becomes_a_saved_job_that_leads_to_its_result_and_overwrites_nothing(studio):
    precious = [studio.folder / name for name in ("people_deduplicated_all_rows.csv", "people.dfjob")]
    for path in precious:
        path.write_text("precious")
    dialog = choose(studio, "people.csv")
    first = dialog.columns.topLevelItem(0)
    assert (first.text(0), first.text(1)) == ("Name", "Full name") and not dialog.first.sheet.isVisible()
    dialog.create_job.click()
    studio.settle()
    assert studio.job == file.load(studio.folder / "people_2.dfjob") and not studio.document.modified
    assert studio.job.node("people").settings == {"path": "people.csv"}
    studio.assert_canvas_shows_job()
    guide = studio.tab.findChild(NextStep)
    assert not guide.open_result.isEnabled()
    guide.run.click()
    studio.settle()
    assert guide.advice.text().startswith("Done. people_deduplicated_2.csv holds") and guide.open_result.isEnabled()
    assert (studio.folder / "people_deduplicated_2_all_rows.csv").read_text().startswith("Name,City,cluster_id")
    assert [path.read_text() for path in precious] == ["precious"] * 2
    studio.window.tabs.close_job(studio.tab)
    studio.window.tabs.reopen()
    studio.settle()
    guide = studio.tab.guide
    assert guide.advice.text().startswith("people_deduplicated_2.csv was written on")
    assert guide.isVisible() and guide.open_result.isEnabled()
    studio.change("best record", fill_gaps=False)
    assert not guide.open_result.isEnabled()
    (studio.folder / "people.csv").unlink()
    guide.run.click()
    studio.settle()
    assert guide.advice.text().startswith("The run failed")
    studio.document.edit("Delete", edits.remove_nodes(studio.job, ["match"]))
    assert guide.isHidden()
    studio.document.undo_stack.undo()
    assert guide.isVisible()


def test_a_workbook_offers_its_sheets_and_the_survivor_keeps_a_refusal(studio):
    ada = ["Ada Quillon", "12 Elm Street", "ada@example.com"]
    sheets = {
        "Totals": [["Month", "Amount"], [1, 20], [2, 30]],
        "Old ${x}": [["Name", "City"], ["Oren Vask", "Dover"], ["Ilse Brandt", "Salem"]],
        "Current": [["Name", "Street", "Email", "Opt out"], [*ada, "N"], [*ada[:2], ada[2].upper(), "Y"]],
    }
    with xlsxwriter.Workbook(studio.folder / "book.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    dialog = choose(studio, "book.xlsx")
    assert dialog.first.sheet.isVisible() and dialog.first.sheet.currentText() == "Current"
    assert dialog.output.edit.placeholderText().startswith("book_deduplicated.xlsx")
    for sheet, is_usable in (("Totals", False), ("Old ${x}", True), ("Current", True)):
        dialog.first.sheet.setCurrentText(sheet)
        wait_until(lambda: dialog.settled)
        assert (dialog.create_job.isEnabled(), dialog.first.sheet.currentText()) == (is_usable, sheet)
    dialog.output.edit.setText("best.csv")
    dialog.job_file.edit.setText("mine")
    wait_until(lambda: dialog.settled)
    dialog.create_job.click()
    assert studio.document.path == studio.folder / "mine.dfjob"
    studio.tab.run()
    studio.settle()
    _, survivor = (studio.folder / "best.csv").read_text().splitlines()
    assert survivor.split(",")[3] == "Y"

    dialog = choose(studio, "book.xlsx")
    dialog.job_file.edit.setText("mine")
    wait_until(lambda: dialog.settled)
    assert "exists already" in dialog.notice.text() and not dialog.create_job.isEnabled()
    dialog.reject()


def test_next_months_file_starts_from_the_decisions_of_the_job_with_its_columns(studio):
    def decided(job):
        return [one.decision for one in in_force(Memory(beside(studio.folder / job), "match"))]

    dialog = choose(studio, "people.csv")
    assert not dialog.keep_decisions.isVisible()
    dialog.create_job.click()
    rejection = Decision("pair", "different", "1", "a", "", "1", "b")
    decide(Memory(beside(studio.folder / "people.dfjob"), "match"), "Reject", [rejection])
    for name in ("damaged.dfjob", "damaged.memory.sqlite"):
        (studio.folder / name).write_text("neither a job nor a memory")
    (studio.folder / "may.csv").write_text((studio.folder / "people.csv").read_text() + "Ilse Brandt,Salem\n")
    for keeps, job, expected in ((False, "may.dfjob", []), (True, "may_2.dfjob", [rejection])):
        dialog = choose(studio, "may.csv")
        box = dialog.keep_decisions
        assert box.isVisible() and box.isChecked() and box.text() == "Start from the 1 review decision of people.dfjob"
        box.setChecked(keeps)
        dialog.create_job.click()
        assert studio.document.path.name == job and decided(job) == expected
    assert decided("people.dfjob") == [rejection]

    (studio.folder / "other.csv").write_text("first,last\nOren,Vask\nIlse,Brandt\n")
    dialog = choose(studio, "other.csv")
    assert dialog.create_job.isEnabled() and not dialog.keep_decisions.isVisible()
    dialog.reject()


def test_two_files_are_linked(studio):
    (studio.folder / "more.csv").write_text("first,last\nOren,Vask\nIlse,Brandt\n")
    dialog = choose(studio, "people.csv", "more.csv")
    dialog.one_to_one.setChecked(True)
    wait_until(lambda: dialog.settled)
    dialog.create_job.click()
    assert studio.job.node("match").inputs == {"in": ("people", "more")}
    assert {source["within"] for source in studio.job.node("match").settings["sources"]} == {"distinct"}
    studio.tab.run()
    studio.settle()
    assert studio.tab.runner.report.node("write all rows").rows_out == 7


def test_a_fault_is_shown_and_no_job_is_made(studio):
    dialog = choose(studio, "absent.csv")
    assert "does not exist" in dialog.notice.text() and not dialog.create_job.isEnabled()
    dialog.first.edit.setText(str(studio.folder / "people.csv"))
    dialog.output.edit.setText(str(studio.folder / "people.csv"))
    wait_until(lambda: dialog.settled)
    assert "never overwritten" in dialog.notice.text() and not dialog.create_job.isEnabled()
    dialog.reject()


def test_unsaved_work_is_not_lost(studio):
    studio.open([node("read", "text_input", path="people.csv")])
    studio.change("read", separator=",")
    dialog = choose(studio, "people.csv")
    dialog.create_job.click()
    earlier, new = studio.window.tabs.all
    assert earlier.document.job.ids == ["read"] and earlier.document.modified and new is studio.tab


def test_suggest_fills_the_fields_from_the_rows_on_the_wire(studio):
    studio.open([node("read", "text_input", path="people.csv"), node("match", "probabilistic_match", "read")])
    dialog = studio.configure("match")
    dialog.suggest.click()
    wait_until(lambda: dialog.settled)
    dialog.accept()
    assert studio.job.node("match").settings["fields"] == [
        {"column": "Name", "holds": "full_name"},
        {"column": "City", "holds": "city"},
    ]


def test_suggest_needs_a_wire(studio):
    studio.open([node("match", "probabilistic_match")])
    dialog = studio.configure("match")
    dialog.suggest.click()
    wait_until(lambda: dialog.settled)
    assert "Wire another node" in dialog.notice.text()
    dialog.reject()


def test_the_name_and_address_template_runs_and_overwrites_nothing(studio):
    dialog = choose(studio, "people.csv")
    assert dialog.second.isVisible() and not dialog.directory.isVisible()
    dialog.template.setCurrentText("Name and address")
    wait_until(lambda: dialog.settled)
    assert dialog.directory.isVisible() and not dialog.second.isVisible()
    assert "no column of street addresses" in dialog.notice.text() and not dialog.create_job.isEnabled()
    address = '"12 Elm Street, Dayton, OH 45402"'
    (studio.folder / "shop.csv").write_text(f"Name,Address\nOren Vask,{address}\nOREN VASK,{address}\n")
    (studio.folder / "shop_clean_set_aside.csv").write_text("precious")
    dialog.first.edit.setText(str(studio.folder / "shop.csv"))
    wait_until(lambda: dialog.settled)
    assert "Verifying addresses in: United States" in dialog.status.text()
    dialog.create_job.click()
    studio.settle()
    studio.assert_canvas_shows_job()
    studio.tab.run()
    studio.settle()
    assert len((studio.folder / "shop_clean_2.csv").read_text().splitlines()) == 2
    assert (studio.folder / "shop_clean_set_aside.csv").read_text() == "precious"
