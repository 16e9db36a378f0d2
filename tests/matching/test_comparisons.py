import pytest

from tests.matching.matching import matched

CASES = [
    ("full_name", "William Vask", "VASK, BILL", {"given_name": "nickname", "family_name": "same"}),
    ("full_name", "W. Vask", "Dr. William Vaks", {"given_name": "initial", "family_name": "typing error"}),
    ("full_name", "Ana Tova Vask", "Ana T Vask", {"middle_name": "same initial"}),
    ("given_name | family_name", "Oren | Vask", "Vask | Oren", {"given_name": "same", "family_name": "same"}),
    ("given_name | family_name", "Renée | O'Neil", "RENEE | ONEIL", {"given_name": "same", "family_name": "same"}),
    (
        "given_name | family_name",
        "Ana | López Vask",
        " | Lopez",
        {"given_name": "missing", "family_name": "one of two"},
    ),
    ("full_name", "Dña. Ana Vask", "Ana Vask", {"given_name": "same"}),
    ("full_name", "M. Paul Vask", "Pan Paul Vask", {"given_name": "same"}),
    ("full_name", "Иванов Иван Петрович", "Иван Петрович Иванов", {"given_name": "same", "middle_name": "same"}),
    ("full_name", "山口 春香", "山口春香", {"given_name": "same", "family_name": "same"}),
    ("full_name", "Anselma Vask", "Vanesa Vask", {"given_name": "different"}),
    ("given_name", "Tova Lin", "Tovalin", {"given_name": "nickname"}),
    ("organization", "Jäger und Böhm Gesellschaft mbH", "Jaeger & Boehm GmbH", {"organization": "same"}),
    ("organization", "F.lli Quillon", "Fratelli Quillon Srl", {"organization": "same"}),
    ("organization", "Hnos. Quillon", "Hermanos Quillon", {"organization": "nearly the same"}),
    ("organization", "Quillon Fund II", "Quillon Fund 2", {"organization": "same"}),
    ("organization", "Cousin Tools", "Counin Tools", {"organization": "nearly the same"}),
    ("organization", "Quil Mart Stores", "Quilmart Store", {"organization": "nearly the same"}),
    ("identifier", "DE 811 204 567", "811204567", {"identifier": "same"}),
    ("gender", "Mrs.", "F", {"gender": "same"}),
    ("date", "1970-01-01", "01/01/1970", {"date": "missing"}),
    ("organization", "The Quillon Tool Co.", "Tool Quillon LLC", {"organization": "same"}),
    ("organization", "Quillon Tools", "Quilon Tools", {"organization": "nearly the same"}),
    ("organization", "Harrow Freight Lines", "HFL", {"organization": "acronym"}),
    ("text", "Red oak table, large", "large table red oak", {"text": "same"}),
    ("address", "27 North Kiln Road", "27 N KILN RD", {"address": "same"}),
    ("address", "5 Fifth Avenue", "5 5th Ave", {"address": "same"}),
    ("address", "27 Kiln Rd Apt 2", "27 Kiln Rd #3", {"address": "another unit"}),
    ("address", "27 Larkspur Rd", "27 Larksupr Rd", {"address": "typing error"}),
    ("address", "27 Kiln Rd", "410 Kiln Rd", {"address": "same street, another number"}),
    ("address", "27 N Kiln Rd", "27 S Kiln Rd", {"address": "different"}),
    ("address", "27 12th St", "27 21st St", {"address": "different"}),
    (
        "address | postal_code",
        "9 Kiln Rd | 5401",
        "4 Dock St | 05401-1234",
        {"address": "same postal code, another street"},
    ),
    ("address | city", "27 Kiln Rd, St. Paul, MN | ", "27 Kiln Road | Saint Paul", {"address": "same"}),
    ("house_number | address", "27 | Kiln Road", " | 27 Kiln Rd", {"address": "same"}),
    ("city_state_postal", "Dayton, Ohio", "DAYTON OH 45402", {"address": "same city"}),
    ("phone", "+1 (937) 555-0114 x7", "937.555.0114", {"phone": "same"}),
    ("phone", "+44 1632 960123", "01632 960123", {"phone": "same"}),
    ("phone", "212-555-0147", "312-555-0147", {"phone": "different"}),
    ("phone", "555-0114", "937-555-0114", {"phone": "same"}),
    ("phone", "937-555-0114", "937-555-0141", {"phone": "typing error"}),
    ("home:phone | work:phone", "937-555-0114 | 208-555-0167", "208-555-0167 | ", {"phone": "same"}),
    ("email", "Ada@Example.com ", "ada@example.com", {"email": "same"}),
    ("email", "aquillon@example.com", "aquillon@example.org", {"email": "same user name"}),
    ("email", "ada.quillon18@example.com", "ada.quillon114@example.org", {"email": "different"}),
    ("email", "info@quillon.example", "info@harrow.example", {"email": "different"}),
    *(
        ("family_name | email", one, other, {"email": level})
        for one, other, level in [
            ("Vask | a.vask@example.com", "Vask | a.vask@post.test", "different"),
            ("Vask | a.vask@example.com", "Vask | a_vask@example.com", "different"),
            ("Vask | avask@example.com", "Vask | ovask@example.com", "different"),
            ("Radby | oradby@example.com", "Bradby | obradby@example.com", "different"),
            ("Vask | vask71@example.com", "Vask | vask71@post.test", "same user name"),
            ("Vask | a.vask@example.com", "Vask | a.vask@exampel.com", "typing error"),
        ]
    ),
    ("website", "https://www.example.com/", "example.com", {"website": "same"}),
    ("date", "9 March 1971", "19710309", {"date": "same"}),
    ("date", "03/04/1971", "1971-04-03", {"date": "day and month swapped"}),
    ("date", "1971-01-01", "1971-01-01", {"date": "only the year known"}),
    ("date", "1971-03-09", "1981-03-09", {"date": "typing error"}),
    ("date | year | month | day", "1971-03-09 | | | ", " | 1971 | 3 | 9", {"date": "same"}),
    ("identifier", "0523-44-9017", "523449017", {"identifier": "same"}),
    ("code", "ab-1", "AB 1", {"code": "same"}),
    ("gender", "female", "F", {"gender": "same"}),
    ("number", "1,200.50", "1200,5", {"number": "same"}),
    ("number", "100", "103", {"number": "within the tolerance"}),
    ("latitude | longitude", "52.3700 | 4.8900", "52,3705 | 4,8905", {"location": "within the tolerance"}),
    ("latitude | longitude", "0 | 0", "0 | 0", {"location": "missing"}),
    ("list", "red; green; blue", "Blue, Red, Green", {"list": "most items"}),
]


