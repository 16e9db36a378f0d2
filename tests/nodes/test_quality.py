ROWS = [
    ["Name", "Address"],
    ["VASK, OREN", "27 Kiln Road"],
    ["Mr. Oren Vask", "27 KILN RD"],
    ["", "29 Kiln Rd"],
    ["n/a", ""],
]
FIELDS = [{"column": "name", "definition": "name"}, {"column": "address", "definition": "address"}]


def test_parse_adds_a_column_for_each_token_in_the_inputs_own_words(bench):
    table = bench.apply("parse", ROWS[:4], column="name", definition="name")
    assert table["Name_family"] == ["VASK", "Vask", None]
    assert table["Name_prefix"] == [None, "Mr.", None]


def test_standardize_leaves_the_originals(bench):
    table = bench.apply("standardize", ROWS, fields=FIELDS)
    assert table["Name_std"][:3] == ["Oren Vask", "Mr. Oren Vask", None]
    assert table["Address_std"] == ["27 KILN RD", "27 KILN RD", "29 KILN RD", None]
    assert table["Address"] == ["27 Kiln Road", "27 KILN RD", "29 Kiln Rd", None]


def test_one_column_can_have_codes_at_two_sensitivities(bench):
    loose = {"column": "address", "definition": "address", "sensitivity": 50, "output": "street"}
    table = bench.apply("match_codes", ROWS, fields=[*FIELDS, loose])
    one, two, *none = table["Name_code"]
    assert (one, none) == (two, [None, None])
    assert one is not None
    assert (len(set(table["Address_code"][:3])), len(set(table["street"][:3]))) == (2, 1)
