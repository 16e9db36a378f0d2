import pytest

import qkb


@pytest.mark.parametrize(
    ("value", "tokens"),
    [
        ("Quillon Tools LLC", ("Quillon Tools", "LLC", None)),
        ("Quillon, Vask & Co., Inc.", ("Quillon, Vask & Co.", "Inc.", None)),
        ("Quillon Corporation", ("Quillon", "Corporation", None)),
        ("Quillon Limited Partnership", ("Quillon", "Limited Partnership", None)),
        ("Quillon Pty. Ltd.", ("Quillon", "Pty. Ltd.", None)),
        ("Kiln Workers Local 12", ("Kiln Workers", None, "Local 12")),
        ("Quillon Inc #42", ("Quillon", "Inc", "#42")),
        ("Quillon GmbH & Co. KG", ("Quillon", "GmbH & Co. KG", None)),
        ("Quillon Sp. z o.o.", ("Quillon", "Sp. z o.o.", None)),
        ("OOO Quillon", ("Quillon", "OOO", None)),
        ("Fernby Day Spa", ("Fernby Day Spa", None, None)),
        ("Quillon LLC - Fernby", ("Quillon", "LLC", "- Fernby")),
        ("Limited Editions", ("Limited Editions", None, None)),
    ],
)
def test_parse(kb, value, tokens):
    assert tuple(kb["organization"].parse(value).values()) == tokens
    assembled = kb["organization"].assemble(kb["organization"].parse(value))
    assert kb["organization"].match_code(assembled, 95) == kb["organization"].match_code(value, 95)


@pytest.mark.parametrize(
    ("value", "standard"),
    [
        ("QUILLON TOOLS, L.L.C.", "Quillon Tools LLC"),
        ("quillon intl mfg incorporated", "Quillon International Manufacturing Inc"),
        ("THE BANK OF FERNBY", "The Bank of Fernby"),
        ("MCVASK'S BBQ", "McVask's BBQ"),
        ("QUO Fernby eTools", "QUO Fernby eTools"),
        ("quillon s.a. de c.v.", "Quillon SA de CV"),
        ("Quillon A/S", "Quillon A/S"),
        ("FERNBY ARTS CENTRE", "Fernby Arts Centre"),
        ("q&v ltd.", "Q&V Ltd"),
        ("LIMITED EDITIONS", "Limited Editions"),
    ],
)
def test_standardize(kb, value, standard):
    assert kb["organization"].standardize(value) == standard


@pytest.mark.parametrize(
    "values",
    [
        ["Quillon Tools LLC", "The Quillon Tool Co., Inc.", "QUILON TOOLS", "Quillen Tools Corp"],
        ["Vask & Sons", "Vask and Sons"],
        ["Q.V.T. Intl", "QVT International", "Q V T Internatonal"],
        ["Kiln-Mart", "Kiln Mart", "KilnMart"],
        ["St. Orla's Hosp.", "Saint Orlas Hospital"],
        ["Depot 1", "Depot #1", "Depot No. 1"],
    ],
)
def test_one_organization(count_codes, values):
    assert count_codes("organization", values) == 1


@pytest.mark.parametrize(
    "values",
    [
        ["Quillon Tools", "Quillon Toys", "Quillon Holdings", "Quillon"],
        ["ABC Plumbing", "ABK Plumbing", "AB Plumbing", "ABB Plumbing"],
        ["First Bank of North Fernby", "First Bank of South Fernby", "Second Bank of North Fernby"],
        ["Kiln Workers Local 12", "Kiln Workers Local 21"],
        ["Vask Fund II", "Vask Fund III", "Vask Fund I"],
        ["Hall Electric", "Hill Electric"],
    ],
)
def test_different_organizations(count_codes, values):
    assert count_codes("organization", values) == len(values)


def test_legal_forms_count_from_90_and_vague_endings_from_85(count_codes):
    assert count_codes("organization", ["Quillon Inc", "Quillon LLC"], 90) == 2
    assert count_codes("organization", ["Quillon Inc", "Quillon Holdings Group"], 80) == 1


def test_a_son_meets_sons_but_not_a_family_name():
    code = qkb.load("en_US")["organization"].match_code
    assert code("John & Sons") == code("John and Son Ltd") != code("Johnson Ltd")
    assert code("Vask Toys") == code("Vask Toy Co")
