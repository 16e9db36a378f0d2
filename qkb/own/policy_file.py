"""The file policies/NAME.toml, which holds the rules of a matching policy that jobs share."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import MISSING, asdict, fields
from pathlib import Path
from typing import Any

from qkb.errors import KnowledgeError, Problem, unknown
from qkb.own.contents import Document
from qkb.own.folder import POLICY, format_fault, place_of, read_files, require_only_knowledge
from qkb.own.policies import PREREQUISITE, SIMILAR, VETOES, Place, Rule, RuleField, faults_in

POLICY_FORMAT = 1
_KINDS: dict[object, tuple[tuple[type, ...], str]] = {
    str: ((str,), "a text in quotation marks"),
    float: ((int, float), "a number"),
    bool: ((bool,), "true or false"),
}
_FIELD_NAME = re.compile(r"""(?:^|[{,])\s*["']?field["']?\s*=""")


def read_policy(document: Document) -> tuple[Rule, ...]:
    """Raises KnowledgeError with every problem of its form, or else of its sense."""
    rules: tuple[Rule, ...] = ()
    if not (faults := list(_faults_of_form(document.content))):
        rules = tuple(
            Rule(**rule | {"fields": tuple(map(_rule_field, rule["fields"]))}) for rule in document.content["rules"]
        )
        faults = list(faults_in(rules))
    if faults:
        raise KnowledgeError.of([problem_at(document, *fault) for fault in faults])
    return rules


def problem_at(document: Document, place: Place, message: str) -> Problem:
    """Names the key, and the line of its field or rule."""
    numbers = [part for part in place if isinstance(part, int)]
    line = document.line_of("rules" if numbers else str(place[0]))
    lines = list(enumerate(document.text.split("\n"), 1))
    starts = [at for at, text in lines if re.match(r"\s*\[\[\s*rules\s*\]\]", text)]
    if numbers and numbers[0] < len(starts):
        line, end = [*starts, len(lines) + 1][numbers[0] : numbers[0] + 2]
        pattern = _FIELD_NAME if numbers[1:] else re.compile(rf"^\s*{re.escape(str(place[-1]))}\s*=")
        found = [at for at, text in lines[line : end - 1] for _ in pattern.finditer(text)]
        line = next(iter(found[sum(numbers[1:]) :]), line)
    words = [f"{noun} {number + 1}" for noun, number in zip(("rule", "field"), numbers, strict=False)]
    words += [repr(place[-1])] if isinstance(place[-1], str) else []
    return Problem(document.file, line, f"At {', '.join(words)}: {message}")


def policy_file(name: str) -> str:
    file = POLICY.replace("*", name)
    if not place_of(file) or name != name.strip() or not name.isprintable():
        raise KnowledgeError("A policy's name cannot be empty, start with . or ~, or hold any of / \\ : * ? \" < > |")
    return file


def policy_text(rules: Sequence[Rule]) -> str:
    """With a line for each field. Defaults are written out, so that a later version reads the same rules."""
    lines = ["# A DF Architect matching policy.", f"format = {POLICY_FORMAT}"]
    for rule in rules:
        lines += ["", "[[rules]]", *(_entry(*item) for item in asdict(rule).items() if item[0] != "fields")]
        lines += ["fields = [", *(f"    {{ {', '.join(_entries(field))} }}," for field in rule.fields), "]"]
    return "\n".join(lines) + "\n"


def save_policy(folder: str | Path, name: str, rules: Sequence[Rule], locale: str = "") -> None:
    """Replaces any policy of that name. Makes the folder if it is absent, and refuses one that holds other things."""
    from qkb.own.editing import Draft, create_folder

    file = f"{locale}/{policy_file(name)}".lstrip("/")
    if Path(folder).exists():
        require_only_knowledge(Path(folder), read_files(Path(folder)))
    if faults := list(faults_in(rules)):
        raise KnowledgeError(" ".join(dict.fromkeys(message for _, message in faults)))
    create_folder(folder)
    draft = Draft(folder)
    draft.set_text(file, policy_text(rules))
    draft.save()


def _rule_field(table: dict[str, Any]) -> RuleField:
    written: dict[str, Any] = {**table, "tolerance": str(table.get("tolerance", ""))}
    return RuleField(**written)


def _faults_of_form(content: dict[str, Any]) -> Iterator[tuple[Place, str]]:
    if message := format_fault(content.get("format", 1), POLICY_FORMAT):
        yield ("format",), message
    else:
        for key in sorted(content.keys() - {"format", "rules"}):
            yield (key,), unknown("setting", key, ["format", "rules"])
        yield from _faults_of_tables(("rules",), content.get("rules"), Rule)


def _faults_of_tables(place: Place, tables: object, kind: type[Rule | RuleField]) -> Iterator[tuple[Place, str]]:
    if not (isinstance(tables, list) and tables and all(isinstance(table, dict) for table in tables)):
        example = "[[rules]]" if kind is Rule else 'fields = [{ field = "Name", holds = "full_name" }]'
        yield place, f"Write at least one, as in {example}."
        return
    known = {member.name: member for member in fields(kind)}
    for n, table in enumerate(tables):
        for key in sorted(table.keys() - known.keys()):
            yield (*place, n, key), unknown("setting", key, known)
        for key, member in known.items():
            at, value = (*place, n, key), table.get(key, member.default)
            if key == "fields":
                yield from _faults_of_tables(at, value, RuleField)
            elif value is MISSING:
                yield at, "This is missing."
            elif type(value) not in _KINDS[member.type][0] + ((int, float) if key == "tolerance" else ()):
                yield at, f"This must be {_KINDS[member.type][1]}."


def _entries(field: RuleField) -> Iterator[str]:
    idle = {PREREQUISITE: {"weight", "least_similarity"}, SIMILAR: set()}.get(field.agreement, {"least_similarity"})
    if field.holds in VETOES and not field.group:
        idle = {"agreement", "weight", "least_similarity"}
    return (_entry(key, value) for key, value in asdict(field).items() if key not in idle and value != "")


def _entry(key: str, value: object) -> str:
    # TOML writes texts, numbers and flags as JSON does, except that DEL must be escaped.
    plain = int(value) if isinstance(value, float) and value.is_integer() else value
    return f"{key} = {json.dumps(plain, ensure_ascii=False)}".replace("\x7f", "\\u007f")
