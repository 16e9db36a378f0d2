from PySide6.QtWidgets import QFileDialog, QInputDialog

from dfarchitect.designer.plain_text import Button
from tests.designer.studio import answer_next_box, matching_job, node, wait_until

RULES = [{"name": "Same name", "minimum_score": 90, "fields": [{"column": "Name", "holds": "full_name"}]}]


def test_rules_go_to_the_knowledge_folder_and_come_back(studio, monkeypatch):
    studio.open([matching_job()[0], node("policy", "matching_policy", "read", rules=RULES)])
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(studio.folder / "kb"))
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("people", True))
    dialog = studio.configure("policy")
    dialog.sharing.save.click()
    wait_until(lambda: dialog.settled)
    choices = dialog.form.editors["policy",]
    assert [choices.itemText(index) for index in range(choices.count())] == ["", "people"]
    dialog.accept()
    assert studio.job.node("policy").settings == {"knowledge": "kb", "policy": "people"}
    assert sorted(studio.preview("policy").table["cluster_id"].to_pylist()) == list("11223")

    dialog = studio.configure("policy")
    dialog.sharing.copy.click()
    assert dialog.draft.settings() == {"knowledge": "kb", "rules": RULES}
    dialog.draft.set(("rules", 0, "minimum_score"), 95)
    file = studio.folder / "kb/policies/people.toml"
    for button, score in ((Button.No, 90), (Button.Yes, 95)):
        asked = answer_next_box(button)
        dialog.sharing.save.click()
        assert "Replace the policy 'people'" in asked[0]
        assert f"minimum_score = {score}\n" in file.read_text()
    dialog.accept()


def test_unfinished_rules_are_not_saved(studio):
    studio.open([matching_job()[0], node("policy", "matching_policy", "read", rules=[{"name": "x"}], knowledge="kb")])
    dialog = studio.configure("policy")
    told = answer_next_box(Button.Ok)
    dialog.sharing.save.click()
    assert told[0].startswith("Complete the rules first")
    assert not (studio.folder / "kb").exists()
    dialog.reject()
