"""Finds the columns that name a person or an organization."""

import math
import re
from collections.abc import Callable
from functools import partial

from dfarchitect.setup import vocabulary
from dfarchitect.setup.column import SampleColumn
from dfarchitect.setup.findings import Findings, ranked
from dfarchitect.setup.relations import overlap
from dfarchitect.setup.shapes import is_list

NAMES = ("full_name", "given_name", "family_name", "organization")
_INITIAL = re.compile(r"[^\W\d]\.?")
_EAST_ASIAN_NAME = re.compile(r"[\u3040-\ud7af]{1,2} ?[\u3040-\ud7af]{0,2}(?![市省区県시])[\u3040-\ud7af]")
_SEVERAL_NAMES = re.compile(r"[^,]+ [^,]+,[^,]*[^,\s] [^,]+(?:,.*)?")
_CLEAR = 0.7


def find_plain_names(found: Findings) -> None:
    """Given and family names that the small tables settle, so that the large ones need not be read."""
    for part in ("given", "family"):
        clear = ranked(_short(found), partial(_share, kind=part, kind_of=vocabulary.common_name_kind), _CLEAR)
        # Many towns are named after families, but they recur more often.
        clear = [c for c in clear if c.word_count < 1.3 and not c.is_category and not c.hinted("city", "middle")]
        if len(clear) == 1 and (part == "given" or (found.first("given_name") and clear[0].filled >= 100)):
            found.take_best(f"{part}_name", clear, lambda _: 1, 0)


def find_names(found: Findings) -> None:
    _find_full_names(found)
    if not found.first("given_name"):
        found.take_best("given_name", _short(found), partial(_part_score, found, "given"), 0.45)
    given = found.first("given_name")
    if not found.first("family_name"):
        # Beside a given name, words that no table knows are most likely family names.
        least = 0.1 if given and not found.first("full_name") else 0.55
        candidates = [column for column in _short(found) if given or _may_stand_alone(column)]
        found.take_best("family_name", candidates, partial(_part_score, found, "family"), least)
    if found.first("family_name") and not given and not found.first("full_name"):
        found.take_best("given_name", _short(found), partial(_part_score, found, "given"), 0.2)
    _find_further_parts(found)
    _relate_full_names(found)
    _find_organization(found)
    if firm := found.first("organization"):
        for column in found.holding("full_name", "given_name", "middle_name", "family_name"):
            if column.fill < 0.3 * firm.fill and overlap(column, firm) > 0.8:
                found.ignore(column, "mostly empty")


def _short(found: Findings) -> list[SampleColumn]:
    short = [c for c in found.wordy if c.word_count < 2.5 and c.digit_share < 0.05 and not c.hinted("aside")]
    return [column for column in short if not _is_flag(column)]


def _is_flag(column: SampleColumn) -> bool:
    """True and No are family names too, and a small file is too short to show that they recur."""
    return column.share_in(vocabulary.FLAGS) > 0.9


def _may_stand_alone(column: SampleColumn) -> bool:
    """As family names with no given names beside them. Firms are named after families too."""
    return column.hinted("family") or (column.word_count < 1.3 and not column.is_category)


def _name_words(words: list[str]) -> list[str]:
    return [w for w in words if w not in vocabulary.NAME_PARTICLES and w not in vocabulary.TITLES] or words


def _share(column: SampleColumn, kind: str, kind_of: Callable[[str], str | None] = vocabulary.name_kind) -> float:
    def of_kind(words: list[str]) -> float:
        words = _name_words(words)
        return sum(len(word) > 1 and kind_of(word) == kind for word in words) / len(words)

    return column.share_of_words(of_kind)


def _firm_share(column: SampleColumn) -> float:
    return column.share_of_words(vocabulary.has_firm_word)


def _part_score(found: Findings, part: str, column: SampleColumn) -> float:
    if _firm_share(column) > 0.25 or (len(column.distinct) < 8 and column.is_category and not column.hinted(part)):
        return 0
    other = "family" if part == "given" else "given"
    score = _share(column, part) - 0.5 * max(0, _share(column, other) - 0.5) + 0.15 * (not column.is_category)
    is_the_other_name = part == "family" and column.hints == {"name"} and bool(found.first("given_name"))
    score += 0.45 * (column.hinted(part) or is_the_other_name)
    score -= 0.3 * column.hinted("middle", "city", "state", "organization", "street")
    if any(found.relations.repeats(whole, column) > 0.3 for whole in found.holding("email", "full_name")):
        score += 0.3
    return score - 0.6 * max(0, column.share_in(vocabulary.cities()) - 0.25)


