"""Reading, checking and writing the files of a user's folder."""

import os
import pickle
import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qkb
from qkb.bounded_match import BoundedExpression
from qkb.own.editing import Draft, add_entry, create_folder
from qkb.own.entries import Alias, PatternOverride, Placeholder, SchemeEntry, ValueOverride, WordEntry
from tests.qkb.own_folder import PRODUCT, write_folder

WORDS = "standard,class,spellings,tolerance\n"
ALIASES = "alias,standard,definitions\n"
VALUES = "definition,value,tokens,standard\n"
PATTERNS = "definition,pattern,tokens\n"
RULE = "# Ours\n[[rules]]\nmatch = '{given: .}'\n[[rules]]\n"
TOKENS = 'tokens = ["item", "size"]\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffalias,standard\r\nMtl,Montréal\r\n",
        "alias;standard;definitions\nMtl;Montréal;city, address",
        "sep=;\nalias;standard\nMtl;Montréal\n",
        "Standard\tALIAS\tRemarks\nMontréal\tMtl\tours\n",
        '\n,,\n Alias , Standard ,\n\n,,\n Mtl\xa0, "Montréal" ,\n',
        "alias,standard,note\n,,from the Quebec office\nMtl,Montréal,x\rMtl,Montréal\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(own, text):
    assert own({"aliases.csv": text})["city"].standardize("MTL") == "Montréal"


