import pytest

import qkb


@pytest.mark.parametrize(
    ("value", "tokens"),
    [
        ("Dr. Orla Bishop Jr.", "Dr.|Orla||Bishop|Jr.|"),
        ("Vask Sr., Oren", "|Oren||Vask|Sr.|"),
        ("Rev. Tomas Judge III", "Rev.|Tomas||Judge|III|"),
        ("Bishop Orla Vask", "Bishop|Orla||Vask||"),
        ("Vask, Oren T., Jr.", "|Oren|T.|Vask|Jr.|"),
        ("QUILLON, ADA", "|ADA||QUILLON||"),
        ("Ada Quillon, JD", "|Ada||Quillon|JD|"),
        ("Ada Quillon JD", "|Ada||Quillon|JD|"),
        ("Ada Quillon, RN, PhD", "|Ada||Quillon|RN, PhD|"),
        ("Ada Quillon attorney at law", "|Ada||Quillon|attorney at law|"),
        ("Ada Mae van der Quill", "|Ada|Mae|van der Quill||"),
        ("Lopez Vask, Ana", "|Ana||Lopez Vask||"),
        ('Robert "Big Bob" Vask', "|Robert||Vask||Big Bob"),
        ("Mr. & Mrs. Vask", "Mr. & Mrs.|||Vask||"),
        ("Mr.Oren Vask", "Mr.|Oren||Vask||"),
        ("Linh Do", "|Linh||Do||"),
        ("Johnson Mary K", "|Mary|K|Johnson||"),
        ("Ana Lopez Garcia", "|Ana||Lopez Garcia||"),
        ("Ana Maria Ortega y Zorvath", "|Ana|Maria|Ortega y Zorvath||"),
        ("GARCIA LOPEZ ANA", "|ANA||GARCIA LOPEZ||"),
        ("Ada Hutchinson Vask", "|Ada|Hutchinson|Vask||"),
        ("VAN DYKE MARY", "|MARY||VAN DYKE||"),
        ("The Rt Hon Sir Oren Vask KBE", "The Rt Hon Sir|Oren||Vask|KBE|"),
        ("Wing Commander Ada Vask", "Wing Commander|Ada||Vask||"),
        ("M. et Mme Tremblay", "M. et Mme|||Tremblay||"),
        ("J.R.Vask, M.Phil", "|J.R.||Vask|M.Phil|"),
        ("Ada Vask, Ph. D.", "|Ada||Vask|Ph. D.|"),
        ("Vask, Oren, CPA, QZXA", "|Oren||Vask|CPA, QZXA|"),
        ("JOHNSON JR OREN", "|OREN||JOHNSON|JR|"),
        ("Vask, Oren Dr.", "Dr.|Oren||Vask||"),
        ("Tom Alderman", "|Tom||Alderman||"),
        ("Herr, Ada", "|Ada||Herr||"),
        ("Prof. Ada Pastor Sr.", "Prof.|Ada||Pastor|Sr.|"),
        ("Quillon III, Oren", "|Oren||Quillon|III|"),
        ("Ada Vask PA-C", "|Ada||Vask|PA-C|"),
        ("Oren and Ada Vask", "|Oren and Ada||Vask||"),
    ],
)
@pytest.mark.parametrize("locale", ["en_US", "neutral"])
def test_parse_and_assemble(locale, value, tokens):
    name = qkb.load(locale)["name"]
    parsed = name.parse(value)
    assert "|".join(text or "" for text in parsed.values()) == tokens
    assert name.parse(name.assemble(parsed)) == parsed
    assert name.match_code(name.assemble(parsed)) == name.match_code(value)


def test_the_pattern_shows_each_words_class(kb):
    analysis = kb["name"].analyze("WILLIAM F. GAINES III")
    assert (analysis.pattern, analysis.confidence, analysis.reason) == ("FI?G", 1.0, None)
    assert [kb["name"].analyze(value).pattern for value in ("Johnson Mary", "Margraet Vask")] == ["?F", "F?"]


