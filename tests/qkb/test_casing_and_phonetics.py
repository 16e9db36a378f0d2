import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qkb
from qkb.casing import CASES, change_case
from qkb.phonetics import METHODS, phonetic_key


@pytest.mark.parametrize(
    "proper",
    [
        "Ian MacDonald III",
        "Tova Machado-Mack IV",
        "Ana O'Neil-McVask PhD",
        "Macy's on 5th Ave, Apt 12B",
        "Bank of the USA",
        "Xi Ng, Henry VIII",
        "Q&V BBQ Ltd",
        "Mr.  J.R. D’Arcy ",
        "Οδος Ερμης",
    ],
)
def test_proper_case(proper):
    assert {change_case(text, "proper") for text in (proper, proper.upper(), proper.lower())} == {proper}


@pytest.mark.parametrize(
    ("value", "case", "language", "changed"),
    [
        ("ışık izmir", "upper", "tr", "IŞIK İZMİR"),
        ("IŞIK İZMİR", "lower", "tr", "ışık izmir"),
        ("IŞIK izmir", "proper", "tr-TR", "Işık İzmir"),
        ("İZMİR", "lower", "", "izmir"),
        ("Straße", "upper", "", "STRASSE"),
        ("STRAßE", "proper", "", "Straße"),
        ("ΟΔΟΣ ΣΟΦΟΣ", "lower", "", "οδος σοφος"),
        ("jOHN DeVito", "proper", "", "John DeVito"),
        (None, "upper", "", None),
    ],
)
def test_change_case(value, case, language, changed):
    assert change_case(value, case, language) == changed


@pytest.mark.parametrize(
    ("method", "key"), [("soundex", "R163 12 王"), ("nysiis", "RABAD 12 王"), ("metaphone", "RBRT 12 王")]
)
def test_phonetic_keys(method, key):
    assert phonetic_key("Róbert-12 王", method) == key
    assert phonetic_key(" ?! ", method) is None


def test_unknown_choices_are_named():
    with pytest.raises(qkb.KnowledgeError, match="proper"):
        change_case("a", "title")
    with pytest.raises(qkb.KnowledgeError, match="soundex"):
        phonetic_key("a", "cologne")


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(text=st.text(max_size=20))
def test_any_text(text):
    assert {len(change_case(text, case, "tr").split()) for case in CASES} == {len(text.split())}
    assert len({phonetic_key(text, method) is None for method in METHODS}) == 1
