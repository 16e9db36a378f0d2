"""What identifies a person's name, and what each sensitivity ignores."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from qkb.folding import key_of, pieces_of
from qkb.layers import Layers
from qkb.names.counts import PersonalNames
from qkb.names.order import GIVEN, NameOrder
from qkb.names.remarks import OTHERS, REMARKS, ROLE
from qkb.spelling import shorten, skeleton
from qkb.words import Word, WordTable

INITIAL, CONJUNCTION = "I", "&"
_GENERATIONS = "GgV"
_GENDER_MARKS = {"F": "female", "M": "male"}

Found = Mapping[str, list[Word]]
"""The words of every token."""


class NameKey(NamedTuple):
    given: str
    middle: str
    family: str
    marks: str
    """What else tells namesakes apart: a generation, a number, a partner, the gender of a title."""


class NameKeys:
    def __init__(self, layers: Layers, words: WordTable, names: PersonalNames, order: NameOrder) -> None:
        self._names, self._order = names, order
        self._particles = frozenset(key for key, entry in words.entries.items() if entry.kind in "Yy")
        titles = WordTable(layers, "title_genders").entries
        self._title_genders = {key: _GENDER_MARKS[one.kind] for key, one in titles.items() if one.kind in _GENDER_MARKS}

    def of_whole_name(self, found: Found) -> NameKey | None:
        # "Lopez Vask, Ana" and "Ana Lopez Vask" must agree, so only the order of the words counts,
        # not where the family name was taken to begin.
        words = found["given"] + found["middle"] + found["family"] or found["nickname"]
        if all(word.kind in "PMGS,-&" for word in words):
            return None
        names: list[str] = []
        marks = _generations(found)
        # The executor of Oren Vask is someone else, and Oren Vask et al are several.
        marks += ["for"] * any(word.kind == ROLE and word.key in ("OF", "FOR", "FBO") for word in found["prefix"])
        marks += ["&others"] * any(word.kind == OTHERS for word in found["suffix"])
        particles = ""
        for position, word in enumerate(words):
            if word.kind == CONJUNCTION:
                marks += [f"&{partner.key}" for partner in words[position + 1 : position + 2]]
                continue
            pieces = [word.key] if word.key.isalpha() and word.key == word.text.upper() else pieces_of(word.text)
            for piece in pieces:
                if piece.isdigit():
                    marks.append(piece)
                elif piece in self._particles and (names or not found["given"]):
                    particles += piece
                else:
                    names.append(particles + piece)
                    particles = ""
        if particles:
            names.append(particles)
        if not names:
            return None
        if len(names) > 2 and names[-2] == "O" and self._order.lost_apostrophe(names[-1]):
            names[-2:] = ["O" + names[-1]]
        if len(names) == 1:
            # With no given name, the title is all that tells Mr. Vask from Mrs. Vask.
            marks += self.genders_of_titles(found)
            marks += [word.standard for word in found["prefix"] if word.standard == "Mrs."]
            return NameKey("", "", names[0], " ".join(marks))
        genders = self.genders_of_titles(found)
        titles = [word.standard for word in found["prefix"] if word.kind not in REMARKS]
        if self._are_initials(words[:-1]):
            marks += genders
        elif titles == ["Mrs."] and self._names.is_mostly_male(names[0]):
            # Mrs. John Vask is not John Vask.
            marks += titles
        else:
            marks += self._telling_title(genders, names[0])
        return NameKey(names[0], " ".join(names[1:-1]), names[-1], " ".join(marks))

    def of_given_name(self, found: Found) -> NameKey | None:
        words = found["given"] + found["middle"] or found["nickname"]
        pieces = [piece for word in words for piece in pieces_of(word.text)]
        names = [piece for piece in pieces if not piece.isdigit()]
        if not names or all(word.kind in "PMGS,-&" for word in words):
            return None
        marks = _generations(found)
        marks += filter(str.isdigit, pieces)
        genders = self.genders_of_titles(found)
        marks += genders if self._are_initials(words) else self._telling_title(genders, names[0])
        return NameKey(names[0], " ".join(names[1:]), "", " ".join(marks))

    def of_family_name(self, found: Found) -> NameKey | None:
        if all(word.kind in "PMG,-&" for word in found["family"]):
            return None
        marks = _generations(found)
        names, particles = [], ""
        for piece in (piece for word in found["family"] for piece in pieces_of(word.text)):
            if piece.isdigit():
                marks.append(piece)
            elif piece in self._particles or piece in ("O", "D"):
                particles += piece
            else:
                names.append(particles + piece)
                particles = ""
        family = " ".join([*names, particles]).strip()
        return NameKey("", "", family, " ".join(marks)) if family else None

    def _telling_title(self, genders: list[str], given: str) -> list[str]:
        """A mark where the title says more than the given name: in Mr. Pat, but not in Mr. John."""
        return [f"titled-{genders[0]}"] if len(genders) == 1 and genders[0] != self._names.usual_gender(given) else []

    @staticmethod
    def _are_initials(words: list[Word]) -> bool:
        """Whether they begin with J, J.R. or JR, and hold no given name that could tell a man from a woman."""
        if not words or any(word.kind == GIVEN for word in words):
            return False
        return (
            words[0].kind == INITIAL or len(words[0].key) == 1 or (len(words[0].key) == 2 and words[0].text.isupper())
        )

    def genders_of_titles(self, found: Found) -> list[str]:
        # After the name, MS is a degree.
        titles = found["prefix"] + [word for word in found["suffix"] if word.text.replace(".", "") != "MS"]
        keys = {key_of(word.standard) for word in titles if word.kind in "PMT"}
        return sorted({self._title_genders[key] for key in keys if key in self._title_genders})

    def loosening_steps(self) -> Mapping[int, Callable[[NameKey], NameKey]]:
        names = self._names

        def ignore_spelling(key: NameKey) -> NameKey:
            # Jon A. Vask may be Jon Abel Vask, but J. Abel Vask is known by his middle name.
            middle = [names.given_key(name) if len(key.given) == 1 else shorten(name, 1) for name in key.middle.split()]
            return NameKey(names.given_key(key.given), " ".join(middle), names.family_key(key.family), key.marks)

        return {
            90: lambda key: NameKey(names.root(key.given), key.middle, key.family, key.marks),
            85: ignore_spelling,
            80: lambda key: key._replace(middle=""),
            75: lambda key: key._replace(marks=""),
            70: lambda key: key._replace(given=shorten(key.given, 3)),
            65: lambda key: key._replace(family=skeleton(key.family)),
            60: lambda key: key._replace(given=shorten(key.given, 1)),
            55: lambda key: key._replace(family=shorten(key.family, 4)),
            50: lambda key: key._replace(family=shorten(key.family, 3)),
        }


def _generations(found: Found) -> list[str]:
    return [key_of(word.standard) for word in found["suffix"] if word.kind in _GENERATIONS]