def _is_person(words: list[str]) -> float:
    if vocabulary.has_firm_word(words) and words[-1] not in vocabulary.NAME_SUFFIXES:
        return 0
    if not vocabulary.LINKING_WORDS.isdisjoint(words):
        return 0
    titled, words = (
        words[0] in vocabulary.TITLES,
        [w for w in _name_words(words) if w not in vocabulary.NAME_SUFFIXES],
    )
    if not 2 <= len(words) <= 6 or any(map(str.isdigit, words)):
        return 0
    kinds = ["initial" if len(word) == 1 else vocabulary.name_kind(word) for word in words]
    if set(kinds) == {"given"}:
        return 0.4
    if titled or "given" in (kinds[0], kinds[1], kinds[-1]):
        return 1 if "family" in kinds else 0.7
    return 0.8 * ("initial" in kinds and "family" in kinds)


def _find_full_names(found: Findings) -> None:
    for column in found.wordy:
        if column.share(_EAST_ASIAN_NAME) >= 0.8 and not column.is_category and not column.hints - {"name"}:
            found.take(column, "full_name")
        if not 1.6 <= column.word_count <= 6 or is_list(column) or column.share(_SEVERAL_NAMES) > 0.3:
            continue
        score = column.share_of_words(_is_person) + 0.15 * column.hinted("name") - 0.2 * column.hinted("organization")
        if score >= 0.48 and _share(column, "given") < 0.85 and column.share_in(vocabulary.cities()) < 0.5:
            found.take(column, "full_name")


def _find_further_parts(found: Findings) -> None:
    given, family = found.first("given_name"), found.first("family_name")
    if not (given and family):
        return
    found.take_best("middle_name", _short(found), _middle_score, 0.6)
    for column in _short(found):
        # The small tables spare the large ones where a column has no family names at all.
        if column.hinted("family") or _share(column, "family", vocabulary.common_name_kind) > 0.3:
            is_copy = found.relations.repeats(column, family) > 0.6
            if not is_copy and _part_score(found, "family", column) >= 0.85 + 0.35 * column.is_category:
                found.take(column, "family_name", "second family name")
                return


def _middle_score(column: SampleColumn) -> float:
    initials = column.share(_INITIAL) * (len(column.distinct) > 8 or column.hinted("middle"))
    is_hinted = column.hinted("middle") or {"given", "second"} <= column.hints
    return initials + _share(column, "given", vocabulary.common_name_kind) + 0.6 * is_hinted


def _relate_full_names(found: Findings) -> None:
    """Keeps the fullest of those that repeat the name. Any other is another person, and is judged later."""
    wholes = ranked(
        found.holding("full_name"), lambda c: c.word_count * c.variety**0.5 * (0.3 if c.hinted("aside") else 1), 0
    )
    parts = [part for part in (found.first("family_name"), found.first("given_name")) if part]
    main = None
    for column in wholes:
        named = [main] if main else parts
        repeats = [
            other
            for other in named
            if max(found.relations.repeats(column, other), found.relations.repeats(other, column)) > 0.5
        ]
        if column.is_category and (len(wholes) > 1 or parts or any(not c.is_category for c in found.wordy)):
            found.ignore(column, "shared by many rows")
        elif main and repeats:
            found.ignore(column, f"repeats {main.name}")
        elif repeats or all(overlap(column, other) < 0.2 for other in named) or (not main and len(parts) < 2):
            main = main or column
        else:
            found.take(column, "full_name", column.name)


def _find_organization(found: Findings) -> None:
    has_person = found.first("full_name", "given_name", "family_name")

    def score(column: SampleColumn) -> float:
        is_label = column.is_category and len(column.distinct) < 20 and not column.hinted("organization")
        if is_label or column.word_count > 16 or column.hinted("aside") or is_list(column):
            return 0
        if column.share_of_words(vocabulary.is_job_title) > 0.4 or (has_person and column.word_count > 6):
            return 0
        evidence = _firm_share(column) + 0.4 * column.hinted("organization") - 0.3 * column.hinted("street", "line_2")
        return (1 + min(evidence, 0.5)) * math.sqrt(column.variety) if evidence >= 0.25 else 0

    found.take_best("organization", found.wordy, score, 0.15)


def find_any_name(found: Findings) -> None:
    """Where nothing names the records yet, the most varied words do: a business, or else any text."""
    if found.first(*NAMES):
        return

    def score(column: SampleColumn) -> float:
        brevity = 0.5 if column.word_count > 15 else 1
        hinted = 1.5 if column.hinted("name", "organization") else 0.4 if column.hinted("aside") else 1
        return (
            math.sqrt(column.variety) * brevity * hinted * min(1, column.length / 10) * (0.3 if is_list(column) else 1)
        )

    candidates = [c for c in found.open if c.digit_share < 0.5 and c.length >= 2 and not (c.is_category or _is_flag(c))]
    if best := ranked(candidates, score, 0.1):
        is_site = found.first("address", "phone", "website", "latitude") and best[0].word_count < 8
        found.take(best[0], *(("organization", None) if is_site else ("text", "text")))
