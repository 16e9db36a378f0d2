"""`${name}` in a setting takes the value of a variable; `$${` is a literal `${`."""

import re
from collections.abc import Iterator, Mapping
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


def substitute(value: JsonValue, variables: Mapping[str, str], place: SettingPath = ()) -> JsonValue:
    """The settings with every reference replaced. A variable's own value is taken as it is."""

    def replacement(reference: re.Match[str]) -> str:
        name = reference[1]
        if name is None:
            return "${"
        if name not in variables:
            raise SettingError(place, f"There is no variable '{name}'.{suggest(name, variables)}")
        return variables[name]

    if isinstance(value, str):
        return _REFERENCE.sub(replacement, value)
    if isinstance(value, list):
        return [substitute(item, variables, (*place, index)) for index, item in enumerate(value)]
    if isinstance(value, dict):
        return {key: substitute(item, variables, (*place, key)) for key, item in value.items()}
    return value


def literal_throughout(value: JsonValue) -> JsonValue:
    """Settings from outside the job, such as columns' names, written so that they name no variable."""
    if isinstance(value, list):
        return [literal_throughout(entry) for entry in value]
    if isinstance(value, dict):
        return {name: literal_throughout(entry) for name, entry in value.items()}
    return value.replace("${", "$${") if isinstance(value, str) else value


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
    if isinstance(value, list):
        return [renamed(item, names) for item in value]
    if isinstance(value, dict):
        return {key: renamed(item, names) for key, item in value.items()}
    if isinstance(value, str):
        return _REFERENCE.sub(lambda found: f"${{{names[found[1]]}}}" if found[1] in names else found[0], value)
    return value


def leading_variable(text: str) -> str | None:
    """The variable that a text starts with. It decides where a relative path starts."""
    found = _REFERENCE.match(text)
    return found[1] if found else None
