"""Records that agree on much and are not duplicates, in files so small that the usual rates decide."""

import pytest

from tests.matching.matching import groups, matched
from tests.matching.test_cases import HOME, crowd

PERSON, FIRM = "full_name | address | postal_code", "organization | address | postal_code"
OFFICE = "Quillon Inc | 937-555-0114 | info@example.com"


@pytest.mark.parametrize(
    ("header", "one", "other"),
    [
        (f"{PERSON} | date", f"Jayden Vask | {HOME} | 2001-03-04", f"Kayden Vask | {HOME} | 2001-03-04"),
        (f"{PERSON} | date", f"Oren Vask | {HOME} | 1950-03-04", f"Oren Vask | {HOME} | 1981-11-23"),
        (PERSON, f"Stanisław Vask | {HOME}", f"Stanisława Vask | {HOME}"),
        (PERSON, f"Mr J Vask | {HOME}", f"Mrs J Vask | {HOME}"),
        (PERSON, f"Herr Vask | {HOME}", f"Frau Vask | {HOME}"),
        (PERSON, f"Mr Pat Vask | {HOME}", f"Mrs Pat Vask | {HOME}"),
        (PERSON, f"Vask, Mr. Kim | {HOME}", f"Ms Kim Vask | {HOME}"),
        (PERSON, f"Mr John Vask | {HOME}", f"Mrs John Vask | {HOME}"),
        (f"{PERSON} | gender", f"J Vask | {HOME} | Mr", f"J Vask | {HOME} | Mrs"),
        (PERSON, f"John A Vask | {HOME}", f"John B Vask | {HOME}"),
        (PERSON, f"María Carmen Ruiz Vask | {HOME}", f"María José Ruiz Vask | {HOME}"),
        ("given_name | family_name | address", "Ana Rosa | Vask | 27 Kiln Rd", "Ana Luisa | Vask | 27 Kiln Rd"),
        (PERSON, "J Vask | 27 Kiln Rd Apt 2 | 45402", "J Vask | 27 Kiln Rd Apt 3 | 45402"),
        (
            f"{PERSON} | phone",
            "Oren Vask | 27 Kiln Rd Apt 2 | 45402 | 937-555-0114",
            "Oren Vask | 27 Kiln Rd Apt 31 | 45402 | 208-555-0167",
        ),
        ("full_name | organization | phone | email", f"Ada Lee | {OFFICE}", f"Ada Park | {OFFICE}"),
        (
            "full_name | address | city | phone | email",
            "Lena Brenwick | 27 Kiln Rd | Dayton | 937-555-0114 | lena.brenwick4@example.com",
            "Lena Brenwick | 880 Ferry St | Salem | 503-555-0162 | lena.brenwick41@example.com",
        ),
        ("full_name | date", "Ada Lee | 1970-01-01", "Ada Park | 1970-01-01"),
        ("given_name | family_name | postal_code", "Ada | Vask | 45402", "Ada | |"),
        ("given_name | family_name | postal_code", "Ada | Vask | 45402", " | | 45402"),
        ("full_name", "John Smith", "John Smart"),
        (FIRM, f"Quillon Capital Fund II LP | {HOME}", f"Quillon Capital Fund III LP | {HOME}"),
        (FIRM, f"Marina Heights Tower A | {HOME}", f"Marina Heights Tower B | {HOME}"),
        (FIRM, f"Quillon Freight Lines North | {HOME}", f"Quillon Freight Lines South | {HOME}"),
        (FIRM, f"Alder Health Center | {HOME}", f"Birch Health Center | {HOME}"),
        (f"{FIRM} | identifier", f"Quillon Holding AG | {HOME} | 811204567", f"Quillon AG | {HOME} | 299887711"),
        (f"{FIRM} | email", f"Quillon | {HOME} | info@example.com", "Quillon | 9 Ferry St | 45402 | info@example.com"),
        ("organization", "Quillon Corp", "Quillon Plumbing LLC"),
        ("text", "Quillon Phone 13 128GB Blue", "Quillon Phone 13 256GB Blue"),
        ("text", "Quillon MT 391 Wireless Headphones Black", "Harrow BV 391 Wireless Headphones Black"),
    ],
)
def test_look_alikes_stay_apart(bench, header, one, other):
    assert groups(matched(bench, f"{header}\n{one}\n{other}")) == []


