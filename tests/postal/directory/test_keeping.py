import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import pytest
from filelock import FileLock

from dfarchitect.checksums import checksum
from dfarchitect.errors import UserError
from dfarchitect.postal.directory import index_checks
from dfarchitect.postal.directory.house_numbers import HouseNumber
from dfarchitect.postal.directory.importing import import_files, remove_files
from dfarchitect.postal.directory.lookup import Directory
from dfarchitect.postal.directory.opening import cache_folder, forget_indexes, open_directory, release
from tests.postal.directory.sources import FORGE, HEADER, KILN, POINTS, imported, streets, written


def names(directory):
    return sorted(streets(directory, directory.places_of_city("Alder Falls")))


def held(directory):
    return [(source.name, source.ranges) for source in directory.contents().sources]


def test_files_add_up_and_the_same_content_is_held_once(tmp_path):
    imported(tmp_path, {"a.csv": HEADER + KILN, "copy.csv": HEADER + KILN})
    directory = imported(tmp_path, {"b.csv": HEADER + FORGE, "renamed.csv": HEADER + KILN})
    assert held(directory) == [("b.csv", 1), ("renamed.csv", 1)] and names(directory) == ["Forge Rd", "Kiln St"]
    remove_files(directory.path, ["b.csv"])
    assert names(open_directory(directory.path)) == ["Kiln St"]
    assert names(imported(tmp_path, {"b.csv": HEADER + FORGE}, afresh=True)) == ["Forge Rd"]


def test_a_new_edition_replaces_the_old_but_a_namesake_does_not(tmp_path):
    imported(tmp_path, {"statewide.csv": HEADER + KILN})
    directory = imported(tmp_path, {"statewide (1).csv": HEADER + KILN.replace(",9,", ",99,")})
    assert held(directory) == [("statewide (1).csv", 1)]
    assert names(imported(tmp_path, {"statewide.csv": HEADER + FORGE})) == ["Forge Rd", "Kiln St"]


def test_the_same_files_give_the_same_bytes_and_any_row_order_the_same_answers(tmp_path):
    rows = [KILN, KILN.upper().replace(" ST,1,9", " STREET,11,19"), FORGE]
    orders = {"a": rows, "b": rows, "c": rows[::-1]}
    one, same, other = (imported(tmp_path / name, {"a.csv": HEADER + "".join(orders[name])}) for name in orders)
    assert one.path.read_bytes() == same.path.read_bytes()
    found = [
        [(name, street.place[:-1], d.ranges(street)) for name, street in streets(d, d.places_of_code("05997")).items()]
        for d in (one, other)
    ]
    assert found[0] == found[1] and [(name, len(ranges)) for name, _, ranges in found[0]] == [("Kiln St", 2)]


@pytest.mark.parametrize("stop_at", [0, 0.9, 1])
def test_a_stopped_import_changes_nothing(tmp_path, stop_at):
    before = imported(tmp_path, {"a.csv": HEADER + KILN}).path.read_bytes()

    def stop(share, doing):
        if share >= stop_at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imported(tmp_path, {"b.csv": HEADER + FORGE}, afresh=True, progress=stop)
    assert (tmp_path / "town.dfdir").read_bytes() == before and len(list(tmp_path.iterdir())) == 3


def test_an_import_does_not_undo_one_that_ended_meanwhile(tmp_path):
    def overtake(share, doing):
        if share == 1:
            imported(tmp_path, {"b.csv": HEADER + FORGE})

    with pytest.raises(UserError, match="Another program changed"):
        imported(tmp_path, {"a.csv": HEADER + KILN}, progress=overtake)
    assert names(open_directory(tmp_path / "town.dfdir")) == ["Forge Rd"]


def test_another_kind_of_file_is_never_overwritten(tmp_path):
    source = written(tmp_path, "a.csv", HEADER + KILN)
    with pytest.raises(UserError, match="is not a directory of DF Architect"):
        import_files(source, [source], afresh=True)
    assert source.read_text() == HEADER + KILN


def test_another_version_and_damage_are_explained(tmp_path):
    path = imported(tmp_path, {"a.csv": HEADER + KILN}).path
    with pytest.raises(UserError, match="Import its files again"):
        names(open_directory(written(tmp_path, "cut.dfdir", path.read_bytes()[:5000])))
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    for attempt in (lambda: open_directory(path), lambda: import_files(path, [tmp_path / "a.csv"])):
        with pytest.raises(UserError, match="another version"):
            attempt()
    assert names(imported(tmp_path, {"a.csv": HEADER + KILN}, afresh=True)) == ["Kiln St"]


