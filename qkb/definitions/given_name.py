"""A column of given names, in which no word is taken for a family name."""

from collections.abc import Callable, Mapping

from qkb.definitions.name import GENERATIONS, NameKey
from qkb.definitions.name_part import NamePart
from qkb.folding import key_of, pieces_of
from qkb.spelling import shorten, skeleton


class GivenName(NamePart):
    title = "Given name"
    tokens = ("prefix", "given", "middle", "suffix", "nickname")
    catch_all = "given"

    def assemble(self, tokens: Mapping[str, str | None]) -> str:
        present = self._present(tokens)
        if "nickname" in present:
            present["nickname"] = f'"{present["nickname"]}"'
        return " ".join(present.values())

    def _strictest_key(self, value: str) -> NameKey | None:
        found = self._words_by_token(value)
        words = found["given"] + found["middle"] or found["nickname"]
        pieces = [piece for word in words for piece in pieces_of(word.text)]
        names = [piece for piece in pieces if not piece.isdigit()]
        if not names or all(word.kind in "PMGS,-&" for word in words):
            return None
        marks = [key_of(word.standard) for word in found["suffix"] if word.kind in GENERATIONS]
        marks += filter(str.isdigit, pieces)
        genders = self._genders_of_titles(found)
        marks += genders if self._are_initials(words) else self._telling_title(genders, names[0])
        return NameKey(names[0], " ".join(names[1:]), "", " ".join(marks))

    def _loosening_steps(self) -> Mapping[int, Callable[[NameKey], NameKey]]:
        return {
            **{level: step for level, step in super()._loosening_steps().items() if level >= 75},
            70: lambda key: key._replace(given=skeleton(key.given)),
            60: lambda key: key._replace(given=shorten(key.given, 3)),
            50: lambda key: key._replace(given=shorten(key.given, 1)),
        }
