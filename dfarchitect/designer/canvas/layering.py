"""Lays out a directed graph from left to right, in the four steps of Sugiyama's method. It knows no job."""

from bisect import bisect_right, insort
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from dfarchitect.job.edits import Position

_COLUMN_GAP = 36
_STEEP_GAP = 76
"""After a column whose wires rise or fall further than `_STEEP`."""
_STEEP = 40
_LANE_HEIGHT = 64
_LONGEST_LANE = 12
"""A wire that passes more columns gets no lane: it would cost time, and push everything aside."""
_SWEEPS = 4
_GROUP_GAP = 20


class Link(NamedTuple):
    """From the box numbered `tail` to `head`. Each drop is how far below its box's top the link's row starts."""

    tail: int
    head: int
    tail_drop: float = 0
    head_drop: float = 0
    tail_port: int = 0
    head_port: int = 0


@dataclass(eq=False, slots=True)
class _Slot:
    """A box, or the lane that a long link takes through one column."""

    width: float
    height: float
    weight: int = 1
    order: int = 0
    y: float = 0
    before: list["_Tie"] = field(default_factory=list)
    after: list["_Tie"] = field(default_factory=list)


class _Tie(NamedTuple):
    other: _Slot
    rise: float
    """How far below the other this slot is when the link runs level."""
    depth: float
    """How far down the other's side the link meets it, from 0 to nearly 1."""
    own_depth: float


def layered(sizes: Sequence[tuple[float, float]], links: Sequence[Link]) -> list[Position]:
    """A place for each box, given its width and height. Groups with no link between them go one below another."""
    links = _forward(len(sizes), links)
    columns = _columns(len(sizes), links)
    slots = [_Slot(*size) for size in sizes]
    groups = _groups(len(sizes), links)
    grids: dict[int, list[list[_Slot]]] = {}
    for slot, column, group in zip(slots, columns, groups, strict=True):
        grid = grids.setdefault(group, [])
        grid += [[] for _ in range(column + 1 - len(grid))]
        grid[column].append(slot)
    for link in links:
        _tie(link, slots, grids[groups[link.tail]][columns[link.tail] + 1 : columns[link.head]])
    places: dict[_Slot, Position] = {}
    top = 0.0
    for grid in grids.values():
        _untangle(grid)
        _level(grid)
        shift = top - min(column[0].y for column in grid if column)
        x = 0.0
        for stack in filter(None, grid):
            places |= {slot: (x, slot.y + shift) for slot in stack}
            is_steep = any(abs(slot.y - tie.other.y - tie.rise) > _STEEP for slot in stack for tie in slot.after)
            x += max(slot.width for slot in stack) + (_STEEP_GAP if is_steep else _COLUMN_GAP)
        top = shift + max(stack[-1].y + stack[-1].height for stack in grid if stack) + _GROUP_GAP
    return [places[slot] for slot in slots]


def _forward(count: int, links: Sequence[Link]) -> list[Link]:
    """Without the links that close a cycle, and sorted so that each follows all that lead to its tail."""
    leaving: list[list[Link]] = [[] for _ in range(count)]
    for link in links:
        leaving[link.tail].append(link)
    finished: dict[int, int] = {}
    seen: set[int] = set()
    for start in range(count):
        path = [] if start in seen else [(start, iter(leaving[start]))]
        seen.add(start)
        while path:
            head = next((link.head for link in path[-1][1] if link.head not in seen), None)
            if head is None:
                finished[path.pop()[0]] = len(finished)
            else:
                seen.add(head)
                path.append((head, iter(leaving[head])))
    kept = (link for link in links if finished[link.tail] > finished[link.head])
    return sorted(kept, key=lambda link: -finished[link.tail])


def _columns(count: int, links: Sequence[Link]) -> list[int]:
    """Each box as far left as it can be; then one that has more links out than in moves up to its readers."""
    columns, surplus = [0] * count, [0] * count
    heads: dict[int, list[int]] = {}
    for link in links:
        columns[link.head] = max(columns[link.head], columns[link.tail] + 1)
        heads.setdefault(link.tail, []).append(link.head)
        surplus[link.tail] += 1
        surplus[link.head] -= 1
    for tail in reversed(heads):
        if surplus[tail] > 0:
            columns[tail] = min(columns[head] for head in heads[tail]) - 1
    return columns


