"""Finds new values for the variables through which settings name a renamed column."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple

from dfarchitect.columns import name_key
from dfarchitect.errors import SettingError
from dfarchitect.job.variables import RUN_DATE, literal_throughout, references, substitute
from dfarchitect.node.renaming import Renames, new_name

_MOST_TRIED = 1_000


class Wish(NamedTuple):
    """A setting that uses variables, and what it should come to."""

    saved: str
    wanted: str
    """Spelt out."""
    is_formula: bool

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(references(self.saved)))

    def is_met(self, values: Mapping[str, str]) -> bool:
        text = spelt_out(self.saved, values)
        return text == self.wanted or self._plain(text) == self._plain(self.wanted)

    def _plain(self, text: str) -> str:
        from dfarchitect.expressions.renaming import with_columns_renamed

        return with_columns_renamed(text, name_key) if self.is_formula else name_key(text)


def spelt_out(value: Any, values: Mapping[str, str]) -> Any:
    """Settings that mean the same and use no variable. A text that uses an unknown one stays as it is."""
    if isinstance(value, list):
        return [spelt_out(item, values) for item in value]
    if isinstance(value, dict):
        return {key: spelt_out(item, values) for key, item in value.items()}
    with suppress(SettingError):
        return literal_throughout(substitute(value, values))
    return value


def new_values(wishes: Sequence[Wish], values: Mapping[str, str], renames: Sequence[Renames]) -> dict[str, str]:
    """A variable changes only if one value suits all its uses, so `wishes` must also have those that are to stay."""
    options: dict[str, list[str]] = {}
    for wish in (wish for wish in wishes if not wish.is_met(values)):
        for name in (name for name in wish.variables if name in values and name != RUN_DATE):
            known = options.get(name, [values[name]])
            options[name] = list(dict.fromkeys([*known, *_candidates(name, values[name], wish, renames)]))
    suiting = dict(options)
    for wish in wishes:
        if free := [name for name in wish.variables if name in options]:
            trials = islice(product(*(options[name] for name in free)), _MOST_TRIED)
            met = [trial for trial in trials if wish.is_met({**values, **dict(zip(free, trial, strict=True))})]
            for n, name in enumerate(free):
                suiting[name] = [value for value in suiting[name] if any(trial[n] == value for trial in met)]
    return {name: found[0] for name, found in suiting.items() if found and found[0] != values[name]}


def _candidates(name: str, value: str, wish: Wish, renames: Sequence[Renames]) -> Iterator[str]:
    from dfarchitect.expressions.renaming import with_columns_renamed

    for found in renames:
        yield new_name(found, value) or value
        if wish.is_formula:
            yield with_columns_renamed(value, partial(new_name, found))
    if wish.saved == f"${{{name}}}":
        yield str(substitute(wish.wanted, {}))
