"""Field rules and groups of the Surviving Record node."""

import pytest

from dfarchitect.errors import RunError
from tests.formats.files import parquet, reader
from tests.workbench import READ, node


def cluster_of(values, alone=()):
    """One cluster, led by its first row, and rows that stand alone."""
    members = [[value, n == 0, 1] for n, value in enumerate(values)]
    return [["v", "pivot", "cluster_id"], *members, *([value, "", ""] for value in alone)]


@pytest.fixture
def choose(bench):
    def chosen(rule, values, alone=(), **settings):
        rules = [{"column": "v", "rule": rule}]
        out = bench.apply("surviving_record", cluster_of(values, alone), field_rules=rules, **settings)
        return {name: cells[0] for name, cells in out.items()}

    return chosen


@pytest.mark.parametrize(
    ("rule", "values", "expected"),
    [
        ("first_present", ["n/a", " ", "Ada"], "Ada"),
        ("most_frequent", ["Ida", "Ida", "ADA", "Ada", "Ada ", "Ada", "", "", "", "", ""], "Ada"),
        ("most_frequent", ["Ida", "Ada"], "Ida"),
        ("likeliest_spelling", ["Whitfeild", "Whitfield"], "Whitfield"),
        ("likeliest_spelling", ["", "Oren Machadox", "Oren Machado"], "Oren Machado"),
        ("likeliest_spelling", ["Smith", "Smyth", "SMYTH"], "Smyth"),
        ("likeliest_spelling", ["Vask", "Smith", "Smith"], "Vask"),
        ("likeliest_spelling", ["Smyth", "Smith"], "Smyth"),
        ("likeliest_spelling", ["Vask", "Vsk"], "Vask"),
        ("likeliest_spelling", ["Roberta Kowalska", "Robert Kowalska", "Roberta Kowalski"], "Roberta Kowalska"),
        ("likeliest_spelling", ["Oren Vask III", "Oren Vask II"], "Oren Vask III"),
        ("likeliest_spelling", ["Núñez", "Nunez", "NUNEZ"], "Núñez"),
        ("likeliest_spelling", ["Oren Vask", "OrenVask"], "Oren Vask"),
        ("longest", ["Ada      ", "not available", "Adaline"], "Adaline"),
        ("max", ["9", "$1,200.50", "80"], "$1,200.50"),
        ("min", ["9", "(3.00)", "-2", ""], "(3.00)"),
        ("max", ["1.200", "999,5"], "1.200"),
        ("max", ["25/04/2021", "03/05/2021", "9 Mar 2021"], "03/05/2021"),
        ("min", ["04/25/2021", "12/01/2020", "1900-01-01"], "12/01/2020"),
        ("max", ["25042021", "03052021"], "03052021"),
        ("max", ["4/25/2021 11:30 AM", "4/25/2021 1:05 PM", "4/25/2021 12:10 am"], "4/25/2021 1:05 PM"),
        ("max", ["2021-04-25T10:00:00+02:00", "2021-04-25T09:00:00Z"], "2021-04-25T09:00:00Z"),
        ("min", ["2021-04-25", "March 2021"], "March 2021"),
        ("sum", ["0.1", "0.2", "n/a"], "0.3"),
        ("sum", ["$1,200.50", "$4.50", "5"], "$1210.00"),
        ("sum", ["1.200,50 €", "-1.300 €"], "-99,50 €"),
        ("sum", ["100", "200"], "300"),
        ("sum", ["", "1,200.5"], "1,200.5"),
        ("sum", ["", ""], None),
        ("distinct_values", ["web", "shop ", "WEB", "-"], "web; shop"),
        ("any", ["N", "", "Y"], "Y"),
        ("any", ["no", "yes"], "yes"),
        ("any", ["FALSE", "TRUE"], "TRUE"),
        ("any", ["0", "1"], "1"),
        ("any", ["", "x"], "x"),
        ("any", ["", "No"], "No"),
        ("any", ["ok to mail at any time", "no mail"], "no mail"),
        ("all", ["Y", "n", "Y"], "n"),
        ("all", ["true", "", "true"], "true"),
        ("all", ["yes", "unsubscribed"], "unsubscribed"),
    ],
)
def test_field_rules(choose, rule, values, expected):
    assert choose(rule, values)["v"] == expected


def test_one_duplicate_says_do_not_mail_and_the_survivor_keeps_that(choose):
    out = choose("any", ["N", "", "do not mail"])
    assert (out["v"], out["source_row"], out["value_sources"]) == ("do not mail", "1", "v from 3")


def test_a_combined_value_names_all_its_rows(choose):
    assert choose("sum", ["1", "", "2"])["value_sources"] == "v from 1, 3"
    assert choose("distinct_values", ["a", "b"])["value_sources"] == "v from 1, 2"
    assert choose("distinct_values", ["a", "A"])["value_sources"] is None


def test_rows_that_stand_alone_tell_how_the_column_is_read(choose):
    assert choose("max", ["03/04/2021", "04/03/2021"], alone=["25/04/2021"])["v"] == "03/04/2021"
    assert choose("max", ["1.200", "30"], alone=["7,5"])["v"] == "1.200"


