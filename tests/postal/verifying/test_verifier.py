import random

import pytest

from dfarchitect.postal.verifying.by_country import verify_all
from dfarchitect.postal.verifying.fields import columns_of

HEADER = "street,from_number,to_number,zip,zip4,city,state,unit\n"
FERNBY = [
    *(f"{street},1,99,45997,,Fernby,OH," for street in ("West St", "Kiln Rd", "Barn Hill Rd", "Saint Orla Ct")),
    *(f"{street},1,99,45997,,Fernby,OH," for street in ("1st Ave", "12th St", "Mount Tova St", "Avenue B")),
    *(f"{street},1,99,45997,,Fernby,OH," for street in ("Front St", "Vine St", "Northpoint Blvd", "Broadway")),
    *(f"{street},1,99,45997,,Fernby,OH," for street in ("Harlow St", "Marlow St", "Quarry St", "Quarry Ave")),
    *(f"{street},1,99,45997,,Fernby,OH," for street in ("Oak Street Ct", "Sixteenth St", "Mill Rd", "Mill Rd E")),
    "Chestnut St,98,2,45997,1200,Fernby,OH,",
    "Chestnut St,101,199,45998,1301,Fernby,OH,",
    "Quarry Ave,101,199,45997,,Fernby,OH,",
    "N Ferry St,1,199,45997,,Fernby,OH,",
    "S Ferry St,1,99,45997,,Fernby,OH,",
    "Market Sq,1,6,45997,,Fernby,OH,",
    "Elliot St,1,99,45997,,Fernby,OH,",
    "E Wharf St,1,9,45997,,Fernby,OH,",
    "W Wharf St,1,9,45998,,Fernby,OH,",
    "Twin St,1,9,45997,,Fernby,OH,",
    "Twin St,1,9,45998,,Fernby,OH,",
    "80th St,37-01,37-99,45997,,Fernby,OH,",
    "Lantern Way,7,,45997,7000,Fernby,OH,",
    "Lantern Way,7,,45997,7002,Fernby,OH,2",
    "Lantern Way,9A,,45997,,Fernby,OH,",
    "Kiln Rd,1,99,45999,,East Fernby,OH,",
    "Mill Rd,1,9,45999,,East Fernby,OH,",
    "Slate Rd,1,99,45999,,East Fernby,OH,",
    "Kiln Rd,1,99,05602,,Montpelier,VT,",
    "Kiln Rd,1,99,45402,,Dayton,OH,",
    "Kiln Cres,1,199,K1A 0B1,,Fernby,ON,",
    "rue Dubois Ouest,2,98,H2X 1Y4,,Montréal,QC,",
    "High Street,1,99,LS1 4AP,,Leeds,,",
]


def verify(address, city="", state="", postal_code="", **options):
    return verify_all([address], None, [city], [state], [postal_code], **options)[0]


@pytest.fixture(scope="module")
def towns(tmp_path_factory):
    from dfarchitect.postal.directory.importing import import_files

    folder = tmp_path_factory.mktemp("towns")
    (folder / "streets.csv").write_text(HEADER + "\n".join(FERNBY), encoding="utf-8")
    codes = [("GB", "LS17", "Alwoodley"), ("GB", "LS2", "Leeds"), ("GB", "YO1", "York"), ("CA", "K2P", "Ottawa West")]
    rows = (f"{country}\t{code}\t{place}\t\t\t\t\t\t\t50.1\t-1.2\t4\n" for country, code, place in codes)
    (folder / "codes.txt").write_text("".join(rows))
    import_files(folder / "towns.dfdir", [folder / "streets.csv", folder / "codes.txt"])
    return folder / "towns.dfdir"


def shown(found, *fields, proper=False):
    return [column[0] for column in columns_of(fields, (), proper, None, [found])]


