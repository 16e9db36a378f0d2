from PySide6.QtWidgets import QFileDialog

from dfarchitect.designer import side_files
from dfarchitect.designer.plain_text import Button
from tests.designer.studio import answer_next_box, node, wait_until


def test_no_log_entry_picture_or_job_replaces_a_file_that_the_job_needs(studio, monkeypatch):
    (studio.folder / "codes.svg").write_text("Code\n1\n")
    nodes = [node("read", "text_input", path="${input}"), node("odd", "text_input", path="codes.svg")]
    studio.open(nodes, variables={"input": "people.csv"})
    studio.tab.run()
    studio.settle()
    before = {path: path.read_bytes() for path in studio.folder.iterdir() if path.is_file()}
    told = []
    monkeypatch.setattr(side_files, "ask", lambda _, text: told.append(text))

    def refusal(save, name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(studio.folder / name), ""))
        save()
        return wait_until(lambda: told).pop()

    assert "people.csv is an input of node 'read'" in refusal(studio.tab.run_log.save.click, "people.csv")
    schedule = studio.window.menus.job.show_schedule()
    wait_until(lambda: not schedule.checking.busy)
    assert "the job's own file" in refusal(schedule.save.click, "job.dfjob")
    schedule.reject()
    picture = studio.window.menus.view.export_picture()
    picture.fileSelected.emit(str(studio.folder / "codes.svg"))
    picture.reject()
    assert "an input of node 'odd'" in wait_until(lambda: told).pop()
    asked = answer_next_box(Button.Ok)
    assert not studio.tab.files.save_to(studio.folder / "people.csv") and "not a job file" in asked[0]
    assert {path: path.read_bytes() for path in before} == before
