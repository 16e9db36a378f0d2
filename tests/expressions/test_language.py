import re
from decimal import Decimal
from pathlib import Path
from random import Random

import pytest

from dfarchitect.errors import SettingError
from dfarchitect.expressions.functions import FUNCTIONS
from tests.expressions.evaluation import Rejected, computed, kept

MANUAL = Path(__file__).parents[2] / "docs/expressions.md"


def test_a_filter_on_an_opt_out_keeps_the_empty_cells():
    assert kept("[OptOut] <> 'Y'", OptOut=["Y", "N", None]) == [False, True, True]


@pytest.mark.parametrize(
    "then", ["b = 'OH'", "b <> 'XX'", "NOT b = 'XX'", "length(b) = 2", "b <> ''", "b NOT IN ('X')"]
)
def test_a_rule_fails_where_if_holds_and_then_meets_a_missing_value(then):
    rows = {"a": ["US", "US", "GB", None], "b": ["OH", None, None, None]}
    assert kept(f"IF a = 'US' THEN {then}", **rows) == [True, False, True, True]
    assert computed(f"IF a = 'US' THEN {then}", **rows) == ["true", "false", "true", "true"]


def test_the_truth_table_of_the_manual():
    table = re.findall(r"^\| `(.+?)` \| (true|false) \| (passes|fails) \|$", MANUAL.read_text("utf-8"), re.M)
    assert len(table) > 8
    for condition, alone, after_then in table:
        assert kept(condition, A=[None], B=[None]) == [alone == "true"], condition
        assert kept(f"IF true THEN {condition}", A=[None], B=[None]) == [after_then == "passes"], condition


def test_the_manual_lists_every_function():
    manual = MANUAL.read_text("utf-8")
    assert [one.signature for one in FUNCTIONS.values() if f"`{one.signature}`" not in manual] == []


def test_text_compared_with_a_number_is_a_number():
    values = ["9", "10", "$1,200.50", "(30)", " 11 ", " ", None, "n/a", "7e21"]
    assert kept("[a] >= 10", a=values) == [
        False, True, True, False, True, False, False, Rejected("'n/a' in [a] is not a number"), Rejected("'7e21'"),
    ]  # fmt: skip
    assert kept("a > '9'", a=["10", "8"]) == [True, False]
    assert kept("a = '7'", a=["007", "7", "x"]) == [False, True, False]
    assert kept("a IN (7, 8)", a=["007", "9"]) == [True, False]
    assert kept("a = 12345678901234567891", a=["12345678901234567891", "12345678901234567892"]) == [True, False]
    assert kept("text(a) < b", a=["10"], b=["9"]) == [True]


def test_text_compared_with_a_date_is_a_date():
    days = ["03/04/2021", "25/04/2021", "09-Mar-2020", "2021-04-10 14:00", "soon", "31/02/2021"]
    assert kept("a BETWEEN '2021-04-01' AND '2021-04-10'", a=days) == [
        True, False, False, True, Rejected("'soon' in [a] is not a date"), Rejected("not a real date"),
    ]  # fmt: skip
    assert kept("a > '2021-04-10 13:00'", a=days[:4]) == [False, True, False, True]
    assert kept("date(a) < b", a=["25/04/2021"], b=["04/26/2021"]) == [True]
    assert kept("a < '9:30'", a=["10:00", "9:15 am"]) == [False, True]


def test_a_column_that_leaves_its_reading_open_names_the_setting():
    for condition, cell, setting, choice in [
        ("a > 100", "1,234", "decimal_mark", "point"),
        ("month(a) = 4", "03/04/2021", "date_order", "dmy"),
    ]:
        with pytest.raises(SettingError, match=f"The column 'a' fits both .*{cell}") as raised:
            kept(condition, a=[cell])
        assert raised.value.setting == (setting,)
        assert kept(condition, settings={setting: choice}, a=[cell]) == [True]
    assert kept("number(a, ',') < 2 AND month(date(b, 'mdy')) = 3", a=["1,234"], b=["03/04/2021"]) == [True]


