import io
import json
import socket
import sys

import keyring
import keyring.backends.fail
import pytest

from dfarchitect.cli.main import main
from dfarchitect.connections import store
from dfarchitect.errors import UserError
from dfarchitect.formats.databases.query import parse_query
from dfarchitect.formats.databases.session import Session
from tests.databases.servers import PASSWORD
from tests.monitoring.servers import MemoryKeyring, held_port
from tests.workbench import node

READ = node("read", "database_input", connection="Main CRM", query="SELECT 7 AS n")


@pytest.fixture(autouse=True)
def ring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", ring := MemoryKeyring())
    return ring


def add(port, *more):
    where = ["--host", "127.0.0.1", "--port", str(port), "--user", "tester"]
    return main(["connections", "add", "Main CRM", "postgresql", "postgres", *where, *more])


def test_add_list_test_and_remove(postgresql_server, ring, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{PASSWORD}\n"))
    assert add(postgresql_server.port, "--ask-password") == 0
    assert main(["connections"]) == main(["connections", "test", "main-crm"]) == 0
    said, stored = "".join(capsys.readouterr()), store.settings_file().read_text()
    assert "Main CRM\tPostgreSQL: postgres on 127.0.0.1" in said and "Connected" in said
    assert json.loads(stored)["format"] == 1 and PASSWORD not in said + stored
    assert main(["connections", "remove", "Main CRM"]) == 0
    assert (store.names(), ring.kept) == ([], {})


def test_a_connection_from_the_environment_and_no_password_in_what_is_said(
    postgresql_server, bench, monkeypatch, capsys
):
    url = f"postgresql://tester:{{}}@127.0.0.1:{postgresql_server.port}/postgres"
    job, report = str(bench.job(READ)), bench.folder / "report.json"
    for password, status, told in (
        ("k9%2FLark%40spur%23%257", 0, "1 out"),
        ("Larkwrong", 1, "password authentication failed"),
        (PASSWORD, 2, "must be a URL"),
        ("", 1, "Cannot connect to 'Main CRM'"),
    ):
        monkeypatch.setenv("DFARCHITECT_CONNECTION_MAIN_CRM", url.format(password))
        assert main(["run", job, "--report", str(report)]) == status
        main(["connections", "list"])
        said = "".join(capsys.readouterr()) + report.read_text()
        assert told in said and "Lark" not in said


def test_an_encryption_demand_is_not_waived(postgresql_server):
    with pytest.raises(UserError, match="SSL"):
        Session("crm", postgresql_server.model_copy(update={"verify": True}), PASSWORD)


def test_check_does_not_connect(bench):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        add(listener.getsockname()[1])
        write = node("write", "database_output", "read", connection="Main CRM", table="t")
        assert main(["check", str(bench.job(READ, write))]) == 0
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_server_that_is_down_and_a_driver_that_is_absent(monkeypatch, capsys):
    with held_port() as port:
        add(port)
        assert main(["connections", "test", "Main CRM"]) == 2
    assert "Cannot connect to 'Main CRM'" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "pg8000", None)
    assert main(["connections", "test", "Main CRM"]) == 2
    assert "dfarchitect[postgresql]" in capsys.readouterr().err


def test_without_a_keyring_the_password_is_kept_nowhere(monkeypatch, capsys):
    monkeypatch.setattr(keyring.core, "_keyring_backend", keyring.backends.fail.Keyring())
    monkeypatch.setattr(sys, "stdin", io.StringIO(PASSWORD))
    assert add(5432, "--ask-password") == 2
    assert "DFARCHITECT_PASSWORD_MAIN_CRM" in capsys.readouterr().err and store.names() == []


@pytest.mark.parametrize(
    "content",
    ["{", '{"format": 2}', '{"format": 1, "connections": {"a": {"kind": "sqlite", "password": "Larkspur"}}}'],
)
def test_a_settings_file_that_cannot_be_read_is_named_and_left_alone(content, capsys):
    store.settings_file().parent.mkdir(parents=True)
    store.settings_file().write_text(content)
    assert add(5432) == 2
    said = capsys.readouterr().err
    assert "connections.json" in said and "Larkspur" not in said
    assert store.settings_file().read_text() == content


def test_a_job_holds_a_name_and_never_an_address(bench):
    assert "no connection 'Main CRM'" in bench.problems(READ)[0]
    [problem] = bench.problems(node("read", "database_input", connection="postgresql://a:Larkspur@b/c", table="t"))
    assert "not its address" in problem and "Larkspur" not in problem


@pytest.mark.parametrize("kind", ["sqlserver", "odbc"])
def test_without_a_read_only_transaction_the_query_is_checked_word_by_word(kind):
    with pytest.raises(UserError, match="may only read"):
        parse_query("SELECT 1 DELETE FROM people COMMIT", kind)
    assert not parse_query("""SELECT 'delete;', "update", rank() OVER (ORDER BY a) FROM t""", kind).ordered


def test_a_locked_keyring_keeps_the_connection_rather_than_strand_its_password(ring, monkeypatch):
    def locked(*_):
        raise keyring.errors.KeyringLocked

    assert add(5432) == 0
    monkeypatch.setattr(ring, "delete_password", locked)
    assert main(["connections", "remove", "Main CRM"]) == 2
    assert store.names() == ["Main CRM"]
