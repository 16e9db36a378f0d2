import pytest

from dfarchitect.engine.cache import Cache
from dfarchitect.engine.executor import Options
from dfarchitect.errors import UserError
from dfarchitect.formats.databases.session import Session
from dfarchitect.job.plan import with_likely_columns
from tests.workbench import node

on_postgresql = pytest.mark.parametrize("database", ["postgresql"], indirect=True)
on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)
PEOPLE = ("CREATE TABLE people (id INT PRIMARY KEY, name TEXT)", "INSERT INTO people VALUES (2, 'Ada'), (1, 'Oren')")


def test_types_survive_from_table_to_table_and_to_a_sqlite_file(database, bench):
    zoned, moment = "TIMESTAMP WITH TIME ZONE", "2031-03-04 07:06:07.000008+02:00"
    wide, local = "DECIMAL_TEXT(30,4)" if database.kind == "sqlite" else "DECIMAL(30,4)", "TIMESTAMP"
    if database.kind == "mysql":
        zoned, moment, local = "TIMESTAMP(6) NULL", "2031-03-04 05:06:07.000008", "DATETIME"
    database.sql(
        f"""CREATE TABLE typed (id BIGINT PRIMARY KEY, wide {wide}, price DECIMAL(6,2), ratio DOUBLE PRECISION,
            born DATE, seen {local}, sent {zoned}, opens TIME, active BOOLEAN, zip TEXT)""",
        f"""INSERT INTO typed VALUES (9223372036854775807, '12345678901234567890123456.7891', 0.10, 1e-7,
            '1899-12-31', '2031-03-04 05:06:07', '{moment}', '08:30:00', true, '00501')""",
        "INSERT INTO typed (id) VALUES (-1)",
    )
    types = "BIGINT|DECIMAL(30,4)|DECIMAL(6,2)|DOUBLE|DATE|TIMESTAMP|TIMESTAMP WITH TIME ZONE|TIME|BOOLEAN|VARCHAR"
    values = "9223372036854775807|12345678901234567890123456.7891|0.10|1e-07|1899-12-31|2031-03-04 05:06:07"
    values += "|2031-03-04 05:06:07.000008+00|08:30:00|true|00501"
    bench.run(
        database.reader(table="typed"),
        node("copy", "database_output", "read", connection="shop", table="copied"),
        node("file", "database_output", "read", path="new.sqlite", table="t"),
    )
    shown = [database.read(table="typed"), bench.preview(node("read", "database_input", path="new.sqlite", table="t"))]
    if database.kind != "mysql":
        shown += [database.read(table="copied"), database.read(query="SELECT * FROM typed")]
    for one in shown:
        assert "|".join(one.types) == types
        empty, full = (list(row.values()) for row in one.rows.to_pylist())
        assert (empty, "|".join(full)) == (["-1", *[None] * 9], values)


@on_postgresql
def test_what_the_engine_has_no_type_for_stays_exact_text(database):
    query = r"""SELECT 1e40::numeric + 1 AS huge, 1.5::numeric AS free, '{"a": 1.10}'::json AS doc, ARRAY[1, 2] AS list,
                'infinity'::date AS never, '\x00ff'::bytea AS raw, ';%s' AS marks, 1 AS marks"""
    shown = database.read(query=query)
    assert shown.types == ("VARCHAR", "DECIMAL(38,1)", "VARCHAR", "VARCHAR", "DATE", "BLOB", "VARCHAR", "BIGINT")
    expected = [str(10**40 + 1), "1.5", '{"a": 1.10}', "{1,2}", "infinity", r"\x00\xFF", ";%s", "1"]
    assert list(shown.rows.to_pylist()[0].values()) == expected
    assert shown.rows.column_names[-1] == "marks_2"


@on_sqlite
def test_a_column_whose_values_defy_its_type_loses_nothing(database):
    database.sql(
        "CREATE TABLE t (age INTEGER, born DATE, price DECIMAL(4,1), mixed)",
        "INSERT INTO t VALUES (7, '2020-01-02 10:30:00', 1.25, 9007199254740993), ('n/a', '2020-01-03', 2, 0.5)",
    )
    shown = database.read(table="t")
    assert shown.rows.to_pydict() == {
        "age": ["7", "n/a"],
        "born": ["2020-01-02 10:30:00", "2020-01-03 00:00:00"],
        "price": ["1.25", "2.00"],
        "mixed": ["9007199254740993", "0.5"],
    }
    assert "'age' is read as text" in shown.report.nodes[0].notes[0]