@pytest.mark.parametrize(
    ("condition", "outcome"),
    [
        ("is_number(a) AND a > 1", False),
        ("a > 1 AND b = 'no'", False),
        ("a > 1 OR b = 'yes'", True),
        ("IF b = 'no' THEN a > 1", True),
        ("coalesce(b, a + 1) IS NULL", Rejected("not a number")),
        ("coalesce(1, a + 1) = 1", True),
        ("TRY_CAST(a AS INTEGER) IS NULL", True),
        ("a > 1 AND b = 'yes'", Rejected("not a number")),
        ("NOT a > 1", Rejected("not a number")),
        ("a > 1 OR NOT a > 1", Rejected("not a number")),
        ("a + 1 IS NULL", Rejected("not a number")),
        ("IF a > 1 THEN true", Rejected("not a number")),
    ],
)
def test_a_bad_value_rejects_its_row_only_if_the_answer_depends_on_it(condition, outcome):
    assert kept(condition, a=["x"], b=["yes"]) == [outcome]


ROW = {
    "n": ["19.99"],
    "k": ["3"],
    "t": ["Crème Brûlée"],
    "d": ["25/04/2021"],
    "at": ["2021-04-25 14:05:09"],
    "m": [None],
}
RESULTS = {
    "n * k": "59.97", "round(n * k, 2)": "59.97", "k + 0.1 + 0.2 = 3.3": "true", "0.3 / 0.1": "3", "1 / k * 3": "1",
    "7 // 2": "3", "k % 2": "1", "mod(7, 4)": "3", "2 ^ k": "8", "-n": "-19.99", "1.50 * 2": "3.00", "m + 1": None,
    "round(2.675, 2)": "2.68", "round(5.35 / 2, 2)": "2.68", "round(-2.5)": "-3", "round(1250, -2)": "1300",
    "trunc(n, 1)": "19.9", "floor(-n)": "-20", "ceil(n)": "20", "abs(-2)": "2", "sign(n)": "1", "sqrt(k * 3)": "3",
    "power(k, 2)": "9", "ln(exp(2))": "2", "log10(1000)": "3", "greatest(k, 10, m)": "10", "least(2, 1)": "1",
    "'#' || (k + 1) || m": "#4", "m || m": None, "concat_ws(', ', t, m, '', k)": "Crème Brûlée, 3", "len(t)": "12",
    "upper(strip_accents(t))": "CREME BRULEE", "lower(left(t, k))": "crè", "right(t, 2)": "ée", "reverse('ab')": "ba",
    "substring(t FROM 2 FOR 2)": "rè", "split_part(t, ' ', 2)": "Brûlée", "position('B' IN t)": "7", "trim('  ')": None,
    "rtrim(ltrim('0120', '0'), '0')": "12", "replace(t, 'Crème ', m)": "Brûlée", "translate('abc', 'ab', 'x')": "xc",
    "lpad(k, 3, '0')": "003", "rpad(n, 2, '0')": "19.99", "repeat('ab', k)": "ababab", "levenshtein(t, 'Crème')": "7",
    "left(md5('a'), 6) || left(sha256('a'), 6)": "0cc175ca9781", "jaro_winkler_similarity(t, t)": "1",
    "contains(t, 'me') AND starts_with(t, 'C') AND ends_with(t, 'e')": "true", "is_blank(m)": "true",
    "t LIKE 'Cr_me%'": "true", "t ILIKE '%BRÛ%'": "true", "t NOT LIKE '.%'": "true",
    "'5%' LIKE '5!%' ESCAPE '!'": "true",
    "regexp_matches(t, '^cr', 'i')": "true", "regexp_full_match(k, '\\d')": "true", "nullif(k, 3)": None,
    "regexp_extract(n, '\\.(\\d+)', 1)": "99", "regexp_replace(n, '(9)', '<\\1>', 'g')": "1<9>.<9><9>",
    "date(d) + 7": "2021-05-02", "d + INTERVAL 1 MONTH": "2021-05-25", "date(d) - '2021-04-01'": "24",
    "d - INTERVAL (k) DAY": "2021-04-22", "[at] + INTERVAL '2 hours'": "2021-04-25 16:05:09", "is_date(t)": "false",
    "year(d) || quarter(d) || month(d) || week(d) || day(d) || isodow(d)": "20212416257",
    "extract(year FROM d)": "2021",
    "hour([at]) + minute([at]) + second([at])": "28", "dayname(d) || monthname(d)": "SundayApril",
    "date_diff('year', '2020-12-31', d)": "1", "date_sub('year', '2020-12-31', d)": "0", "last_day(d)": "2021-04-30",
    "date_trunc('month', d)": "2021-04-01", "make_date(2020, k, 9)": "2020-03-09", "time(right([at], 8))": "14:05:09",
    "format_date([at], 'D MMMM YYYY, h:mm AM/PM')": "25 April 2021, 2:05 PM", "timestamp(d)": "2021-04-25 00:00:00",
    "date('20210425', 'YYYYMMDD')": "2021-04-25", "CAST(n AS DECIMAL(10, 3))": "19.990", "k::INT": "3",
    "DATE '2021-04-25' = d": "true", "coalesce(m, 0) + 1": "1", "IF k > 5 THEN k + 1 ELSE 'few'": "few",
    "IF k > 5 THEN 'many'": None, "IF k > 5 THEN 'a' ELSE IF k > 2 THEN 'b' ELSE 'c'": "b", "if(k > 2, 1, 2)": "1",
    "IF (k > 2) THEN IF k > 5 THEN 1 ELSE 2 ELSE 3": "2", "IF k > 2 THEN 1 ELSE 2 END IF + 1": "2",
    "upper(IF k = 3 THEN 'a' ELSE 'b') || 'c'": "Ac", "CASE k WHEN 2 THEN 'two' WHEN 3 THEN 'three' END": "three",
    "CASE WHEN k = 3 THEN IF m IS NULL THEN 1 ELSE 2 ELSE 3 END": "1", "'it''s [k] -- IF' -- note": "it's [k] -- IF",
    "[ K ] /* any case */ || \"k\"": "33", "'#0' || '#subject'": "#0#subject", "m IS NOT DISTINCT FROM m": "true",
    "k / 0": Rejected("the / at character 3 divides by zero"), "5 % (k - 3)": Rejected("divides by zero"),
    "9223372036854775807 + 1": Rejected("too large"), "sqrt(-k)": Rejected("sqrt at character 1 has no result"),
    "make_date(2021, 2, 30)": Rejected("no result"), "CAST(n AS INTEGER)": Rejected("is not a whole number"),
    "date(d) + 99999999999": Rejected("no real date"), "left(t, n)": Rejected("not a whole number"),
    "k * 9007199254740993": Rejected("too many digits"), "[at] + INTERVAL 1 DAY": Rejected("has a time of day"),
    "coalesce([at], DATE '2020-01-01')": Rejected("has a time of day"),
    "[at] + -INTERVAL 1 HOUR": "2021-04-25 13:05:09",
    "greatest(timestamp([at]), '2020-01-01')": "2021-04-25 14:05:09", "n % 0.01": "0",
    "(k + 9007199254740990) % 2": "1",
}  # fmt: skip


