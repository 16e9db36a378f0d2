import random
from contextlib import suppress

import pytest

from dfarchitect.cleansing.knowledge import Knowledge
from dfarchitect.columns import Column
from dfarchitect.errors import UserError
from dfarchitect.matching.fields import Field
from dfarchitect.matching.records import Comparisons
from dfarchitect.setup.proposal import propose
from tests.setup.tables import COUNTRIES, customers, holdings, literal, sample

MEANT = {
    "given": "given_name", "family": "family_name", "full": "full_name", "inverted": "full_name",
    "line": "address", "street": "address", "whole_address": "address", "number": "house_number",
    "city": "city", "postal": "postal_code", "place": "city_state_postal", "phone": "phone",
    "email": "email", "born": "date",
    "year": "year", "month": "month", "day": "day", "gender": "gender", "customer": "identifier",
    "vat": "identifier", "firm": "organization", "brand": "organization", "website": "website",
    "latitude": "latitude", "longitude": "longitude", "tags": "list",
}  # fmt: skip
NOISE = "id key uuid signed_up loaded amount file status remark agent entity"
STYLES = [
    "given family line city postal phone email born gender",
    "full whole_address year month day customer",
    "inverted line place phone",
    "given family city email",
    "given family born",
    "firm line postal city vat website",
    "brand city phone",
    "firm latitude longitude tags",
]


def expected(columns):
    return {column: MEANT[column] for column in columns.split()}


def taken(text):
    return {field.column: field.holds for field in propose([literal(text)]).fields}


@pytest.mark.parametrize("country", COUNTRIES)
@pytest.mark.parametrize("columns", STYLES)
def test_columns_are_known_by_their_values_alone(country, columns):
    if "place" in columns and country in ("gb", "pl"):
        columns = columns.replace("place", "postal city")
    assert holdings(customers(country), f"{NOISE} {columns}") == expected(columns)


@pytest.mark.parametrize("country", ["us", "de", "fr", "nl"])
def test_a_house_number_beside_a_street(country):
    columns = "given family street number postal city"
    assert holdings(customers(country), f"id {columns} amount") == expected(columns)


@pytest.mark.parametrize("country", COUNTRIES)
@pytest.mark.parametrize("entities", [4, 12])
def test_a_few_rows(country, entities):
    columns = "given family line postal city phone email born"
    headers = ["id", "First", "Last", "Street", "Postcode", "Town", "Tel", "Mail", "DOB"]
    assert holdings(customers(country, entities), f"id {columns}", headers) == expected(columns)


def test_values_overrule_wrong_headers():
    columns = "given family city phone email"
    assert holdings(customers("us"), columns, ["surname", "first name", "name", "e-mail", "phone"]) == expected(columns)


def test_order_and_case_change_nothing():
    rows, columns = customers("de"), f"{NOISE} {STYLES[0]} customer programme funding full"
    shouted = [{key: value.upper() for key, value in row.items()} for row in random.Random(2).sample(rows, len(rows))]
    backwards = " ".join(reversed(columns.split()))
    assert list(holdings(shouted, backwards).items()) == list(holdings(rows, columns).items())


def test_of_dependent_descriptions_at_most_one_counts():
    found = holdings(customers("us"), "firm line phone programme funding")
    assert len(found.keys() & {"programme", "funding"}) == 1


def test_a_households_number_is_no_personal_identifier():
    assert holdings(customers("us"), "given family email household").get("household") != "identifier"


def test_a_full_name_joins_its_parts_and_a_second_family_name_does_not():
    table = sample(customers("es"), "given family second_family email", ["nombre", "apellido1", "apellido2", "correo"])
    assert {field.column: field[1:] for field in propose([table]).fields} == {
        "nombre": ("given_name", None),
        "apellido1": ("family_name", None),
        "apellido2": ("family_name", "second family name"),
        "correo": ("email", None),
    }
    fields = propose([sample(customers("us"), "given family full inverted email")]).fields
    assert sorted(field.holds for field in fields) == ["email", "family_name", "full_name", "given_name"]
    assert {field.name for field in fields} == {None}


def test_a_second_address_is_a_field_of_its_own():
    rows = customers("de")
    for n, (row, other) in enumerate(zip(rows, customers("de", seed=2), strict=True)):
        row |= {f"other_{part}": other[part] if n % 2 else "" for part in ("line", "postal", "city")}
    fields = propose([sample(rows, "full line postal city other_line other_postal other_city")]).fields
    assert {field.column for field in fields if field.name == "second address"} == {"c5", "c6", "c7"}


def test_childrens_birth_dates_count_because_duplicates_share_them():
    rows = [row | {"born": f"{2010 + int(row['year']) % 9}-{row['month']}-{row['day']}"} for row in customers("gb")]
    assert holdings(rows, "given family line born signed_up") == expected("given family line born")


