from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.domain_settings import DomainFolder, DomainName, blaming_knowledge
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import InputColumn, Rare, Settings

if TYPE_CHECKING:
    from qkb.domains.published import Published


class SampledField(Settings):
    column: InputColumn
    """A column with sample values."""
    domain: DomainName
    """The domain that they belong to. It need not exist yet."""


class KnowledgeDiscoverySettings(Settings):
    knowledge: Annotated[DomainFolder | None, Field(title="Knowledge folder")] = None
    """What this folder's published domains already list is not proposed, and their rules apply."""
    fields: Annotated[list[SampledField], Field(min_length=1, title="Columns")]
    """Which column has which domain. Columns with one domain are counted together."""
    most_values: Annotated[int, Field(ge=1, le=10**7, title="Values to look at"), Rare()] = 100000
    """How many of each domain's most frequent values are looked at."""


class KnowledgeDiscovery(Node[KnowledgeDiscoverySettings]):
    """Proposes the values of domains, and their likely misspellings, from sample data.

    Gives a row for each proposal, with its count. It changes no knowledge: accept proposals in the knowledge editor,
    or write them to a file for `dfarchitect knowledge accept`.
    """

    type_name = "knowledge_discovery"
    title = "Knowledge Discovery"
    category = Category.QUALITY
    outputs = (OutputPort(kind="profile"),)
    keeps_rows = False

    def check(self) -> None:
        self.versions()

    def versions(self) -> Mapping[str, str]:
        from qkb.domains.sources import version_of

        with blaming_knowledge(("knowledge",)):
            base = self._published()
            known = filter(None, (base.name_of(field.domain) for field in self.settings.fields)) if base else ()
            return {f"published_version:{name}": version_of(base.folder, name) for name in known} if base else {}

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        from dfarchitect.cleansing.domain_discovery import PROPOSAL_COLUMNS

        return {"out": PROPOSAL_COLUMNS}

    def run(self, context: Context) -> Tables:
        from dfarchitect.cleansing.domain_discovery import proposal_table, value_counts
        from dfarchitect.domains.reference_tables import ready_domain
        from qkb.domains.discovery import Proposal, discover
        from qkb.domains.model import Domain, value_key

        table, most, base = context.input(), self.settings.most_values, self._published()
        by_domain: dict[str, list[SampledField]] = {}
        for field in self.settings.fields:
            by_domain.setdefault(value_key(field.domain), []).append(field)
        proposals: list[tuple[str, Proposal]] = []
        for fields in by_domain.values():
            domain = Domain(fields[0].domain)
            counts, distinct = value_counts(context.steps, table, table.pick(one.column for one in fields), most)
            with blaming_knowledge(("knowledge",)):
                if base and base.name_of(domain.name):
                    domain = ready_domain(base.folder, domain.name).domain
                proposals += [(domain.name, one) for one in discover(domain, counts, base.thresholds if base else None)]
            if distinct > most:
                context.report.notes.append(f"{domain.name}: only {most:,} of {distinct:,} values were looked at.")
        return {"out": proposal_table(context.steps, proposals)}

    def _published(self) -> Published | None:
        from qkb.domains.published import published

        return published(self.settings.knowledge) if self.settings.knowledge else None
