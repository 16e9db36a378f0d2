"""Reads an organization's name, a text or a list into the words that are compared."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from dfarchitect.cleansing.batches import transposed
from dfarchitect.cleansing.knowledge import Results, Values
from qkb.folding import key_of, latin_key, pieces_of

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

SHORT_NAME_WORDS = 5
_MOST_WORDS = 40
_LONGEST_NUMBER = 4
_ITEM_SEPARATOR = re.compile(r"\*\*|[;|\n]")
_UMLAUT = re.compile(r"(?<=[AOU])E")
_BROTHERS = re.compile(r"\bF LLI\b")
_REST_OF_LEGAL_FORM = re.compile(r" (?:GESELLSCHAFT|SOCIEDAD|SOCIEDADE|SPOLKA(?: ZOO| AKCYJNA| JAWNA)?)$")
_AND = re.compile(r" (?:UND|EN|ET|Y|E|I|OCH|OG)(?= [A-Z]{2})")
_ROMAN = "II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX"
_NUMERALS = {numeral: str(n) for n, numeral in enumerate(_ROMAN.split(), 2)}
_COMPASS = frozenset(("NORTH", "SOUTH", "EAST", "WEST", "NORD", "SUD", "OST", "NOORD", "ZUID", "OOST", "NORTE", "SUR"))


def read_words(kind: str, kb: KnowledgeBase, values: Values) -> Results:
    """For each value: its words, those that number it in a series, and its initials."""
    rows = []
    for value in values:
        words = (_items(value or "") if kind == "list" else _words(kind, kb, value or ""))[:_MOST_WORDS]
        initials = "".join(word[0] for word in words if word.isalpha() and word not in ("OF", "FOR", "AT"))
        rows.append((" ".join(words) or None, _series(words) or None, initials if len(initials) > 2 else None))
    return transposed(rows)


def _items(value: str) -> list[str]:
    items = _ITEM_SEPARATOR.split(value)
    return sorted({key_of(item) for item in (items if len(items) > 1 else items[0].split(","))} - {""})


def _words(kind: str, kb: KnowledgeBase, value: str) -> list[str]:
    if kind == "organization" and (key := kb["organization"].match_key(value, 95)) and len(key) > 1:
        name = _AND.sub("", _REST_OF_LEGAL_FORM.sub("", _BROTHERS.sub("FRATELLI", key[0])))
        words = f"{name} {key[1]}".split()
    else:
        words = pieces_of(value)
    if not value.isascii():
        words = [latin_key(word) or word for word in words]
    if len(words) > 1:
        words[1:] = [_NUMERALS.get(word, word) if len(word) > 1 else word for word in words[1:]]
        words[-1] = {"I": "1", **_NUMERALS}.get(words[-1], words[-1])
    # Müller is also written Mueller.
    return [_UMLAUT.sub("", word) if len(word) > 4 else word for word in words]


def _series(words: list[str]) -> str:
    """What tells Depot 1 from Depot 2, Tower A from Tower B, and a North from a South branch."""
    if len(words) > SHORT_NAME_WORDS:
        # Longer numbers are postal codes and the like.
        return " ".join(word for word in words if word.isdigit() and len(word) <= _LONGEST_NUMBER)
    marks = [word.lstrip("0") or "0" for word in words if word.isdigit() or word in _COMPASS]
    return " ".join(marks + [word for word in words[1:][-1:] if len(word) == 1 and word.isalpha()])
