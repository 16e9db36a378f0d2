import pytest

KINDS = ["person", "city", "phone", "email"]
PHONE, EMAIL = "937-555-0114", "ada@example.com"


@pytest.mark.parametrize(
    ("row", "expected", "moves"),
    [
        (
            ["Ada Vask", "Dayton", EMAIL, PHONE],
            ["Ada Vask", "Dayton", PHONE, EMAIL],
            "phone to email; email to phone",
        ),
        ([PHONE, "Ada Vask", "n/a", ""], ["Ada Vask", None, PHONE, None], "person to phone; city to person"),
        ([PHONE, "Ada Vask", "937-555-0199", ""], [PHONE, "Ada Vask", "937-555-0199", None], None),
        (["", "Charlotte", "", ""], [None, "Charlotte", None, None], None),
        (["", "Glen Allen", "", ""], [None, "Glen Allen", None, None], None),
        (["Dayton", "", "ask Oren", "n/a"], ["Dayton", None, "ask Oren", "n/a"], None),
        ([EMAIL, "b@example.com", "", ""], [None, "b@example.com", None, EMAIL], "person to email"),
    ],
)
def test_values_move_only_where_there_is_room_and_no_doubt(bench, row, expected, moves):
    table = bench.apply("right_fielding", [KINDS, row], fields=[{"column": k, "holds": k} for k in KINDS])
    assert ([table[f"{kind}_fielded"][0] for kind in KINDS], table["fielding_moves"]) == (expected, [moves])


@pytest.mark.parametrize(
    ("value", "moves"),
    [
        ("Quillon Tools LLC", "phone to organization"),
        ("Attn: Oren Vask", "phone to person"),
        ("Mrs Zhelkovar", "phone to person"),
        *((text, None) for text in ("York YO1 7HH", "left message", "Disconnected", "Wife's", "Zhelko Varnish")),
    ],
)
def test_a_name_moves_only_on_evidence(bench, value, moves):
    kinds = ["person", "organization", "phone"]
    table = bench.apply("right_fielding", [kinds, ["", "", value]], fields=[{"column": k, "holds": k} for k in kinds])
    assert table["fielding_moves"] == [moves]
