"""What each kind of entry in a user's folder does."""

import pytest

import qkb
from qkb.bench import examine
from tests.qkb.own_folder import PRODUCT

ALIASES = "alias,standard,definitions\n"
VALUES = "definition,value,tokens,standard\n"
PATTERNS = "definition,pattern,tokens\n"
CITIES = {"aliases.csv": ALIASES + "SLO,San Luis Obispo,city\nLA,Los Angeles,city\nMotor City,Detroit,city\n"}


def filled(tokens):
    return {token: text for token, text in tokens.items() if text}


def same_codes(definition, one, other):
    return all(definition.match_code(one, s) == definition.match_code(other, s) for s in qkb.SENSITIVITIES)


def test_a_word_has_its_class_spellings_and_tolerance(own, kb):
    words = 'standard,class,spellings,tolerance\nWdn.,P,"wardmaster, ward keeper",1\n'
    name = own({"words/name.csv": words})["name"]
    for typed in ("WARDMASTER", "wdn", "Wardmatser", "Wardkeeper"):
        assert name.standardize(f"{typed} Oren Vask") == "Wdn. Oren Vask"
    assert name.standardize("DOCTOR OREN VASK") == "Dr. Oren Vask"
    assert name.parse("Ward Vask")["given"] == "Ward"
    assert kb["name"].parse("Wardmaster Oren Vask")["prefix"] is None


def test_a_locales_subfolder_wins_there_and_counts_nowhere_else(own):
    files = {"aliases.csv": ALIASES + "Brm,Bremerton,city\n", "en_GB/aliases.csv": ALIASES + "Brm,Birmingham,city\n"}
    assert own(files)["city"].standardize("brm") == "Bremerton"
    assert own(files, "en_GB")["city"].standardize("brm") == "Birmingham"


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("city", "s.l.o.", "San Luis Obispo"),
        ("city", "MOTOR  CITY", "Detroit"),
        ("city_state_postal", "SLO, CA 93408", "San Luis Obispo, CA 93408"),
        ("city_state_postal", "LA CA", "Los Angeles CA"),
        ("address", "12 Kiln Rd SLO CA 93408", "12 Kiln Rd, San Luis Obispo CA 93408"),
        ("address", "12 Slo Rd, SLO, CA", "12 Slo Rd, San Luis Obispo, CA"),
        ("address", "12 Kiln Rd Motor City MI", "12 Kiln Rd Detroit MI"),
    ],
)
def test_a_city_alias_works_wherever_cities_occur(own, name, typed, meant):
    definition = own(CITIES)[name]
    assert same_codes(definition, typed, meant)
    assert definition.standardize(typed) == definition.standardize(meant)
    analysis = definition.analyze(typed)
    assert analysis.override == f"alias: {analysis.tokens['city']}"
    assert analysis.tokens == definition.parse(typed)
    assert analysis.tokens["city"] in " ".join(typed.split())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("city", "La Crosse"),
        ("city_state_postal", "Baton Rouge, LA 70801"),
        ("city_state_postal", "La Crosse, WI"),
        ("address", "12 Kiln Rd, Baton Rouge, LA"),
        ("address", "12 La Brea Ave, Los Angeles, CA"),
        ("organization", "SLO Tools"),
    ],
)
def test_a_city_alias_leaves_what_is_no_city(own, kb, name, value):
    definition = own(CITIES)[name]
    assert definition.analyze(value) == kb[name].analyze(value)
    assert definition.match_code(value, 95) == kb[name].match_code(value, 95)


@pytest.mark.parametrize("text", ["SLO = San Luis Obispo\n", ALIASES + "SLO=San Luis Obispo\n"])
def test_an_alias_can_be_written_as_an_equation_and_for_every_definition(own, text):
    kb = own({"aliases.csv": text})
    assert kb["city"].standardize("SLO") == "San Luis Obispo"
    assert kb["organization"].standardize("SLO TOOLS LLC") == "San Luis Obispo Tools LLC"
    assert filled(kb["organization"].parse("SLO Tools LLC")) == {"name": "SLO Tools", "legal_form": "LLC"}


