"""Workers get the tables that a job names outside itself, although they cannot open them."""

import cloudpickle
import pytest

import dfarchitect
from dfarchitect.domains.reference_tables import read_table
from dfarchitect.engine.cluster.files import Shipper
from dfarchitect.examples import copy_examples
from dfarchitect.postal.directory.importing import import_files
from dfarchitect.postal.directory.storage import SUFFIX
from qkb.domains.draft import DomainDraft
from qkb.domains.model import Domain, Source
from tests.cluster.workers import out_of_sight
from tests.workbench import READ, Workbench, node

TOWNS = "Town,County\nFernby,Eastshire\nOakmere,Westshire\n"


@pytest.fixture
def bench(tmp_path):
    bench = Workbench(tmp_path / "client")
    bench.file("in.csv", "town,pet\nFERNBY,kitten\noakmere,dog\n")
    return bench


def written(bench, work):
    job = bench.job(READ, work, node("write", "text_output", work["id"], path="out.csv"))
    with out_of_sight(bench.folder) as scheduler:
        dfarchitect.run(job, scheduler=scheduler)
    return (bench.folder / "out.csv").read_text(encoding="utf-8")


def cleansing(bench, source):
    draft = DomainDraft(bench.folder / "kb")
    draft.put(Domain("Town", source=Source(source)))
    draft.publish(read_table)
    return node("it", "cleanse", "read", knowledge="kb", fields=[{"column": "town", "domain": "Town"}])


@pytest.mark.parametrize("source", ["../tables/towns.csv", "domains/tables/towns.csv", "{}/towns.csv", "../link.csv"])
def test_a_domains_reference_table(bench, source):
    source = source.format(bench.folder)
    (bench.folder / "kb").mkdir()
    if "link" in source:
        (bench.folder / "link.csv").symlink_to(bench.file("elsewhere/towns.csv", TOWNS))
    else:
        bench.file(f"kb/{source}" if source[0] != "/" else source, TOWNS)
    found = written(bench, cleansing(bench, source))
    assert "Fernby" in found and "Oakmere" in found


@pytest.mark.parametrize("settings", [{"file": "kb/schemes/pets.csv"}, {"knowledge": "kb", "scheme": "pets"}])
def test_a_scheme(bench, settings):
    bench.file("kb/schemes/pets.csv", "value,standard\nkitten,cat\n")
    assert "kitten,cat" in written(bench, node("it", "apply_scheme", "read", column="pet", **settings))


def test_an_imported_directory(bench):
    copy_examples(bench.folder)
    directory, job = bench.folder / f"town{SUFFIX}", bench.folder / "enrich.dfjob"
    import_files(directory, [bench.folder / "data/town/streets.csv"], afresh=True)

    def outputs(**options):
        dfarchitect.run(job, variables={"directory": str(directory)}, **options)
        return {path.name: path.read_bytes() for path in (bench.folder / "output").iterdir()}

    with out_of_sight(bench.folder) as scheduler:
        found = outputs(scheduler=scheduler)
    assert found and found == outputs()


def test_without_their_copies_the_workers_would_fail(bench, monkeypatch):
    """Or the tests above would prove nothing."""
    monkeypatch.setattr(Shipper, "pickled", lambda _, work: cloudpickle.dumps(work))
    bench.file("towns.csv", TOWNS)
    with pytest.raises(dfarchitect.RunError, match="kb"):
        written(bench, cleansing(bench, "../towns.csv"))
