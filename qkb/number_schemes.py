"""Which numbering schemes a country has, and what python-stdnum makes of a number under them."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

VALID, BAD_CHECK_DIGIT, BAD_FORMAT = "", "bad_check_digit", "bad_format"

# Names of stdnum's modules, by country. Personal numbers whose check reads the clock are left out.
_TAX = (
    "AR cuit; AT tin; AU tfn abn; BE vat; BR cpf cnpj; CA sin bn; CH ssn uid; CL rut; CN uscc; CO nit; "
    "DE idnr stnr; DK cvr; ES nif; FI ytunnus; FR nif; GB utr; GR vat; HR oib; IE pps; IL idnr; IN pan; "
    "IT codicefiscale; JP cn; KR brn; MX rfc; NL bsn; NO orgnr; NZ ird; PL nip pesel; PT nif; RU inn; "
    "SE orgnr; SG uen; TR vkn tckimlik; US ssn itin ein; ZA tin"
)
_COMPANY = (
    "AT businessid; AU acn abn; BE vat; BR cnpj; CA bn; CH uid; CN uscc; DK cvr; EE registrikood; ES cif; "
    "FI ytunnus; FR siren siret; IL hp; IT iva; JP cn; KR brn; NO orgnr; PL regon; PT nif; RO cui; RU ogrn; "
    "SE orgnr; SG uen; SI maticna; TW ubn; UA edrpou; US ein"
)
_MODULES = {
    kind: {entry.split()[0]: entry.split()[1:] for entry in table.split(";")}
    for kind, table in (("tax", _TAX), ("company", _COMPANY))
}
# Numbers with no check digit, which stdnum lacks: National Insurance, Companies House, KvK, CRO.
_SHAPES = {
    ("tax", "GB"): (r"(?!BG|GB|KN|NK|NT|TN|ZZ)[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z]\d{6}[A-D]", 0),
    ("company", "GB"): (r"\d{5,8}|(?:SC|NI|OC|SO|NC|LP|SL|NL|FC|SF|NF|IP|SP|RC|RS|CE|CS|OE|R0)\d{6}", 8),
    ("company", "NL"): (r"\d{7,8}", 8),
    ("company", "IE"): (r"\d{4,6}", 0),
}
_VAT_PREFIXES = {"EL": "GR", "XI": "GB"}


class Checked(NamedTuple):
    problem: str
    compact: str = ""
    written: str = ""
    """As the scheme prints it."""


Scheme = Callable[[str], Checked]


def _of_module(country: str, name: str) -> Scheme | None:
    from stdnum.exceptions import InvalidChecksum, ValidationError
    from stdnum.util import get_cc_module

    module = get_cc_module(country, name)
    if module is None:
        return None
    write = getattr(module, "format", module.compact)

    def check(number: str) -> Checked:
        try:
            compact = module.validate(number)
            return Checked(VALID, compact, write(compact))
        except InvalidChecksum:
            return Checked(BAD_CHECK_DIGIT)
        # A few modules index or convert before they have checked the length and the characters.
        except (ValidationError, ValueError, LookupError):
            return Checked(BAD_FORMAT)

    return check


def _of_shape(shape: str, width: int) -> Scheme:
    def check(number: str) -> Checked:
        compact = re.sub(r"[ .-]", "", number).upper()
        if not re.fullmatch(shape, compact) or not compact.strip("0"):
            return Checked(BAD_FORMAT)
        return Checked(VALID, compact.zfill(width), compact.zfill(width))

    return check


@cache
def schemes_of(kind: str, country: str) -> tuple[Scheme, ...]:
    """`kind` is tax, vat or company, and `country` two capital letters."""
    if not re.fullmatch("[A-Z]{2}", country):
        return ()
    if kind == "vat":
        country, names = _VAT_PREFIXES.get(country, country), ["vat"]
    else:
        names = _MODULES[kind].get(country, [])
    schemes = [scheme for name in names if (scheme := _of_module(country, name))]
    if shape := _SHAPES.get((kind, country)):
        schemes.append(_of_shape(*shape))
    return tuple(schemes)


def check_number(kind: str, country: str, number: str) -> Checked:
    results = [scheme(number) for scheme in schemes_of(kind, country)]
    if " " in number and all(result.problem == BAD_FORMAT for result in results):
        return check_number(kind, country, number.replace(" ", ""))
    valid = [result for result in results if not result.problem]
    if not valid:
        return Checked(BAD_CHECK_DIGIT if Checked(BAD_CHECK_DIGIT) in results else BAD_FORMAT)
    if len({result.written for result in valid}) > 1:
        # Nine bare digits may be an SSN or an EIN, and hyphens would claim to know which.
        return valid[0]._replace(written=valid[0].compact)
    return valid[0]


def check_iban(number: str) -> Checked:
    from stdnum import iban
    from stdnum.exceptions import InvalidChecksum, ValidationError

    try:
        # The national check would refuse banks that are newer than the library's lists.
        compact = iban.validate(number, check_country=False)
    except ValidationError as error:
        return Checked(BAD_CHECK_DIGIT if isinstance(error, InvalidChecksum) else BAD_FORMAT)
    return Checked(VALID, compact, iban.format(compact))
