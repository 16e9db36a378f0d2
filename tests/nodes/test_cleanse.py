import csv
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dfarchitect.cleansing.teaching import teach
from dfarchitect.cleansing.value_decisions import Group, decided
from dfarchitect.domains.reference_tables import read_table
from dfarchitect.engine.executor import Options
from dfarchitect.engine.preview import drill_down
from dfarchitect.errors import RunError
from dfarchitect.memory.decisions import decide, set_undone
from dfarchitect.memory.file import Memory
from dfarchitect.node.ports import Cell
from qkb.domains.draft import DomainDraft
from qkb.domains.model import Composite, Condition, CrossRule, Domain, Replacement, Source, Value
from tests.drilling import assert_counts_drill
from tests.workbench import READ, node

TEAM = Domain(
    "Team",
    values=(
        Value("Tampa Bay Buccaneers"),
        Value("Bucs", "correct", "Tampa Bay Buccaneers"),
        Value("Chicago Bears"),
        Value("Nobody", "invalid"),
    ),
)
STATE = Domain("State", output_format="upper", values=(Value("FL"), Value("IL"), Value("Florida", "correct", "FL")))
AT_HOME = CrossRule(
    "At home",
    (Condition("list", values=("Chicago Bears",), domain="Team"),),
    (Condition("list", values=("IL",), domain="State"),),
)
ROWS = [
    ["id", "team", "state"],
    ["1", "Chicago Bears", "IL"],
    ["2", "Bucs", "FL"],
    ["3", "Bucsaneers", "Florida"],
    ["4", "Leeds Owls", "Florida"],
    ["5", "Nobody", "FL"],
    ["6", "Chicago Baers", "Florida"],
    ["7", "Bucsaneers", ""],
    ["8", "Bears", "FL"],
]
FIELDS = [{"column": "team", "domain": "Team"}, {"column": "state", "domain": "state"}]


class Desk:
    def __init__(self, bench):
        self.bench, self.settings = bench, {"knowledge": "kb", "fields": FIELDS}
        self.memory = Memory(bench.folder / "job.memory.sqlite", "it")
        bench.table(ROWS)
        self.publish(TEAM, STATE, Composite("Club", ("Team", "State"), rules=(AT_HOME,)))

    def publish(self, *domains):
        with DomainDraft(self.bench.folder / "kb") as draft:
            for domain in domains:
                draft.put(domain)
            draft.publish(read_table)

    def nodes(self, **settings):
        return READ, node("it", "cleanse", "read", **self.settings | settings)

    def out(self, port=None, **settings):
        return self.bench.preview(*self.nodes(**settings), port=port).rows.to_pydict()

    def by_id(self, column):
        out = self.out()
        return {
            key: found for key, *found in zip(out["id"], out[f"{column}_Status"], out[f"{column}_Output"], strict=True)
        }

    def report(self, **settings):
        write = node("write", "text_output", "it", path="out.csv")
        return self.bench.run(*self.nodes(**settings), write).nodes[1]

    def row(self, value, status):
        rows = self.bench.preview(*self.nodes(), port="values").rows.to_pylist()
        [row] = [row for row in rows if (row["value"], row["status"]) == (value, status)]
        return row

    def group(self, value, status):
        return Group.of(self.row(value, status))

    def identity(self, value, status, key):
        cell = Cell("values", self.row(value, status), "count")
        rows = drill_down(self.bench.plan(*self.nodes()), "it", cell, Options()).rows.to_pylist()
        [row] = [row for row in rows if row["id"] == key]
        return {name: row[name] for name in ("source_1", "record_1", "fingerprint_1")}

    def decide(self, *decisions):
        return decide(self.memory, "test", decisions)


@pytest.fixture
def desk(bench):
    return Desk(bench)


