import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dfarchitect.errors import RunError, SettingError
from tests.relational.tables import column, table, through
from tests.workbench import node

ON_ID = [{"left": "id", "right": "id"}]


def join(left, right, keys=ON_ID, **more):
    return through("join", {"left": left, "right": right}, keys=keys, **more)


def job(bench, left, right, **more):
    bench.file("left.csv", left)
    bench.file("right.csv", right)
    return bench.run(
        *(node(side, "text_input", path=f"{side}.csv", header_row=1) for side in ("left", "right")),
        node("both", "join", keys=ON_ID, **more) | {"inputs": {"left": "left", "right": "right"}},
        node("write", "text_output", "both", path="out.csv"),
    )


def test_both_key_columns_come_out_and_missing_keys_join_nothing(bench):
    report = job(bench, "id,name\n1,Ada\n,Oren\n2,Tova\n", "ID,town\n,Dover\n1,Reno\n").node("both")
    assert (bench.folder / "out.csv").read_text() == "id,name,ID_2,town\n1,Ada,1,Reno\n"
    assert (report.details["left_unmatched"], report.details["right_unmatched"]) == (2, 1)
    assert "Rows without a partner were left out: 2 on the left and 1 on the right." in report.notes


@pytest.mark.parametrize(
    ("left_type", "left", "right_type", "right", "joins"),
    [
        ("BIGINT", "5021", "VARCHAR", "5021", True),
        ("DOUBLE", "5021", "VARCHAR", "5021", True),
        ("DECIMAL(9,2)", "5020", "VARCHAR", "5020", True),
        ("DECIMAL(9,2)", "5020", "VARCHAR", "502", False),
        ("DOUBLE", "12.5", "VARCHAR", "12.50", True),
        ("DOUBLE", "1e16", "VARCHAR", "10000000000000000", True),
        ("DOUBLE", "0.00001", "DECIMAL(9,6)", "0.00001", True),
        ("DOUBLE", "9007199254740992", "BIGINT", "9007199254740993", False),
        ("DOUBLE", "nan", "DOUBLE", "nan", False),
        ("VARCHAR", "00417", "VARCHAR", "417", False),
        ("VARCHAR", "00417", "BIGINT", "417", False),
        ("VARCHAR", "1.0", "VARCHAR", "1", False),
        ("VARCHAR", " ", "VARCHAR", " ", False),
        ("DATE", "2021-04-03", "TIMESTAMP", "2021-04-03", True),
        ("DATE", "2021-04-03", "TIMESTAMP", "2021-04-03 10:00:00", False),
        ("TIMESTAMP", "2021-04-03 10:00:00", "VARCHAR", "2021-04-03T10:00:00", True),
    ],
)
def test_keys_of_any_two_types(left_type, left, right_type, right, joins):
    result = join(column(f"id:{left_type}", left), column(f"id:{right_type}", right))
    assert len(result.out) == joins
    assert result.columns == f"id:{left_type} id_2:{right_type}".replace(":VARCHAR", "")


def test_case_and_spacing_count_unless_ignored():
    tables = column("id", "Blue\xa0 Mill "), column("id", "BLUE MILL")
    assert join(*tables).out == []
    assert join(*tables, ignore_case_and_spacing=True).out == [("Blue\xa0 Mill ", "BLUE MILL")]


def test_a_runaway_join_is_refused_with_its_worst_key(bench):
    rows = "id,n\n" + "none,1\n" * 1500 + "7,1\n"
    with pytest.raises(RunError, match=r"'both'.*2,250,001 rows.*1,000,000.*'none' of id is in 1,500 left rows"):
        job(bench, rows, rows)
    assert not (bench.folder / "out.csv").exists()


def test_the_limit_counts_rows_without_a_partner_too():
    tables = column("id", "a", "a", "b"), column("id", "a", "a")
    assert len(join(*tables, row_limit=4).out) == 4
    with pytest.raises(SettingError, match="5 rows"):
        join(*tables, row_limit=4, kind="left")


keys = st.lists(st.tuples(st.sampled_from([None, "1", "01", "a"]), st.sampled_from([None, "x", "y"])), max_size=8)


@pytest.mark.parametrize("kind", ["inner", "left", "right", "full", "anti"])
@settings(max_examples=12)
@given(keys, keys)
def test_against_brute_force(kind, left_keys, right_keys):
    left, right = ([(*key, str(n)) for n, key in enumerate(side)] for side in (left_keys, right_keys))
    nobody = (None,) * 3

    def partners(row, others):
        return [other for other in others if None not in row and row[:2] == other[:2]]

    every_left = [one + other for one in left for other in partners(one, right) or [nobody]]
    expected = {
        "inner": [one + other for one in left for other in partners(one, right)],
        "left": every_left,
        "right": [one + other for other in right for one in partners(other, left) or [nobody]],
        "full": every_left + [nobody + other for other in right if not partners(other, left)],
        "anti": [one for one in left if not partners(one, right)],
    }
    on = [{"left": "l", "right": "n"}, {"left": "r", "right": "b"}]
    result = join(table("l r n", *left), table("n b a", *right), on, kind=kind)
    assert result.out == expected[kind]
    assert result.details["left_unmatched"] == len(expected["anti"])