@pytest.mark.parametrize(
    ("header", "one", "other"),
    [
        (PERSON, f"Mr Pat Vask | {HOME}", f"Pat Vask | {HOME}"),
        (PERSON, f"Mrs Pat Vask | {HOME}", f"Ms Pat Vask | {HOME}"),
        (PERSON, f"Mr Kim Vask | {HOME}", f"Kim Vask | {HOME}"),
        (PERSON, f"Mrs J Vask | {HOME}", f"Judith Vask | {HOME}"),
        (PERSON, f"Ana Ruiz Vask | {HOME}", f"Ana Luisa Ruiz Vask | {HOME}"),
        (PERSON, "Oren Vask | 27 Kiln Rd Apt 2 | 45402", "Oren Vask | 27 Kiln Rd Apt 3 | 45402"),
        (f"{PERSON} | gender", f"Oren Vask | {HOME} | M", f"Oren Vask | {HOME} | F"),
        (f"{PERSON} | email", f"Ian Vask | {HOME} | iain@example.com", f"Iain Vask | {HOME} | iain@example.com"),
        ("full_name | organization | email", "Ada Lee | Quillon | a@example.com", "Ada Park | Quillon | a@example.com"),
        ("title:text | by:text", "Tidal kilns of the north | Sara Vask", "Tidal Kilns of the North | S. Vask"),
        (FIRM, f"Quillon Corp | {HOME}", f"Quillon Plumbing LLC | {HOME}"),
        (
            "organization | address | phone",
            "Quillon School | 8128 Kiln Rd | 937-555-0114",
            "Quillon Day School | 8140 Kiln Rd | 937-555-0114",
        ),
    ],
)
def test_duplicates_with_such_a_difference_meet(bench, header, one, other):
    assert groups(matched(bench, f"{header}\n{one}\n{other}")) == [[1, 2]]


def test_dates_keep_nobody_apart_where_duplicates_often_have_wrong_ones(bench):
    header, *rows = (row for row in crowd(240) if "b |" not in row[:6])
    copies = [row[:-10] + f"{1940 + n * 7 % 60}-06-15" if n % 3 == 0 else row + " " for n, row in enumerate(rows)]
    copies = [row.replace(" St |", "s St |") for row in copies]
    assert len(groups(matched(bench, "\n".join([header, *rows, *copies])))) == 240


def test_the_only_duplicate_among_many_households_is_found(bench):
    homes = [row.split(" | ")[2:5] for row in crowd(700)[1:] if "a |" in row[:6]]
    given = ["Ada", "Oren", "Tova", "Hugo", "Priya", "Ian", "Lucia", "Mark", "Renee", "Declan", "Felix", "Greta"]
    given += ["Boris", "Chloe", "Edgar", "Judith", "Kevin", "Nadia", "Simon", "Ursula", "Victor", "Wanda", "Yusuf"]
    rows = [" | ".join([given[(n + k) % len(given)], *home]) for n, home in enumerate(homes) for k in range(3)]
    table = "\n".join(["given_name | family_name | address | postal_code", rows[0], *rows])
    assert groups(matched(bench, table)) == [[1, 2]]


def test_there_is_no_evidence_column_for_a_middle_name_that_no_column_holds(bench):
    [pair] = matched(bench, "given_name | family_name\nOren | Vask\nOren | Vask", port="matched")
    assert [name for name in pair if name.endswith("_level")] == ["given_name_level", "family_name_level"]
    assert list(pair)[2:6] == ["probability", "weight", "given_name_1", "given_name_2"]


PRIYA = "full_name | address | postal_code | phone\nPriya Ranganathan | 74 Observatory Way | 27601 | 919-555-0185"


@pytest.mark.parametrize("name", ["P Ranganathan", "Ranganathan", "Priya R", "Priya"])
@pytest.mark.parametrize("street", ["9 Ferry St", "74 Ferry St", "9 Observatory Way"])
def test_part_of_a_name_at_another_address_is_no_match(bench, name, street):
    others = f"Oren Vask | {HOME} |\nOren Vask | {HOME} |"
    assert groups(matched(bench, f"{PRIYA}\n{name} | {street} | 27601 |\n{others}")) == [[3, 4]]


def test_an_initial_at_another_address_joins_by_a_phone_or_through_a_record_there(bench):
    initial = "P Ranganathan | 9 Ferry St | 27601 |"
    assert groups(matched(bench, f"{PRIYA}\n{initial} 919-555-0185")) == [[1, 2]]
    moved = "Priya Ranganathan | 9 Ferry St | 27601 | 919-555-0185"
    assert groups(matched(bench, f"{PRIYA}\n{initial}\n{moved}")) == [[1, 2, 3]]
