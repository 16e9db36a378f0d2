"""Describes a settings model as a tree, which the form, validation and the reference page all read."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from dfarchitect.errors import SettingPath
from dfarchitect.node.docstrings import attribute_docstring
from dfarchitect.node.first_choices import FollowsColumn, Proposes
from dfarchitect.node.settings import (
    Choices,
    ColumnOf,
    FileRole,
    Formula,
    Labels,
    ManyLines,
    MayNameColumn,
    NewName,
    Prominent,
    Rare,
)
from dfarchitect.phrases import spoken

Kind = Literal["text", "integer", "number", "flag", "choice", "column", "path", "expression", "list", "group"]
_PLAIN_KINDS: dict[object, Kind] = {str: "text", int: "integer", float: "number", bool: "flag", Path: "path"}
_KEPT_AS: dict[type, str] = {
    FileRole: "file",
    NewName: "new_name",
    MayNameColumn: "may_name",
    Proposes: "proposes",
    FollowsColumn: "follows",
}


@dataclass(frozen=True)
class SettingSpec:
    kind: Kind
    name: str = ""
    label: str = ""
    owner: type[BaseModel] | None = None
    """The model that declares it."""
    required: bool = False
    nullable: bool = False
    rare: bool = False
    """Marked `Rare`, or inherited from a base of the settings model. A form puts these under More options."""
    many_lines: bool = False
    default: Any = None
    minimum: float | None = None
    maximum: float | None = None
    choices: Choices | None = None
    column_of: ColumnOf | None = None
    formula: Formula | None = None
    file: FileRole | None = None
    new_name: NewName | None = None
    may_name: MayNameColumn | None = None
    proposes: Proposes | None = None
    follows: FollowsColumn | None = None
    item: "SettingSpec | None" = None
    """What a list holds."""
    members: tuple["SettingSpec", ...] = ()
    """The settings in a group."""

    @property
    def help(self) -> str:
        if self.owner is None:
            return ""
        text = self.owner.model_fields[self.name].description or attribute_docstring(self.owner, self.name)
        return " ".join(text.split())


@cache
def describe(model: type[BaseModel]) -> SettingSpec:
    members = (
        replace(
            _describe_type(field.annotation, field.metadata),
            name=name,
            label=field.title or spoken(name),
            owner=model.__mro__[_depth(model, name)],
            required=field.is_required(),
            rare=Rare() in field.metadata or (_depth(model, name) > 0 and Prominent() not in field.metadata),
            default=None if field.is_required() else to_jsonable_python(field.get_default(call_default_factory=True)),
        )
        for name, field in sorted(model.model_fields.items(), key=lambda entry: _position(model, entry[0]))
    )
    return SettingSpec("group", members=tuple(sorted(members, key=lambda member: member.rare)))


def leaves(spec: SettingSpec, value: Any, place: SettingPath = ()) -> Iterator[tuple[SettingPath, SettingSpec, Any]]:
    """Every single value in settings, checked or plain JSON, with its place and what it is."""
    if spec.kind == "group":
        values = vars(value) if isinstance(value, BaseModel) else value if isinstance(value, dict) else {}
        for member in spec.members:
            yield from leaves(member, values.get(member.name), (*place, member.name))
    elif spec.item:
        for index, item in enumerate(value if isinstance(value, list) else ()):
            yield from leaves(spec.item, item, (*place, index))
    elif value is not None:
        yield place, spec, value


def all_specs(spec: SettingSpec) -> Iterator[SettingSpec]:
    yield spec
    for part in filter(None, (*spec.members, spec.item)):
        yield from all_specs(part)


def spec_at(spec: SettingSpec, place: SettingPath) -> SettingSpec:
    for part in place:
        spec = spec.item or next((member for member in spec.members if member.name == part), spec)
    return spec


def labelled_place(spec: SettingSpec, place: SettingPath) -> str:
    """A place in the words of the form, such as "Columns 2, Holds"."""
    words = ""
    for part in place:
        known = spec.item or next((member for member in spec.members if member.name == part), None)
        if isinstance(part, int):
            words += f"{' ' if spec.name or not words else '.'}{part + 1}"
        else:
            words += f", {known.label if known else spoken(part)}"
        spec = known or SettingSpec("text")
    return words.removeprefix(",").strip()


def _position(model: type[BaseModel], name: str) -> tuple[int, int]:
    """A setting that a node declares again stands where it does so."""
    depth = _depth(model, name)
    return depth, list(inspect.get_annotations(model.__mro__[depth])).index(name)


def _depth(model: type[BaseModel], name: str) -> int:
    """Puts a node's own settings before those that it shares with other nodes."""
    return next(n for n, base in enumerate(model.__mro__) if name in inspect.get_annotations(base))


def _describe_type(annotation: Any, metadata: Sequence[object]) -> SettingSpec:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _describe_type(arguments[0], [*arguments[1:], *metadata])
    if origin in (Union, UnionType) and len(arguments) == 2 and arguments[1] is NoneType:
        return replace(_describe_type(arguments[0], metadata), nullable=True)
    if origin is list:
        kept = [marker for marker in metadata if type(marker) in _KEPT_AS]
        return _marked(SettingSpec("list", item=_describe_type(arguments[0], ())), kept)
    if origin is Literal:
        labels = next((marker.labels for marker in metadata if isinstance(marker, Labels)), {})
        spec = SettingSpec("choice", choices=Choices(partial(_labelled, arguments, labels)))
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return describe(annotation)
    elif annotation in _PLAIN_KINDS:
        spec = SettingSpec(_PLAIN_KINDS[annotation])
    else:
        raise TypeError(f"A setting cannot have the type {annotation}.")
    return _marked(spec, metadata)


def _marked(spec: SettingSpec, metadata: Sequence[object]) -> SettingSpec:
    for marker in metadata:
        if isinstance(marker, FieldInfo):
            spec = _marked(spec, marker.metadata)
        elif isinstance(marker, ColumnOf):
            spec = replace(spec, kind="column", column_of=marker)
        elif isinstance(marker, ManyLines):
            spec = replace(spec, many_lines=True)
        elif isinstance(marker, Formula):
            spec = replace(spec, kind="expression", formula=marker)
        elif type(marker) in _KEPT_AS:
            kept: dict[str, Any] = {_KEPT_AS[type(marker)]: marker}
            spec = replace(spec, **kept)
        elif isinstance(marker, Choices):
            spec = replace(spec, kind="choice", choices=marker)
        else:
            spec = replace(
                spec, minimum=getattr(marker, "ge", spec.minimum), maximum=getattr(marker, "le", spec.maximum)
            )
    return spec


def _labelled(values: Sequence[object], labels: Mapping[str, str]) -> list[tuple[object, str]]:
    return [(value, labels.get(str(value)) or spoken(str(value))) for value in values]
