"""The forms of each locale. Tokens are written as token=text, joined by bars."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qkb

PARSES = {
    "en_US": [
        ("7 East Avenue, Oakby, TX", "street_number=7|street_name=East|street_type=Avenue|city=Oakby|state=TX"),
        ("PSC 1234 Box 5678, APO AE 09204", "po_box=PSC 1234 Box 5678|city=APO|state=AE|postal_code=09204"),
        ("Unit 2050 Box 4190 APO AP", "po_box=Unit 2050 Box 4190|city=APO|state=AP"),
        ("General Delivery, Tampa FL", "po_box=General Delivery|city=Tampa|state=FL"),
        ("RR2 Box5 Dayton OH45402", "po_box=RR2 Box5|city=Dayton|state=OH|postal_code=45402"),
        ("5 Kiln Rd - Apt2 - Dayton", "street_number=5|street_name=Kiln|street_type=Rd|unit=Apt2|city=Dayton"),
        ("5 #B Kiln Rd", "street_number=5|street_name=Kiln|street_type=Rd|unit=#B"),
        ("5 Kiln Rd, Oak Wing, Ste 4", "street_number=5|street_name=Kiln|street_type=Rd|unit=Oak Wing, Ste 4"),
        ("40 S Maple Grove", "street_number=40|pre_direction=S|street_name=Maple Grove"),
        ("Mile 12 Quarry Hwy", "street_number=Mile 12|street_name=Quarry|street_type=Hwy"),
        ("9 W Seven Mile Rd", "street_number=9|pre_direction=W|street_name=Seven Mile|street_type=Rd"),
        ("5 Kiln Rd, Suites 1 & 2", "street_number=5|street_name=Kiln|street_type=Rd|unit=Suites 1 & 2"),
        ("150 Calle A", "street_number=150|street_name=Calle A"),
        ("9 Kiln Rd, Lebanon", "street_number=9|street_name=Kiln|street_type=Rd|city=Lebanon"),
        ("9 Kiln Rd, NY, NY", "street_number=9|street_name=Kiln|street_type=Rd|city=NY|state=NY"),
    ],
    "en_CA": [
        ("30-125 Kiln St", "street_number=125|street_name=Kiln|street_type=St|unit=30"),
        ("4810 - 47 Street", "street_number=4810|street_name=47|street_type=Street"),
        (
            "14, boul. du Moulin Ouest, bureau 4, Laval (Québec) H7A 1A1",
            "street_number=14|street_name=boul. du Moulin|post_direction=Ouest|unit=bureau 4|city=Laval"
            "|state=(Québec)|postal_code=H7A 1A1",
        ),
        ("5 Avenue Rd Toronto ON", "street_number=5|street_name=Avenue|street_type=Rd|city=Toronto|state=ON"),
        ("RR 6 STN MAIN Fernby AB", "po_box=RR 6 STN MAIN|city=Fernby|state=AB"),
    ],
    "en_GB": [
        (
            "Flat 2, Kiln House, 5 High St, Fernby, Leeds, W Yorks, LS1 4AP",
            "building=Kiln House|street_number=5|street_name=High|street_type=St|unit=Flat 2|locality=Fernby"
            "|city=Leeds|state=W Yorks|postal_code=LS1 4AP",
        ),
        ("Rose Cottage, Fernby, Leeds", "building=Rose Cottage|locality=Fernby|city=Leeds"),
        ("Kiln House Mill Lane Ely", "building=Kiln House|street_name=Mill|street_type=Lane|city=Ely"),
        ("5 North Street St Albans", "street_number=5|street_name=North|street_type=Street|city=St Albans"),
        (
            "Unit 7 Kiln Way, N1 1AA London",
            "street_name=Kiln|street_type=Way|unit=Unit 7|city=London|postal_code=N1 1AA",
        ),
    ],
    "neutral": [
        (
            "Mühlenstraße 5a, 10115 Berlin, Deutschland",
            "street_number=5a|street_name=Mühlenstraße|city=Berlin|postal_code=10115|country=Deutschland",
        ),
        ("12 bis rue du Four 75006 Paris", "street_number=12 bis|street_name=rue du Four|city=Paris|postal_code=75006"),
        ("Via Verdi, 10, 00184 Zorvato", "street_number=10|street_name=Via Verdi|city=Zorvato|postal_code=00184"),
        ("Molenweg 3, 1017 GC Amsterdam", "street_number=3|street_name=Molenweg|city=Amsterdam|postal_code=1017 GC"),
        ("1234 Kiln Road", "street_number=1234|street_name=Kiln|street_type=Road"),
    ],
}
CASES = [(locale, *case) for locale, cases in PARSES.items() for case in cases]


def address(locale):
    return qkb.load(locale)["address"]


@pytest.mark.parametrize(("locale", "value", "tokens"), CASES)
def test_parse(locale, value, tokens):
    found = {token: text for token, text in address(locale).parse(value).items() if text}
    assert found == dict(token.split("=") for token in tokens.split("|"))


@pytest.mark.parametrize(("locale", "value"), [case[:2] for case in CASES])
def test_standard_forms_and_tokens_keep_the_code(locale, value):
    definition = address(locale)
    forms = [
        definition.standardize(value),
        definition.standardize_proper(value),
        definition.assemble(definition.parse(value)),
    ]
    assert [definition.match_key(form, 95) for form in forms] == [definition.match_key(value, 95)] * 3


@pytest.mark.parametrize(
    ("locale", "value", "proper"),
    [
        ("en_US", "18 north mcdonald road apt 2b mcallen texas", "18 N McDonald Rd Apt 2B, McAllen TX"),
        ("en_US", "p.o. box 7, DeKalb, IL", "PO Box 7, DeKalb IL"),
        ("en_US", "9½ 5TH AVENUE NORTHWEST", "9 1/2 5th Ave NW"),
        ("en_US", "Highway Contract Route 68, Box 23a", "HC 68 Box 23A"),
        ("en_US", "RFD Route 4 #087", "RR 4 Box 87"),
        ("en_US", "Kiln Works\r\n5 Kiln Road\r\nFernby\r\nOH", "Kiln Works, 5 Kiln Rd, Fernby OH"),
        ("en_CA", "125 kiln court #30 regina saskatchewan s4r1y2", "30-125 Kiln Crt, Regina SK S4R 1Y2"),
        ("en_CA", "14 boulevard du Moulin ouest", "14 Boul du Moulin O"),
        ("en_CA", "general delivery station main, ottawa ontario", "GD Stn Main, Ottawa ON"),
        (
            "en_GB",
            "5 kiln rd apt 2 stoke-on-trent staffs st11aa",
            "Apartment 2, 5 Kiln Road, Stoke-on-Trent, Staffordshire, ST1 1AA",
        ),
        ("neutral", "hauptstr. 5 10115 berlin deutschland", "Hauptstrasse 5, 10115 Berlin, Germany"),
    ],
)
def test_standard_form_in_both_cases(locale, value, proper):
    assert address(locale).standardize_proper(value) == proper
    assert address(locale).standardize(value) == proper.upper()


@pytest.mark.parametrize(
    ("locale", "values"),
    [
        ("en_CA", ["30-125 Kiln St", "125 Kiln Street Apt 30", "Unit 30, 125 Kiln St", "#30 - 125 Kiln St"]),
        ("en_CA", ["14 boul. Dubois Ouest", "14 Dubois Blvd W"]),
        ("en_CA", ["14 rue Ste-Anne", "14, rue Sainte Anne"]),
        ("en_GB", ["Flat 2, 5 High St, Leeds LS1 4AP", "Apt 2\n5 High Street\nFernby\nLeeds\nWest Yorkshire\nls14ap"]),
        ("neutral", ["Hauptstraße 5", "Hauptstr. 5", "Haupt Strasse 5", "5 Hauptstrasse"]),
        ("neutral", ["Molenweg 3, 1017 GC Amsterdam", "Molenweg 3, Amsterdam 1017GC, Nederland"]),
    ],
)
def test_one_address(locale, values):
    codes = {address(locale).match_code(value) for value in values}
    assert len(codes) == 1
    assert None not in codes


@pytest.mark.parametrize(
    ("locale", "values"),
    [
        ("en_US", ["20 Elm Ave NE", "20 Elm Ave SW", "20 Elm Ave Ext", "20 Elm Ave Ste4", "20 Elm Ave Ste5"]),
        ("en_US", ["RR 2 Box 7", "HC 2 Box 7", "PSC 2 Box 7", "PO Box 7", "RR 2"]),
        ("en_CA", ["2-5 Kiln St", "3-5 Kiln St", "5-2 Kiln St", "5 Kiln St"]),
        ("en_CA", ["PO Box 4 Stn A", "PO Box 4 Stn B", "14 rue Dubois Est", "14 rue Dubois Ouest"]),
        ("en_GB", ["1 High St, London N1 1AA", "1 High St, London E1 1AA", "1 Kiln Court, High St, London N1 1AA"]),
        ("en_GB", ["1 High St, Fernby, Leeds", "1 High St, Oakby, Leeds"]),
        ("en_GB", ["1 High St, Newport, Gwent", "1 High St, Newport, Shropshire"]),
        ("neutral", ["Hauptstr. 5, 10115 Berlin", "Hauptstr. 5, 13158 Berlin", "Hauptweg 5, 10115 Berlin"]),
    ],
)
def test_different_addresses(locale, values):
    assert len({address(locale).match_code(value) for value in values}) == len(values)


@pytest.mark.parametrize(
    ("locale", "value", "reason"),
    [
        ("en_US", "9 Kiln Rd, Dayton, OH 45402", None),
        ("en_US", "9 Kiln Rd, Fernby, OH 45402", "unknown_city"),
        ("en_US", "9 Kiln Rd, Dayton, XQ 45402", "unknown_state"),
        ("en_US", "9 Kiln Rd, Dayton, OH 90210", "postal_code_in_other_state"),
        ("en_US", "9 Kiln Rd, Dayton, OH 4540212345", "invalid_postal_code"),
        ("en_CA", "9 Kiln Rd, Ottawa ON T2J 4G7", "postal_code_in_other_state"),
        ("en_GB", "9 Kiln Rd, Fernby, LS1 4AP", "unknown_city"),
    ],
)
def test_reasons(locale, value, reason):
    assert address(locale).analyze(value).reason == reason


def test_no_american_rule_applies_elsewhere():
    assert qkb.load("neutral")["postal_code"].standardize("2134") == "2134"
    assert qkb.load("neutral")["state"].standardize("Ohio") == "Ohio"
    assert qkb.load("neutral")["phone"].standardize("805 555 0142") == "805 555 0142"
    assert address("en_GB").standardize("5 North Kiln Street") == "5 NORTH KILN STREET"


@pytest.mark.parametrize(
    ("name", "short", "full"),
    [
        ("city", "SLO", "San Luis Obispo"),
        ("city_state_postal", "SLO, CA", "San Luis Obispo, CA"),
        ("address", "9 Kiln Rd, SLO, CA", "9 Kiln Rd, San Luis Obispo, CA"),
        ("address", "9 Kiln SLO CA 93401", "9 Kiln San Luis Obispo CA 93401"),
    ],
)
def test_the_users_alias_for_a_city(tmp_path, kb, name, short, full):
    (tmp_path / "words").mkdir()
    (tmp_path / "words" / "city_aliases.csv").write_text("standard,class,spellings,tolerance\nSan Luis Obispo,C,SLO\n")
    own = qkb.load("en_US", tmp_path)[name]
    assert own.parse(short)["city"] == "SLO"
    assert own.standardize(short) == own.standardize(full)
    assert own.match_code(short) == own.match_code(full)
    assert kb[name].match_code(short) != kb[name].match_code(full)


WORDS = (
    "5 12B 2-5 1/2 3e Flat Apt2 House Building The High rue de Via Hauptstr. St Road Grove North "
    "E O - , , # #4 PO Box RR RR2 Stn General Delivery (Suite 4) Leeds Kent England LS1 4AP K1A 0B1 ON "
    "Québec 10115 Berlin 1017 GC NSW France OH NY 45402 APO Unit Mile Chicago & ½ Zorvath"
)


@pytest.mark.parametrize("locale", qkb.locales())
@pytest.mark.parametrize("name", ["address", "city_state_postal"])
@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(value=st.lists(st.sampled_from([*WORDS.split(), "\n"]), min_size=1, max_size=9).map(" ".join))
def test_any_mix_of_address_words_is_kept(locale, name, value):
    definition = qkb.load(locale)[name]
    tokens = definition.parse(value)
    assert sorted(filter(str.isalnum, "".join(filter(None, tokens.values())))) == sorted(filter(str.isalnum, value))
    standard = definition.standardize(value)
    assert definition.standardize(standard) == standard
    assert value.count("Zorvath") == (standard or "").upper().count("ZORVATH")
