"""Times the review screen on 1,000 clusters and on 100,000, and measures the memory of the window's process."""

import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil
from PySide6.QtWidgets import QApplication

from benchmarks.preview import wait_until
from dfarchitect.designer import theme
from dfarchitect.designer.review.match.page import MatchPage
from dfarchitect.designer.window import MainWindow
from dfarchitect.job.model import Job

SIZES = (1_000, 100_000)
PAGES, DECISIONS = 200, 50


def write_job(folder: Path, clusters: int) -> Job:
    """Each cluster has two to four records."""
    with (folder / "records.csv").open("w", encoding="utf-8") as file:
        file.write("id,name,street,city,phone\n")
        for n in range(clusters):
            for copy in range(2 + n % 3):
                file.write(f"{n}-{copy},Person {n}{'e' * copy},{n % 900 + copy} Elm Street,Town {n % 500},555{n:07}\n")
    read = {"id": "read", "type": "text_input", "settings": {"path": "records.csv"}}
    settings = {"conditions": [["phone"]], "key_column": "id"}
    return Job.model_validate(
        {"nodes": [read, {"id": "groups", "type": "cluster", "inputs": {"in": "read"}, "settings": settings}]}
    )


def megabytes() -> str:
    """Pages of a mapped file count as resident, though the system can drop them at any time."""
    memory = psutil.Process().memory_info()
    return (
        f"{memory.rss / 1e6:.0f} MB resident, {(memory.rss - getattr(memory, 'shared', 0)) / 1e6:.0f} MB of it private"
    )


def milliseconds(page: MatchPage, perform: Callable[[], object], times: int) -> str:
    spent = []
    for _ in range(times):
        started = time.perf_counter()
        perform()
        page.repaint()
        spent.append(1000 * (time.perf_counter() - started))
        QApplication.processEvents()
    return f"median {statistics.median(spent):.0f} ms, slowest {max(spent):.0f} ms"


def measure(clusters: int) -> str:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"DFARCHITECT_CACHE": f"{home}/cache", "XDG_CONFIG_HOME": home}
        theme.apply(QApplication([]))
        window = MainWindow()
        window.menus.job.auto_preview.setChecked(False)
        window.show()
        window.tab.document.replace(write_job(Path(home), clusters), Path(home) / "job.dfjob")
        wait_until(lambda: window.tab.checker.idle and window.tab.engine_worker.idle)
        lines, started = [f"{clusters:,} clusters", f"before opening: {megabytes()}"], time.perf_counter()
        screen = window.tab.review.open()
        assert screen is not None
        screen.resize(1366, 768)
        page = screen.page
        assert isinstance(page, MatchPage)
        wait_until(lambda: not page.busy)
        page.repaint()
        lines.append(f"open, with the matching: {time.perf_counter() - started:.2f} s")
        view, chance = page.lists.view, random.Random(1)
        assert view.length == clusters
        jumps = milliseconds(page, lambda: view.go_to(chance.randrange(clusters)), PAGES)
        lines += [f"a page at a random place: {jumps}", f"after {PAGES} pages: {megabytes()}"]
        view.go_to(0)
        lines.append(f"a decision, on disk and shown: {milliseconds(page, page.buttons['A'].click, DECISIONS)}")
        window.shut_down()
    return "\n  ".join(lines)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    # A process for each size, so that one's memory does not count in the other's.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for report in pool.map(measure, SIZES):
            print(report)


if __name__ == "__main__":
    main()
