"""Messages and progress, all on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from dfarchitect.engine.control import Listener, Progress
from dfarchitect.engine.report import RunReport
from dfarchitect.job.planned import Plan
from dfarchitect.phrases import counted


def say(message: str) -> None:
    print(inert(message), file=sys.stderr)


@contextmanager
def progress_bar(*, wanted: bool = True) -> Iterator[Listener | None]:
    """A listener that draws a bar, if standard error is a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield None
        return
    from tqdm import tqdm

    with tqdm(total=1, leave=False, bar_format="{percentage:3.0f}% |{bar:30}| {elapsed} {desc}") as bar:

        def show(progress: Progress) -> None:
            bar.n = progress.overall
            bar.set_description_str(inert(", ".join(progress.running) or progress.node))

        yield show


def summarize(report: RunReport) -> None:
    width = max((len(node.id) for node in report.nodes), default=0)
    for node in report.nodes:
        rejected = f", {node.rows_rejected:,} rejected" if node.rows_rejected else ""
        time = "cached" if node.cached else f"{node.seconds:.2f} s"
        say(f"{node.id:<{width}}  {node.rows_in:,} in, {node.rows_out:,} out{rejected} ({time})")
        for note in node.notes:
            say(f"{'':<{width}}  {note}")
    for path in dict.fromkeys(output.path for output in report.outputs):
        say(f"Wrote {path}")
    tell_deliveries(report)
    tell_reviews(report)
    warn(report, rules=False)
    count = len(report.breaches)
    breached = f", with {counted(count, 'breached rule')}" if count else ""
    part = f", up to '{report.until}'" if report.until else ""
    say(f"Done in {report.seconds:.1f} s{part}{breached}.")


def tell_deliveries(report: RunReport) -> None:
    for delivery in report.deliveries:
        if not delivery.error:
            say(str(delivery))


def tell_reviews(report: RunReport) -> None:
    for review in report.reviews:
        say(f"node '{review.node}': {review}")


def tell_switched_off(plan: Plan) -> None:
    for off in plan.every_off():
        say(f"warning: node '{off.node.full_id}': {off.reason}")


def warn(report: RunReport, *, rules: bool = True) -> None:
    for alarm in report.alarms(rules=rules):
        say(f"warning: {alarm}")


def inert(text: str) -> str:
    """Users' text must not steer the terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1] for letter in text)
