import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dfarchitect
from dfarchitect.formats import text_reader
from dfarchitect.formats.text_layout import find_layout
from dfarchitect.formats.text_reader import TextReader
from tests.workbench import READ, node

CLEAN = {"id": ["1", "2", "3"], "name": ["Ada Quillon", "Oren Vask", None], "town": ["Fernby", None, "Boise"]}
ROWS = "1,Ada Quillon,Fernby\n2,Oren Vask,\n3,,Boise\n"
TABLE = "id,name,town\n" + ROWS
WRITE = node("write", "text_output", "read", path="out.csv")


def read(bench, content, port=None, **settings):
    bench.file("in.csv", content)
    return bench.preview(node("read", "text_input", path="in.csv", **settings), port=port).rows.to_pydict()


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", "|"),
        TABLE.replace(",", ", "),
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        TABLE.replace("\n", "\r\n", 2),
        TABLE.rstrip(),
        TABLE + "\x1a",
        "\ufeff" + TABLE.replace(",", ";"),
        "sep=;\n" + TABLE.replace(",", ";"),
        "Customers\n\n" + TABLE,
        "Customers\n" + TABLE,
        "Customers,,\n,,\n" + TABLE,
        "Customers, as of March 3, 2021\n\n" + TABLE,
        "Customers\nPrinted:,3 March\n" + TABLE,
        "Customers, north\n" + TABLE.replace(",", ";"),
        "\n\n" + TABLE.replace("\n", "\n\n"),
        TABLE.replace("Fernby\n", "Fernby\n,,\n  \n"),
        TABLE.replace("\n", ",,\n"),
        "id,name,town,\n" + ROWS,
        "id,name,town\n" + ROWS.replace("\n", ",\n"),
        "".join(f",{line}\n" for line in TABLE.splitlines()),
        " id , name , town \n" + ROWS,
        '"id","name","town"\n"1","Ada Quillon","Fernby"\n"2","Oren Vask",""\n"3","","Boise"\n',
    ],
)
def test_ordinary_saves_read_as_the_clean_file(bench, content):
    assert read(bench, content) == CLEAN
    assert read(bench, content, "rejects")["line"] == []


@pytest.mark.parametrize("plain_rows", [0, 30_000])
def test_codes_keep_their_text_wherever_they_first_appear(bench, plain_rows):
    content = "code,n\n" + "12,1\n" * plain_rows + "00417,2\n7e21,3\n1.50,4\nTRUE,5\n"
    bench.file("in.csv", content)
    bench.run(READ, WRITE)
    assert (bench.folder / "out.csv").read_text() == content


def test_only_an_empty_cell_is_missing(bench):
    regions = ["EU", "NA", "Null", None]
    assert read(bench, "id,region\n1,EU\n2,NA\n3,Null\n4,\n")["region"] == regions
    assert read(bench, 'region\nEU\nNA\nNull\n""\n')["region"] == regions
    fields = [{"column": "region", "definition": "address"}]
    upper = bench.preview(READ, node("upper", "standardize", "read", fields=fields)).rows["region_std"]
    assert [value and value.upper() for value in upper.to_pylist()] == ["EU", "NA", "NULL", None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("names", [["Crème", "Ñandú", "O’Hara"], ["Ñandú"], ["Straße"], ["£5"], ["Søren"]])
def test_accents_are_the_same_in_preview_and_run(bench, encoding, names):
    content = "id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names))
    bench.file("in.csv", content.encode(encoding))
    assert bench.preview(READ, whole=False).rows["name"].to_pylist() == names
    bench.run(READ, WRITE)
    assert (bench.folder / "out.csv").read_bytes() == content.encode()


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Иван Петров", "Мария Сидорова"]),
        ("cp1250", ["Łukasz Wróbel", "Małgorzata Dąbrowska", "Paweł Żak"]),
        ("cp932", ["山田太郎", "さくら商店"]),
    ],
)
def test_other_code_pages(bench, encoding, names):
    content = "id,name\n" + "".join(f"{n},{name}\n" for n, name in enumerate(names))
    assert read(bench, content.encode(encoding))["name"] == names


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_that_first_appears_late(bench, encoding):
    content = "id,name\n" + "1,Plain Name\n" * 40_000 + "2,Crème\n"
    assert read(bench, content.encode(encoding))["name"][-1] == "Crème"


def test_bytes_that_do_not_fit_the_encoding_reject_their_row(bench):
    rejects = read(bench, "id,name\n1,Ada\n2,Crème\n".encode("cp1252"), "rejects", encoding="utf-8")
    assert (rejects["line"], rejects["text"]) == (["3"], ["2,Cr\\xe8me"])
    assert "not utf-8" in rejects["reason"][0]


def test_quoted_separators_and_line_breaks_and_inch_marks(bench):
    table = read(bench, 'id,what,n\n1,"nuts, salted",9\n2,"two\r\nlines",8\n3,12" pipe,7\n4,"say ""hi""",6\n')
    assert table["what"] == ["nuts, salted", "two\r\nlines", '12" pipe', 'say "hi"']
    assert table["n"] == ["9", "8", "7", "6"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("9,Vask,Oren,Boise", "4 fields, not 3"),
        ("9,Vask,Oren,", "4 fields, not 3"),
        ("9,Boise", "2 fields, not 3"),
        ('9,"Vask,Boise', "not closed"),
    ],
)
def test_a_row_that_does_not_fit_is_rejected_with_its_line_and_nothing_shifts(bench, bad, cause):
    content = f'List\n\nid,name,town\n1,"two\nlines",Fernby\n{bad}\n2,Ann,Hull\n3,"Cy",York\n'
    assert read(bench, content) == {
        "id": ["1", "2", "3"],
        "name": ["two\nlines", "Ann", "Cy"],
        "town": ["Fernby", "Hull", "York"],
    }
    rejects = read(bench, content, "rejects")
    assert (rejects["line"], rejects["text"]) == (["6"], [bad])
    assert cause in rejects["reason"][0]


