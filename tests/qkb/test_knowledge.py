import shutil
import subprocess
import sys

import pytest

import qkb
from qkb import layers
from qkb.definitions.name import Name
from qkb.knowledge import KnowledgeBase
from qkb.layers import Layers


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


def test_the_version_follows_the_tables_but_not_their_place(kb, tmp_path, monkeypatch):
    version = kb.version
    monkeypatch.setattr(layers, "BUILT_IN", shutil.copytree(layers.BUILT_IN, tmp_path / "data"))
    assert KnowledgeBase("en_US").version == version
    with (tmp_path / "data/en/words/nicknames.csv").open("a") as file:
        file.write("Orenthal,F,oren\n")
    assert KnowledgeBase("en_US").version != version


def name_with_layer(folder, path, text):
    (folder / path).parent.mkdir()
    (folder / path).write_text(text)
    return Name("name", Layers([*Layers.of_locale("en_US").folders, folder]))


def test_a_later_layer_adds_words(tmp_path):
    name = name_with_layer(tmp_path, "words/name.csv", "standard,class,spellings\nCdre.,P,commodore\n")
    assert name.standardize("COMMODORE OREN VASK") == "Cdre. Oren Vask"
    assert name.standardize("DOCTOR OREN VASK") == "Dr. Oren Vask"


def test_the_rules_of_a_later_layer_come_first(tmp_path):
    name = name_with_layer(tmp_path, "patterns/name.toml", "[[rules]]\nmatch = '{family: .} {given: .}'")
    assert name.parse("Mary Smith")["given"] == "Smith"
    assert name.parse("Mary J Smith")["family"] == "Smith"


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("words/name.csv", "standard,class\nA,P\na,b,c,d,e\n", r"name\.csv, line 3"),
        ("patterns/name.toml", "[[rules]]\nmatch = '{surname: .}'", r"name\.toml.*surname"),
        ("patterns/name.toml", "[[rules]]\nmatch = '{given: [}'", r"name\.toml.*regular expression"),
        ("patterns/name.toml", "[[rules]\n", r"name\.toml.*line 1"),
    ],
)
def test_a_broken_file_is_named(tmp_path, path, text, message):
    with pytest.raises(qkb.KnowledgeError, match=message):
        name_with_layer(tmp_path, path, text).parse("Oren Vask")
