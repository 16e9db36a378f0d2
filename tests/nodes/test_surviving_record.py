"""Record rules, gaps, sources and overlapping clusters."""

import csv
import io
import random

import pytest

from tests.workbench import READ, node


def rows_of(text):
    return list(csv.reader(io.StringIO("\n".join(line.strip(" ") for line in text.strip().splitlines()))))


@pytest.fixture
def survive(bench):
    return lambda text, **settings: bench.apply("surviving_record", rows_of(text), **settings)


PEOPLE = """name,phone,town,cluster_id
    Ada Quillon,n/a, ,1
    A Quillon,555-0101,,1
    Oren,,,
    Cy,,,"""


def test_without_a_pivot_the_most_complete_record_survives_and_so_does_a_row_in_no_cluster(survive):
    out = survive(PEOPLE)
    assert (out["name"], out["source_row"]) == (["A Quillon", "Oren", "Cy"], ["2", "3", "4"])
    assert out["value_sources"] == [None] * 3


def test_only_the_chosen_columns_count_and_the_longer_values_break_a_tie(survive):
    assert survive(PEOPLE, columns=["name", "town"])["name"][0] == "Ada Quillon"


def test_all_rows_can_be_kept_and_only_the_survivor_changes(survive):
    out = survive(PEOPLE, keep="all_rows", columns=["name"])
    assert out["survivor"] == ["true", "false", "true", "true"]
    assert out["name"] == ["Ada Quillon", "A Quillon", "Oren", "Cy"]
    assert out["value_sources"] == ["phone from 2", None, None, None]


RIVALS = """name,a,b,seen,system,pivot,cluster_id
    lead,,,01/02/2020,shop,TRUE,1
    full,1,2,02/01/2020,shop,false,1
    the longest by a long way,,,25/12/2019,shop,false,1
    new,,,9 Mar 2021,web,false,1
    crm,,,,CRM ,false,1
    fuller,1,2,03/01/2020,shop,false,1"""
TRUST = {"rule": "trusted_source", "column": "system"}
RECENT = {"rule": "most_recent", "column": "seen"}


@pytest.mark.parametrize(
    ("rules", "winner"),
    [
        ([{"rule": "pivot"}], "lead"),
        ([{"rule": "most_complete"}], "fuller"),
        ([{"rule": "longest"}], "the longest by a long way"),
        ([{"rule": "most_complete_and_longest"}, RECENT], "fuller"),
        ([RECENT], "new"),
        ([TRUST | {"source": "crm"}], "crm"),
        ([TRUST | {"source": "erp"}, TRUST | {"source": "web"}], "new"),
        ([TRUST | {"source": "shop"}, RECENT], "lead"),
        ([{"rule": "pivot", "column": "a"}, RECENT], "fuller"),
    ],
)
def test_record_rules(survive, rules, winner):
    assert survive(RIVALS, record_rules=rules)["name"] == [winner]


def test_the_pivot_is_the_default(survive):
    assert survive(RIVALS)["name"] == ["lead"]


def test_the_winner_does_not_borrow_the_date_that_ranks_it(survive):
    assert survive(RIVALS, record_rules=[TRUST | {"source": "crm"}, RECENT])["seen"] == [None]


@pytest.mark.parametrize(
    "header", ["street,city,state,zip", "Address1,Town,County,PostCode", "Straße,Ort,Land,PLZ", "f1,f2,f3,f4"]
)
def test_a_winner_with_no_address_takes_a_whole_one_and_says_so(survive, header):
    out = survive(f"""name,{header},pivot,cluster_id
        Ada Quillon,,Dayton,OH,,true,1
        A Quillon,5 Kiln Rd,Fernby,,44101,false,1
        A Q,,Akron,OH,44301,false,1""")
    assert [out[name] for name in header.split(",")] == [["5 Kiln Rd"], ["Fernby"], [None], ["44101"]]
    assert (out["name"], out["source_row"]) == (["Ada Quillon"], ["1"])
    assert out["value_sources"] == [f"{header.replace(',', ', ')} from 2"]