def test_a_long_row_is_not_taken_for_the_header(bench):
    assert read(bench, "name,town\nVask,Oren,Boise\nAda,Fernby\n") == {"name": ["Ada"], "town": ["Fernby"]}


def test_short_rows_can_be_padded(bench):
    assert read(bench, TABLE.replace("Vask,", "Vask"), pad_short_rows=True) == CLEAN


def test_a_late_value_in_an_unnamed_column_is_not_lost(bench):
    content = "id,name,\n" + "1,Ada,\n" * 300 + "2,Oren,call first\n"
    assert "column_3" in read(bench, content, "rejects")["reason"][0]
    assert read(bench, content, fields=[{"column": "column_3"}])["column_3"][-1] == "call first"


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        ("name\nVask, Oren\nQuillon, Ada\n", ["name"], 2),
        ("Name,name,,__df_row\na,b,c,d\n", ["Name", "name_2", "column_3", "df_row"], 1),
        (',name\n0,Ada\n1,"Oren"\n', ["column_1", "name"], 2),
        ('"first\nname",town\nAda,Fernby\n', ["first name", "town"], 1),
        ("region,2020,2021\nnorth,1500,1720\nsouth,900,1100\n", ["region", "2020", "2021"], 2),
        ("1,Ada,555-0101\n2,Oren,555-0102\n", ["column_1", "column_2", "column_3"], 2),
        ("id;price\n1;2,5\n2;3,5\n", ["id", "price"], 2),
        ("id,name\n", ["id", "name"], 0),
        ("Customer codes\n\ncode\n00417\n00418\n", ["code"], 2),
    ],
)
def test_columns_are_named_from_the_header(bench, content, columns, rows):
    table = read(bench, content)
    assert (list(table), len(table[columns[0]])) == (columns, rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "'path': in.csv is empty"),
        (b"\n \n", "holds no table"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00b\xee\x9dh^\x01", "Use the input node for its format"),
        (b"a,b;c\n1,2;3\n", "'separator': The separator could be a comma or a semicolon"),
        (b"Our best customers\n\nname\nAda\n", "'header_row': The header could be line 1 or line 3"),
        (b"x," * 6000 + b"x\n", "The limit is 5,000"),
        (b"x" * 17_000_000, "a line of over 16,000,000 characters"),
    ],
    ids=range(7),
)
def test_an_unreadable_or_ambiguous_file_names_the_cause(bench, content, message):
    bench.file("in.csv", content)
    with pytest.raises(dfarchitect.JobError, match=message):
        bench.run(READ)


def test_settings_overrule_what_is_found(bench):
    table = read(bench, "a;b\n'x;y':2\n", separator=":", quote="single", header_row=2)
    assert table == {"x;y": [], "2": []}
    assert read(bench, "a,b\nc,d\n", header_row=0) == {"column_1": ["a", "c"], "column_2": ["b", "d"]}


def test_fields_rename_by_name_and_must_exist(bench):
    assert list(read(bench, TABLE, fields=[{"column": "TOWN", "name": "city"}])) == ["id", "name", "city"]
    with pytest.raises(dfarchitect.JobError, match=r"no column 'twon'\. Did you mean 'town'"):
        read(bench, TABLE, fields=[{"column": "twon"}])
    with pytest.raises(dfarchitect.JobError, match="Two columns would be named"):
        read(bench, TABLE, fields=[{"column": "town", "name": "NAME"}])


def test_suggest_fills_in_settings_that_read_the_same_table(bench):
    content = ("Clients\n\n" + TABLE.replace(",", ";").replace("town", "localité")).encode("cp1252")
    automatic = read(bench, content)
    suggested = bench.plan(READ).nodes["read"].node.suggest()
    assert suggested == {
        "encoding": "cp1252",
        "separator": ";",
        "header_row": 3,
        "fields": [{"column": "id"}, {"column": "name"}, {"column": "localité"}],
    }
    assert read(bench, content, **suggested) == automatic


def all_records(path):
    found = []
    for rows, rejects in TextReader(path, find_layout(path, "utf-8", ",", header_line=1)).batches():
        found += rows.to_pylist() + rejects.to_pylist()
    return sorted(found, key=lambda record: record["line"])


PIECES = st.sampled_from(["a,b\n", '"a,",b\n', ",\n", "é,\r\n", "a", ",", '"', '""', "\n", "\r", " ", "\ufeff"])


@given(st.lists(PIECES, max_size=20).map("".join), st.integers(1, 30))
def test_block_size_and_the_quick_way_change_nothing(bench, monkeypatch, body, block):
    path = bench.file("in.csv", "x,y\n" + body)
    with monkeypatch.context() as patch:
        patch.setattr(TextReader, "_regular", lambda *_: None)
        careful = all_records(path)
    with monkeypatch.context() as patch:
        patch.setattr(text_reader, "BLOCK_CHARACTERS", block)
        assert all_records(path) == careful


@given(st.lists(st.lists(st.text(st.characters(codec="utf-8"), max_size=6), min_size=2, max_size=2), max_size=5))
def test_what_the_csv_module_writes_is_read_back(bench, pairs):
    text = io.StringIO()
    csv.writer(text).writerows([["id", "x", "y"], *(["1", *pair] for pair in pairs)])
    found = all_records(bench.file("in.csv", text.getvalue()))
    assert [[row["1"] or "", row["2"] or ""] for row in found] == pairs
