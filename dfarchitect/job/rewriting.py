"""A job whose settings are being given new names of columns, with a record of what changed and what could not."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import NamedTuple

from pydantic import JsonValue

from dfarchitect.errors import SettingPath
from dfarchitect.job import edits
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.renamed_variables import Wish, new_values, spelt_out
from dfarchitect.job.variables import literal_throughout, uses
from dfarchitect.node.registry import node_types
from dfarchitect.node.renaming import Renames, rewritten
from dfarchitect.node.settings import get_at, set_at
from dfarchitect.node.spec import SettingSpec, describe, labelled_place, spec_at


class Change(NamedTuple):
    node: str
    setting: str
    """In the words of the form."""
    before: str
    after: str


class Left(NamedTuple):
    """A setting that goes on using an old name."""

    node: str
    setting: str
    text: str
    why: str


class Settled(NamedTuple):
    values: dict[str, str]
    """Of the variables that change."""
    changes: list[Change]
    """What that does to settings."""
    left: list[Left]


class Rewriting:
    """Names are followed in a copy with the variables spelt out. What that asks of them is settled at the end."""

    def __init__(self, job: Job, values: Mapping[str, str]) -> None:
        self.job, self.values = job, values
        nodes = (node.model_copy(update={"settings": spelt_out(node.settings, values)}) for node in job.nodes)
        self.spelt = job.model_copy(update={"nodes": tuple(nodes)})
        self.changes: list[Change] = []
        """Those made in `job`."""
        self._wanted: dict[tuple[str, SettingPath], str] = {}
        self.renames: list[Renames] = []

    def rewrite(self, node_id: str, by_port: Mapping[str, Renames], own: Renames | None = None) -> None:
        node = self.job.node(node_id)
        self.note_renames(*by_port.values(), own or {})
        as_saved = {one.place: one.after for one in rewritten(spec_of(node), node.settings, by_port, own)[1]}
        for one in rewritten(spec_of(node), self.spelt.node(node_id).settings, by_port, own)[1]:
            self.put(node_id, *one, as_saved.get(one.place))

    def note_renames(self, *renames: Renames) -> None:
        """They suggest values for variables."""
        self.renames += [found for found in renames if found not in self.renames]

    def put(self, node_id: str, place: SettingPath, before: str, after: str, as_saved: str | None = None) -> None:
        """The texts are spelt out. For a setting with variables, `as_saved` has the new names in the rest of it."""
        node = self.job.node(node_id)
        self.spelt = with_setting(self.spelt, node_id, place, after)
        if any(at == place for _, at in uses(node.settings)):
            self._wanted[node_id, place] = after
            if as_saved is None:
                return
            before, after = get_at(node.settings, place), as_saved
        self.job = with_setting(self.job, node_id, place, after)
        self.changes.append(Change(node_id, labelled_place(spec_of(node), place), before, after))

    def add(self, node_id: str, setting: str, entry: Mapping[str, str], before: str, after: str) -> None:
        """Appends an entry to a list."""

        def longer(job: Job) -> Job:
            entries = job.node(node_id).settings.get(setting)
            added = literal_throughout(dict(entry))
            return with_setting(job, node_id, (setting,), [*(entries if isinstance(entries, list) else ()), added])

        self.job, self.spelt = longer(self.job), longer(self.spelt)
        self.changes.append(Change(node_id, labelled_place(spec_of(self.job.node(node_id)), (setting,)), before, after))

    def settle_variables(self) -> Settled:
        wishes = list(self._wishes()) if self._wanted else []
        settled = Settled(new_values([wish for *_, wish in wishes], self.values, self.renames), [], [])
        values = {**self.values, **settled.values}
        for node_id, setting, wish in wishes:
            before, after = spelt_out(wish.saved, self.values), spelt_out(wish.saved, values)
            if changed := [name for name in wish.variables if name in settled.values]:
                settled.changes.append(Change(node_id, f"{setting}, through {_listed(changed)}", before, after))
            if not wish.is_met(values):
                why = f"Changing {_listed(wish.variables)} would change more than this name."
                settled.left.append(Left(node_id, setting, after, why))
        return settled

    def _wishes(self) -> Iterator[tuple[str, str, Wish]]:
        for node in self.job.nodes:
            for place in dict.fromkeys(place for _, place in uses(node.settings)):
                spec, saved = spec_of(node), get_at(node.settings, place)
                wanted = self._wanted.get((node.id, place), spelt_out(saved, self.values))
                yield node.id, labelled_place(spec, place), Wish(saved, wanted, bool(spec_at(spec, place).formula))


def spec_of(node: JobNode) -> SettingSpec:
    node_class = node_types().get(node.type)
    return describe(node_class.settings_model) if node_class else SettingSpec("group")


def with_setting(job: Job, node_id: str, place: SettingPath, value: JsonValue) -> Job:
    settings = deepcopy(job.node(node_id).settings)
    set_at(settings, place, value)
    return edits.set_settings(job, node_id, settings)


def _listed(variables: list[str]) -> str:
    return " or ".join(f"${{{name}}}" for name in variables)
