import sqlite3
from contextlib import closing

import pytest

from dfarchitect.errors import UserError
from dfarchitect.memory.decisions import WITHDRAWN, Decision, decide, in_force, set_undone
from dfarchitect.memory.file import Memory


@pytest.fixture
def memory(tmp_path):
    return Memory(tmp_path / "job.memory.sqlite", "match")


def pair(one, other, verdict):
    return Decision("pair", verdict, record_1=one, record_2=other)


def verdicts(memory):
    return [(one.decision.record_1, one.decision.record_2, one.decision.verdict) for one in in_force(memory)]


def test_reading_creates_no_file(memory):
    assert in_force(memory) == []
    assert not memory.path.exists()


def test_the_last_decision_on_a_pair_holds_whichever_record_comes_first(memory):
    decide(memory, "Accept", [pair("1", "2", "same"), pair("1", "3", "same")], who="ada")
    decide(memory, "Reject", [pair("2", "1", "different")], who="oren")
    assert verdicts(memory) == [("1", "3", "same"), ("1", "2", "different")]
    assert [one.who for one in in_force(memory)] == ["ada", "oren"]


def test_undo_brings_back_the_earlier_decision_and_withdrawing_leaves_none(memory):
    decide(memory, "Accept", [pair("1", "2", "same")])
    action = decide(memory, "Forget", [pair("1", "2", WITHDRAWN)])
    assert verdicts(memory) == []
    set_undone(memory, [action], True)
    assert verdicts(memory) == [("1", "2", "same")]


def test_a_user_without_a_name_can_decide(memory, monkeypatch):
    def nameless():
        raise KeyError("getpwuid(): uid not found: 4321")

    monkeypatch.setattr("getpass.getuser", nameless)
    decide(memory, "Accept", [pair("1", "2", "same")])
    assert [one.who for one in in_force(memory)] == ["unknown"]


def test_topics_do_not_see_each_other(memory):
    decide(memory, "Accept", [pair("1", "2", "same")])
    assert in_force(Memory(memory.path, "households")) == []


def test_another_programs_database_is_refused_and_left_alone(memory):
    with closing(sqlite3.connect(memory.path)) as database:
        database.execute("CREATE TABLE orders (id)")
    before = memory.path.read_bytes()
    with pytest.raises(UserError, match="is not a memory"):
        decide(memory, "Accept", [pair("1", "2", "same")])
    assert memory.path.read_bytes() == before
