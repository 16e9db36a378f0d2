"""How a decision names a record. A fingerprint has a digest for each column, so it outlasts a change of columns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

BY_CONTENT = "content:"
"""Starts the name of a record that has no key of its own."""
TOLD_APART = "/"
"""In such a name: other records had the same compared fields, so the other columns are part of it."""
OTHERS = " | "
GUESSED = "?"
"""Ends a source that nobody stated. The record is wherever its key is, and in this source if several have it."""

Cells = Mapping[str, str]
"""By the tag of a column, the digest of its value."""


class Identity(NamedTuple):
    source: str
    record: str
    fingerprint: str = ""
    """Empty in a decision that was made outside the product, which therefore never reopens."""

    @property
    def has_key(self) -> bool:
        return not self.record.startswith(BY_CONTENT)


def parse(fingerprint: str) -> tuple[Cells, Cells]:
    """The compared columns, and the others."""
    compared, _, others = fingerprint.partition(OTHERS.strip())
    return _cells(compared), _cells(others)


def is_unchanged(then: Cells, now: Cells) -> bool:
    """Whether the columns that are left hold what they did. A renamed column is known by its value."""
    if any(now.get(name, value) != value for name, value in then.items()):
        return False
    filled = [name in now or value in now.values() for name, value in then.items() if value]
    return 2 * sum(filled) > len(filled) or not filled


def _cells(text: str) -> Cells:
    return {name: value for name, _, value in (token.partition("=") for token in text.split())}


def by_basis(records: Iterable[Identity], tags: Set[str], fewest: int) -> dict[tuple[str, ...], dict[Identity, Cells]]:
    """The records' compared cells, grouped by which of those columns are among `tags`, if `fewest` or more are."""
    found: dict[tuple[str, ...], dict[Identity, Cells]] = defaultdict(dict)
    for one in records:
        compared = parse(one.fingerprint)[0]
        if len(basis := tuple(sorted(compared.keys() & tags))) >= fewest:
            found[basis][one] = compared
    return found


def unparsed(cells: Cells, tags: Iterable[str]) -> str:
    """Those cells, as a fingerprint writes them."""
    return " ".join(f"{name}={cells[name]}" for name in tags)
