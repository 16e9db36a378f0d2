from dfarchitect.postal.directory.opening import open_directory
from tests.designer.studio import node, wait_until
from tests.postal.directory.sources import HEADER, KILN, written


def opened(studio, *files):
    dialog = studio.tab.import_directory()
    dialog.add_files(map(str, files))
    wait_until(lambda: dialog.settled)
    return dialog


def test_an_import_is_reported_and_offered_to_the_nodes(studio):
    verify = node("verify", "verify_address", "read", address="Name", city="City")
    again = node("again", "verify_address", "read", address="Name", city="City", directory="${streets}")
    studio.open([node("read", "text_input", path="people.csv"), verify, again], variables={"streets": "old.csv"})
    dialog = opened(studio, written(studio.folder, "a.csv", HEADER + KILN + KILN.replace("Kiln St", "")))
    assert not dialog.use.isEnabled()
    dialog.start.click()
    wait_until(lambda: dialog.settled)
    shown = dialog.contents.toPlainText()
    assert "1 left out, as the street has no name: row 3" in shown and "US VT: Alder Falls; 05997" in shown
    assert dialog.status.text() == "It can be set on ‘verify’, ‘again’." and not dialog.start.isEnabled()
    dialog.use.click()
    assert [studio.job.node(one).settings["directory"] for one in ("verify", "again")] == [
        "addresses.dfdir",
        "${streets}",
    ]
    assert studio.job.variables == {"streets": "addresses.dfdir"}
    dialog = opened(studio)
    assert "a.csv (street ranges): 1 range" in dialog.contents.toPlainText() and not dialog.use.isEnabled()
    dialog.reject()
    studio.document.undo_stack.undo()
    assert "directory" not in studio.job.node("verify").settings


def test_a_fault_is_shown_and_the_users_file_is_left_alone(studio):
    dialog = opened(studio, studio.folder / "people.csv")
    dialog.start.click()
    wait_until(lambda: dialog.settled)
    assert "lacks the columns" in dialog.notice.text() and dialog.files.count() == 1
    dialog.path.setText("people.csv")
    wait_until(lambda: dialog.settled)
    assert "is not a directory of DF Architect" in dialog.notice.text()
    dialog.reject()
    assert [path.name for path in studio.folder.iterdir()] == ["people.csv"]


def test_stopping_leaves_the_directory_as_it_was(studio):
    dialog = opened(studio, written(studio.folder, "a.csv", HEADER + KILN))
    dialog.start.click()
    wait_until(lambda: dialog.settled)
    dialog.add_files([str(written(studio.folder, "big.csv", HEADER + KILN * 400_000))])
    dialog.start.click()
    wait_until(lambda: dialog.progress.value() > 0)
    dialog.reject()
    wait_until(lambda: dialog.settled)
    assert dialog.isVisible() and dialog.notice.text() == "The import was stopped.\nNothing was imported."
    assert [source.name for source in open_directory(studio.folder / "addresses.dfdir").contents().sources] == ["a.csv"]
    assert not list(studio.folder.glob(".*"))
    dialog.reject()


def test_a_file_is_imported_with_the_keyboard_in_a_real_window(desktop):
    written(desktop.folder, "streets.csv", HEADER + KILN)
    desktop.launch()
    desktop.key("alt+j", "d")
    desktop.wait(lambda seen: seen["active"] == "DirectoryDialog")
    desktop.key("alt+a")
    desktop.wait(lambda seen: seen["active"] == "QFileDialog")
    desktop.type('"streets.csv"')
    desktop.key("Return")
    desktop.wait(lambda seen: seen["active"] == "DirectoryDialog")
    desktop.key("alt+i")
    desktop.wait(lambda _: (desktop.folder / "addresses.dfdir").exists())
    assert open_directory(desktop.folder / "addresses.dfdir").covers(city="Alder Falls", state="VT")
