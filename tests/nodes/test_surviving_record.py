from itertools import permutations

ROWS = [
    ["name", "phone", "town", "cluster_id"],
    ["Ada Quillon", "n/a", " ", "1"],
    ["A Quillon", "555-0101", "", "1"],
    ["Oren", "", "", ""],
    ["Cy", "", "", ""],
]


def test_the_most_complete_record_survives_and_so_does_a_row_in_no_cluster(bench):
    assert bench.apply("surviving_record", ROWS)["name"] == ["A Quillon", "Oren", "Cy"]


def test_only_the_chosen_columns_count_and_the_longer_values_break_a_tie(bench):
    assert bench.apply("surviving_record", ROWS, columns=["name", "town"])["name"][0] == "Ada Quillon"


def test_all_rows_can_be_kept_and_flagged(bench):
    assert bench.apply("surviving_record", ROWS, keep="all_rows")["survivor"] == [
        "false",
        "true",
        "true",
        "true",
    ]


def test_the_order_of_the_rows_does_not_choose_the_survivor(bench):
    orders = permutations([["Eve", "x"], ["Ada", "x"], ["Ida", "x"]])
    tables = (
        bench.apply("surviving_record", [["name", "group"], *rows], cluster_column="group") for rows in orders
    )
    assert len({tuple(table["name"]) for table in tables}) == 1