@pytest.mark.parametrize(
    ("line", "street", "changes"),
    [
        ("18 Chestnut Street", "18 CHESTNUT ST", None),
        ("17 West St", "17 WEST ST", None),
        ("17 W St", "17 WEST ST", "street name spelled out"),
        ("17 Front St", "17 FRONT ST", None),
        ("17 Barn Hill", "17 BARN HILL RD", "street type added"),
        ("17 Kiln", "17 KILN RD", "street type added"),
        ("17 St. Orla Court", "17 SAINT ORLA CT", None),
        ("17 Mt Tova St", "17 MOUNT TOVA ST", None),
        ("17 First Avenue", "17 1ST AVE", None),
        ("17 Frist Avenue", "17 1ST AVE", "street spelling"),
        ("17 16th St", "17 SIXTEENTH ST", None),
        ("17 Ave B", "17 AVENUE B", None),
        ("17 North Point Blvd", "17 NORTHPOINT BLVD", None),
        ("17 Fromt St", "17 FRONT ST", "street spelling"),
        ("17 Eliot St", "17 ELLIOT ST", "street spelling"),
        ("17 Broadwya", "17 BROADWAY", "street spelling"),
        ("18 Chesnut St", "18 CHESTNUT ST", "street spelling"),
        ("18 Chestnut Sr", "18 CHESTNUT ST", "street spelling"),
        ("18 Chesnut", "18 CHESTNUT ST", "street spelling, street type added"),
        ("151 Ferry St", "151 N FERRY ST", "direction added"),
        ("151 Ferry St N", "151 N FERRY ST", "direction moved"),
        ("151 Quarry", "151 QUARRY AVE", "street type added"),
        ("4 Market Sq", "4 MARKET SQ", None),
        ("One Market Sq", "1 MARKET SQ", None),
        ("12A Chestnut St", "12A CHESTNUT ST", None),
        ("12-14 Chestnut St", "12-14 CHESTNUT ST", None),
        ("12 1/2 Chestnut St", "12 1/2 CHESTNUT ST", None),
        ("12½ Chestnut St", "12 1/2 CHESTNUT ST", None),
        ("37-15 80th St", "37-15 80TH ST", None),
        ("3715 80th St", "37-15 80TH ST", "house number hyphenated"),
        ("17 Kiln Rd apartment 2b", "17 KILN RD APT 2B", None),
        ("17 Kiln Rd #4", "17 KILN RD # 4", None),
        ("Quillon Tools, 17 Kiln Rd, Suite 9", "QUILLON TOOLS, 17 KILN RD STE 9", None),
        ("17 Kiln Rd P.O. Box 5", "17 KILN RD PO BOX 5", None),
    ],
)
def test_a_street_is_matched_from_columns_and_from_one_line(towns, line, street, changes):
    for parts in ((line, "Fernby", "OH", "45997"), (f"{line}, Fernby, OH 45997",), (f"{line} Fernby OH 45997",)):
        found = verify(*parts, directory=towns)
        assert shown(found, "address", "changes", "city", "result") == [0, street, changes, "FERNBY", "OK"], parts


@pytest.mark.parametrize(
    ("line", "level"),
    [
        ("17 Juniper St", 2),
        ("17 13th St", 2),
        ("17 21st St", 2),
        ("17 Fifteenth St", 2),
        ("17 Sixteeth St", 2),
        ("17 Avenue C", 2),
        ("17 Pine St", 2),
        ("17 Frost St", 2),
        ("17 Barlow St", 2),
        ("17 Oak St", 2),
        ("17 Chesnut St", 2),
        ("18 Chesnut Ave", 2),
        ("", 2),
        ("17 St", 2),
        ("17 Chestnut St", 3),
        ("200 Chestnut St", 3),
        ("Chestnut St", 3),
        ("37-16 80th St", 3),
        ("38-15 80th St", 3),
        ("9 Lantern Way", 3),
        ("7B Lantern Way", 3),
        ("18 Chestnut Ave", 4),
        ("18 N Chestnut St", 4),
        ("17 E Ferry St", 4),
        ("17 Kiln Rd N", 4),
        ("17 Ferry St", 5),
        ("17 Quarry", 5),
        ("17 Xarlow St", 5),
        ("PO Box 17", 6),
        ("RR 2 Box 17", 6),
        ("General Delivery", 6),
    ],
)
def test_a_failure_has_its_level_and_no_street(towns, line, level):
    for parts in ((line, "Fernby", "OH", "45997"), (f"{line}, Fernby, OH 45997",), (f"{line} Fernby OH 45997",)):
        found = verify(*parts, directory=towns)
        assert shown(found, "address", "match_type", "result", "city") == [level, None, None, "NOMATCH", "FERNBY"], (
            parts
        )


