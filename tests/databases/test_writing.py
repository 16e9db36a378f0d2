import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dfarchitect.errors import UserError
from dfarchitect.formats.databases.server import Server
from tests.workbench import READ, node

on_postgresql = pytest.mark.parametrize("database", ["postgresql"], indirect=True)
PEOPLE = (
    "CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(9) NOT NULL, city VARCHAR(9) DEFAULT 'Dover')",
    "INSERT INTO people VALUES (1, 'Oren', 'Reno'), (2, 'Ada', 'Salem')",
)
BEFORE = [(1, "Oren", "Reno"), (2, "Ada", "Salem")]
ALL = "SELECT * FROM people ORDER BY id"


@pytest.mark.parametrize(
    ("mode", "first_id", "after", "counts"),
    [
        ("append", 4, [*BEFORE, (3, "Wren", "Dover"), (4, "Ilse", "Dover")], (2, 0, 0)),
        ("replace", 2, [(2, "Ilse", "Dover"), (3, "Wren", "Dover")], (2, 0, 2)),
        ("upsert", 2, [BEFORE[0], (2, "Ilse", "Salem"), (3, "Wren", "Dover")], (1, 1, 0)),
    ],
)
def test_modes(database, mode, first_id, after, counts):
    database.sql(*PEOPLE)
    report = database.write([["Name", "ID"], ["Ilse", first_id], ["Wren", 3]], table="People", mode=mode)
    assert database.sql(ALL) == after
    assert tuple(report.nodes[1].details[name] for name in ("inserted", "updated", "deleted")) == counts


def test_a_row_is_named_by_its_place_whatever_came_before(bench):
    bench.file("in.csv", "Parts\n\nid,name\n1,Oren\n2,Ada\n\n3,Wren\n3,Ilse\n")
    later = node("later", "filter", "read", condition="[id] > 1")
    write = node("write", "database_output", "later", path="out.sqlite", table="t", key=["id"])
    with pytest.raises(UserError, match="Rows 2 and 3 have the same id"):
        bench.run(READ, later, write)


def test_by_default_an_existing_table_is_left_alone(database):
    database.sql(*PEOPLE)
    with pytest.raises(UserError, match="node 'write', setting 'mode': The table 'people' exists already"):
        database.write([["id", "name"], [3, "Wren"]], table="people")
    assert database.sql(ALL) == BEFORE


def test_names_with_quotes_spaces_and_marks(database):
    table, header = """o'dd "ta.ble"; `%s` :x?""", ["the 'id'", '100% "é" :a ?', "select", "%(b)s \\"]
    for mode, row in (("create", "1abc"), ("append", "2def"), ("upsert", "1ghi"), ("upsert", "3jkl")):
        database.write([header, list(row)], table=table, mode=mode, key=header[:1])
    shown = database.read(table=table).rows
    assert shown.column_names == header
    assert ["".join(row.values()) for row in shown.to_pylist()] == ["1ghi", "2def", "3jkl"]


@settings(max_examples=8)
@given(st.lists(st.none() | st.text(st.characters(codec="utf-8", min_codepoint=1)) | st.just("\n\\.\n"), max_size=30))
def test_any_text_comes_back(database, bench, values):
    with closing(sqlite3.connect(bench.folder / "source.db")) as source, source:
        source.executescript("DROP TABLE IF EXISTS t; CREATE TABLE t (id INTEGER PRIMARY KEY, value TEXT)")
        source.executemany("INSERT INTO t VALUES (?, ?)", enumerate(values))
    write = node("write", "database_output", "read", connection="shop", table="texts", mode="replace", key=["id"])
    bench.run(node("read", "database_input", path="source.db", table="t"), write)
    assert database.read(table="texts").rows["value"].to_pylist() == values


@pytest.mark.parametrize("mode", ["append", "replace", "upsert"])
def test_a_failure_in_mid_write_leaves_tables_and_files_as_they_were(database, bench, mode, monkeypatch):
    monkeypatch.setattr("dfarchitect.formats.databases.writing._BATCH_ROWS", 2)
    database.sql(*PEOPLE)
    bench.file("out.csv", "old")
    bench.table([["id", "name"], *([n, "Wren"] for n in range(3, 9)), [9, ""]])
    with pytest.raises(UserError, match=r"(?i)node 'write'.*null"):
        bench.run(
            READ,
            node("text", "text_output", "read", path="out.csv"),
            node("file", "database_output", "read", path="new/new.sqlite", table="t"),
            node("first", "database_output", "read", connection="shop", table="fresh"),
            node("write", "database_output", "read", connection="shop", table="people", mode=mode),
        )
    assert (database.sql(ALL), database.tables()) == (BEFORE, ["people"])
    assert (bench.folder / "out.csv").read_text() == "old" and not (bench.folder / "new").exists()


