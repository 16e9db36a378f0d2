"""Says which version jobs use and what is unpublished, beside the buttons that change it."""

from datetime import datetime

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout

from dfarchitect.designer import theme
from dfarchitect.designer.knowledge.domains.requests import Standing
from dfarchitect.designer.knowledge.domains.session import DomainSession
from dfarchitect.designer.plain_text import ElidedLabel
from dfarchitect.phrases import counted

_CALM, _UNPUBLISHED, _BARRED = "calm", "pending", "barred"


class StandingBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.version, self.draft = ElidedLabel("title"), ElidedLabel()
        self.discard, self.publish = QPushButton("Discard Draft…"), QPushButton("&Publish…")
        self.discard.setToolTip("Go back to the published version.")
        self.publish.setToolTip("See what has changed, and hand it to jobs as a new version.")
        texts, line = QVBoxLayout(), QHBoxLayout(self)
        texts.setSpacing(1)
        texts.addWidget(self.version)
        texts.addWidget(self.draft)
        line.setContentsMargins(12, 5, 9, 5)
        line.addLayout(texts, 1)
        line.addWidget(self.discard)
        line.addWidget(self.publish)

    def present(self, standing: Standing, session: DomainSession) -> None:
        if standing.version:
            when = f" on {datetime.fromisoformat(standing.at).astimezone():%Y-%m-%d at %H:%M}" if standing.at else ""
            self.version.set_text(f"Jobs use version {standing.version}, published by {standing.by}{when}.")
        else:
            self.version.set_text("Nothing is published yet, so jobs have no domains to use.")
        text, role = _draft_text(standing, session)
        self.draft.set_text(text)
        theme.set_role(self, role)
        is_open = session.writable and (bool(standing.change_count) or session.modified)
        self.discard.setEnabled(is_open)
        self.publish.setEnabled(is_open)


def _draft_text(standing: Standing, session: DomainSession) -> tuple[str, str]:
    if session.fault:
        return session.fault, _BARRED
    if session.publishing:
        return "Publishing…", _UNPUBLISHED
    if session.holder:
        return f"The draft is held by {session.holder}. You can look, but not edit.", _BARRED
    if not standing.change_count:
        return "The draft has no unpublished changes. Your edits reach jobs only when you publish them.", _CALM
    names = ", ".join(name or "the thresholds" for name in standing.changed)
    kept = "is not saved yet" if session.modified else "is saved"
    return f"The draft {kept}, and has {counted(standing.change_count, 'unpublished change')}: {names}.", _UNPUBLISHED
