"""Measures the longest stall of the designer's event loop, during a run on 1,000,000 rows and on 200 nodes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.people import people
from dfarchitect.designer import theme
from dfarchitect.designer.launch import settle_in
from dfarchitect.designer.window import MainWindow
from dfarchitect.job import edits, file
from dfarchitect.job.model import Job, JobNode

_TICK_MS = 2
_QUIET_SECONDS = 0.4
"""Longer than any pause after which the designer starts work by itself."""
_ROWS = 1_000_000
_CHAINS, _CHAIN_LENGTH = 10, 20


def report_stall(window: MainWindow, title: str, act: Callable[[], object]) -> None:
    """The longest gap between the ticks of a timer, from `act` until the window has nothing left to do."""
    loop, ticks = QEventLoop(), QTimer()
    last = busy_at = started = time.perf_counter()
    last_cpu, longest, most_cpu = time.thread_time(), 0.0, 0.0

    def tick() -> None:
        nonlocal last, last_cpu, busy_at, longest, most_cpu
        now, cpu = time.perf_counter(), time.thread_time()
        most_cpu, last_cpu = max(most_cpu, cpu - last_cpu), cpu
        longest, last = max(longest, now - last), now
        if not (window.tab.engine_worker.idle and window.tab.planning_worker.idle):
            busy_at = now
        elif now - max(busy_at, started + longest) > _QUIET_SECONDS:
            loop.quit()

    ticks.timeout.connect(tick)
    ticks.start(_TICK_MS)
    QTimer.singleShot(0, act)
    loop.exec()
    ticks.stop()
    print(
        f"  {title:<32} {longest * 1000:5.0f} ms, {most_cpu * 1000:4.0f} by CPU, in {busy_at - started:5.1f} s",
        flush=True,
    )


def dedupe_job(folder: Path) -> Path:
    """The job that `dedupe` makes for a few people, reading a million."""
    path, few = folder / "people.dfjob", people(10_000) / "records.csv"
    command = [Path(sys.executable).with_name("dfarchitect"), "dedupe", few, "-o", folder / "clusters.csv"]
    subprocess.run([*map(str, command), "--save-job", str(path)], check=True, capture_output=True)
    job = file.load(path)
    source = job.nodes[0]
    many = source.settings | {"path": str(people(_ROWS) / few.name)}
    file.save(edits.set_settings(job, source.id, many), path)
    return path


def large_job(folder: Path) -> Path:
    nodes: list[JobNode] = []
    for chain in range(_CHAINS):
        source = str(people(10_000) / "records.csv")
        nodes.append(JobNode(id=f"read_{chain}", type="text_input", settings={"path": source}))
        for step in range(_CHAIN_LENGTH - 2):
            condition = {"condition": f"[city] <> 'Nowhere {chain} {step}'"}
            nodes.append(
                JobNode(id=f"keep_{chain}_{step}", type="filter", inputs={"in": nodes[-1].id}, settings=condition)
            )
        target = {"path": f"out_{chain}.csv"}
        nodes.append(JobNode(id=f"write_{chain}", type="text_output", inputs={"in": nodes[-1].id}, settings=target))
    file.save(Job(nodes=tuple(nodes)), path := folder / "large.dfjob")
    return path


def require_finished_run(window: MainWindow, rows: int) -> None:
    report = window.tab.runner.report
    if not report or report.status != "done" or report.nodes[0].rows_out != rows:
        raise SystemExit(f"The run did not get through {rows:,} rows.")


def million_rows(window: MainWindow, folder: Path) -> None:
    print(f"{_ROWS:,} rows")
    stall = partial(report_stall, window)
    stall("Open", partial(window.tabs.open, dedupe_job(folder)))
    tab = window.tab
    stall("Run dedupe", tab.run)
    require_finished_run(window, _ROWS)
    match = next(node.id for node in tab.document.job.nodes if node.type == "probabilistic_match")
    stall("Preview the clusters", partial(tab.canvas.select, [match]))
    if not tab.preview_panel.shown:
        raise SystemExit("The preview failed.")
    stall("Scroll to the last row", tab.preview_panel.view.scrollToBottom)


def two_hundred_nodes(window: MainWindow, folder: Path) -> None:
    print(f"{_CHAINS * _CHAIN_LENGTH} nodes")
    stall = partial(report_stall, window)
    stall("Open", partial(window.tabs.open, large_job(folder)))
    tab, edit = window.tab, window.menus.edit
    viewer = tab.canvas.viewer

    def drag() -> None:
        start = viewer.mapFromScene(tab.canvas.cards["keep_5_5"].sceneBoundingRect().center())
        steps = [partial(QTest.mousePress, viewer.viewport(), Qt.MouseButton.LeftButton, pos=start)]
        steps += [partial(QTest.mouseMove, viewer.viewport(), start + QPoint(n, n)) for n in range(5, 31, 5)]
        steps += [partial(QTest.mouseRelease, viewer.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(30, 30))]
        for number, step in enumerate(steps):
            QTimer.singleShot(40 * number, step)

    stall("Run", tab.run)
    require_finished_run(window, 10_000)
    stall("Select and preview a node", partial(tab.canvas.select, ["keep_5_5"]))
    stall(
        "Change a setting",
        lambda: tab.document.edit("Change", edits.set_settings(tab.document.job, "keep_5_0", {"condition": "true"})),
    )
    stall("Select all", partial(tab.canvas.select, tab.document.job.ids))
    stall("Drag all", drag)
    stall("Arrange", tab.canvas.arrange)
    stall("Zoom in", partial(viewer.zoom_by, 2))
    stall("Cut all", edit.cut.trigger)
    stall("Paste all", edit.paste.trigger)
    stall("Undo", edit.undo.trigger)
    stall("Redo", edit.redo.trigger)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"DFARCHITECT_CACHE": home, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        application = QApplication([])
        theme.apply(application)
        for scenario in (million_rows, two_hundred_nodes):
            window = MainWindow()
            settle_in()
            window.resize(1366, 768)
            window.show()
            QTest.qWait(2_000)
            try:
                scenario(window, Path(home))
            finally:
                window.shut_down()
                window.hide()
        application.clipboard().clear()  # Qt would free its content after Python has gone.


if __name__ == "__main__":
    main()