def test_the_columns_and_statuses(desk):
    out = desk.out()
    information = [
        f"{c}_{w}" for c in ("team", "state") for w in ("Source", "Output", "Reason", "Confidence", "Status")
    ]
    assert list(out) == [*ROWS[0], *information, "Record Status"]
    assert out["team"] == out["team_Source"] == [row[1] for row in ROWS[1:]]
    assert out["team_Output"][1:6] == ["Tampa Bay Buccaneers", "Bucsaneers", "Leeds Owls", "Nobody", "Chicago Bears"]
    assert out["team_Reason"][2] == "Part of 'Tampa Bay Buccaneers'"
    assert " ".join(out["Record Status"][:7]) == "Correct Corrected Suggested New Invalid Invalid Suggested"


def test_counts_drill_down_and_the_report_names_the_published_version(desk):
    summary = desk.out("summary")
    assert (summary["column"], summary["invalid"]) == (["team", "state", "Record Status"], ["1", "1", "2"])
    assert assert_counts_drill(desk.bench.plan(*desk.nodes()), "it") > 20
    with DomainDraft(desk.bench.folder / "kb") as draft:
        draft.put(replace(TEAM, values=(*TEAM.values, Value("Leeds Owls"))))
        draft.save()
    details = desk.report().details
    assert details["published_version"].startswith("1-")
    assert details["statuses:team"] == "1 correct, 2 corrected, 3 suggested, 1 new, 1 invalid"
    desk.publish()
    assert desk.report().details["published_version"].startswith("2-")
    assert desk.by_id("team")["4"][0] == "Correct"


def test_rules_across_fields_need_every_domain_mapped_and_passed(desk):
    assert desk.out()["state_Reason"][5] == "Breaks a rule of Club: At home"
    assert desk.by_id("state")["8"] == ["Correct", "FL"]
    desk.decide(desk.group("Bears", "Suggested").approval())
    assert desk.by_id("state")["8"] == ["Invalid", "FL"]
    assert "Invalid" not in desk.out(fields=FIELDS[1:])["state_Status"]
    assert desk.report(fields=FIELDS[1:]).notes == ["The rules of Club were not applied: no column has Team."]


def test_two_sets_of_columns_are_judged_apart(desk):
    desk.bench.table([["a", "b", "c", "d"], ["Chicago Bears", "IL", "Chicago Bears", "FL"]])
    out = desk.out(fields=[{"column": c, "domain": d} for c, d in zip("abcd", ["Team", "State"] * 2, strict=True)])
    assert (out["b_Status"], out["d_Status"]) == (["Correct"], ["Invalid"])


def test_data_only_keeps_invalid_records_apart_and_never_loses_them(desk):
    out, invalid = desk.out(output="data_only"), desk.out("invalid", output="data_only")
    assert list(out) == ROWS[0]
    assert out["team"][:3] == ["Chicago Bears", "Tampa Bay Buccaneers", "Bucsaneers"]
    assert invalid["team"] == ["Nobody", "Chicago Baers"]
    assert invalid["reason"] == ["team: Marked invalid in the domain", "state: Breaks a rule of Club: At home"]
    with pytest.raises(RunError, match=r"Row 5 of its input.*wire the 'invalid' port"):
        desk.report(output="data_only")
    assert not (desk.bench.folder / "out.csv").exists()


def test_options(desk):
    assert desk.out(standardize=False)["team_Output"][1] == "Bucs"
    assert desk.out(fields=[{**FIELDS[1], "required": True}])["state_Reason"][6] == "A value is required"
    out = desk.out(renames=[{"column": "TEAM_output", "to": "team"}, {"column": "Record Status", "to": "it's"}])
    assert (out["team_2"][1], out["team"][1], out["it's"][1]) == ("Bucs", "Tampa Bay Buccaneers", "Corrected")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"fields": [{"column": "team", "domain": "Teem"}]}, "Did you mean Team"),
        ({"fields": [{"column": "team", "domain": "Club"}]}, "composite domain"),
        ({"fields": [FIELDS[0], FIELDS[0]]}, "already has a domain"),
        ({"renames": [{"column": "id", "to": "x"}]}, "adds no column 'id'"),
        ({"renames": [{"column": "team_Output", "to": "team_status"}]}, "Two columns"),
        ({"knowledge": "absent"}, "absent"),
    ],
)
def test_bad_settings(desk, settings, message):
    [problem] = desk.bench.problems(*desk.nodes(**settings))
    assert message in problem


