from collections import defaultdict
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dfarchitect.errors import RunError, SettingError, UserError
from tests.relational.tables import column, table, through
from tests.workbench import READ, node


def measures(*functions, of="x"):
    return [{"function": function, "column": of} for function in functions]


def total(header, *values, function="sum", **more):
    return through("aggregate", column(header, *values), measures=measures(function), **more)


@pytest.mark.parametrize(
    ("header", "values", "expected", "kind"),
    [
        ("x", ["$1,200.50", " (0.25) ", "3", None, " "], "1203.25", ""),
        ("x", ["1.200,5", "0,25"], "1200.75", ""),
        ("x", ["9007199254740993", "1"], "9007199254740994", ""),
        ("x", ["123456789012345678901234.5", "1.2E+03", "5e-02"], "123456789012345678902434.55", ""),
        ("x", [None], None, ""),
        ("x:DOUBLE", ["0.1", "0.2"], "0.3", ":DOUBLE"),
        ("x:DOUBLE", ["1e300", "1e300"], "2e+300", ":DOUBLE"),
        ("x:DOUBLE", ["1e-30", "1e-30"], "2e-30", ":DOUBLE"),
        ("x:BIGINT", [str(2**63 - 1), "1"], str(2**63), ":DECIMAL(38,0)"),
        ("x:DECIMAL(5,2)", ["999.99", "0.01"], "1000.00", ":DECIMAL(38,2)"),
    ],
)
def test_sums_are_exact(header, values, expected, kind):
    result = total(header, *values)
    assert (result.out, result.columns, result.rejects) == ([(expected,)], f"x_sum{kind}", [])


def test_means_and_rounding():
    assert total("x", "0.1", "0.1", "0.1", None, function="mean").out == [("0.1",)]
    assert total("x", "1.00", "1.01", function="mean", decimals=2).out == [("1.01",)]
    assert total("x", "1,234", decimal_mark="comma", decimals=1).out == [("1.2",)]


def test_what_is_no_number_is_rejected_and_counts_nowhere():
    rows = column("x", "5", "n/a", "7e21", "0." + "1" * 30)
    result = through("aggregate", rows, measures=[{}, *measures("sum")])
    assert result.out == [("1", "5")]
    assert [reason for _, reason in result.rejects][:2] == [
        "'n/a' in 'x' is not a number",
        "'7e21' in 'x' is not a number",
    ]
    assert result.rejects[2][1].endswith("has too many digits to add")


def test_unwired_rejects_fail_the_run(bench):
    bench.table([["x", "y"], ["1", "a"], ["soon", "b"]])
    with pytest.raises(RunError, match=r"Row 2 of its input .* was rejected: 'soon' in 'x' is not a number"):
        bench.run(READ, node("total", "aggregate", "read", measures=measures("sum")))


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("x", ["9", "$50", "1,000.00"]),
        ("x", ["25/12/2020", "3 Jan 2021", "01/02/2021"]),
        ("x", ["ada", "Émile", "Zoe"]),
        ("x:DATE", ["2020-12-25", "2021-01-03", "2021-02-01"]),
    ],
)
def test_extremes_are_given_as_written(header, values):
    result = through("aggregate", column(header, None, *reversed(values)), measures=measures("min", "max"))
    assert result.out == [(values[0], values[-1])]


def test_no_rows_give_one_row_of_totals_or_no_groups():
    assert through("aggregate", table("x"), measures=[{}, *measures("sum")]).out == [("0", None)]
    assert through("aggregate", table("x"), group_by=["x"]).out == []


def test_a_measure_may_take_the_name_of_the_column_that_it_reads():
    named = [{"function": "max", "column": "x", "name": "x"}, *measures("count")]
    assert through("aggregate", table("g x", ("a", "1"), ("a", "2")), group_by=["g"], measures=named).out == [
        ("a", "2", "2")
    ]


def test_currencies_are_not_added_to_each_other():
    rows = table("g x", ("a", "$1"), ("a", "2"), ("b", "4 €"))
    assert through("aggregate", rows, group_by=["g"], measures=measures("sum")).out == [("a", "3"), ("b", "4")]
    with pytest.raises(UserError, match=r"'x' has amounts in \$ and €"):
        through("aggregate", rows, measures=measures("mean"))


def test_dates_cannot_be_added():
    with pytest.raises(SettingError, match="DATE cannot be added"):
        total("x:DATE")


cents = st.none() | st.integers(-(10**19), 10**19) | st.integers(0, 2)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from([None, "a", "B", "9", "10"]), cents), max_size=14), st.randoms())
def test_against_brute_force_in_any_order(rows, random):
    groups = defaultdict(list)
    for group, amount in rows:
        groups[group].append(None if amount is None else Decimal(amount).scaleb(-2))
    written = [(group, None if x is None else f"{x:,}") for group, values in groups.items() for x in values]
    wanted = measures("count", "count_missing", "count_distinct", "sum", "mean", "min", "max", "list", "list_distinct")
    how = {"group_by": ["g"], "measures": wanted, "list_separator": "|"}
    result = through("aggregate", table("g x", *written), **how).out
    assert [row[0] for row in result] == [group for group in ("9", "10", "a", "B", None) if group in groups]
    for group, count, missing, distinct, added, mean, least, most, listed, listed_once in result:
        values = [x for x in groups[group] if x is not None]
        assert (int(count), int(missing), int(distinct)) == (len(values), groups[group].count(None), len({*values}))
        if not values:
            assert {added, mean, least, most, listed, listed_once} == {None}
            continue
        assert (added, least, most) == (str(sum(values)), f"{min(values):,}", f"{max(values):,}")
        assert float(mean) == pytest.approx(float(sum(values) / len(values)), rel=1e-14)
        assert listed.split("|") == sorted(f"{x:,}" for x in values)
        assert listed_once.split("|") == sorted({f"{x:,}" for x in values})
    random.shuffle(written)
    assert through("aggregate", table("g x", *written), **how).out == result
