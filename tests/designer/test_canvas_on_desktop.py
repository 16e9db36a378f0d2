"""The gestures that depend on a real pointer, keyboard and window manager."""

from dfarchitect.job import file
from dfarchitect.job.model import Job
from tests.designer.studio import PEOPLE, matching_job


def test_searching_inserting_and_writing_a_note(desktop, tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    file.save(Job.model_validate({"nodes": matching_job()[:2]}), tmp_path / "job.dfjob")
    desktop.launch("job.dfjob")
    nodes = desktop.wait(lambda seen: seen["nodes"] and not seen["busy"])["nodes"]

    def choose(words, new):
        desktop.wait(lambda seen: seen["menu"] is not None)
        desktop.type(words)
        desktop.key("Return")
        return desktop.wait(lambda seen: seen["selected"] == [new])

    x, y = nodes["codes"]["out"]
    desktop.drag((x, y), (x + 60, y + 90))
    assert ["codes", "cluster"] in choose("", "cluster")["wires"]
    desktop.key("Tab")
    assert ["cluster", "surviving_record"] in choose("golden", "surviving_record")["wires"]
    left, top = desktop.look()["canvas"]
    desktop.click((left + 120, top + 50), times=2)
    seen = choose("xlsx", "excel_input")

    desktop.click(seen["search"])
    desktop.type("sort")
    seen = desktop.wait(lambda seen: seen["searched"] == "sort")
    (start, y), (end, _) = seen["nodes"]["read"]["out"], seen["nodes"]["codes"]["in"]
    desktop.drag(seen["palette"]["sort"], ((start + end) // 2, y))
    seen = desktop.wait(lambda seen: "sort" in seen["nodes"])
    assert ["read", "sort"] in seen["wires"] and ["sort", "codes"] in seen["wires"]

    desktop.key("Right", "Menu")
    assert desktop.wait(lambda seen: seen["menu"])["selected"] == ["codes"]
    desktop.key("Escape")
    desktop.wait(lambda seen: seen["menu"] is None)
    desktop.key("ctrl+m")
    desktop.type("Ask Ada")
    desktop.key("ctrl+s")
    desktop.wait(lambda seen: seen["title"] == "job.dfjob – DF Architect")
    assert [note.text for note in file.load(tmp_path / "job.dfjob").notes] == ["Ask Ada"]
    assert "Traceback" not in (tmp_path / "stderr.txt").read_text()
