ROWS = [["id", "it's"], ["1", "a"], ["1", ""], ["2", ""], ["3", "B"]]


def test_counts_include_missing_values_and_sum_to_the_rows(bench):
    assert bench.apply("frequency_distribution", ROWS, columns=["it's", "id"]) == {
        "column": ["it's"] * 3 + ["id"] * 3,
        "value": [None, "B", "a", "1", "2", "3"],
        "count": ["2", "1", "1", "2", "1", "1"],
        "percent": ["50", "25", "25", "50", "25", "25"],
    }


def test_top_applies_to_each_column(bench):
    assert bench.apply("frequency_distribution", ROWS, columns=["id", "it's"], top=1)["value"] == ["1", None]