@pytest.mark.parametrize(
    ("file", "content", "line", "message"),
    [
        ("aliases.csv", (ALIASES + "Mtl,Montréal").encode("cp1252"), 2, "not UTF-8"),
        ("aliases.csv", ALIASES.encode("utf-16"), 1, "not UTF-8"),
        ("aliases.csv", "Our aliases\n" + ALIASES, 1, "first row must name the columns"),
        ("aliases.csv", "alias,standard,definition\n", 1, "Did you mean definitions"),
        ("aliases.csv", ALIASES + 'a,"b\nc,d\n', 2, "quotation mark"),
        ("aliases.csv", ALIASES + "\na,b,city,d\n", 3, "more cells"),
        ("aliases.csv", ALIASES + "SLO,,city\n", 2, "standard is missing"),
        ("aliases.csv", ALIASES + "SLO,Salem,citty\n", 2, "Did you mean city"),
        ("aliases.csv", ALIASES + "SLO,Salem\ns.l.o.,Selma\n", 3, "Line 2 says something else"),
        ("aliases.csv", ALIASES + "SLO,Salem\nSalem,Selma,city\n", 2, "itself replaced"),
        ("aliases.csv", "HQ = Dayton, OH\n", 1, "two cells"),
        ("Aliases.csv", "", 0, "Did you mean aliases.csv"),
        ("aliases.csv.txt", "", 0, "Did you mean aliases.csv"),
        ("words/name.xlsx", "", 0, "Did you mean words/name.csv"),
        ("words/names.csv", WORDS, 0, "Did you mean name"),
        ("words/name.csv", WORDS + "Wdn.,P\nOren,Z\n", 3, "Unknown class 'Z'.*given name"),
        ("words/name.csv", WORDS + 'Oren,","\n', 2, "Unknown class"),
        ("words/name.csv", WORDS + "Oren,F,,one\n", 2, "tolerance"),
        ("words/name.csv", WORDS + "Oren,F,,10\n", 2, "tolerance"),
        ("en_GB/placeholders.csv", "text,definitions\nnil,nmae\n", 2, "Did you mean name"),
        ("schemes/ours.csv", "value,standard\nco,Company\nCO,Colorado\n", 3, "Line 2 says"),
        ("overrides/values.csv", VALUES + "name,Oren Vask,given surname\n", 2, "Unknown token 'surname'"),
        ("overrides/values.csv", VALUES + "name,Oren Vask,given\n", 2, "each of 2 words"),
        ("overrides/values.csv", VALUES + "name,Oren Vask\n", 2, "tokens, the standard form"),
        ("overrides/values.csv", VALUES + "person,Oren,given\n", 2, "Unknown definition"),
        ("overrides/patterns.csv", PATTERNS + "name,F%,given family\n", 2, "Unknown class '%'"),
        ("overrides/patterns.csv", PATTERNS + "phone,A,line\n", 2, "not parsed by word patterns"),
        ("patterns/nmae.toml", "", 0, "Did you mean name"),
        ("patterns/name.toml", RULE + "match = {", 5, "not TOML"),
        ("patterns/name.toml", RULE + "match = '{surname: .}'", 4, "Unknown token"),
        ("patterns/name.toml", RULE + "match = '{given: [}'", 4, "no regular expression"),
        ("patterns/name.toml", RULE + "match = '{given: ?}'", 4, r"written \[\?\]"),
        ("patterns/name.toml", RULE + "match = '{given: %}'", 4, "Unknown class '%'"),
        ("patterns/name.toml", RULE + "match = '<nothing>'", 4, "Unknown part"),
        ("patterns/name.toml", RULE + r"match = '(.)\1'", 4, "back references"),
        ("patterns/name.toml", RULE + "match = '.{99999}'", 4, "Braces"),
        ("patterns/name.toml", RULE + f"match = '{'(' * 400}.{')' * 400}'", 4, "too deeply"),
        ("patterns/name.toml", RULE + "match = '<a>'\n[parts]\na = '<a><a><a>'", 4, "contains itself"),
        ("patterns/name.toml", RULE + "match = '.'\nconfidence = 85", 4, "0 to 1"),
        ("patterns/name.toml", "[rules]\nmatch = '.'", 1, "double brackets"),
        ("definitions/part.toml", 'class = "name:Name"', 1, "runs no code"),
        ("definitions/name.toml", TOKENS, 0, "built-in definition"),
        ("definitions/Part No.toml", TOKENS, 0, "small letters"),
        ("definitions/part.toml", 'tokens = "item"', 1, "must be a list"),
        ("definitions/part.toml", TOKENS + 'standard = "{item}"', 2, "each token once"),
        ("definitions/part.toml", TOKENS + "[levels]\n87 = {}", 3, "Unknown sensitivity"),
        ("definitions/part.toml", TOKENS + '[levels]\n85 = { ignore = ["sise"] }', 3, "Did you mean size"),
        ("definitions/part.toml", TOKENS + '[classes]\nI = "inch"', 3, "taken"),
        ("knowledge.toml", "# Ours\nformat = 2\ndomains = true", 2, "format 2.*Upgrade"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_broken_file_is_reported_by_name_and_line(tmp_path, file, content, line, message):
    (problem,) = qkb.check(write_folder(tmp_path, {file: content}))
    assert problem[:2] == (file, line)
    assert re.search(message, problem.message)


def test_loading_reports_every_problem_at_once(own):
    files = {"aliases.csv": ALIASES + "a,\nb,\n", "en-GB/aliases.csv": "", ".git/config": "", "~$aliases.csv": ""}
    with pytest.raises(qkb.KnowledgeError, match=r"aliases\.csv, line 2.*\n.*line 3.*\n.*mean en_GB/") as raised:
        own(files)
    assert len(pickle.loads(pickle.dumps(raised.value)).problems) == 3


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(qkb.KnowledgeError, match="nowhere does not exist"):
        qkb.load("en_US", tmp_path / "nowhere")


@pytest.mark.parametrize("rule", ["(?: .* )* P", "(?: (?: . | .. )+ )+ P", ".* " * 40 + "P"])
def test_a_rule_cannot_hang(own, rule):
    product = own({"definitions/part.toml": TOKENS + f"[classes]\nP = 'p'\n[[rules]]\nmatch = '{rule}'"})["part"]
    start = time.process_time()
    assert product.analyze("word " * 32).reason == "unknown_pattern"
    assert time.process_time() - start < 2


pieces = st.recursive(
    st.sampled_from(["A", "B", ".", "[AB]", "[^A]", "(?<=A).", "(?!B)."]),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("(?:{}|{})".format, inner, inner),
        st.builds("(?:{}){}.".format, inner, st.sampled_from(["?", "*", "+", "??", "*?", "+?"])),
    ),
    max_leaves=4,
)
repeats = st.sampled_from(["", "?", "*", "+", "*?", "+?"])


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(pieces, repeats, pieces, repeats, st.sampled_from(["A*+", "B?+", ""]), st.text("ABC", max_size=6))
def test_a_users_rule_matches_as_a_built_in_one_would(first, often, second, again, possessive, pattern):
    expression = re.compile(f"(?P<x>(?:{first}){often}){possessive}(?P<y>(?:{second}){again})(?P<z>.*?)")
    match = expression.fullmatch(pattern)
    assert BoundedExpression(expression).spans(pattern) == (match and [(g, *match.span(g)) for g in "xyz"])


@pytest.mark.parametrize(
    ("entry", "name"),
    [
        (WordEntry("Wdn.", "P", "wardmaster", "1"), "name"),
        (Alias("HQ", 'Dayton, "OH"', "address"), ""),
        (Placeholder("ask reception"), ""),
        (SchemeEntry("Zürich", "ZH"), "cantons"),
        (ValueOverride("name", "Vask, Oren", "given family"), ""),
        (PatternOverride("name", "?,?", "given family"), ""),
    ],
)
def test_each_kind_of_entry_is_written_read_and_removed(tmp_path, entry, name):
    create_folder(folder := tmp_path / "ours")
    add_entry(folder, entry, name, "en_CA")
    add_entry(folder, entry, name, "en_CA")
    draft = Draft(folder)
    assert draft.entries(type(entry), name, "en_CA") == [entry]
    assert qkb.load("en_CA", folder).version != qkb.load("en_CA").version
    draft.remove(entry, name, "en_CA")
    draft.save()
    assert qkb.load("en_CA", folder).version == qkb.load("en_CA").version


def test_saving_keeps_the_rows_that_it_does_not_touch(tmp_path):
    before = '\ufeffStandard;Alias;Note\r\n "Salem" ;SLM;"two\r\nlines"\r\n\r\nSelma;SLO;ours\r\nReno;RNO'
    write_folder(tmp_path, {"aliases.csv": before})
    draft = Draft(tmp_path)
    draft.put(Alias("slo", "San Luis Obispo"))
    draft.put(Alias("DYT", "Dayton"))
    draft.save()
    after = before.replace("Selma;SLO", "San Luis Obispo;slo") + "\r\nDayton;DYT;\r\n"
    assert (tmp_path / "aliases.csv").read_bytes() == after.encode()
    assert not draft.modified and not draft.is_outdated()


def test_an_entry_that_would_break_the_folder_is_refused(tmp_path):
    with pytest.raises(qkb.KnowledgeError, match="Unknown class"):
        add_entry(tmp_path, WordEntry("Oren", "%"), "name")
    assert list(tmp_path.iterdir()) == []


def test_saving_does_not_overwrite_anothers_change(tmp_path):
    draft = Draft(tmp_path)
    draft.put(Alias("SLO", "Salem"))
    add_entry(tmp_path, Alias("DYT", "Dayton"))
    with pytest.raises(qkb.KnowledgeError, match=r"aliases\.csv changed on disk"):
        draft.save()
    assert Draft(tmp_path).entries(Alias) == [Alias("DYT", "Dayton")]


def test_a_failed_save_changes_no_file(tmp_path, monkeypatch):
    draft = Draft(write_folder(tmp_path, PRODUCT))
    draft.put(Alias("SLO", "Salem"))
    draft.put(WordEntry("lb", "U"), "product")
    room = iter([True, False])

    def sync(descriptor):
        if not next(room):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(qkb.KnowledgeError, match="No space"):
        draft.save()
    files = {p.relative_to(tmp_path).as_posix(): p.read_bytes().decode() for p in tmp_path.rglob("*.*")}
    assert files == PRODUCT


def test_a_new_definition_works_from_the_start(tmp_path):
    draft = Draft(tmp_path)
    draft.start_definition("product")
    draft.put(WordEntry("oz", "U", "ounces"), "product")
    draft.save()
    assert qkb.load("neutral", tmp_path)["product"].standardize("OAT BRAN, 12OUNCES") == "Oat Bran 12 oz"
    for taken in ("product", "name", "../up"):
        with pytest.raises(qkb.KnowledgeError, match="name"):
            draft.start_definition(taken)
