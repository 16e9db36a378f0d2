"""Small files in which other tools merge wrongly or miss the obvious."""

import random

import pytest

from tests.matching.matching import groups, match_nodes, matched
from tests.workbench import node

HOME = "27 Kiln Rd | 45402"


@pytest.mark.parametrize("phones", [["", " ", "n/a"], ["000-000-0000"] * 3, ["999-999-9999"] * 3])
def test_firms_do_not_meet_on_a_phone_that_is_none(bench, phones):
    firms = ["Quillon Tools", "Blue Mill Bakery", "Harrow Freight"]
    rows = (f"{firm} | {phone}" for firm, phone in zip(firms, phones, strict=True))
    assert groups(matched(bench, "\n".join(["organization | phone", *rows]))) == []


@pytest.mark.parametrize("born", [("1990-03-04", "1993-11-20"), ("1990-03-04", "1990-03-04")])
@pytest.mark.parametrize(
    "given", [("Oren", "Ada"), ("Mark", "Mary"), ("Eric", "Erica"), ("Zyx", "Qal"), ("Dan", "Don")]
)
def test_two_given_names_at_one_home_are_two_people_in_one_household(bench, given, born):
    rows = (f"{name} | Vask | {HOME} | vask@example.com | {day}" for name, day in zip(given, born, strict=True))
    table = "\n".join(["given_name | family_name | address | postal_code | email | date", *rows])
    found = matched(bench, table, households=True)
    assert (groups(found), groups(found, "household_id")) == ([], [[1, 2]])


def test_namesakes_a_generation_apart_go_to_review_although_they_share_a_mailbox(bench):
    rows = (f"Oren Vask | {HOME} | ovask@example.com | {born}" for born in ("1950-03-04", "1981-11-23"))
    table = "\n".join(["full_name | address | postal_code | email | date", *rows])
    assert groups(matched(bench, table)) == []
    assert len(matched(bench, table, port="review")) == 1


def test_an_identifier_overrules_unlike_given_names(bench):
    table = f"""full_name | address | postal_code | identifier
        Oren Vask | {HOME} | 523-44-9017
        Tobias Vask | {HOME} | 523449017
        Ada Vask | {HOME} | 523-44-9018"""
    assert groups(matched(bench, table)) == [[1, 2]]


def test_an_initial_does_not_chain_two_people(bench):
    table = f"full_name | address | postal_code\nJohn Vask | {HOME}\nJ. Vask | {HOME}\nJudith Vask | {HOME}"
    assert not any({1, 3} <= set(group) for group in groups(matched(bench, table)))


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 2, 0)])
def test_sr_and_jr_never_meet_even_through_the_bare_name(bench, order):
    names = ["Oren Vask Sr.", "Vask Jr, Oren", "Oren Vask"]
    table = "\n".join(["full_name | address | postal_code", *(f"{names[n]} | {HOME}" for n in order)])
    assert groups(matched(bench, table)) == []
    assert [pair["reason"] for pair in matched(bench, table, port="review")] == ["tie", "tie"]


def test_a_declared_veto_holds_through_chains(bench):
    table = f"""full_name | address | postal_code | phone | account:veto
        Oren Vask | {HOME} | 937-555-0114 | A
        Oren Vask | {HOME} | 937-555-0114 |
        Oren Vask | {HOME} | 802-555-0177 | B"""
    assert groups(matched(bench, table)) == [[1, 2]]


@pytest.mark.parametrize("header", ["full_name", "organization", "text", "email"])
def test_three_identical_rows_are_one_cluster(bench, header):
    value = "ada@example.com" if header == "email" else "Ada Quillon"
    assert groups(matched(bench, "\n".join([header, *[value] * 3]))) == [[1, 2, 3]]


def test_rows_with_nothing_to_compare_stay_alone(bench):
    assert groups(matched(bench, "id | full_name | phone\n1 | | n/a\n2 | | n/a\n3 | unknown |")) == []


def test_branches_stay_apart_and_spellings_meet(bench):
    table = """organization | address | city | phone
        Blue Mill Bakery | 9 Kiln Rd | Boise | 208-555-0167
        BLUE MILL BAKERY, INC. | 9 Kiln Road | Boise | (208) 555-0167
        Blue Mill Bakery | 410 Alder Ave | Boise | 208-555-0102
        Harrow Freight | 9 Kiln Rd | Boise | 208-555-0140
        Quillon Depot 1 | 5 Dock St | Boise |
        Quillon Depot-1 | 5 Dock Street | Boise |
        Quillon Depot 2 | 5 Dock St | Boise |"""
    assert groups(matched(bench, table)) == [[1, 2], [5, 6]]


def test_namesakes_elsewhere_stay_apart(bench):
    table = f"""full_name | address | postal_code | date | phone
        John Smith | {HOME} | 1971-02-03 | 937-555-0114
        John Smith | 9 Dock St | 83704 | 1988-10-22 | 208-555-0167
        Jon Smith | 27 Kiln Road | 45402 | 03/02/1971 |"""
    assert groups(matched(bench, table)) == [[1, 3]]


def crowd(size):
    """Invented people, a third of them with a second, damaged record."""
    r = random.Random(5)
    given = ["Ada", "Oren", "Tova", "Hugo", "Priya", "Ian", "Lucia", "Mark", "Renee", "William", "Katherine", "Declan"]
    syllables = ["ba", "ko", "ri", "mu", "zen", "tal", "vos", "lin", "dor", "pek"]
    rows = []
    for n in range(size):
        family, street = ("".join(r.choices(syllables, k=3)).title() for _ in range(2))
        row = [r.choice(given), family, f"{r.randint(1, 900)} {street} St", f"4{r.randint(100, 130)}0"]
        row.append(f"19{r.randint(40, 99)}-{r.randint(1, 12):02}-{r.randint(1, 28):02}")
        rows.append([f"{n}a", *row])
        if n % 3 == 0:
            damaged = r.randrange(5)
            rows.append([f"{n}b", *("" if at == damaged else cell for at, cell in enumerate(row))])
    return ["id | given_name | family_name | address | postal_code | date", *map(" | ".join, rows)]


@pytest.mark.parametrize("size", [8, 900])
def test_the_same_bytes_twice_and_the_same_clusters_when_shuffled(bench, size):
    header, *rows = crowd(size)

    def run():
        nodes = match_nodes(bench, "\n".join([header, *rows]))
        bench.run(*nodes, node("write", "text_output", "match", path="out.csv"))
        found = bench.preview(*nodes).rows.to_pylist()
        clusters = {frozenset(found[n - 1]["id"] for n in group) for group in groups(found)}
        return (bench.folder / "out.csv").read_bytes(), clusters

    first, clusters = run()
    assert clusters == {frozenset({f"{n}a", f"{n}b"}) for n in range(0, size, 3)}
    assert run()[0] == first
    random.Random(1).shuffle(rows)
    assert run()[1] == clusters
