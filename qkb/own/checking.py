"""Find everything in a knowledge folder that the base could not act on."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from qkb.aliases import phrase_key
from qkb.built_in import BUILT_IN, read_records
from qkb.definition import LONGEST_VALUE, Definition
from qkb.errors import KnowledgeError, Problem, unknown
from qkb.folding import key_of
from qkb.overrides import roles_of, value_key
from qkb.own.contents import Contents, Table
from qkb.own.entries import Alias, Entry, PatternOverride, Placeholder, SchemeEntry, ValueOverride, WordEntry, names_in
from qkb.own.folder import DEFINITION
from qkb.own.policy_file import read_policy
from qkb.pattern_definition import PatternDefinition
from qkb.patterns import UNHANDLED
from qkb.word_classes import read_legend

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

_TOLERANCES = ("", "0", "1", "2", "3")


@cache
def _built_in_classes(definition: str) -> dict[str, str]:
    """Of every locale, since a file for all locales may use the classes of any."""
    return read_legend(sorted(BUILT_IN.glob(f"*/patterns/{definition}.toml")))


@cache
def built_in_word_tables() -> dict[str, dict[str, str]]:
    """Each word table, with the classes that its words may have and, where known, their meanings."""
    tables: dict[str, dict[str, str]] = {}
    for path in sorted(BUILT_IN.glob("*/words/*.csv")):
        rows = read_records(path)
        if rows and "class" in rows[0]:
            legend = _built_in_classes(path.stem)
            # Other classes stand for a shape, such as a number, that a listed word does not have.
            classes = {kind: meaning for kind, meaning in legend.items() if kind.isupper() or kind == "?"}
            classes |= {row["class"]: legend.get(row["class"], f"like {row['standard']}") for row in reversed(rows)}
            tables[path.stem] = classes | tables.get(path.stem, {})
    return {name: dict(sorted(classes.items())) for name, classes in sorted(tables.items())}


def word_tables(kb: "KnowledgeBase") -> dict[str, dict[str, str]]:
    own = {name: {k: m for k, m in kb[name].classes.items() if k not in ",-"} for name in kb.own_definitions}
    return built_in_word_tables() | own


def problems_in(contents: Contents, locale: str) -> list[Problem]:
    """Checks the files for all locales as `locale` reads them, and those of each locale's subfolder."""
    from qkb.knowledge import KnowledgeBase

    places = [item.place for item in contents.tables] + [item.place for item in contents.documents]
    found = list(contents.problems)
    for document in contents.policies:
        try:
            read_policy(document)
        except KnowledgeError as error:
            found += error.problems
    for name in sorted({locale} | {place.locale for place in places if place.locale}):
        found += _Checker(KnowledgeBase(name, contents)).problems()
    return sorted(set(found))


class _Checker:
    def __init__(self, kb: "KnowledgeBase") -> None:
        self._kb = kb
        self._contents = kb.layers.own
        # What refers to a definition whose own file is broken can wait until that is mended.
        self._broken = {
            document.place.name for document in self._contents.documents if document.place.path == DEFINITION
        } - set(kb.definitions) | self._contents.unreadable_definitions

    def problems(self) -> Iterator[Problem]:
        yield from self._kb.definition_problems
        for document in self._contents.documents:
            name = document.place.name
            if name in self._broken:
                continue
            if message := self._not_by_pattern(name):
                yield Problem(document.file, 0, message)
            elif isinstance(definition := self._kb[name], PatternDefinition):
                try:
                    definition.check_rules({*definition.classes, *_built_in_classes(name)})
                except KnowledgeError as error:
                    yield from error.problems
        for table in self._contents.tables:
            yield from self._table_problems(table)

    def _table_problems(self, table: Table) -> Iterator[Problem]:
        classes: dict[str, str] = {}
        if table.place.kind is WordEntry:
            tables = word_tables(self._kb)
            if table.place.name not in tables:
                if table.place.name not in self._broken:
                    yield Problem(table.file, 0, unknown("word table", table.place.name, tables))
                return
            classes = tables[table.place.name]
        said: dict[object, tuple[int, object]] = {}
        for line, entry in table.entries:
            message = next(self._entry_problems(entry, classes), None)
            for text, subject, meaning in () if message else _claims(entry):
                first, earlier = said.setdefault(subject, (line, meaning))
                if earlier != meaning:
                    message = f"Line {first} says something else about {text!r}. Keep one of the two."
            if message:
                yield Problem(table.file, line, message)
        yield from _chains(table, self._contents)

    def _entry_problems(self, entry: Entry, classes: dict[str, str]) -> Iterator[str]:
        for name in entry.columns.required[: 1 if isinstance(entry, SchemeEntry) else None]:
            if not entry.values()[name]:
                yield f"The {name} is missing."
        if not isinstance(entry, SchemeEntry):
            for name, text in entry.values().items():
                if len(text) > LONGEST_VALUE and name not in ("spellings", "tokens"):
                    yield f"The {name} is longer than {LONGEST_VALUE} characters."
        if isinstance(entry, WordEntry):
            yield from _word_problems(entry, classes)
        if isinstance(entry, Alias) and "=" in entry.alias:
            yield "Write the alias and its standard in two cells, or in one with = between and no comma."
        if isinstance(entry, Alias | Placeholder):
            for name in names_in(entry.definitions):
                if name not in self._kb and name not in self._broken:
                    yield unknown("definition", name, self._kb.definitions)
        if isinstance(entry, ValueOverride | PatternOverride) and entry.definition.lower() not in self._broken:
            yield from self._override_problems(entry)

    def _not_by_pattern(self, name: str) -> str | None:
        if name not in self._kb:
            return unknown("definition", name, self._kb.definitions)
        if not isinstance(self._kb[name], PatternDefinition):
            return f"The definition {name} is not parsed by word patterns. Override its values instead."
        return None

    def _override_problems(self, entry: ValueOverride | PatternOverride) -> Iterator[str]:
        name = entry.definition.lower()
        if (message := self._not_by_pattern(name)) and (isinstance(entry, PatternOverride) or name not in self._kb):
            yield message
            return
        definition: Definition[Any] = self._kb[name]
        if isinstance(entry, PatternOverride):
            words = list(entry.subject()[1])
            classes = _built_in_classes(name) | dict(definition.classes)
            yield from (_unknown_class(kind, classes) for kind in words if kind not in classes)
        elif entry.tokens:
            words = definition.split(entry.value)
        else:
            yield from () if entry.standard else ["Give the tokens, the standard form, or both."]
            return
        tokens = names_in(entry.tokens)
        for token in tokens:
            if token not in (*definition.tokens, UNHANDLED):
                yield unknown("token", token, definition.tokens)
        if roles_of(words, tokens) is None:
            shown = [word for word in words if word != ","]
            yield f"Give a token for each of {len(shown)} words ({' | '.join(shown)}), not {len(tokens)}."