def test_a_reference_table_is_appended_only_to_what_is_sure(desk):
    desk.bench.table([["Name", "Status"], ["Tampa Bay Buccaneers", "south"], ["Chicago Bears", "north"]], "teams.csv")
    desk.publish(replace(TEAM, source=Source("../teams.csv")))
    assert desk.out()["team_Status_2"] == ["north", "south", None, None, None, "north", None, None]
    desk.decide(desk.group("Bears", "Suggested").approval())
    assert desk.out()["team_Status_2"][7] == "north"
    assert "team_Status_2" not in desk.out(append=False)


def test_two_appended_columns_of_one_name_are_both_given(desk):
    teams = [["Name", "city", "home_city"], ["Chicago Bears", "Chicago", "Lake Forest"]]
    desk.bench.table(teams, "teams.csv")
    desk.publish(replace(TEAM, source=Source("../teams.csv")))
    desk.bench.table([["team", "team_home"], ["Chicago Bears", "Chicago Bears"]])
    out = desk.out(fields=[{"column": column, "domain": "Team"} for column in ("team", "team_home")])
    assert (out["team_home_city"], out["team_home_city_2"]) == (["Lake Forest"], ["Chicago"])


def test_a_column_of_dates_has_one_order(desk):
    desk.publish(Domain("Day", "date", output_format="YYYY-MM-DD"))
    fields = [{"column": "day", "domain": "Day"}]
    desk.bench.table([["day"], ["03/04/2021"], ["25/04/2021"]])
    assert desk.out(fields=fields)["day_Output"] == ["2021-04-03", "2021-04-25"]
    desk.bench.table([["day"], ["03/04/2021"]])
    with pytest.raises(RunError, match="Set the date order of the domain Day"):
        desk.out(fields=fields)


@pytest.mark.parametrize(
    ("value", "status", "answer", "expected"),
    [
        ("Bucsaneers", "Suggested", None, ("Corrected", "Tampa Bay Buccaneers")),
        ("Bucsaneers", "Suggested", False, ("Invalid", "Bucsaneers")),
        ("Bucsaneers", "Suggested", "Bucsaneers", ("Correct", "Bucsaneers")),
        ("Leeds Owls", "New", None, ("Correct", "Leeds Owls")),
        ("Leeds Owls", "New", False, ("Invalid", "Leeds Owls")),
        ("Chicago Baers", "Corrected", False, ("Invalid", "Chicago Baers")),
        ("Nobody", "Invalid", None, ("Correct", "Nobody")),
        ("Nobody", "Invalid", "", ("Corrected", None)),
        ("Chicago Bears", "Correct", "York Foxes", ("Corrected", "York Foxes")),
        (None, "Correct", "FL", ("Corrected", "FL")),
        ("Florida", "Invalid", None, ("Corrected", "FL")),
    ],
)
def test_the_node_makes_of_a_decision_what_the_screen_does(desk, value, status, answer, expected):
    before = desk.group(value, status)
    decision = before.rejection() if answer is False else before.approval(answer)
    action = desk.decide(decision)
    rows = desk.bench.preview(*desk.nodes(), port="values").rows.to_pylist()
    [after] = [Group.of(row) for row in rows if row["decided"]]
    assert after.verdict[:2] == expected
    assert (after.verdict, after.judged, after.count) == (decided(before.judged, decision), before.judged, before.count)
    set_undone(desk.memory, [action], True)
    assert desk.group(value, status) == before


def test_approving_a_value_does_not_waive_a_rule_across_fields(desk):
    desk.decide(desk.group("Florida", "Corrected").approval())
    assert desk.by_id("state")["6"][0] == "Invalid"


def test_a_value_approved_as_it_is_takes_no_later_suggestion(desk):
    desk.decide(desk.group("Leeds Owls", "New").approval())
    desk.publish(replace(TEAM, values=(*TEAM.values, Value("Leeds City Owls"))))
    assert desk.by_id("team")["4"] == ["Correct", "Leeds Owls"]


