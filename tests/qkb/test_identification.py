import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qkb
from qkb.identification import KINDS

EXAMPLES = {
    "person": "QUILLON, ADA|Dr. Orla Bishop Jr.|Mary|Nguyen|Oren & Ada Vask|Geert de Vries|Min Sun Park"
    "|Chukwuemeka Okonkwo|Grace Hill|Lee, Al|Ada Vask, MD|Иван Петров|王伟|राधा पाटिल|Ana Mercado",
    "organization": "Quillon Tools LLC|Zorvath S.A.|Vask & Quillon|Vask Plumbing|Copper Kettle|Oren's"
    "|KilnMart|QVT|Bäckerei Vask|Fernby Elementary School|Quillon 24 GmbH|北京窑炉有限公司|Toyota",
    "address": "18 West St|PO Box 12|5 Kiln Rd East Fernby OH|Apt 4|Hauptstraße 5|Kiln Road",
    "city": "Dayton, OH 45402|Fernby, OH|San Luis Obispo|Chicago",
    "state": "OH|Texas|New Mexico",
    "country": "France|United Kingdom|USA",
    "postal_code": "45402|45402-1234|K1A 0B1|SW1A 1AA",
    "phone": "(805) 555-0142 x7|8055550142|555-0142|+44 20 7946 0958",
    "email": "ada@example.org|Ada Vask <ada@example.org>",
    "date": "03/04/2021|09-Mar-2020|20210304|2021-03-04T14:05:00Z",
    "url": "https://example.org/a|www.example.org",
    "iban": "GB82 WEST 1234 5698 7654 32",
    "vat_number": "DE136695976",
    "tax_number": "536-90-4399",
    "business_title": "Sales Manager|Sr. VP of Marketing",
    "unknown": "|n/a|12.50|123|A-1234|asdfgh|please call back|?!",
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind(kb, kind):
    values = EXAMPLES[kind].split("|")
    assert {value: kb.identify(value) for value in values} == dict.fromkeys(values, kind)


@pytest.mark.parametrize("locale", qkb.locales())
def test_every_locale_knows_people_and_firms(locale):
    values = ["Ada Quillon", "Quillon Tools Ltd", "03/04/2021"]
    assert list(map(qkb.load(locale).identify, values)) == ["person", "organization", "date"]


@pytest.mark.parametrize(
    ("gender", "values"),
    [
        (
            "F",
            "Mrs. Ada Quillon|Mrs. John Vask|VASK, MARY|Dr. Ada Vask|Mme Roy|Mary|Svetlana Vask|A. Ivanova",
        ),
        ("M", "Mr. Kim Vask|Bill Vask|J. Robert Vask|Jean-Pierre Roy|Hiroshi Vask|Иван Петров|Sir A. Vask"),
        ("U", "|Pat Vask|Dr. Vask|Smith|J. Vask|Oren & Ada Vask|Ada Tools LLC|Mx. Ada Vask|Zorvath Vask|n/a"),
    ],
)
def test_gender(kb, gender, values):
    assert {value: kb.gender(value) for value in values.split("|")} == dict.fromkeys(values.split("|"), gender)


@pytest.mark.parametrize(
    ("locale", "genders"), [("en_US", "FFF"), ("en_GB", "FFU"), ("en_CA", "UFF"), ("neutral", "UUU")]
)
def test_gender_depends_on_the_locale(locale, genders):
    assert "".join(qkb.load(locale).gender(f"{name} Vask") for name in ("Jean", "Andrea", "Ashley")) == genders


WORDS = ["Mr", "and", "&", ",", "/", "Ada", "van", "Jr", "-", "SA", "(x)", "12", "The", "M.", "王", "a-", "O"]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(text=st.text(max_size=30) | st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join))
def test_any_text_has_an_answer(kb, text):
    assert kb.identify(text) in KINDS
    assert kb.gender(text) in ("F", "M", "U")
    assert len(kb["name"].people(text)) in ((1, 2) if text.strip() else (0,))
    assert (kb["name"].formal(text) is None) == (not text.strip())


@pytest.mark.parametrize("locale", ["en_US", "en_GB", "en_CA", "neutral"])
@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("York YO1 7HH", "city"),
        ("Guelph ON N1H 3A1", "city"),
        ("Dover, DE 19901", "city"),
        ("Suite 12", "address"),
        ("Attn: Oren Vask", "person"),
        ("c/o Quillon Tools LLC", "organization"),
    ],
)
def test_lines_of_a_label_are_known_in_any_locale(locale, value, kind):
    assert qkb.load(locale).identify(value) == kind
