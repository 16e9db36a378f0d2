import shutil
import subprocess
import sys

import pytest

import qkb
from qkb import layers
from qkb.definition import Definition
from qkb.knowledge import KnowledgeBase


def test_a_locale_is_loaded_once(kb):
    assert "en_US" in qkb.locales()
    assert qkb.load("en_US") is kb
    assert kb["name"] is kb["name"]


@pytest.mark.parametrize("locale", ["xx_XX", "en", "", "../data/en_US"])
def test_an_unknown_locale_names_the_choices(locale):
    with pytest.raises(qkb.KnowledgeError, match="en_US"):
        qkb.load(locale)


def test_an_unknown_definition_names_the_choices(kb):
    with pytest.raises(qkb.KnowledgeError, match="city_state_postal"):
        kb["adress"]


@pytest.mark.parametrize("sensitivity", [45, 87, 100])
def test_a_sensitivity_off_the_scale_is_refused(kb, sensitivity):
    with pytest.raises(qkb.KnowledgeError, match="50 to 95"):
        kb["name"].match_code("Oren Vask", sensitivity)


def test_general_placeholders_leave_real_values_alone(kb):
    assert {"n/a", "unknown", "000-000-0000"} <= kb.placeholders
    assert kb.placeholders.isdisjoint({"na", "null", "nan"})


def test_listing_tokens_reads_no_table_and_imports_no_library():
    script = """
import sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
import qkb
kb = qkb.load("en_US")
assert all(kb[name].tokens and kb[name].title for name in kb.definitions)
print([path for path in opened if path.endswith(".csv")])
print([m for m in ("zipcodes", "phonenumbers", "rapidfuzz", "anyascii", "dfarchitect") if m in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.split() == ["[]", "[]"]


@pytest.mark.parametrize(
    ("file", "addition", "changes"),
    [("patterns/name.toml", "# A remark\n", False), ("words/nicknames.csv", "Orenthal,F,oren\n", True)],
)
def test_the_version_follows_the_tables_but_not_comments(kb, tmp_path, monkeypatch, file, addition, changes):
    version = kb.version
    monkeypatch.setattr(layers, "BUILT_IN", shutil.copytree(layers.BUILT_IN, tmp_path / "data"))
    with (tmp_path / "data/en" / file).open("a") as stream:
        stream.write(addition)
    assert (KnowledgeBase("en_US").version != version) == changes


def test_the_default_assembly_joins_the_tokens_in_order(kb):
    tokens = {"legal_form": "LLC", "name": " Quillon  Tools", "branch": None}
    assert Definition.assemble(kb["organization"], tokens) == "Quillon Tools LLC"
