import subprocess
import sys

import pytest

from dfarchitect.engine.executor import Options
from dfarchitect.engine.reviewing import review_match
from dfarchitect.review.explaining import why
from dfarchitect.review.match_review import MatchReview
from dfarchitect.review.summary import Cutoffs
from tests.review.reviewing import KINDS, PEOPLE, Desk
from tests.workbench import node


@pytest.mark.parametrize("kind", KINDS)
def test_the_review_shows_the_clusters_of_a_run(bench, kind):
    desk = Desk(bench, kind)
    review = desk.review()
    assert review.summary.columns == ("name", "phone", "email", "id")
    shown = [[member.identity.record for member in review.members(n)] for n in range(review.cluster_count)]
    assert sorted(shown) == [cluster for cluster in desk.clusters() if len(cluster) > 1]
    assert review.summary.sizes[1] == 4
    assert review.record(6).cluster is None
    assert review.search("VASK 0177") == [2]
    assert review.positions_of([("1", "6")]) == {("1", "6"): 5}
    assert sum(finder.matches for finder in review.summary.charts.finders) >= 2
    review.files.discard()
    assert not review.files.folder.exists()


@pytest.mark.parametrize("kind", KINDS)
def test_any_two_records_are_explained(bench, kind):
    folder = Desk(bench, kind).review().files.folder
    alike, strangers = why(folder, 1, 0), why(folder, 5, 6)
    assert alike.matches
    assert not strangers.matches
    assert alike.total > strangers.total
    assert max(reason.amount for reason in alike.reasons if reason.field == "phone") > 0
    assert not why(folder, 3, 4).matches


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rows", [[], PEOPLE[:1]])
def test_a_file_without_pairs_can_be_reviewed(bench, kind, rows):
    review = Desk(bench, kind, rows).review()
    assert (review.record_count, review.cluster_count, review.queue_length) == (len(rows), 0, 0)


def test_the_weights_are_those_of_the_run_and_add_up(bench):
    desk = Desk(bench, "weights")
    review, pair = desk.review(), desk.port("matched")[0]
    found = why(review.files.folder, int(pair["record_1"]) - 1, int(pair["record_2"]) - 1)
    assert found.total == float(pair["weight"]) == pytest.approx(sum(r.amount for r in found.reasons), abs=0.03)
    assert {r.field: r.level for r in found.reasons}["phone"] == pair["phone_level"]
    assert sum(bar.pairs for bar in review.summary.charts.histogram) == 20  # All 21 but Jr and Sr.
    assert "Jr and Sr" in why(review.files.folder, 3, 4).remark


@pytest.mark.parametrize("weight", [-4, 7.5, 10, 13.25, 30])
def test_a_dragged_cutoff_comes_back_where_it_was_left(weight):
    cutoffs = Cutoffs(0.5, 0.2, prior_weight=-10)
    assert cutoffs.weight_of(cutoffs.setting_for(weight)) == pytest.approx(weight, abs=0.02)
    assert 0 < cutoffs.setting_for(-weight * 99) < 1


def test_the_window_reads_and_decides_without_the_engine():
    code = "import sys, dfarchitect.review.match_review, dfarchitect.review.actions; sys.exit('duckdb' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_key_of_two_sources_is_found_in_the_guessed_one(bench):
    bench.table([["id", "name"], ["7", "Oren Vask"], ["8", "Ada Quillon"]])
    nodes = [node(name, "text_input", path="in.csv") for name in ("one", "two")]
    nodes.append(
        node(
            "match",
            "probabilistic_match",
            ["one", "two"],
            key_column="id",
            fields=[{"column": "name", "holds": "full_name"}],
        )
    )
    review = MatchReview(review_match(bench.plan(*nodes), "match", Options(), bench.folder))
    places = {("1?", "7"): 0, ("2?", "7"): 2, ("3?", "8"): 1, ("2", "8"): 3}
    assert review.positions_of([*places, ("3", "8"), ("1?", "9")]) == places