def levels(bench, header, one, other, **settings):
    """Of a pair that an identifier makes a match, whatever the rest."""
    table = f"{header} | key:identifier\n{one} | 77120045\n{other} | 77120045"
    weights = [{"field": "key", "level": "same", "weight": 50}]
    [pair] = matched(bench, table, port="matched", weights=weights, **settings)
    return {name.removesuffix("_level"): level for name, level in pair.items() if name.endswith("_level")}


@pytest.mark.parametrize(("header", "one", "other", "expected"), CASES)
def test_levels(bench, header, one, other, expected):
    assert expected.items() <= levels(bench, header, one, other).items()


@pytest.mark.parametrize(
    ("header", "one", "other"),
    [
        ("family_name", "Müller", "Mueller"),
        ("address", "Paseo del Olmo, nº 3", "Pº del Olmo 3"),
        ("address", "V.le dei Pini n. 2", "Viale dei Pini, 2"),
        ("address", "ул. Садовая, д. 4", "ул. Садовая 4"),
        ("address", "Eichenpl. 22", "Eichenplatz 22"),
        ("address", "ul. Nowa 14 m. 3", "ul. Nowa 14/3"),
        ("address | house_number", "Zwaluwbaan | 7", "ZWALUWBAAN | 7"),
    ],
)
def test_foreign_spellings_are_the_same(bench, header, one, other):
    assert levels(bench, header, one, other, locale="neutral")[header.split()[0]] == "same"


@pytest.mark.parametrize(("holds", "one", "other"), [("date", "2021-02-26", "2021-03-03"), ("number", "10", "15")])
@pytest.mark.parametrize("tolerance", [4, 5])
def test_tolerances(bench, holds, one, other, tolerance):
    fields = [{"column": holds, "holds": holds, "tolerance": tolerance}, {"column": "key", "holds": "identifier"}]
    assert (levels(bench, holds, one, other, fields=fields)[holds] == "within the tolerance") == (tolerance == 5)


def test_a_rare_word_counts_more_than_a_common_one(bench):
    others = [
        f"{name} Community Health Center"
        for name in ["Alder", "Birch", "Cedar", "Dock", "Elm", "Fern", "Gorse", "Hazel"]
    ]
    table = "\n".join(["organization", "Quillon Community Health Center", "Quillon Center", *others])
    pairs = matched(bench, table, port="matched", match_cutoff=0.05)
    assert [(pair["record_1"], pair["record_2"]) for pair in pairs] == [("1", "2")]


def test_the_users_aliases_apply(bench):
    bench.file("mine/aliases.csv", "alias,standard,definitions\nObispo,San Luis Obispo,city\n")
    assert levels(bench, "city", "Obispo", "San Luis Obispo", knowledge="mine")["address"] == "same city"


def test_a_column_name_is_only_a_name(bench):
    name = 'l.@given "x" \'y'
    assert levels(bench, f"{name}:code | record:code", "a | b", "a | b")['l.@given_"x"_\'y'] == "same"
