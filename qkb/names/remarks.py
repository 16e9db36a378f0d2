"""Words beside a name that are no part of it: Attn, c/o Ada Vask, (deceased), Trustee, née Quillon."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from qkb.layers import Layers
from qkb.patterns import PatternRules, Plan
from qkb.words import COMMA, PUNCTUATION, Word

REASONS = {"C": "care_of", "H": "attention", "D": "deceased", "R": "role", "A": "other_name", "O": "and_others"}
"""By the class that every word of such a remark gets."""
REMARKS = "".join(REASONS)
ROLE, OTHERS = "R", "O"
SIGN = "r"
"""The class of a word that may belong to a remark, until its neighbours have been seen."""
_NO_NAMES = "PMGSN&,-" + REMARKS
_REMARK = re.compile(f"^,*[{REMARKS}][{REMARKS},]*|,*[{REMARKS}]")
_LONGEST_PHRASE = 5
_CONFIDENCE = 0.7
_AROUND = '()[]*"“”:;-– '
_INSIDE = str.maketrans("", "", ".'’")
# These occur in so many phrases that they stand for the rarer words beside them, which are often names.
_SMALL_WORDS = ("of", "as", "for", "in", "et", "late")


class _Phrase(NamedTuple):
    texts: list[str]
    kind: str
    leads: bool
    """Whether a name follows it."""
    is_also_a_name: bool


def _bare(text: str) -> str:
    return text.strip(_AROUND).translate(_INSIDE).lower()


class NameRemarks:
    """The file name_remarks.csv."""

    def __init__(self, layers: Layers) -> None:
        self._phrases = {
            tuple(_bare(text).split()): _Phrase(text.split(), kind, stands == "before", bool(also))
            for text, kind, stands, also in layers.rows("name_remarks.csv", 4)
        }
        self._signs = {next((word for word in words if word in _SMALL_WORDS), words[-1]) for words in self._phrases}

    def may_be_in_one(self, text: str) -> bool:
        return _bare(text) in self._signs or (text[0] in '("“' and self._in_brackets(text) is not None)

    def mark(self, words: list[Word]) -> list[Word]:
        """The words, with a remark's class on those of each remark. Some name is always left."""
        marked, texts, at = list(words), [_bare(word.text) for word in words], 0
        while at < len(words):
            if words[at].kind == "N" and (phrase := self._in_brackets(words[at].text)):
                marked[at] = replace(words[at], kind=phrase.kind, standard="")
            elif (phrase := self._phrase_at(texts, at)) and (end := self._end(phrase, marked, at)):
                start = at - 1 if at and (words[at - 1].kind == PUNCTUATION or texts[at - 1] == "as") else at
                for n in range(start, end):
                    if words[n].kind != COMMA:
                        listed = phrase.texts[n - at] if 0 <= n - at < len(phrase.texts) else ""
                        marked[n] = replace(words[n], kind=phrase.kind, standard=_respelled(words[n].text, listed))
                at = end - 1
            at += 1
        return marked if any(word.kind not in _NO_NAMES for word in marked) else words

    def _phrase_at(self, texts: list[str], at: int) -> _Phrase | None:
        runs = (tuple(texts[at:end]) for end in range(min(at + _LONGEST_PHRASE, len(texts)), at, -1))
        return next(filter(None, map(self._phrases.get, runs)), None)

    def _in_brackets(self, text: str) -> _Phrase | None:
        texts = list(map(_bare, text.split()))
        phrase = self._phrase_at(texts, 0)
        # (Aka) alone is a nickname.
        return None if phrase and phrase.leads and len(texts) == 1 else phrase

    def _end(self, phrase: _Phrase, words: list[Word], at: int) -> int | None:
        """Where the remark ends; None if the phrase is a name here, as in Ada Nee."""
        end = at + len(phrase.texts)
        before = [word for word in words[:at] if word.kind not in _NO_NAMES]
        names_follow = any(word.kind not in _NO_NAMES for word in words[end:])
        if phrase.leads and not names_follow:
            return None
        introduces = words[end - 1].text.endswith(":") or (
            end < len(words) and words[end].key in ("OF", "FOR") and not phrase.leads
        )
        if phrase.is_also_a_name and not introduces:
            after_comma = at and words[at - 1].kind == COMMA
            if len(before) < 2 or not (phrase.leads or after_comma or before[-1].kind not in "FI"):
                return None
        if not before:
            # Executor of the Estate of Oren Vask
            while end < len(words) and (words[end].key in ("OF", "FOR", "THE") or words[end].kind == PUNCTUATION):
                end += 1
            return end
        # Vask Trustee, Oren; Oren Vask, Trustee and Ada Vask
        name_goes_on = len(before) < 2 or (end < len(words) and words[end].kind in "&G")
        if not phrase.leads and name_goes_on and not introduces:
            return end
        # Vask née Quillon, Ada
        commas = (n for n in range(end + 1, len(words)) if words[n].kind == COMMA)
        return next(commas, len(words)) if len(before) < 2 and phrase.kind == "A" else len(words)


def _respelled(typed: str, listed: str) -> str:
    """In the table's case, with the punctuation as typed."""
    at = typed.lower().find(listed.lower())
    return typed[:at] + listed + typed[at + len(listed) :] if listed and at >= 0 else ""


def name_positions(pattern: str) -> list[int]:
    """Of the words outside remarks, without the commas that only set a remark off."""
    rest = _REMARK.sub(lambda remark: " " * len(remark[0]), pattern)
    return [at for at, kind in enumerate(rest) if kind != " "]


def plan_with_remarks(pattern: str, plan_of: Callable[[str], Plan], rules: PatternRules) -> Plan:
    """The name is read as if alone. A remark before it joins the prefix, and any other the suffix."""
    positions = name_positions(pattern)
    name = plan_of("".join(pattern[at] for at in positions))
    roles: list[str | None] = [
        None if at in positions else "prefix" if at < min(positions, default=0) else "suffix"
        for at in range(len(pattern))
    ]
    for token, indexes in name.positions.items():
        for index in indexes:
            roles[positions[index]] = token
    shown = list(pattern)
    for at, kind in zip(positions, name.pattern, strict=True):
        shown[at] = kind
    remarks = [at for at, kind in enumerate(pattern) if kind in REMARKS]
    confidence = min(name.confidence, _CONFIDENCE)
    plan = rules.plan_of_roles("".join(shown), roles, confidence, REASONS[pattern[remarks[0]]], name.override)
    return replace(plan, unhandled=tuple(sorted(remarks + [positions[index] for index in name.unhandled])))
