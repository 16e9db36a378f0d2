def test_places_and_why_there_is_none(bench):
    expected = {
        "45402": ("Dayton", "OH", "Montgomery County", "found"),
        " 45402-1234": ("Dayton", "OH", "Montgomery County", "found"),
        "454021234": ("Dayton", "OH", "Montgomery County", "found"),
        "5401": ("Burlington", "VT", "Chittenden County", "found with leading zeros"),
        "00000": (None, None, None, "unknown ZIP code"),
        "K1A 0B1": (None, None, None, "not a ZIP code"),
        "454021": (None, None, None, "not a ZIP code"),
        "5550101": (None, None, None, "not a ZIP code"),
        "": (None, None, None, "missing"),
    }
    table = bench.apply("zip_lookup", [["id", "zip"], *(["x", code] for code in expected)], column="zip")
    found = zip(table["zip_city"], table["zip_state"], table["zip_county"], table["zip_status"], strict=True)
    assert list(found) == list(expected.values())
