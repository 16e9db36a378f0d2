import pytest

import dfarchitect
from tests.workbench import READ, node

FIRMS = [["firm"], ["Quillon Tools"], ["QUILLON TOOLS LLC"], ["Quillon Tools "], ["Blue Mill"], ["n/a"], [""]]
CREATE = node("create", "create_scheme", "read", column="firm", definition="organization")


def test_variants_are_grouped_under_the_most_frequent(bench):
    assert bench.apply("create_scheme", FIRMS, column="firm", definition="organization") == {
        "value": ["Quillon Tools", "QUILLON TOOLS LLC"],
        "standard": ["Quillon Tools"] * 2,
        "count": ["2", "1"],
        "group_count": ["3", "3"],
    }
    assert bench.apply("create_scheme", FIRMS, column="firm", definition="organization", list_all=True)["value"][
        2:
    ] == ["Blue Mill"]


def test_words_can_be_grouped_and_the_standard_form_proposed(bench):
    rows = [["job"], ["Head Baker"], ["Baker's boy, BAKER"], ["Baker"]]
    words = bench.apply("create_scheme", rows, column="job", group="words")
    assert dict(zip(words["value"], words["standard"], strict=True))["BAKER"] == "Baker"
    streets = bench.apply(
        "create_scheme", [["a"], ["9 kiln road"]], column="a", definition="address", standard="standard_form"
    )
    assert streets["standard"] == ["9 KILN RD"]


def test_a_written_scheme_can_be_applied_from_its_file_and_from_the_knowledge_folder(bench):
    bench.table(FIRMS)
    bench.run(READ, CREATE, node("write", "text_output", "create", path="mine/schemes/firms.csv"))
    expected = ["Quillon Tools"] * 3 + ["Blue Mill", "n/a", None]
    for source in ({"file": "mine/schemes/firms.csv"}, {"scheme": "firms", "knowledge": "mine"}):
        assert bench.apply("apply_scheme", FIRMS, column="firm", **source)["firm_std"] == expected


def test_a_scheme_applies_to_the_whole_value_or_word_by_word(bench):
    bench.file("s.csv", "My scheme\n\nStandard;VALUE\nManager;mgr\nCafé;caff\n".encode("cp1252"))
    rows = [["job"], ["MGR"], ["Caff mgr."], ["Mgrs"]]
    assert bench.apply("apply_scheme", rows, column="job", file="s.csv")["job_std"] == ["Manager", "Caff mgr.", "Mgrs"]
    by_word = bench.apply("apply_scheme", rows, column="job", file="s.csv", apply_to="each_word")
    assert by_word["job_std"] == ["Manager", "Café Manager.", "Mgrs"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("value,standard\nMgr,Manager\nMGR,Monsignor\n", "two standards"),
        ("value,standrd\nMgr,Manager\n", "no column 'standard'"),
        ("value,standard\nMgr,Manager\na,b,c\n", "s.csv, line 3"),
    ],
)
def test_a_broken_scheme_file_is_a_problem_of_the_job(bench, content, message):
    bench.file("s.csv", content)
    with pytest.raises(dfarchitect.JobError, match=f"setting 'file': .*{message}"):
        bench.apply("apply_scheme", FIRMS, column="firm", file="s.csv")


ROWS = [["word", "field"], ["St", "streets"], ["St", "Saints"], ["Rd", "saints"], ["St", "other"], ["St", ""]]
APPLIED = (["Street", "Saint", "Rd", "St", "St"], ["changed", "changed", "unchanged"] + ["no such scheme"] * 2)


def dynamic(bench, scheme_rows, **settings):
    bench.table(ROWS)
    bench.table(scheme_rows, "scheme.csv")
    apply = node("it", "dynamic_scheme", "read", column="word", **settings)
    apply["inputs"]["scheme"] = "scheme"
    shown = bench.preview(READ, node("scheme", "text_input", path="scheme.csv"), apply)
    assert (shown.report.node("it").rows_in, shown.report.node("it").rows_removed) == (5, 0)
    return shown.rows["word_std"].to_pylist(), shown.rows["word_scheme_status"].to_pylist()


def test_a_scheme_from_the_second_input(bench):
    standards, _ = dynamic(bench, [["from", "to"], ["st", "Street"]], value_column="from", standard_column="to")
    assert standards == ["Street", "Street", "Rd", "Street", "Street"]
    assert set(dynamic(bench, [["value", "standard"]])[1]) == {"unchanged"}


def test_a_column_chooses_among_the_second_inputs_schemes(bench):
    entries = [["name", "value", "standard"], ["streets", "St", "Street"], ["saints", "St", "Saint"]]
    assert dynamic(bench, entries, chosen_by="field", name_column="name") == APPLIED


def test_a_column_chooses_among_the_knowledge_bases_schemes(bench):
    bench.file("mine/schemes/streets.csv", "value,standard\nSt,Street\n")
    bench.file("mine/schemes/saints.csv", "value,standard\nSt,Saint\n")
    table = bench.apply("dynamic_scheme", ROWS, column="word", chosen_by="field", knowledge="mine")
    assert (table["word_std"], table["word_scheme_status"]) == APPLIED
    with pytest.raises(dfarchitect.JobError, match="'chosen_by'"):
        bench.apply("dynamic_scheme", ROWS, column="word")