@pytest.mark.parametrize(
    ("value", "formal"),
    [
        ("DR BILL VASK JR", "Dr. William Vask Jr."),
        ("Vask, Margraet", "Margaret Vask"),
        ("Bob & Liz Vask", "Robert & Elizabeth Vask"),
        ("Catherine Vask", "Catherine Vask"),
        ("Chris Bill", "Chris Bill"),
    ],
)
def test_formal_name(kb, value, formal):
    assert kb["name"].formal(value) == formal


def test_the_broad_nickname_relation(kb):
    formal_names = kb["name"].names.formal_names
    assert formal_names("PAT") >= {"PAT", "PATRICK", "PATRICIA"}
    assert formal_names("CATHY") & formal_names("KATHRYN")
    assert formal_names("ZORVATH") == {"ZORVATH"}
    assert not formal_names("ROBERT") & formal_names("WILLIAM")
    assert not formal_names("PATRICK") & formal_names("PATRICIA")


@pytest.mark.parametrize(
    ("value", "people"),
    [
        ("Mr. and Mrs. Oren Vask Jr.", "Mr. Oren Vask Jr.|Mrs. Vask"),
        ("Oren & Ada Vask", "Oren Vask|Ada Vask"),
        ("Vask, Oren and Ada", "Oren Vask|Ada Vask"),
        ("Oren/Ada van Dyke", "Oren van Dyke|Ada van Dyke"),
        ("Oren Vask Jr. and Ada", "Oren Vask Jr.|Ada Vask"),
        ("Oren Vask and Ada Quillon", "Oren Vask|Ada Quillon"),
        ("Dr. and Mrs. Oren and Ada Vask", "Dr. Oren Vask|Mrs. Ada Vask"),
        ("Zorvath Quillon, Oren & Ada", "Zorvath Quillon, Oren|Zorvath Quillon, Ada"),
        ("Vask & Sons", "Vask & Sons"),
        ("VASK, OREN", "VASK, OREN"),
    ],
)
def test_people(kb, value, people):
    assert kb["name"].people(value) == people.split("|")


@pytest.mark.parametrize(
    ("value", "standard"),
    [
        ("TOVA MACHADO IV", "Tova Machado IV"),
        ("IAN MCDONALD", "Ian McDonald"),
        ("ISLA MACLEOD", "Isla MacLeod"),
        ("Ian Mcvask", "Ian McVask"),
        ("ANA O'NEIL", "Ana O'Neil"),
        ("lena mackey-d’arcy iii", "Lena Mackey-D’Arcy III"),
        ("VASK, OREN", "Oren Vask"),
        ("doctor bill vask junior", "Dr. Bill Vask Jr."),
        ("Ada van der Quill, ph.d.", "Ada van der Quill PhD"),
        ("Ada DeVito", "Ada DeVito"),
        ("tj ng", "TJ Ng"),
        ("JOSÉ ÑANDÚ", "José Ñandú"),
    ],
)
def test_standardize(kb, value, standard):
    assert kb["name"].standardize(value) == standard


@pytest.mark.parametrize(
    "values",
    [
        ["Mr. Victor Johnson", "Victor Jonson, JD", "JOHNSON, VICTOR", "Johnson Victor", "Vic Jhonson"],
        ["Bill Smith", "Doctor William Smyth", "Wm. Smtih", "Wiliam Smith", "Willaim Smith"],
        ["Catherine Larsen", "Kathryn Larson", "Kate Larson"],
        ["Steven Philips", "Stephen Phillips"],
        ["Ana Lopez Vask", "Lopez Vask, Ana", "Ana Lopez-Vask"],
        ["Ian MacDonald", "Ian McDonald", "Ian Mc Donald"],
        ["Ana O'Brien", "Ana O Brien", "OBrien, Ana"],
        ["Ada Van Dyke", "VanDyke, Ada"],
        ["Oren Vask Jr.", "Vask, Oren, Junior", "Vask Jr, Oren"],
        ["Oren T. Vask", "Oren Tobias Vask"],
    ],
)
def test_one_person(count_codes, values):
    assert count_codes("name", values) == 1