@pytest.mark.parametrize(("expression", "result"), RESULTS.items(), ids=list(RESULTS))
def test_results(expression, result):
    assert computed(expression, **ROW) == [result]


def test_typed_columns():
    types = {"a": "DECIMAL(9,2)", "b": "INTEGER", "c": "FLOAT", "d": "TIMESTAMPTZ", "e": "BOOLEAN"}
    row = {"a": ["1.10"], "b": ["2147483647"], "c": ["0.1"], "d": ["2021-04-25 23:30:00+00"], "e": [None]}
    assert computed("a * b + b", types, **row) == ["4509715658.70"]
    assert kept("c = 0.1 AND d = '2021-04-25' AND NOT e AND a = '1.1'", types, **row) == [True]


def test_names_and_texts_stay_names_and_texts():
    columns = {'x"]; DROP': ["1"], "Straße": ["2"], "reason": ["3"], "value": ["25/04/2021"]}
    assert computed("""[x"]]; DROP] || Straße || reason || day([value]) || '''); --'""", **columns) == ["12325'); --"]


def test_sums_and_products_of_text_are_exact():
    random = Random(5)
    a, b = ([Decimal(random.randint(-(10**9), 10**9)).scaleb(-random.randint(0, 2)) for _ in range(300)] for _ in "ab")
    texts = {"a": [f"{n:,f}" for n in a], "b": [f"{n:f}".replace(".", ",") for n in b]}
    found = computed("round(a * b - a + b, 4)", **texts)
    assert [*map(Decimal, found)] == [x * y - x + y for x, y in zip(a, b, strict=True)]
