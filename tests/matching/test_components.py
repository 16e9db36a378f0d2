import numpy as np
import pyarrow as pa
import pytest

from dfarchitect.matching import clusters


@pytest.mark.parametrize("seed", range(5))
def test_small_graphs_are_numbered_as_scipy_numbers_them(monkeypatch, seed):
    draw = np.random.default_rng(seed)
    chain = draw.permutation(3000)[:1000]
    one, other = np.concatenate([draw.integers(0, 3000, (2, 400 * seed)), [chain[1:], chain[:-1]]], axis=1)
    found = clusters.components(3000, one, other)
    monkeypatch.setattr(clusters, "_WORTH_IMPORTING_SCIPY", 0)
    assert found.tolist() == clusters.components(3000, one, other).tolist()


@pytest.mark.parametrize("spacing", [1, 2**40])
def test_positions_lead_back_to_close_and_to_far_ids(spacing):
    one, other = np.array([[7, 0, 7, 3], [9, 3, 12, 9]]) * spacing
    rows, *ends = clusters.positions_of(pa.table({"one": one, "other": other}))
    assert sorted(rows) == sorted({*one, *other})
    assert [rows[end].tolist() for end in ends] == [one.tolist(), other.tolist()]
