import pytest

import dfarchitect
from tests.matching.matching import groups, match_nodes, matched
from tests.matching.test_cases import crowd

TABLE = """full_name | phone | town:code | branch:id
    Ada Quillon | 937-555-0114 | Dayton | north
    Ada Quillon | 937-555-0114 | Dayten | north
    Ada Quilon | 937-555-0114 | Dayton | south
    Oren Vask | 802-555-0152 | Dayton | south
    Oren Vask | | Dayton | north
    Tova Machado | 208-555-0167 | Dayton | n/a"""


def blocking(*keys, **more):
    return {"keys": [key if isinstance(key, dict) else {"key": key} for key in keys], **more}


def counts(bench, **settings):
    found = matched(bench, TABLE, port="passes", **settings)
    return [(row["keys"], *(int(row[name]) for name in ("pairs", "largest_block", "blocks_split"))) for row in found]


def test_only_pairs_that_some_pass_finds_are_compared(bench):
    assert groups(matched(bench, TABLE)) == [[1, 2, 3], [4, 5]]
    assert groups(matched(bench, TABLE, passes=[blocking("phone")])) == [[1, 2, 3]]
    assert groups(matched(bench, TABLE, passes=[blocking("phone", "BRANCH"), blocking("name")])) == [[1, 2], [4, 5]]


def test_each_pass_is_counted(bench):
    passes = [blocking("town"), blocking({"key": "family name", "characters": 4}, "branch"), blocking()]
    assert counts(bench, passes=passes) == [
        ("town", 10, 5, 0), ("family name (first 4) + branch", 1, 2, 0), ("all pairs", 15, 6, 0),
    ]  # fmt: skip


def test_a_pass_over_unmatched_records_leaves_the_matched_ones_out(bench):
    passes = [blocking("phone", "branch"), blocking("town", records="unmatched")]
    assert groups(matched(bench, TABLE, passes=passes)) == [[1, 2], [4, 5]]


def test_an_oversized_block_is_split_and_reported(bench):
    settings = {"passes": [blocking("town")], "largest_block": 3}
    assert counts(bench, **settings) == [("town", 2, 2, 1)]
    report = bench.run(*match_nodes(bench, TABLE, **settings))
    assert "In pass 1 (town), 1 oversized blocks were split" in report.node("match").notes[0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"largest_block": 3, "oversized_blocks": "refuse"}, r"In pass 1 \(town\), the block 'DAYTON' has 5 records"),
        ({"most_pairs": 9}, r"The passes give 10 pairs, over the limit of 9. Most come from pass 1 \(town\)"),
    ],
)
def test_too_much_is_refused_by_name(bench, settings, message):
    with pytest.raises(dfarchitect.RunError, match=message):
        matched(bench, TABLE, passes=[blocking("town")], **settings)


def test_a_much_repeated_row_fills_no_block(bench):
    table = TABLE + "\nAda Quillon | 937-555-0114 | Dayton | north" * 3000
    found = matched(bench, table, passes=[blocking("phone")], oversized_blocks="refuse")
    assert [len(group) for group in groups(found)] == [3003]


def test_an_unknown_key_is_a_problem_of_the_job(bench):
    with pytest.raises(dfarchitect.JobError, match=r"no key or column 'famly name'\. Did you mean 'family name'"):
        matched(bench, TABLE, passes=[blocking("famly name")])


def test_a_small_file_is_blocked_on_every_cheap_key(bench):
    header, *rows = crowd(700)
    table = [f"{header} | identifier", *(f"{row} | {int(row.split()[0][:-1]) * 7919 + 100003}" for row in rows)]
    keys = {row["keys"] for row in matched(bench, "\n".join(table), port="passes")}
    assert {"identifier", "date"} <= keys and keys & {"address", "street"}
