"""Likeness that comes with a name, a series or a head office is no sign of a duplicate."""

import random

import pytest

from tests.matching.matching import groups, matched

GIVEN = ["Ada", "Oren", "Tova", "Hugo", "Priya", "Ian", "Lucia", "Mark", "Renee", "Declan"]
FAMILY = ["Vask", "Quillon", "Brenwick", "Harrow", "Machado", "Bishop", "Okafor", "Lindqvist", "Tanaka", "Ferreira"]
STREETS = ["Kiln", "Ferry", "Orchard", "Mill", "Quarry", "Harbor", "Alder", "Summit", "Canal", "Depot", "Willow", "Fox"]
TOWNS = ["Dayton", "Boise", "Tulsa", "Fresno", "Albany", "Tampa", "Omaha", "Salem", "Provo", "Macon", "Erie", "Waco"]


def phone(draw):
    return f"{draw.randint(201, 989)}-{draw.randint(200, 999)}-{draw.randint(1000, 9999)}"


def test_namesakes_whose_emails_are_made_from_their_name_stay_apart(bench):
    draw, rows = random.Random(1), []
    for n in range(1200):
        given, family = draw.choice(GIVEN), draw.choice(FAMILY + STREETS)
        email = f"{given}{draw.choice(['.', '_', ''])}{family}{n}@example.com"
        rows.append(f"{given} | {family} | {email} | {phone(draw)} | {draw.choice(TOWNS)}")
    assert groups(matched(bench, "\n".join(["given_name | family_name | email | phone | city", *rows]))) == []


def test_neighbours_in_two_series_are_not_learned_as_typing_errors(bench):
    draw = random.Random(1)
    names = [f"{draw.choice(GIVEN)} | {draw.choice(FAMILY)}" for _ in range(2000)]
    rows = [f"{name} | {100200 + n} | 937-555-{1000 + n}" for n, name in enumerate(names)]
    assert groups(matched(bench, "\n".join(["given_name | family_name | identifier | phone", *rows]))) == []


def test_a_second_colleague_of_one_name_goes_to_review(bench):
    table = """full_name | organization | email | phone
        Oren Vask | Quillon Tools | oren.vask@example.com | 937-555-0114
        Oren Vask | Quillon Tools | oren.vask2@example.com | 937-555-0114"""
    assert groups(matched(bench, table)) == []
    assert len(matched(bench, table, port="review")) == 1


def test_branches_with_the_head_offices_phone_stay_apart(bench):
    rows = [f"Quickmart | {7 + 13 * n} {street} St | Dayton | 800-555-0109" for n, street in enumerate(STREETS[:6])]
    rows += ["Quickmart | 7 Kiln Street | Dayton | (800) 555-0109", "Quickmart | | Dayton | 800-555-0109"]
    assert groups(matched(bench, "\n".join(["organization | address | city | phone", *rows]))) == [[1, 7]]


def test_a_firm_with_many_records_and_no_street_is_one(bench):
    rows = ["Quillon Tools | | Dayton | 937-555-0114"] * 6
    assert groups(matched(bench, "\n".join(["organization | address | city | phone", *rows]))) == [[1, 2, 3, 4, 5, 6]]


@pytest.mark.parametrize(("email", "expected"), [("missing@example.com", []), ("avask@example.com", [[1, 2]])])
def test_a_much_used_email_joins_two_addresses_only_if_it_is_named_after_the_person(bench, email, expected):
    names = [f"{given} {family}" for given, family in zip(GIVEN, FAMILY, strict=True)]
    names.insert(0, "Ada Vask")
    rows = [f"{name} | {7 + 13 * n} {STREETS[n]} St | {TOWNS[n]} | {email}" for n, name in enumerate(names)]
    table = "\n".join(["full_name | address | city | email", *rows])
    assert groups(matched(bench, table, match_cutoff=0.02)) == expected


def test_a_rare_town_weighs_no_more_because_most_people_share_one_building(bench):
    draw = random.Random(1)
    rows = [
        f"{draw.choice(GIVEN)} | {draw.choice(FAMILY)} | {phone(draw)} | "
        + (
            f"27 Kiln Rd Apt {n} | Dayton"
            if n % 10 < 7
            else f"{n} {draw.choice(STREETS)} St | {draw.choice(TOWNS[1:])}"
        )
        for n in range(1, 501)
    ]
    weights = matched(bench, "\n".join(["given_name | family_name | phone | address | city", *rows]), port="weights")
    # Under 1% of the pairs are on this level, but each gains over four bits for the rarity of its town.
    [u] = [float(row["u"]) for row in weights if row["level"] == "same city, another street"]
    assert u > 0.05


def test_numbered_branches_stay_apart_however_common_the_chains_name(bench):
    rows = [f"Quickmart #{n} | store{n}@example.com | {TOWNS[n % 12]}" for n in range(1, 61)]
    rows += [f"Quickmart #{n} | info@example.com | Fernby" for n in (63, 73)]
    rows += [f"{name} Tools | {name}@post.test | {town}" for name, town in zip(STREETS, TOWNS, strict=True)]
    rows += [f"{name} Toolz | {name}@post.test | {town}" for name, town in zip(STREETS, TOWNS, strict=True)]
    rows += [f"{name} Mill | {name}@post.test | {town}" for name, town in zip(FAMILY, TOWNS, strict=False)]
    rows += [
        f"{given} Works | {name}@post.test | {town}" for given, name, town in zip(GIVEN, FAMILY, TOWNS, strict=False)
    ]
    assert [61, 62] not in groups(matched(bench, "\n".join(["organization | email | city", *rows])))
