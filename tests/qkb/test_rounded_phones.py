import pytest

import qkb


@pytest.mark.parametrize("locale", ["en_US", "en_GB", "neutral"])
@pytest.mark.parametrize("value", ["9.37556E+09", "4,47701E+11", "4.4770090e11"])
def test_a_phone_that_a_spreadsheet_rounded_has_no_code(locale, value):
    assert qkb.load(locale)["phone"].match_code(value) is None
