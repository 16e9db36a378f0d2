"""A column of family names, in which no word is taken for a given name."""

from collections.abc import Callable, Mapping

from qkb.definitions.name import GENERATIONS, NameKey
from qkb.definitions.name_part import NamePart
from qkb.folding import key_of, pieces_of
from qkb.spelling import shorten, skeleton


class FamilyName(NamePart):
    title = "Family name"
    tokens = ("prefix", "family", "suffix")

    def _strictest_key(self, value: str) -> NameKey | None:
        found = self._words_by_token(value)
        if all(word.kind in "PMG,-&" for word in found["family"]):
            return None
        marks = [key_of(word.standard) for word in found["suffix"] if word.kind in GENERATIONS]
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

    def _loosening_steps(self) -> Mapping[int, Callable[[NameKey], NameKey]]:
        def ignore_spelling(key: NameKey) -> NameKey:
            return key._replace(family=" ".join(map(self.names.family_key, key.family.split())))

        return {
            85: ignore_spelling,
            80: lambda key: key._replace(family=" ".join(sorted(key.family.split()))),
            75: lambda key: key._replace(marks=""),
            65: lambda key: key._replace(family=skeleton(key.family.replace(" ", ""))),
            55: lambda key: key._replace(family=shorten(key.family, 4)),
            50: lambda key: key._replace(family=shorten(key.family, 3)),
        }
