"""Finds a column that names each record from one export to the next. In doubt it finds none."""

import re
from collections.abc import Collection, Sequence

from dfarchitect.columns import name_key
from dfarchitect.setup.column import SampleColumn
from dfarchitect.setup.headers import header_words
from dfarchitect.setup.sample import Sample

_FEWEST_ROWS = 3
_LOW_START = 100
_ONE_WORD = re.compile(r"(?=.*\d)\{?\w[\w/#-]{0,62}(?:\}|\.0)?")
_SURELY_AN_ID = re.compile(r"\{?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\}?|[a-z]{1,5}[_-]?\d{4,}")
_NUMBER = re.compile(r"\d{1,18}", re.ASCII)
_OWN_WORDS = """id uid uuid guid key pk urn no nr num number nummer numero code ref reference record rec unique
    customer cust client contact person member membership account acct patient donor supporter student employee user
    subscriber vendor supplier company crm kunde kunden klant mitglied mitglieds cliente"""
_OWN_HEADER = re.compile(f"(?:{'|'.join(_OWN_WORDS.split())}){{1,4}}")
_ID_ENDING = re.compile(r".*(?:id|key|pk|urn|no|nr|num|number|nummer|numero|code|ref|reference)|(?:id|numero|code).*")
_PASSING_WORDS = {"row", "rowid", "line", "index", "idx", "seq", "sequence", "hash", "checksum", "export", "run"}


def record_key(samples: Sequence[Sample], candidates: Collection[str]) -> str | None:
    """Of the candidates, one that every source has and that is a lasting id in each."""
    ranks = {}
    for name in candidates:
        own = [next((n for n in s.rows.column_names if name_key(n) == name_key(name)), None) for s in samples]
        columns = [SampleColumn([sample], {0: found}) for sample, found in zip(samples, own, strict=True) if found]
        if len(columns) == len(samples) and all(map(_is_lasting_id, columns)):
            ranks[name] = (not _is_headed_as_id(name), columns[0].values, name)
    return min(ranks, key=ranks.__getitem__, default=None)


def _is_lasting_id(column: SampleColumn) -> bool:
    if column.filled < _FEWEST_ROWS or column.fill < 1 or column.variety < 1 or column.share(_ONE_WORD) < 0.9:
        return False
    # An order's or a load's number is another one in the next export.
    words = map(str.lower, header_words(column.name))
    if column.hinted("event", "aside", "cluster") or not _PASSING_WORDS.isdisjoint(words):
        return False
    return (_is_headed_as_id(column.name) or column.share(_SURELY_AN_ID) == 1) and not _may_count_rows(column)


def _is_headed_as_id(name: str) -> bool:
    """As the id of the record itself, which `store_id` is not."""
    joined = "".join(header_words(name)).lower()
    return bool(_OWN_HEADER.fullmatch(joined) and _ID_ENDING.fullmatch(joined))


def _may_count_rows(column: SampleColumn) -> bool:
    """Whether an export may have numbered its rows here, so that the next one gives the numbers to other people.

    Such numbers leave no gaps or, once rows have been filtered out, still start low. A fixed text may surround them.
    """
    parts = [_NUMBER.findall(value.removesuffix(".0")) for value in column.distinct.to_pylist()]
    frames = {_NUMBER.sub("0", value.removesuffix(".0")) for value in column.values}
    if len(frames) > max(2, len(column.values) // 10):
        return False  # Letters and digits at random.
    rows = column.filled / column.share_read
    for position in range(max(map(len, parts))):
        numbers = [int(found[position]) for found in parts if position < len(found)]
        if 2 * len(set(numbers)) < len(parts):
            continue  # Such as the year in 2021-0415.
        # The size of a file that is read in parts is an estimate.
        is_gapless = max(numbers) - min(numbers) < rows * (1.02 if column.share_read == 1 else 1.25)
        if is_gapless or min(numbers) <= _LOW_START:
            return True
    return False
