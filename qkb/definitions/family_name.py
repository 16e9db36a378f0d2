"""A column of family names, in which no word is taken for a given name."""

from collections.abc import Callable, Mapping

from qkb.definitions.name_part import NamePart
from qkb.names.key import NameKey
from qkb.spelling import shorten, skeleton


class FamilyName(NamePart):
    title = "Family name"
    tokens = ("prefix", "family", "suffix")

    def _strictest_key(self, value: str) -> NameKey | None:
        return self._keys.of_family_name(self._words_by_token(value))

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
