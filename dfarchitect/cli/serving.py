"""The `serve` command."""

from __future__ import annotations

import argparse
import gc
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from dfarchitect.cli.terminal import say, tell_switched_off
from dfarchitect.job.file import load
from dfarchitect.service.limits import Limits

_PORT = 8765


def add_commands(parsers: Any, job: argparse.ArgumentParser) -> None:
    # Abbreviated, `--token SECRET` would be taken for a file's name.
    parser = parsers.add_parser("serve", parents=[job], allow_abbrev=False, help="serve a job as an HTTP JSON endpoint")
    add = parser.add_argument
    add("--port", type=_between(0, 65_535), default=_PORT, metavar="N", help=f"{_PORT} unless set; 0 takes a free one")
    add("--host", default="127.0.0.1", metavar="ADDRESS", help="where to listen; any but loopback needs a token")
    add("--token-file", type=Path, metavar="FILE", help="holds the token, unless DFARCHITECT_TOKEN does")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name by which callers reach the service")
    add("--allow-origin", action="append", default=[], metavar="URL", help="a site whose pages may call the service")
    for name, default, most, what in (
        ("bytes", Limits.body_bytes, 10**9, "in a request's body"),
        ("rows", Limits.rows, Limits.answer_rows, "in a request"),
        ("seconds", Limits.seconds, 3_600, "for a request"),
    ):
        add(
            f"--max-{name}",
            type=_between(1, most),
            default=default,
            metavar="N",
            help=f"{what}; {default:,} unless set",
        )
    add("--memory-limit", metavar="SIZE", help="such as 500MB; a served job never spills to disk")
    parser.set_defaults(command=serve)


def serve(arguments: argparse.Namespace) -> None:
    from dfarchitect.service.access import Access, read_token

    access = Access(arguments.host, read_token(arguments.token_file), arguments.allow_host, arguments.allow_origin)

    from dfarchitect.service.app import PAGE, make_app
    from dfarchitect.service.description import RECORDS
    from dfarchitect.service.lane import log
    from dfarchitect.service.prepared import PreparedJob
    from dfarchitect.service.served_part import served_part
    from dfarchitect.service.server import listen, server_for, url_of

    part = served_part(load(arguments.job), arguments.job, dict(arguments.set))
    tell_switched_off(part.plan)
    if part.left_out:
        say(f"Left out, as a served job only computes its answer: {', '.join(part.left_out)}.")
    limits = Limits(arguments.max_bytes, arguments.max_rows, arguments.max_seconds)
    with listen(access.host, arguments.port) as listener, PreparedJob(part, limits, arguments.memory_limit) as job:
        for note in job.notes:
            say(note)
        server = server_for(make_app(job, access, arguments.job.stem))
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        log.setLevel(logging.INFO)
        gc.freeze()  # Or a collection in mid-request walks all of the knowledge base.
        url = url_of(listener)
        say(f"Serving {arguments.job.name} at {url}{RECORDS}. Try it at {url}{PAGE}. Ctrl-C stops it.")
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _between(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from {least} to {most:,}")
        return int(text)

    return parse
