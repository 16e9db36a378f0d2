import pytest

import qkb
from dfarchitect.engine.cache import Cache
from dfarchitect.engine.executor import Options
from tests.workbench import READ, node

ROWS = [
    ["Name", "Address"],
    ["VASK, OREN", "27 Kiln Road"],
    ["Mr. Oren Vask", "27 KILN RD"],
    ["", "29 Kiln Rd"],
    ["n/a", ""],
]
FIELDS = [{"column": "name", "definition": "name"}, {"column": "address", "definition": "address"}]


def test_parse_adds_a_column_for_each_token_in_the_inputs_own_words(bench):
    table = bench.apply("parse", ROWS[:4], column="name", definition="name")
    assert table["Name_family"] == ["VASK", "Vask", None]
    assert table["Name_prefix"] == [None, "Mr.", None]


def test_standardize_leaves_the_originals(bench):
    table = bench.apply("standardize", ROWS, fields=FIELDS)
    assert table["Name_std"][:3] == ["Oren Vask", "Mr. Oren Vask", None]
    assert table["Address_std"] == ["27 KILN RD", "27 KILN RD", "29 KILN RD", None]
    assert table["Address"] == ["27 Kiln Road", "27 KILN RD", "29 Kiln Rd", None]


def test_one_column_can_have_codes_at_two_sensitivities(bench):
    loose = {"column": "address", "definition": "address", "sensitivity": 50, "output": "street"}
    table = bench.apply("match_codes", ROWS, fields=[*FIELDS, loose])
    one, two, *none = table["Name_code"]
    assert (one, none) == (two, [None, None])
    assert one is not None
    assert (len(set(table["Address_code"][:3])), len(set(table["street"][:3]))) == (2, 1)


def test_details_tell_how_sure_a_parse_is(bench):
    rows = [["name"], ["WILLIAM F. GAINES III"], ["Vask"], ["n/a"]]
    table = bench.apply("parse", rows, column="name", definition="name", details=True)
    assert (table["name_pattern"][0], table["name_reason"]) == ("FI?G", [None, "one_word", "placeholder"])
    assert float(table["name_confidence"][0]) > float(table["name_confidence"][1])
    assert table["name_given"] == bench.apply("parse", rows, column="name", definition="name")["name_given"]


def test_a_joint_name_is_split_into_two_people(bench):
    rows = [["name"], ["Oren and Ada Vask"], ["Tova Machado"], [""]]
    table = bench.apply("parse", rows, column="name", definition="name", two_people=True, details=True)
    assert (table["name_given"], table["name_family"]) == (["Oren", "Tova", None], ["Vask", "Machado", None])
    assert (table["name_second_given"], table["name_second_family"]) == (["Ada", None, None], ["Vask", None, None])


def test_the_formal_name_is_a_separate_output_and_addresses_can_be_in_proper_case(bench):
    rows = [["name", "address"], ["BILL VASK", "27 north kiln road"]]
    table = bench.apply("standardize", rows, fields=FIELDS, formal_names=True, address_case="proper")
    assert [table[name] for name in ("name_std", "name_formal", "address_std")] == [
        ["Bill Vask"], ["William Vask"], ["27 N Kiln Rd"],
    ]  # fmt: skip


def test_keys_from_input_columns_and_from_tokens(bench):
    rows = [["name", "zip"], ["Ada Robért", "45402"], ["Al Ng", "n/a"], ["", "n/a"], ["王伟", "1"]]
    table = bench.apply(
        "parse",
        rows,
        column="name",
        definition="name",
        phonetic_keys=[{"column": "NAME_family"}, {"column": "name_family", "method": "metaphone"}],
        key_parts=[{"column": "name_family", "characters": 4}, {"column": "zip", "characters": 2}],
    )
    assert table["name_family_soundex"][:3] == ["R163", "N200", None]
    assert table["name_family_metaphone"][0] == "RBRT"
    assert table["key"] == ["ROBE45", "NG____", None, "王伟__1_"]


def test_codes_from_tokens_equal_those_from_the_whole_value(bench):
    rows = [
        ["whole", "first", "last"],
        ["Bill van der Vask", "William", "van der Vask"],
        ["Mary Johnson", "Mary", "Jonson"],
        ["Vask", "unknown", "Vask"],
    ]
    tokens = [{"token": "given", "column": "first"}, {"token": "family", "column": "last"}]
    whole, parsed = [{"column": "whole", "definition": "name"}], [{"definition": "name", "tokens": tokens}]
    table = bench.apply("match_codes", rows, fields=whole, parsed=parsed)
    assert table["name_code"] == table["whole_code"]
    assert len(set(table["name_code"]) - {None}) == 3


def test_each_row_can_have_its_own_locale(bench):
    rows = [["phone", "country"], ["02079460958", "UK"], ["8055550142", ""], ["8055550142", "Peru"]]
    fields = [{"column": "phone", "definition": "phone"}]
    table = bench.apply("standardize", rows, fields=fields, locale_column="country")
    assert table["phone_std"] == ["020 7946 0958", "(805) 555-0142", "8055550142"]


def test_the_report_gives_the_version_of_the_knowledge_which_own_knowledge_changes(bench):
    bench.table([["city"], ["SLO"], ["San Luis Obispo"]])
    bench.file("mine/aliases.csv", "alias,standard,definitions\nSLO,San Luis Obispo,city\n")

    def coded(**settings):
        codes = node("codes", "match_codes", "read", fields=[{"column": "city", "definition": "city"}], **settings)
        shown = bench.preview(READ, codes, options=Options(cache=Cache()))
        return len(set(shown.rows["city_code"].to_pylist())), shown.report.node("codes").details["knowledge_version"]

    assert coded() == (2, qkb.load("en_US").version)
    distinct, version = coded(knowledge="mine")
    assert (distinct, version != qkb.load("en_US").version) == (1, True)
    bench.file("mine/aliases.csv", "alias,standard,definitions\n")
    assert coded(knowledge="mine")[0] == 2


@pytest.mark.parametrize(
    ("node_type", "settings", "expected"),
    [
        ("parse", {}, "'column': Choose a column, or add label lines"),
        ("parse", {"column": "name"}, "'definition': This setting needs a value"),
        ("parse", {"column": "name", "definition": "city", "two_people": True}, "'two_people'"),
        ("parse", {"column": "name", "definition": "name", "key_parts": [{"column": "name_famly"}]}, "'name_family'?"),
        ("standardize", {"fields": FIELDS[:1], "knowledge": "broken"}, "aliases.csv, line 2"),
        ("standardize", {"fields": FIELDS[:1], "knowledge": "absent"}, "absent does not exist"),
        (
            "match_codes",
            {"parsed": [{"definition": "name", "tokens": [{"token": "city", "column": "name"}]}]},
            "'parsed[1].tokens[1].token': 'name' has no token 'city'",
        ),
    ],
)
def test_settings_that_do_not_fit_are_named(bench, node_type, settings, expected):
    bench.table([["name"], ["Ada"]])
    bench.file("broken/aliases.csv", "alias,standard,definitions\nSLO,San Luis Obispo,citty\n")
    [problem] = bench.problems(READ, node("it", node_type, "read", **settings))
    assert expected in problem
