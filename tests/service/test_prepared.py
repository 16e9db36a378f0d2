import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dfarchitect.engine.control import CancelledError
from dfarchitect.errors import JobError, RunError
from dfarchitect.service.limits import Limits, RefusalError
from tests.service.serving import EXAMPLES, REQUEST, TIDY, answer, prepared
from tests.workbench import Workbench, node

TOWNS = node("towns", "table_input", rows=[["Town", "County"], ["Fernby", "Alder"]])
WRITE = node("write", "text_output", "answer.trial", path="out.csv")


def lookup(source, reference="towns"):
    found = node("look", "lookup", keys=[{"column": "Town", "reference": "Town"}], not_found="reject")
    return found | {"inputs": {"in": source, "reference": reference}}


def chain(*steps):
    """`Name_std` and `reason` are there to be displaced."""
    columns = ["Name", "Street", "ZIP", "Phone", "Name_std", "reason"]
    nodes = [node("0", "service_input", rows=[columns], required=["Name"])]
    nodes += [node(str(n + 1), kind, str(n), **chosen) for n, (kind, chosen) in enumerate(steps)]
    return *nodes, answer(str(len(steps)))


NAME = [{"column": "Name", "definition": "name"}]
ADDRESS = {"address": "Street", "postal_code": "ZIP", "directory": str(EXAMPLES / "data/town/streets.csv")}
STANDARDIZE = ("standardize", {"fields": NAME, "details": True, "phonetic_keys": [{"column": "Name_std"}]})
CHAINS = {
    "cleanse": chain(STANDARDIZE, ("parse", NAME[0]), ("verify_phone", {"column": "Phone"})),
    "verify": chain(
        ("verify_address", ADDRESS | {"placement": "in_place"}),
        ("zip_lookup", {"column": "ZIP"}),
        ("select", {"fields": [{"column": "zip", "name": "Code"}], "others": "after"}),
    ),
    "partly": chain(STANDARDIZE, ("filter", {"condition": "[ZIP] > 100"})),
}
KNOWN = [
    ["QUILLON, ADA", "dr bob vask jr", "n/a", " \t", "Zoë O'Neil"],
    ["120 main street", "233 Harbor Veiw Rd", "9 Nowhere Lane", "PO Box 7"],
    ["05997", "5997", "45402", "12"],
    ["802.555.0141", "555-01", "+44 20 7946 0000"],
    ["x"],
    ["y"],
]
ROWS = st.lists(st.tuples(*(st.sampled_from([*k, None]) | st.text(min_size=1, max_size=12) for k in KNOWN)), max_size=8)


@pytest.mark.parametrize("name", CHAINS)
def test_lists_give_the_same_answers_as_the_engine(tmp_path, name):
    path = Workbench(tmp_path).job(*CHAINS[name])
    with prepared(path) as quick, prepared(path, fuse=False) as general:
        assert (quick.is_fused, general.is_fused) == (name != "partly", False)

        @settings(max_examples=12)
        @given(ROWS)
        def check(rows):
            one, other = (json.dumps([x.records, x.rejected]) for x in (quick.answer(rows), general.answer(rows)))
            assert one == other

        check()
        check.hypothesis.inner_test([[values[n % len(values)] for values in KNOWN] for n in range(120)] + [[None] * 6])


def test_rejected_records_come_back_with_their_place_and_reason(bench):
    keep = node("keep", "filter", "look", condition="[Name] <> 'bob'")
    ends = answer("keep", columns=["County"]), answer("keep.dropped", holds="rejected", reason="no Bobs")
    with prepared(bench.job(REQUEST, TIDY, TOWNS, lookup("tidy"), keep, *ends)) as job:
        found = job.answer([["bob", "Fernby"], ["ada", "Fernby"], [" ", "Fernby"], ["eve", "Oz"]])
    assert found.records == [{"County": "Alder"}]
    assert [(one["index"], one["record"]["Name"]) for one in found.rejected] == [(0, "bob"), (2, " "), (3, "eve")]
    assert [one["reason"] for one in found.rejected[:2]] == ["no Bobs", "'Name' needs a value"]
    assert "reference" in found.rejected[2]["reason"]


def test_no_place_is_claimed_after_a_sort(bench):
    order = node("order", "sort", "request", keys=[{"column": "Name"}])
    with prepared(bench.job(REQUEST, order, TOWNS, lookup("order"), answer("look"))) as job:
        assert [one["index"] for one in job.answer([["zed", "Oz"], ["ada", "Fernby"]]).rejected] == [None]


def test_types_that_json_lacks_come_as_text(bench):
    request = node("request", "service_input", rows=[["a", "b", "c"]])
    fields = [{"column": c, "to": to} for c, to in zip("abc", ("integer", "decimal", "date"), strict=True)]
    with prepared(bench.job(request, node("to", "convert_type", "request", fields=fields), answer("to"))) as job:
        found = job.answer([["7", "0.5", "2020-01-31"], ["seven", None, None]])
    assert found.records == [{"a": 7, "b": "0.50", "c": "2020-01-31"}]
    assert [one["index"] for one in found.rejected] == [1]


