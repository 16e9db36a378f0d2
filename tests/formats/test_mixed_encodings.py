import pytest

from dfarchitect.formats.encoding import detect_encoding


@pytest.mark.parametrize(("good_rows", "encoding"), [(0, "cp1252"), (1, "utf-8"), (30, "utf-8")])
def test_a_row_from_a_code_page_does_not_garble_a_utf_8_file(tmp_path, good_rows, encoding):
    path = tmp_path / "joined.csv"
    text = "Name,City\n" + "José Núñez,Montréal\n" * good_rows
    path.write_bytes(text.encode() + "René,Québec\n".encode("cp1252"))
    assert detect_encoding(path) == encoding
