"""Puts a job together from files and settings that come from outside it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dfarchitect.columns import name_key, numbered
from dfarchitect.formats.kinds import writer_for
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.relocation import path_from
from dfarchitect.job.variables import literal_throughout
from dfarchitect.node.ports import REJECTS
from dfarchitect.node.registry import NodeTypesOnDemand
from dfarchitect.setup.file_sample import Reading, input_for

Place = tuple[float, float]
"""A column and a row of the canvas."""
NO_VALUE = object()
"""Empties a setting, where None would leave it at its default."""
_COLUMN_STEP, _ROW_STEP = 220, 120


class JobBuilder:
    """Each method returns the new node's name, which is the wanted one if that is free and allowed."""

    def __init__(self, folder: Path) -> None:
        """Relative paths that it is given start at the working folder, and those in the job at `folder`."""
        self._folder = folder
        self._taken: set[str] = set()
        self._nodes: dict[str, JobNode] = {}
        self._layout: dict[str, Place] = {}

    def job(self) -> Job:
        return Job(nodes=tuple(self._nodes.values()), layout=self._layout)

    def add(self, wanted: str, kind: str, fed_by: Sequence[str], place: Place, /, **settings: Any) -> str:
        name = self._free_name(wanted)
        wires = {"in": fed_by[0] if len(fed_by) == 1 else tuple(fed_by)} if fed_by else {}
        given = {
            key: None
            if value is NO_VALUE
            else literal_throughout(self._written(value) if isinstance(value, Path) else value)
            for key, value in settings.items()
            if value not in (None, [])
        }
        self._nodes[name] = JobNode(id=name, type=kind, inputs=wires, settings=given)
        self._layout[name] = (place[0] * _COLUMN_STEP, place[1] * _ROW_STEP)
        return name

    def read(self, path: Path, reading: Reading, place: Place, **settings: Any) -> str:
        reader, own = input_for(path, reading)
        return self.add(stem_of(path), reader, (), place, path=path, **own, **settings)

    def write(self, wanted: str, source: str, path: Path, place: Place) -> str:
        writer, own = writer_for(path)
        return self.add(wanted, writer, [source], place, path=path, **own)

    def write_rejects(self, reader: str, path: Path, place: Place) -> None:
        if REJECTS in NodeTypesOnDemand()[self._nodes[reader].type].outputs:
            self.write(f"{reader} rejects", f"{reader}.{REJECTS.name}", path, place)

    def _written(self, path: Path) -> str:
        # Only the folder is resolved, since `link/..` is not where it seems to be.
        return path_from(self._folder.resolve(), path.absolute().parent.resolve() / path.name)

    def _free_name(self, wanted: str) -> str:
        name = "".join(letter if letter.isprintable() and letter != "." else "_" for letter in wanted).strip() or "read"
        if name_key(name) in self._taken:
            return numbered(name, self._taken)
        self._taken.add(name_key(name))
        return name


def companion(path: Path, part: str) -> Path:
    """A file of the same kind beside it, with `part` added to its name."""
    stem = stem_of(path)
    return path.with_name(f"{stem}_{part}{path.name[len(stem) :]}")


def stem_of(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem
