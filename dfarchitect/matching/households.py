"""Households: people at one address who share a family name or a phone."""

import numpy as np
import pyarrow as pa

from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.blocking import Pass
from dfarchitect.matching.clusters import components
from dfarchitect.matching.comparison import Comparison
from dfarchitect.matching.portions import Portions
from dfarchitect.matching.records import CONTENT, Comparisons

_ONE_ADDRESS = ("same", "typing error")
_ONE_FAMILY = {"name": ("same", "typing error", "one of two"), "phone": ("same, at one address",)}


def household_pass(comparisons: Comparisons) -> Pass:
    home = comparisons.home
    return Pass(tuple(key for key in comparisons.keys if home and key.name == home.name))


def household_pairs(
    steps: Steps, comparisons: Comparisons, compared: Table, people: pa.Table, records: int
) -> pa.Table:
    """Pairs that connect each household. A person with records at two addresses belongs to the fuller one."""
    home = comparisons.home
    assert home is not None
    bonds = [_on_levels(comparisons, c, _ONE_FAMILY[c.kind]) for c in comparisons.all if c.kind in _ONE_FAMILY]
    pairs = steps.step(
        f"""SELECT one, other, {CONTENT} FROM t
            WHERE passes > 0 AND {_on_levels(comparisons, home, _ONE_ADDRESS)} AND ({" OR ".join(bonds)})""",
        t=Anyhow(compared),
    )
    together = Portions(steps, records).links(pairs)
    lowest = steps.collect(f"SELECT one, min({CONTENT}) FROM t GROUP BY one", t=Anyhow(pairs))
    ends = [table[end].to_numpy() for table in (together, people) for end in ("one", "other")]
    rows, positions = np.unique(np.concatenate(ends), return_inverse=True)
    one, other, *same_person = np.split(positions, np.cumsum([len(end) for end in ends[:-1]]))
    homes, persons = components(len(rows), one, other), components(len(rows), *same_person)
    residents = np.bincount(np.unique(np.stack([homes, persons]), axis=1)[0], minlength=len(rows))
    content = np.full(len(rows), np.iinfo(np.uint64).max)
    np.minimum.at(content, homes[np.searchsorted(rows, lowest[0].to_numpy())], lowest[1].to_numpy())
    ranked = np.lexsort((content[homes], -residents[homes], persons))
    chosen = homes[ranked[np.unique(persons[ranked], return_index=True)[1]]][persons]
    _, firsts, groups = np.unique(chosen, return_index=True, return_inverse=True)
    return pa.table({"one": rows[firsts][groups], "other": rows})


def _on_levels(comparisons: Comparisons, comparison: Comparison, levels: tuple[str, ...]) -> str:
    """A condition on the comparison's last factor, which for a name is the family name."""
    name = comparison.factors()[-1].name
    n, factor = next((n, f) for n, f in enumerate(comparisons.factors) if f.name == name)
    return f"level_{n} IN ({', '.join(str(factor.level_names.index(level) + 1) for level in levels)})"
