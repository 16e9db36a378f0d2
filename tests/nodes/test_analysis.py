def test_gender_goes_by_the_title_and_then_the_given_name(bench):
    rows = [
        ["title", "name"],
        ["", "Mrs. Oren Vask"],
        ["Dr", "William Vask"],
        ["Ms", "Robin"],
        ["", "R. Vask"],
        ["x", ""],
    ]
    assert bench.apply("gender_analysis", rows, column="name", title_column="title")["name_gender"] == [*"FMFUU"]


def test_identification(bench):
    expected = {
        "QUILLON, ADA": "person",
        "Quillon Tools LLC": "organization",
        "27 Kiln Rd": "address",
        "Dayton, OH": "city",
        "(937) 555-0114": "phone",
        "ada@example.com": "email",
        "9 March 2020": "date",
        "#?!": "unknown",
        "": None,
    }
    rows = [["id", "v"], *(["x", value] for value in expected)]
    assert bench.apply("identification_analysis", rows, columns=["v"])["v_kind"] == list(expected.values())


def test_change_case(bench):
    rows = [["v"], ["IAN MCDONALD IV"], ["straße"], ["ΟΔΟΣ"], [""]]
    table = bench.apply("change_case", rows, fields=[{"column": "v", "case": c} for c in ("proper", "upper", "lower")])
    assert (table["v_proper"][0], table["v_upper"][1], table["v_lower"][2:]) == (
        "Ian McDonald IV",
        "STRASSE",
        ["οδος", None],
    )
    turkish = bench.apply("change_case", [["v"], ["izmir"]], fields=[{"column": "v", "case": "upper"}], turkish=True)
    assert turkish["v_upper"] == ["İZMİR"]
