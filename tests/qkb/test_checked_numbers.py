import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qkb
from qkb.countries import country_names


@pytest.mark.parametrize(
    ("locale", "name", "value", "standard"),
    [
        ("en_US", "tax_number", "SSN: 536-90-4399", "536-90-4399"),
        ("en_US", "tax_number", "536 90 4399", "536904399"),
        ("en_US", "company_number", "042103594", "04-2103594"),
        ("en_CA", "tax_number", "130 692 544", "130692544"),
        ("en_GB", "tax_number", "ab 12 34 56 c", "AB123456C"),
        ("en_GB", "company_number", "1234567", "01234567"),
        ("en_GB", "company_number", "sc123456", "SC123456"),
        ("en_GB", "vat_number", "980 7806 84", "GB980780684"),
        ("en_GB", "vat_number", "VAT No: de 136 695 976", "DE136695976"),
        ("neutral", "vat_number", "NO 995 525 828 MVA", "NO995525828MVA"),
        ("neutral", "vat_number", "GR094259216", "EL094259216"),
        ("neutral", "company_number", "FR552008443", "FR 552 008 443"),
        ("neutral", "company_number", "CHE100155212", "CHE-100.155.212"),
        ("neutral", "iban", "gb82west12345698765432", "GB82 WEST 1234 5698 7654 32"),
    ],
)
def test_a_valid_number(locale, name, value, standard):
    numbers = qkb.load(locale)[name]
    assert (numbers.standardize(value), numbers.analyze(value).reason) == (standard, None)
    assert numbers.match_code(value) == numbers.match_code(standard) is not None
    assert numbers.match_code(numbers.assemble(numbers.parse(value))) == numbers.match_code(value)


@pytest.mark.parametrize(
    ("locale", "name", "value", "reason"),
    [
        ("en_CA", "tax_number", "130 692 545", "bad_check_digit"),
        ("en_US", "tax_number", "666-12-1234", "bad_format"),
        ("en_US", "vat_number", "de 136 695 977", "bad_check_digit"),
        ("en_US", "iban", "gb82 west 1234 5698 7654 33", "bad_check_digit"),
        ("neutral", "tax_number", "536-90-4399", "unknown_country"),
        ("en_GB", "vat_number", "applied for", "not_a_number"),
    ],
)
def test_a_failed_number_is_kept_and_flagged(locale, name, value, reason):
    numbers = qkb.load(locale)[name]
    assert (numbers.standardize(value), numbers.analyze(value).reason) == (value, reason)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(
    name=st.sampled_from(["tax_number", "vat_number", "company_number", "iban"]),
    country=st.sampled_from(sorted(country_names())),
    number=st.text("0123456789012345678901234567890123456789ABUX -./+", max_size=16),
)
def test_no_countrys_check_raises(kb, name, country, number):
    once = kb[name].standardize(country + number)
    assert kb[name].standardize(once) == once
