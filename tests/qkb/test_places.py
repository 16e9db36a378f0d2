import pytest


@pytest.mark.parametrize(
    ("value", "tokens"),
    [
        ("Fernby, OH 45402", ("Fernby", "OH", "45402")),
        ("omaha, nebraska, 68102", ("omaha", "nebraska", "68102")),
        ("SLO, CA", ("SLO", "CA", None)),
        ("Washington D.C.", ("Washington", "D.C.", None)),
        ("Charleston West Virginia", ("Charleston", "West Virginia", None)),
        ("New York", ("New York", None, None)),
        ("New York New York 10001-0001", ("New York", "New York", "10001-0001")),
        ("Port Washington", ("Port Washington", None, None)),
        ("Ohio", (None, "Ohio", None)),
        ("45402", (None, None, "45402")),
    ],
)
def test_parse_city_state_postal(kb, value, tokens):
    assert tuple(kb["city_state_postal"].parse(value).values()) == tokens


@pytest.mark.parametrize(
    ("definition", "value", "standard"),
    [
        ("city_state_postal", "omaha, nebraska, 68102", "Omaha, NE 68102"),
        ("city_state_postal", "BOSTON MASS. 2134", "Boston, MA 02134"),
        ("city_state_postal", "Dayton OH 454021234 United States", "Dayton, OH 45402-1234, United States"),
        ("city", "ST. LOUIS", "Saint Louis"),
        ("city", "n fernby hts", "North Fernby Heights"),
        ("city", "MCALLEN", "McAllen"),
        ("city", "ISLE OF PALMS", "Isle of Palms"),
        ("city", "nyc", "New York"),
    ],
)
def test_standardize(kb, definition, value, standard):
    assert kb[definition].standardize(value) == standard


@pytest.mark.parametrize(
    ("definition", "values"),
    [
        ("city", ["Monterey", "Monterrey"]),
        ("city", ["St. Louis", "SAINT LOUIS"]),
        ("city", ["Winston-Salem", "Winston Salem"]),
        ("city", ["Cincinnati", "Cincinatti"]),
        ("city", ["Pittsburgh", "Pitsburg"]),
        ("city_state_postal", ["Ft Worth, TX 76101", "Fort Worth Texas", "Fort Worth TX, USA"]),
    ],
)
def test_one_place(count_codes, definition, values):
    assert count_codes(definition, values) == 1


@pytest.mark.parametrize(
    ("definition", "values"),
    [
        ("city", ["Boston", "Austin", "Houston", "Milton", "Malton", "Dayton", "Daytona"]),
        ("city", ["Orange", "East Orange", "West Orange"]),
        ("city_state_postal", ["Portland, OR", "Portland, ME", "Portland"]),
        ("city_state_postal", ["45402", "45403"]),
    ],
)
def test_different_places(count_codes, definition, values):
    assert count_codes(definition, values) == len(values)


def test_postal_codes_count_from_90(count_codes):
    assert count_codes("city_state_postal", ["Dayton OH 45402", "Dayton OH 45403"], 90) == 2
