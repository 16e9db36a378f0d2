"""Passwords, which live in the environment or the system's keyring and nowhere else."""

import os
from contextlib import suppress

from dfarchitect.errors import UserError
from dfarchitect.formats.databases.connections import from_environment, variable_suffix

_SERVICE = "dfarchitect"


def password_variable(name: str) -> str:
    return f"DFARCHITECT_PASSWORD_{variable_suffix(name)}"


def find_password(name: str) -> str | None:
    if password := os.environ.get(password_variable(name)):
        return password
    if given := from_environment(name):
        return given[1]  # The keyring's is for the saved connection of that name, which may be another server.
    import keyring

    with suppress(keyring.errors.KeyringError):  # The server may need none.
        return keyring.get_password(_SERVICE, variable_suffix(name))
    return None


def keep_password(name: str, password: str) -> None:
    import keyring

    try:
        keyring.set_password(_SERVICE, variable_suffix(name), password)
    except keyring.errors.KeyringError:
        advice = f"Leave it out, and put it in the environment variable {password_variable(name)}."
        raise UserError(f"This computer has no unlocked keyring to keep the password in. {advice}") from None


def forget_password(name: str) -> None:
    import keyring

    with suppress(keyring.errors.KeyringError):
        keyring.delete_password(_SERVICE, variable_suffix(name))
