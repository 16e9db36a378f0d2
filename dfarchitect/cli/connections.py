"""The `connections` command: lists, adds, tests and removes the user's database connections."""

import getpass
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from dfarchitect.cli.terminal import say
from dfarchitect.errors import UserError
from dfarchitect.formats.databases import connections, passwords


def add_commands(parsers: Any) -> None:
    parser = parsers.add_parser("connections", help="list, add, test and remove database connections")
    parser.set_defaults(command=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    actions.add_parser("list", help="list them, without connecting")
    add = actions.add_parser("add", help="add a connection, or replace the one of that name")
    test = actions.add_parser("test", help="connect, and count the tables")
    remove = actions.add_parser("remove", help="remove a connection and its password")
    for action, command in ((add, _add), (test, _test), (remove, _remove)):
        action.add_argument("name", metavar="NAME")
        action.set_defaults(command=command)
    add.add_argument("kind", choices=list(connections.KINDS))
    add.add_argument("database", metavar="DATABASE", help="for SQLite the file, and for ODBC the data source")
    add.add_argument("--host", default="")
    add.add_argument("--port", type=int)
    add.add_argument("--user", default="")
    add.add_argument("--verify", action="store_true", help="insist on encryption and a trusted certificate")
    add.add_argument("--ask-password", action="store_true", help="read a password and keep it in the system keyring")


def _list(_: Namespace) -> None:
    for name in connections.names():
        origin = " (from the environment)" if connections.from_environment(name) else ""
        print(f"{name}\t{connections.find(name)}{origin}")
    if not connections.names():
        say("There are no connections yet. Add one with: dfarchitect connections add")


def _add(arguments: Namespace) -> None:
    values = {name: getattr(arguments, name) for name in connections.Connection.model_fields}
    if arguments.kind == "sqlite":
        values["database"] = str(Path(arguments.database).absolute())
    connection = connections.checked(values)
    if not connections.is_name(arguments.name):
        raise UserError(connections.NAME_RULE)
    if arguments.ask_password:
        password = getpass.getpass() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
        passwords.keep_password(arguments.name, password)
    connections.save(arguments.name, connection)
    say(f"Saved '{arguments.name}' in {connections.settings_file()}.")


def _test(arguments: Namespace) -> None:
    from dfarchitect.formats.databases.session import Session

    with Session.to(arguments.name) as session:
        say(f"Connected to '{arguments.name}'. Tables and views: {len(session.all_tables()):,}.")


def _remove(arguments: Namespace) -> None:
    if connections.variable_suffix(arguments.name) not in map(connections.variable_suffix, connections.saved()):
        raise UserError(f"There is no saved connection '{arguments.name}'.")
    connections.save(arguments.name, None)
    passwords.forget_password(arguments.name)
