"""Each row carries its own name through a node, which shows whether the twin found by ids is the true one."""

import pytest

from dfarchitect.browsing.inputs import input_rows, origins_of
from dfarchitect.browsing.kept_rows import KeptRows
from dfarchitect.browsing.selection import Selection
from dfarchitect.browsing.view import View
from dfarchitect.engine.cache import Cache
from dfarchitect.engine.executor import Options
from dfarchitect.engine.keeping import Keeping
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.preview import previews
from dfarchitect.engine.table import ROW
from dfarchitect.job.model import Job
from dfarchitect.job.plan import make_plan
from tests.workbench import node

FILES = {
    "a": "a,Name,Phone\na1,Oren Vask,3\n\na2,Ada Quillon,\na3,Oren Vask,10\na4,Ilse Brandt,3\na5,Tove Marsh,10\n",
    "b": "b,Name,Phone\nb1,Ugo Pell,7\nb2,Ilse Brandt,3\nb3,Oren Vask,3\n",
}
BOTH, SIDES = {"in": "a", "reference": "b"}, {"left": "a", "right": "b"}
KEYS = [{"left": "Phone", "right": "Phone"}]
RULES = [
    {"name": name, "fields": [{"column": name, "holds": "text", "agreement": "exact"}]} for name in ("Name", "Phone")
]
FIELDS = [{"column": "Name", "holds": "full_name"}]
# Its ids tell the source, so a match after it numbers the rows afresh.
MATCHED = node("ab", "matching_policy", rules=RULES) | {"inputs": {"in": ["b", "a"]}}


@pytest.fixture
def keep(tmp_path):
    def keep(kind, inputs, settings, port="out"):
        nodes = [node(name, "text_input", path=f"{name}.csv") for name in FILES]
        nodes += [MATCHED, {"id": "it", "type": kind, "inputs": inputs, "settings": settings}]
        plan = make_plan(Job.model_validate({"nodes": nodes}), tmp_path / "job.dfjob")
        for keeping in (None, Keeping(tmp_path / "kept", inputs=True)):  # The traced result comes from the cache.
            [shown] = previews(plan, "it", port, Options(cache=Cache(tmp_path)), whole=True, keeping=keeping)
        return KeptRows(steps, shown.kept)

    for name, text in FILES.items():
        (tmp_path / f"{name}.csv").write_text(text)
    with LocalSteps() as steps:
        yield keep


@pytest.mark.parametrize(
    ("kind", "inputs", "settings", "port", "linked"),
    [
        ("sort", {"in": "a"}, {"keys": [{"column": "Phone", "order": "descending"}]}, "out", "a"),
        *(("join", SIDES, {"keys": KEYS, "kind": kind}, "out", "ab") for kind in ("inner", "right", "full")),
        ("join", SIDES, {"keys": KEYS, "kind": "anti"}, "out", "a-"),
        ("union", {"in": ["b", "a"]}, {}, "out", "ba"),
        ("cluster", {"in": "a"}, {"conditions": [["Name"]], "keep_ids": True}, "out", "a"),
        ("surviving_record", {"in": "a"}, {"cluster_column": "Phone"}, "out", "a"),
        ("matching_policy", BOTH, {"rules": RULES}, "out", "ab"),
        ("matching_policy", {"in": "ab"}, {"rules": RULES}, "out", "a"),
        ("matching_policy", BOTH, {"rules": RULES, "clusters": "overlapping"}, "out", "ab"),
        ("matching_policy", BOTH, {"rules": RULES, "clusters": "overlapping"}, "unmatched", "ab"),
        ("matching_policy", BOTH, {"rules": RULES}, "matched", "--"),
        ("probabilistic_match", BOTH, {"fields": FIELDS}, "out", "ab"),
        ("probabilistic_match", {"in": ["b", "a"]}, {"fields": FIELDS}, "unmatched", "ba"),
    ],
)
def test_every_twin_is_the_row_that_the_output_row_came_from(keep, kind, inputs, settings, port, linked):
    rows = keep(kind, inputs, settings, port)
    output = Selection(rows, View()).as_text([], 100)
    assert output.num_rows
    for number, name in enumerate(linked):
        origins = origins_of(rows, number, output[ROW])
        if name == "-":
            assert origins is None
            continue
        given, came_out = input_rows(rows, number, 100, None, only_dropped=False).rows, output[name].to_pylist()
        by_id = dict(zip(given[ROW].to_pylist(), given[name].to_pylist(), strict=True))
        assert [None if one is None else by_id[one] for one in origins.to_pylist()] == came_out
        dropped = input_rows(rows, number, 100, None, only_dropped=True).rows[name].to_pylist()
        assert dropped == [one for one in by_id.values() if one not in came_out]
        following = input_rows(rows, number, 100, origins, only_dropped=False).rows[name].to_pylist()
        assert list(filter(None, following)) == list(dict.fromkeys(filter(None, came_out)))