@pytest.mark.parametrize(
    ("values", "holds"),
    [
        ("Oren Vask|Mrs. Ada Quillon|VASK, OREN", "full_name"),
        ("Quillon Tools LLC|Quillon Tools|Dover Savings Bank Inc.", "organization"),
        ("12 Elm Street, Dover|12 Elm St Dover|4 Mill Lane, Salem", "address"),
        ("cordless drill 18V blue|Cordless drill, blue, 18 V|garden hose 20 m", "text"),
        ("Oren Vask lives at 12 Elm Street, Dover|Ada Quillon, nurse, 4 Mill Lane, Salem", "text"),
        ("ada@example.org|ADA@example.org|oren@example.com", "email"),
        ("Иван Петров|Ольга Смирнова|Петров Иван", "full_name"),
        ("Depot 1|Depot-1|Depot 2", "text"),
    ],
)
def test_a_single_column(values, holds):
    assert taken("x\n" + values.replace("|", "\n")) == {"x": holds}


def test_three_identical_rows():
    found = taken("a|b|c\n" + "Oren Vask|12 Elm Street|302-555-0142\n" * 3)
    assert found == {"a": "full_name", "b": "address", "c": "phone"}


def test_headers_settle_what_the_tables_do_not_know():
    found = taken("Nachname|Vorname|Ort|PLZ\nXolbeck|Yrsel|Zwinkau|04442\nQuarzig|Ottokarl|Pölzig|07554")
    assert found == {"Nachname": "family_name", "Vorname": "given_name", "Ort": "city", "PLZ": "postal_code"}


def test_the_authors_of_a_paper_are_no_person():
    found = taken(
        """title|authors|year
        Query plans in spatial stores|Ada Vask, Oren Quillon|1999
        A survey of stream joins|Irene Marsh, Paula Grant|2003"""
    )
    assert found == {"title": "text", "authors": "text", "year": "year"}


def test_a_persons_own_name_comes_before_a_parents():
    found = taken("Father Name|Name|Mobile\nSuresh Kumar|Ramesh Kumar|9876543210\nGopal Nair|Priya Nair|9123456780")
    assert found == {"Name": "full_name", "Mobile": "phone"}


def test_an_age_is_no_house_number():
    rows = [row | {"age": str(2024 - int(row["year"]))} for row in customers("de")]
    assert holdings(rows, "full age street city") == expected("full street city")


def test_chinese_names_and_addresses():
    found = taken("a|b|c\n王伟|北京市朝阳区建国路88号|1980年3月4日\n李娜|上海市浦东新区世纪大道100号|1975年12月1日")
    assert found == {"a": "full_name", "b": "address", "c": "date"}


def test_shops_named_after_families_are_organizations():
    shops = "name|phone\nMiller's|302-555-0142\nCasa Ortiz|503-555-0177\nBrooks Corner|775-555-0109"
    assert taken(shops)["name"] == "organization"


def test_a_customer_number_that_looks_like_a_postal_code():
    rows = [row | {"customer": row["customer"][1:6]} for row in customers("de")]
    assert holdings(rows, "full line city customer") == expected("full line city customer")


def test_keys_that_the_other_source_refers_to():
    rows = [row | {"n": str(n)} for n, row in enumerate(customers("us"), 5001)]
    for key in ("n", "uuid"):
        proposal = propose([sample(rows, f"{key} full"), sample(rows[::7], f"{key} inverted")])
        assert ("c1", "identifier", None) in proposal.fields


def test_any_table_gives_a_proposal_or_a_clear_error():
    chance, rows = random.Random(3), customers("fr", 30)
    odd = ["", " ", "²", "٣٤٥", "😀", "-", "0", "1.5", "-0,25", "9" * 30, "a" * 900, "@", "1,2,3", "\n", "王", None]
    headers = [
        "name",
        "Vorname",
        "lat",
        "lng",
        "zip",
        "phone",
        "dob",
        "id",
        "year",
        "month",
        "gender",
        "street",
        "country",
        "vat",
        "company",
        "x",
    ]
    for _ in range(150):
        samples = []
        for _ in range(chance.choice((1, 1, 2))):
            columns, noise = chance.sample(list(rows[0]), chance.randint(1, 6)), chance.choice((0, 0.3, 1))
            some = chance.sample(rows, chance.choice((0, 1, 2, 5, 40)))
            some = [{c: chance.choice(odd) if chance.random() < noise else row[c] for c in columns} for row in some]
            samples.append(sample(some, " ".join(columns), chance.sample(headers, len(columns))))
        with suppress(UserError):
            fields = [Field(Column(column), holds, name) for column, holds, name in propose(samples).fields]
            assert fields
            try:
                Comparisons(fields, Knowledge())
            except UserError as error:
                pytest.fail(f"{fields}: {error}")


