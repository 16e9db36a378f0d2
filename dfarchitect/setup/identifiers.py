"""Tells an identifier of the entity from a row id, a household's number or the result of an earlier match."""

import re

from dfarchitect.setup.column import MISSING, SampleColumn
from dfarchitect.setup.findings import Findings
from dfarchitect.setup.relations import Pairs, agreement
from dfarchitect.setup.shapes import OFFICIAL_NUMBER
from qkb.folding import fold

_MOST = 3
_CODE = re.compile(r"(?=.*\d)[\w ./#-]{3,40}")
_AMOUNT = re.compile(r"-?[\d,. ]*\d[.,](?:\d\d|[1-9])")


def find_identifiers(found: Findings) -> None:
    for column in found.open:
        is_official = column.hinted("official") or column.share(OFFICIAL_NUMBER) >= 0.7
        if column.is_category or column.digit_share < 0.25:
            continue
        if not is_official and (column.hinted("cluster") or _numbers_groups(column)):
            found.ignore(column, "an earlier grouping")
        elif column.share(_CODE) < 0.8 or column.share(_AMOUNT) >= 0.5:
            continue
        elif is_official or _repeats_for_one_entity(found, column):
            if len(found.holding("identifier")) >= _MOST:
                found.ignore(column, "adds little")
                continue
            found.take(column, "identifier", column.name)
        elif column.variety > 0.98:
            found.ignore(column, "a row id" if column.fill > 0.98 else "never repeats")


def _numbers_groups(column: SampleColumn) -> bool:
    """Whether its numbers count up from the start, as those that a match gives to its clusters."""
    numbers = column.numbers
    if len(numbers) < len(column.values) or column.fill < 1 or not 0.1 < column.variety < 1:
        return False
    if len(column.names) > 1 or any(number < 0 or number % 1 for number in numbers):
        return False
    rows = column.filled / column.share_read
    return numbers[0] <= 2 + rows / 50 and numbers[-1] <= rows + 2 and not column.hinted("name")


def _repeats_for_one_entity(found: Findings, column: SampleColumn) -> bool:
    """Whether rows that share it are mostly alike. Those of one household or one batch of orders are not."""
    pairs = found.relations.sharing(column)
    if not len(pairs[0]) or column.hinted("aside") or (column.length < 4 and not column.hinted("identifier")):
        return False
    if name := found.first("given_name", "full_name"):
        return _share_of_other_people(name, found.holding("date"), pairs) <= 0.2
    witnesses = found.holding("family_name", "organization", "text", "address", "phone", "email")
    agreements = [share for witness in witnesses if (share := agreement(witness, pairs)) is not None]
    if not agreements or column.filled < 30:
        return column.variety > 0.2 and (column.hinted("identifier") or column.length >= 6)
    return max(agreements) >= 0.2


def _share_of_other_people(name: SampleColumn, dates: list[SampleColumn], pairs: Pairs) -> float:
    """Of the pairs, those with no date in common and initials that do not fit."""
    one, other = pairs
    apart = (name.codes[one] != MISSING) & (name.codes[other] != MISSING)
    known = max(1, int(apart.sum()))
    for date in dates:
        apart &= (date.codes[one] != date.codes[other]) | (date.codes[one] == MISSING) | (date.chance > 0.05)
    texts = (name.cells.take(rows[apart]).to_pylist() for rows in pairs)
    initials = ([{word[0] for word in fold(text).split()} for text in side] for side in texts)
    return sum(not (a <= b or b <= a) for a, b in zip(*initials, strict=True)) / known