def test_a_failed_commit_puts_files_back_and_a_failed_file_commits_nothing(database, bench, monkeypatch):
    database.sql(*PEOPLE)
    bench.file("out.csv", "old")

    def fail(*_):
        raise PermissionError(13, "Permission denied")

    for owner, step in ((Server, "commit"), (Path, "replace")):
        with monkeypatch.context() as patch, pytest.raises(UserError, match="Permission denied"):
            patch.setattr(owner, step, fail)
            text = node("text", "text_output", "read", path="out.csv")
            database.write([["id", "name"], [3, "Wren"]], text, table="people", mode="replace")
        assert (database.sql(ALL), (bench.folder / "out.csv").read_text()) == (BEFORE, "old")


def test_nothing_is_written_by_a_preview_or_when_another_node_fails(database, bench):
    bench.table([["id", "name"], [3, "Łucja"]])
    write = node("write", "database_output", "read", connection="shop", table="fresh")
    assert bench.preview(READ, write).total_rows == 1
    with pytest.raises(UserError, match="node 'text'"):
        bench.run(READ, write, node("text", "text_output", "read", path="out.csv", encoding="cp1252"))
    assert database.tables() == []


@pytest.mark.parametrize(
    ("declared", "good", "bad", "why"),
    [
        ("VARCHAR(3)", "abc", "abc ", "has 4 characters"),
        ("INTEGER", "12.0", "12.5", "not a whole number"),
        ("INTEGER", "0", "00501", "leading zeros"),
        ("BIGINT", str(2**63 - 1), str(2**63), "too large|ut of range"),
        ("DECIMAL(5,2)", "1.230", "1.235", "would be rounded"),
        ("DECIMAL(5,2)", "-999.99", "1000", "too large"),
        ("DOUBLE PRECISION", "0.1", "9007199254740993", "would be rounded"),
        ("DATE", "2031-02-28 00:00", "2031-02-28 10:00", "time of day"),
        ("DATE", "2031-02-03", "03/02/2031", "not written as"),
        ("DATE", "2032-02-29", "2031-02-29", "no valid date"),
        ("TIME(0)", "10:00:01", "10:00:01.5", "fraction of a second"),
        ("BOOLEAN", "Yes", "2", "neither true nor false"),
    ],
)
def test_a_value_that_the_column_cannot_hold_is_refused(database, declared, good, bad, why):
    database.sql(f"CREATE TABLE t (v {declared})")
    database.write([["v"], [good]], table="t", mode="append")
    with pytest.raises(UserError, match=why):
        database.write([["v"], [good], [bad]], table="t", mode="append")
    assert database.sql("SELECT count(*) FROM t") == [(1,)]


@pytest.mark.parametrize(
    ("database", "declared", "bad"),
    [
        ("sqlite", "DECIMAL(30,4)", "12345678901234567890.1234"),
        ("sqlite", "STRING", "00501"),
        ("sqlite", "REAL", "nan"),
        ("postgresql", "real", "16777217"),
        ("postgresql", "money", "1.005"),
        ("postgresql", "cents", "1.005"),
        ("postgresql", "timestamp", "2031-02-03 10:00+02"),
        ("postgresql", "timestamptz", "2031-02-03 10:00"),
    ],
    indirect=["database"],
)
def test_a_servers_own_silent_changes_are_refused(database, declared, bad):
    database.sql(*["CREATE DOMAIN cents AS numeric(9,2)"] * (declared == "cents"), f"CREATE TABLE t (v {declared})")
    with pytest.raises(UserError, match="Row 1 does not fit the column 'v'"):
        database.write([["v"], [bad]], table="t", mode="append")


@pytest.mark.parametrize(
    ("rows", "key", "why"),
    [
        ([["id", "name"], [3, "Wren"], [3, "Ilse"]], [], "Rows 1 and 2 have the same id"),
        ([["id", "name"], ["", "Wren"]], [], "Row 1 has no value for id"),
        ([["name", "city"], ["Wren", "Reno"]], [], "rows lack 'id'"),
        ([["id", "name"], [3, "Wren"]], ["name"], "has none on these columns"),
        ([["id", "nmae"], [3, "Wren"]], [], "no column 'nmae'. Did you mean 'name'"),
    ],
)
def test_an_upsert_that_is_in_doubt_is_refused(database, rows, key, why):
    database.sql(*PEOPLE)
    with pytest.raises(UserError, match=why):
        database.write(rows, table="people", mode="upsert", key=key)


