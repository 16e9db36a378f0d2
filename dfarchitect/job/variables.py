"""`${name}` in a setting takes the value of a variable; `$${` is a literal `${`."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date

from pydantic import JsonValue

from dfarchitect.errors import JobError, SettingError, SettingPath, suggest

RUN_DATE = "run_date"
_REFERENCE = re.compile(r"\$\$\{|\$\{([^{}]*)\}")


def with_built_ins(variables: Mapping[str, str]) -> dict[str, str]:
    """With `run_date`, which unless it is given is today by the machine's clock and time zone."""
    return {RUN_DATE: date.today().isoformat(), **variables}


def require_valid_built_ins(variables: Mapping[str, str]) -> None:
    if (day := variables.get(RUN_DATE)) is None:
        return
    with suppress(ValueError):
        if date.fromisoformat(day).isoformat() == day:
            return
    raise JobError(f"The variable '{RUN_DATE}' must be a date written like 2025-03-31, not '{day}'.")


def substitute(value: JsonValue, variables: Mapping[str, str]) -> JsonValue:
    """The settings with every reference replaced. A variable's own value is taken as it is."""

    def replacement(name: str | None, place: SettingPath) -> str:
        if name is None:
            return "${"
        if name not in variables:
            raise SettingError(place, f"There is no variable '{name}'.{suggest(name, variables)}")
        return variables[name]

    return _each_text(value, lambda text, place: _REFERENCE.sub(lambda found: replacement(found[1], place), text))


def literal_throughout(value: JsonValue) -> JsonValue:
    """Settings from outside the job, such as columns' names, written so that they name no variable."""
    return _each_text(value, lambda text, _: text.replace("${", "$${"))


def references(value: JsonValue) -> Iterator[str]:
    """The names of the variables that the settings use."""
    if isinstance(value, str):
        yield from (found[1] for found in _REFERENCE.finditer(value) if found[1] is not None)
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from references(item)


def uses(value: JsonValue, place: SettingPath = ()) -> Iterator[tuple[str, SettingPath]]:
    """Each variable that the settings use, with the place."""
    if isinstance(value, list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from uses(item, (*place, key))
    else:
        yield from ((name, place) for name in dict.fromkeys(references(value)))


def renamed(value: JsonValue, names: Mapping[str, str]) -> JsonValue:
    """The settings with references to the variables' new names. Two may swap theirs."""

    def replacement(found: re.Match[str]) -> str:
        return f"${{{names[found[1]]}}}" if found[1] in names else found[0]

    return _each_text(value, lambda text, _: _REFERENCE.sub(replacement, text))


def leading_variable(text: str) -> str | None:
    """The variable that a text starts with. It decides where a relative path starts."""
    found = _REFERENCE.match(text)
    return found[1] if found else None


def _each_text(value: JsonValue, change: Callable[[str, SettingPath], str], place: SettingPath = ()) -> JsonValue:
    if isinstance(value, list):
        return [_each_text(item, change, (*place, index)) for index, item in enumerate(value)]
    if isinstance(value, dict):
        return {key: _each_text(item, change, (*place, key)) for key, item in value.items()}
    return change(value, place) if isinstance(value, str) else value
