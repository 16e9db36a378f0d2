import pickle

import pytest

import qkb
from qkb.built_in import BUILT_IN, read_records
from qkb.schemes import Scheme

PAIRS = [
    ("intl", "International"),
    ("new york", "NY"),
    ("new york city", "NYC"),
    ("Straße", "Str."),
    ("&", "and"),
    ("the", ""),
    ("5", "five"),
    ("Acme", "Acme Tools"),
]


@pytest.mark.parametrize(
    ("value", "whole", "by_word"),
    [
        (" NEW  york ", "NY", "NY"),
        ("Intl Bank of New York City, (intl)", None, "International Bank of NYC, (International)"),
        ("Kiln STRASSE. 5, 1.5", None, "Kiln Str. five, 1.5"),
        ("R&D of the  Intlx", None, "R and D of Intlx"),
        ("acme tools and acme", None, "Acme Tools and Acme Tools"),
        ("new, york", None, "new, york"),
    ],
)
def test_a_scheme_replaces_values_or_words_and_phrases(value, whole, by_word):
    scheme = pickle.loads(pickle.dumps(Scheme(PAIRS)))
    assert scheme.apply(value, False) == (whole or value)
    assert pickle.loads(pickle.dumps(scheme)).apply(value, True) == by_word
    assert pickle.loads(pickle.dumps(scheme)).apply(by_word, True) == by_word


def test_nothing_left_is_missing():
    assert [Scheme(PAIRS).apply(value, True) for value in (None, "The", "the the")] == [None] * 3


def test_conflicting_entries_are_refused():
    assert len(Scheme([("co", "Company"), ("CO", "Company")])) == 1
    with pytest.raises(qkb.KnowledgeError, match=r"'CO' two standards: 'Company' and 'Colorado'"):
        Scheme([("co", "Company"), ("CO", "Colorado")])


def test_the_users_schemes_add_to_the_built_in_ones(own):
    kb = own(
        {
            "schemes/yes_no.csv": "value,standard\nja,Yes\n1,One\n",
            "schemes/Our sizes.csv": "count,Standard,Value\n7,Large,lg\n",
        }
    )
    assert [kb.scheme("yes_no").apply(value, False) for value in ("JA", "n", "1")] == ["Yes", "No", "One"]
    assert kb.scheme("Our sizes").apply("LG shirt", True) == "Large shirt"
    with pytest.raises(qkb.KnowledgeError, match="Did you mean yes_no"):
        kb.scheme("yesno")


@pytest.mark.parametrize("path", sorted(BUILT_IN.glob("*/schemes/*.csv")), ids=lambda path: path.stem)
def test_a_built_in_scheme_has_no_conflict_and_settles_at_once(path):
    pairs = [(row["value"], row["standard"]) for row in read_records(path)]
    scheme = Scheme(pairs)
    assert all(scheme.apply(value, True) == standard == scheme.apply(standard, True) for value, standard in pairs)