@pytest.mark.parametrize(
    ("parts", "level", "last_line", "changes"),
    [
        (("151 Chestnut St", "Fernby", "Ohio", ""), 0, "FERNBY OH 45998-1301", "postal code added"),
        (("151 Chestnut St", "Fernby", "OH", "45997"), 0, "FERNBY OH 45998-1301", "postal code corrected"),
        (("151 Chestnut St", "Fernby", "OH", "90210"), 0, "FERNBY OH 45998-1301", "postal code corrected"),
        (("151 Chestnut St", "", "", "45998"), 0, "FERNBY OH 45998-1301", "state added, city added"),
        (("151 Chestnut St", "Fernby", "VT", "45998"), 0, "FERNBY OH 45998-1301", "state corrected"),
        (("151 Chestnut St", "Frenby", "OH", "45998"), 0, "FERNBY OH 45998-1301", "city spelling"),
        (("151 Chestnut St", "Fernby, OH 45998", "", ""), 0, "FERNBY OH 45998-1301", None),
        (("151 Chestnut St, Fernby OH", "Fernby", "OH", "45998"), 0, "FERNBY OH 45998-1301", None),
        (("151 Chesnut St", "Fernby", "OH", "45997"), 2, "FERNBY OH 45997", None),
        (("151 Chestnut St", "Nowhere", "OH", ""), 1, None, None),
        (("151 Chestnut St", "Nowhere", "OH", "45998"), 1, None, None),
        (("151 Chestnut St", "W Fernby", "OH", ""), 1, None, None),
        (("151 Chestnut St", "", "", ""), 1, None, None),
        (("5 Twin St", "Fernby", "OH", ""), 5, "FERNBY OH", None),
        (("5 Twin St", "Fernby", "OH", "45998"), 0, "FERNBY OH 45998", None),
        (("5 Kiln Rd", "Fernby", "OH", "45999"), 5, None, None),
        (("5 Kiln Rd", "Montpelier", "VT", "5602"), 0, "MONTPELIER VT 05602", None),
        (("5 Slate Rd", "Dayton", "OH", "45402"), 2, "DAYTON OH 45402", None),
        (("5 Slate Rd", "Dayton", "OH", "45403"), 6, "DAYTON OH 45403", None),
        (("5 Kiln Rd", "Toledo", "OH", "43604"), 6, "TOLEDO OH 43604", None),
        (("5 Slate Rd East Fernby OH",), 0, "EAST FERNBY OH 45999", "postal code added"),
        (("5 Kiln Rd East Fernby OH",), 0, "EAST FERNBY OH 45999", "postal code added"),
        (("51 Mill Rd East Fernby OH",), 0, "FERNBY OH 45997", "postal code added"),
        (("5 Mill Rd East Fernby OH",), 5, None, None),
        (("5 Mill Rd, East Fernby OH",), 0, "EAST FERNBY OH 45999", "postal code added"),
        (("51 Mill Rd, East Fernby OH",), 3, "EAST FERNBY OH", None),
        (("5 Slate Rd Apt 2 East Fernby OH",), 0, "EAST FERNBY OH 45999", "postal code added"),
        (("5 Kiln Rd", "", "", "45998"), 2, "FERNBY OH 45998", "state added, city added"),
        (("5 Kiln Rd Toledo OH 43604", "Fernby", "OH", "45997"), 5, None, None),
        (("5 Kiln Rd", "Fernby", "", "K1A0B1"), 4, "FERNBY ON K1A 0B1", "state added"),
        (("5 Kiln Rd, Fernby, Germany",), 1, None, None),
        (("5 Wharf St", "Fernby", "OH", "45998"), 0, "FERNBY OH 45998", "direction added"),
        (("5 Wharf St", "Fernby", "OH", ""), 5, "FERNBY OH", None),
        (("5 Kiln Rd", "Fernby", "ON", ""), 4, "FERNBY ON", None),
        (("5 Kiln Rd", "Fernby", "Ohoi", ""), 0, "FERNBY OH 45997", "state corrected, postal code added"),
        (("5 High St", "Leeds", "", ""), 0, "LEEDS, LS1 4AP", "postal code added"),
        (("5 High St", "Leeds", "West Yorkshire", ""), 0, "LEEDS, LS1 4AP", "postal code added"),
        (("5 High St", "Leeds", "AL", ""), 6, "LEEDS AL 35094", "postal code added"),
        (("PO Box 7, 5 Kiln Rd", "Dayton", "OH", "45401"), 6, "DAYTON OH 45401", None),
        (("5 Kiln Rd", "Dayton", "OH", "45401"), 0, "DAYTON OH 45402", "postal code corrected"),
    ],
)
def test_the_place_is_settled(towns, parts, level, last_line, changes):
    assert shown(verify(*parts, directory=towns), "last_line", "changes") == [level, last_line, changes]


