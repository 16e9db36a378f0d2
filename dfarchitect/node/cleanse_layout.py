"""What a Cleanse node's settings make of its input's columns: the fields, and the columns of each port of rows."""

from collections.abc import Sequence
from typing import NamedTuple

from dfarchitect.cleansing.domain_batches import NamedDomain
from dfarchitect.cleansing.domain_fields import Field, found, record_status
from dfarchitect.columns import NUMBER, REASON, TEXT, Column, Columns, find, free_name, name_key, names
from dfarchitect.engine.sql import as_text, identifier, literal, select_extended
from dfarchitect.errors import SettingError, suggest
from dfarchitect.node.cleanse_settings import INFORMATION, RECORD_STATUS, CleanseSettings
from dfarchitect.node.domain_settings import blaming_knowledge
from qkb.domains.published import published
from qkb.domains.sources import version_of


class PortLayout(NamedTuple):
    kept: Columns
    """The input's columns."""
    added: dict[Column, str]
    """SQL for each added column."""
    rows: str = "t"
    """Where its rows come from, given the judged ones as `t`."""

    @property
    def query(self) -> str:
        return f"SELECT {select_extended('t', self.kept, self.added)} FROM {self.rows}"


def fields_of(settings: CleanseSettings, existing: Columns) -> list[Field]:
    fields = []
    taken = {name_key(f"{field.column}_{what}") for field in settings.fields for what in INFORMATION}
    for number, field in enumerate(settings.fields):
        with blaming_knowledge(("fields", number, "domain")):
            domain = published(settings.knowledge).domain(field.domain)
            version = version_of(settings.knowledge, domain.name)
            named = NamedDomain(settings.knowledge, domain.name, version, settings.standardize)
            offered = named.ready().columns if domain.source and settings.append else ()
        appended = tuple(Column(free_name(f"{field.column}_{name}", taken)) for name in offered)
        fields.append(Field(find(existing, field.column) or Column(field.column), named, field.required, appended))
    return fields


def port_layouts(settings: CleanseSettings, existing: Columns, fields: Sequence[Field]) -> dict[str, PortLayout]:
    information: dict[Column, str] = {}
    appended: dict[Column, str] = {}
    for number, field in enumerate(fields):
        for what in INFORMATION:
            column = Column(f"{field.column.name}_{what}", NUMBER if what == "Confidence" else TEXT)
            information[column] = as_text(field.column) if what == "Source" else found(number, what.lower())
        own = {column: found(number, f"appended_{at}") for at, column in enumerate(field.appended)}
        information, appended = information | own, appended | own
    information[Column(RECORD_STATUS)] = status = record_status(len(fields))
    new_names = _new_names(settings, tuple(information))

    def renamed(added: dict[Column, str]) -> dict[Column, str]:
        return {column._replace(name=new_names.get(column, column.name)): sql for column, sql in added.items()}

    if settings.output != "data_only":
        return {"out": PortLayout(existing, renamed(information))}
    cleansed = (f"{found(n, 'output')} AS {identifier(one.column.name)}" for n, one in enumerate(fields))
    reasons = (
        f"if({found(n, 'status')} = 'Invalid', {literal(one.column.name)} || ': ' || {found(n, 'reason')}, NULL)"
        for n, one in enumerate(fields)
    )
    mapped = {field.column for field in fields}
    return {
        "out": PortLayout(
            tuple(Column(column.name) if column in mapped else column for column in existing),
            renamed(appended),
            f"(SELECT * REPLACE ({', '.join(cleansed)}) FROM t WHERE {status} <> 'Invalid') AS t",
        ),
        "invalid": PortLayout(
            existing,
            renamed(information) | {REASON: f"concat_ws('; ', {', '.join(reasons)})"},
            f"(FROM t WHERE {status} = 'Invalid') AS t",
        ),
    }


def _new_names(settings: CleanseSettings, added: Columns) -> dict[Column, str]:
    new_names = {}
    for number, rename in enumerate(settings.renames):
        if not (column := find(added, rename.column)):
            message = f"This node adds no column '{rename.column}'.{suggest(rename.column, names(added))}"
            raise SettingError(("renames", number, "column"), message)
        new_names[column] = rename.to
    final = [name_key(new_names.get(column, column.name)) for column in added]
    final += [REASON.name] if settings.output == "data_only" else []
    for number, rename in enumerate(settings.renames):
        if final.count(name_key(rename.to)) > 1:
            raise SettingError(("renames", number, "to"), f"Two columns would be named '{rename.to}'.")
    return new_names
