"""Renamed columns that are named through variables, in embedded jobs and in shared policies."""

import pytest

from dfarchitect.job import edits, renaming
from dfarchitect.job.file import load
from dfarchitect.job.plan import make_plan
from tests.job.test_embedding import embed, leave
from tests.job.test_renaming import sort
from tests.workbench import READ, node

ENTER = node("enter", "job_input", columns=["Id"])


@pytest.fixture
def rename(bench):
    def rename(*nodes, to=None, valid=True, **variables):
        path = bench.job(READ, *nodes, variables=variables)
        files = {file: file.read_bytes() for file in bench.folder.rglob("*.*")}
        before = load(path)
        fields = [{"column": old, "name": new} for old, new in (to or {"Name": "Who"}).items()]
        after = edits.set_settings(before, "read", READ["settings"] | {"fields": fields})
        result = renaming.after_edit(before, after, "read", path)
        assert (not make_plan(result.job, path).problems) == valid
        assert files == {file: file.read_bytes() for file in bench.folder.rglob("*.*")}
        return result

    bench.table([["Id", "Name", "City"], ["1", "Oren Vask", "Dover"]])
    return rename


def tidy(source, column):
    return node("tidy", "standardize", source, fields=[{"column": column, "definition": "name"}])


def keep(condition):
    return node("keep", "filter", "read", condition=condition)


def test_a_variable_that_only_names_the_column_changes_and_derived_names_follow(rename):
    nodes = [tidy("read", "${key}"), sort("tidy", "${key}_std"), node("last", "distinct", "sort", columns=["Name_std"])]
    result = rename(*nodes, key="name", other="Name")
    assert result.job.variables == {"key": "Who", "other": "Name"} and not result.left
    assert [one.settings for one in result.job.nodes[1:3]] == [one["settings"] for one in nodes[:2]]
    assert {(one.node, one.after) for one in result.changes} == {
        ("tidy", "Who"),
        ("sort", "Who_std"),
        ("last", "Who_std"),
    }


@pytest.mark.parametrize(
    ("condition", "before", "saved", "after"),
    [
        (
            "[${a}] <> [${b}] AND Name <> '${c}'",
            "Name City Name",
            "[${a}] <> [${b}] AND [A B] <> '${c}'",
            "A B|Town|Name",
        ),
        ("upper(${a}) <> ${b}", "Name City Name", None, "[A B]|Town|Name"),
        ("${a}", "Name<>'Name' City Name", None, "[A B]<>'Name'|City|Name"),
    ],
)
def test_variables_in_an_expression(rename, condition, before, saved, after):
    values = dict(zip("abc", before.split(), strict=True))
    result = rename(keep(condition), to={"Name": "A B", "City": "Town"}, **values)
    assert result.job.node("keep").settings["condition"] == (saved or condition)
    assert "|".join(result.job.variables.values()) == after and not result.left


@pytest.mark.parametrize("other", [node("write", "text_output", "read", path="${key}.csv"), keep("City <> '${key}'")])
def test_a_variable_that_is_used_for_more_stays_and_is_named(rename, other):
    result = rename(sort("read", "${key}"), other, valid=False, key="Name")
    assert result.job.variables == {"key": "Name"} and not result.changes
    assert result.left == (
        ("sort", "Sort columns 1, Column", "Name", "Changing ${key} would change more than this name."),
    )


@pytest.mark.parametrize(
    ("passed", "expected", "outer"),
    [({"by": "Name"}, "Who", "Name"), ({}, "Who", "Name"), ({"by": "${key}"}, "${key}", "Who")],
)
def test_the_value_passed_to_an_embedded_job_changes(bench, rename, passed, expected, outer):
    towns = node("towns", "text_input", path="${file}")
    joined = node("joined", "join", keys=[{"left": "City", "right": "Town"}])
    joined["inputs"] = {"left": "enter", "right": "towns"}
    bench.file("towns.csv", "Town,Size\nDover,1\n")
    nodes = [ENTER, towns, joined, tidy("joined", "${by}"), leave("tidy")]
    bench.job(*nodes, name="parts/inner.dfjob", variables={"by": "Name", "label": "Name"})
    result = rename(embed(file="towns.csv", label="Name", **passed), sort("sub", "Name_std"), key="Name")
    assert [one["value"] for one in result.job.node("sub").settings["variables"]] == ["towns.csv", "Name", expected]
    assert result.job.node("sort").settings == {"keys": [{"column": "Who_std"}]}
    assert result.job.variables == {"key": outer} and not result.left


def test_an_embedded_jobs_own_settings_are_named_at_any_depth(bench, rename):
    bench.job(ENTER, tidy("enter", "Name"), leave("tidy"), name="parts/deep.dfjob")
    bench.job(ENTER, embed("enter", "deep.dfjob"), sort("sub", "Name_std"), leave("sort"), name="parts/inner.dfjob")
    result = rename(embed(), sort("sub", "Name_std"), valid=False)
    assert [(one.node, one.text, one.why) for one in result.left] == [
        ("sub/sort", "Name_std", "It is in parts/inner.dfjob. Change it there."),
        ("sub/sub/tidy", "Name", "It is in parts/deep.dfjob. Change it there."),
    ]
    assert [(one.node, one.after) for one in result.changes] == [("sort", "Who_std")]


def test_jobs_that_embed_each_other_end(bench, rename):
    bench.job(ENTER, embed("enter", "other.dfjob"), leave("sub"), name="parts/inner.dfjob")
    bench.job(ENTER, embed("enter", "inner.dfjob"), leave("sub"), name="parts/other.dfjob")
    assert not rename(embed(), valid=False).changes


def test_a_shared_policy_is_mapped_and_named(bench, rename):
    fields = ", ".join(f'{{ field = "{name}", holds = "text" }}' for name in ("name", "Town", "Id"))
    bench.file("kb/policies/people.toml", f'format = 1\n[[rules]]\nname = "Same"\nfields = [{fields}]')
    mapping = [{"field": "Town", "column": "City"}]
    match = node("match", "matching_policy", "read", knowledge="kb", policy="people", mapping=mapping)
    result = rename(match, sort("match", "Name"), to={"Name": "Who", "City": "Place"})
    expected = [{"field": "Town", "column": "Place"}, {"field": "name", "column": "Who"}]
    assert result.job.node("match").settings["mapping"] == expected
    assert [(one.node, one.text) for one in result.left] == [("match", "name")]
    assert "kb/policies/people.toml" in result.left[0].why
