import pytest

from dfarchitect.errors import SettingError
from dfarchitect.formats.text_layout import find_layout
from dfarchitect.formats.text_reader import TextReader


def read(tmp_path, content, **settings):
    path = tmp_path / "in.csv"
    path.write_text(content, encoding="utf-8")
    reader = TextReader(path, find_layout(path, "utf-8", **settings))
    [(rows, rejects)] = reader.batches()
    return [list(row.values())[1:] for row in rows.to_pylist()], rejects["reason"].to_pylist(), reader


@pytest.mark.parametrize(
    "cells",
    [
        ["12 Oak St", "PO Box 7", "9 Elm Rd"],
        ["PO Box 7", "12 Oak St", "9 Elm Rd"],
        ["12 N. Oak St", "The Old Mill", "Kiln House"],
        ["555-0142", "none", "555-0117"],
        ["oren@example.org", "none", "unknown"],
    ],
)
def test_a_first_row_of_data_is_kept_beside_odd_cells(tmp_path, cells):
    rows = [[name, cell, "Dover"] for name, cell in zip(("Oren Vask", "Ada Tull", "Ilse Roy"), cells, strict=True)]
    content = "".join(",".join(row) + "\n" for row in rows)
    assert read(tmp_path, content)[0] == read(tmp_path, "Who,Line 1,Where\n" + content)[0] == rows


@pytest.mark.parametrize(
    "lines",
    [
        ["Name", "Vask,Oren", "Tull,Ada"],
        ["Full name", "Cher", "Vask,Oren", "Tull,Ada"],
        ["Address", "12 Oak St,Dover,DE"],
    ],
)
def test_a_usual_name_above_rows_with_commas_heads_one_column(tmp_path, lines):
    assert read(tmp_path, "\n".join(lines))[0] == [[line] for line in lines[1:]]


def test_a_line_that_may_be_a_title_or_a_name_asks_for_the_header_row(tmp_path):
    content = "Guests\nVask,Oren\nTull,Ada\n"
    with pytest.raises(SettingError, match="header row to 1 for one column, or to 2 for two"):
        read(tmp_path, content)
    assert read(tmp_path, content, header_line=1)[0] == [["Vask,Oren"], ["Tull,Ada"]]
    assert read(tmp_path, content, header_line=2)[0] == read(tmp_path, "Guests\nLast,First\nTull,Ada\n")[0]


@pytest.mark.parametrize("repeat", ["id,name", '"id","name"', "\ufeffid,name", '\ufeff"id","name"', "\fid,name"])
@pytest.mark.parametrize("forces_careful_reading", ["", "\n"])
def test_a_repeated_header_is_passed_over_and_counted(tmp_path, repeat, forces_careful_reading):
    rows, rejects, reader = read(tmp_path, f"id,name\n1,Ada\n{forces_careful_reading}{repeat}\nid,Oren\n")
    assert (rows, rejects, reader.repeated_headers) == ([["1", "Ada"], ["id", "Oren"]], [], 1)


def test_in_one_column_only_a_usual_name_counts_as_repeated(tmp_path):
    assert read(tmp_path, "Email\nnone\nEmail\n")[0] == [["none"]]
    assert read(tmp_path, "Other\nRed\nOther\n")[0] == [["Red"], ["Other"]]


def test_one_field_is_singular(tmp_path):
    assert read(tmp_path, "id,name\n1,Ada\n2\n3,Oren\n")[1][0].startswith("it has 1 field, not 2")
