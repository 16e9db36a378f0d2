"""Builds the ordinary job that finds the duplicates in some files."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from dfarchitect.columns import name_key
from dfarchitect.formats.kinds import writer_for
from dfarchitect.job.model import Job
from dfarchitect.memory.file import Memory
from dfarchitect.memory.ids.store import state_of
from dfarchitect.node.batch_node import ADD
from dfarchitect.setup.field_rules import field_rules
from dfarchitect.setup.file_sample import Reading, sample_of_file
from dfarchitect.setup.job_builder import JobBuilder, companion
from dfarchitect.setup.proposal import Proposal, ProposedField, propose
from dfarchitect.setup.sample import Sample

MATCH = "match"


@dataclass(frozen=True)
class Wish:
    """What the user asks for. Relative paths start at the working folder."""

    files: tuple[Path, ...]
    output: Path
    one_to_one: bool = False
    rejects: Path | None = None
    locale: str | None = None
    reading: Reading = field(default_factory=Reading)
    memory: Path | None = None
    key: str | None = None
    """None to use an evident record id, and empty for no key."""
    batches: str | None = None
    """As the node's setting."""
    sheets: tuple[str | None, ...] = ()
    """For each file, in place of the sheet of `reading`."""
    best: Path | None = None
    """Where to write one record for each cluster."""


def set_up(wish: Wish, folder: Path) -> tuple[Job, Proposal]:
    """A job whose paths start at `folder`. Raises UserError if there is nothing to read or match on."""
    writer_for(wish.output)  # Refuses a name that cannot be written before any file is read.
    readings = [wish.reading._replace(sheet=sheet) for sheet in wish.sheets] or [wish.reading] * len(wish.files)
    samples: list[Sample] = []
    # A batch is matched as the kept records were, whatever its few rows would suggest.
    kept = kept_settings(wish.memory) if wish.memory and wish.batches == ADD else {}
    if kept:
        used = tuple(ProposedField(one["column"], one["holds"], one.get("name")) for one in kept["fields"])
        proposal = Proposal(used, {}, wish.locale or kept["locale"], ({},))
    else:
        samples = list(map(sample_of_file, wish.files, readings))
        proposal = propose(samples, locale=wish.locale)
    # In a batch a key replaces the kept record, which is too much to stake on a guess.
    if wish.key is not None or wish.batches:
        proposal = replace(proposal, key=_key_column(wish.key, proposal) if wish.key else None)
    builder, inputs = JobBuilder(folder), []
    for row, (path, renames) in enumerate(zip(wish.files, proposal.renames, strict=True)):
        fields = [{"column": old, "name": new} for old, new in renames.items()]
        inputs.append(builder.read(path, readings[row], (0, row), fields=fields))
    middle = (len(inputs) - 1) / 2
    sources = [{"name": name, "within": "distinct"} for name in inputs if wish.one_to_one]
    settings: dict[str, Any] = {**proposal.settings(), **kept, "locale": proposal.locale, "sources": sources}
    if proposal.key:
        settings["key_column"] = proposal.key
    # An input file called match.csv takes the node's usual name, which must not hide what is remembered.
    if wish.memory:
        is_taken = MATCH in map(name_key, inputs)
        settings |= {
            "memory": wish.memory,
            "keep_ids": True,
            "batches": wish.batches,
            "topic": MATCH if is_taken else None,
        }
    match = builder.add(MATCH, "probabilistic_match", inputs, (1, middle), **settings)
    if wish.best:
        named = zip(samples, proposal.renames, strict=False)
        columns = {
            name_key(new := renames.get(old, old)): new for one, renames in named for old in one.rows.column_names
        }
        key = proposal.key if len(inputs) == 1 else None
        rules = {"key_column": key, "field_rules": field_rules(columns.values(), proposal), "locale": proposal.locale}
        best = builder.add("best record", "surviving_record", [match], (2, middle - 0.5), **rules)
        builder.write("write best", best, wish.best, (3, middle - 0.5))
        builder.write("write all rows", match, wish.output, (2, middle + 0.5))
    else:
        builder.write("write", match, wish.output, (2, middle))
    for row, path in enumerate(rejects_paths(wish)):
        builder.write_rejects(inputs[row], path, (1, -1 if row == 0 and len(inputs) > 1 else middle + 2))
    return builder.job(), proposal


def kept_settings(memory: Path) -> dict[str, Any]:
    """Those with which records were kept for batches, if any were."""
    basis = state_of(Memory(memory, MATCH)).basis
    return dict(basis["settings"]) if basis else {}


def _key_column(key: str, proposal: Proposal) -> str:
    """Its name once the files' columns are aligned."""
    renamed = (new for renames in proposal.renames for old, new in renames.items() if name_key(old) == name_key(key))
    return next(renamed, key)


def rejects_paths(wish: Wish) -> list[Path]:
    """A file for each input, since a reject's line number means nothing without its file."""
    if not (first := wish.rejects):
        return []
    return [first, *(companion(first, str(n)) for n in range(2, len(wish.files) + 1))]
