"""Finds and replaces text. Patterns are the `regex` package's, to which every script's letters are letters."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from dfarchitect.errors import UserError

Match = Literal["text", "word", "value", "characters", "other_characters", "pattern"]
Spaces = Literal["keep", "trim", "pack"]
_SECONDS_FOR_A_VALUE = 2


class Replacement(NamedTuple):
    find: str
    replace_with: str
    match: Match
    first_only: bool
    ignore_case: bool


class BadPatternError(UserError):
    """What to find is not a pattern."""


class BadReplacementError(UserError):
    """The replacement does not fit its pattern."""


def compiled(rule: Replacement) -> Callable[[str], str]:
    import regex

    source, flags = _pattern(rule), regex.IGNORECASE if rule.ignore_case else 0
    template = rule.replace_with if rule.match == "pattern" else rule.replace_with.replace("\\", r"\\")
    try:
        pattern = regex.compile(source, flags)
    except (regex.error, ValueError, OverflowError, RecursionError) as error:
        raise BadPatternError(f"This is not a valid pattern: {error}.") from error
    try:
        # A replacement is only looked at once something matches, and the empty alternative always does.
        regex.compile(f"|{source}", flags).sub(template, "")
    except (regex.error, IndexError) as error:
        raise BadReplacementError(
            rf"This does not fit the pattern: {error}. Write \1 for its first group, and \\ for a backslash."
        ) from error
    timeout = _SECONDS_FOR_A_VALUE if rule.match == "pattern" else None
    return partial(pattern.sub, template, count=int(rule.first_only), timeout=timeout)


def replace_all(rules: Sequence[Replacement], spaces: Spaces, values: Sequence[str | None]) -> list[list[str | None]]:
    """A value of which nothing is left becomes missing."""
    results = list(values)
    for rule in rules:
        replace = compiled(rule)
        try:
            results = [value and replace(value) for value in results]
        except TimeoutError as error:
            raise UserError(
                f"The pattern '{rule.find}' took more than {_SECONDS_FOR_A_VALUE} seconds on one value. "
                "A repeat within a repeat, such as (a+)+, is the usual cause."
            ) from error
    if spaces != "keep":
        results = [value and (value.strip() if spaces == "trim" else " ".join(value.split())) for value in results]
    return [[result if result == value else result or None for value, result in zip(values, results, strict=True)]]


def _pattern(rule: Replacement) -> str:
    import regex

    if rule.match == "pattern":
        return rule.find
    if rule.match in ("characters", "other_characters"):
        return _one_character(rule.find, listed=rule.match == "characters")
    # An accent may be stored apart from its letter. Either form is found, and neither is cut in two.
    forms = dict.fromkeys([rule.find, *(unicodedata.normalize(form, rule.find) for form in ("NFC", "NFD"))])
    text = rf"(?:{'|'.join(map(regex.escape, forms))})(?!\p{{M}})"
    return {"word": rf"(?<!\w){text}(?!\w)", "value": rf"\A{text}\Z"}.get(rule.match, text)


def _one_character(characters: str, *, listed: bool) -> str:
    """Each character stands for itself, except in a range of digits or letters such as 0-9."""
    import regex

    members, apart = [], []
    for part in regex.findall(r"(?s)\d-\d|\p{Ll}-\p{Ll}|\p{Lu}-\p{Lu}|.", unicodedata.normalize("NFC", characters)):
        members.append(part if len(part) == 3 else f"\\U{ord(part):08x}")
        if len(part) == 1 and (decomposed := unicodedata.normalize("NFD", part)) != part:
            apart.append(regex.escape(decomposed))
    one = rf"(?:{'|'.join([*apart, '[' + ''.join(members) + ']'])})(?!\p{{M}})"
    return one if listed else rf"(?s)(?!{one})\P{{M}}\p{{M}}*"
