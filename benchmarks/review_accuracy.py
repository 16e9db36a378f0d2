"""Answers the first pairs of the clerical queue from the truth, runs the match again, and scores both runs.

The sets are those of `matching_accuracy`. The answered pairs count in no score. "Chains" applies the answers with
the model of the first run, so the step from there to "after" is what learning adds.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

import dfarchitect
from benchmarks.csv_files import read_rows
from benchmarks.matching_accuracy import write_inputs
from benchmarks.pair_scores import score
from dfarchitect.engine.executor import Options
from dfarchitect.engine.reviewing import review_match
from dfarchitect.job.file import save
from dfarchitect.job.model import Job
from dfarchitect.job.plan import make_plan
from dfarchitect.memory.decisions import decide
from dfarchitect.memory.file import Memory, beside
from dfarchitect.review import actions
from dfarchitect.review.match_review import MatchReview
from dfarchitect.setup.job import MATCH, Wish, set_up


def answer(job: Job, path: Path, truth: dict[str, str], count: int) -> dict[tuple[str, str], bool]:
    """By the ids of each answered pair, whether it was accepted."""
    review = MatchReview(review_match(make_plan(job, path), MATCH, Options(), path.parent))
    column, answers, decisions = review.summary.columns.index("id"), {}, []
    for question in map(review.question, range(min(count, review.queue_length))):
        one, other = review.record(question.one), review.record(question.other)
        ids = str(one.values[column]), str(other.values[column])
        answers[ids] = truth[ids[0]] == truth[ids[1]]
        decisions += (actions.accept if answers[ids] else actions.reject)(one.identity, other.identity)
    decide(Memory(beside(path), MATCH), "Answer from the truth", decisions)
    return answers


def run(job: Job, path: Path, **settings: str) -> Path:
    nodes = (n.model_copy(update={"settings": n.settings | settings}) if n.id == MATCH else n for n in job.nodes)
    save(job.model_copy(update={"nodes": tuple(nodes)}), path)
    dfarchitect.run(path)
    return path.with_name("clusters.csv").rename(path.with_name(f"clusters {' '.join(settings)}.csv"))


def measure(folder: Path, scratch: Path, count: int) -> tuple[int, int, list[float]]:
    """How many pairs were answered and accepted, and F1 before, with chains and after."""
    files, path = write_inputs(folder / "records.csv", scratch, hide_headers=False), scratch / "match.dfjob"
    job, _ = set_up(Wish(tuple(files), scratch / "clusters.csv", one_to_one=len(files) > 1), scratch)
    before = run(job, path, save_model="model.json")
    answers = answer(job, path, {row["id"]: row["entity"] for row in read_rows(folder / "truth.csv")}, count)
    outputs = (before, run(job, path, model="model.json"), run(job, path))
    return len(answers), sum(answers.values()), [score(folder / "truth.csv", out, answers).f1 for out in outputs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of sets")
    parser.add_argument("sets", nargs="*", help="the names of some of them")
    parser.add_argument("--answers", type=int, default=50, help="how many pairs to answer")
    arguments = parser.parse_args()
    print(f"{'F1':<20}{'answered':>9}{'accepted':>9}{'before':>9}{'chains':>9}{'after':>9}")
    scores = []
    for name in arguments.sets or sorted(path.parent.name for path in arguments.folder.glob("*/truth.csv")):
        with tempfile.TemporaryDirectory() as scratch:
            answered, accepted, found = measure(arguments.folder / name, Path(scratch), arguments.answers)
        scores.append(found)
        print(f"{name:<20}{answered:>9}{accepted:>9}{''.join(f'{f1:9.4f}' for f1 in found)}", flush=True)
    print(f"{'mean':<38}{''.join(f'{fmean(column):9.4f}' for column in zip(*scores, strict=True))}")


if __name__ == "__main__":
    main()