def test_an_address_is_completed_only_from_a_row_that_agrees_with_it(survive):
    out = survive("""street,city,zip,pivot,cluster_id
        5 Kiln Rd,Fernby,,true,1
        9 Elm St,Dayton,45402,false,1
        5 Kiln Rd,,,true,2
        9 Elm St,Dayton,45402,false,2
        5 KILN RD,Fernby,,false,2""")
    assert (out["city"], out["zip"]) == (["Fernby", "Fernby"], [None, None])
    assert out["value_sources"] == [None, "street, city, zip from 5"]


def test_two_addresses_and_an_email_address_survive_apart(survive):
    out = survive("""BillingStreet,BillingCity,ShipStreet,ShipCity,Email address,pivot,cluster_id
        5 Kiln Rd,,,Akron,,true,1
        9 Elm St,Dayton,2 Dock Ln,Fernby,ada@example.org,false,1""")
    assert out["BillingCity"] == [None]
    assert out["value_sources"] == ["ShipStreet, ShipCity from 2; Email address from 2"]


def test_parsed_parts_and_codes_follow_their_column(survive):
    text = """name,name_middle,name_code,phone,phone_std,pivot,cluster_id
        Ada Quillon,,A,,,true,1
        Ada B Quillon,B,B,5550101,555-0101,false,1"""
    assert (survive(text)["name_middle"], survive(text)["phone_std"]) == ([None], ["555-0101"])
    assert survive(text, field_rules=[{"column": "name", "rule": "longest"}])["name_code"] == ["B"]


def test_gaps_can_be_left(survive):
    assert survive(PEOPLE, columns=["name"], fill_gaps=False)["phone"][0] == "n/a"
    rules = [{"column": "phone", "rule": "winner"}]
    assert survive(PEOPLE, columns=["name"], field_rules=rules)["phone"][0] == "n/a"


def test_each_column_can_name_its_source_by_key(survive):
    text = "id,name,phone,cluster_id\nC7,Ada Quillon,,1\nW2,Ada,555-0101,1\n,Cy,,2"
    out = survive(text, columns=["name"], key_column="id", sources="each_column")
    assert (out["name_from"], out["phone_from"]) == (["C7", "#3"], ["W2", "#3"])
    assert list(survive(text, sources="none")) == ["id", "name", "phone", "cluster_id"]


def test_rows_are_numbered_from_one_whatever_their_lines(bench):
    rows = [["name", "note", "cluster_id"], ["Ada", "two\nlines", "1"], ["Cy", "", "2"], ["Cy Vask", "", "2"]]
    assert bench.apply("surviving_record", rows)["source_row"] == ["1", "3"]


OVERLAPPING = """name,stop,cluster_id,record_id,pivot,score
    Ada,N,1,1,true,100
    Ida,N,1,2,false,90
    Ada,N,2,1,true,95
    Ida,N,2,2,false,80
    Eda,Y,2,3,false,85
    Cy,N,3,4,true,100
    Eda,Y,3,3,false,80"""


def test_a_survivor_of_several_clusters_is_written_once_with_the_values_of_all(survive):
    rules = [{"column": "stop", "rule": "any"}]
    out = survive(OVERLAPPING, field_rules=rules)
    assert (out["name"], out["stop"]) == (["Ada", "Cy"], ["Y", "Y"])
    flags = survive(OVERLAPPING, keep="all_rows")["survivor"]
    assert [n for n, flag in enumerate(flags) if flag == "true"] == [0, 5]


def test_a_record_in_two_pooled_clusters_is_added_once(survive):
    text = OVERLAPPING.replace(",N,", ",1,").replace(",Y,", ",10,")
    assert survive(text, field_rules=[{"column": "stop", "rule": "sum"}])["stop"] == ["12", "11"]