def test_an_alias_within_its_own_standard_is_replaced_once(own):
    firm = own({"aliases.csv": ALIASES + "Quillon,Quillon Tools,organization\n"})["organization"]
    assert firm.standardize("Quillon LLC") == firm.standardize("Quillon Tools LLC") == "Quillon Tools LLC"
    assert same_codes(firm, "Quillon LLC", "Quillon Tools LLC")


def test_an_alias_for_several_tokens_keeps_the_typed_word_in_a_parse(own):
    address = own({"aliases.csv": ALIASES + "Head Office,12 Kiln Road,address\n"})["address"]
    assert address.standardize("head office") == "12 KILN RD"
    assert " ".join(filled(address.parse("Head Office")).values()) == "Head Office"


def test_a_given_names_alias_counts_in_whole_names(own):
    name = own({"aliases.csv": ALIASES + "Orrie,Oren,given_name\n"})["name"]
    assert same_codes(name, "Vask, Orrie", "Oren Vask")
    assert name.standardize("Ada Orrie") == "Ada Orrie"


def test_placeholders_get_no_code(own):
    kb = own({"placeholders.csv": "text,definitions\nAsk Reception\nWalk In,name\n"})
    assert {"ask reception", "n/a"} <= kb.placeholders and "walk in" not in kb.placeholders
    assert kb["city"].match_code("ASK RECEPTION") is None
    assert kb["name"].analyze("walk-in").reason == "placeholder"
    assert kb["organization"].match_code("Walk In") is not None


def test_a_value_override_gives_each_word_its_token(own):
    name = own({"overrides/values.csv": VALUES + "name,Martin James,family given\n"})["name"]
    analysis = name.analyze("MARTIN  JAMES")
    assert filled(analysis.tokens) == {"family": "MARTIN", "given": "JAMES"}
    assert (analysis.override, analysis.confidence, analysis.reason) == ("value: Martin James", 1.0, None)
    assert name.parse("MARTIN JAMES") == analysis.tokens
    assert name.standardize("MARTIN JAMES") == "James Martin"
    assert same_codes(name, "Martin James", "Martin, James")
    assert name.analyze("Martin Jones").override is None


@pytest.mark.parametrize(
    ("name", "value", "standard"),
    [
        ("organization", "qt holdings", "QUILLON tools"),
        ("phone", "front desk", "805.555.0142"),
        ("name", "Unknown", "Oren Unknown"),
    ],
)
def test_a_value_override_fixes_the_standard_form_and_the_code(own, kb, name, value, standard):
    definition = own({"overrides/values.csv": VALUES + f"{name},{value},,{standard}\n"})[name]
    assert definition.standardize(value.upper()) == definition.standardize(standard) == standard
    assert definition.match_code(value) == kb[name].match_code(standard) is not None
    assert definition.analyze(value).override == f"value: {value}"


def test_an_override_also_holds_for_a_value_that_an_alias_leads_to(own):
    files = {"aliases.csv": "Mtn = Martin\n", "overrides/values.csv": VALUES + "name,Martin James,family given\n"}
    name = own(files)["name"]
    analysis = name.analyze("Mtn James")
    assert (analysis.tokens["family"], analysis.override) == ("Mtn", "value: Martin James; alias: Mtn")
    assert name.standardize("Mtn James") == "James Martin"
    assert same_codes(name, "Mtn James", "Martin, James")


def test_a_definition_without_patterns_takes_tokens_too(own):
    phone = own({"overrides/values.csv": VALUES + "phone,0142 555 805,line exchange area_code\n"})["phone"]
    assert filled(phone.parse("0142 555 805")) == {"area_code": "805", "exchange": "555", "line": "0142"}
    assert phone.standardize("0142 555 805") == "(805) 555-0142"
    assert same_codes(phone, "0142 555 805", "805-555-0142")


