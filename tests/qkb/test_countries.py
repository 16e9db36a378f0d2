import pytest

import qkb
from qkb.countries import country_names, country_of, locale_for


@pytest.mark.parametrize(
    ("country", "postal_code", "code"),
    [
        ("U.S.A.", None, "US"),
        ("Scotland", None, "GB"),
        ("deu", None, "DE"),
        ("Österreich", "K1A 0B1", "AT"),
        ("日本", None, "JP"),
        ("NA", None, "NA"),
        ("n/a", "k1a 0b1", "CA"),
        (None, "SW1A 1AA", "GB"),
        ("", "45402-1234", "US"),
        (None, "45402", None),
        ("Zorvathia", "SW1A 1AA", None),
    ],
)
def test_country_of(country, postal_code, code):
    assert country_of(country, postal_code) == code


def test_every_country_is_known_by_its_own_name():
    assert len(country_names()) > 240
    assert {code: name for code, name in country_names().items() if country_of(name) != code} == {}


@pytest.mark.parametrize(
    ("text", "locale"),
    [
        ("en-gb", "en_GB"),
        ("Canada", "en_CA"),
        ("PR", "en_US"),
        ("France", "neutral"),
        ("fr_FR", "neutral"),
        (" N/A ", None),
        (None, None),
    ],
)
def test_locale_for(text, locale):
    assert locale_for(text) == locale


@pytest.mark.parametrize(
    ("locale", "name", "value", "standard", "reason"),
    [
        ("neutral", "country", "Nederland", "Netherlands", None),
        ("neutral", "country", "Untied Kingdom", "United Kingdom", "misspelled"),
        ("neutral", "country", "Zorvathia", "Zorvathia", "unknown_country"),
        ("en_US", "state", "Calif.", "CA", None),
        ("en_US", "state", "Carolina", "Carolina", "unknown_state"),
        ("en_CA", "state", "Nouveau-Brunswick", "NB", None),
        ("en_GB", "state", "herts", "Hertfordshire", None),
        ("en_US", "postal_code", "2134.0", "02134", "repaired"),
        ("en_US", "postal_code", "454021234", "45402-1234", None),
        ("en_US", "postal_code", "12", "12", "invalid_postal_code"),
        ("en_CA", "postal_code", "k1a-ob1", "K1A 0B1", "repaired"),
        ("en_GB", "postal_code", "sw1a1aa", "SW1A 1AA", None),
        ("en_GB", "postal_code", "sw1a", "SW1A", "incomplete"),
        ("en_GB", "city_state_postal", "st albans herts al11aa", "St Albans, Hertfordshire AL1 1AA", None),
        ("en_CA", "city_state_postal", "regina sask. s4r1y2", "Regina, SK S4R 1Y2", None),
        ("neutral", "city_state_postal", "60311 FRANKFURT AM MAIN", "60311 Frankfurt am Main", None),
        ("en_GB", "phone", "+44 (0)20 7946 0958", "020 7946 0958", None),
        ("en_GB", "phone", "447700900123", "07700 900123", None),
        ("en_GB", "phone", "01134960000 ext 4", "0113 496 0000 x4", None),
        ("en_GB", "phone", "+1 (805) 555 0142", "+1 805-555-0142", None),
        ("en_CA", "phone", "416 555 0142 poste 4", "(416) 555-0142 x4", None),
    ],
)
def test_standard_form_reason_and_code(locale, name, value, standard, reason):
    definition = qkb.load(locale)[name]
    assert (definition.standardize(value), definition.analyze(value).reason) == (standard, reason)
    forms = (value, standard, definition.assemble(definition.parse(value)))
    assert len({definition.match_code(form) for form in forms} - {None}) == 1


def test_a_phone_has_one_code_in_every_locale():
    abroad = {qkb.load(locale)["phone"].match_code("+44 20 7946 0958") for locale in qkb.locales()}
    assert abroad == {qkb.load("en_GB")["phone"].match_code("020 7946 0958")}


@pytest.mark.parametrize(
    ("locale", "values", "highest"),
    [("en_US", ["45402-1234", "45402"], 90), ("en_US", ["45402", "45419"], 60), ("en_GB", ["LS1 4AP", "LS1 5BQ"], 75)],
)
def test_the_sensitivity_at_which_postal_codes_meet(locale, values, highest):
    code = qkb.load(locale)["postal_code"].match_code
    assert [len({code(value, level) for value in values}) for level in (highest, highest + 5)] == [1, 2]


def test_a_country_after_the_last_line_survives_assembly(kb):
    line = kb["city_state_postal"]
    assert line.assemble(line.parse("Dayton OH 45402 USA")) == "Dayton, OH 45402, USA"
    assert line.assemble(line.parse("West Jordan UT")) == "West Jordan, UT"
