import locale
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qkb


@pytest.mark.parametrize("name", qkb.locales())
@pytest.mark.parametrize(
    ("value", "standard"),
    [
        ("09-Mar-2020", "2020-03-09"),
        ("17-DEC-99", "1999-12-17"),
        ("March 3rd, 2021", "2021-03-03"),
        ("1er août 1999", "1999-08-01"),
        ("mar. 9 févr. 2021", "2021-02-09"),
        ("3. März 2021", "2021-03-03"),
        ("3 de enero de 2021", "2021-01-03"),
        ("2021/3/4", "2021-03-04"),
        ("2021年3月4日", "2021-03-04"),
        ("20210304", "2021-03-04"),
        ("25041987", "1987-04-25"),
        ("20210304T140500Z", "2021-03-04T14:05:00Z"),
        ("2021-03-04 00:00:00.000", "2021-03-04"),
        ("4 Mar 2021 12:05 am", "2021-03-04T00:05:00"),
        ("Tue, 09 Mar 2021 14:05:00 -0500", "2021-03-09T14:05:00-05:00"),
        ("09MAR2020:14:05:00", "2020-03-09T14:05:00"),
        ("March 2021", "2021-03"),
        ("1 Jan 39", "2039-01-01"),
        ("1 Jan 40", "1940-01-01"),
    ],
)
def test_standard_form(name, value, standard):
    assert qkb.load(name)["date"].standardize(value) == standard


def test_month_names_do_not_come_from_the_machine(kb, monkeypatch):
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    monkeypatch.setattr(locale, "getlocale", lambda *_: ("fr_FR", "UTF-8"))
    assert kb["date"].standardize("09-May-2020") == kb["date"].standardize("09-mai-2020") == "2020-05-09"


@pytest.mark.parametrize(
    ("name", "standard", "reason"),
    [
        ("en_US", "2021-03-04", None),
        ("en_GB", "2021-04-03", None),
        ("en_CA", "2021-04-03", None),
        ("neutral", "03/04/2021", "ambiguous"),
    ],
)
def test_the_locale_decides_where_both_orders_fit(name, standard, reason):
    dates = qkb.load(name)["date"]
    assert (dates.standardize("03/04/2021"), dates.analyze("03/04/2021").reason) == (standard, reason)


@pytest.mark.parametrize(
    ("value", "evidence"),
    [
        ("25/04/2021", "dmy"),
        ("4-25-21", "mdy"),
        ("03.04.2021 14:05", "either"),
        ("05/05/2021", None),
        ("2021-03-04", None),
        ("3 April 2021", None),
        ("31/31/2021", None),
        (None, None),
    ],
)
def test_order_evidence(kb, value, evidence):
    assert kb["date"].order_evidence(value) == evidence


def test_one_order_for_a_column(kb):
    day_first = kb["date"].in_order("dmy")
    column = ["03/04/2021", "25/04/2021", "2021-04-05", "04/25/2021"]
    assert list(map(day_first.standardize, column)) == ["2021-04-03", "2021-04-25", "2021-04-05", "04/25/2021"]
    assert day_first.analyze("04/25/2021").reason == "wrong_order"
    assert kb["date"].in_order("ymd").standardize("21/03/04") == "2021-03-04"
    assert kb["date"].standardize("03/04/2021") == "2021-03-04"
    with pytest.raises(qkb.KnowledgeError, match="dmy"):
        kb["date"].in_order("ydm")


@pytest.mark.parametrize(
    ("value", "reason"), [("31/02/2021", "invalid_date"), ("2021-03-04 25:00", "invalid_date"), ("soon", "not_a_date")]
)
def test_what_is_no_date_is_kept_and_flagged(kb, value, reason):
    assert (kb["date"].standardize(value), kb["date"].analyze(value).reason) == (value, reason)


def test_codes(kb, count_codes):
    assert count_codes("date", ["2021-03-04", "3/4/2021 14:05", "4 mars 2021"]) == 1
    assert count_codes("date", ["2021-03-04", "2021-04-03", "1921-03-04", "2021-03"]) == 4
    assert count_codes("date", ["2021-03-04", "2021-04-03"], 75) == 1
    assert kb["date"].match_code("1 Jan 1900") is None


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(day=st.dates(date(1901, 1, 1), date(2099, 12, 31)), order=st.sampled_from(["dmy", "mdy", "ymd"]))
def test_any_date_reads_back(kb, day, order):
    parts = {"d": day.day, "m": day.month, "y": day.year}
    dates, text = kb["date"].in_order(order), "/".join(str(parts[part]) for part in order)
    assert dates.standardize(text) == day.isoformat()
    assert kb["date"].match_code(dates.assemble(dates.parse(text))) == dates.match_code(text)
