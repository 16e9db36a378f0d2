import random
import subprocess
import sys

import phonenumbers
import pytest

from dfarchitect.postal.phones.fit import home_of
from dfarchitect.postal.phones.places import place_of
from dfarchitect.postal.phones.reading import read
from dfarchitect.postal.phones.verifying import verify
from tests.workbench import READ, node


def verified(text, *fields, country="US", postal_code=None, state=None, named=None):
    return verify(text, home_of(country, named, postal_code, state), "national", fields)


@pytest.mark.parametrize(
    ("country", "text", "number", "change"),
    [
        ("US", "805.555.0142", "(805) 555-0142", None),
        ("US", "+1 (805) 555-0142 ext. 5", "(805) 555-0142 x5", None),
        ("US", "cell: 805 555 0142", "(805) 555-0142", None),
        ("US", "805-555-0142 after 5pm", "(805) 555-0142", None),
        ("US", "\u202a８０５５５５０１４２\u202c", "(805) 555-0142", None),
        ("US", '="8055550142"', "(805) 555-0142", None),
        ("US", "011 44 20 7946 0018 x4", "+44 20 7946 0018 x4", None),
        ("US", "8055550142.0", "(805) 555-0142", "decimals dropped"),
        ("US", "8.055550142E+09", "(805) 555-0142", "read from scientific notation"),
        ("US", "1-800-555-SHOP", "(800) 555-7467", "letters dialled"),
        ("GB", "+44 (0)20 7946 0018", "020 7946 0018", None),
        ("GB", "+1 805 555 0142", "+1 805-555-0142", None),
        ("GB", "2079460018", "020 7946 0018", "leading zero restored"),
        ("GB", "442079460018.0", "020 7946 0018", "decimals dropped; plus restored"),
        ("IT", "212345678", "02 1234 5678", "leading zero restored"),
        ("DE", "030/1234567", "030 1234567", None),
        ("AU", "0011 44 20 7946 0018", "+44 20 7946 0018", None),
        (None, "+442079460018", "+44 20 7946 0018", None),
    ],
)
def test_messy_numbers_are_read_and_any_mending_is_named(country, text, number, change):
    assert verified(text, "valid", "std", "changes", country=country) == [True, number, change]


@pytest.mark.parametrize(
    ("country", "status", "texts"),
    [
        ("US", "placeholder", ["000-000-0000", "n/a", "0", "(222) 222-2222", "123-456-7890", "805-999-9999"]),
        ("US", "rounded by a spreadsheet", ["9.37556E+09", "9,37556E+09", "8E+09", "447912000000"]),
        ("US", "several numbers", ["805-555-0142 / 805-555-0143", "805-555-0142/43", "805-555-0142 or 0143"]),
        ("US", "letters among the digits", ["805-555-O142", "8O5-555-0142", "800-555-O142", "800-XXX-XXXX"]),
        ("US", "may lack its plus", ["442079460018", "33612345678"]),
        ("US", "no area code", ["555-0142"]),
        ("US", "unknown area code", ["999-555-0142"]),
        ("US", "not in the numbering plan", ["805-155-0142"]),
        ("US", "unknown country code", ["+999 1234560"]),
        ("US", "too long", ["805-555-01423"]),
        ("US", "too short", ["805-555-014"]),
        ("US", "oddly grouped", ["98955 50142"]),
        ("US", "not a phone number", ["ask Oren", "8" * 400]),
        ("GB", "several numbers", ["020 7946 0018 / 020 7946 0019", "02079460018 07400123456"]),
        ("GB", "oddly grouped", ["(207) 946-0018"]),
        ("DE", "several numbers", ["030 1234567/68"]),
        ("DE", "letters among the digits", ["030 123456O"]),
        ("DE", "no area code", ["2345678"]),
        ("DE", "ambiguous", ["4921123456"]),
        (None, "no country", ["8055550142"]),
    ],
)
def test_an_invalid_number_keeps_its_text_and_gets_a_reason_and_nothing_else(country, status, texts):
    for text in texts:
        fields = ("valid", "status", "std", "e164", "area_code", "fit")
        assert verified(text, *fields, country=country) == [False, status, text, None, None, None]


@pytest.mark.parametrize(
    ("text", "postal_code", "number"),
    [
        ("555-0142 x12", "59601", "(406) 555-0142 x12"),
        ("home 5550142", "2903", "(401) 555-0142"),
        ("555-0142", "93101", None),
        ("555-0142", "20510", None),  # The ZIP data lists 202 alone, but 771 overlays it.
        ("555-0142", "53703", None),
        ("555-0142", "00000", None),
        ("BOS-555-0142", "59601", None),
    ],
)
def test_seven_digits_are_completed_only_from_a_zip_code_with_one_area_code(text, postal_code, number):
    change = "area code from the ZIP code" if number else None
    assert verified(text, "national", "changes", postal_code=postal_code) == [number, change]


def test_in_a_state_with_several_area_codes_the_exchange_must_be_the_towns_own():
    assert verified("774-0142", "national", postal_code="86001") == ["(928) 774-0142"]
    for text in ("782-0142", "555-0142"):  # Yuma's exchange, and no town's.
        assert verified(text, "valid", "status", "std", postal_code="86001") == [False, "area code in doubt", text]


def test_a_zip_code_completes_nothing_against_the_state_or_the_country():
    assert verified("555-0142", "status", postal_code="59601", state="OH") == ["no area code"]
    assert verified("555-0142", "valid", postal_code="59601", named="Germany") == [False]
    assert verified("555-0142", "valid", postal_code="59601", country="CA") == [False]