def _unknown_class(kind: str, classes: dict[str, str]) -> str:
    choices = ", ".join(f"{name} ({meaning})" for name, meaning in classes.items())
    return f"Unknown class {kind!r}. Choose from: {choices}."


def _word_problems(entry: WordEntry, classes: dict[str, str]) -> Iterator[str]:
    if not key_of(entry.standard):
        yield "A word needs a letter or a digit."
    if entry.word_class not in classes:
        yield _unknown_class(entry.word_class, classes)
    # A spreadsheet may show 1 as 1.0 or 1,00.
    whole, _, decimals = entry.tolerance.replace(",", ".").partition(".")
    if whole not in _TOLERANCES or decimals.strip("0"):
        yield f"The tolerance is a number of typing errors from 0 to 3, not {entry.tolerance!r}."


def _claims(entry: Entry) -> list[tuple[str, object, object]]:
    """What an entry decides: a text, the key under which it is found, and its meaning."""
    if isinstance(entry, WordEntry):
        return [(key.lower(), key, (entry.standard, entry.word_class)) for key in entry.keys()]  # noqa: SIM118
    if isinstance(entry, Alias):
        names = names_in(entry.definitions) or [""]
        return [(entry.alias, (name, phrase_key(entry.alias)), entry.standard) for name in names]
    if isinstance(entry, SchemeEntry):
        return [(entry.value, entry.subject(), entry.standard)]
    if isinstance(entry, ValueOverride):
        subject = (entry.definition.lower(), value_key(entry.value))
        return [(entry.value, subject, (names_in(entry.tokens), entry.standard))]
    if isinstance(entry, PatternOverride):
        return [(entry.pattern, entry.subject(), names_in(entry.tokens))]
    return []


def _links(entry: Entry) -> list[tuple[str, object, object, str]]:
    """For each definition concerned, the keys of what is replaced and of what replaces it."""
    if isinstance(entry, Alias):
        keys = phrase_key(entry.alias), phrase_key(entry.standard)
        return [(name, *keys, entry.standard) for name in names_in(entry.definitions) or [""]]
    if isinstance(entry, ValueOverride) and entry.standard:
        return [(entry.definition.lower(), value_key(entry.value), value_key(entry.standard), entry.standard)]
    return []


def _chains(table: Table, contents: Contents) -> Iterator[Problem]:
    """If A gave B and B gave C, the standard form of A would be C but its code that of B."""
    if table.place.kind not in (Alias, ValueOverride):
        return
    onward: dict[object, dict[str, str]] = {}
    for other in contents.entries(table.place.kind or Entry):
        for name, source, target, standard in _links(other):
            if source != target:
                onward.setdefault(source, {})[name] = standard
    for line, entry in table.entries:
        for name, source, target, standard in _links(entry):
            finals = [to for scope, to in onward.get(target, {}).items() if scope == name or not (scope and name)]
            if finals and source != target:
                yield Problem(
                    table.file, line, f"{standard!r} is itself replaced, by {finals[0]!r}. Give the final form."
                )
                break
