from decimal import Decimal
from random import Random

import pytest

from dfarchitect.errors import SettingError
from nodes.utilities.convert_type import ConvertType
from tests.expressions.evaluation import Rejected, converted, through


def check(to, cases, **settings):
    assert dict(zip(cases, converted(to, list(cases), **settings), strict=True)) == cases


def test_integers_are_exact():
    check("integer", {
        "00417": "417", "1,234,567": "1234567", "12.00": "12", "(5)": "-5", "4-": "-4", "1.5E+03": "1500", " ": None,
        "9223372036854775807": "9223372036854775807", "9223372036854775808": Rejected("too large for a whole number"),
        "12.5": Rejected("'12.5' in [a] is not a whole number"), "7e21": Rejected("not a number"), None: None,
        "1,23": Rejected("does not fit the column's decimal point"), "12€50": Rejected("not a number"),
        "0x1F": Rejected("not a number"),
    }, decimal_mark="point")  # fmt: skip


def test_decimals_take_the_columns_mark():
    check("decimal", {"1.234,50 €": "1234.50", "1.234": "1234.00", "0,125": Rejected("more than 2 decimal places")})
    check("decimal", {"$1,234": "1234.0", "1'000.5": "1000.5", "1 000": "1000.0"}, places=1)
    check("decimal", {"1.5": "1.50", "2,5": "2.50"})


def test_rounding_only_when_asked():
    check("decimal", {"2.675": "2.68", "-2.665": "-2.67", "0.5": "0.50"}, inexact="round")
    check("integer", {"2.5": "3", "-2.5": "-3", "1" + "0" * 30: Rejected("too large")}, inexact="round")
    check("float", {"0.1": "0.1", "12345678901234567891": Rejected("more digits"), "1E-07": "1e-07"})
    check("integer", {"2.0": "2", "2.5": Rejected("not a whole"), "nan": Rejected("not a number")}, source="DOUBLE")
    check("date", {"2021-04-25 14:05": Rejected("has a time of day"), "25/04/2021 00:00": "2021-04-25"})
    check("date", {"2021-04-25 14:05": "2021-04-25"}, inexact="round")


def test_a_decimal_is_the_written_number_or_rejected():
    random = Random(3)
    numbers = [
        Decimal(f"{random.randint(-(10 ** random.randint(1, 40)), 10**9)}E{random.randint(-9, 3)}") for _ in range(600)
    ]
    texts = [format(number, random.choice([",f", "f", "E"])) for number in numbers]
    for number, found in zip(numbers, converted("decimal", texts, places=4, decimal_mark="point"), strict=True):
        fits = number.copy_abs() < 10**34 and 10**4 % number.as_integer_ratio()[1] == 0
        assert Decimal(found) == number if fits else isinstance(found, Rejected), (number, found)


@pytest.mark.parametrize(
    ("to", "values", "cause", "setting"),
    [
        ("decimal", ["1,234", "12"], "fits both marks throughout, so the mark in 1,234", "decimal_mark"),
        ("decimal", ["1,234", "1.5", "2,5"], "mixes 1.5 with 2,5", "decimal_mark"),
        ("date", ["03/04/2021", "05/06/2021"], "fits both orders throughout", "date_order"),
        ("date", ["03/04/2021", "25/04/2021", "04/25/2021"], "mixes 25/04/2021 with 04/25/2021", "date_order"),
    ],
)
def test_an_open_column_is_an_error_that_names_the_cause_and_the_setting(to, values, cause, setting):
    with pytest.raises(SettingError, match=f"The column 'a' {cause}") as raised:
        converted(to, values)
    assert raised.value.setting == ("fields", 0, setting)


def test_dates_have_one_order_per_column(monkeypatch):
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    check("date", {
        "03/04/2021": "2021-04-03", "25/04/2021": "2021-04-25", "09-Mar-2020": "2020-03-09", "20210425": "2021-04-25",
        "1er février 2020": "2020-02-01", "31/12/9999": "9999-12-31", "01/01/1900": "1900-01-01",
        "n/a": Rejected("not a date"),
        "2021-02-30": Rejected("not a real date"), "March 2020": Rejected("not a whole date"),
        "0000-00-00": Rejected("date"),
        "25/04/2021 or so": Rejected("not a date"),
    })  # fmt: skip
    check("date", {"03/04/21": "2021-03-04", "25/04/2021": Rejected("column's order")}, date_order="mdy")


def test_formats():
    cases = {"03.04.21": "2021-04-03", "03.04.55": "1955-04-03", "2021-04-03": Rejected("fit the format DD.MM.YY")}
    check("date", cases, format="DD.MM.YY")
    check("date", {"3/4/2021": "2021-03-04", "3/4/21": Rejected("fit the format")}, format="mm/dd/yyyy")
    check("timestamp", {"20210425 1405": "2021-04-25 14:05:00"}, format="YYYYMMDD hhmm")
    check("text", {"2021-04-05": "5 Apr 2021"}, source="DATE", format="D MMM YYYY")
    check("text", {"14:05": "14h05"}, source="TIME", format='hh"h"mm')
    check("text", {"1234.5": "1234,50"}, source="DOUBLE", places=2, decimal_mark="comma")
    check("text", {"5021": "5021", "0.5": "0.5"}, source="DOUBLE")


def test_times_and_truth():
    check("time", {"14:05": "14:05:00", "2:05 p.m.": "14:05:00", "12 AM": "00:00:00", "25:00": Rejected("not a time")})
    check("timestamp", {
        "25 April 2021 2:05 pm": "2021-04-25 14:05:00", "2021-04-25T01:00:00+02:00": "2021-04-24 23:00:00",
        "2021-04-25 01:00:00.1234567": Rejected("six decimals"),
    })  # fmt: skip
    check("boolean", {"Y": "true", " no ": "false", "1": "true", "FALSE": "false", "maybe": Rejected("neither")})


def test_a_rejected_row_keeps_all_its_columns_as_they_were():
    fields = [{"column": "a", "to": "integer"}, {"column": "b", "to": "date", "name": "day"}]
    ports = through(
        ConvertType, {"fields": fields}, {"a": ["01", "02"], "b": ["9 May 2020", "x"], "reason": ["p", "q"]}
    )
    assert ports["out"] == {0: {"a": "1", "b": "9 May 2020", "reason": "p", "day": "2020-05-09"}}
    assert ports["rejects"] == {1: {"a": "02", "b": "x", "reason_2": "q", "reason": "'x' in [b] is not a date"}}


@pytest.mark.parametrize(
    ("to", "settings", "message"),
    [
        ("integer", {"source": "DATE"}, "cannot be turned into a whole number"),
        ("integer", {"places": 2}, "Places are for a decimal"),
        ("decimal", {"format": "YYYY"}, "A format is for"),
        ("date", {"format": "MM/YYYY"}, "has no day"),
    ],
)
def test_settings_that_do_not_fit(to, settings, message):
    with pytest.raises(SettingError, match=message):
        converted(to, [None], **settings)
