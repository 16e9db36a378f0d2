import json

import pytest

from dfarchitect.errors import JobError
from dfarchitect.job import file
from dfarchitect.job.model import Job
from dfarchitect.job.relocation import relocate
from tests.workbench import READ, node


def test_a_node_of_unknown_type_survives_open_and_save(bench):
    strange = node("später", "from_a_plug_in", "read.rejects", deep={"list": [1, None, 2.5], "é": True})
    path = bench.job(READ, strange, variables={"x": "1"}, layout={"read": [10, 20]})
    file.save(file.load(path), path)
    saved = json.loads(path.read_text(encoding="utf-8"))
    assert saved["nodes"][1] == strange
    assert (saved["format"], saved["variables"], saved["layout"]) == (1, {"x": "1"}, {"read": [10, 20]})
    assert file.dumps(file.load(path)) == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_job_saved_by_notepad_opens(bench, encoding):
    assert file.load(bench.file("a.dfjob", '{"format": 1}'.encode(encoding))).nodes == ()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 2, "stages": []}', "format 2, and this DF Architect reads format 1 at most"),
        ('{"nodes": []}', "lacks a format version"),
        ("[]", "lacks a format version"),
        ('{"format": 1,\n"nodes": [,]}', "line 2, column 11"),
        (b'{"format": 1, "x": "\xe9"}', "UTF-8"),
        ("[" * 100_000, "nested too deeply"),
        (" " * 20_000_001, "larger than 20 MB"),
        ('{"format": 1, "format": 1}', "'format' is given twice"),
        ('{"format": 1, "nodez": []}', "'nodez': The job format has no such key"),
        ('{"format": 1, "nodes": [{"id": "a"}]}', "node 'a', 'type'"),
        ('{"format": 1, "nodes": [7]}', "node number 1"),
        ('{"format": 1, "nodes": [{"id": "a.b", "type": "t"}]}', "full stop"),
        ('{"format": 1, "nodes": [{"id": "a", "type": "t"}, {"id": "a", "type": "t"}]}', "Two nodes are named"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(bench, content, message):
    with pytest.raises(JobError, match=f"bad.dfjob: .*{message}"):
        file.load(bench.file("bad.dfjob", content))


def test_saving_in_another_folder_keeps_paths_on_the_same_files(bench):
    nodes = (node("read", "text_input", path="${input}"), node("write", "text_output", "read", path="sub/o.csv"))
    job = file.load(bench.job(*nodes, variables={"input": "in.csv", "other": "x"}))
    moved = relocate(job, bench.folder, bench.folder / "sub")
    assert moved.variables == {"input": (bench.folder / "in.csv").as_posix(), "other": "x"}
    assert [n.settings["path"] for n in moved.nodes] == ["${input}", "o.csv"]
    assert relocate(moved, bench.folder / "sub", bench.folder) == job


def test_a_path_that_starts_with_the_date_keeps_its_folder(tmp_path):
    job = Job.model_validate({"nodes": [node("read", "text_input", path="${run_date}.csv")]})
    moved = relocate(job, tmp_path, tmp_path / "sub")
    assert moved.node("read").settings == {"path": f"{tmp_path.as_posix()}/${{run_date}}.csv"}
    assert relocate(moved, tmp_path / "sub", tmp_path) == job


def test_a_moved_path_never_comes_to_mean_a_home_folder(tmp_path):
    job = Job.model_validate({"nodes": [{"id": "read", "type": "text_input", "settings": {"path": "sub/~/in.csv"}}]})
    moved = relocate(job, tmp_path, tmp_path / "sub")
    assert moved.node("read").settings == {"path": "./~/in.csv"}
    assert relocate(moved, tmp_path / "sub", tmp_path) == job
