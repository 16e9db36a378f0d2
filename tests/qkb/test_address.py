import pytest


@pytest.mark.parametrize(
    ("value", "tokens"),
    [
        ("18 West St, Fernby, OH", "street_number=18|street_name=West|street_type=St|city=Fernby|state=OH"),
        ("7 North Avenue", "street_number=7|street_name=North|street_type=Avenue"),
        ("7 W North Ave NW", "street_number=7|pre_direction=W|street_name=North|street_type=Ave|post_direction=NW"),
        ("9 1/2 Park Hill Ct #4", "street_number=9 1/2|street_name=Park Hill|street_type=Ct|unit=#4"),
        ("9 Oak Ct Hartford CT", "street_number=9|street_name=Oak|street_type=Ct|city=Hartford|state=CT"),
        ("9 Oak St St Paul MN", "street_number=9|street_name=Oak|street_type=St|city=St Paul|state=MN"),
        ("9 Oak St, New York", "street_number=9|street_name=Oak|street_type=St|city=New York"),
        ("9 Washington", "street_number=9|street_name=Washington"),
        ("9 N St Clair", "street_number=9|pre_direction=N|street_name=St Clair"),
        ("9 Kiln Street, 45402", "street_number=9|street_name=Kiln|street_type=Street|postal_code=45402"),
        ("40 County Road 12 N", "street_number=40|street_name=County Road 12|post_direction=N"),
        ("P.O. Box 45402", "po_box=P.O. Box 45402"),
        ("RR 2 Box 7\nFernby OH 45402", "po_box=RR 2 Box 7|city=Fernby|state=OH|postal_code=45402"),
        ("Suite 4, 18 Kiln Rd", "street_number=18|street_name=Kiln|street_type=Rd|unit=Suite 4"),
        (
            "Quillon Tools, 18 Kiln Rd, 2nd Floor, Dayton, Ohio 45402-1234, USA",
            "building=Quillon Tools|street_number=18|street_name=Kiln|street_type=Rd|unit=2nd Floor"
            "|city=Dayton|state=Ohio|postal_code=45402-1234|country=USA",
        ),
    ],
)
def test_parse(parsed, value, tokens):
    assert parsed("address", value) == dict(token.split("=") for token in tokens.split("|"))


@pytest.mark.parametrize("value", ["5 Kiln Rd East Fernby OH", "81 Quarry Lane North Zorvath Texas 75001"])
def test_a_direction_between_street_and_unknown_city_is_ambiguous(kb, value):
    analysis = kb["address"].analyze(value)
    assert analysis.reason == "ambiguous"
    assert analysis.confidence < 1
    assert analysis.tokens["street_name"] == value.split()[1]


def test_a_known_city_settles_the_direction(kb):
    analysis = kb["address"].analyze("5 Kiln Rd East Lansing MI")
    assert (analysis.tokens["city"], analysis.reason) == ("East Lansing", None)


@pytest.mark.parametrize(
    ("value", "direction", "city"),
    [
        ("5 Kiln Dr S W Dayton OH 45402", "S W", "Dayton"),
        ("5 Kiln Dr S E Lansing MI 48910", "S E", "Lansing"),
        ("5 Kiln Dr S E Lansing MI 48823", "S", "E Lansing"),
        ("5 Kiln S E E Lansing MI 48823", "S E", "E Lansing"),
    ],
)
def test_a_compass_point_in_two_letters_stays_whole_unless_the_city_needs_one(kb, value, direction, city):
    tokens = kb["address"].parse(value)
    assert (tokens["post_direction"], tokens["city"]) == (direction, city)


@pytest.mark.parametrize(
    ("value", "token", "text"),
    [
        ("5 Kiln St, Dayton Ohio, OH 45402", "city", "Dayton"),
        ("5 Kiln St, Fort Washington, WA", "city", "Fort Washington"),
        ("5 Kiln Ave Astoria Queens 11102", "locality", "Astoria"),
        ("5 Kiln Ave, Brooklyn, New York, NY 11226", "locality", "Brooklyn"),
        ("5 Kiln Ave, Brooklyn, NY 11226", "city", "Brooklyn"),
        ("North Route Box 12, Dayton OH", "po_box", "North Route Box 12"),
        ("9 Kiln Cirlce", "street_type", "Cirlce"),
        ("9 Kiln Raod Apt 2", "street_type", "Raod"),
    ],
)
def test_one_token(kb, value, token, text):
    assert kb["address"].parse(value)[token] == text


def test_a_remark_is_kept_and_flagged(kb):
    analysis = kb["address"].analyze("5 Kiln Rd (green door)")
    assert (analysis.unhandled, analysis.reason) == (("(green", "door)"), "unhandled_words")