@pytest.mark.parametrize(
    ("parts", "level", "last_line", "confirmed"),
    [
        (("5 Kiln Rd", "st. louis", "MO", "63101-1234"), 6, "SAINT LOUIS MO 63101", "city and postal code"),
        (("5 Kiln Rd", "Long Island City", "NY", "11102"), 6, "LONG ISLAND CITY NY 11102", "city and postal code"),
        (("5 Kiln Rd", "Queens", "NY", "11102"), 6, "ASTORIA NY 11102", "city and postal code"),
        (("5 Kiln Rd", "", "", "45402"), 6, "DAYTON OH 45402", "city and postal code"),
        (("5 Kiln Rd", "Dayton", "OH", ""), 6, "DAYTON OH", "city"),
        (("5 Kiln Rd", "Dayton", "VT", "45402"), 6, "DAYTON OH 45402", "city and postal code"),
        (("5 Kiln Rd", "Dayton", "KY", "45402"), 5, None, None),
        (("5 Kiln Rd", "", "KY", "45402"), 1, None, None),
        (("5 Kiln Rd", "Toledo", "OH", "45402"), 1, None, None),
        (("5 Kiln Rd", "Dayton", "", ""), 5, None, None),
        (("PSC 12 Box 34, APO AE 09012",), 6, "APO AE 09012", "city and postal code"),
        (("5 Kiln Cres", "Regina", "SK", "S4R 1Y2"), 6, "REGINA SK", "city"),
        (("5 Kiln Cres", "Regina", "SK", "K1A 0B1"), 1, None, None),
        (("5 High Street, Leeds LS1 4AP",), 6, "LEEDS", "city"),
        (("5 Kiln Rd", "Ottawa", "Ontario", ""), 6, "OTTAWA ON", "city"),
        (("5 Kiln Rd, Kingston ON",), 6, "KINGSTON ON", "city"),
        (("5 Kiln Rd", "Hertford", "Hertfordshire", ""), 1, None, None),
    ],
)
def test_without_a_directory_only_the_place_is_checked(parts, level, last_line, confirmed):
    assert shown(verify(*parts), "last_line", "confirmed", "address") == [level, last_line, confirmed, None]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("30-125 Kiln Crescent, Fernby, Ontario k1a0b1", [0, "30-125 KILN CRES", "FERNBY ON K1A 0B1"]),
        ("14, rue Dubois O, Montreal QC H2X 1Y4", [0, "14 RUE DUBOIS O", "MONTRÉAL QC H2X 1Y4"]),
        ("Flat 2, 5 High St, Leeds, LS1 4AP", [0, "FLAT 2, 5 HIGH STREET", "LEEDS, LS1 4AP"]),
        ("5 High St, Leeds, UK", [0, "5 HIGH STREET", "LEEDS, LS1 4AP"]),
        ("6 High St, Leeds, LS1 4AP", [3, None, "LEEDS, LS1 4AP"]),
        ("5 Kiln Lane, York, YO1 7HH", [6, None, "YORK, YO1 7HH"]),
        ("5 Kiln Lane, Leeds, LS17 5AB", [6, None, "LEEDS"]),
        ("5 Kiln Lane, Leeds, YO1 7HH", [1, None, None]),
        ("5 Kiln St, Ottawa ON K2P 1L4", [6, None, "OTTAWA ON K2P 1L4"]),
    ],
)
def test_canada_and_the_uk(towns, line, expected):
    assert shown(verify(line, directory=towns), "address", "last_line") == expected


