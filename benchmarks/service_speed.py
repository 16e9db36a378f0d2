"""The web service under load, and its time for one record beside that of a bare FastAPI route.

Each server is a process of its own on loopback, with the same uvicorn settings. No record is sent twice to one.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks.csv_files import read_rows
from benchmarks.jobs import write_chain
from benchmarks.people import people

_MOST_TIMES_BARE = 5
_CLIENTS = 8
_WARM_UP = 200
Record = dict[str, str]


class Server(NamedTuple):
    port: int
    process: psutil.Process


class Cost(NamedTuple):
    median_seconds: float
    cpu_seconds: float
    """The server's mean. Other work on the machine adds to every median alike, and so flatters their ratio."""


def serve_bare() -> None:
    """A route that reads a JSON object and gives it back."""
    from fastapi import FastAPI

    from dfarchitect.service.server import listen, server_for, url_of

    app = FastAPI()

    @app.post("/records")
    async def echo(record: Record) -> Record:
        return record

    with listen("127.0.0.1", 0) as listener:
        print(url_of(listener), file=sys.stderr, flush=True)
        server_for(app).run([listener])


@contextmanager
def started(*words: object) -> Iterator[Server]:
    with subprocess.Popen([sys.executable, "-m", *map(str, words)], stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr or ():
                if found := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    yield Server(int(found[1]), psutil.Process(server.pid))
                    return
                print(line, end="", file=sys.stderr)
            raise SystemExit("A server did not start.")
        finally:
            server.terminate()


def timed(connection: HTTPConnection, record: Record) -> float | None:
    """The seconds taken, or None unless this very record came back."""
    body, began = json.dumps(record).encode(), time.perf_counter()
    try:
        connection.request("POST", "/records", body, {"content-type": "application/json"})
        response = connection.getresponse()
        content = response.read()
    except (OSError, HTTPException):
        connection.close()
        return None
    seconds = time.perf_counter() - began
    if response.status != 200:
        return None
    answer = json.loads(content)
    return seconds if [one["id"] for one in answer.get("records", [answer])] == [record["id"]] else None


def side_by_side(servers: dict[str, Server], records: Sequence[Record]) -> dict[str, Cost]:
    """One client asks each server in turn, so that all meet the same noise."""
    times: dict[str, list[float]] = {name: [] for name in servers}
    before = {name: _cpu_seconds(server) for name, server in servers.items()}
    with ExitStack() as stack:
        links = {name: stack.enter_context(closing(HTTPConnection("127.0.0.1", s.port))) for name, s in servers.items()}
        for record in records:
            for name, connection in links.items():
                if (seconds := timed(connection, record)) is None:
                    raise SystemExit(f"'{name}' gave a wrong answer.")
                times[name].append(seconds)
    return {
        name: Cost(statistics.median(found), (_cpu_seconds(servers[name]) - before[name]) / len(found))
        for name, found in times.items()
    }


def _cpu_seconds(server: Server) -> float:
    return sum(server.process.cpu_times()[:2])


def under_load(port: int, records: Sequence[Record]) -> tuple[list[float | None], float]:
    def client(number: int) -> list[float | None]:
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            return [timed(connection, record) for record in records[number::_CLIENTS]]

    began = time.perf_counter()
    with ThreadPoolExecutor(_CLIENTS) as clients:
        times = [seconds for part in clients.map(client, range(_CLIENTS)) for seconds in part]
    return times, time.perf_counter() - began


def main(requests: int, pairs: int) -> int:
    records = list(map(_as_a_form_sends, read_rows(people(_WARM_UP + pairs + requests) / "records.csv")))
    definitions = {"name": "name", "street": "address", "city": "city", "state": "state", "phone": "phone"}
    standardize = ("standardize", {"fields": [{"column": c, "definition": d} for c, d in definitions.items()]})
    address = ("verify_address", {"address": "street", "city": "city", "state": "state", "postal_code": "zip"})
    jobs: dict[str, list[tuple[str, dict[str, Any]]]] = {
        "standardize": [standardize],
        "standardize and verify": [standardize, address, ("verify_phone", {"column": "phone"})],
    }
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        servers = {"bare route": stack.enter_context(started("benchmarks.service_speed", "--bare"))}
        for name, steps in jobs.items():
            request = "service_input", {"rows": [list(records[0])]}
            job = write_chain(Path(folder, f"{name}.dfjob"), request, *steps, ("service_output", {}))
            servers[name] = stack.enter_context(started("dfarchitect", "serve", job, "--port", 0))
        side_by_side(servers, records[:_WARM_UP])
        costs = side_by_side(servers, records[_WARM_UP : _WARM_UP + pairs])
        times, wall = under_load(servers["standardize"].port, records[_WARM_UP + pairs :])
    bare = costs["bare route"]
    for name, (median, cpu) in costs.items():
        print(
            f"{name:<23} median {median * 1e3:.2f} ms ({median / bare.median_seconds:.1f} times bare), "
            f"server's CPU {cpu * 1e3:.2f} ms ({cpu / bare.cpu_seconds:.1f} times)"
        )
    good = [seconds for seconds in times if seconds is not None]
    print(
        f"{_CLIENTS} clients, {len(times):,} requests: {len(times) - len(good)} errors, "
        f"{len(times) / wall:,.0f} a second, median {statistics.median(good) * 1e3:.1f} ms, "
        f"99% within {statistics.quantiles(good, n=100)[-1] * 1e3:.1f} ms"
    )
    return int(len(good) < len(times) or costs["standardize"].median_seconds > _MOST_TIMES_BARE * bare.median_seconds)


def _as_a_form_sends(row: Record) -> Record:
    kept = {name: row[name] for name in ("id", "street", "city", "state", "zip", "phone")}
    return {"name": f"{row['first_name']} {row['last_name']}", **kept}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000, help="under load")
    parser.add_argument("--pairs", type=int, default=2_000, help="side by side")
    parser.add_argument("--bare", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.bare:
        serve_bare()
    else:
        sys.exit(main(arguments.requests, arguments.pairs))