@pytest.mark.parametrize(
    ("text", "address", "fit"),
    [
        ("805-555-0142", {"postal_code": "93101-1234"}, "fits"),
        ("353-555-0142", {"postal_code": "53703"}, "fits"),
        ("415-555-0142", {"postal_code": "93101"}, "other area"),
        ("415-555-0142", {"state": "California"}, "fits"),
        ("212-555-0142", {"postal_code": "93101"}, "other state"),
        ("212-555-0142", {"postal_code": "93101", "state": "NY"}, "fits"),
        ("206-555-0142", {"state": "wa"}, "fits"),
        ("800-555-0142", {"postal_code": "93101"}, "fits"),
        ("416-555-0142", {"postal_code": "M5V 2T6"}, "fits"),
        ("902-555-0142", {"state": "PEI"}, "fits"),
        ("604-555-0142", {"state": "ON"}, "other state"),
        ("416-555-0142", {"postal_code": "93101"}, "other country"),
        ("787-555-0142", {"postal_code": "00901", "named": "USA"}, "fits"),
        ("+44 20 7946 0018", {"named": "France"}, "other country"),
        ("+44 7400 123456", {"named": "France"}, "fits"),
        ("020 7946 0018", {"postal_code": "LS1 4AP"}, "unknown"),
        ("+44 20 7946 0018", {}, "unknown"),
        ("805-555-0142", {"postal_code": "soon", "state": "??"}, "unknown"),
        ("805-555-0142", {"postal_code": "09012", "state": "AE"}, "unknown"),
    ],
)
def test_fit_with_the_address(text, address, fit):
    assert verified(text, "fit", **address) == [fit]


def test_no_country_reads_its_damaged_numbers_as_other_numbers():
    for country in phonenumbers.SUPPORTED_REGIONS:
        for kind in (phonenumbers.PhoneNumberType.FIXED_LINE, phonenumbers.PhoneNumberType.MOBILE):
            if number := phonenumbers.example_number_for_type(country, kind):
                e164, international, national = (phonenumbers.format_number(number, form) for form in range(3))
                for text in (e164, international, national):
                    assert read(text, country)[:2] in [("valid", number), ("placeholder", None)]
                for text in (e164[1:], "".join(filter(str.isdigit, national)).lstrip("0")):
                    assert read(text, country).number in (number, None)


def test_any_text_is_read_and_a_standard_form_reads_back_as_itself():
    chance = random.Random(4)
    pieces = [
        "805",
        "555",
        "0142",
        "020",
        "7946",
        "+",
        "44",
        "1",
        "0",
        "00",
        " ",
        "-",
        "/",
        "(",
        ")",
        "x",
        "O",
        "²",
        "E",
    ]
    valid = 0
    for _ in range(4000):
        text, country = "".join(chance.choices(pieces, k=chance.randint(1, 7))), chance.choice(["US", "GB", "DE", None])
        is_valid, standard, e164 = verified(text, "valid", "std", "e164", country=country)
        if is_valid:
            valid += 1
            assert verified(standard, "e164", country=country) == [e164], text
    assert valid > 20


def test_places_are_the_geocoders_without_its_memory():
    examples = filter(None, map(phonenumbers.example_number, sorted(phonenumbers.SUPPORTED_REGIONS)))
    places = {phonenumbers.format_number(n, 0): place for n in examples if (place := place_of(n))}
    ask = "import sys; from phonenumbers import geocoder as g, parse\n"
    ask += "print(ascii([g.description_for_valid_number(parse(n), 'en') for n in sys.argv[1:]]))"
    told = subprocess.run([sys.executable, "-c", ask, *places], capture_output=True, text=True, check=True).stdout
    assert len(places) > 100
    assert told.strip() == ascii(list(places.values()))
    assert "phonenumbers.geodata" not in sys.modules


def test_the_node_adds_the_chosen_fields_with_each_rows_country(bench):
    rows = [["Tel", "Land"], ["8055550142", ""], ["020 7946 0018", "UK"], ["8055550142", "Atlantis"], ["", "US"]]
    fields = ["e164", "valid", "status", "type", "country", "area_code", "place", "time_zone"]
    out = bench.apply("verify_phone", rows, column="Tel", country_column="Land", fields=fields)
    assert list(zip(*(out[f"Tel_{field}"] for field in fields), strict=True)) == [
        ("+18055550142", "true", "valid", "landline or mobile", "US", "805", "California", "America/Los_Angeles"),
        ("+442079460018", "true", "valid", "landline", "GB", "20", "London", "Europe/London"),
        (None, "false", "no country", None, None, None, None, None),
        (None, None, "missing", None, None, None, None, None),
    ]


def test_e164_loses_no_extension(bench):
    out = bench.apply("verify_phone", [["Tel"], ["805-555-0142 x7"]], column="Tel", form="e164", fields=["std"])
    assert out == {"Tel": ["805-555-0142 x7"], "Tel_std": ["+18055550142"], "Tel_extension": ["7"]}


@pytest.mark.parametrize(("fields", "message"), [(["typ"], "'type'"), (["fit", "fit"], "chosen already")])
def test_wrong_fields_are_refused(bench, fields, message):
    bench.table([["Tel"], ["1"]])
    [problem] = bench.problems(READ, node("it", "verify_phone", "read", column="Tel", fields=fields))
    assert message in problem
