"""The pair of columns by which the rows of two samples seem to belong together."""

from itertools import product

from dfarchitect.columns import name_key
from dfarchitect.setup.column import SampleColumn
from dfarchitect.setup.sample import Sample

_LEAST_VARIETY = 0.8
_LEAST_OVERLAP = 0.5
_MOST_COLUMNS = 200


def shared_key(left: Sample, right: Sample) -> tuple[str, str] | None:
    """One side must be nearly unique. The heads of large tables may share no value, so a name counts too."""
    scored = []
    for (one, ones), (other, others) in product(_values(left), _values(right)):
        overlap = len(ones & others) / min(len(ones), len(others))
        same_name = name_key(one.name) == name_key(other.name)
        is_id = one.hinted("identifier") or other.hinted("identifier")
        variety = max(one.variety, other.variety)
        # Any two counters overlap, whatever they count.
        by_values = overlap >= _LEAST_OVERLAP and (same_name or not (one.is_running and other.is_running))
        if variety >= _LEAST_VARIETY and (by_values or (same_name and (is_id or overlap))):
            scored.append((overlap + same_name + is_id / 2 + variety, one.name, other.name))
    return max(scored)[1:] if scored else None


def _values(sample: Sample) -> list[tuple[SampleColumn, set[str]]]:
    columns = (SampleColumn([sample], {0: name}) for name in sample.rows.column_names[:_MOST_COLUMNS])
    return [(column, set(column.distinct.to_pylist())) for column in columns if column.fill > 0.5 and column.chance < 1]