def _groups(count: int, links: Sequence[Link]) -> list[int]:
    leaders = list(range(count))

    def leader(box: int) -> int:
        while leaders[box] != box:
            leaders[box] = leaders[leaders[box]]
            box = leaders[box]
        return box

    for link in links:
        leaders[leader(link.head)] = leader(link.tail)
    return [leader(box) for box in range(count)]


def _tie(link: Link, slots: Sequence[_Slot], passed: Sequence[list[_Slot]]) -> None:
    if len(passed) > _LONGEST_LANE:
        return

    def end(box: int, drop: float, port: int) -> tuple[_Slot, float, float]:
        return slots[box], drop, 0.9 * (drop + min(port, 20) * 3) / (slots[box].height + 60)

    # A lane outweighs a box, so that the box steps aside and the wire does not run behind it.
    lanes = [_Slot(0, _LANE_HEIGHT, weight=2) for _ in passed]
    for lane, column in zip(lanes, passed, strict=True):
        column.append(lane)
    stops = [end(link.tail, link.tail_drop, link.tail_port), *((lane, 0.0, 0.0) for lane in lanes)]
    stops.append(end(link.head, link.head_drop, link.head_port))
    for (left, left_drop, left_depth), (right, right_drop, right_depth) in pairwise(stops):
        left.after.append(_Tie(right, right_drop - left_drop, right_depth, left_depth))
        right.before.append(_Tie(left, left_drop - right_drop, left_depth, right_depth))


def _untangle(grid: list[list[_Slot]]) -> None:
    """Sort each column by where its neighbours are, back and forth, and keep the order with the fewest crossings."""
    for column in grid:
        _number(column)
    best, fewest = [list(column) for column in grid], _crossings(grid)
    for sweep in range(2 * _SWEEPS):
        if not fewest:
            break
        backwards = sweep % 2 == 1
        for column in reversed(grid) if backwards else grid:
            if len(column) > 1:
                _sort(column, backwards)
        if (crossings := _crossings(grid)) < fewest:
            best, fewest = [list(column) for column in grid], crossings
    grid[:] = best


def _sort(column: list[_Slot], backwards: bool) -> None:
    """A slot with no neighbour on that side stays where it is."""
    middles = {
        slot: sum(tie.other.order + tie.depth for tie in ties) / len(ties)
        for slot in column
        if (ties := slot.after if backwards else slot.before)
    }
    ordered = iter(sorted(middles, key=middles.__getitem__))
    column[:] = [next(ordered) if slot in middles else slot for slot in column]
    _number(column)


def _number(column: Sequence[_Slot]) -> None:
    for order, slot in enumerate(column):
        slot.order = order


def _crossings(grid: Sequence[Sequence[_Slot]]) -> int:
    count = 0
    for column in grid:
        ends = sorted((s.order + tie.own_depth, tie.other.order + tie.depth) for s in column for tie in s.after)
        seen: list[float] = []
        for _, end in ends:
            count += len(seen) - bisect_right(seen, end)
            insort(seen, end)
    return count


def _level(grid: Sequence[Sequence[_Slot]]) -> None:
    """Heights at which as many links as possible run level."""
    for column in grid:
        _stack(column, [0] * len(column))
    for backwards in (False, True, False):
        for column in reversed(grid) if backwards else grid:
            _stack(column, [_level_with(slot, slot.after if backwards else slot.before) for slot in column])
    for column in reversed(grid):  # A source has only its readers to go by.
        _stack(column, [slot.y if slot.before else _level_with(slot, slot.after) for slot in column])


def _level_with(slot: _Slot, ties: Sequence[_Tie]) -> float:
    heights = sorted(tie.other.y + tie.rise for tie in ties for _ in range(tie.other.weight))
    return heights[(len(heights) - 1) // 2] if heights else slot.y


def _stack(column: Sequence[_Slot], wishes: Sequence[float]) -> None:
    """Each slot as near its wish as their order allows. Slots that would overlap move as one, by their median wish."""
    runs: list[tuple[list[tuple[_Slot, float]], list[float]]] = []
    above = 0.0
    for slot, wish in zip(column, wishes, strict=True):
        members, tops = [(slot, above)], [wish - above] * slot.weight
        while runs and runs[-1][1][len(runs[-1][1]) // 2] > tops[len(tops) // 2]:
            earlier, earlier_tops = runs.pop()
            members, tops = earlier + members, sorted(earlier_tops + tops)
        runs.append((members, tops))
        above += slot.height
    for members, tops in runs:
        for slot, offset in members:
            slot.y = tops[len(tops) // 2] + offset
