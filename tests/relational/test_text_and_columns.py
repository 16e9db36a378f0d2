import pyarrow as pa
import pytest

from dfarchitect.errors import SettingError, UserError
from dfarchitect.setup.sample import Sample
from nodes.utilities.select import Select
from tests.relational.tables import column, table, through
from tests.workbench import READ, node

ABC = table("a b:BIGINT c", ("x", "1", "z"))


@pytest.mark.parametrize(
    ("how", "columns", "row"),
    [
        ({"fields": [{"column": "c", "name": "a"}, {"column": "a", "name": "c"}]}, "a c", ("z", "x")),
        ({"fields": [{"column": "b"}], "others": "after", "remove": ["a"]}, "b:BIGINT c", ("1", "z")),
        ({"fields": [{"column": "b", "name": 'n"'}], "others": "in_place"}, 'a n":BIGINT c', ("x", "1", "z")),
        ({"fields": [{"column": "a"}, {"column": "a", "name": "copy"}]}, "a copy", ("x", "x")),
        ({"remove": ["b"]}, "a c", ("x", "z")),
    ],
)
def test_select(how, columns, row):
    result = through("select", ABC, **how)
    assert (result.columns, result.out) == (columns, [row])


def test_select_suggests_every_column():
    suggested = Select.suggest_from([Sample("read", pa.table({"b": ["1"], "a": ["2"]}))])
    assert suggested["fields"] == [{"column": "b"}, {"column": "a"}]


def test_select_refuses_a_clash_and_an_empty_table():
    with pytest.raises(UserError, match="Two columns would be named 'c'"):
        through("select", ABC, fields=[{"column": "a", "name": "C"}], others="after")
    with pytest.raises(SettingError, match="At least one"):
        through("select", ABC, remove=list("abc"))


@pytest.mark.parametrize(
    ("value", "how", "parts"),
    [
        ("a, b, c,d", {}, ("a", "b, c,d")),
        ("a, b, c", {"extra_parts": "first"}, ("a, b", "c")),
        ("a", {"extra_parts": "first"}, ("a", None)),
        (",b", {}, (None, "b")),
        (None, {}, (None, None)),
        (" Ada \xa0van Dyk", {"separator": " "}, ("Ada", "van Dyk")),
        ("a\r\nb", {"separator": "\n", "trim": False}, ("a", "b")),
        ("a .*' b", {"separator": ".*'", "trim": False}, ("a ", " b")),
    ],
)
def test_split_loses_nothing(value, how, parts):
    assert through("split", column("x", value), column="x", into=["p", "q"], **how).out == [(value, *parts)]


def test_concatenate():
    rows = table("a b:BIGINT c", ("x", "1", "z"), (" ", None, "z"), (None, None, None))

    def joined(**more):
        return [row[-1] for row in through("concatenate", rows, columns=list("cba"), **more).out]

    assert joined() == ["z 1 x", "z", None]
    assert joined(separator="'", keep_gaps=True) == ["z'1'x", "z''", None]


@pytest.mark.parametrize(
    ("value", "rule", "expected"),
    [
        ("a.b.c", {"find": ".", "replace_with": r"\1"}, r"a\1b\1c"),
        ("a.b.c", {"find": ".", "which": "first"}, "ab.c"),
        ("ÉTÉ été", {"find": "été", "replace_with": "x", "case": "any"}, "x x"),
        ("cafe\u0301 cafe", {"find": "café", "replace_with": "x"}, "x cafe"),
        ("cafe\u0301 cafe", {"find": "cafe", "replace_with": "x"}, "cafe\u0301 x"),
        ("St Stéphane Sté", {"find": "St", "match": "word", "replace_with": "Saint"}, "Saint Stéphane Sté"),
        ("n/a", {"find": "n/a", "match": "value"}, None),
        ("n/a too", {"find": "n/a", "match": "value"}, "n/a too"),
        ("(555) 01-4]^2", {"find": "^()- ]", "match": "characters"}, "5550142"),
        ("+1 (555)\né", {"find": "+0-9", "match": "other_characters"}, "+1555"),
        ("Zoë, Ñandu\u0301 हिंदी!", {"find": r"[^\w ]", "match": "pattern"}, "Zoë Ñandu\u0301 हिंदी"),
        ("Núñez, José", {"find": r"^(\w+), (\w+)$", "match": "pattern", "replace_with": r"\2 \1"}, "José Núñez"),
        (None, {"find": "^", "match": "pattern", "replace_with": "x"}, None),
    ],
)
def test_replacing(value, rule, expected):
    result = through("scan_and_replace", column("x", value), replacements=[rule])
    assert (result.out, result.details["values_changed"]) == ([(expected,)], value != expected)


def test_spaces_are_tidied_in_every_text_column_and_changes_counted():
    rows = table("a n:BIGINT result_2", (" x \xa0y\t", "1", "z"), (" x \xa0y\t", "2", " "))
    packed = through("scan_and_replace", rows, spaces="pack")
    assert packed.out == [("x y", "1", "z"), ("x y", "2", None)]
    assert packed.details == {"values_changed": 3, "values_changed:a": 2, "values_changed:result_2": 1}
    beside = through("scan_and_replace", rows, spaces="trim", columns=["a"], suffix="_clean")
    assert (beside.columns.split()[-1], beside.out[0]) == ("a_clean", (" x \xa0y\t", "1", "z", "x \xa0y"))
    with pytest.raises(SettingError, match="'n' has the type BIGINT"):
        through("scan_and_replace", rows, spaces="trim", columns=["n"])


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ({"find": "(a"}, "find': This is not a valid pattern: missing )"),
        ({"find": "(a)", "replace_with": r"\2"}, "replace_with': This does not fit"),
        ({"find": "a", "replace_with": r"\g<nobody>"}, "replace_with': This does not fit"),
    ],
)
def test_a_bad_pattern_is_found_before_the_run(bench, rule, problem):
    bench.table([["a", "b"]])
    [found] = bench.problems(READ, node("it", "scan_and_replace", "read", replacements=[rule | {"match": "pattern"}]))
    assert problem in found


def test_a_pattern_that_would_never_end_is_stopped(monkeypatch):
    monkeypatch.setattr("dfarchitect.relational.replacing._SECONDS_FOR_A_VALUE", 0.05)
    with pytest.raises(UserError, match="took more than"):
        through(
            "scan_and_replace", column("x", "a" * 60 + "!"), replacements=[{"find": "(a|aa)+$", "match": "pattern"}]
        )
