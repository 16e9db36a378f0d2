"""A worker process: performs the requests on its standard input, one at a time."""

import os
import shutil
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from dfarchitect.designer.worker.protocol import Ended, Request, Task, frame, take_message
from dfarchitect.engine.control import Cancellation, CancelledError
from dfarchitect.errors import JobError, Problem, RunError, UserError
from dfarchitect.node.registry import node_types

_ORPHAN_SECONDS = 3
Waiting = SimpleQueue[tuple[Request, Cancellation] | None]


def main(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C in the terminal is for the designer.
    # Private copies, so that a plug-in's print() or a child process cannot garble the messages.
    incoming, outgoing = os.dup(0), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sending = threading.Lock()

    def tell(message: object) -> None:
        with sending:
            outgoing.write(frame(message))
            outgoing.flush()

    waiting: Waiting = SimpleQueue()
    loaded = threading.Event()
    threading.Thread(target=_listen, args=(incoming, waiting, loaded, folder), daemon=True).start()
    node_types()  # Loaded while the user is still looking at the window, so that the first F5 need not wait.
    loaded.set()
    with suppress(BrokenPipeError):
        while next_up := waiting.get():
            request, cancellation = next_up
            tell(_perform(request, Task(tell, cancellation, folder)))
    _leave(folder)


def _listen(incoming: int, waiting: Waiting, loaded: threading.Event, folder: Path) -> None:
    received, cancellation = bytearray(), Cancellation()
    try:
        while chunk := os.read(incoming, 1 << 16):
            received += chunk
            while (message := take_message(received)) is not None:
                if isinstance(message, Request):
                    cancellation = Cancellation()
                    waiting.put((message, cancellation))
                else:
                    cancellation.cancel()
    except Exception:
        traceback.print_exc()
    # The designer has died. Give the run, if one can have begun, time to remove what it staged.
    cancellation.cancel()
    waiting.put(None)
    if loaded.is_set():
        time.sleep(_ORPHAN_SECONDS)
    _leave(folder)


def _leave(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)  # Nobody else is left to do it.
    os._exit(0)


def _perform(request: Request, task: Task) -> Ended:
    try:
        request.perform(task)
    except CancelledError:
        return Ended(stopped=True)
    except RunError as error:
        return Ended(stopped=True) if error.report.status == "cancelled" else Ended((error.problem,))
    except JobError as error:
        return Ended(error.problems)
    except (UserError, OSError) as error:
        return Ended((Problem(str(error)),))
    except Exception as error:
        traceback.print_exc()
        return Ended((Problem(f"Unexpected {type(error).__name__}: {error}"),))
    return Ended()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
