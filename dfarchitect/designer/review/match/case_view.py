"""The case before the reviewer: its heading, what was decided and by whom, and its records side by side."""

from bisect import bisect_left

from PySide6.QtWidgets import QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.page_parts import Bar, stack_up
from dfarchitect.designer.plain_text import ElidedLabel
from dfarchitect.designer.review.match.case_list import COLOURS
from dfarchitect.designer.review.match.side_by_side import Field, Side, SideBySide
from dfarchitect.designer.review.match.sitting import Sitting, identities
from dfarchitect.designer.review.match.standing import State
from dfarchitect.memory.verdicts import CHOSEN, DIFFERENT, SAME
from dfarchitect.review.match_review import MatchReview, Record

_MOST_WEIGHED = 20
_ROLES = {theme.GOOD: "good", theme.BAD: "bad", theme.WARNING: "doubtful", theme.LINK: "chosen"}
_SAID = {SAME: "accepted", DIFFERENT: "rejected", CHOSEN: "given a survivor"}


def name_of(record: Record, review: MatchReview) -> str:
    """Its key, or else its number among its source's rows; after its source where there are several."""
    sources, identity = review.summary.sources, record.identity
    name = identity.record if identity.has_key else f"row {record.position - _start_of(identity.source, review) + 1:,}"
    if len(sources) > 1:
        return f"{sources[identity.source]} {name}"
    return f"{review.summary.key} {name}" if identity.has_key else name


def _start_of(source: str, review: MatchReview) -> int:
    """The sources' rows follow each other."""
    number = list(review.summary.sources).index
    if not number(source):
        return 0
    return bisect_left(
        range(review.record_count), number(source), key=lambda n: number(review.record(n).identity.source)
    )


class CaseView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.heading, self.remark, self.verdict = ElidedLabel("title"), ElidedLabel("help"), ElidedLabel()
        self.grid = SideBySide()
        stack_up(self, Bar(self.heading, self.remark, None, self.verdict), self.grid)

    def show_sitting(self, sitting: Sitting) -> None:
        case, records = sitting.case, sitting.records
        heading, remark = (case.heading, case.remark) if case else ("", "")
        state, about = sitting.state_of(case) if case else State.OPEN, records
        if case and case.is_pair:
            about = list(case.records)
        if sitting.pair and sitting.picked:
            heading, remark, about = "Are these the same?", "The picked record, and the blue one", list(sitting.pair)
            state = sitting.standing.state(identities(about), is_cluster=False)
        elif sitting.picked:
            heading, remark = "Picked", "Now go to any other record, or search for it"
        self.heading.set_text(heading)
        self.remark.set_text(remark)
        self._show_verdict(sitting, state, about)
        parted = _parted(sitting) if state is State.SPLIT else set()
        sides = [_side(sitting, index, parted) for index in range(len(records))]
        self.grid.show_sides(_fields(sitting), sides, sitting.current)

    def _show_verdict(self, sitting: Sitting, state: State, about: list[Record]) -> None:
        text = state.value
        if text and (last := sitting.standing.last_on(identities(about))):
            if state is State.REOPENED:
                text = f"Changed since it was {_SAID[last.decision.verdict]}"
            text += f" by {last.who}, {last.time.astimezone():%Y-%m-%d %H:%M}"
        elif text:
            text += " through other decisions"
        self.verdict.set_text(text)
        theme.set_role(self.verdict, _ROLES.get(COLOURS[state], "help"))


def _parted(sitting: Sitting) -> set[int]:
    """The records that are kept from the one that is kept from fewest."""
    named, apart = identities(sitting.records), sitting.standing.are_apart
    each = ({n for n, other in enumerate(named) if apart([one], [other])} for one in named[:_MOST_WEIGHED])
    return min((found for found in each if found), key=len, default=set())


def _fields(sitting: Sitting) -> list[Field]:
    summary = sitting.review.summary
    return [Field(summary.columns[n], n < summary.compared, summary.columns[n] == summary.key) for n in sitting.fields]


def _side(sitting: Sitting, index: int, parted: set[int]) -> Side:
    record, review, case = sitting.records[index], sitting.review, sitting.case
    heading, is_picked = name_of(record, review), record == sitting.picked
    if mate := sitting.mates.get(record.position):
        heading += f" · with {name_of(mate, review)}"
    elif record.cluster is not None and not is_picked and (case is None or record.cluster != case.cluster):
        cluster = review.cluster(record.cluster)
        heading += f" · in a cluster of {cluster.size:,}"
    tags = {
        ("Picked", theme.LINK): is_picked,
        ("Marked", theme.WARNING): record.position in sitting.marked,
        ("Split off", theme.BAD): index in parted,
        ("Merged", theme.GOOD): not (is_picked or mate or (case and record in case.records)),
        ("★ Survivor", theme.LINK): sitting.standing.is_chosen(record.identity),
    }
    values, against = ([one.values[n] for n in sitting.fields] for one in (record, sitting.counterpart(index)))
    is_context = mate is not None and not is_picked
    return Side(heading, [tag for tag, holds in tags.items() if holds], values, against, is_context)