def test_a_reference_is_read_once_and_nothing_is_kept_or_written(bench, private_home):
    towns = bench.table([["Town", "County"], ["Fernby", "Alder"]])
    path = bench.job(REQUEST, node("towns", "text_input", path="in.csv"), lookup("request"), answer("look"), WRITE)
    with prepared(path) as job:
        towns.unlink()
        job.answer([])
        tables = job._steps.collect("SELECT table_name FROM duckdb_tables() ORDER BY 1")
        assert job.answer([["ada", "Fernby"]]).records == [{"Name": "ada", "Town": "Fernby", "County": "Alder"}]
        assert job._steps.collect("SELECT table_name FROM duckdb_tables() ORDER BY 1") == tables
        assert job._steps.collect("SELECT current_setting('temp_directory')")[0].to_pylist() == [""]
        assert job.part.left_out == ["write"]
    assert [*bench.folder.iterdir(), *private_home.iterdir()] == [path]


def test_one_request_does_not_settle_the_date_order_of_the_next(bench):
    dates = node("dates", "standardize", "request", fields=[{"column": "Town", "definition": "date"}])
    with prepared(bench.job(REQUEST, dates, answer("dates"))) as job:
        for hint, day in (("25/12/2020", "2021-04-03"), ("12/25/2020", "2021-03-04")):
            assert job.answer([["a", "03/04/2021"], ["b", hint]]).records[0]["Town_std"] == day
        with pytest.raises(RunError):
            job.answer([["a", "03/04/2021"]])


def test_an_embedded_job_is_served(bench):
    inner = node("request", "job_input", columns=["Name"]), TIDY, node("back", "job_output", "tidy")
    bench.job(*inner, name="inner.dfjob")
    with prepared(bench.job(REQUEST, node("it", "embedded_job", "request", path="inner.dfjob"), answer("it"))) as job:
        assert job.answer([["VASK, OREN", None]]).records[0]["Name_std"] == "Oren Vask"


@pytest.mark.parametrize("fuse", [True, False])
def test_work_stops_at_the_deadline_and_the_next_request_is_answered(bench, fuse):
    with prepared(bench.job(REQUEST, TIDY, answer("tidy")), fuse=fuse) as job:
        with pytest.raises((CancelledError, RunError)):
            job.answer([["ada", None]], time.monotonic() - 1)
        assert job.answer([["ada", None]]).records[0]["Name_std"] == "Ada"


def test_an_answer_has_a_limit_too(bench):
    with prepared(bench.job(REQUEST, answer("request")), Limits(answer_rows=1), fuse=False) as job:
        with pytest.raises(RefusalError) as refusal:
            job.answer([["a", None], ["b", None]])
        assert refusal.value.status == 413


def matching(*sources, **chosen):
    found = node("match", "probabilistic_match", fields=[{"column": "Town", "holds": "city"}], **chosen)
    return found | {"inputs": {"in": list(sources)}}


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ([TOWNS, answer("towns")], "needs one Service Input"),
        ([REQUEST, TIDY], "needs a Service Output"),
        ([REQUEST, answer("request", holds="rejected")], "one Service Output for the records"),
        ([REQUEST, TOWNS, answer("towns")], "does not lead here"),
        ([REQUEST, matching("request", keep_ids=True), answer("match")], "keeps ids"),
        ([REQUEST, matching("request", save_model="m.json"), answer("match")], "writes to a file"),
        ([REQUEST, node("watch", "monitor", "request", rules=[{"condition": "1 = 1"}]), answer("watch")], "alerts"),
        ([REQUEST, TOWNS, matching("request", "towns"), answer("match")], "use Find on File"),
    ],
)
def test_a_job_that_cannot_be_served_is_refused(bench, nodes, message):
    with pytest.raises(JobError, match=message):
        prepared(bench.job(*nodes))


def test_a_run_takes_the_samples_or_the_trial_rows_and_serving_neither(bench):
    bench.run(REQUEST, TIDY, answer("tidy"), WRITE)
    assert (bench.folder / "out.csv").read_text().splitlines()[1:] == ["ada quillon,Fernby,Ada Quillon"]
    file = bench.table([["TOWN", "Other", "name"], ["Oz", "x", "eve"]])
    nodes = node("read", "text_input", path="in.csv"), REQUEST | {"inputs": {"trial": "read"}}, answer("request")
    assert bench.preview(*nodes).rows.to_pylist() == [{"Name": "eve", "Town": "Oz"}]
    bench.table([["Name", "Twon"], ["eve", "Oz"]])
    assert "There is no column 'Town' on 'trial'" in bench.problems(*nodes)[0]
    file.unlink()
    with prepared(bench.job(*nodes)) as job:
        assert job.answer([["ada", None]]).records == [{"Name": "ada", "Town": None}]
