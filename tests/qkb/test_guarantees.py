"""What holds for every definition and any text."""

import re
import time
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qkb
from qkb.pattern_definition import PatternDefinition
from tests.qkb.own_folder import PRODUCT, write_folder

WORDS = [
    word
    for line in (
        "Dr. Mr Ms Jr. Sr III V MD JD van de Mac Al and & Bill William Mary Jon Smith Smyth O'Neil",
        'J. J.R. "Bob" (Al) 12 12B 1/2 5th First 45402 45402-1234 2134 N S West No. St Street Ave Ct',
        "Park Hwy County Rd Apt Suite Fl Rear # #4 PO P.O. Box RR Dayton New York Washington OH NE USA",
        "Canada Ft The Inc LLC L.L.C. Co Corp Local Intl of (202) 456-1414 202-456-1414 +44 20 7946",
        "0958 011 x12 ext n/a - , , , ; é ß İ ǆ 王 Иван ٣ ²",
        "Flat House Leeds LS1 4ZZ rue Montréal QC H2X 1Z9 UK 03/04/2021 March 1987 oren@example.com",
        "GB82 VP SLO HQ qln Vask Mills 12oz 1,5 ounces New",
    )
    for word in line.split()
]
texts = st.one_of(st.text(max_size=40), st.lists(st.sampled_from([*WORDS, "\n"]), max_size=9).map(" ".join))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
WORDY = ["name", "organization", "address", "city_state_postal", "city"]
AMENDED = PRODUCT | {
    "aliases.csv": "alias,standard,definitions\nSLO,San Luis Obispo,city\nHQ,12 Kiln Road\nPark,Park Ave\n",
    "overrides/values.csv": "definition,value,tokens,standard\nname,Mary,family\nphone,Bill,,456-1414\n",
    "overrides/patterns.csv": "definition,pattern,tokens\nname,??,family given\nproduct,9?,item size\n",
}
CASES = [(locale, name) for locale in qkb.locales() for name in qkb.load(locale).definitions]
CASES += [("own", name) for name in ("product", *WORDY, "phone")]


@pytest.fixture(scope="module")
def amended(tmp_path_factory):
    return qkb.load("en_US", write_folder(tmp_path_factory.mktemp("own"), AMENDED))


@pytest.fixture(scope="module", params=CASES, ids="-".join)
def definition(request, amended):
    """Every definition of every locale; one made of data; and some under aliases and overrides."""
    locale, name = request.param
    return (amended if locale == "own" else qkb.load(locale))[name]


def characters(text):
    return Counter(filter(str.isalnum, text))


@seeded
@given(values=st.lists(texts | st.sampled_from([None, 'Al "Bo" Vask', "x " * 200]), max_size=3))
def test_columns_hold_what_parsing_each_value_gives(definition, values):
    expected = [(token, [definition.parse(value)[token] for value in values]) for token in definition.tokens]
    assert list(definition.parse_columns(values).items()) == expected


@seeded
@given(text=texts)
def test_parsing_loses_and_invents_nothing(definition, text):
    tokens = definition.parse(text)
    assert tuple(tokens) == definition.tokens
    assert tokens == definition.analyze(text).tokens
    assert "" not in tokens.values()
    kept = characters("".join(filter(None, tokens.values())))
    assert not kept - characters(text)
    # The word that introduces a phone's extension is replaced by the token.
    dropped = characters("extension EXTENSION") if tokens.get("extension") else Counter()
    assert not characters(text) - kept - dropped


@settings(seeded, max_examples=25)
@given(text=texts)
def test_every_class_has_a_meaning(definition, text):
    words = definition.read_words(text)
    assert all(word.meaning for word in words) or not isinstance(definition, PatternDefinition), words


@seeded
@given(text=texts)
def test_standardizing_twice_equals_once(definition, text):
    once = definition.standardize(text)
    assert (once is None) == (not text.strip())
    assert definition.standardize(once) == once


@settings(seeded, max_examples=25)
@given(before=texts, after=texts)
def test_standardizing_keeps_an_unknown_word(definition, before, after):
    assert "ZORVATH" in definition.standardize(f"{before} Zorvath {after}").upper()


