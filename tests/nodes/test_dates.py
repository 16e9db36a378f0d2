import pytest

import dfarchitect
from dfarchitect.engine.executor import Options
from dfarchitect.engine.preview import previews
from tests.workbench import READ, node

FIELDS = [{"column": "day", "definition": "date"}]


def standardized(bench, *days, **settings):
    return bench.apply("standardize", [["day"], *([day] for day in days)], fields=FIELDS, **settings)["day_std"]


def test_one_order_for_each_column(bench):
    assert standardized(bench, "03/04/2021", "25/04/2021") == ["2021-04-03", "2021-04-25"]
    assert standardized(bench, "03/04/2021", "04/25/2021", locale="en_GB") == ["2021-03-04", "2021-04-25"]


@pytest.mark.parametrize(
    ("days", "cause"),
    [
        (["03/04/2021", "05/06/2021"], "fits both orders throughout"),
        (["03/04/2021", "25/04/2021", "04/25/2021"], "mixes 25/04/2021 with 04/25/2021"),
    ],
)
def test_a_column_that_leaves_the_order_open_names_the_cause_and_the_setting(bench, days, cause):
    with pytest.raises(dfarchitect.RunError, match=f"setting 'date_order': The column 'day' {cause}"):
        standardized(bench, *days)
    assert standardized(bench, *days, date_order="dmy")[0] == "2021-04-03"


def test_dates_that_need_no_order(bench):
    days = ["09-Mar-2020", "2020-03-09", "04/04/2021", "soon", ""]
    assert standardized(bench, *days) == ["2020-03-09", "2020-03-09", "2021-04-04", "soon", None]


def test_a_rare_date_in_the_other_order_is_kept_as_it_is(bench):
    assert standardized(bench, *["25/04/2021"] * 30, "04/26/2021", "03/04/2021")[-2:] == ["04/26/2021", "2021-04-03"]


def test_parse_and_match_codes_use_the_columns_order_too(bench):
    rows = [["day"], ["03/04/2021"], ["25/04/2021"], ["3 April 2021"]]
    assert bench.apply("parse", rows, column="day", definition="date")["day_day"] == ["03", "25", "3"]
    one, other, same = bench.apply("match_codes", rows, fields=FIELDS)["day_code"]
    assert one == same != other


def test_each_locale_in_a_column_has_its_own_order(bench):
    rows = [["day", "at"], ["03/04/2021", "GB"], ["25/04/2021", "GB"], ["03/04/2021", "US"], ["04/25/2021", "US"]]
    assert bench.apply("standardize", rows, fields=FIELDS, locale_column="at")["day_std"][::2] == [
        "2021-04-03", "2021-03-04",
    ]  # fmt: skip


def test_a_preview_waits_for_evidence_beyond_the_head(bench):
    bench.table([["day"], *[["03/04/2021"]] * 1100, ["25/04/2021"]])
    plan = bench.plan(READ, node("dates", "standardize", "read", fields=FIELDS))
    [shown] = previews(plan, "dates", None, Options(), sample_first=True)
    assert shown.rows["day_std"][0].as_py() == "2021-04-03"
    assert shown.report.node("dates").details["date_order:day"] == "dmy (en_US)"
