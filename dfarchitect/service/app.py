"""The HTTP face of a prepared job."""

import json
import traceback
from collections.abc import Mapping
from pathlib import Path

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from fastapi_offline import FastAPIOffline
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from dfarchitect.errors import RunError, UserError
from dfarchitect.service.access import Access
from dfarchitect.service.description import HEALTH, RECORDS, describe
from dfarchitect.service.lane import Lane, log
from dfarchitect.service.limits import RefusalError
from dfarchitect.service.prepared import PreparedJob
from dfarchitect.service.reading import RecordReader, read_body

PAGE = "/docs"
_BYTES_ANSWERED_AT_ONCE = 2_000
"""Handing so small a request to a thread would take longer than answering it."""
_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False)


def make_app(job: PreparedJob, access: Access, title: str) -> ASGIApp:
    lane, reader = Lane(job), RecordReader(job.fields, job.limits)
    app = FastAPIOffline(
        docs_url=PAGE,
        redoc_url=None,
        title=title,
        lifespan=lane.running,
        swagger_ui_parameters={"validatorUrl": None, "docExpansion": "full", "defaultModelsExpandDepth": 2},
        # An exporter set up for other programs would be sent exceptions, and those may quote a record.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={HTTPException: _no_such_route},
    )
    app.openapi = lambda: describe(lane.job, title, needs_token=access.needs_token)  # type: ignore[method-assign]

    async def records(request: Request) -> Response:
        try:
            access.check_token(request.headers)
            body = await read_body(request, job.limits)
            rows = reader.rows(body)
            today = await lane.todays_job()
            is_small = today.is_fused and len(rows) <= 1 and len(body) <= _BYTES_ANSWERED_AT_ONCE
            answer = today.answer_fused(rows) if is_small else await lane.answer(rows)
            return _json(200, {"records": answer.records, "rejected": answer.rejected})
        except Exception as error:
            # Left to the server, it would be logged with its message.
            return _refusal(error if isinstance(error, RefusalError) else _failure(error))

    async def health(_: Request) -> Response:
        try:
            await lane.todays_job()
        except RefusalError as refusal:
            return _refusal(refusal)
        return _json(200, {"status": "ok"})

    async def home(_: Request) -> Response:
        return RedirectResponse(PAGE)

    app.add_route("/", home, methods=["GET"])
    app.add_route(RECORDS, records, methods=["POST"])
    app.add_route(HEALTH, health, methods=["GET"])
    app.router.routes.reverse()  # They are tried in turn, and the page's came first.
    if not access.origins:
        return _guarded(app, access)
    return _guarded(CORSMiddleware(app, access.origins, ["POST"], ["authorization", "content-type"]), access)


def _guarded(app: ASGIApp, access: Access) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if scope["type"] == "http":
                access.check_source(Headers(scope=scope))
        except RefusalError as refusal:
            await _refusal(refusal)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guard


def _failure(error: Exception) -> RefusalError:
    """The log gets the kind of error and its place in the code. Its message may quote a record."""
    cause = (error.__cause__ or error) if isinstance(error, RunError) else error
    if isinstance(cause, UserError) and not _is_unexpected(cause):
        return RefusalError(422, str(error))
    if "memory limit" in str(error) and isinstance(error, RunError):
        return RefusalError(413, "The request needs more memory than the service has. Send fewer records.")
    frames = traceback.extract_tb(cause.__traceback__)[-3:]
    places = ", ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    node = f" in node {error.problem.node!r}" if isinstance(error, RunError) else ""
    log.error("%s%s (%s)", type(cause).__name__, node, places)
    return RefusalError(500, f"The job failed{node}. The service's log says where.")


def _is_unexpected(error: UserError) -> bool:
    """An embedded job wraps whatever went wrong inside it as a user's error."""
    inner = error.__cause__
    if not isinstance(inner, RunError) or inner.__cause__ is None:
        return False
    return not isinstance(inner.__cause__, UserError) or _is_unexpected(inner.__cause__)


async def _no_such_route(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    message = f"{error.detail}. POST records to {RECORDS}, or open {PAGE}."
    return _refusal(RefusalError(error.status_code, message, error.headers))


def _refusal(refusal: RefusalError) -> Response:
    log.info("Answered a request with status %d.", refusal.status)
    return _json(refusal.status, {"error": refusal.message}, refusal.headers)


def _json(status: int, content: object, headers: Mapping[str, str] | None = None) -> Response:
    own = {"cache-control": "no-store", "x-content-type-options": "nosniff", **(headers or {})}
    return Response(_ENCODER.encode(content), status, own, "application/json")