@settings(seeded, max_examples=12)
@given(base=texts, variations=st.lists(st.sampled_from(WORDS), min_size=2, max_size=6))
def test_lowering_the_sensitivity_only_merges(definition, base, variations):
    values = [base, *(f"{base} {word}" for word in variations), *(f"{word} {base}" for word in variations)]
    levels = [[definition.match_code(value, s) for value in values] for s in qkb.SENSITIVITIES]
    for lower, higher in pairwise(levels):
        assert len(set(zip(higher, lower, strict=True))) == len(set(higher))
        assert [code is None for code in lower] == [code is None for code in higher]
        assert all(re.fullmatch("M[0-9A-F]{20}", code) for code in lower if code)


@pytest.mark.parametrize("unit", ["a ", "12 N St, ", "(", "1", "\u0301\u0316", "Apt 1 ", "é"])
def test_a_very_long_value_is_kept_whole_and_quickly(definition, unit):
    value = (unit * (100_000 // len(unit))).strip()
    start = time.process_time()
    assert definition.parse(value)[definition.catch_all] == value
    assert definition.standardize(value) == value
    assert len(definition.match_code(value) or "") <= 21
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    "unit", ["1 ", "a ", "N ", "St ", "Apt 1 ", "# 1 ", ", ", "1,", "Jr ", "de ", "1 St ", "SA ", "u "]
)
@pytest.mark.parametrize("ending", ["", "(x"])
def test_the_longest_parsed_value_does_not_stall_the_rules(definition, unit, ending):
    definition.parse("1 Kiln Rd Dayton OH")
    start = time.process_time()
    for count in (10, 15, 30, 290 // len(unit)):
        assert tuple(definition.parse(unit * count + ending)) == definition.tokens
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    "value", [None, "", " \u00a0", "n/a", " N/A ", "Unknown", "---", "?!", "XXXXX", "000-000-0000"]
)
def test_no_value_gives_no_code(definition, value):
    assert [definition.match_code(value, s) for s in (50, 85, 95)] == [None] * 3


@pytest.mark.parametrize("name", qkb.load().definitions)
def test_an_alias_counts_in_every_definition(own, name):
    definition = own({"aliases.csv": "Zorvath Qwixly = 805 555 0142 Kiln\n"})[name]
    assert definition.analyze("zorvath qwixly").override == "alias: zorvath qwixly"
    assert definition.standardize("zorvath qwixly") == definition.standardize("805 555 0142 Kiln")
    assert definition.match_code("zorvath qwixly") == definition.match_code("805 555 0142 Kiln")


def test_a_placeholder_is_kept_and_flagged(definition):
    assert definition.standardize("n/a") == "n/a"
    assert definition.analyze("n/a").reason == "placeholder"
    assert definition.parse(None) == definition.parse(" \r") == dict.fromkeys(definition.tokens)


@pytest.mark.parametrize("name", WORDY)
@pytest.mark.parametrize(
    "values",
    [
        ["café cafe", "cafe cafe", "cafe\u0301 cafe", "CAFÉ CAFÉ"],
        ["Blue\u00a0Mill", "Blue Mill", " blue  mill ", "Blue\u202fMill", "Ｂｌｕｅ Mill"],
        ["Søren Łoś", "Soren Los"],
        ["Ana O’Hara", "Ana O'Hara", "ana ohara"],
        ["Depot 1", "Depot-1"],
        ["Kiln Yard 27", "Kiln Yard-27"],
        ["Αθήνα", "ΑΘΗΝΑ"],
    ],
)
def test_case_accents_and_spacing_do_not_count(count_codes, name, values):
    assert count_codes(name, values) == 1


@pytest.mark.parametrize("name", WORDY)
@pytest.mark.parametrize("values", [["Depot 1", "Depot 2", "Depot 11", "Depot"], ["Dock 12", "Dock 21"]])
def test_numbers_count(count_codes, name, values):
    assert count_codes(name, values) == len(values)


@pytest.mark.parametrize("name", WORDY)
@pytest.mark.parametrize("sensitivity", [50, 85])
def test_other_scripts_stay_apart(count_codes, name, sensitivity):
    values = ["王伟", "汪伟", "Иван Петров", "Иван Попов", "محمد", "أحمد", "राम", "रमा", "김민수", "ガス", "カス"]
    assert count_codes(name, values, sensitivity) == len(values)
