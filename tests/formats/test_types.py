import json
import os
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import dfarchitect
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.sql import select_text
from dfarchitect.engine.table import ROW
from dfarchitect.formats import json_lines
from dfarchitect.formats.parquet import write_parquet
from tests.formats.files import parquet, reader, shown, writer
from tests.workbench import node

SAS = Path(__file__).parents[2] / "resources/examples/data/formats"
TYPED = {
    "price": (pa.array([Decimal("12345678901234567890.10"), None], pa.decimal128(30, 2)), "12345678901234567890.10"),
    "share": (pa.array([Decimal("-0.50"), None], pa.decimal128(2, 2)), "-0.50"),
    "big": (pa.array([2**64 - 1, None], pa.uint64()), "18446744073709551615"),
    "float": (pa.array([5021.0, None]), "5021"),
    "day": (pa.array([date(1850, 4, 3), None]), "1850-04-03"),
    "at": (pa.array([time(14, 5), None]), "14:05:00"),
    "nanos": (pa.array([1, None], pa.timestamp("ns")), "1970-01-01 00:00:00.000000001"),
    "millis": (pa.array([1, None], pa.timestamp("ms")), "1970-01-01 00:00:00.001"),
    "zoned": (pa.array([datetime(2021, 4, 3, 23, 30, tzinfo=UTC), None]), "2021-04-03 23:30:00+00"),
    "zoned_nanos": (pa.array([1, None], pa.timestamp("ns", "UTC")), "1970-01-01 00:00:00.000000001+00"),
    "took": (pa.array([timedelta(hours=-36, microseconds=-1), None]), "-36:00:00.000001"),
    "flag": (pa.array([True, None]), "true"),
    "code": (pa.array(["00417", None]), "00417"),
}


def test_types_pass_through_the_engine_and_its_cache_in_any_time_zone(bench):
    table = pa.table({name: values for name, (values, _) in TYPED.items()})
    job = bench.job(reader(parquet(bench, table)), writer("out.parquet"), writer("out.csv") | {"id": "text"})
    for zone, cached in (("Pacific/Kiritimati", False), ("America/Anchorage", True)):
        command = [sys.executable, "-m", "dfarchitect", "run", job, "--cache", "--report", bench.folder / "run.json"]
        subprocess.run(command, env=os.environ | {"TZ": zone}, check=True, timeout=120)
        assert json.loads((bench.folder / "run.json").read_text())["nodes"][0]["cached"] == cached
        assert pq.read_table(bench.folder / "out.parquet").equals(table)
        assert (bench.folder / "out.csv").read_text().split("\n")[1].split(",") == [text for _, text in TYPED.values()]


def test_types_that_parquet_lacks_come_back_from_the_cache_and_are_written_whole(tmp_path):
    values = f"""{2**127 - 1}::HUGEINT AS huge, {2**70}::HUGEINT AS big, [{2**70}::HUGEINT] AS nested,
                 INTERVAL '1 month -5 microseconds' AS span, '2021-04-03'::TIMESTAMP_S AS second, 'a'::ENUM('a') AS e"""
    with LocalSteps() as steps:

        def texts(table):
            return next(steps.stream(table, select_text(table.columns))).to_pylist()

        table = steps.step(f"SELECT 1::BIGINT AS {ROW}, {values}")
        steps.save(table, tmp_path / "it's [1].parquet")
        cached = steps.open(tmp_path / "it's [1].parquet")
        assert (cached.columns, texts(cached)) == (table.columns, texts(table))
        assert write_parquet(steps, table, tmp_path / "out.parquet", "none") == ["huge", "nested", "span", "e"]
    [row] = pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert (row["huge"], row["big"]) == (str(2**127 - 1), Decimal(2**70))


def test_parquet_columns_that_the_engine_has_no_type_for(bench):
    columns = {
        "wide": pa.array([Decimal("9" * 50)], pa.decimal256(50, 0)),
        "nothing": pa.nulls(1),
        "coded": pa.array(["a"]).dictionary_encode(),
        "list": [[1, 2]],
        "List": [{"a": 1}],
    }
    assert shown(bench, parquet(bench, columns)) == {
        "wide": ["9" * 50], "nothing": [None], "coded": ["a"], "list": ["[1, 2]"], "List_2": ["{'a': 1}"],
    }  # fmt: skip
    assert "cannot be read as Parquet" in bench.problems(reader(bench.file("bad.parquet", "a,b\n1,2\n").name))[0]


def test_a_preview_reads_only_the_head_of_a_parquet_file(bench):
    head = bench.preview(reader(parquet(bench, {"n": range(5000)})), whole=False)
    assert (head.extent, head.rows["n"].to_pylist()) == ("head", list(map(str, range(1000))))


