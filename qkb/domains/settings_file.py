"""The TOML files of domains: reading them into the model, writing them, and finding a setting's line."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import fields
from datetime import date
from functools import cache
from typing import Any, TypeVar

import tomli_w
from pydantic import ConfigDict, TypeAdapter, ValidationError

from qkb.domains.model import Composite, Condition, CrossRule, Domain, Rule, Source, Thresholds
from qkb.errors import KnowledgeError, Problem, unknown
from qkb.own.contents import read_toml
from qkb.own.folder import format_fault

FORMAT = 1
Place = tuple[str | int, ...]
"""The way to a part of the model, such as ("rules", 0, "conditions", 1, "pattern") or ("values", 12)."""
Model = TypeVar("Model", Domain, Composite, Thresholds)

_KEPT_ELSEWHERE = {"name", "values", "replacements"}
_TABLES = {"source": Source, "conditions": Condition, "when": Condition, "then": Condition}
_STATEMENT = re.compile(r"""\s*(?:\[|[\w"'. -]+=)""")


def _adapter(kind: Any) -> TypeAdapter[Any]:
    return _list_adapter(list[kind])


@cache
def _list_adapter(kind: Any) -> TypeAdapter[Any]:
    # Only a type around a dataclass can be given a configuration.
    return TypeAdapter(kind, config=ConfigDict(extra="forbid", coerce_numbers_to_str=True))


def read_settings(kind: type[Model], file: str, data: bytes, **given: str) -> Model:
    """Raises KnowledgeError with every fault of form."""
    text, content = read_toml(file, data)
    if message := format_fault(content.pop("format", FORMAT), FORMAT):
        raise KnowledgeError.of([Problem(file, line_of(text, ("format",)), message)])
    faults: list[tuple[Place, str]] = [((key,), _unknown(kind, (key,))) for key in content.keys() & _KEPT_ELSEWHERE]
    try:
        settings = {key: _dates_as_text(value) for key, value in content.items() if key not in _KEPT_ELSEWHERE}
        model: Model = _adapter(kind).validate_python([settings | given])[0]
        if not faults:
            return model
    except ValidationError as error:
        for found in error.errors():
            place = found["loc"][1:]
            name = next(part for part in reversed(place) if isinstance(part, str))
            wanted = re.sub(r"tuple$", "list in square brackets", found["msg"].removeprefix("Input "))
            wanted = re.sub(r"a dictionary or an instance of \w+", "a table", wanted)
            messages = {"unexpected_keyword_argument": _unknown(kind, place), "missing": f"{name} is missing."}
            faults.append((place, messages.get(found["type"], f"{name} {wanted}.")))
    raise KnowledgeError.of(sorted(Problem(file, line_of(text, place), message) for place, message in faults))


def settings_bytes(model: Domain | Composite | Thresholds) -> bytes:
    """The thresholds and a domain's type are always written; other settings where they differ from the default."""
    content = _adapter(type(model)).dump_python(
        [model], mode="json", exclude={0: _KEPT_ELSEWHERE}, exclude_defaults=not isinstance(model, Thresholds)
    )[0]
    first = {"format": FORMAT} | ({"type": model.type} if isinstance(model, Domain) else {})
    return tomli_w.dumps(first | content).encode(errors="replace")


def line_of(text: str, place: Place) -> int:
    """The TOML reader tells no lines, so this finds the shortest start of the file that holds the setting."""
    lines = text.removeprefix("\ufeff").split("\n")
    starts = [at for at, line in enumerate(lines) if _STATEMENT.match(line)]
    best_depth = best_line = first = 0
    for end in [*starts, len(lines)]:
        try:
            depth = _depth(tomllib.loads("\n".join([*lines[:end], ""])), place)
        except tomllib.TOMLDecodeError:
            continue
        if depth > best_depth:
            # An item of a list that has a line for each.
            items = [at for at in range(first + 1, end) if lines[at].lstrip().startswith("{")]
            key = lines[first].partition("=")[0].strip()
            number = place[place.index(key) + 1 :][:1] if key in place else ()
            listed = items[number[0] :] if number and isinstance(number[0], int) else []
            best_depth, best_line = depth, next(iter(listed), first) + 1
        first = end
    return best_line


def _depth(content: Any, place: Place) -> int:
    for depth, part in enumerate(place):
        try:
            content = content[part]
        except (LookupError, TypeError):
            return depth
    return len(place)


def _dates_as_text(content: object) -> object:
    if isinstance(content, dict):
        return {key: _dates_as_text(value) for key, value in content.items()}
    if isinstance(content, list):
        return list(map(_dates_as_text, content))
    return content.isoformat() if isinstance(content, date) else content


def _unknown(kind: type[Model], place: Place) -> str:
    tables: dict[Any, Any] = _TABLES | {"rules": CrossRule if kind is Composite else Rule}
    table = next((tables[part] for part in reversed(place[:-1]) if part in tables), kind)
    names: Iterable[str] = (field.name for field in fields(table))
    return unknown("setting", str(place[-1]), (n for n in names if table is not kind or n not in _KEPT_ELSEWHERE))