def test_nothing_to_match_on():
    with pytest.raises(UserError, match=r"nothing to match on in 'table'.*c1, c2 \(a row id\)"):
        propose([sample(customers("us"), "id uuid gender loaded")])


@pytest.mark.parametrize(
    ("country", "columns", "locale"),
    [
        ("us", "full line postal", "en_US"),
        ("us", "full country", "en_US"),
        ("gb", "full postal", "en_GB"),
        ("gb", "full whole_address", "en_GB"),
        ("fr", "full line postal", "neutral"),
        ("de", "full line postal country", "neutral"),
        ("us", "full born", "neutral"),
    ],
)
def test_locale(country, columns, locale):
    assert propose([sample(customers(country), columns)]).locale == locale


def test_provinces_mean_canada():
    assert propose([literal("name|p\nOren Vask|ON\nAda Quillon|QC\nIlse Brandt|BC")]).locale == "en_CA"


def test_two_sources_are_aligned_by_meaning():
    rows = customers("de")
    one = sample(rows[:200], "id given family born customer", ["id", "Vorname", "Name", "Geb", "KdNr"])
    other = sample(rows[100:], "customer id full year month day", ["ref", "id", "Name", "y", "m", "d"])
    proposal = propose([one, other])
    assert proposal.renames == ({}, {"Name": "Name_2"})
    assert {field.column: field[1:] for field in proposal.fields} == {
        "Vorname": ("given_name", None), "Name": ("family_name", None), "Name_2": ("full_name", None),
        "Geb": ("date", "date"), "y": ("year", None), "m": ("month", None), "d": ("day", None),
        "KdNr": ("identifier", "KdNr"), "ref": ("identifier", "KdNr"),
    }  # fmt: skip


def test_cryptic_headers_in_another_order_are_kept_apart():
    rows = customers("us")
    proposal = propose([sample(rows[:200], "given family phone"), sample(rows[100:], "family given phone")])
    assert {field.column: field.holds for field in proposal.fields} == {
        "c1": "given_name", "c2_2": "given_name", "c2": "family_name", "c1_2": "family_name", "c3": "phone",
    }  # fmt: skip


def test_two_running_numbers_are_no_evidence():
    rows = [row | {"n": str(5000 + n % 160)} for n, row in enumerate(customers("us")[:320])]
    proposal = propose([sample(rows[:160], "n full"), sample(rows[160:], "n full")])
    assert proposal.ignored == {"c1": "a row id"}


def test_sources_with_nothing_in_common():
    rows = customers("us")
    with pytest.raises(UserError, match="nothing in common"):
        propose([sample(rows, "full"), sample(rows, "phone")])


def test_titles_stand_for_a_gender_column_only_where_there_is_none():
    rows = ["Mr|Oren Vask", "Mrs|Ada Vask", "Ms|Tova Quillon"]
    assert taken("\n".join(["Title|Name", *rows]))["Title"] == "gender"
    with_gender = [f"{row}|{sex}" for row, sex in zip(rows, "MFF", strict=True)]
    assert taken("\n".join(["Title|Name|Sex", *with_gender])) == {"Name": "full_name", "Sex": "gender"}


def test_a_title_is_kept_although_it_fixes_its_journal():
    r = random.Random(2)
    words = [a + b for a in ("tid", "kil", "nor", "mos", "fer", "gal") for b in ("al", "ning", "thic", "som", "ure")]
    rows = []
    for n in range(120):
        title, authors = " ".join(r.sample(words, 6)), r.sample(words, 4)
        rows += [f"{title}|{' '.join(authors[:count])}|{'pqrst'[n % 5] * 4}" for count in (4, 4 - n % 2)]
    assert {"title", "authors"} <= set(taken("\n".join(["title|authors|journal", *rows])))


@pytest.mark.parametrize(("yes", "no"), [("true", "false"), ("Yes", "No")])
def test_a_flag_in_a_small_file_is_no_name(yes, no):
    found = taken(f"""
        First|Member|Phone
        Ada|{yes}|503-555-0117
        Robert|{no}|302-555-0142
        Mary|{yes}|775-555-0190
        John|{yes}|302-555-0166
    """)
    assert found["First"] == "given_name"
    assert "name" not in found.get("Member", "")


def test_a_column_named_as_a_birth_date_is_kept_although_namesakes_differ_in_it():
    names = [f"{given} {family}" for given in ("Mary", "John", "Linda") for family in ("Smith", "Jones", "Brown")]
    rows = [f"{names[n % 9]}|{2002 + n % 5}-{1 + n % 12:02}-{1 + n % 28:02}" for n in range(90)]
    assert taken("\n".join(["name|dob", *rows])) == {"name": "full_name", "dob": "date"}