def test_a_pattern_override_reads_every_value_of_the_pattern(own, kb):
    pattern = kb["name"].analyze("Zorvath Qwixly").pattern
    name = own({"overrides/patterns.csv": PATTERNS + f"name,{pattern},family given\n"})["name"]
    analysis = name.analyze("Zorvath Qwixly")
    assert (analysis.tokens["family"], analysis.override) == ("Zorvath", f"pattern: {pattern}")
    assert same_codes(name, "Zorvath Qwixly", "Zorvath, Qwixly")
    # Swapped, the words would be read as another person.
    assert name.standardize("ZORVATH QWIXLY") == "Zorvath Qwixly"


def test_the_users_rules_come_first(own):
    name = own({"patterns/name.toml": "[[rules]]\nmatch = '{family: .} {given: .}'"})["name"]
    assert name.parse("Mary Smith")["given"] == "Smith"
    assert name.analyze("Mary Smith").override == "rule: patterns/name.toml, line 1"
    assert name.parse("Mary J Smith")["family"] == "Smith"


def test_a_definition_made_of_data_parses_and_standardizes(own):
    kb = own(PRODUCT)
    product = kb["product"]
    assert (product.title, kb.definitions[-1]) == ("Product", "product")
    assert product.parse("VASK MILLS oat bran 12oz") == {"brand": "VASK MILLS", "item": "oat bran", "size": "12 oz"}
    assert product.standardize("1.5 OUNCES quilon OAT BRAN") == "Quillon Oat Bran, 1.5 oz"
    assert product.analyze("12 oz bran").reason == "size_first"
    assert same_codes(product, product.assemble({"size": "12 oz", "item": "bran"}), "Bran 12oz")


@pytest.mark.parametrize(
    ("other", "meets_from"),
    [
        ("qln new coffee filter, 12 ounces", 95),
        ("Quillon Cofee Philter 12 oz", 85),
        ("Quillon Filter Coffee 12 oz", 75),
        ("Quillon Coffee Filter 1.2 oz", 65),
        ("Quillon Coffee Filtration Kit", 55),
        ("Vask Mills Bran", 0),
    ],
)
def test_a_definition_made_of_data_has_its_levels(own, other, meets_from):
    product = own(PRODUCT)["product"]
    first = "Quillon Coffee Filter 12oz"
    met = [s for s in qkb.SENSITIVITIES if product.match_code(first, s) == product.match_code(other, s)]
    assert max(met, default=0) == meets_from


def test_the_bench_gives_each_word_its_class_and_meaning(own):
    found = examine(own(PRODUCT)["product"], "qln bran 12oz")
    assert [(w.text, w.kind, w.meaning, w.standard, w.token) for w in found.words] == [
        ("qln", "B", "brand", "Quillon", "brand"),
        ("bran", "?", "unknown word", "", "item"),
        ("12", "9", "number", "", "size"),
        ("oz", "U", "unit", "oz", "size"),
    ]
    assert found.codes[0][::2] == (95, "brand: QUILLON; item: BRAN; size: 12 OZ")


def test_the_folder_is_read_again_only_when_it_changes(own, tmp_path):
    first = own({"aliases.csv": "SLO = Salem\n"})
    assert own({}) is first
    assert own({"aliases.csv": "SLO = Selma\n"})["city"].standardize("SLO") == "Selma"
    (tmp_path / "knowledge/aliases.csv").unlink()
    assert own({})["city"].match_code("SLO") == qkb.load()["city"].match_code("SLO")


def test_the_version_follows_what_the_folder_says(own, kb):
    assert own({"knowledge.toml": "format = 1"}).version == kb.version
    version = own(PRODUCT | {"aliases.csv": "alias,standard\nSLO,Salem\n"}).version
    assert version != kb.version
    commented = {
        "aliases.csv": "\ufeffNote;Alias;Standard\r\nasked for by sales;SLO;Salem\r\n",
        "definitions/product.toml": "# Groceries\n" + PRODUCT["definitions/product.toml"],
        "README.md": "Ours",
    }
    assert own(commented).version == version
    assert own({"aliases.csv": "alias,standard\nSLO,Selma\n"}).version != version
