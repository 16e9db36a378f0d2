import csv

import dfarchitect
from dfarchitect.examples import example_job
from tests.matching.matching import groups, match_nodes, matched
from tests.workbench import node

CRM = """id | full_name | Tel:phone
    c1 | Ada Quillon | 937-555-0114
    c2 | A. Quillon | 937-555-0114
    c3 | Oren Vask | 802-555-0152"""
SHOP = """ID:id | given_name | family_name | phone
    s1 | Tova | Machado | 208-555-0167
    s2 | Ada | Quillon | (937) 555-0114
    s3 | Tova | Machado | 2085550167"""


def within(**rules):
    return [{"name": name, "within": rule} for name, rule in rules.items()]


def test_sources_are_stacked_and_their_columns_aligned(bench):
    found = matched(bench, CRM, SHOP)
    assert list(found[0]) == [
        "id",
        "full_name",
        "Tel",
        "given_name",
        "family_name",
        "phone",
        "source",
        "cluster_id",
        "cluster_size",
    ]
    assert [(row["source"], row["id"]) for row in found[2:4]] == [("a", "c3"), ("b", "s1")]
    assert groups(found) == [[1, 2, 5], [4, 6]]


def test_a_choice_of_which_sources_are_deduplicated(bench):
    assert groups(matched(bench, CRM, SHOP, sources=within(b="link_only"))) == [[1, 2, 5]]


def test_one_to_one_takes_the_better_pair(bench):
    assert groups(matched(bench, CRM, SHOP, sources=within(a="distinct", b="distinct"))) == [[1, 5]]


def test_many_to_one_against_a_reference(bench):
    settings = {"reference": SHOP, "sources": within(a="link_only")}
    assert groups(matched(bench, CRM, **settings)) == [[1, 2, 5]]
    assert [row["id"] for row in matched(bench, CRM, port="unmatched", **settings)] == ["c3"]


def test_a_tie_goes_to_review_and_is_not_unmatched(bench):
    one = "id | full_name | phone\nx | Tova Machado | 208 555 0167"
    assert groups(matched(bench, one, reference=SHOP)) == []
    review = matched(bench, one, reference=SHOP, port="review", key_column="id")
    assert [(p["source_1"], p["record_1"], p["source_2"], p["record_2"], p["reason"]) for p in review] == [
        ("a", "x", "ref", "s1", "tie"), ("a", "x", "ref", "s3", "tie"),
    ]  # fmt: skip
    assert matched(bench, one, reference=SHOP, port="unmatched") == []


def test_the_link_table_names_records_by_key_or_row_number(bench):
    def links(**settings):
        return [tuple(row.values()) for row in matched(bench, CRM, SHOP, port="links", **settings)]

    assert links(key_column="id")[3:] == [("3", "b", "s1"), ("1", "b", "s2"), ("3", "b", "s3")]
    assert links()[2:4] == [("2", "a", "3"), ("3", "b", "1")]


def test_without_a_reference_the_unmatched_rows_are_those_that_stand_alone(bench):
    assert [row["id"] for row in matched(bench, CRM, SHOP, port="unmatched")] == ["c3"]


def test_a_match_can_feed_another(bench):
    *reads, first = match_nodes(bench, CRM, SHOP, sources=within(a="distinct", b="distinct"))
    second = node("again", "probabilistic_match", "match", fields=first["settings"]["fields"], key_column="cluster_id")
    shown = bench.preview(*reads, first, second)
    assert groups(shown.rows.to_pylist()) == [[1, 2, 5], [4, 6]]
    assert "'cluster_id' was renamed 'cluster_id_2'" in shown.report.node("again").notes[0]
    assert bench.preview(*reads, first, second, port="links").rows["record"].to_pylist() == [*"123415"]


def test_a_person_with_two_addresses_does_not_join_two_households(bench):
    table = """full_name | address | postal_code | email
        Ada Quillon | 27 Kiln Rd | 45402 | ada.q@example.com
        Tobias Quillon | 27 Kiln Rd | 45402 |
        Hugo Quillon | 27 Kiln Road | 45402 |
        Ada Quillon | 9 Dock St | 83704 | ada.q@example.com
        Ian Quillon | 9 Dock St | 83704 |
        Lucia Vask | 9 Dock St | 83704 |"""
    found = matched(bench, table, households=True)
    assert (groups(found), groups(found, "household_id")) == ([[1, 4]], [[1, 2, 3, 4]])


def test_the_mailing_example(tmp_path):
    dfarchitect.run(example_job("mailing"), {"output": tmp_path})
    mailed, opted_out = (
        [*csv.DictReader((tmp_path / name).read_text("utf-8").splitlines())]
        for name in ("mailing.csv", "opted_out.csv")
    )
    assert [row["Last name"].split()[0] for row in mailed] == ["Quillon", "Vask", "Ranganathan", "Lindqvist", "O'Neil"]
    # The CRM's record says N. The Y comes from its duplicate in the shop's file.
    assert [(row["Id"], row["Last name"], row["Opt out"]) for row in opted_out] == [("C5", "Machado", "Y")]
