"""Settles the columns whose values have a telling shape, or come from a short list."""

import re

from dfarchitect.setup import vocabulary
from dfarchitect.setup.column import SampleColumn
from dfarchitect.setup.dates import is_date
from dfarchitect.setup.findings import Findings

COUNTRY = "a country"
TITLE = "a title"
_FEWEST_FILLED = 0.02
_EMAIL = re.compile(r".*[^\s@]@[^\s@]+\.\w\w.{0,40}")
_WEBSITE = re.compile(
    r"(?:https?://|www\.)\S+|[a-z\d-]{2,}(?:\.[a-z\d-]+)*\.(?:com|org|net|edu|gov|info|biz|[a-z]{2})(?:/\S*)?"
)
_FILE = re.compile(r".*\.(?:csv|tsv|txt|xlsx?|json|xml|parquet|dat|pdf|jpe?g|png|gif)")
_HASH = re.compile(r"\{?[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}\}?|[\da-f]{20,}")
_PHONE = re.compile(r"(?:[a-z]{1,6}[.: ]+)?\(?\+?(?:[ ()./‐‑–-]*\d){7,15}(?:,? ?(?:x|ext\.?|#) ?\d{1,6})?")
_DIALLED = re.compile(r"\+.*|.*\(\d+\).*")
_BARE = re.compile(r"\d+(?:\.0)?")
_TRUNK_OR_AMERICAN = re.compile(r"0[1-9]\d{7,9}|00\d{9,13}|1?[2-9]\d{9}(?:\.0)?")
_LOCAL_AMERICAN = re.compile(r"(?:[2-9]\d\d)?[2-9]\d{6}(?:\.0)?")
_NO_PHONE = re.compile(r"-?\d+\.\d*[1-9]\d*|\d+\.00|\d{1,3}(?:\.\d{1,3}){3}|\d{5}-\d{3,4}|\d{1,3}(?:[ .]\d{3})+\.\d\d")
OFFICIAL_NUMBER = re.compile(
    r"\d{3}-\d\d-\d{4}|\d\d-\d{7}|[a-z]{2} ?\d\d ?\d\d ?\d\d ?[a-d]"  # SSN, EIN, National Insurance
    r"|\d{3}\.\d{3}\.\d{3}-\d\d|\d\d\.\d{3}\.\d{3}/\d{4}-\d\d"  # CPF, CNPJ
    r"|(?:\d\d)?\d\d[01]\d[0-3]\d-\d{4}"  # Nordic personal numbers
    r"|[a-z]{6}\d\d[a-z]\d\d[a-z]\d{3}[a-z]"  # Codice fiscale
    r"|(?:atu|be|che|de|dk|es|fi|fr|gb|ie|it|lu|nl|no|pl|pt|se)[ -]?[a-z]?\d[\d .]{7,}[\da-z ]*"  # VAT, IBAN
)
_LIST = re.compile(r"(?s).*\S ?(?:\*\*|[;|]) ?\S.*")
_COMMA_LIST = re.compile(r"[^,]{1,30}(?:,[^,]{1,30}){2,}")


def settle_by_shape(found: Findings) -> None:
    for column in found.open:
        if not column.filled:
            found.ignore(column, "empty")
        elif column.fill < _FEWEST_FILLED:
            found.ignore(column, "mostly empty")
        elif column.is_running and not _may_be_more_than_a_counter(column):
            found.ignore(column, "a row id")
        elif column.share(_FILE) > 0.8:
            found.ignore(column, "a file name")
        elif column.share(_HASH) > 0.8 and column.variety == 1:
            found.ignore(column, "a row id")
        elif len(column.distinct) == 1 and column.filled >= 30:
            is_country = column.share_in(vocabulary.countries()) > column.share_in(vocabulary.states())
            found.ignore(column, COUNTRY if is_country or column.hinted("country") else "one value throughout")
        elif holds := _contact(column):
            if column.is_category:
                found.ignore(column, "shared by many rows")
            else:
                found.take(column, holds)
        elif column.digit_share < 0.2 or column.hinted("gender"):
            _settle_listed(found, column)
    if not found.first("gender"):
        # Mr and Mrs are all that tells a couple with one initial apart.
        for column in [c for c in found.columns if found.reasons.get(c) == TITLE][:1]:
            del found.reasons[column]
            found.take(column, "gender")


def is_list(column: SampleColumn) -> bool:
    if column.share(_LIST) >= 0.25:
        return True
    # Commas also part an address or a name. The items of a list recur in other positions.
    rows = [[item.strip() for item in value.split(",")] for value in set(column.values) if _COMMA_LIST.fullmatch(value)]
    later = {item for items in rows for item in items[1:]}
    return len(rows) >= 0.2 * len(set(column.values)) and sum(items[0] in later for items in rows) > 0.5 * len(rows)


def _may_be_more_than_a_counter(column: SampleColumn) -> bool:
    """A few close postal codes, phones or house numbers look like a counter."""
    return column.filled < 30 and column.hinted("postal", "phone", "house", "birth", "year", "month", "day", "street")


def _contact(column: SampleColumn) -> str | None:
    if column.share(_EMAIL) >= 0.5 and column.word_count < 3:
        return "email"
    if column.share(_WEBSITE) >= 0.6:
        return "website"
    return "phone" if _is_phone(column) else None


def _is_phone(column: SampleColumn) -> bool:
    if column.share(_PHONE) < (0.4 if column.hinted("phone") else 0.7) or is_date(column):
        return False
    if column.share(_DIALLED) >= 0.15:
        return True
    if column.share(OFFICIAL_NUMBER) >= 0.6 or column.share(_NO_PHONE) >= 0.5:
        return False
    if column.hinted("phone"):
        return True
    if (
        column.hinted("official", "identifier", "postal", "aside")
        or column.digit_share < 0.9
        or _has_check_digit(column)
    ):
        return False
    if column.share(_BARE) < 0.7:
        return True
    return column.share(_TRUNK_OR_AMERICAN) >= 0.95 or (
        len(column.distinct) >= 50 and column.share(_LOCAL_AMERICAN) >= 0.97
    )


def _has_check_digit(column: SampleColumn) -> bool:
    """Luhn's, which many company and insurance numbers have, and one phone number in ten by chance."""

    def passes(words: list[str]) -> bool:
        digits = [int(letter) for letter in reversed("".join(words)) if letter.isdecimal()]
        return sum(sum(divmod(digit * (1 + n % 2), 10)) for n, digit in enumerate(digits)) % 10 == 0

    return len(column.distinct) >= 4 and column.share_of_words(passes) >= 0.75


def _settle_listed(found: Findings, column: SampleColumn) -> None:
    few = len(column.distinct) <= 12
    if few and column.share_in(vocabulary.NAME_SUFFIXES) >= 0.6:
        found.take(column, "name_suffix")
    elif few and column.share_in(vocabulary.TITLES) >= 0.8 and column.length > 1.5:
        found.ignore(column, TITLE)
    elif (
        few and not column.hinted("middle") and (column.hinted("gender") or column.share_in(vocabulary.GENDERS) >= 0.95)
    ):
        found.take_best("gender", [column], lambda _: 1, 0)
    elif not column.hinted("given", "family", "city") or column.filled >= 30:
        states, countries = column.share_in(vocabulary.states()), column.share_in(vocabulary.countries())
        if "yes" in column.values or "ja" in column.values:
            return  # No is not Norway here.
        if countries >= 0.8 and countries + column.hinted("country") > states + column.hinted("state"):
            found.ignore(column, COUNTRY)
        elif states >= 0.75:
            found.take_best("state", [column], lambda _: 1, 0)
