"""The user's named connections: in a versioned settings file, or in the environment. Neither is in a job."""

import json
import os
import re
from pathlib import Path
from typing import Annotated, Literal, Self

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from dfarchitect.errors import UserError, suggest
from dfarchitect.staging import write_whole

FORMAT = 1
URL_PREFIX = "DFARCHITECT_CONNECTION_"
NAME_RULE = "A connection's name has only letters, digits, spaces, hyphens and underscores."
Kind = Literal["postgresql", "mysql", "sqlserver", "odbc", "sqlite"]
KINDS: dict[Kind, str] = {
    "postgresql": "PostgreSQL",
    "mysql": "MySQL or MariaDB",
    "sqlserver": "SQL Server",
    "odbc": "ODBC",
    "sqlite": "SQLite",
}
_SCHEMES = {"postgres": "postgresql", "mariadb": "mysql", "mssql": "sqlserver"}


class Connection(BaseModel):
    """Where a database is. It never holds the password."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    kind: Kind
    host: str = ""
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    database: str = ""
    """For SQLite the file, and for ODBC the data source's name."""
    user: str = ""
    verify: bool = False
    """Insist on encryption, and on a certificate that the system trusts."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind not in ("sqlite", "odbc") and not re.fullmatch(r"[\w.:\\-]+", self.host):
            raise ValueError("Give the server's host name or address, and nothing else, as the host")
        if not self.database or (self.kind == "odbc" and re.search("[;=]", self.database)):
            wanted = {"sqlite": "the file", "odbc": "the data source, by its name alone"}.get(self.kind, "the database")
            raise ValueError(f"Name {wanted}")
        if self.kind == "postgresql" and not self.user:
            raise ValueError("Name the user")
        return self

    def __str__(self) -> str:
        server = f" on {self.host}{f':{self.port}' if self.port else ''}" if self.host else ""
        return f"{KINDS[self.kind]}: {self.database}{server}{f' as {self.user}' if self.user else ''}"


def checked(values: object) -> Connection:
    try:
        return Connection.model_validate(values)
    except ValidationError as error:  # Its own text would repeat the values, and one may be a password.
        fault = error.errors()[0]
        place = "".join(f"{part}: " for part in fault["loc"])
        raise UserError(f"{place}{fault['msg'].removeprefix('Value error, ')}.") from None


def is_name(text: str) -> bool:
    return re.fullmatch(r"\w([\w -]*\w)?", text) is not None


def variable_suffix(name: str) -> str:
    """Names that give the same suffix are the same connection."""
    return re.sub(r"\W", "_", name).upper()


def settings_file() -> Path:
    return platformdirs.user_config_path("dfarchitect", False) / "connections.json"


def saved() -> dict[str, Connection]:
    path = settings_file()
    try:
        content = json.loads(path.read_bytes())
        if content["format"] != FORMAT:
            raise UserError("It is in the format of another version of DF Architect.")
        return {name: checked(values) for name, values in content["connections"].items()}
    except FileNotFoundError:
        return {}
    except UserError as error:
        raise UserError(f"Cannot read the connections in {path}. {error}") from None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise UserError(f"Cannot read the connections in {path}. Mend or delete that file.") from None


def save(name: str, connection: Connection | None) -> None:
    """Add or change a connection, or with None remove it."""
    if not is_name(name):
        raise UserError(NAME_RULE)
    kept = {other: found for other, found in saved().items() if variable_suffix(other) != variable_suffix(name)}
    kept |= {name: connection} if connection else {}
    listed = {other: kept[other].model_dump(exclude_defaults=True) for other in sorted(kept)}
    write_whole(settings_file(), json.dumps({"format": FORMAT, "connections": listed}, indent=2) + "\n")


def names() -> list[str]:
    given = [key.removeprefix(URL_PREFIX).lower() for key in os.environ if key.startswith(URL_PREFIX)]
    return sorted({variable_suffix(name): name for name in (*given, *saved())}.values(), key=str.casefold)


def from_environment(name: str) -> tuple[Connection, str | None] | None:
    """The connection and the password in its URL, if the environment has one by that name."""
    from urllib.parse import unquote, urlsplit

    variable = URL_PREFIX + variable_suffix(name)
    if not (text := os.environ.get(variable)):
        return None
    try:
        url = urlsplit(text)
        # An @ after the host means that a password's / or # was taken for the end of it.
        if url.query not in ("", "verify=true") or url.fragment or (url.netloc and "@" in url.path):
            raise ValueError
        kind = url.scheme.partition("+")[0]
        values = {"host": url.hostname or "", "port": url.port, "user": unquote(url.username or "")}
        values |= {"kind": _SCHEMES.get(kind, kind), "database": unquote(url.path[1:]), "verify": bool(url.query)}
        return checked(values), url.password and unquote(url.password)
    except (ValueError, UserError):
        form = "postgresql://user@host:5432/database, with marks such as / @ # in a password percent-encoded"
        raise UserError(f"{variable} must be a URL like {form}.") from None


def find(name: str) -> Connection:
    if given := from_environment(name):
        return given[0]
    for other, connection in saved().items():
        if variable_suffix(other) == variable_suffix(name):
            return connection
    advice = " Add it under Job > Connections, or with `dfarchitect connections add`."
    raise UserError(f"There is no connection '{name}' on this computer.{suggest(name, names())}{advice}")
