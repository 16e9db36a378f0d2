"""A node's settings while a form is open. Only what the user touches changes."""

from copy import deepcopy
from typing import Any

from pydantic import JsonValue

from dfarchitect.errors import SettingPath
from dfarchitect.node.settings import get_at
from dfarchitect.node.spec import SettingSpec, spec_at

ABSENT: Any = object()


class Draft:
    def __init__(self, spec: SettingSpec, settings: dict[str, JsonValue]) -> None:
        self.spec = spec
        self.values: dict[str, Any] = deepcopy(settings)
        self.proposed: set[SettingPath] = set()
        """The places whose values the form has filled in, and the user has not changed since."""
        self._original = settings

    def get(self, place: SettingPath) -> Any:
        """The value as written, or ABSENT."""
        return _look_up(self.values, place)

    def shown(self, place: SettingPath) -> Any:
        """The value in effect: as written, or by default; or ABSENT."""
        if (value := self.get(place)) is not ABSENT:
            return value
        if (default := _look_up(self.shown(place[:-1]), place[-1:])) is not ABSENT:
            return default
        spec = spec_at(self.spec, place)
        leads_new_node = not self._original and spec is self.spec.members[0]
        if spec.item and not spec.default and (spec.required or leads_new_node):
            return blank(spec)  # So that the form starts with a row to fill in.
        return ABSENT if spec.default is None else spec.default

    def set(self, place: SettingPath, value: Any) -> None:
        """ABSENT removes a setting, and empties an entry of a list."""
        self.proposed = {at for at in self.proposed if at[: len(place)] != place}
        container, key, spec = self._container(place[:-1]), place[-1], spec_at(self.spec, place)
        if isinstance(key, int):
            container[key] = blank(spec) if value is ABSENT else value
        elif value is ABSENT or (value == spec.default and _look_up(self._original, place) is ABSENT):
            container.pop(key, None)
        else:
            container[key] = value

    def append(self, place: SettingPath) -> SettingPath:
        """Add a blank entry to a list, and give its place."""
        entries, item = self._container(place), spec_at(self.spec, place).item
        assert item is not None
        entries.append(blank(item))
        return (*place, len(entries) - 1)

    def remove(self, place: SettingPath) -> None:
        container, key = self._container(place[:-1]), place[-1]
        if isinstance(key, int):
            self._reorder(place[:-1], [n for n in range(len(container)) if n != key])
        del container[key]

    def move(self, place: SettingPath, step: int) -> SettingPath:
        """Move an entry up or down its list, and give its new place."""
        entries, index = self._container(place[:-1]), int(place[-1])
        order = list(range(len(entries)))
        for one in (entries, order):
            one.insert(index + step, one.pop(index))
        self._reorder(place[:-1], order)
        return (*place[:-1], index + step)

    def settings(self) -> dict[str, JsonValue]:
        """The values, less the rows that were added and never filled in."""
        tidied: dict[str, JsonValue] = _tidied(self.values, self._original, self.spec)
        return tidied

    def _reorder(self, place: SettingPath, order: list[int]) -> None:
        """The marks of proposals go with the entries of a list. `order` has their old positions."""
        depth = len(place)
        inside = {at for at in self.proposed if at[:depth] == place and len(at) > depth}
        moved = {(*place, n, *at[depth + 1 :]) for n, old in enumerate(order) for at in inside if at[depth] == old}
        self.proposed = (self.proposed - inside) | moved

    def _container(self, place: SettingPath) -> Any:
        if self.get(place) in (ABSENT, None):
            start = self.shown(place)
            empty: object = [] if spec_at(self.spec, place).item else {}
            self._container(place[:-1])[place[-1]] = empty if start in (ABSENT, None) else deepcopy(start)
        return self.get(place)


def blank(spec: SettingSpec) -> Any:
    return [blank(spec.item)] if spec.item else {} if spec.kind == "group" else ""


def _look_up(root: Any, place: SettingPath) -> Any:
    try:
        return get_at(root, place)
    except (LookupError, TypeError):
        return ABSENT


def _tidied(value: Any, original: Any, spec: SettingSpec) -> Any:
    if value == original:
        return value
    if isinstance(value, list) and spec.item:
        entries = (_tidied(entry, _look_up(original, (i,)), spec.item) for i, entry in enumerate(value))
        return [entry for entry in entries if entry not in ("", [], {})]
    if isinstance(value, dict) and spec.kind == "group":
        members, kept = {member.name: member for member in spec.members}, {}
        for name, entry in value.items():
            before, member = _look_up(original, (name,)), members.get(name)
            kept[name] = _tidied(entry, before, member) if member else entry
            if member and before is ABSENT and kept[name] in ([], {}) and not member.default:
                del kept[name]
        return kept
    return value