def test_a_source_file_is_indexed_once_per_version_in_the_private_cache(tmp_path):
    source = written(tmp_path, "a.csv", HEADER + KILN)
    first = open_directory(source)
    assert open_directory(source) is first and names(first) == ["Kiln St"]
    source.write_text(HEADER + FORGE)
    assert names(second := open_directory(source)) == ["Forge Rd"]
    assert list(cache_folder().glob("*.dfdir")) == [second.path] and list(tmp_path.iterdir()) == [source]
    assert sys.platform == "win32" or cache_folder().stat().st_mode & 0o077 == 0
    with FileLock(next(cache_folder().glob("*.lock"))):  # As while another process opens it.
        assert forget_indexes() == 0 and second.path.exists()
    assert forget_indexes() > 0 and not second.path.exists() and names(open_directory(source)) == ["Forge Rd"]


def test_processes_share_one_index_and_replace_a_damaged_one(tmp_path):
    source = written(tmp_path, "a.csv", HEADER + KILN * 5000)
    index = open_directory(source).path
    index.write_bytes(b"damaged")
    script = """import sys, pathlib
from dfarchitect.postal.directory.opening import open_directory
directory = open_directory(pathlib.Path(sys.argv[1]))
print(directory.contents().sources[0].ranges, directory.path.stat().st_ino)"""
    runs = [subprocess.Popen([sys.executable, "-c", script, source], stdout=subprocess.PIPE) for _ in range(3)]
    assert {run.communicate(timeout=100)[0].strip() for run in runs} == {b"5000 %d" % index.stat().st_ino}


@pytest.mark.parametrize("always_read", [0, 10**9])
@pytest.mark.parametrize("still_open", [False, True])
def test_an_index_with_one_wrong_letter_is_made_again(tmp_path, monkeypatch, always_read, still_open):
    monkeypatch.setattr(index_checks, "_ALWAYS_READ_BYTES", always_read)
    source = written(tmp_path, "a.csv", HEADER + KILN)
    for _ in range(2):
        release(source)
        index = open_directory(source).path
    time.sleep(0.02)  # A file's times are only as fine as the kernel's tick.
    index.write_bytes(index.read_bytes().replace(b"Kiln St", b"Kilt St"))
    assert names(Directory(index)) == ["Kilt St"]
    if not still_open:
        release(source)
    assert names(open_directory(source)) == ["Kiln St"]


def test_a_large_untouched_index_is_read_through_once_a_week(tmp_path, monkeypatch):
    source, read, start = written(tmp_path, "a.csv", HEADER + KILN), [], time.time()
    open_directory(source)
    monkeypatch.setattr(index_checks, "_ALWAYS_READ_BYTES", 0)
    monkeypatch.setattr(index_checks, "checksum", lambda path: read.append(day) or checksum(path))
    for day in (0, 0.5, 1, 6, 8, 9):
        monkeypatch.setattr(index_checks, "time", SimpleNamespace(time=lambda day=day: start + day * 86_400))
        release(source)
        assert names(open_directory(source)) == ["Kiln St"]
    assert read == [0, 8]


def test_look_ups_do_no_more_work_in_a_directory_a_hundred_times_larger(tmp_path):
    def steps(towns):
        places = [("Alder Falls", "05997"), *((f"Town {n}", f"{10000 + n}") for n in range(1, towns))]
        files = {
            "r.csv": HEADER + "".join(f"Kiln St,1,9,L,{code},{city},VT,,,,,\n" for city, code in places),
            "p.csv": POINTS + "".join(f"-72,44,7,Kiln St,,{city},,VT,{code},,\n" for city, code in places),
            "g.txt": "".join(f"US\t{code}\t{city}\tVermont\tVT\t\t\t\t\t44\t-72\t4\n" for city, code in places),
        }
        directory, ticks = Directory(imported(tmp_path / str(towns), files).path), []
        directory._database.set_progress_handler(lambda: ticks.append(1), 1)
        (place,) = directory.places_of_city("Alder Falls", "VT")
        (street,) = directory.streets(place)
        assert directory.ranges(street) and directory.points(street, HouseNumber("", 7)) and directory.has_points
        assert directory.postal_codes("05997") and directory.countries and not directory.warnings()
        return len(ticks)

    assert steps(200) <= 1.1 * steps(2)