def test_different_records_that_share_an_id_both_survive(survive):
    assert survive("record_id,name,cluster_id\n1,Ada,1\n1,Cy,2")["name"] == ["Ada", "Cy"]


def test_names_like_the_working_columns_and_sql_are_only_names(survive):
    out = survive(
        'source,rank,"it\'s ""x""",value_0,cluster,team,source_row\na,,1,,7,,z\nlonger,2,,3,7,4,y',
        cluster_column="cluster",
        field_rules=[{"column": 'it\'s "x"', "rule": "max"}],
    )
    assert (out["source"], out["source_row_2"]) == (["longer"], ["y"])
    assert out["value_sources"] == ['it\'s "x" from 1']


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_rows_give_the_same_survivors(bench, seed):
    chance = random.Random(seed)
    pools = {
        "name": ["Ada", "Ida", "ADA", ""],
        "street": ["5 Kiln Rd", "9 Elm Way", ""],
        "city": ["Akron", "Derby", "n/a"],
        "spend": ["0.1", "0.20", "lots", ""],
        "tags": ["a", "b", "A", ""],
        "stop": ["Y", "y", "N", ""],
        "group": list("1234567"),
    }
    rows = [[chance.choice(pool) for pool in pools.values()] for _ in range(30)]
    rules = {"name": "most_frequent", "spend": "sum", "tags": "distinct_values", "stop": "any"}

    def survivors():
        chance.shuffle(rows)
        out = bench.apply(
            "surviving_record",
            [list(pools), *rows],
            cluster_column="group",
            field_rules=[{"column": column, "rule": rule} for column, rule in rules.items()],
        )
        return set(zip(*(out[name] for name in pools), strict=True))

    assert survivors() == survivors()


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"record_rules": [{"rule": "most_recent"}]}, "Choose the column of dates"),
        ({"record_rules": [{"rule": "trusted_source", "column": "town"}]}, "Name the source"),
        ({"record_rules": [{"rule": "longest", "column": "town"}]}, "takes no column"),
        ({"field_rules": [{"column": "town", "rule": "newest"}]}, "Choose the column of dates"),
        ({"field_rules": [{"column": "cluster_id", "rule": "max"}]}, "names the clusters"),
        ({"groups": [{"columns": ["town", "name"]}, {"columns": ["TOWN"]}]}, "already has a rule"),
    ],
)
def test_rules_that_do_not_fit_are_refused_before_the_run(bench, settings, problem):
    bench.table(rows_of(PEOPLE))
    [found] = bench.problems(READ, node("it", "surviving_record", "read", **settings))
    assert problem in found


def test_a_table_of_hundreds_of_columns(bench):
    header = [f"answer {n}" for n in range(300)]
    rows = [[*header, "cluster_id"], [*["a", ""] * 150, "1"], [*["", "bb"] * 150, "1"]]
    out = bench.apply("surviving_record", rows)
    assert [out[name][0] for name in header] == ["a", "bb"] * 150


def test_a_table_with_nothing_but_clusters(survive):
    assert survive("cluster_id\n1\n1\n2")["cluster_id"] == ["1", "2"]


def test_one_person_of_a_household_takes_nothing_but_the_address_from_another(survive):
    out = survive(
        """name,email,street,city,pivot,household_id
        Ada Quillon,,,,true,1
        Cy Quillon,cy@example.org,5 Kiln Rd,Fernby,false,1""",
        cluster_column="household_id",
    )
    assert (out["email"], out["street"]) == ([None], ["5 Kiln Rd"])


def test_each_locale_has_its_own_date_order(survive):
    out = survive(
        """name,seen,country,cluster_id
        April,04/03/2021,US,1
        March,05/03/2021,GB,1
        x,12/25/2020,US,
        y,25/12/2020,GB,""",
        record_rules=[RECENT],
        locale_column="country",
    )
    assert out["name"] == ["April", "x", "y"]
