"""Times the designer and an empty NodeGraphQt window, from the start of the process until the window is painted."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

_OURS, _PEER = "DF Architect", "NodeGraphQt"


class _FirstPaint(QObject):
    """Says so once the first picture is drawn and the event loop is free to take input."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._application = application
        application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self._application.removeEventFilter(self)
            QTimer.singleShot(0, self._report)
        return False

    def _report(self) -> None:
        print("ready", flush=True)
        QApplication.exit()


def open_window(name: str) -> None:
    application = QApplication([])
    _FirstPaint(application)
    if name == _OURS:
        from dfarchitect.cli.main import main

        main([])
    else:
        from NodeGraphQt import NodeGraph

        graph = NodeGraph()
        graph.widget.resize(1366, 768)
        graph.widget.show()
        application.exec()


def seconds_until_ready(name: str) -> float:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        command = [sys.executable, "-m", __spec__.name, "--open", name]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
            assert process.stdout is not None
            if process.stdout.readline() != "ready\n":
                raise SystemExit(f"{name} did not open a window.")
            return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--open", choices=(_OURS, _PEER), help="open this window in this process, and measure nothing")
    arguments = parser.parse_args()
    if arguments.open:
        open_window(arguments.open)
        return
    rounds = [[seconds_until_ready(name) for name in (_OURS, _PEER)] for _ in range(arguments.rounds)]
    ours, peer = map(statistics.median, zip(*rounds, strict=True))
    print(f"Median: {_OURS} {ours:.2f} s, {_PEER} {peer:.2f} s. Ratio: {ours / peer:.2f}")


if __name__ == "__main__":
    main()
