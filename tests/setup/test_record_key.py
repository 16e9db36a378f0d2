import uuid
from dataclasses import replace

import pyarrow as pa
import pytest

from dfarchitect.setup.job import Wish, set_up
from dfarchitect.setup.proposal import propose
from dfarchitect.setup.sample import Sample

NAMES = ["Oren Vask", "Ada Quillon", "Mirela Sandoz", "Tobias Wrenfield"]
STREETS = ["27 Kiln Rd", "9 Ferry St", "65 Juniper Ct", "820 Heron Dr"]
LASTING = ["40417", "40982", "51200", "38754"]


def sample(header, ids):
    return Sample("in.csv", pa.table({header: ids, "name": NAMES, "street": STREETS}))


@pytest.mark.parametrize(
    ("header", "ids"),
    [
        ("id", LASTING),
        ("CustomerID", [f"C-{n}" for n in LASTING]),
        ("Member No", [f"2021-{n}" for n in LASTING]),
        ("Kundennummer", LASTING),
        ("c1", [f"KD{n}" for n in LASTING]),
        ("c1", [str(uuid.uuid5(uuid.NAMESPACE_OID, name)) for name in NAMES]),
    ],
)
def test_an_evident_id_is_the_key(header, ids):
    assert propose([sample(header, ids)]).key == header


@pytest.mark.parametrize(
    ("header", "ids"),
    [
        ("id", ["3", "1", "4", "2"]),
        ("id", ["2", "7", "19", "140"]),
        ("customer_id", ["C0001", "C0002", "C0003", "C0004"]),
        ("id", ["5001", "5002", "5003", "5004"]),
        ("id", ["2024-5001", "2024-5002", "2024-5003", "2024-5004"]),
        ("id", [*LASTING[:3], None]),
        ("id", [*LASTING[:3], LASTING[0]]),
        *((header, LASTING) for header in ("row_id", "order_no", "store_id", "cluster_id", "salary", "c1")),
    ],
)
def test_what_may_count_rows_or_name_something_else_is_no_key(header, ids):
    assert propose([sample(header, ids)]).key is None


def test_every_source_must_have_the_key():
    others = ["70417", "70982", "81200", "68754"]
    assert propose([sample("id", LASTING), sample("id", others)]).key == "id"
    assert propose([sample("id", LASTING), sample("id", list("1234"))]).key is None


def test_the_job_gets_the_key_unless_it_is_declined_or_could_replace_kept_records(bench):
    bench.table([("id", "name", "street"), *zip(LASTING, NAMES, STREETS, strict=True)])
    wish = Wish((bench.folder / "in.csv",), bench.folder / "out.csv", memory=bench.folder / "m.sqlite")
    wishes = (wish, replace(wish, key=""), replace(wish, batches="keep"))
    keys = [set_up(one, bench.folder)[0].node("match").settings.get("key_column") for one in wishes]
    assert keys == ["id", None, None]
