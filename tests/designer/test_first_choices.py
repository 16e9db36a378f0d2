"""What the worker proposes for a new node. No window is needed."""

import pytest

from dfarchitect.designer.worker.looking import LookAtInput
from dfarchitect.designer.worker.protocol import Task
from dfarchitect.engine.control import Cancellation
from dfarchitect.job import edits
from dfarchitect.job.file import load
from dfarchitect.job.plan import make_plan
from dfarchitect.node.registry import node_types
from dfarchitect.node.spec import all_specs, describe
from tests.workbench import READ, Workbench, node

CUSTOMERS = """Customer no,Contact,Street,Town,St,Zip,c7,c8,Updated
K-4101,Margaret Quillon,418 North Larkspur Avenue,Dayton,OH,45402,937-555-0114,mq@example.com,2024-03-14
K-7233,Oren Vask,27 Kiln Road,Burlington,VT,05401,(802) 555-0152,oren@example.org,2023-11-09
K-1870,Robert Thackery,65 Juniper Court,Tacoma,WA,98402,253-555-0108,rob@example.com,2022-01-20
K-9052,Wilma Okonkwo,300 Larch St NW,Albuquerque,NM,87102,505-555-0170,wo@example.net,2021-07-30
"""
CODED = [
    {"column": column, "definition": definition}
    for column, definition in {"Contact": "name", "Street": "address", "c7": "phone", "c8": "email"}.items()
]


@pytest.fixture
def bench(tmp_path):
    bench = Workbench(tmp_path)
    bench.file("in.csv", CUSTOMERS)
    return bench


def proposed(bench, *nodes):
    """For the last node, which must be valid with them."""
    path, told, last = bench.job(READ, *nodes), [], nodes[-1]["id"]
    LookAtInput(load(path), path, last).perform(Task(told.append, Cancellation(), bench.folder))
    settings = told[-1].settings
    if settings:
        assert make_plan(edits.set_settings(load(path), last, settings), path).problems == []
    return settings


@pytest.mark.parametrize(
    ("node_type", "expected"),
    [
        ("verify_address", {"address": "Street", "city": "Town", "state": "St", "postal_code": "Zip"}),
        ("verify_phone", {"column": "c7", "postal_code": "Zip", "state": "St"}),
        ("match_codes", {"fields": CODED}),
        ("parse", {"column": "Contact", "definition": "name"}),
        ("gender_analysis", {"column": "Contact"}),
        ("key_check", {"columns": ["Customer no"]}),
        ("excel_output", {"path": "in_result.xlsx"}),
        ("filter", {}),
    ],
)
def test_a_new_node_gets_the_likely_columns(bench, node_type, expected):
    assert proposed(bench, node("it", node_type, "read")) == expected


@pytest.mark.parametrize("node_type", ["standardize", "right_fielding", "probabilistic_match", "geocode", "zip_lookup"])
def test_proposals_alone_make_the_node_valid(bench, node_type):
    assert proposed(bench, node("it", node_type, "read"))


def test_clusters_are_never_proposed_on_a_name_alone_and_the_newest_record_wins(bench):
    codes = node("codes", "match_codes", "read", fields=CODED)
    conditions = [["Contact_code", "Street_code", "Zip"], ["Contact_code", "c7_code"], ["Contact_code", "c8_code"]]
    assert proposed(bench, codes, node("it", "cluster", "codes")) == {"conditions": conditions}
    only_name = node("codes", "match_codes", "read", fields=CODED[:1])
    assert proposed(bench, only_name, node("it", "cluster", "codes"))["conditions"][1] == ["Contact_code", "c7"]
    groups = node("groups", "cluster", "codes", conditions=conditions)
    rules = proposed(bench, codes, groups, node("it", "surviving_record", "groups"))["record_rules"]
    assert rules == [{"rule": "most_recent", "column": "Updated"}, {"rule": "pivot"}]


def test_a_join_gets_the_columns_that_share_values(bench):
    bench.file("orders.csv", "Order,Buyer,St\n1,K-7233,OH\n2,K-7233,OH\n3,K-9052,OH\n")
    join = node("it", "join") | {"inputs": {"left": "orders", "right": "read"}}
    keys = proposed(bench, node("orders", "text_input", path="orders.csv"), join)
    assert keys == {"keys": [{"left": "Buyer", "right": "Customer no"}]}


def test_a_proposed_file_is_never_one_that_exists_or_that_the_job_writes(bench):
    bench.file("in_result.csv", "precious")
    other = node("other", "text_output", "read", path="in_result_2.csv")
    assert proposed(bench, other, node("it", "text_output", "read")) == {"path": "in_result_3.csv"}


def test_nothing_is_proposed_for_a_node_with_settings_or_after_a_broken_one(bench):
    assert proposed(bench, node("it", "verify_phone", "read", form="e164")) == {}
    assert proposed(bench, node("bad", "filter", "read"), node("it", "verify_phone", "bad")) == {}
    bench.file("in.csv", "A,B\n")
    assert proposed(bench, node("it", "standardize", "read")) == {}


def test_a_choice_that_follows_a_column_has_one_beside_it():
    for node_class in node_types().values():
        for group in all_specs(describe(node_class.settings_model)):
            names = {member.name for member in group.members}
            if any(member.follows for member in group.members) and "tokens" not in names:
                assert "column" in names, node_class.type_name