@pytest.mark.parametrize("key", ["id", None])
def test_a_decision_on_one_record_goes_first_and_outlasts_shuffling(desk, key):
    desk.settings["key"] = key
    group, identity = desk.group("Bucsaneers", "Suggested"), desk.identity("Bucsaneers", "Suggested", "7")
    desk.decide(group.rejection()._replace(**identity), group.approval())
    desk.bench.table([ROWS[0], ["9", "Bucsaneers", ""], *reversed(ROWS[1:])])
    desk.report()
    with (desk.bench.folder / "out.csv").open(encoding="utf-8") as file:
        statuses = {row["id"]: row["team_Status"] for row in csv.DictReader(file)}
    assert [statuses[key] for key in "379"] == ["Corrected", "Invalid", "Corrected"]
    assert assert_counts_drill(desk.bench.plan(*desk.nodes()), "it")


def test_a_decision_reopens_when_its_record_changes(desk):
    desk.settings["key"] = "id"
    desk.decide(
        desk.group("Bucsaneers", "Suggested").approval()._replace(**desk.identity("Bucsaneers", "Suggested", "7"))
    )
    desk.bench.table([ROWS[0], ["7", "Bucsaneers", "IL"]])
    assert desk.by_id("team")["7"][0] == "Suggested"
    assert desk.report().notes == ["Reopened, since the record has changed: 1 decision."]


def test_taught_decisions_hold_without_the_memory(desk):
    suggested, new = desk.group("Bucsaneers", "Suggested"), desk.group("Leeds Owls", "New")
    one_record = new.rejection()._replace(record_1="4")
    decisions = [suggested.approval(), new.approval(), desk.group("Bears", "Suggested").rejection(), one_record]
    with DomainDraft(desk.bench.folder / "kb") as draft:
        assert str(teach(draft, decisions)) == (
            "Added or changed in the draft: 3 values of Team. Left out, as being about particular records: 1 decision."
        )
        assert not teach(draft, decisions).values
        draft.publish()
    found = desk.by_id("team")
    assert [found[key] for key in "348"] == [
        ["Corrected", "Tampa Bay Buccaneers"],
        ["Correct", "Leeds Owls"],
        ["Invalid", "Bears"],
    ]


def test_approving_a_new_value_keeps_its_replaced_words(desk):
    desk.publish(replace(TEAM, replacements=(Replacement("Leeds", "Leeds City"),)))
    desk.decide(desk.group("Leeds Owls", "New").approval())
    assert desk.by_id("team")["4"] == ["Corrected", "Leeds City Owls"]


def test_an_approved_date_is_not_read_again_in_another_order(desk):
    values = (Value("03/04/2021"), Value("03/04/2012", "error", "03/04/2021"))
    desk.publish(Domain("Day", "date", output_format="MM/DD/YYYY", date_order="dmy", values=values))
    desk.settings["fields"] = [{"column": "day", "domain": "Day"}]
    desk.bench.table([["id", "day"], ["1", "03/04/2012"]])
    desk.decide(approval := desk.group("03/04/2012", "Corrected").approval())
    assert desk.by_id("day")["1"] == ["Corrected", "04/03/2021"]
    assert not teach(DomainDraft(desk.bench.folder / "kb"), [approval]).values


def test_columns_may_have_any_name_and_type(desk):
    columns = {
        "value": ["Bucs", "it's"],
        "key": [1, 1],
        'the "t"': [7, 8],
        "status": ["a", "b"],
        "record_1": ["x", "y"],
    }
    pq.write_table(pa.table(columns), desk.bench.folder / "in.parquet")
    desk.publish(Domain("Size", "integer", output_format="00", values=(Value("7"),)))
    fields = [{"column": "value", "domain": "Team"}, {"column": 'the "t"', "domain": "Size"}]
    read = node("read", "parquet_input", path="in.parquet")
    nodes = read, desk.nodes(fields=fields, key="key", output="data_only")[1]
    assert desk.bench.preview(*nodes).rows['the "t"'].to_pylist() == ["07", "08"]
    assert assert_counts_drill(desk.bench.plan(*nodes), "it")
