"""What the definitions for a column of given names and one of family names share."""

from collections.abc import Callable, Mapping
from functools import cached_property

from qkb.definitions.name import Name
from qkb.word_classes import read_legend
from qkb.words import Word


class NamePart(Name):
    """It has the words and classes of a whole name, but its column says which part they are."""

    @property
    def classes(self) -> Mapping[str, str]:
        return read_legend(self._layers.files("patterns/name.toml"))

    def people(self, value: str | None) -> list[str]:
        """Never two, since splitting needs both parts of the name."""
        tidy = " ".join(value.split()) if value else ""
        return [tidy] if tidy else []

    @cached_property
    def _refine(self) -> Callable[[list[Word], str], str]:
        return lambda words, pattern: pattern
