"""A locale's definitions, and the version of the knowledge behind them."""

import hashlib
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from qkb.definition import Definition
from qkb.errors import KnowledgeError
from qkb.layers import Layers, read_toml
from qkb.placeholders import read_placeholders

# Their tables reach parses and codes, so their versions are part of ours.
DATA_PACKAGES = ("anyascii", "phonenumbers", "zipcodes")


class KnowledgeBase:
    def __init__(self, locale: str) -> None:
        self.locale = locale
        self._layers = Layers.of_locale(locale)
        self._classes: dict[str, str] = {
            path.stem: read_toml(path)["class"]
            for folder in self._layers.folders
            for path in sorted(folder.glob("definitions/*.toml"))
        }
        self._loaded: dict[str, Definition[Any]] = {}
        self.definitions: tuple[str, ...] = tuple(self._classes)

    def __getitem__(self, name: str) -> Definition[Any]:
        if name not in self._loaded:
            if name not in self._classes:
                choices = ", ".join(self.definitions)
                raise KnowledgeError(f"{self.locale} has no definition {name!r}. Choose from: {choices}.")
            # Only classes of this package can be named, so a knowledge file never runs other code.
            definition = resolve_name(f"qkb.definitions.{self._classes[name]}")
            self._loaded[name] = definition(name, self._layers)
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._classes

    @cached_property
    def placeholders(self) -> frozenset[str]:
        """Lower-case texts that mean "no value" in a column of any kind."""
        return read_placeholders(self._layers)

    @cached_property
    def version(self) -> str:
        """A fingerprint of every table and rule. Codes made under one version are comparable."""
        from importlib.metadata import version

        digest = hashlib.sha256(" ".join(map(version, DATA_PACKAGES)).encode())
        sources = [(Path(__file__).parent, ["*.py"])]
        sources += [(folder, ["*.csv", "*.toml"]) for folder in self._layers.folders]
        for folder, globs in sources:
            paths = {p.relative_to(folder).as_posix(): p for glob in globs for p in folder.rglob(glob)}
            for name, path in sorted(paths.items()):
                # A checkout on Windows may change line ends, but not the knowledge.
                digest.update(name.encode() + b"\0" + path.read_bytes().replace(b"\r", b""))
        return f"{self.locale}-{digest.hexdigest()[:12]}"