@pytest.mark.parametrize(
    ("value", "standard"),
    [
        ("160 Quarry Avenue Northwest", "160 QUARRY AVE NW"),
        ("18 west street", "18 WEST ST"),
        ("18 North Park Boulevard, Apartment #2", "18 N PARK BLVD APT 2"),
        ("18 Kiln Rd. #2", "18 KILN RD # 2"),
        ("18 Kiln Rd, Third Floor", "18 KILN RD FL 3"),
        ("18 N.Kiln Stret Ste.5", "18 N KILN ST STE 5"),
        ("40 county rd 12", "40 COUNTY ROAD 12"),
        ("post office box 7, ft. worth, texas 761011234", "PO BOX 7, FORT WORTH TX 76101-1234"),
        ("Rural Route 2, Box 7", "RR 2 BOX 7"),
        ("5 Kiln Road (green door)", "5 KILN RD, (GREEN DOOR)"),
    ],
)
def test_standardize(kb, value, standard):
    assert kb["address"].standardize(value) == standard


@pytest.mark.parametrize(
    "values",
    [
        ["105 Monterey St", "105 MONTERREY STREET", "105 Monterey"],
        ["9 N Quarry Ave", "9 North Quarry", "9 No. Quary Avenue"],
        ["9 Kiln Rd Apt 2", "9 Kiln Road #2", "9 Kiln Rd, Unit 2", "9 Kiln Rd Apt-2", "Apt 2, 9 Kiln Rd"],
        ["9 Kiln Rd Fl 2", "9 Kiln Rd 2nd Floor", "9 Kiln Rd, Second Floor"],
        ["9 Fifth Ave", "9 5th Avenue"],
        ["9 Saint Clair Pl", "9 St. Clair Place"],
        ["9 MLK Blvd", "9 Dr. Martin Luther King Jr. Blvd"],
        ["9 Kiln St NW", "9 Kiln St N.W.", "9 Kiln St North West"],
        ["PO Box 7", "P. O. Box 7", "Box #7", "POB 7"],
        ["9 Kiln Rd, Dayton, OH 45402", "9 Kiln Road Dayton Ohio", "Quillon Tools, 9 Kiln Rd, Dayton OH, USA"],
    ],
)
def test_one_address(count_codes, values):
    assert count_codes("address", values) == 1


@pytest.mark.parametrize("sensitivity", [85, 90, 95])
@pytest.mark.parametrize(
    "values",
    [
        ["100 Main St NW", "100 Main St SE", "100 Main St", "100 N Main St", "100 S Main St"],
        ["100 Main St", "102 Main St", "100A Main St", "100 1/2 Main St", "1001 Main St"],
        ["9 Kiln Rd Apt 2", "9 Kiln Rd Apt 3", "9 Kiln Rd Apt 2B", "9 Kiln Rd Fl 2", "9 Kiln Rd Rear", "9 Kiln Rd"],
        ["9 Kiln Rd Apt E", "9 Kiln Rd Apt W", "9 Kiln Rd (upstairs)", "9 Kiln Rd (downstairs)"],
        ["Tower A, 9 Kiln Rd", "Tower B, 9 Kiln Rd"],
        ["9 12th St", "9 21st St", "9 12th Ave", "9 W 12th St", "9 W 12th Pl", "91 2nd St"],
        ["9 Kiln St", "9 Kiln Ave", "9 Kiln Ct", "9 N Kiln St", "9 N Kiln Ct"],
        ["9 Avenue C", "9 Avenue K", "9 Highway 12", "9 Highway 21"],
        ["9 Hill St", "9 Hall St", "9 Mill St"],
        ["PO Box 7", "PO Box 71", "RR 7 Box 1"],
        ["9 Kiln Rd, Dayton OH", "9 Kiln Rd, Akron OH", "9 Kiln Rd, Dayton KY"],
    ],
)
def test_different_addresses(count_codes, values, sensitivity):
    assert count_codes("address", values, sensitivity) == len(values)


@pytest.mark.parametrize(
    ("values", "highest"),
    [
        (["9 Kiln Rd Apt 2", "9 Kiln Rd"], 80),
        (["160 Quarry Avenue NW", "160 Quarry Avenue"], 75),
        (["1050 Monterey St", "1052 Monterrey Ave"], 55),
        (["12 Kiln Rd", "340 Kiln Rd"], 50),
    ],
)
def test_the_sensitivity_at_which_addresses_meet(count_codes, values, highest):
    assert count_codes("address", values, highest) == 1
    assert count_codes("address", values, highest + 5) == 2
