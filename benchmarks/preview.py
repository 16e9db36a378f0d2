"""Times F5 in the designer's window after Parse and Standardize, on 10,000 rows and on 1,000,000."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.people import people
from dfarchitect.designer.launch import settle_in
from dfarchitect.designer.window import MainWindow
from dfarchitect.designer.worker.computing import ClearCache, Rows
from dfarchitect.job import edits, file

JOB = Path(__file__).with_suffix(".dfjob")
SIZES = (10_000, 1_000_000)
ROUNDS = 5


def wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        QApplication.processEvents()
        time.sleep(0.001)


def press_f5(window: MainWindow, node_id: str) -> tuple[float, list[str]]:
    """The seconds until the rows are on screen, and the nodes that were computed."""
    wait_until(lambda: window.tab.checker.idle)
    arrived: list[Rows] = []
    window.tab.previewer.arrived.connect(arrived.append)
    window.tab.canvas.select([node_id])
    started = time.perf_counter()
    window.tab.previews.show()
    wait_until(lambda: not window.tab.previewer.busy)
    window.repaint()
    seconds = time.perf_counter() - started
    window.tab.previewer.arrived.disconnect(arrived.append)
    return seconds, [node.id for node in arrived[-1].report.nodes if not node.cached]


def measure(rows: int) -> tuple[float, list[str], list[str]]:
    """In a new window with an empty cache: the first F5, and what is computed before and after an edit."""
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"DFARCHITECT_CACHE": home, "XDG_CONFIG_HOME": home}
        window = MainWindow()
        window.menus.job.auto_preview.setChecked(False)
        window.show()
        settle_in()
        job = edits.set_variables(file.load(JOB), {"input": str(people(rows) / "records.csv")})
        window.tab.document.replace(job, JOB)
        # The worker answers this only once it has started, which is not part of F5.
        answers: list[object] = []
        window.tab.engine_worker.submit(ClearCache(), answers.append)
        wait_until(lambda: bool(answers))
        seconds, first = press_f5(window, "standardize")
        settings = {"column": "city", "definition": "city"}
        window.tab.document.edit("Change", edits.set_settings(window.tab.document.job, "parse", settings))
        _, second = press_f5(window, "standardize")
        window.shut_down()
        window.hide()
    return seconds, first, second


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    times: dict[int, list[float]] = {rows: [] for rows in SIZES}
    for _ in range(ROUNDS):
        for rows in SIZES:
            seconds, first, second = measure(rows)
            times[rows].append(seconds)
    small, large = (statistics.median(times[rows]) for rows in SIZES)
    print(f"Median F5: {small:.3f} s on {SIZES[0]:,} rows and {large:.3f} s on {SIZES[1]:,}.")
    print(f"Ratio: {large / small:.2f}")
    print(f"Computed at first: {', '.join(first)}. After changing 'parse': {', '.join(second)}.")
    application.quit()


if __name__ == "__main__":
    main()
