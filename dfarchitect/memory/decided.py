"""The decisions about matches, as they bear on the rows of one run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.constrained_groups import Groups
from dfarchitect.memory.decisions import Decision
from dfarchitect.memory.identities import Naming
from dfarchitect.memory.locating import Located, by_content, locate
from dfarchitect.memory.successors import id_bearers, look_alikes, successor
from dfarchitect.memory.verdicts import CHOSEN, DIFFERENT, SAME, records_of
from dfarchitect.phrases import counted

Pair = tuple[int, int]
"""Row ids, the lower first."""
_EXAMPLES = 3


@dataclass
class Decided:
    same: list[Pair] = field(default_factory=list)
    """No chain of these joins a pair that is different."""
    different: list[Pair] = field(default_factory=list)
    unconfirmed: set[Pair] = field(default_factory=set)
    """Those of `different` whose records may not be what the reviewer saw. They stay apart, but teach nothing."""
    reopened: list[Pair] = field(default_factory=list)
    survivors: list[int] = field(default_factory=list)
    outcomes: dict[str, list[Decision]] = field(default_factory=dict)
    """The decisions that were applied, reopened, waiting and in conflict."""
    lacks_key: bool = False

    @property
    def binds(self) -> bool:
        return bool(self.same or self.different)

    @property
    def confirmed_different(self) -> list[Pair]:
        return [pair for pair in self.different if pair not in self.unconfirmed]

    def rows(self) -> list[int]:
        return sorted({row for pair in (*self.same, *self.different) for row in pair})

    def summary(self) -> dict[str, int]:
        return {f"decisions_{name}": len(decisions) for name, decisions in self.outcomes.items()}

    def notes(self) -> list[str]:
        causes = {
            "reopened": "reopened for review, since the compared fields have changed",
            "in_conflict": "not applied, since that would join records that another decision keeps apart",
            "waiting": "waiting, since no key column is set"
            if self.lacks_key
            else "waiting for a record that is absent, or whose key is repeated",
        }
        return [
            f"{counted(len(found), 'decision')} {cause}{_examples(found)}."
            for name, cause in causes.items()
            if (found := self.outcomes.get(name))
        ]


def resolve(steps: Steps, rows: Table, naming: Naming, decisions: Sequence[Decision]) -> Decided:
    """`decisions` are those in force, oldest first. Where they conflict, records stay apart."""
    decisions = [one for one in decisions if one.verdict in (SAME, DIFFERENT, CHOSEN)]
    if not decisions:
        return Decided()
    places = locate(steps, rows, naming, {side for one in decisions for side in records_of(one)})
    decided = Decided(outcomes={name: [] for name in ("applied", "reopened", "waiting", "in_conflict")})
    decided.lacks_key = not naming.key and any(side.has_key for side in places)
    rejected = {side for one in decisions if one.verdict == DIFFERENT for side in records_of(one)}
    gone = [side for side in rejected if not (side.has_key or places[side].rows)]
    alike, bearers = look_alikes(steps, rows, naming, gone), id_bearers(steps, rows, naming, gone)
    # An export may have given out its keys anew. What the reviewer saw is then under other keys.
    astray = [side for side in rejected if side.has_key and (places[side].has_changed or not places[side].rows)]
    rekeyed = {side: place.rows for side, place in by_content(steps, rows, naming, astray) if place.rows}
    # A record may have gone by several names. What was said last of its rows holds.
    latest: dict[frozenset[tuple[int, ...]], tuple[Decision, list[Located]]] = {}
    for one in reversed(decisions):
        sides = _unswapped([places[side] for side in records_of(one)])
        if one.verdict == DIFFERENT:
            taken = [row for side in sides for row in side.rows]
            sides = [
                side if side.rows or record.has_key else successor(record, alike[record], bearers[record], taken)
                for record, side in zip(records_of(one), sides, strict=True)
            ]
            if any(record in rekeyed for record in records_of(one)):
                seen = (rekeyed.get(record, side.rows) for record, side in zip(records_of(one), sides, strict=True))
                decided.unconfirmed.update(_across(*seen))
        if not all(side.rows for side in sides):
            decided.outcomes["waiting"].append(one)
            if one.verdict == DIFFERENT:
                decided.unconfirmed.update(_across(*(side.rows or side.bearers for side in sides)))
        elif len({row for side in sides for row in side.rows}) < sum(len(side.rows) for side in sides):
            decided.outcomes["applied" if one.verdict == SAME else "waiting"].append(one)
        else:
            latest.setdefault(frozenset(side.rows for side in sides), (one, sides))
    accepted = []
    for one, sides in latest.values():
        if any(side.has_changed for side in sides):
            decided.outcomes["reopened"].append(one)
            decided.reopened += [_pair(sides[0].rows[0], sides[1].rows[0])] if one.kind == "pair" else []
            if one.verdict == DIFFERENT:
                decided.unconfirmed.update(_across(sides[0].rows, sides[1].rows))
        elif one.verdict == SAME:
            accepted.append((one, [row for side in sides for row in side.rows], _pair(*(s.rows[0] for s in sides))))
        else:
            decided.outcomes["applied"].append(one)
            if one.verdict == CHOSEN:
                decided.survivors += sides[0].rows
            else:
                decided.different += _across(sides[0].rows, sides[1].rows)
    # A wrong merge costs more than a missed one, so a rejection in doubt holds until those rows are decided on.
    decided.unconfirmed -= {*decided.different, *(pair for _, _, pair in accepted)}
    decided.different = list(dict.fromkeys([*decided.different, *sorted(decided.unconfirmed)]))
    groups = Groups(decided.different)
    for one, members, pair in accepted:
        is_applied = groups.join_all(members)
        decided.outcomes["applied" if is_applied else "in_conflict"].append(one)
        decided.same += [_pair(pair[0], row) for row in members if row != pair[0] and is_applied]
    decided.same = list(dict.fromkeys(decided.same))
    return decided


def _unswapped(sides: list[Located]) -> list[Located]:
    """One record found in another source may be a look-alike. All of a decision's are sources in a new order."""
    return [Located(side.elsewhere) for side in sides] if all(side.elsewhere for side in sides) else sides


def _across(ones: Sequence[int], others: Sequence[int]) -> list[Pair]:
    return [_pair(one, other) for one, other in product(ones, others) if one != other]


def _pair(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)


def _examples(decisions: Sequence[Decision]) -> str:
    """Only those with keys are named, since a digest of content tells a reader nothing."""
    keyed = (sides for sides in map(records_of, decisions) if all(side.has_key for side in sides))
    named = sorted(" and ".join(f"'{side.record}'" for side in sides) for sides in keyed)[:_EXAMPLES]
    more = f"; and {len(decisions) - len(named):,} more" if len(decisions) > len(named) else ""
    return f": {'; '.join(named)}{more}" if named else ""
