from random import Random

import pytest

from dfarchitect.columns import Column
from dfarchitect.errors import SettingError
from dfarchitect.expressions.compiler import Compiler
from dfarchitect.expressions.conventions import Conventions
from dfarchitect.expressions.functions import FUNCTIONS
from dfarchitect.expressions.mistakes import ExpressionError, offset_named
from dfarchitect.expressions.tokens import KEYWORDS
from nodes.utilities.expression import Expression
from tests.expressions.evaluation import Rejected, computed, mistake, through

MESSAGES = {
    "'é😀' || [Lastname]": "At character 9: There is no column 'Lastname'. Did you mean 'Last name'?",
    "1 +\n  uper(a)": "At line 2, character 3: There is no function 'uper'. Did you mean 'upper'?",
    'a = "Yes"': "put it in single quotes: 'Yes'",
    "a = ‘Y’": "straight single quotes",
    "a = 'O'Neil'": "At character 12: This ' is never closed",
    "[Amount > 1": "At character 1: This [ is never closed",
    "upper(a": "At character 6: This ( is never closed",
    "Amount >": "At character 8: Something must follow >",
    "Last name": "At character 6: name is not expected here",
    "Amount > 1,5": "At character 11: One expression is expected",
    "Order > 1": "write [Order]",
    "a IN ()": "a list of at least one",
    "IF a = 'x'": "This IF has no THEN",
    "CASE WHEN true THEN 1": "This CASE has no END",
    "left(a)": "left is written left(text, count)",
    "a = NULL": "Write IS NULL",
    "a < Amount": "number([a]), date([a]) or text([a])",
    "[Day] > 2021-01-01": "in quotes",
    "a > '03/04/2021'": "with the year first",
    "[Day] > 5": "does not go with",
    "Amount + 'x'": "'x' is not a number",
    "IF Amount + 1 THEN 2": "A condition is needed",
    "regexp_matches(a, '(')": "The pattern cannot be used: missing )",
    "regexp_extract(a, 'x', 2)": "The pattern cannot be used",
    "regexp_matches(a, a)": "must be written out",
    "CAST(a AS INTEGR)": "Did you mean 'INTEGER'?",
    "date_diff('dys', a, a)": "Did you mean 'day'?",
    "format_date(a, 'YYY')": "YYY is not part of a date format",
    "-- nothing": "The expression is empty",
    "current_date": "cannot read the clock",
    "now()": "cannot read the clock",
    "random()": "nothing in it is random",
    "sum(Amount)": "works on one row",
    "row_number() OVER ()": "works on one row",
    "(SELECT 1)": "cannot hold a query",
    "a IN (FROM t)": "works on one row",
    "a FROM 'people.csv'": "no FROM",
    "a WHERE true": "no FROM",
    "a UNION VALUES (1)": "no FROM",
    "1; DROP TABLE t": "not a statement",
    "read_text('people.csv')": "There is no function",
    "getenv('HOME')": "There is no function",
    "current_setting('threads')": "There is no function",
    "*": "cannot be used",
    "COLUMNS('a')": "cannot be used",
    "a COLLATE de": "cannot be used",
    "upper(DISTINCT a)": "cannot be used",
    "__df_row": "There is no column",
    "1" + " " * 10_000: "at most 10,000 characters",
    "(" * 33 + "1" + ")" * 33: "at most 32 deep",
    "1" + " + 1" * 150: "At most 100 operations",
    "a" + " || a" * 201: "200 operations at most",
}


@pytest.mark.parametrize(("expression", "message"), MESSAGES.items(), ids=[text[:30] for text in MESSAGES])
def test_a_mistake_is_explained(expression, message):
    assert message in mistake(expression)


def test_the_place_can_be_read_back():
    expression = "1 +\n  uper(a)"
    assert offset_named(mistake(expression), expression) == expression.index("uper")


