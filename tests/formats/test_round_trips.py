import csv

import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dfarchitect.cli.main import main
from tests.formats.files import parquet, reader, shown, writer
from tests.workbench import node

AWKWARD = [
    '"',
    ",",
    "\r",
    "\n",
    "\t",
    " ",
    "=",
    "'",
    "\\",
    "\0",
    "_x0041",
    "_",
    "00417",
    "<r>",
    "&amp;",
    "\ufeff",
    "😀",
]
TEXT = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), min_size=1, max_size=5).map("".join)
FORMS = {
    "out.csv": ({"exact": True}, {"encoding": "utf-8", "separator": ",", "header_row": 1}),
    "out.csv.gz": ({"exact": True, "encoding": "utf-16"}, {"encoding": "utf-16", "separator": ",", "header_row": 1}),
    "out.xlsx": ({}, {}),
    "out.parquet": ({}, {}),
    "out.jsonl": ({}, {}),
    "out.fwf": ({}, {"encoding": "utf-8", "positions": [{"name": "n", "start": 1}, {"name": "text", "start": 5}]}),
}


@pytest.mark.parametrize("name", FORMS)
@settings(max_examples=12)
@given(texts=st.lists(TEXT | st.none(), min_size=20, max_size=60))
@example(texts=[*AWKWARD, "_x0041_x0042_", "_x0041\r", "<r>x</r>", "=A1", " a ", "\r\n", "\ufffe", "\x85", "\u2028"])
def test_any_text_comes_back_from_each_writer_and_reader(bench, name, texts):
    if name.endswith(".fwf"):  # Its writer refuses line breaks and outer spaces.
        texts = [text and (text.replace("\r", "").replace("\n", "").strip(" ") or None) for text in texts]
    columns = {"n": [f"{n:02}" for n in range(len(texts))], "text": texts}
    writing, reading = FORMS[name]
    bench.run(reader(parquet(bench, columns | {"text": pa.array(texts, pa.string())})), writer(name, **writing))
    assert shown(bench, name, **reading) == columns


def test_a_typed_table(bench):
    rows = [["code", None, "code"], ["00417", "x"], [], ["", None, "NA", "more"]]
    assert bench.preview(node("it", "table_input", rows=rows)).rows.to_pydict() == {
        "code": ["00417", None], "column_2": ["x", None], "code_2": [None, "NA"], "column_4": [None, "more"],
    }  # fmt: skip
    assert "names into the first row" in bench.problems(node("it", "table_input", rows=[[None], ["a"]]))[0]


PEOPLE = {
    "Name": ["Robert Quillon", "Ada Vask", "Robert Quillon", "Ilse Brandt"],
    "Address": ["12 Elm Street", "7 Mill Road", "12 Elm St", "480 Harbor Avenue"],
    "Zip": [19901, 97301, 19901, 89501],
}


@pytest.fixture
def people(bench, monkeypatch):
    monkeypatch.chdir(bench.folder)
    return reader(parquet(bench, PEOPLE, "people.parquet"))


@pytest.mark.parametrize("extension", ["xlsx", "parquet", "jsonl", "csv.gz", "fwf"])
def test_dedupe_reads_and_writes_what_the_extension_names(bench, people, extension):
    bench.run(people, writer(f"in.{extension}"))
    assert main(["dedupe", f"in.{extension}", "-o", f"out.{extension}", "--rejects", "bad.csv", "--quiet"]) == 0
    found = shown(bench, f"out.{extension}")
    assert found["Zip"] == list(map(str, PEOPLE["Zip"]))
    assert [found["cluster_id"].index(one) for one in found["cluster_id"]] == [0, 1, 0, 3]


def test_link_takes_a_typed_file_and_text_files_by_pattern(bench, people, capfd):
    bench.run(people, writer("typed.xlsx"))
    bench.file("shop_1.csv", "Customer,Street,Zip\nAda Vask,7 Mill Rd,97301\n")
    bench.file("shop_2.csv", "Customer,Street,Zip\nTova Machado,3 Kiln Ln,02134\n")
    assert main(["link", "typed.xlsx", "shop_*.csv", "-o", "out.tsv", "--quiet"]) == 0
    rows = list(csv.DictReader((bench.folder / "out.tsv").read_text().splitlines(), delimiter="\t"))
    assert [row["Zip"] for row in rows[3:]] == ["89501", "97301", "02134"]
    assert rows[1]["cluster_id"] == rows[4]["cluster_id"] != rows[5]["cluster_id"]
    assert main(["dedupe", "typed.xlsx", "-o", "out.csv", "--sheet", "Shet1"]) == 2
    assert "Did you mean 'Sheet1'? The option is --sheet." in capfd.readouterr().err
    assert main(["dedupe", "typed.xlsx", "-o", "out.xls"]) == 2
    assert ".xls files can be read but not written" in capfd.readouterr().err