def test_an_upsert_by_a_unique_index(database):
    database.sql(*PEOPLE, "CREATE UNIQUE INDEX by_name ON people (name)")
    database.write([["name", "city"], ["Ada", "Tulsa"]], table="people", mode="upsert", key=["name"])
    assert database.sql(ALL) == [BEFORE[0], (2, "Ada", "Tulsa")]


def test_replace_never_deletes_another_tables_rows(database):
    refers = "FOREIGN KEY (person) REFERENCES people (id) ON DELETE CASCADE"
    database.sql(*PEOPLE, f"CREATE TABLE orders (person INT, {refers})", "INSERT INTO orders VALUES (1)")
    with pytest.raises(UserError, match="would also change rows of 'orders'"):
        database.write([["id", "name"], [1, "Oren"]], table="people", mode="replace")


@pytest.mark.parametrize("source", [{"table": "People"}, {"query": "SELECT id, name FROM people"}, {"table": "seen"}])
def test_a_table_that_the_job_reads_is_never_changed_but_its_neighbour_may_be(database, bench, source):
    database.sql(*PEOPLE, "CREATE VIEW seen AS SELECT * FROM people")
    write = {"connection": "shop", "mode": "replace"}
    with pytest.raises(UserError, match="The job reads the table 'people'"):
        bench.run(database.reader(**source), node("write", "database_output", "read", table="people", **write))
    for _ in range(2):
        bench.run(database.reader(**source), node("write", "database_output", "read", table="neighbour", **write))
    assert database.sql("SELECT count(*) FROM neighbour") == [(2,)]


def test_a_sqlite_file_is_shared_by_database_nodes_only(bench):
    bench.table([["id", "name"], [1, "Oren"]])
    bench.run(READ, node("write", "database_output", "read", path="my shop?#é.db", table="a"))
    read = node("read", "database_input", path="my shop?#é.db", table="a")
    bench.run(read, *(node(name, "database_output", "read", path="my shop?#é.db", table=name) for name in "bc"))
    assert "never overwritten" in bench.problems(read, node("w", "text_output", "read", path="my shop?#é.db"))[0]
    assert (
        "never changed"
        in bench.problems(read, node("w", "database_output", "read", path="my shop?#é.db", table="A"))[0]
    )
    assert (
        "never overwritten" in bench.problems(READ, node("w", "database_output", "read", path="in.csv", table="a"))[0]
    )


@on_postgresql
def test_schemas_long_names_and_deferred_constraints(database):
    database.sql("CREATE SCHEMA other", "CREATE TABLE other.t (v TEXT UNIQUE DEFERRABLE INITIALLY DEFERRED)")
    database.write([["v"], ["a"]], table="t", database_schema="other", mode="append")
    with pytest.raises(UserError, match=r"Cannot write to 'shop'.*unique"):
        database.write([["v"], ["a"]], table="t", database_schema="other", mode="append")
    with pytest.raises(UserError, match="would cut the name"):
        database.write([["v" * 64], ["a"]], table="t")
    assert database.read(table="t", database_schema="other").total_rows == 1
    assert database.tables() == ["other.t"]


@on_postgresql
def test_a_second_database_that_fails_to_commit_names_the_first(database, bench, monkeypatch):
    def fail(_):
        raise UserError("The disk is full.")

    monkeypatch.setattr("dfarchitect.formats.databases.sqlite.Sqlite.commit", fail)
    second = node("second", "database_output", "read", path=bench.file("old.db", b"").name, table="t")
    with pytest.raises(UserError, match=r"disk is full\. It is too late to undo what was written to 'shop'"):
        database.write([["v"], ["a"]], second, table="t")
    assert (database.tables(), (bench.folder / "old.db").read_bytes()) == (["t"], b"")


def test_an_embedded_job_writes_with_the_outer_run_and_not_in_its_preview(database, bench):
    bench.table([["v"], ["a"]])
    write = node("write", "database_output", "read", connection="shop", table="t")
    bench.job(READ, write, node("result", "job_output", "read"), name="inner.dfjob")
    outer = node("outer", "embedded_job", path="inner.dfjob")
    assert (bench.preview(outer).total_rows, database.tables()) == (1, [])
    bench.run(outer)
    assert database.sql("SELECT v FROM t") == [("a",)]
    with pytest.raises(UserError, match=r"node 'outer'.*exists already"):
        bench.run(outer)