@pytest.mark.parametrize(
    "given_names",
    [
        "Mary Mark Marie Maria Mario Marty",
        "Jon Joan Jane Jean June Juan Joann",
        "Eric Erica Erin Aaron",
        "Daniel Danielle Daniela",
        "Chris Christopher Christine Christina",
        "Pat Patrick Patricia",
        "Alex Alexander Alexandra",
        "Sam Samuel Samantha",
        "Kathy Katherine Kathleen",
        "Francis Frances Terry Terri Tony Toni",
        "Jim Tim Tom Dan Don",
    ],
)
def test_different_given_names_stay_apart(count_codes, given_names):
    assert count_codes("name", [f"{name} Vask" for name in given_names.split()]) == len(given_names.split())


@pytest.mark.parametrize(
    "family_names",
    [
        "Hall Hill Hull Hale",
        "Chen Chan Chin Chang Zhang",
        "Miller Muller Mills",
        "Ivanov Ivanova",
        "Willis Wiles Davis Davies",
    ],
)
def test_different_family_names_stay_apart(count_codes, family_names):
    assert count_codes("name", [f"Ada {name}" for name in family_names.split()]) == len(family_names.split())


@pytest.mark.parametrize("sensitivity", [85, 90, 95])
def test_generations_and_middle_initials_stay_apart(count_codes, sensitivity):
    values = ["Oren Vask", "Oren Vask Jr", "Oren Vask Sr", "Oren Vask III", "Oren A Vask", "Oren B Vask"]
    assert count_codes("name", values, sensitivity) == len(values)
    assert count_codes("name", values, 75) == 1


def test_a_couple_known_only_by_title_stay_apart(count_codes):
    assert count_codes("name", ["Mr. Vask", "Mrs. Vask", "Mr. John Vask", "Mrs. John Vask"]) == 4


def test_names_that_look_like_placeholders_are_names(count_codes):
    assert count_codes("name", ["Null", "NA", "Nan", "Blank"]) == 4


@pytest.mark.parametrize("value", ["Mr.", "Mr. & Mrs.", "12345", "Current Resident"])
def test_no_name_gives_no_code(kb, value):
    assert kb["name"].match_code(value) is None


@pytest.mark.parametrize("given", ["Pat", "Chris", "Kim", "Terry", "John", "Mary", "Wei", "Zorvath"])
@pytest.mark.parametrize("title", ["Mrs", "Ms.", "Miss"])
def test_a_mans_and_a_womans_title_never_share_a_code(count_codes, given, title):
    assert count_codes("name", [f"Mr {given} Smith", f"{title} {given} Smith"]) == 2
    assert count_codes("given_name", [f"Mr {given}", f"{title} {given}"]) == 2


def test_a_title_that_says_no_more_than_the_given_name_is_ignored(count_codes):
    assert count_codes("name", ["Mr John Smith", "John Smith", "Mr. Jhon Smith", "Dr John Smith"]) == 1
    assert count_codes("name", ["Mrs Kate Smith", "Katherine Smith", "Smith, Ms. Katherine"]) == 1
    assert count_codes("name", ["Mrs Pat Smith", "Ms Pat Smith"]) == 1
    assert count_codes("name", ["Mr Zorvath Smith", "Zorvath Smith"]) == 1
    assert count_codes("name", ["Mr Pat Smith", "Mrs Pat Smith", "Pat Smith"]) == 3
    assert count_codes("name", ["Mr Dean Smith", "Mrs Deann Smith", "Mr Julian Smith", "Ms Juliann Smith"]) == 4
