"""What each column of a sample holds, for the first choices of a form.

The words are those of `matching.fields.HOLDINGS`, and `birth_date`, `change_date`, `country`, `title`, `record_id` and
`cluster`. A standardized column or a match code adds a word to its source's, as in `phone std` and `phone code`.
"""

from collections.abc import Collection, Mapping

from dfarchitect.setup import dates, shapes
from dfarchitect.setup.column import SampleColumn
from dfarchitect.setup.findings import Findings
from dfarchitect.setup.headers import header_words
from dfarchitect.setup.places import SECOND_ADDRESS
from dfarchitect.setup.proposal import settle
from dfarchitect.setup.record_key import record_key
from dfarchitect.setup.relations import Relations
from dfarchitect.setup.sample import Sample

_VAGUE = (None, "text", "code", "number", "identifier")
_BY_HEADER = {"country": "country", "postal": "postal_code", "state": "state", "city": "city", "phone": "phone"}
_BY_REASON = {shapes.COUNTRY: "country", shapes.TITLE: "title"}
_CHANGE_WORDS = {"updated", "update", "modified", "changed", "edited", "amended"}
_CLUSTER_HEADERS = {"clusterid", "cluster", "clusterno", "entityid", "matchgroup", "duplicategroup"}


def holdings_of(sample: Sample, added: Collection[str] = ()) -> dict[str, str]:
    """By column, the likeliest first. `added` are the columns that nodes worked out, which would count twice."""
    columns = [SampleColumn([sample], {0: name}) for name in sample.rows.column_names if name not in added]
    found = Findings(columns, Relations(columns), {}, {})
    if columns and len(sample.rows):
        settle(found)
    held = {c.name: holds for c in sorted(columns, key=lambda c: _rank(c, found)) if (holds := _holding(c, found))}
    if key := record_key([sample], [column.name for column in columns if held.get(column.name) in _VAGUE]):
        held[key] = "record_id"
    for name in sample.rows.column_names:
        if "".join(header_words(name)).lower() in _CLUSTER_HEADERS:
            held[name] = "cluster"
        elif name in added and (holds := _derived(name, held)):
            held[name] = holds
    return held


def _rank(column: SampleColumn, found: Findings) -> tuple[bool, bool]:
    use = found.uses.get(column)
    return use is None, bool(column.hinted("second") or (use and use.name == SECOND_ADDRESS))


def _holding(column: SampleColumn, found: Findings) -> str | None:
    use = found.uses.get(column)
    if dates.is_date(column):
        if not _CHANGE_WORDS.isdisjoint(map(str.lower, header_words(column.name))):
            return "change_date"
        return "birth_date" if column.hinted("birth") else "date"
    if use and use.name == SECOND_ADDRESS:
        return None  # Its parts must not be mixed with those of the main address.
    if use and use.holds not in _VAGUE:
        return use.holds
    if holds := _BY_REASON.get(found.reasons.get(column, "")):
        return holds
    # Matching has no use for a column that is empty or the same throughout, but verifying has.
    headed = [holds for hint, holds in _BY_HEADER.items() if column.hinted(hint)]
    if len(headed) == 1 and not found.first(*headed) and not column.hinted("birth", "second", "official", "aside"):
        return headed[0]
    return use.holds if use else None


def _derived(name: str, held: Mapping[str, str]) -> str | None:
    stem, _, ending = name.rpartition("_")
    if ending == "std":
        return f"{held[stem]} std" if stem in held else None
    if ending == "code" and (holds := held.get(stem) or {"name": "full_name", "address": "address"}.get(stem)):
        return f"{holds.removesuffix(' std')} code"
    return None
