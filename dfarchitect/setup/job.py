"""Builds the ordinary job that finds the duplicates in some files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dfarchitect.columns import name_key, numbered
from dfarchitect.formats.kinds import writer_for
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.relocation import path_from
from dfarchitect.job.variables import literal_throughout
from dfarchitect.node.ports import REJECTS
from dfarchitect.node.registry import node_types
from dfarchitect.setup.file_sample import Reading, input_for, sample_of_file
from dfarchitect.setup.proposal import Proposal, propose

MATCH = "match"
_COLUMN_STEP, _ROW_STEP = 220, 120


@dataclass(frozen=True)
class Wish:
    """What the user asks for. Relative paths start at the working folder."""

    files: tuple[Path, ...]
    output: Path
    one_to_one: bool = False
    rejects: Path | None = None
    locale: str | None = None
    reading: Reading = field(default_factory=Reading)


def set_up(wish: Wish, folder: Path) -> tuple[Job, Proposal]:
    """A job whose paths start at `folder`. Raises UserError if there is nothing to read or match on."""
    taken: set[str] = set()
    inputs = [_free_name(Path(path.name.removesuffix(".gz")).stem, taken) for path in wish.files]
    writer, writing = writer_for(wish.output)
    samples = [sample_of_file(path, wish.reading) for path in wish.files]
    proposal = propose(samples, locale=wish.locale)
    nodes: list[JobNode] = []
    layout: dict[str, tuple[float, float]] = {}

    def add(name: str, kind: str, fed_by: Sequence[str], place: tuple[float, float], **settings: Any) -> None:
        wires = {"in": fed_by[0] if len(fed_by) == 1 else tuple(fed_by)} if fed_by else {}
        if path := settings.get("path"):
            settings["path"] = _written(path, folder)
        given = {key: literal_throughout(value) for key, value in settings.items() if value not in (None, [])}
        nodes.append(JobNode(id=name, type=kind, inputs=wires, settings=given))
        layout[name] = (place[0] * _COLUMN_STEP, place[1] * _ROW_STEP)

    for row, (name, path, renames) in enumerate(zip(inputs, wish.files, proposal.renames, strict=True)):
        fields = [{"column": old, "name": new} for old, new in renames.items()]
        reader, reading = input_for(path, wish.reading)
        add(name, reader, (), (0, row), path=path, **reading, fields=fields)
    middle, match = (len(inputs) - 1) / 2, _free_name(MATCH, taken)
    sources = [{"name": name, "within": "distinct"} for name in inputs if wish.one_to_one]
    add(match, "probabilistic_match", inputs, (1, middle), **proposal.settings(), sources=sources)
    add(_free_name("write", taken), writer, [match], (2, middle), path=wish.output, **writing)
    for row, name in enumerate(inputs if wish.rejects else ()):
        place = (1, -1 if row == 0 and len(inputs) > 1 else middle + 2)
        path = rejects_paths(wish)[row]
        if REJECTS in node_types()[nodes[row].type].outputs:
            writer, writing = writer_for(path)
            add(_free_name(f"{name} rejects", taken), writer, [f"{name}.rejects"], place, path=path, **writing)
    return Job(nodes=tuple(nodes), layout=layout), proposal


def rejects_paths(wish: Wish) -> list[Path]:
    """A file for each input, since a reject's line number means nothing without its file."""
    if not (first := wish.rejects):
        return []
    stem = Path(first.name.removesuffix(".gz")).stem
    return [first, *(first.with_name(f"{stem}_{n}{first.name[len(stem) :]}") for n in range(2, len(wish.files) + 1))]


def _written(path: Path, folder: Path) -> str:
    # Only the folder is resolved, since `link/..` is not where it seems to be.
    text = path_from(folder.resolve(), path.absolute().parent.resolve() / path.name)
    return f"./{text}" if text.startswith("~") else text


def _free_name(wanted: str, taken: set[str]) -> str:
    name = "".join(letter if letter.isprintable() and letter != "." else "_" for letter in wanted).strip() or "read"
    if name_key(name) in taken:
        return numbered(name, taken)
    taken.add(name_key(name))
    return name
