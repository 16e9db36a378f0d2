import pytest

import qkb
from qkb.own.policies import Rule, RuleField
from qkb.own.policy_file import read_policy, save_policy

RULES = (
    Rule('A "rule" \\ \x7f é\n', (RuleField("Näme", "full_name", weight=2.5), RuleField("Tax", "veto")), 85.5),
    Rule(
        "b",
        (RuleField("Zip", "postal_code", agreement="prerequisite"), RuleField("n", "number", tolerance="2%")),
        80,
        False,
        True,
    ),
)
GOOD = """format = 1

[[rules]]
name = "a"
fields = [{ field = "x", holds = "city" }]

[[rules]]
name = "b"
minimum_score = 90
fields = [
    { field = "x", holds = "code" },
    { field = "y", holds = "date", weight = 5, tolerance = 3 },
]
"""


def test_a_saved_policy_reads_back_and_changes_no_match_code(tmp_path):
    save_policy(tmp_path / "kb", "first", RULES[:1])
    version = qkb.load("en_US", tmp_path / "kb").version
    save_policy(tmp_path / "kb", "first", RULES)
    kb = qkb.load("en_US", tmp_path / "kb")
    assert [read_policy(document) for document in kb.layers.own.policies] == [RULES]
    assert kb.version == version


@pytest.mark.parametrize("name", ["", "../up", ".hidden", "a:b", "a\nb"])
def test_a_name_that_is_no_file_name_is_refused(tmp_path, name):
    with pytest.raises(qkb.KnowledgeError, match="name cannot"):
        save_policy(tmp_path, name, RULES)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_of_other_things_is_left_alone(tmp_path):
    (tmp_path / "customers.csv").write_text("a")
    with pytest.raises(qkb.KnowledgeError, match="no knowledge folder"):
        save_policy(tmp_path, "p", RULES)
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("format = 1", "format = 2", 1, "reads only up to format 1"),
        ("format = 1", "colour = 1", 1, "Unknown setting 'colour'"),
        ("= 90", "= ninety", 9, "This is not TOML"),
        ("= 90", "= 190", 9, "At rule 2, 'minimum_score': The minimum score must be from 0 to 100."),
        ("= 90", "= nan", 9, "from 0 to 100"),
        ('name = "b"', 'name = "A"', 8, "name of its own"),
        ('name = "b"', "", 7, "'name': This is missing."),
        ("weight = 5", "wieght = 5", 12, "Did you mean weight?"),
        ("weight = 5", "weight = true", 12, "At rule 2, field 2, 'weight': This must be a number."),
        ('"code"', '"fullname"', 11, "Did you mean full_name?"),
        ("tolerance = 3", 'tolerance = "3 weeks"', 12, "Write the tolerance like"),
        ('[{ field = "x", holds = "city" }]', '["x"]', 5, "Write at least one"),
    ],
)
def test_a_broken_policy_is_reported_by_file_line_and_key(tmp_path, old, new, line, message):
    (tmp_path / "policies").mkdir()
    (tmp_path / "policies/p.toml").write_text(GOOD)
    assert qkb.check(tmp_path) == []
    (tmp_path / "policies/p.toml").write_text(GOOD.replace(old, new))
    [problem] = qkb.check(tmp_path)
    assert problem[:2] == ("policies/p.toml", line)
    assert message in problem.message