@pytest.mark.parametrize(
    "expression",
    [
        "repeat(a, 2000000000)",
        "lpad(a, 2000000000, 'x')",
        "replace(" * 20 + "a" + ", 'x', 'xxxxxxxxxx')" * 20,
        "regexp_replace(" * 20 + "a" + r", '(.*)', '\1\1\1\1\1\1\1\1')" * 20,
        "regexp_replace(" * 20 + "a" + ", '', 'xxxxxxxx', 'g')" * 20,
    ],
    ids=lambda text: text[-12:],
)
def test_a_small_expression_cannot_make_a_huge_text(expression):
    assert computed(expression) == [Rejected("would lengthen a text by more than 1,000 bytes")]


def test_columns_that_double_each_other_stop_growing():
    ports = through(Expression, {"columns": [{"name": "a", "expression": "a || a"}] * 40}, {"a": ["x"]})
    assert "would lengthen" in ports["rejects"][0]["reason"]


def test_a_long_cell_can_still_be_edited():
    assert computed("length(replace(a, 'ab', 'ba') || '!')", a=["ab" * 50_000]) == ["100001"]


def test_expressions_at_the_limits_run():
    assert computed("Amount" + " + Amount" * 98, Amount=["1"]) == ["99"]
    assert computed(" ELSE ".join(f"IF a = {n} THEN {n}" for n in range(150)), a=["149"]) == ["149"]
    assert computed(f"a IN ({', '.join(map(str, range(-500, 1000)))})", a=["999"]) == ["true"]
    nested = "CASE " * 20 + "a" + " WHEN 'x' THEN 'x' WHEN 'y' THEN 'y' WHEN 'z' THEN 'z' END" * 20
    assert computed(nested) == ["x"]


def test_any_text_compiles_or_is_explained():
    random = Random(11)
    pieces = [*KEYWORDS, *"aa(()),,1+-*=<", "'x'", "[a]", "||", "::", "DAY", "INT", "upper", "to_days", "OVER"]
    compiled = 0
    for _ in range(3_000):
        try:
            Compiler([Column("a")], Conventions()).column("b", " ".join(random.choices(pieces, k=random.randint(1, 6))))
            compiled += 1
        except ExpressionError:
            continue
    assert compiled > 30


def test_an_expression_that_passes_validation_never_fails_the_query():
    random = Random(12)
    types = {"i": "BIGINT", "p": "DECIMAL(38,30)", "f": "DOUBLE", "d": "DATE", "s": "TIMESTAMP", "h": "TIME"}
    columns = {
        "a": ["x", "99999999999999999999", "2021-04-25", None],
        "i": ["0", "9223372036854775807", "-9223372036854775808", None],
        "p": ["0", "99999999.5", "-1e-30", None], "f": ["nan", "1e308", "-0.5", None],
        "h": ["0:00", "24:00", "1:00", None],
        "d": ["infinity", "9999-12-31", "0001-01-01", None],
        "s": ["-infinity", "9999-12-31 23:59:59", "2000-01-01", None],
    }  # fmt: skip
    leaves = [*columns, *columns, "NULL", "''", "'day'", "2", "-1.5", "true", "'2021-04-25'", "INTERVAL (i) DAY"]
    signs = ["+", "-", "*", "/", "//", "%", "^", "||", "=", "<", "AND"]

    def drawn(depth):
        if not depth:
            return random.choice(leaves)
        parts = [drawn(random.randrange(depth)) for _ in range(3)]
        call = f"{random.choice([*FUNCTIONS])}({', '.join(parts[: random.randint(1, 3)])})"
        cast = (
            f"CAST({parts[0]} AS {random.choice(['INT', 'DECIMAL(9, 2)', 'DOUBLE', 'DATE', 'TIME', 'TEXT', 'BOOL'])})"
        )
        return random.choice([call, call, call, f"({parts[0]} {random.choice(signs)} {parts[1]})", cast])

    given, ran = [Column(name, types.get(name, "VARCHAR")) for name in columns], 0
    while ran < 50:
        expression = drawn(2)
        try:
            Compiler(given, Conventions()).column("b", expression)
        except ExpressionError:
            continue
        try:
            assert len(computed(expression, types, **columns)) == 4, expression
        except SettingError as error:
            assert error.setting in [("decimal_mark",), ("date_order",)]
        except Exception as error:
            pytest.fail(f"{expression}: {error}")
        ran += 1