def test_a_typed_number_reaches_python_as_its_text(bench):
    standardized = node("it", "standardize", "read", fields=[{"column": "n", "definition": "text"}])
    assert bench.preview(reader(parquet(bench, {"n": [5021.0]})), standardized).rows["n_std"].to_pylist() == ["5021"]


def test_json_numbers_keep_every_digit(bench):
    content = (
        '{"id":1,"big":123456789012345678901,"price":1.50,"rate":0.1,"ok":true,"code":"00417","day":"2021-04-03"}\n'
        '{"id":null,"big":-1,"price":0.25,"rate":1e-07,"ok":false,"code":"","day":null}\n'
    )
    bench.file("in.jsonl", content)
    assert bench.preview(reader("in.jsonl")).types[:5] == (
        "BIGINT",
        "DECIMAL(38,0)",
        "DECIMAL(38,2)",
        "DOUBLE",
        "BOOLEAN",
    )
    bench.run(reader("in.jsonl"), writer("out.jsonl"))
    assert (bench.folder / "out.jsonl").read_text() == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_keys_in_any_order_with_mixed_and_nested_values(bench, encoding):
    lines = ['{"a": 1.0, "b": {"x": [1.10, "é"]}}', "", '{"c": 1e999, "a": "x"}', '{"a": true}']
    bench.file("in.jsonl", "\r\n".join(lines).encode(encoding))
    assert shown(bench, "in.jsonl") == {
        "a": ["1.0", "x", "true"], "b": ['{"x":[1.10,"é"]}', None, None], "c": [None, "1e999", None],
    }  # fmt: skip


def test_json_lines_that_do_not_fit_are_rejected(bench, monkeypatch):
    monkeypatch.setattr(json_lines, "SCAN_CHARACTERS", 1)
    bench.file("in.jsonl", b'{"a":1}\n{"a":\n[1]\n{"a":1,"a":2}\n{"a":"\xff"}\n{"a":"\\ud800"}\n{"a":1.5}\n{"b":2}\n')
    rejects = shown(bench, "in.jsonl", "rejects")
    causes = ["not JSON", "not a JSON object", "key twice", "not UTF-8", "not UTF-8", "1.5 does not fit", "lack"]
    assert rejects["line"] == list("2345678")
    assert all(cause in reason for cause, reason in zip(causes, rejects["reason"], strict=True))
    assert shown(bench, "in.jsonl", scan_whole_file=True) == {"a": ["1", "1.5", None], "b": [None, None, "2"]}
    assert "not JSON Lines" in bench.problems(reader(bench.file("all.jsonl", '[\n{"a":1},\n{"a":2}\n]').name))[0]


def test_json_output_is_valid_for_every_type(bench):
    columns = {'a "b"': [float("nan")], "day": [date(2021, 4, 3)], "list": [[{"x": Decimal("1.12345678901234567891")}]]}
    bench.run(reader(parquet(bench, columns)), writer("out.jsonl"))
    assert json.loads((bench.folder / "out.jsonl").read_text(), parse_float=Decimal) == {
        'a "b"': "nan", "day": "2021-04-03", "list": [{"x": "1.12345678901234567891"}],
    }  # fmt: skip


@pytest.mark.parametrize("name", ["members.sas7bdat", "members.xpt"])
def test_sas_formats_give_dates_times_and_codes(bench, name, monkeypatch):
    monkeypatch.setattr("dfarchitect.formats.sas._BATCH_CELLS", 12)
    assert shown(bench, SAS / name) == {
        "Member": ["5021", "5022", "5023.5"],
        "Account": ["00417", "00022", None],
        "Name": ["Zoë Quillon", "Oren Vask", None],
        "Joined": ["2021-04-03", "1959-12-31", None],
        "Seen": ["2021-04-03 14:05:00", None, None],
        "Calls": ["14:05:00", "00:00:00", None],
    }
    assert shown(bench, SAS / name, apply_formats=False)["Calls"] == ["50700", "0", None]


def test_odd_transport_files(bench):
    content = (SAS / "members.xpt").read_bytes()
    bench.file("latin.xpt", content.replace("ë Quillon".encode(), "ë Quillon ".encode("cp1252")))
    assert shown(bench, "latin.xpt")["Name"][0] == "Zoë Quillon"
    # The time 50,700 as IBM's floating point, and sixteen times that.
    bench.file("late.xpt", content.replace(b"\x44\xc6\x0c", b"\x45\xc6\x0c"))
    assert "Calls is 811200, which is no time" in shown(bench, "late.xpt", "rejects")["reason"][0]
    assert "cut short" in bench.problems(reader(bench.file("cut.xpt", content[:-7]).name))[0]
    assert "not a SAS data set" in bench.problems(reader(bench.file("text.sas7bdat", "a,b\n").name))[0]
    with pytest.raises(dfarchitect.RunError, match="holds several data sets"):
        bench.run(reader(bench.file("two.xpt", content + content[240:]).name))
