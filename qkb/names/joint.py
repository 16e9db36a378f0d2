"""Split a joint name, such as Mr. and Mrs. Oren Vask, into its two people."""

import re
from collections.abc import Callable, Mapping
from itertools import takewhile

from qkb.analysis import Tokens
from qkb.names.remarks import REMARKS
from qkb.words import COMMA, Word, join_words

_AND = "&"
_TITLES, _SUFFIXES = "PM", "GSN" + REMARKS
_STROKE = re.compile(r"(?<=[^\W\d]{2}|\w\.) ?[/+] ?(?=[^\W\d]{2})")
# Vask & Sons, Oren Vask and family, Oren Vask et al: the second half names no one.
_NO_ONE = re.compile("SONS?|DAUGHTERS?|FAMILY|CO|COMPANY|ASSOCIATES|PARTNERS?|WIFE|HUSBAND|SPOUSE|GUESTS?")
_LATIN_NO_ONE = ("AL", "UX", "VIR")


def write_family_first(tokens: Mapping[str, str | None]) -> str:
    nickname = tokens.get("nickname")
    quoted = nickname and '"' + nickname.strip("\"'()“” ") + '"'
    family, given, middle = tokens.get("family"), tokens.get("given"), tokens.get("middle")
    if not (given or middle):
        name = " ".join(filter(None, [tokens.get("prefix"), family, quoted]))
    else:
        name = f"{family or ''}, " + " ".join(filter(None, [tokens.get("prefix"), given, quoted, middle]))
    return ", ".join(filter(None, [name, tokens.get("suffix")]))


def _text(words: list[Word]) -> str:
    return join_words(word.text for word in words).strip(", ")


def _titles(words: list[Word]) -> list[Word]:
    return list(takewhile(lambda word: word.kind in _TITLES, words))


def _names(words: list[Word]) -> list[Word]:
    return [word for word in words if word.kind not in _TITLES + _SUFFIXES + COMMA]


def _lacks_family_name(words: list[Word]) -> bool:
    return all(word.kind in "FI" for word in _names(words)[1:]) and COMMA not in _text(words)


def _with_family(words: list[Word], family: str, parse: Callable[[str], Tokens]) -> str:
    """In natural order if that reads back rightly, else family name first."""
    end = len(words)
    while end > 1 and words[end - 1].kind in "GS,":
        end -= 1
    front, suffix = _text(words[:end]), _text(words[end:])
    natural = " ".join(filter(None, [front, family, suffix]))
    if not family or not _names(words) or parse(natural)["family"] == family:
        return natural
    return ", ".join(filter(None, [family, front, suffix]))


def split_people(value: str, read: Callable[[str], list[Word]], parse: Callable[[str], Tokens]) -> list[str] | None:
    """None unless the value names two people."""
    words = read(_STROKE.sub(" & ", value))
    kinds = "".join([word.kind for word in words])
    if _AND not in kinds:
        return None
    family = ""
    if 0 < kinds.find(COMMA) < kinds.index(_AND) - 1 and not re.search(",[F?]", kinds.partition(_AND)[2]):
        # Vask, Oren and Ada; but not Oren Vask, MD and Ada Vask.
        comma = kinds.index(COMMA)
        if kinds[comma + 1] not in "GS":
            family, words, kinds = _text(words[:comma]), words[comma + 1 :], kinds[comma + 1 :]
    at = kinds.index(_AND)
    left, right = words[:at], words[at + 1 :]
    if not (left and right) or _names_no_one(words[at], right):
        return None
    # The French M. is an initial anywhere else.
    if _titles(right) and (not _names(left) or [word.key for word in left] == ["M"]):
        return _split_titles(left, right, family, parse)
    return None if kinds.count(_AND) > 1 else _share_family(left, right, family, parse)


def _names_no_one(conjunction: Word, right: list[Word]) -> bool:
    first = right[0].key
    if conjunction.key == "ET" and first in _LATIN_NO_ONE:
        return True
    return bool(_NO_ONE.fullmatch(first)) and right[-1].kind != "F" and len(_names(right)) <= 2


def _split_titles(
    first_title: list[Word], right: list[Word], family: str, parse: Callable[[str], Tokens]
) -> list[str] | None:
    second_title = _titles(right)
    name = right[len(second_title) :]
    kinds = [word.kind for word in name]
    if kinds.count(_AND) == 1 and _AND not in (kinds[0], kinds[-1]):
        at = kinds.index(_AND)
        return _share_family(first_title + name[:at], second_title + name[at + 1 :], family, parse)
    if _AND in kinds or not (name or family):
        return None
    # The given name is the husband's, so the wife is known by her title alone.
    wife_first = first_title[-1].standard in ("Mrs.", "Mme")
    named, other = (second_title, first_title) if wife_first else (first_title, second_title)
    if family:
        people = [_with_family(named + name, family, parse), f"{_text(other)} {family}"]
    else:
        shared = parse(_text(second_title + name))["family"] or _text(name)
        people = [_text(named + name), f"{_text(other)} {shared}"]
    return people[::-1] if wife_first else people


def _share_family(left: list[Word], right: list[Word], family: str, parse: Callable[[str], Tokens]) -> list[str] | None:
    if not _names(left) or not (_names(right) or _titles(right)):
        return None
    if family:
        second = _with_family(right, family, parse) if _lacks_family_name(right) else _text(right)
        return [_with_family(left, family, parse), second]
    if len(_names(right)) > 1 and _names(right)[-1].kind != "I" and _lacks_family_name(left):
        # Mr. Vask and Mrs. Ada Quillon already has two family names.
        if not (_titles(left) and _names(left)[-1].kind == "?"):
            return [_with_family(left, parse(_text(right))["family"] or "", parse), _text(right)]
    elif len(_names(left)) > 1 and all(word.kind in "FI" for word in _names(right)):
        own = parse(_text(left))["family"] or ""
        if len(_names(right)) < 2 or _names(right)[-1].kind == "I":
            return [_text(left), _with_family(right, own, parse)]
    return [_text(left), _text(right)]
