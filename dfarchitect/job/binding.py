"""Turns a node's saved settings into checked ones: variables replaced, paths absolute, columns found."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue, ValidationError
from pydantic_core import ErrorDetails

from dfarchitect.columns import find, names
from dfarchitect.errors import SettingError, SettingPath, suggest
from dfarchitect.job.variables import leading_variable, substitute
from dfarchitect.node.base import InputSchemas
from dfarchitect.node.settings import ANY_INPUT, Settings, set_at
from dfarchitect.node.spec import SettingSpec, describe, leaves, spec_at


@dataclass(frozen=True)
class Scope:
    variables: Mapping[str, str]
    overridden: Mapping[str, Path]
    """Variables set by the caller, each with the caller's folder."""
    folder: Path

    def start_of(self, saved: object) -> Path:
        """Where a relative path starts: at the folder of whoever gave its first part."""
        return self.overridden.get(leading_variable(str(saved)) or "", self.folder)

    def path(self, saved: object, value: str | Path) -> Path:
        return self.start_of(saved) / os.path.expanduser(value)  # noqa: PTH111 - Path's raises on "~name"


def bind_settings(
    model: type[Settings], saved: dict[str, JsonValue], scope: Scope
) -> tuple[Settings | None, list[SettingError]]:
    """The checked settings, or else what is wrong with them."""
    spec = describe(model)
    try:
        written = substitute(saved, scope.variables)
        _require_whole_characters(spec, written)
        settings = model.model_validate(written)
    except SettingError as error:
        return None, [error]
    except ValidationError as error:
        return None, [_explain(fault, spec) for fault in error.errors()]
    as_saved = {place: value for place, _, value in leaves(spec, saved)}
    faults = []
    for place, leaf, value in leaves(spec, settings):
        if leaf.kind == "path":
            set_at(settings, place, scope.path(as_saved.get(place), value))
        elif leaf.choices and not leaf.choices.open and value not in (options := dict(leaf.choices.options())):
            hint = (
                suggest(value, options) if isinstance(value, str) else f" Choose from {', '.join(map(str, options))}."
            )
            faults.append(SettingError(place, f"'{value}' is not one of the choices.{hint}"))
    return (None if faults else settings), faults


def named_inputs(
    model: type[Settings], saved: dict[str, JsonValue], scope: Scope
) -> Iterator[tuple[SettingPath, SettingSpec, Path]]:
    """The files that faulty settings would read or keep, as far as they tell."""
    for place, leaf, value in leaves(describe(model), saved):
        if leaf.file and leaf.file.mode != "write" and isinstance(value, str):
            with suppress(SettingError, UnicodeEncodeError):
                if (text := str(substitute(value, scope.variables))).strip() and b"\0" not in os.fsencode(text):
                    yield place, leaf, scope.path(value, text)


def bind_columns(settings: Settings, inputs: InputSchemas) -> list[SettingError]:
    """Respell each column setting as the input spells it, and report those that it lacks."""
    faults = []
    every = tuple(column for port in sorted(inputs) for wire in inputs[port] for column in wire)
    inputs = {**inputs, ANY_INPUT: [every]}
    for place, leaf, value in leaves(describe(type(settings)), settings):
        for columns in inputs.get(leaf.column_of.port, ()) if leaf.column_of else ():
            if column := find(columns, value):
                set_at(settings, place, column.name)
            else:
                faults.append(SettingError(place, f"There is no column '{value}'.{suggest(value, names(columns))}"))
    return faults


def _require_whole_characters(spec: SettingSpec, written: JsonValue) -> None:
    """JSON can spell half of a surrogate pair. Only in a file's name may one stand, for a byte that is no UTF-8."""
    for place, leaf, value in leaves(spec, written):
        if isinstance(value, str):
            try:
                os.fsencode(value) if leaf.kind == "path" else value.encode()
            except UnicodeEncodeError as error:
                raise SettingError(place, f"This holds {value[error.start]!a}, which is not a character.") from error


def _explain(fault: ErrorDetails, spec: SettingSpec) -> SettingError:
    place = fault["loc"]
    match fault["type"]:
        case "extra_forbidden":
            known = [member.name for member in spec_at(spec, place[:-1]).members]
            message = f"There is no such setting.{suggest(str(place[-1]), known)}"
        case "missing":
            message = "This setting needs a value."
        case "path_type":
            message = "This should be a path, written as text."
        case "too_short":
            message = "Add at least one entry."
        case "model_type":
            known = [member.name for member in spec_at(spec, place).members]
            message = f"This must be an object with {', '.join(known)}."
        case _:
            message = fault["msg"].removeprefix("Value error, ").replace("Input should", "This should")
    return SettingError(place, message.rstrip(".") + "." if not message.endswith(("?", "…")) else message)