def test_rows_come_by_key_or_by_the_querys_order_or_else_by_content(database):
    database.sql(*PEOPLE, "CREATE VIEW backwards AS SELECT name FROM people ORDER BY name DESC")
    assert database.read(table="PEOPLE").rows["name"].to_pylist() == ["Oren", "Ada"]
    assert database.read(table="backwards").rows["name"].to_pylist() == ["Ada", "Oren"]
    assert database.read(query="SELECT name, id FROM people").rows["name"].to_pylist() == ["Ada", "Oren"]
    ordered = database.read(query="SELECT name FROM people ORDER BY name DESC; -- last first")
    assert ordered.rows["name"].to_pylist() == ["Oren", "Ada"]


def test_a_preview_takes_the_head_and_a_run_every_batch(database, bench):
    database.write([["id"], *([f"{n:05}"] for n in range(25_000, 0, -1))], table="many", key=["id"])
    head = bench.preview(database.reader(table="many"), whole=False)
    assert (head.extent, head.total_rows, head.rows["id"][999].as_py()) == ("head", 1000, "01000")
    assert database.read(table="many").rows["id"].to_pylist() == [f"{n:05}" for n in range(1, 25_001)]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM people",
        "SELECT 1; DELETE FROM people",
        "SELECT * INTO copied FROM people",
        "WITH gone AS (DELETE FROM people RETURNING id) SELECT * FROM gone",
        "WITH one AS (SELECT 1) DELETE FROM people",
    ],
)
def test_a_query_changes_nothing(database, query):
    database.sql(*PEOPLE)
    with pytest.raises(UserError):
        database.read(query=query)
    assert (database.sql("SELECT count(*) FROM people"), database.tables()) == ([(2,)], ["people"])


def test_the_server_itself_refuses_changes_while_reading(database):
    database.sql(*PEOPLE)
    for statement in ("DELETE FROM people", "DROP TABLE people"):
        with Session.to("shop") as session, pytest.raises(UserError, match=r"(?i)read.?only"), session.explaining("No"):
            session.server.run(statement)


@on_postgresql
def test_a_function_cannot_write_and_a_second_statement_is_not_run(database):
    database.sql(*PEOPLE, "CREATE FUNCTION tidy() RETURNS int AS 'DELETE FROM people RETURNING 1' LANGUAGE sql")
    with pytest.raises(UserError, match="read-only transaction"):
        database.read(query="SELECT tidy()")
    with Session.to("shop") as session, pytest.raises(UserError, match="multiple commands"), session.explaining("No"):
        session.server.select("SELECT 1; COMMIT", 1)


def test_reads_are_never_cached(database, bench):
    database.sql(*PEOPLE)
    job = (database.reader(table="people"), node("count", "frequency_distribution", "read", columns=["name"]))
    assert bench.preview(*job, options=Options(cache=Cache())).total_rows == 2
    database.sql("INSERT INTO people VALUES (3, 'Ilse')")
    assert bench.preview(*job, options=Options(cache=Cache())).total_rows == 3


def test_validation_waits_for_the_run_but_forms_get_the_columns_of_the_last_read(database, bench):
    database.sql(*PEOPLE)
    job = (database.reader(table="people"), node("count", "frequency_distribution", "read", columns=["nmae"]))
    assert with_likely_columns(bench.plan(*job)).nodes["count"].input_columns == {"in": [None]}
    with pytest.raises(UserError, match=r"no column 'nmae'. Did you mean 'name'"):
        bench.run(*job)
    plan = bench.plan(*job)
    assert [name for name, _ in with_likely_columns(plan).nodes["count"].input_columns["in"][0]] == ["id", "name"]
    assert plan.problems == []


def test_a_missing_table_and_a_bad_query_are_named(database):
    database.sql(*PEOPLE)
    with pytest.raises(UserError, match=r"no table 'peple'. Did you mean 'people'"):
        database.read(table="peple")
    with pytest.raises(UserError, match=r"Cannot read from 'shop': .*nmae"):
        database.read(query="SELECT nmae FROM people")


def test_a_file_that_is_no_database_is_named(bench):
    bench.file("notes.db", "These are notes, and not a database at all.")
    [problem] = bench.problems(node("read", "database_input", path="notes.db", table="t"))
    assert "notes.db" in problem and "not a database" in problem
