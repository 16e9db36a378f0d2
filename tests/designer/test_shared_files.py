"""Two tabs that work on the same knowledge or decisions."""

import pytest

from dfarchitect.designer.knowledge.window import KnowledgeWindow
from dfarchitect.designer.plain_text import Button
from dfarchitect.designer.review.desk import Desk
from dfarchitect.memory.decisions import Decision
from dfarchitect.memory.file import Memory
from qkb import KnowledgeError
from qkb.domains.model import Domain
from qkb.own.editing import create_folder
from qkb.own.entries import Alias, Placeholder
from tests.designer.reviewing import decided
from tests.designer.studio import answer_next_box


@pytest.fixture
def editors(tidy, tmp_path):
    create_folder(tmp_path / "ours")
    both = [KnowledgeWindow(lambda: tmp_path) for _ in range(2)]
    for editor in both:
        editor.open(tmp_path / "ours")
    yield both
    for editor in both:
        editor.domains.shut_down()
        editor.session.close()
        editor.deleteLater()


def test_neither_editor_overwrites_the_other(editors):
    first, second = editors
    first.pages[Alias].model.fill(0, 0, [["SLO", "San Luis Obispo"]])
    second.pages[Placeholder].model.fill(0, 0, [["ask Oren"]])
    assert first.save() and second.save()
    second.pages[Alias].model.fill(0, 0, [["KC", "Kansas City"]])
    told = answer_next_box(Button.Ok)
    assert not second.save() and "changed on disk" in told[0] and second.modified
    saved = "".join(file.read_text() for file in first.folder.rglob("*.csv"))
    assert "SLO" in saved and "ask Oren" in saved

    first.domains.session.apply(lambda draft: draft.put(Domain("City")), "City")
    with pytest.raises(KnowledgeError, match="is held by"):
        second.domains.session.apply(lambda draft: draft.put(Domain("Town")), "Town")


def test_two_desks_keep_each_others_decisions_and_undo_only_their_own(tidy, tmp_path):
    memory = Memory(tmp_path / "job.memory.sqlite", "groups")
    first, second = (Desk(None, "groups", memory) for _ in range(2))
    assert first.decide("Accept", [Decision("pair", "same", record_1="1", record_2="2")])
    assert second.decide("Reject", [Decision("pair", "different", record_1="3", record_2="4")])
    assert len(second.in_force) == 2
    first.undo()
    assert decided(memory.path) == [("different", "3", "4")]