def test_a_place_that_the_line_repeats_is_not_part_of_the_street(towns):
    for line in ("17 Kiln Rd, Fernby OH 45997", "17 Kiln Rd Fernby", "17 Kiln Rd Fernby Ohio"):
        assert shown(verify(line, "Fernby", "OH", "45997", directory=towns), "address") == [0, "17 KILN RD"]


def test_a_point_gives_the_zip4_of_its_unit(towns):
    lines = ["7 Lantern Way", "7 Lantern Way Apt 2", "7 Lantern Way Apt 3", "9-a Lantern Way", "18 Chestnut St"]
    found = verify_all([f"{line}, Fernby OH" for line in lines], directory=towns)
    _, kinds, zip4 = columns_of(["match_type", "zip4"], (), False, None, found)
    assert list(kinds) == ["point"] * 4 + ["range"]
    assert list(zip4) == ["7000", "7002", "7000", None, "1200"]


def test_the_parts_come_in_proper_case(towns):
    found = verify("151 FERRY STREET SUITE 2B", "FERNBY", "OH", directory=towns)
    fields = ("address", "street_number", "pre_direction", "street_name", "street_type", "unit", "city")
    assert shown(found, *fields, proper=True) == [
        0,
        "151 N Ferry St Ste 2B",
        "151",
        "N",
        "Ferry",
        "St",
        "Ste 2B",
        "Fernby",
    ]


def messy(count):
    chance = random.Random(8)
    streets = [row.split(",")[0] for row in FERNBY] + ["Chesnut St", "Ferry", "PO Box", "-", "St", "中山路", "1/2", "N"]
    numbers = ["5", "7", "18", "151", "12A", "12-14", "37-15", "45997", "0", "007", "", "#5", "5 1/2", "9" * 30, "²"]
    units = ["", "", " Apt 2", " #4", ", Rear", " E", " (side door)"]
    places = [" Fernby OH", ", Fernby, OH 45997", " East Fernby OH", " 45998", "", ", Leeds LS1 4AP", ", ON K1A 0B1"]
    return [f"{chance.choice(numbers)} {''.join(map(chance.choice, (streets, units, places)))}" for _ in range(count)]


def outputs(lines, towns):
    found = verify_all(lines, directory=towns)
    return list(zip(*columns_of(["address", "last_line", "changes"], (), False, None, found), strict=True))


def test_a_result_does_not_depend_on_the_other_rows(towns):
    from dfarchitect.postal.verifying.verifier import verifier_for

    lines = messy(1500)
    forwards = outputs(lines, towns)
    verifier_for.cache_clear()
    assert outputs(lines[::-1], towns)[::-1] == forwards
    assert {row[0] for row in forwards} == set(range(7))


def test_a_verified_address_verifies_as_itself(towns):
    matched = [(address, last) for level, address, last, _ in outputs(messy(1500), towns) if level == 0]
    assert len(matched) > 100
    assert outputs([", ".join(one) for one in matched], towns) == [(0, *one, None) for one in matched]


def test_a_countys_file_does_not_cover_its_neighbours_codes(tmp_path):
    # 05602 lies mainly in the county 50023, and 05401 in another.
    rows = "street,from_number,to_number,zip,county_fips\nKiln Rd,1,9,05602,50023\nKiln Rd,11,19,05401,50023\n"
    (tmp_path / "county.csv").write_text(rows)
    lines = ["5 Kiln Rd, Montpelier VT", "5 Slate Rd 05602", "15 Kiln Rd, Burlington VT", "5 Slate Rd 05401"]
    found = verify_all([*lines, "5 Slate Rd, Burlington VT"], directory=tmp_path / "county.csv")
    assert [one.verdict.level for one in found] == [0, 2, 0, 6, 6]


def test_sharing_a_parse_changes_no_result(towns, tmp_path):
    # With knowledge of the user's own, each line is parsed by itself.
    (tmp_path / "aliases.csv").write_text("alias,standard,definitions\nKRD,Kiln Road,address\n")
    lines = messy(1500)
    alone = verify_all([*lines, "5 KRD, Fernby OH"], directory=towns, knowledge=tmp_path)
    assert shown(alone.pop(), "address") == [0, "5 KILN RD"]
    assert alone == verify_all(lines, directory=towns)
