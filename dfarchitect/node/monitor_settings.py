"""The settings of a monitor: its rules, where its alerts go, and where it keeps its history."""

import re
from typing import Annotated

from pydantic import Field

from dfarchitect.connections.kinds import MailServer, Webhook, is_mail_address
from dfarchitect.errors import SettingError
from dfarchitect.node.connection_settings import MailServerName, WebhookName, located
from dfarchitect.node.expression_node import ExpressionSettings
from dfarchitect.node.rule_node import Tolerance
from dfarchitect.node.settings import Choices, FilePath, FileRole, Formula, Settings, Text

_ACTIONS = [("log", "Only log"), ("alert", "Alert"), ("stop", "Alert and stop")]
_IF_ALERT_FAILS = [("fail", "Fail the run"), ("warn", "Warn, and write the outputs")]


class MonitoredRule(Settings):
    name: Text | None = None
    """What alerts and the trend call it. Unless set, its condition."""
    condition: Annotated[Text, Formula(aggregates=True)]
    """What each row must meet; or, with `SUM`, `AVG`, `MIN`, `MAX`, `COUNT` or `COUNT_IF`, all rows together."""
    tolerance: Tolerance = 0
    """The percentage of rows that may fail a row rule, or have a value that an aggregate rule cannot read."""
    on_breach: Annotated[str, Choices(lambda: _ACTIONS), Field(title="If broken")] = "alert"
    """Every breach is logged. To stop is to end the run with status 3, and write no output."""


class _RareSettings(ExpressionSettings):
    sample_rows: Annotated[int, Field(ge=0, le=100, title="Rows in alerts")] = 0
    """How many failing rows of each rule an alert shows, with all their columns. They leave this computer."""
    if_alert_fails: Annotated[str, Choices(lambda: _IF_ALERT_FAILS), Field(title="If an alert fails")] = "fail"
    """What happens if an alert cannot be sent or the history cannot be kept."""
    history: Annotated[
        Annotated[FilePath, FileRole("keep", patterns=("*.sqlite",))] | None, Field(title="History file")
    ] = None
    """The file that keeps each run's results. Unless set, `<job>.history.sqlite` beside the job."""
    trend_runs: Annotated[int, Field(ge=1, le=1_000_000, title="Runs in the trend")] = 1000
    """How many of the latest runs `trend` gives. The history keeps them all."""


class MonitorSettings(_RareSettings):
    rules: Annotated[list[MonitoredRule], Field(min_length=1)]
    """Conditions on each row, such as `[Price] > 0`, or on all rows, such as `SUM([Sales]) >= 10000`."""
    mail_server: MailServerName | None = None
    """The connection through which alerts are mailed. The job holds only its name."""
    mail_to: Text | None = None
    """The addresses that get them, separated by commas."""
    webhook: WebhookName | None = None
    """The connection to a web address, such as a chat channel's, to which alerts are posted as JSON."""

    def recipients(self) -> list[str]:
        return list(dict.fromkeys(re.findall(r"[^\s,;]+", self.mail_to or "")))

    def check_alerts(self) -> None:
        """Finds the connections, and uses none."""
        if self.mail_server:
            located(MailServer, "mail_server", self.mail_server)
            if not self.recipients():
                raise SettingError(("mail_to",), "Give the addresses that get the alerts.")
        elif self.mail_to:
            raise SettingError(("mail_server",), "Choose the mail server that sends the alerts.")
        for address in self.recipients():
            if not is_mail_address(address):
                raise SettingError(("mail_to",), f"'{address}' is not an address such as ana@example.com.")
        if self.webhook:
            located(Webhook, "webhook", self.webhook)
