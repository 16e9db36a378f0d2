"""Teaches the decisions on values to the draft of the node's knowledge base, in its editor."""

from dfarchitect.cleansing.teaching import Taught, teach
from dfarchitect.cleansing.value_decisions import domain_and_rule
from dfarchitect.designer.knowledge.domains.requests import require_finished_rules
from dfarchitect.designer.knowledge.job_link import knowledge_folders
from dfarchitect.designer.plain_text import ask
from dfarchitect.designer.review.desk import Desk
from dfarchitect.designer.wording import MOST_PROBLEMS
from qkb import KnowledgeError
from qkb.domains.draft import DomainDraft


def teach_decisions(desk: Desk) -> None:
    """Through the editor, which holds the draft, shows what has changed, and can undo or publish it."""
    document, taught = desk.tab.document, list[Taught]()

    def edit(draft: DomainDraft) -> None:
        fields = {domain_and_rule(one.decision)[0] for one in desk.in_force}
        for name in filter(draft.contents.name_of, fields):
            require_finished_rules(draft.contents.domain(name))
        taught.append(teach(draft, [one.decision for one in desk.in_force]))

    editor = desk.tab.knowledge.open(desk.node)
    if not editor.folder or editor.folder.resolve() != knowledge_folders(document.job, document.folder)[desk.node]:
        return  # The user chose to stay with another folder.
    tab = editor.domains
    editor.tabs.setCurrentWidget(tab)
    try:
        had_unsaved = tab.session.modified
        tab.session.apply(edit, "")
        if not had_unsaved:
            tab.session.save()
    except KnowledgeError as error:
        ask(editor, f"Nothing was taught. {error}")
        return
    values, refused = taught[0]
    for name, changed in list(values.items())[:1]:
        tab.show_value(name, changed[0].text)
    more = [f"… and {len(refused) - MOST_PROBLEMS:,} more."] * (len(refused) > MOST_PROBLEMS)
    advice = ["Publish the draft, and every job will know them."] * bool(values)
    lines = [str(Taught(values, [])), *advice, *refused[:MOST_PROBLEMS], *more]
    ask(editor, "\n\n".join(lines)) if refused or not values else tab.said.emit(" ".join(lines))
