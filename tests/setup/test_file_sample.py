import pytest

from dfarchitect.setup import file_sample
from dfarchitect.setup.file_sample import Reading, sample_of_file
from dfarchitect.setup.proposal import propose

NAMES = ("Hélène Lefèvre", "Benoît Perrin")


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_a_large_file_is_sampled_from_end_to_end(tmp_path, monkeypatch, encoding, line_end):
    monkeypatch.setattr(file_sample, "WHOLE_BYTES", 50_000)
    monkeypatch.setattr(file_sample, "_PART_BYTES", 1_000)
    lines = ["Export", "", "n;name", *(f"{n};{NAMES[n % 2]}" for n in range(20_000)), ""]
    (tmp_path / "big.csv").write_bytes(line_end.join(lines).encode(encoding))
    sample = sample_of_file(tmp_path / "big.csv", Reading(encoding))
    numbers = list(map(int, sample.rows["n"].to_pylist()))
    assert numbers == sorted(set(numbers)) and numbers[0] == 0 and numbers[-1] > 19_990
    assert set(sample.rows["name"].to_pylist()) == set(NAMES)
    assert sample.share == pytest.approx(len(numbers) / 20_000, rel=0.1)
    assert propose([sample]).ignored["n"] == "a row id"
