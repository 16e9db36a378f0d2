import pytest

from dfarchitect.connections import kinds, store
from dfarchitect.designer.connections.dialog import ConnectionsDialog
from dfarchitect.designer.connections.form_buttons import ConnectionButtons
from dfarchitect.designer.plain_text import Button
from tests.designer.studio import answer_next_box, node, wait_until
from tests.monitoring.servers import HOST, mail_server, web_server

READ = node("read", "text_input", path="sales.csv")


def watching(on_breach, source="read", **settings):
    rule = {"name": "Total", "condition": "SUM([Sales]) >= 10000", "on_breach": on_breach}
    return node("watch", "monitor", source, rules=[rule], **settings)


@pytest.fixture(autouse=True)
def sales(tmp_path):
    (tmp_path / "sales.csv").write_text("Name,Sales\nVask,700\n")


def run(studio):
    studio.tab.run()
    studio.settle()
    return studio.tab.run_log.toPlainText()


def test_a_job_from_elsewhere_alerts_only_once_allowed_and_the_log_tells_all(studio):
    with web_server() as hook:
        store.save("chat", kinds.webhook_at(hook.url)[0])
        studio.open([READ, watching("stop", webhook="chat")])
        studio.canvas.select(["watch"])
        studio.tab.previews.show()
        studio.settle()
        asked = answer_next_box(Button.No)
        run(studio)
        assert "post alerts" in asked[0] and hook.calls == []
        answer_next_box(Button.Yes)
        log = run(studio)
        assert log.startswith("A breached rule ended the run. No output was changed.\nwatch – Breached: Total.")
        assert "Posted an alert to 'chat'" in log
        studio.change("watch", **watching("alert")["settings"])
        log = run(studio)
        assert "with 1 breached rule." in log and log.count("Breached: Total") == 1 and len(hook.calls) == 2


def test_a_failed_alert_is_in_the_log(studio):
    with web_server(status=503) as hook:
        store.save("chat", kinds.webhook_at(hook.url)[0])
        studio.open([READ, watching("alert", webhook="chat")])
        answer_next_box(Button.Yes)
        log = run(studio)
    assert log.startswith("The run failed. No output") and log.count("answered 503") == 1 and "Breached" in log


def test_a_mail_server_is_set_up_and_tested_from_the_monitors_form(studio):
    studio.open([READ, watching("alert")])
    form = studio.configure("watch")
    form.findChild(ConnectionButtons).connections.click()
    dialog = form.findChild(ConnectionsDialog)

    def press(button):
        button.click()
        wait_until(lambda: not dialog.errand.busy)
        return dialog.status.text() + dialog.error.text()

    with mail_server() as box:
        fields = dialog.fields
        for editor, text in ((fields.name, "office"), (fields.host, HOST), (fields.port, str(box.port))):
            editor.setText(text)
        assert "sender's address" in press(dialog.test)
        fields.sent_by.setText("quality@example.com")
        assert "no STARTTLS" in press(dialog.test)
        fields.security.setCurrentText("None")
        assert press(dialog.test) == "Connected. The server takes mail from quality@example.com. None was sent."
        assert press(dialog.save) == "Saved."
        dialog.reject()
        form.form.editors["mail_to",].setText("ana@example.com")
        form.accept()
        assert "Mailed an alert to ana@example.com" in run(studio) and len(box.messages) == 1
