"""What passes between the designer and a worker that it started: pickles, each after its length."""

import pickle
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dfarchitect.engine.control import Cancellation
from dfarchitect.errors import Problem

LENGTH = struct.Struct("<Q")
CANCEL = "cancel"


@dataclass(frozen=True)
class Task:
    """What a request is given to work with."""

    tell: Callable[[object], None]
    """Sends a message to whoever made the request."""
    cancellation: Cancellation
    folder: Path
    """A private folder for results too large for a message."""


class Request(ABC):
    """A kind of work. It is pickled, so it holds plain data."""

    @abstractmethod
    def perform(self, task: Task) -> None: ...


@dataclass(frozen=True)
class Staged:
    """A temporary file or new folder, to remove if the worker dies before the request ends."""

    path: Path


@dataclass(frozen=True)
class Ended:
    """The last message of every request."""

    problems: tuple[Problem, ...] = ()
    stopped: bool = False


def frame(message: object) -> bytes:
    content = pickle.dumps(message)
    return LENGTH.pack(len(content)) + content


def take_message(received: bytearray) -> object | None:
    """Remove and return the first message, if all of it has arrived."""
    if len(received) < LENGTH.size:
        return None
    end = LENGTH.size + LENGTH.unpack_from(received)[0]
    if len(received) < end:
        return None
    message: object = pickle.loads(received[LENGTH.size : end])
    del received[:end]
    return message
