"""Rewrites a node's saved settings for columns that now have other names. The settings' types say where."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from dfarchitect.columns import name_key
from dfarchitect.errors import SettingPath
from dfarchitect.node.settings import OWN_OUTPUT
from dfarchitect.node.spec import SettingSpec

Renames = Mapping[str, str]
"""New names by old ones."""


class Rewritten(NamedTuple):
    place: SettingPath
    before: str
    after: str


def new_name(renames: Renames, name: str) -> str | None:
    return next((new for old, new in renames.items() if name_key(old) == name_key(name)), None)


def rewritten(
    spec: SettingSpec, settings: Mapping[str, Any], by_port: Mapping[str, Renames], own: Renames | None = None
) -> tuple[dict[str, Any], list[Rewritten]]:
    """The new settings, and what differs in them. `own` are new names that the node itself has given."""
    rewriter = _Rewriter(by_port, own or {})
    return rewriter.value(spec, deepcopy(dict(settings)), ()), rewriter.changes


class _Rewriter:
    """Visits settings in their order, since an expression may read a column that a row above it defines."""

    def __init__(self, by_port: Mapping[str, Renames], own: Renames) -> None:
        self._by_port = {port: _as_saved(renames) for port, renames in by_port.items()}
        self._own = _as_saved(own)
        self._defined: set[str] = set()
        self.changes: list[Rewritten] = []

    def value(self, spec: SettingSpec, value: Any, place: SettingPath) -> Any:
        if spec.item and isinstance(value, list):
            return [self.value(spec.item, entry, (*place, n)) for n, entry in enumerate(value)]
        if spec.members and isinstance(value, dict):
            return self._group(spec, value, place)
        if isinstance(value, str) and (new := self._text(spec, value)) not in (None, value):
            self.changes.append(Rewritten(place, value, str(new)))
            return new
        return value

    def _group(self, spec: SettingSpec, group: dict[str, Any], place: SettingPath) -> dict[str, Any]:
        defined = []
        for member in spec.members:
            before = group.get(member.name, member.default if member.column_of else None)
            if (after := self.value(member, before, (*place, member.name))) != before:
                group[member.name] = after
            elif member.new_name and member.new_name.replaces and isinstance(before, str):
                defined.append(name_key(before))
        self._defined.update(defined)
        return group

    def _text(self, spec: SettingSpec, text: str) -> str | None:
        if named := spec.column_of or spec.may_name:
            return self._own_column(text) if named.port == OWN_OUTPUT else self._new(named.port, text)
        if spec.new_name and spec.new_name.replaces:
            return self._in_formula("in", text, own=False)
        if formula := spec.formula:
            from dfarchitect.expressions.renaming import with_columns_renamed

            return with_columns_renamed(text, lambda name: self._in_formula(formula.port, name, own=True))
        return None

    def _new(self, port: str, name: str) -> str | None:
        return self._by_port.get(port, {}).get(name_key(name))

    def _in_formula(self, port: str, name: str, *, own: bool) -> str | None:
        if name_key(name) in self._defined:
            return None
        if own and (new := self._own.get(name_key(name))) and name_key(new) in self._defined:
            return new
        new = self._new(port, name)
        return None if new is None or name_key(new) in self._defined else new

    def _own_column(self, name: str) -> str | None:
        """The node's output is unknown while this setting is wrong, so a derived name is told by how it starts."""
        renames = {**self._by_port.get("in", {}), **self._own}
        if name_key(name) in renames or name_key(name) in self._by_port.get(OWN_OUTPUT, {}):
            return renames.get(name_key(name))
        for end in range(len(name) - 1, 0, -1):
            if name[end] == "_" and (new := renames.get(name_key(name[:end]))):
                return new + name[end:]
        return None


def _as_saved(renames: Renames) -> dict[str, str]:
    """Settings hold a name with `${` escaped."""
    return {name_key(old.replace("${", "$${")): new.replace("${", "$${") for old, new in renames.items()}
