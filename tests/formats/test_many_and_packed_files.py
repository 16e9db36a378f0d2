import gzip

import pytest

import dfarchitect
from dfarchitect.engine.cache import Cache
from dfarchitect.engine.executor import Options
from dfarchitect.formats import compression
from tests.formats.files import reader, shown, writer

TABLE = "id;name\n00417;Crème\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_gzip_is_read_whatever_the_name(bench, encoding):
    bench.file("März list.csv", gzip.compress(TABLE.encode(encoding)))
    assert shown(bench, "März list.csv") == {"id": ["00417"], "name": ["Crème"]}


def test_gzip_is_written_with_no_clock_and_no_name(bench):
    bench.file("in.csv", TABLE)
    bench.run(reader("in.csv"), writer("out.csv.gz"))
    content = (bench.folder / "out.csv.gz").read_bytes()
    assert (content[3:8], gzip.decompress(content).decode()) == (bytes(5), TABLE.replace(";", ","))


def test_gzip_that_is_cut_short_or_unpacks_beyond_the_limit(bench, monkeypatch):
    packed = gzip.compress(("id,name\n" + "1,Ada\n" * 100_000).encode())
    assert "cut short or damaged" in bench.problems(reader(bench.file("cut.csv.gz", packed[:-9]).name))[0]
    monkeypatch.setattr(compression, "MAX_UNPACKED_BYTES", 100_000)
    assert "more than its limit" in bench.problems(reader(bench.file("big.csv.gz", packed).name))[0]


@pytest.fixture
def months(bench):
    bench.file("in [old]/b.csv", "TOWN;id\nBoise;3\n")
    bench.file("in [old]/a.csv", "id,name\n1,Ada\n2,Oren\n")
    bench.file("in [old]/.hidden.csv", "x\n1\n")
    return "in [old]/*.csv"


def test_files_are_stacked_by_column_name_in_sorted_order(bench, months):
    assert shown(bench, months, file_column="file") == {
        "id": ["1", "2", "3"],
        "name": ["Ada", "Oren", None],
        "TOWN": [None, None, "Boise"],
        "file": ["a.csv", "a.csv", "b.csv"],
    }
    assert list(shown(bench, "*/a.csv", file_column="name").items())[2] == ("name", ["in [old]/a.csv"] * 2)
    report = bench.run(reader(months), checksums=True)
    assert [(file.path[-5:], bool(file.sha256)) for file in report.inputs] == [("a.csv", True), ("b.csv", True)]
    assert "b.csv lacks 'name'" in report.node("read").notes[1]


def test_a_reject_names_its_file_and_its_line_there(bench, months):
    bench.file("in [old]/c.csv", "id,name\n4,Tova\n5,Ian,extra\n6,Ana\n")
    assert [shown(bench, months, "rejects")[name] for name in ("file", "line")] == [["c.csv"], ["3"]]
    with pytest.raises(dfarchitect.RunError, match=r"Line 3 of c\.csv was rejected"):
        bench.run(reader(months))


def test_the_cache_sees_files_come_change_and_go(bench, months):
    def ids():
        return "".join(bench.preview(reader(months), options=Options(cache=Cache())).rows["id"].to_pylist())

    assert ids() == "123"
    added = bench.file("in [old]/c.csv", "id,name\n4,Tova\n")
    assert ids() == "1234"
    added.write_text("id,name\n5,Tova\n")
    assert ids() == "1235"
    added.unlink()
    assert ids() == "123"


def test_the_head_runs_on_into_the_next_file(bench):
    for name in "abc":
        bench.file(f"{name}.csv", "file,n\n" + f"{name},1\n" * 600)
    head = bench.preview(reader("?.csv"), whole=False)
    assert (head.extent, head.rows["file"].to_pylist()) == ("head", ["a"] * 600 + ["b"] * 400)


def test_an_output_that_the_pattern_would_match_is_refused(bench, months):
    (bench.folder / "link").symlink_to(bench.folder / "in [old]")
    for pattern, output in [(months, "in [old]/all.csv"), (months, "x/../link/all.csv"), ("*/a.csv", "new/a.csv")]:
        assert "the next run would read it" in bench.problems(reader(pattern), writer(output))[0]
    assert bench.problems(reader(months), writer("in [old]/done/all.csv")) == []
    assert "No file matches" in bench.problems(reader("*.tsv"))[0]
