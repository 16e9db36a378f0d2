from PySide6.QtWidgets import QFileDialog

from dfarchitect.designer.plain_text import Button
from dfarchitect.job import file
from dfarchitect.job.model import Job
from tests.designer.studio import answer_next_box, matching_job, node


def test_save_as_keeps_paths_pointing_at_the_same_files_through_undo(studio, monkeypatch):
    studio.open(matching_job())
    studio.change("write", header=False)
    (studio.folder / "a&b").mkdir()

    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(studio.folder / "a&b" / "moved.dfjob")])
    assert studio.tab.files.save_as()
    source = (studio.folder / "people.csv").as_posix()
    assert file.load(studio.folder / "a&b" / "moved.dfjob").node("read").settings == {"path": source}
    assert studio.window.windowTitle().startswith("moved.dfjob") and not studio.window.isWindowModified()
    studio.document.undo_stack.undo()
    assert studio.job.node("read").settings == {"path": source}

    recent = studio.window.menus.file.recent
    recent.aboutToShow.emit()
    newest, older = recent.actions()
    assert newest.text().endswith("a&&b/moved.dfjob")
    older.trigger()
    assert studio.document.name == "job.dfjob"


def test_unsaved_changes_are_never_lost_without_asking(studio):
    studio.open(matching_job())
    studio.change("write", header=False)
    asked = answer_next_box(Button.Cancel)
    assert not studio.window.close()
    assert asked == ["Save the changes to job.dfjob?"]

    told = answer_next_box(Button.Ok)
    studio.window.tabs.open(studio.folder / "people.csv")
    assert "This is not a job" in told[0] and studio.document.modified

    answer_next_box(Button.Save)
    studio.window.menus.file.close_job.trigger()
    assert file.load(studio.folder / "job.dfjob").node("write").settings["header"] is False
    assert studio.canvas.cards == {} and studio.window.windowTitle().startswith("DF Architect")


def test_every_example_opens_without_a_problem(studio):
    examples = [action for action in studio.window.menus.file.examples.actions() if not action.isSeparator()]
    assert examples
    for example in examples:
        example.trigger()
        studio.settle()
        assert {studio.status(name).state for name in studio.job.ids} - {"off"} == {"ready"}
        studio.document.replace(Job(), None)


def test_the_first_save_outdates_only_what_it_changes(studio):
    labels = {"fields": [{"column": "Name", "name": "${input}"}]}
    nodes = [
        node("read", "text_input", path="${input}"),
        node("cleared", "select", "read"),
        node("write", "text_output", "cleared", path=str(studio.folder / "jobs" / "out.csv")),
        node("labelled", "select", "read", **labels),
    ]
    studio.document.replace(Job.model_validate({"nodes": nodes, "variables": {"input": "people.csv"}}), None)
    (studio.folder / "jobs").mkdir()
    studio.tab.run()
    studio.settle()
    assert studio.tab.files.save_to(studio.folder / "jobs" / "first.dfjob")
    studio.settle()
    assert studio.job.node("write").settings["path"] == "out.csv"
    assert [studio.status(name).state for name in studio.job.ids] == ["done", "done", "done", "ready"]
