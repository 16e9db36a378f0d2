import pytest

from tests.workbench import READ, node

HEADER = ["a", "b", "c", "d"]
DETECTED = [{"column": name} for name in HEADER]


def parsed(bench, row, lines=DETECTED, **settings):
    table = bench.apply("parse", [HEADER, row], lines=lines, **settings)
    return {name[6:]: cell for name, [cell] in table.items() if name.startswith("label_") and cell}


@pytest.mark.parametrize(
    "row",
    [
        ["Ada Quillon", "Quillon Tools LLC", "27 Kiln Rd Ste 4", "Dayton, OH 45402"],
        ["Quillon Tools LLC", "Ada Quillon", "27 Kiln Rd\nSte 4", "Dayton OH 45402"],
        ["Ada Quillon\nQuillon Tools LLC", "n/a", "27 Kiln Rd Ste 4\nDayton", "OH 45402"],
        ["", "Quillon Tools LLC", "Ada Quillon", "27 Kiln Rd Ste 4, Dayton, OH 45402"],
    ],
)
def test_lines_are_detected_wherever_they_stand(bench, row):
    assert parsed(bench, row) == {
        "given": "Ada", "family": "Quillon", "organization": "Quillon Tools", "legal_form": "LLC",
        "street_number": "27", "street_name": "Kiln", "street_type": "Rd", "unit": "Ste 4",
        "city": "Dayton", "state": "OH", "postal_code": "45402",
    }  # fmt: skip


def test_declared_lines_are_not_second_guessed(bench):
    roles = ["business", "person", "street", "place"]
    lines = [{"column": name, "holds": role} for name, role in zip(HEADER, roles, strict=True)]
    found = parsed(bench, ["Oren Vask", "Dayton", "5 Kiln Rd", "East Fernby OH"], lines)
    assert (found["organization"], found["city"], found.get("post_direction")) == (
        "Oren Vask",
        "East Fernby",
        None,
    )


def test_a_line_that_fits_no_role_is_kept_and_flagged(bench):
    found = parsed(bench, ["Ada Quillon", "Oren Vask", "27 Kiln Rd", "937-555-0114"], details=True)
    assert (found["given"], found["other"]) == ("Ada", "Oren Vask, 937-555-0114")
    assert (found["unhandled"], found["reason"]) == ("Oren Vask, 937-555-0114", "unplaced_line")


def test_a_label_is_standardized_line_by_line(bench):
    rows = [
        HEADER,
        ["QUILLON, ADA", "27 kiln road", "suite 4", "dayton, ohio 45402"],
        ["", "", "", "Boise, Idaho"],
    ]
    table = bench.apply("standardize", rows, lines=DETECTED, label_name="to")
    assert [table[f"to_{role}_std"] for role in ("person", "business", "street", "place")] == [
        ["Ada Quillon", None], [None, None], ["27 KILN RD STE 4", None], ["DAYTON OH 45402", "BOISE ID"],
    ]  # fmt: skip


def test_the_node_shows_its_first_label(bench):
    bench.table([HEADER, ["x"] * 4])
    label = bench.plan(READ, node("it", "parse", "read", lines=DETECTED)).nodes["it"].node
    rows = [
        dict.fromkeys(HEADER),
        dict(zip(HEADER, ["Ada Quillon", None, "27 Kiln Rd", "Dayton OH"], strict=True)),
    ]
    assert label.illustrate(rows).splitlines()[1:] == [
        "Person: Ada Quillon",
        "Street: 27 Kiln Rd",
        "Place: Dayton OH",
    ]


@pytest.mark.parametrize(
    ("locale", "row", "street", "place"),
    [
        ("neutral", ["Ilse Vask", "Lindenweg 5", "10115 Berlin", ""], "LINDENWEG 5", "10115 BERLIN"),
        ("neutral", ["Ilse Vask", "Lindenweg 5, 10115 Berlin", "", ""], "LINDENWEG 5", "10115 BERLIN"),
        ("neutral", ["Ilse Vask", "5 rue du Four", "75006 Paris", ""], "5 RUE DU FOUR", "75006 PARIS"),
        ("en_US", ["Ilse Vask", "Lindenweg 5", "10115 Berlin", "Germany"], "LINDENWEG 5", "10115 BERLIN, GERMANY"),
        ("en_US", ["Ilse Vask", "5 Kiln Road", "Lebanon", ""], "5 KILN RD", "LEBANON"),
        ("en_US", ["Ilse Vask", "Vask LLC", "Suite 400", "Virginia Beach"], "STE 400", "VIRGINIA BEACH"),
        ("en_GB", ["Ilse Vask", "Vask Ltd", "Suite 400", ""], "SUITE 400", None),
        ("en_GB", ["Ilse Vask", "Virginia Beach", "", ""], None, "VIRGINIA BEACH"),
    ],
)
def test_each_country_keeps_its_order_and_lone_lines_find_their_role(bench, locale, row, street, place):
    table = bench.apply("standardize", [HEADER, row], lines=DETECTED, locale=locale)
    assert [table[f"label_{role}_std"][0] for role in ("street", "place", "other")] == [street, place, None]
