"""Clusters a labelled file on one column's match code, at each sensitivity, and scores the clusters."""

import argparse
import tempfile
from pathlib import Path

import dfarchitect
import qkb
from benchmarks.pair_scores import score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds records.csv (with id) and truth.csv (id, entity)")
    parser.add_argument("column")
    parser.add_argument("definition")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "clusters.csv"
        for sensitivity in qkb.SENSITIVITIES:
            variables = {"column": arguments.column, "definition": arguments.definition, "sensitivity": sensitivity}
            files = {"input": arguments.folder / "records.csv", "output": output}
            dfarchitect.run(Path(__file__).with_suffix(".dfjob"), variables | files)
            print(f"sensitivity {sensitivity}  {score(arguments.folder / 'truth.csv', output)}")


if __name__ == "__main__":
    main()
