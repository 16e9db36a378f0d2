"""Puts review decisions and accepted proposals in a knowledge base's draft. The caller saves and publishes it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dfarchitect.cleansing.value_decisions import domain_and_rule
from dfarchitect.memory.decisions import Decision
from dfarchitect.memory.verdicts import REJECTED
from dfarchitect.phrases import counted
from qkb.domains.discovery import Proposal
from qkb.domains.draft import DomainDraft
from qkb.domains.forms import formatted
from qkb.domains.learning import learn
from qkb.domains.model import ERROR, INVALID, Domain, Value, value_key


class Taught(NamedTuple):
    values: dict[str, list[Value]]
    """By domain, those that were added or changed."""
    refused: list[str]
    """Sentences on what was left out."""

    @classmethod
    def together(cls, parts: Sequence["Taught"]) -> "Taught":
        values = {name: changed for part in parts for name, changed in part.values.items()}
        return cls(values, list(dict.fromkeys(text for part in parts for text in part.refused)))

    def __str__(self) -> str:
        said = ", ".join(f"{counted(len(values), 'value')} of {name}" for name, values in self.values.items())
        return " ".join(
            [f"Added or changed in the draft: {said}." if said else "The draft is unchanged.", *self.refused]
        )


def teach(draft: DomainDraft, decisions: Iterable[Decision]) -> Taught:
    """An approved value becomes correct, a corrected one an error, and a rejected one invalid."""
    lessons: dict[str, list[Value]] = defaultdict(list)
    refused, particular = [], 0
    for decision in (one for one in decisions if one.kind == "value"):
        name, rule = domain_and_rule(decision)
        if rule or decision.record_1 or not decision.value.strip():
            particular += 1
        elif not draft.contents.name_of(name):
            refused.append(f"The draft has no domain {name}.")
        elif decision.verdict == REJECTED:
            lessons[name].append(Value(decision.value, INVALID))
        elif decision.correction is None or decision.correction.strip() == decision.value.strip():
            lessons[name].append(Value(decision.value))
        elif _is_known_correction(draft.contents.domain(name), decision.value, decision.correction):
            continue
        elif decision.correction.strip():
            lessons[name].append(Value(decision.value, ERROR, decision.correction))
        else:
            lessons[name].append(Value(decision.value, INVALID))
    if particular:
        refused.append(f"Left out, as being about particular records: {counted(particular, 'decision')}.")
    taught = [_put(draft, draft.contents.domain(name), values) for name, values in lessons.items()]
    return Taught.together([*taught, Taught({}, refused)])


def accept(draft: DomainDraft, name: str, proposals: Iterable[Proposal]) -> Taught:
    """Takes all that it is given, and creates the domain if there is none."""
    domain = draft.contents.domain(name) if draft.contents.name_of(name) else Domain(name)
    # Correct values come first, so that an error finds its correction as the domain will spell it.
    lessons = sorted((one.lesson() for one in proposals), key=lambda v: (bool(v.correct_to), value_key(v.text)))
    return _put(draft, domain, lessons)


def _is_known_correction(domain: Domain, value: str, correction: str) -> bool:
    """A correction is in the output format, which the domain might not read as it was meant."""
    return bool(domain.find(value)) and formatted(domain, domain.leader_of(value)) == correction


def _put(draft: DomainDraft, domain: Domain, lessons: Iterable[Value]) -> Taught:
    learnt = learn(domain, lessons)
    if learnt.values:
        draft.put(learnt.domain)
    return Taught({domain.name: learnt.values} if learnt.values else {}, learnt.refused)
