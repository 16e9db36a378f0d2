"""What each class of word means."""

import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

_SHARED = re.compile(r"classes are those of (\w+\.toml)")
_CLASS_AND_MEANING = re.compile(r"(\S) (\S.*)")


def read_legend(paths: Iterable[Path]) -> dict[str, str]:
    """The classes listed atop built-in pattern files, as in `#   F given name   L family name`."""
    legend: dict[str, str] = {}
    for path in paths:
        lines = path.read_text(encoding="utf-8").splitlines()
        for line in takewhile(lambda line: line.startswith("#"), lines):
            if shared := _SHARED.search(line):
                legend |= read_legend([path.with_name(shared[1])])
            listed = line[1:].removeprefix(" Word classes:") if line.startswith(("#  ", "# Word classes:")) else ""
            items = map(_CLASS_AND_MEANING.fullmatch, re.split(r"\s{2,}", listed.strip()))
            legend |= {item[1]: item[2] for item in items if item}
    return legend
