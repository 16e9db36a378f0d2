"""Gives requests to the engine, on a thread of its own, and prepares the job again when the day has changed."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from queue import SimpleQueue

from dfarchitect.errors import UserError
from dfarchitect.service.limits import RefusalError
from dfarchitect.service.prepared import Answer, PreparedJob, Rows

_BUSY = "The service is busy. Try again shortly."
_RETRY = {"retry-after": "1"}
_SECONDS_BETWEEN_TRIES = 10
_ROWS_TOGETHER = 200
"""So few take hardly longer than one, since most of the time goes into planning queries."""

log = logging.getLogger("dfarchitect.service")


@dataclass
class _Request:
    rows: Rows
    deadline: float
    answer: Future[Answer] = field(default_factory=Future)


class Lane:
    def __init__(self, job: PreparedJob) -> None:
        self.job, self._waiting = job, 0
        self._thread = ThreadPoolExecutor(1, "engine")
        self._queue: SimpleQueue[_Request] = SimpleQueue()
        self._renewal: Future[None] | None = None
        self._next_try = 0.0

    @asynccontextmanager
    async def running(self, _: object) -> AsyncIterator[None]:
        first = self.job
        with self._thread:
            yield
        if self.job is not first:
            self.job.close()

    async def todays_job(self) -> PreparedJob:
        """Refuses rather than answer for yesterday."""
        if not self.job.part.is_outdated():
            return self.job
        if not self._renewal or (self._renewal.done() and time.monotonic() >= self._next_try):
            self._renewal = self._thread.submit(self._renew)
        await asyncio.wait([asyncio.wrap_future(self._renewal)], timeout=self.job.limits.seconds)
        if self.job.part.is_outdated():
            message = "The job is not ready for today's date. The service's log says why."
            raise RefusalError(503, message, {"retry-after": str(_SECONDS_BETWEEN_TRIES)})
        return self.job

    def _renew(self) -> None:
        log.info("The date has changed, so the job is prepared again.")
        try:
            self.job = self.job.renewed()
        except Exception as error:
            # No request takes part in preparing, so the message quotes none.
            log.error("The job cannot be prepared: %s", error if isinstance(error, UserError) else repr(error))
            self._next_try = time.monotonic() + _SECONDS_BETWEEN_TRIES

    async def answer(self, rows: Rows) -> Answer:
        limits = self.job.limits
        if self._waiting >= limits.waiting:
            raise RefusalError(429, _BUSY, _RETRY)
        request, was_alone = _Request(rows, time.monotonic() + limits.seconds), not self._waiting
        self._waiting += 1
        try:
            self._queue.put(request)
            self._thread.submit(self._answer_waiting)
            async with asyncio.timeout(limits.seconds):
                return await asyncio.wrap_future(request.answer)
        except Exception as error:
            if not isinstance(error, TimeoutError) and time.monotonic() < request.deadline:
                raise
            late = f"The request was not answered within {limits.seconds:g} seconds."
            if was_alone:
                raise RefusalError(413, f"{late} Send fewer records at a time.") from None
            raise RefusalError(429, f"{late} {_BUSY}", _RETRY) from None
        finally:
            self._waiting -= 1

    def _answer_waiting(self) -> None:
        group: list[_Request] = []
        for _ in range(self._queue.qsize()):
            request = self._queue.get()
            is_full = sum(len(one.rows) for one in (*group, request)) > _ROWS_TOGETHER
            if is_full or not self.job.judges_rows_alone:
                self._answer_group(group)
                group = []
            if request.answer.set_running_or_notify_cancel():
                group.append(request)
        self._answer_group(group)

    def _answer_group(self, group: list[_Request]) -> None:
        answers: list[Answer] = []
        if len(group) > 1:
            # Such an error may quote any of the requests, so each is then answered alone.
            with suppress(Exception):
                answers = self.job.answer_together([one.rows for one in group], group[0].deadline)
        for n, request in enumerate(group):
            try:
                request.answer.set_result(answers[n] if answers else self.job.answer(request.rows, request.deadline))
            except Exception as error:
                request.answer.set_exception(error)
