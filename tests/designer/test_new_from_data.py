from tests.designer.studio import node, wait_until


def choose(studio, *names):
    dialog = studio.window.tabs.new_from_data()
    for edit, name in zip((dialog.first, dialog.second), names, strict=False):
        edit.setText(str(studio.folder / name))
    wait_until(lambda: dialog.settled)
    return dialog


def test_a_file_becomes_an_unsaved_job_that_runs(studio):
    (studio.folder / "people_clusters.csv").write_text("precious")
    dialog = choose(studio, "people.csv")
    first = dialog.columns.topLevelItem(0)
    assert (first.text(0), first.text(1)) == ("Name", "Full name")
    dialog.create_job.click()
    studio.settle()
    assert studio.job.ids == ["people", "match", "write"] and studio.document.modified
    studio.assert_canvas_shows_job()
    studio.tab.run()
    studio.settle()
    assert (studio.folder / "people_clusters_2.csv").read_text().startswith("Name,City,cluster_id")
    assert (studio.folder / "people_clusters.csv").read_text() == "precious"


def test_two_files_are_linked(studio):
    (studio.folder / "more.csv").write_text("first,last\nOren,Vask\nIlse,Brandt\n")
    dialog = choose(studio, "people.csv", "more.csv")
    dialog.one_to_one.setChecked(True)
    wait_until(lambda: dialog.settled)
    dialog.create_job.click()
    assert studio.job.node("match").inputs == {"in": ("people", "more")}
    assert {source["within"] for source in studio.job.node("match").settings["sources"]} == {"distinct"}


def test_a_fault_is_shown_and_no_job_is_made(studio):
    dialog = choose(studio, "absent.csv")
    assert "does not exist" in dialog.notice.text() and not dialog.create_job.isEnabled()
    dialog.first.setText(str(studio.folder / "people.csv"))
    dialog.output.setText(str(studio.folder / "people.csv"))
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
    dialog.first.setText(str(studio.folder / "shop.csv"))
    wait_until(lambda: dialog.settled)
    assert "Verifying addresses in: United States" in dialog.status.text()
    dialog.create_job.click()
    studio.settle()
    studio.assert_canvas_shows_job()
    studio.tab.run()
    studio.settle()
    assert len((studio.folder / "shop_clean_2.csv").read_text().splitlines()) == 2
    assert (studio.folder / "shop_clean_set_aside.csv").read_text() == "precious"
