import pytest


@pytest.mark.parametrize(
    ("value", "tokens"),
    [
        ("(805) 555-0142", "|805|555|0142||"),
        ("+1 805.555.0142 ext. 7", "+1|805|555|0142|7|"),
        ("555-0142 home", "||555|0142||home"),
        ("+44 20 7946 0958", "+44|||20 7946 0958||"),
        ("020 7946 0958", "|||||020 7946 0958"),
        ("805-555-014", "|||||805-555-014"),
    ],
)
def test_parse(kb, value, tokens):
    assert "|".join(text or "" for text in kb["phone"].parse(value).values()) == tokens


@pytest.mark.parametrize(
    ("value", "standard"),
    [
        ("8055550142", "(805) 555-0142"),
        ("8055550142.0", "(805) 555-0142"),
        ("1-805-555-0142 Ext 7", "(805) 555-0142 x7"),
        ("555 0142", "555-0142"),
        ("011 44 (0)2079460958", "+44 20 7946 0958"),
        ("805.555.0142 evenings", "(805) 555-0142 evenings"),
        ("ask at desk", "ask at desk"),
    ],
)
def test_standardize(kb, value, standard):
    assert kb["phone"].standardize(value) == standard


@pytest.mark.parametrize(
    "values",
    [
        ["805-555-0142", "+1 (805) 555\u00a00142", "18055550142", "cell: 805/555-0142", "٨٠٥٥٥٥٠١٤٢"],
        ["+44 20 7946 0958", "0044 (0)20 7946 0958"],
        ["1-800-KILNMAN", "800-545-6626"],
    ],
)
def test_one_number(count_codes, values):
    assert count_codes("phone", values) == 1


def test_different_numbers(count_codes):
    values = ["805-555-0142", "805-555-0143", "806-555-0142", "555-0142", "805-555-0142 x7", "+44 805 555 0142"]
    assert count_codes("phone", values) == len(values)


def test_the_area_code_is_ignored_from_70_down(count_codes):
    assert count_codes("phone", ["805-555-0142", "555-0142"], 70) == 1


@pytest.mark.parametrize("value", ["(000) 000 0000", "111-111-1111", "805-000-0000", "1234567890", "12345", "no phone"])
def test_filler_gives_no_code(kb, value):
    assert kb["phone"].match_code(value) is None
