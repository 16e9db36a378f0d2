"""Private database servers for tests: each in a temporary folder, on a free port of the loopback interface."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from dfarchitect.connections.kinds import Database
from dfarchitect.errors import UserError
from dfarchitect.formats.databases.session import Session

PASSWORD = "k9/Lark@spur#%7"


def postgresql_programs():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


@contextmanager
def _folder_for(account):
    """No server runs as root."""
    with tempfile.TemporaryDirectory(prefix="dfarchitect-server-") as name:
        user = account if os.name == "posix" and os.geteuid() == 0 else None
        if user:
            shutil.chown(name, user)
        yield Path(name), {"user": user, "cwd": name, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def _free_port():
    """Ask just before the server starts: until then, any connection may take it for its own end."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _serving(command, options, connection):
    with subprocess.Popen(command, **options) as server:
        try:
            deadline = time.monotonic() + 60
            while True:
                try:
                    Session("test", connection, PASSWORD).close()
                    break
                except UserError:
                    if server.poll() is not None or time.monotonic() > deadline:
                        raise
                    time.sleep(0.1)
            yield connection
        finally:
            server.terminate()


@contextmanager
def postgresql():
    programs = postgresql_programs()
    with _folder_for("postgres") as (folder, options):
        (folder / "password").write_text(PASSWORD)
        create = [programs / "initdb", "data", "-U", "tester", "--pwfile=password", "-A", "scram-sha-256"]
        subprocess.run([*create, "-E", "UTF8", "--no-locale", "--no-sync"], check=True, timeout=120, **options)
        port = _free_port()
        command = [programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        connection = Database(kind="postgresql", host="127.0.0.1", port=port, database="postgres", user="tester")
        with _serving([*command, "-c", "TimeZone=Asia/Tokyo", "-c", "DateStyle=German"], options, connection):
            yield connection


@contextmanager
def mysql(program):
    """`program` is MySQL's mysqld or MariaDB's mariadbd."""
    with _folder_for("mysql") as (folder, options):
        place = ["--no-defaults", f"--datadir={folder}/data"]
        if Path(program).resolve().name == "mariadbd":
            create, own = ["mariadb-install-db", *place, "--skip-test-db"], []
        else:
            create, own = [program, *place, "--initialize-insecure"], ["--mysqlx=OFF"]
        subprocess.run(create, check=True, timeout=300, **options)
        account = "tester@'127.0.0.1'"
        login = f"CREATE USER {account} IDENTIFIED BY '{PASSWORD}';\nGRANT ALL ON *.* TO {account};\n"
        (folder / "start.sql").write_text(f"CREATE DATABASE shop;\n{login}")
        command = [program, *place, *own, f"--socket={folder}/socket", f"--init-file={folder}/start.sql", "--sql-mode="]
        port = _free_port()
        connection = Database(kind="mysql", host="127.0.0.1", port=port, database="shop", user="tester")
        with _serving([*command, "--bind-address=127.0.0.1", f"--port={port}"], options, connection):
            yield connection