def test_numbers_that_fit_both_marks_need_the_setting(choose):
    with pytest.raises(RunError, match=r"the mark in 1\.200 could stand for decimals or for thousands"):
        choose("max", ["1.200", "30"])
    assert choose("max", ["1.200", "30"], decimal_mark="point")["v"] == "30"
    assert choose("max", ["1.200", "30"], decimal_mark="comma")["v"] == "1.200"


def test_dates_that_fit_both_orders_need_the_setting(choose):
    with pytest.raises(RunError, match=r"date_order.*fits both orders"):
        choose("max", ["03/04/2021", "04/03/2021"])
    assert choose("max", ["03/04/2021", "04/03/2021"], date_order="mdy")["v"] == "04/03/2021"


@pytest.mark.parametrize(
    ("rule", "values", "expected", "note"),
    [
        ("sum", ["5", "ten", "2"], "7", "v: 'ten' in row 2 is not a number"),
        ("max", ["soon", "2021-04-25"], "2021-04-25", "v: 'soon' in row 1 is not a date"),
        ("min", ["2021-02-30", "2021-04-25"], "2021-04-25", "v: '2021-02-30' in row 1 is not a date"),
        ("sum", ["$5", "€2"], "$5", "v: cannot add $ and € in rows 1, 2"),
        ("sum", ["5", "9" * 25], "5", "v: cannot add so large a number in rows 1, 2"),
    ],
)
def test_a_value_that_cannot_be_used_is_named(choose, rule, values, expected, note):
    out = choose(rule, values)
    assert (out["v"], out["survivor_notes"]) == (expected, note)


def test_an_unreadable_value_survives_if_there_is_no_other_and_the_report_counts_it(bench):
    bench.table(cluster_of(["", "lots"], alone=["5"]))
    best = node("best", "surviving_record", "read", field_rules=[{"column": "v", "rule": "sum"}])
    report = bench.run(READ, best, node("write", "text_output", "best", path="out.csv"))
    assert "1 of the duplicates' values could not be read as a number, such as 'lots'" in report.nodes[1].notes[0]
    assert (bench.folder / "out.csv").read_text().splitlines()[1].startswith("lots,")


def test_a_column_of_words_has_no_maximum(choose):
    with pytest.raises(RunError, match=r"field_rules\[1\].column.*such as 'gold'"):
        choose("max", ["silver", "gold"])


def test_columns_that_are_already_numbers_keep_their_type(bench):
    bench.table([["name"], ["Ada"], ["Ada"]])
    clusters = node("clusters", "cluster", "read", conditions=[["name"]])
    for rule, expected in {"sum": "4", "max": "2", "distinct_values": "2"}.items():
        best = node("best", "surviving_record", "clusters", field_rules=[{"column": "cluster_size", "rule": rule}])
        assert bench.preview(READ, clusters, best).rows.to_pydict()["cluster_size"] == [expected]


CARDS = [
    ["card", "expiry", "holder", "seen", "pivot", "cluster_id"],
    ["", "01/30", "Ada", "2024-01-01", "true", "1"],
    ["11", "02/30", "", "2023-01-01", "false", "1"],
    ["11", "02/30", "", "", "false", "1"],
    ["22", "03/30", "A", "2020-01-01", "false", "1"],
    ["33333333", "", "", "2023-06-01", "false", "1"],
    ["444444", "04/30", "", "2019-01-01", "false", "1"],
]


@pytest.mark.parametrize(
    ("rule", "row"), [("most_complete", 4), ("most_frequent", 2), ("longest", 6), ("newest", 5), ("winner", 1)]
)
def test_a_group_comes_whole_from_one_row(bench, rule, row):
    group = {"columns": CARDS[0][:3], "rule": rule, "date_column": "seen" if rule == "newest" else None}
    out = bench.apply("surviving_record", CARDS, groups=[group])
    assert [out[name][0] or "" for name in CARDS[0][:3]] == CARDS[row][:3]


def test_newest_takes_the_dates_of_the_most_recent_rule(bench):
    out = bench.apply(
        "surviving_record",
        CARDS,
        record_rules=[{"rule": "most_recent", "column": "seen"}],
        field_rules=[{"column": "card", "rule": "newest"}],
    )
    assert (out["card"], out["value_sources"]) == (["33333333"], ["card from 5"])


def test_a_placeholder_of_the_users_own_is_a_gap(bench, choose):
    (bench.folder / "knowledge").mkdir()
    (bench.folder / "knowledge" / "placeholders.csv").write_text("text\nask Oren\n", encoding="utf-8")
    assert choose("first_present", ["ask Oren", "Fernby"])["v"] == "ask Oren"
    assert choose("first_present", ["ask Oren", "Fernby"], knowledge="knowledge")["v"] == "Fernby"


@pytest.mark.parametrize(("is_chosen", "expected"), [(True, "Smiht"), (False, "Smith")])
def test_a_survivor_chosen_in_review_keeps_its_spelling(bench, is_chosen, expected):
    columns = {"v": ["Smiht", "Smith"], "pivot": [True, False], "chosen_survivor": [is_chosen, False]}
    read = reader(parquet(bench, columns | {"cluster_id": [1, 1]}))
    best = node("best", "surviving_record", "read", field_rules=[{"column": "v", "rule": "likeliest_spelling"}])
    assert bench.preview(read, best).rows["v"].to_pylist() == [expected]
