"""E-mail addresses, business titles, text, and columns of given or family names."""

import pytest


@pytest.mark.parametrize(
    ("name", "value", "tokens"),
    [
        ("email", "Ada Vask <ada@example.org>", "Ada Vask|ada|example.org|"),
        ("email", "ada@example.org (work)", "|ada|example.org|work"),
        ("business_title", "Sr. VP of Sales", "Sr.|VP|of|Sales"),
        ("business_title", "Director, Kiln Safety", "|Director||Kiln Safety"),
        ("business_title", "Assistant", "|Assistant||"),
        ("given_name", "Dr. Mary Ann Jr", "Dr.|Mary|Ann|Jr|"),
        ("given_name", 'Robert "Bob"', "|Robert|||Bob"),
        ("family_name", "van der Quill, III", "|van der Quill|III"),
        ("family_name", "Bishop", "|Bishop|"),
    ],
)
def test_parse_and_assemble(kb, name, value, tokens):
    parsed = kb[name].parse(value)
    assert "|".join(text or "" for text in parsed.values()) == tokens
    assert kb[name].parse(kb[name].assemble(parsed)) == parsed


@pytest.mark.parametrize(
    ("name", "value", "standard"),
    [
        ("email", "mailto:Ada.Vask@Example.ORG", "ada.vask@example.org"),
        ("email", "ada at example", "ada at example"),
        ("business_title", "ASST MGR, MKTG", "Assistant Manager, Marketing"),
        ("business_title", "president/ceo", "President/Chief Executive Officer"),
        ("given_name", "MARY-JO", "Mary-Jo"),
        ("family_name", "o'neil jr", "O'Neil Jr."),
        ("text", " Blue\u00a0 MILL ", "Blue MILL"),
    ],
)
def test_standardize(kb, name, value, standard):
    assert kb[name].standardize(value) == standard


@pytest.mark.parametrize(
    ("name", "same", "others"),
    [
        ("email", ["a.vask+shop@gmail.com", "AVask@gmial.com"], ["a.vask@example.org", "avask@example.org"]),
        ("business_title", ["VP Sales", "Vice-President of Sales", "Sales VP"], ["SVP Sales", "VP Finance"]),
        ("given_name", ["Bill", "WILLIAM", "Willaim"], ["Wilma", "Chris", "Christopher"]),
        ("family_name", ["Van Dyke", "VANDYKE", "van Dike"], ["Dyke", "Van Dyke Jr", "Hall", "Hill"]),
        ("text", ["Depot 1", "the depot-1", "DÉPÔT 1"], ["Depot 2", "Depot 2 x 4", "Depot 4 x 2", "仓库"]),
    ],
)
def test_codes(count_codes, name, same, others):
    assert count_codes(name, same) == 1
    assert count_codes(name, same + others) == 1 + len(others)


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("ada@example.org", None),
        ("ada..vask@example.org", "invalid_email"),
        ("ada@example", "invalid_email"),
        ("ada@gmial.com", "misspelled_domain"),
        ("ada@example.org; oren@example.org", "several_emails"),
        ("ada", "not_an_email"),
    ],
)
def test_email_reasons(kb, value, reason):
    assert kb["email"].analyze(value).reason == reason
