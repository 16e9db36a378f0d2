"""Finds the pairs to score for a rule: all that could match where that is affordable, and otherwise likely ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError
from dfarchitect.matching.blocking import IDENTICAL, Blocker, Limits, Pass, PassCount
from dfarchitect.matching.comparison import Key
from dfarchitect.matching.pass_planning import plan_passes
from dfarchitect.matching.policy.criteria import BoundRule, Policy
from dfarchitect.matching.sources import Source, possible_pairs

_ALWAYS_AFFORDABLE = 3_000_000
_AFFORDABLE_PER_ROW = 30
_MOST_CERTAIN_PASSES = 12
_MOST_COMBINED = 10


@dataclass(frozen=True)
class Blocking:
    passes: Sequence[Pass] = ()
    """The user's, for the rules that cannot be complete."""
    limits: Limits = Limits()  # noqa: RUF009 (it is frozen)
    complete_up_to: int | None = None


@dataclass(frozen=True)
class Coverage:
    """How a rule's pairs were found."""

    counts: Sequence[PassCount]
    pairs: int
    is_complete: bool

    @property
    def label(self) -> str:
        return "; ".join(count.label for count in self.counts)


class Candidates:
    def __init__(
        self, steps: Steps, policy: Policy, records: Table, sources: Sequence[Source], blocking: Blocking
    ) -> None:
        self._steps, self._policy, self._records, self._sources = steps, policy, records, sources
        self._blocking = blocking
        usual = max(_ALWAYS_AFFORDABLE, _AFFORDABLE_PER_ROW * records.rows)
        affordable = usual if blocking.complete_up_to is None else blocking.complete_up_to
        # Splitting a block would lose pairs, so only their total is limited.
        whole_blocks = Limits(block_rows=records.rows, pairs=min(affordable, blocking.limits.pairs))
        self._certain = Blocker(steps, records, sources, (), whole_blocks)
        self.copies = self._certain.copies

    def of(self, rule: BoundRule) -> tuple[Table, Coverage]:
        """`one`, `other` and `passes`. Copies are left to the record that stands for them."""
        with suppress(SettingError):  # Too many pairs, of which none has been made.
            return self._found(self._certain, certain_passes(rule), is_complete=True)
        blocker = Blocker(self._steps, self._records, self._sources, self._policy.keys, self._blocking.limits)
        needed = _needed_keys(rule)
        passes = self._blocking.passes or self._planned(rule, needed)
        narrowed = [replace(one, keys=tuple(dict.fromkeys([*needed, *one.keys]))) for one in passes]
        return self._found(blocker, narrowed, is_complete=False)

    def _planned(self, rule: BoundRule, needed: Sequence[Key]) -> list[Pass]:
        offered = dict.fromkeys(key for criterion in rule.criteria for key in criterion.likely_keys)
        # Every match agrees on a needed key, so a pass loses nothing by it.
        keys = {replace(key, agreement=1) if key in needed else key: key for key in offered}
        possible = possible_pairs(self._sources)
        planned = plan_passes(self._steps, self._records, list(keys), possible, self._blocking.limits)
        return [Pass(tuple(keys[key] for key in one.keys)) for one in planned]

    def _found(self, blocker: Blocker, passes: Sequence[Pass], *, is_complete: bool) -> tuple[Table, Coverage]:
        pairs, counts = blocker.pairs(passes)
        pairs = self._steps.step(f"SELECT one, other, passes FROM t WHERE passes <> {IDENTICAL}", t=Anyhow(pairs))
        return pairs, Coverage(counts, pairs.rows, is_complete or Pass(()) in passes)


def certain_passes(rule: BoundRule) -> list[Pass]:
    """Passes that together find every match: one for each least set of exact fields that lets a pair match."""
    needed = _needed_keys(rule)
    optional = [(c.certain_key, c.weight) for c in rule.criteria if c.certain_key and c.certain_key not in needed]
    optional = sorted(optional, key=lambda entry: -entry[1])[:_MOST_COMBINED]
    enough: list[set[int]] = []
    for size in range(len(optional) + 1):
        for agreeing in map(set, combinations(range(len(optional)), size)):
            lost = sum(weight for n, (_, weight) in enumerate(optional) if n not in agreeing)
            if lost <= rule.spare_weight and not any(fewer <= agreeing for fewer in enough):
                enough.append(agreeing)
    # Part of a set finds all that the set does.
    while len(enough) > _MOST_CERTAIN_PASSES:
        size = max(map(len, enough)) - 1
        enough = list(map(set, dict.fromkeys(tuple(sorted(agreeing)[:size]) for agreeing in enough)))
    return [Pass(_few_lists([*needed, *(optional[n][0] for n in sorted(agreeing))])) for agreeing in enough]


def _needed_keys(rule: BoundRule) -> tuple[Key, ...]:
    """Of the prerequisites, and of the fields without whose weight the minimum is out of reach."""
    needed = (c.certain_key for c in rule.criteria if not c.weight or c.weight > rule.spare_weight)
    return _few_lists(list(filter(None, needed)))


def _few_lists(keys: Sequence[Key]) -> tuple[Key, ...]:
    """Each list of bands doubles a pass's rows."""
    different = list(dict.fromkeys(keys))
    return (*(key for key in different if not key.is_list), *[key for key in different if key.is_list][:3])
