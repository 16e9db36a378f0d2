"""A column of given names, in which no word is taken for a family name."""

from collections.abc import Callable, Mapping

from qkb.definitions.name_part import NamePart
from qkb.names.key import NameKey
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
        return self._keys.of_given_name(self._words_by_token(value))

    def _loosening_steps(self) -> Mapping[int, Callable[[NameKey], NameKey]]:
        return {
            **{level: step for level, step in super()._loosening_steps().items() if level >= 75},
            70: lambda key: key._replace(given=skeleton(key.given)),
            60: lambda key: key._replace(given=shorten(key.given, 3)),
            50: lambda key: key._replace(given=shorten(key.given, 1)),
        }
