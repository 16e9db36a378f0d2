"""A locale's definitions and schemes, with the user's own on top."""

from collections.abc import Callable
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from qkb.built_in import BUILT_IN, read_records, read_toml
from qkb.definition import Definition
from qkb.errors import KnowledgeError, Problem, unknown
from qkb.layers import Layers
from qkb.own.contents import Contents
from qkb.own.entries import SchemeEntry
from qkb.own.folder import DEFINITION
from qkb.own.recipe import Recipe, read_recipe
from qkb.placeholders import read_placeholders
from qkb.schemes import Scheme

if TYPE_CHECKING:
    from qkb.addresses.places import Places
    from qkb.identification import Identifier


class KnowledgeBase:
    """Get one from `qkb.load`, which also checks the user's folder."""

    def __init__(self, locale: str, own: Contents | None = None) -> None:
        self.locale = locale
        self.layers = Layers.of_locale(locale, own)
        self._own = own
        self._classes: dict[str, str] = {
            path.stem: read_toml(path)["class"]
            for folder in self.layers.folders
            for path in sorted(folder.glob("definitions/*.toml"))
        }
        self._recipes: dict[str, Recipe] = {}
        self.definition_problems: list[Problem] = []
        self._read_recipes()
        self._loaded: dict[str, Definition[Any]] = {}
        self._others = {locale: self}
        self._schemes: dict[str, Scheme] = {}
        self.own_definitions: tuple[str, ...] = tuple(self._recipes)
        self.definitions: tuple[str, ...] = (*self._classes, *self._recipes)

    def _read_recipes(self) -> None:
        for document in self.layers.own.documents:
            path, name, _ = document.place
            if path != DEFINITION:
                continue
            if name in self._classes or any((f / f"words/{name}.csv").exists() for f in BUILT_IN.iterdir()):
                message = f"The name {name} is that of a built-in definition or word table. Choose another."
                self.definition_problems.append(Problem(document.file, 0, message))
                continue
            try:
                self._recipes[name] = read_recipe(document)
            except KnowledgeError as error:
                self.definition_problems += error.problems

    def __getitem__(self, name: str) -> Definition[Any]:
        if name not in self._loaded:
            if name in self._recipes:
                from qkb.data_definition import DataDefinition

                self._loaded[name] = DataDefinition(name, self.layers, self._recipes[name])
            elif name in self._classes:
                # Only built-in files name a class, and only one of this package.
                definition = resolve_name(f"qkb.definitions.{self._classes[name]}")
                self._loaded[name] = definition(name, self.layers)
            else:
                choices = ", ".join(self.definitions)
                raise KnowledgeError(f"{self.locale} has no definition {name!r}. Choose from: {choices}.")
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self.definitions

    def in_locale(self, locale: str) -> "KnowledgeBase":
        """Another locale's knowledge, with the same folder of the user's on top."""
        if locale not in self._others:
            self._others[locale] = KnowledgeBase(locale, self._own)
        return self._others[locale]

    def check(self) -> None:
        """Raises KnowledgeError, with all its `problems`, if the user's folder is broken."""
        if self._problems:
            raise KnowledgeError.of(self._problems)

    @cached_property
    def _problems(self) -> list[Problem]:
        from qkb.own.checking import problems_in

        return problems_in(self._own, self.locale) if self._own else []

    def identify(self, value: str | None) -> str:
        """What kind of value this is: one of `qkb.identification.KINDS`."""
        return self._identifier.identify(value)

    def is_evident(self, value: str, kind: str) -> bool:
        """Whether the kind that `identify` gave rests on the value's words, not on nothing else fitting."""
        return self._identifier.is_evident(value, kind)

    def gender(self, value: str | None) -> str:
        """F or M for a person's name, and U when unsure."""
        return self._gender(value)

    @cached_property
    def _identifier(self) -> "Identifier":
        from qkb.identification import Identifier

        return Identifier(self)

    @cached_property
    def _gender(self) -> Callable[[str | None], str]:
        from qkb.names.gender import GenderGuesser

        return GenderGuesser(self).gender

    @cached_property
    def places(self) -> "Places":
        from qkb.addresses.places import Places

        return Places(self.layers)

    @cached_property
    def placeholders(self) -> frozenset[str]:
        """Lower-case texts that mean "no value" in a column of any kind."""
        return read_placeholders(self.layers)

    @cached_property
    def schemes(self) -> tuple[str, ...]:
        names = {path.stem for folder in self.layers.folders for path in folder.glob(SchemeEntry.path)}
        names |= {table.place.name for table in self.layers.own.tables if table.place.kind is SchemeEntry}
        return tuple(sorted(names))

    def scheme(self, name: str) -> Scheme:
        """The entries of every layer's file of this name; a later layer's replace an earlier one's."""
        if name not in self._schemes:
            if name not in self.schemes:
                raise KnowledgeError(unknown("scheme", name, self.schemes))
            entries: list[Any] = []
            for path in self.layers.files(SchemeEntry.file(name)):
                entries += map(SchemeEntry.of, read_records(path))
            for table in self.layers.own.tables:
                if table.place[:2] == (SchemeEntry.path, name):
                    entries += [entry for _, entry in table.entries]
            latest = {entry.subject(): (entry.value, entry.standard) for entry in entries}
            self._schemes[name] = Scheme(latest.values())
        return self._schemes[name]

    @cached_property
    def version(self) -> str:
        """The locale, the declared version and a digest of the tables. Codes of one version compare."""
        from qkb.version import version_of

        return version_of(self.locale, self.layers)
