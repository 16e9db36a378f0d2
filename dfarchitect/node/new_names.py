"""Tells which part of an edit of a node's settings only gives its columns other names."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from dfarchitect.node.spec import SettingSpec, all_specs


class NewNames:
    def __init__(self, spec: SettingSpec, before: dict[str, Any], after: dict[str, Any]) -> None:
        self.given: dict[str, str] = {}
        """Where a setting held one name and now holds another."""
        self.of_rows: dict[str, str] = {}
        """Where a row that renames its `column` was added or removed."""
        self.settings: dict[str, Any] = self._merged(spec, before, after)
        """The old settings with the new names, so that each column stays what and where it was."""

    def _merged(self, spec: SettingSpec, before: Any, after: Any) -> Any:
        if spec.new_name and spec.item:
            return _retitled(spec, before, after)
        if spec.new_name:
            if isinstance(old := before or spec.default, str) and isinstance(new := after or spec.default, str):
                self.given |= {old: new} if old != new else {}
            return after
        if spec.members and isinstance(before, dict) and isinstance(after, dict):
            merged = dict(before)
            for member in filter(_holds_names, spec.members):
                merged.pop(member.name, None)
                if (value := self._merged(member, before.get(member.name), after.get(member.name))) is not None:
                    merged[member.name] = value
            return merged
        if spec.item and spec.item.members:
            rows, new_rows = (_rows(spec, value) for value in (before, after))
            merged_rows = self._merged_rows(spec.item, rows, new_rows)
            return before if merged_rows == rows else merged_rows
        return before

    def _merged_rows(self, row: SettingSpec, before: list[Any], after: list[Any]) -> list[Any]:
        partners = dict(_partners(row, before, after))
        self.of_rows |= dict(_row_renames(row, [new for n, new in enumerate(after) if n not in partners.values()]))
        removed = [old for n, old in enumerate(before) if n not in partners]
        self.of_rows |= {name: column for column, name in _row_renames(row, removed)}
        return [self._merged(row, old, after[partners[n]]) if n in partners else old for n, old in enumerate(before)]


def _holds_names(spec: SettingSpec) -> bool:
    return any(part.new_name for part in all_specs(spec))


def _rows(spec: SettingSpec, value: Any) -> list[Any]:
    rows = spec.default if value is None else value
    return rows if isinstance(rows, list) else []


def _retitled(spec: SettingSpec, before: Any, after: Any) -> Any:
    """For a list of names, or a table with them in its first row. Names that only change places are no new ones."""
    if not (before and after and isinstance(before, list) and isinstance(after, list)):
        return before
    if spec.item and spec.item.item:
        return [_retitled(spec.item, before[0], after[0]), *before[1:]]
    if len(before) != len(after) or any(new != old and new in before for old, new in zip(before, after, strict=True)):
        return before
    return after


def _partners(row: SettingSpec, before: Sequence[Any], after: Sequence[Any]) -> Iterator[tuple[int, int]]:
    """The positions of the same row before and after: one that is unchanged, or else differs only in its names."""

    def content(entry: Any) -> Any:
        if not isinstance(entry, dict):
            return entry
        return [entry.get(member.name, member.default) for member in row.members if not member.new_name]

    old, new = dict(enumerate(before)), dict(enumerate(after))
    views: list[Callable[[Any], Any]] = [lambda entry: entry, content]
    for view in views:
        for n in list(old):
            if (partner := next((m for m in new if view(new[m]) == view(old[n])), None)) is not None:
                del old[n], new[partner]
                yield n, partner


def _row_renames(row: SettingSpec, entries: Sequence[Any]) -> Iterator[tuple[str, str]]:
    for entry in (entry for entry in entries if isinstance(entry, dict)):
        for name in (entry.get(member.name) for member in row.members if member.new_name):
            if isinstance(name, str) and isinstance(column := entry.get("column"), str):
                yield column, name
