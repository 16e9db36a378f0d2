"""Find on File in a prepared job: generated people are looked up in a reference that has each person once."""

import argparse
import json
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.csv_files import read_rows, write_rows
from benchmarks.people import COLUMNS, people
from dfarchitect.job.file import loads
from dfarchitect.service.limits import Limits
from dfarchitect.service.prepared import PreparedJob
from dfarchitect.service.served_part import served_part

_HOLDS = ("given_name", "family_name", "date", "address", "city", "state", "postal_code", "phone", "email")
_ASKED, _ASKED_ALONE, _WAITING = 1_000, 10, 8


def job_text() -> str:
    fields = [{"column": column, "holds": holds} for column, holds in zip(COLUMNS, _HOLDS, strict=True)]
    inputs, settings = {"in": "request", "reference": "file"}, {"fields": fields, "key_column": "id"}
    nodes = [
        {"id": "request", "type": "service_input", "settings": {"rows": [["id", *COLUMNS]]}},
        {"id": "file", "type": "text_input", "settings": {"path": "file.csv"}},
        {"id": "find", "type": "find_on_file", "inputs": inputs, "settings": settings},
        {"id": "answer", "type": "service_output", "inputs": {"in": "find"}},
    ]
    return json.dumps({"format": 1, "nodes": nodes})


def main(rows: int) -> None:
    folder = people(rows)
    entity = {row["id"]: row["entity"] for row in read_rows(folder / "truth.csv")}
    records = [[cell or None for cell in row.values()] for row in read_rows(folder / "records.csv")]
    asked, on_file = records[:_ASKED], {entity[str(row[0])]: row for row in records[_ASKED:]}
    with tempfile.TemporaryDirectory() as scratch:
        write_rows(Path(scratch, "file.csv"), [["id", *COLUMNS], *on_file.values()])
        began = time.process_time()
        with PreparedJob(served_part(loads(job_text()), Path(scratch, "job.dfjob"), {}), Limits()) as job:
            prepared = time.process_time()
            together = job.answer(asked).records
            batched = time.process_time()
            alone = [job.answer([row]).records[0] for row in asked[:_ASKED_ALONE]]
            each = (time.process_time() - batched) / _ASKED_ALONE
            sharing = time.process_time()
            shared = [one.records[0] for one in job.answer_together([[row] for row in asked[:_WAITING]])]
            sharing = time.process_time() - sharing
    if alone != together[:_ASKED_ALONE] or shared != together[:_WAITING]:
        raise SystemExit("A record got another verdict alone than in the batch.")
    print(
        f"{len(on_file):,} on file. CPU seconds: {prepared - began:.1f} to start, {each:.2f} for one record, ", end=""
    )
    print(f"{sharing:.2f} for {_WAITING} waiting requests, {batched - prepared:.2f} for {_ASKED:,}.")
    counts: Counter[tuple[str, str]] = Counter()
    for one in together:
        own, found = entity[one["id"]], entity.get(one["on_file_key"])
        verdict = one["on_file"] + (", naming someone else" if own in on_file and found not in (None, own) else "")
        counts["On file" if own in on_file else "Not on file", verdict] += 1
    for (truth, verdict), count in sorted(counts.items()):
        print(f"{truth}, answered {verdict}: {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=100_000, help="to generate")
    main(parser.parse_args().rows)
