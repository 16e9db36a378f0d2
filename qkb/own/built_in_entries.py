"""The built-in knowledge in the shape of the user's entries, to show beside them."""

from qkb.built_in import read_records
from qkb.layers import Layers
from qkb.own.entries import Alias, Entry, WordEntry


def built_in_entries(kind: type[Entry], name: str, locale: str) -> list[Entry]:
    layers = Layers.of_locale(locale)
    if kind is Alias:
        cities = [WordEntry(*row) for row in layers.rows("words/city_aliases.csv", 4)]
        return [Alias(alias, city.standard, "city") for city in cities for alias in city.spellings.split()]
    return [kind.of(row) for path in layers.files(kind.file(name)) for row in read_records(path)]


def built_in_rules(definition: str, locale: str) -> str:
    """The text of a definition's pattern files, in the order in which their rules are tried."""
    paths = Layers.of_locale(locale).files(f"patterns/{definition}.toml")
    return "\n".join(path.read_text(encoding="utf-8") for path in reversed(paths))
