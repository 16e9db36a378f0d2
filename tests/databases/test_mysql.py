"""What only MySQL and MariaDB do to a value."""

import os

import pytest

import dfarchitect

pytestmark = [
    pytest.mark.skipif(not os.environ.get("TEST_MYSQL"), reason="TEST_MYSQL names no server program."),
    pytest.mark.parametrize("database", ["mysql"], indirect=True),
]


def test_values_come_back_as_they_were_written(database):
    database.sql("""CREATE TABLE t (zip INT(5) ZEROFILL, n INT, flag BIT(1), bits BIT(8), f FLOAT, y YEAR,
                                    e ENUM('2', '1', 'it''s 5%'), s SET('p', 'q'))""")
    rows = [["zip", "n", "flag", "bits", "f", "y", "e", "s"]]
    rows += [["00417", "7", "true", "1", "1234.5677", "2021", "1", "p,q"]]
    rows += [["90210", "8", "false", "200", "0.1", "1999", "it's 5%", "q"]]
    database.write(rows, table="t", mode="append")
    assert [list(row.values()) for row in database.read(table="t").rows.to_pylist()] == rows[1:]
    queried = database.read(query="SELECT zip, n FROM t")
    assert (queried.rows["zip"].to_pylist(), queried.types) == (["00417", "90210"], ("VARCHAR", "BIGINT"))


@pytest.mark.parametrize(
    ("declared", "value"), [("ENUM('x', 'y')", "1"), ("ENUM('x', 'y')", "X"), ("SET('p', 'q')", "3"), ("YEAR", "21")]
)
def test_a_value_that_the_server_would_reinterpret_is_refused(database, declared, value):
    database.sql(f"CREATE TABLE t (id INT, v {declared})")
    with pytest.raises(dfarchitect.RunError, match="Row 1 does not fit the column 'v'"):
        database.write([["id", "v"], ["1", value]], table="t", mode="append")


def test_in_a_new_table_a_last_space_makes_another_key(database):
    database.write([["id", "v"], ["a", "1"]], table="t", key=["id"])
    database.write([["id", "v"], ["a ", "2"]], table="t", mode="upsert")
    assert database.sql("SELECT * FROM t ORDER BY v") == [("a", "1"), ("a ", "2")]
