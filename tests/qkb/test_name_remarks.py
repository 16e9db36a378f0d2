"""Titles that tell people apart, and words beside a name that are no part of it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import qkb

KB = qkb.load("en_US")
NAME = KB["name"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Mr J Vask", "Mrs J Vask"),
        ("Mr J Vask", "Miss J Vask"),
        ("Mr J Vask", "J Vask"),
        ("Mrs J Vask", "Dr J Vask"),
        ("MR JR VASK", "MRS JR VASK"),
        ("Mr A.J. Vask", "Ms A.J. Vask"),
        ("Vask, V Mr", "Vask, V Mrs"),
        ("Mr & Mrs J Vask", "Mr J Vask"),
        ("Sir J Vask", "Dame J Vask"),
        ("Ms Vask", "Vask"),
        ("Attn: Mr J Vask", "Attn: Mrs J Vask"),
        ("Executor of Oren Vask", "Oren Vask"),
        ("Oren Vask c/o Ada Tull", "Oren Quillon c/o Ada Tull"),
    ],
)
def test_two_people_stay_apart(one, other):
    assert all(NAME.match_code(one, level) != NAME.match_code(other, level) for level in (85, 90, 95))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Mr. Victor Johnson", "Victor Jonson, JD"),
        ("Mrs J Vask", "Vask, Ms. J."),
        ("Dr J Vask", "J Vask"),
        ("Mr. J. Edgar Vask", "J. Edgar Vask"),
        ("Oren Vask c/o Mrs Ada Tull Jr", "Estate of Oren Vask"),
    ],
)
def test_one_person_meets(one, other):
    assert NAME.match_code(one) == NAME.match_code(other)


@pytest.mark.parametrize(
    ("value", "prefix", "suffix", "reason"),
    [
        ("Ada Vask c/o Oren Tull", None, "c/o Oren Tull", "care_of"),
        ("Vask, Ada, in care of Tull & Co", None, "in care of Tull & Co", "care_of"),
        ("Attn: Dr. Ada Vask", "Attn: Dr.", None, "attention"),
        ("ATTN:Ada Vask", "ATTN:", None, "attention"),
        ("The Estate of the late Ada Vask", "The Estate of the late", None, "deceased"),
        ("Ada Vask (DECEASED)", None, "(DECEASED)", "deceased"),
        ("Ada Vask - dec'd", None, "- dec'd", "deceased"),
        ("Ada Vask Jr., Trustee of the Tull Trust", None, "Jr., Trustee of the Tull Trust", "role"),
        ("Vask Executrix, Ada", None, "Executrix", "role"),
        ("Ada Vask POA", None, "POA", "role"),
        ("Ada (née Tull) Vask", None, "(née Tull)", "other_name"),
        ("Vask née Tull, Ada", None, "née Tull", "other_name"),
        ("Ada Vask a.k.a. Addie Tull", None, "a.k.a. Addie Tull", "other_name"),
        ("Ada Vask et al.", None, "et al.", "and_others"),
        ("Sr. Ada Vask", "Sr.", None, None),
    ],
)
def test_a_remark_is_kept_beside_the_name(value, prefix, suffix, reason):
    analysis = NAME.analyze(value)
    found = {"prefix": prefix, "given": "Ada", "middle": None, "family": "Vask", "suffix": suffix, "nickname": None}
    assert (analysis.tokens, analysis.reason, bool(analysis.unhandled)) == (found, reason, bool(reason))
    assert NAME.parse_columns([value]) == {token: [text] for token, text in found.items()}


@pytest.mark.parametrize("value", ["Ada Nee", "Nee, Ada", "Ada Mae Guardian", "Aka Vask", "Ada Poa", "Ada Vask, DBA"])
def test_names_that_look_like_remarks_are_names(value):
    assert NAME.analyze(value).reason is None


WORDS = "Ada Vask J Mrs Sr. JR , - & of the c/o Attn: Estate Trustee nee (deceased) et al as known".split()  # noqa: SIM905


@pytest.mark.parametrize("definition", ["name", "given_name", "family_name"])
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8))
def test_no_word_is_lost_among_remarks(definition, words):
    def letters(text):
        return sorted(filter(str.isalpha, text.lower()))

    rules, value = KB[definition], " ".join(words)
    standard = rules.standardize(value)
    assert letters(" ".join(filter(None, rules.parse(value).values()))) == letters(value)
    assert letters(standard) == letters(value)
    assert rules.standardize(standard) == standard


@pytest.mark.parametrize(
    ("value", "gender"),
    [
        ("Oren Vask c/o Mrs Ada Tull", "M"),
        ("Jean Thibodeau", "U"),
        ("Andrea Bellini", "U"),
        ("Mrs Andrea Bellini", "F"),
        ("Andrea Marie Bellini", "F"),
        ("Jean Pierre Thibodeau", "M"),
        ("Jean Howard", "F"),
        ("Andrea Vask", "F"),
    ],
)
def test_gender_goes_by_the_whole_name_and_nothing_else(value, gender):
    assert KB.gender(value) == gender
