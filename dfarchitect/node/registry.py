"""Finds node classes through the entry-point group `dfarchitect.nodes`, the built-in ones too."""

import importlib
import inspect
import logging
import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import EntryPoint, distribution, entry_points
from types import ModuleType
from typing import Any

from dfarchitect.node.base import Category, Node
from dfarchitect.node.spec import describe

GROUP = "dfarchitect.nodes"
NodeTypes = Mapping[str, type[Node[Any]]]
_faults: list[str] = []


@cache
def node_types() -> NodeTypes:
    """Every installed node class by its type name, in palette order."""
    found: dict[str, type[Node[Any]]] = {}
    _faults.clear()
    # The product's own come first, so that a plug-in cannot change what an existing job means.
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: (_is_plugin(entry), entry.name)):
        is_plugin = _is_plugin(entry)
        try:
            for node_class in _node_classes(entry.load()):
                if is_plugin:
                    describe(node_class.settings_model)  # Raises if no form can show it.
                if found.setdefault(node_class.type_name, node_class) is not node_class:
                    raise TypeError(f"the node type '{node_class.type_name}' exists already")
        except Exception as error:  # One broken plug-in must not stop every job.
            _faults.append(f"The plug-in '{entry.name}' did not load: {error}")
            logging.getLogger(__name__).warning(_faults[-1])
    ordered = sorted(found.values(), key=lambda c: (list(Category).index(c.category), c.title))
    return {node_class.type_name: node_class for node_class in ordered}


def plugin_faults() -> list[str]:
    """Why each plug-in that did not load failed."""
    node_types()
    return list(_faults)


class NodeTypesOnDemand(Mapping[str, type[Node[Any]]]):
    """The same as `node_types`, but a job of built-in nodes imports only those that it uses."""

    def __getitem__(self, type_name: str) -> type[Node[Any]]:
        if module := _built_in_modules().get(type_name):
            for node_class in _node_classes(importlib.import_module(module)):
                if node_class.type_name == type_name:
                    return node_class
        return node_types()[type_name]

    def __iter__(self) -> Iterator[str]:
        return iter(node_types())

    def __len__(self) -> int:
        return len(node_types())


def _is_plugin(entry: EntryPoint) -> bool:
    return not entry.dist or entry.dist.name != "dfarchitect"


@cache
def _built_in_modules() -> dict[str, str]:
    """By the name of the file, which is that of its node's type."""
    roots = [entry.load() for entry in distribution("dfarchitect").entry_points.select(group=GROUP)]
    categories = [
        importlib.import_module(found.name)
        for root in roots
        for found in pkgutil.iter_modules(root.__path__, f"{root.__name__}.")
        if found.ispkg
    ]
    return {one.name: f"{c.__name__}.{one.name}" for c in categories for one in pkgutil.iter_modules(c.__path__)}


def _node_classes(module: ModuleType) -> Iterator[type[Node[Any]]]:
    for _, member in inspect.getmembers(module, inspect.isclass):
        if issubclass(member, Node) and member.__module__ == module.__name__ and "type_name" in vars(member):
            yield member
    for child in pkgutil.iter_modules(getattr(module, "__path__", ())):
        yield from _node_classes(importlib.import_module(f"{module.__name__}.{child.name}"))
