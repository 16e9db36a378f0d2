"""The manual is true: its blocks run, its links lead somewhere, and its index is whole. See manual/reader.py."""

import argparse
import re
from pathlib import Path

import pytest

from dfarchitect.cli.main import _command_parser
from dfarchitect.examples import copy_examples
from tests.manual import pages
from tests.manual.pages import PAGES, README, ROOT, TUTORIAL, Block
from tests.manual.reader import follow
from tests.manual.shell import require_known_files
from tools.node_reference import PAGE, reference

each_page = pytest.mark.parametrize("page", PAGES, ids=pages.name_of)


@pytest.fixture
def examples(tmp_path, monkeypatch):
    copy_examples(tmp_path)
    monkeypatch.chdir(tmp_path)


def test_the_node_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run: uv run python tools/node_reference.py"


# The tutorial runs a job that it builds in a window, so designer/test_pictures.py follows that page.
@pytest.mark.parametrize("page", [p for p in PAGES if p != TUTORIAL and any(pages.blocks(p))], ids=pages.name_of)
def test_the_blocks_do_what_the_page_says(page, examples):
    if lacking := follow(list(pages.blocks(page))):
        pytest.skip(f"The other blocks hold, but some commands need {', '.join(lacking)}.")


@pytest.mark.parametrize(
    ("language", "text", "complaint"),
    [
        ("", "dfarchitect cache", "Nothing checks"),
        ("json", '{"colour": 1}', "Nothing checks"),
        ("json", '{"type": "sort", "settings": {"colour": 1}}', "colour"),
        ("sh", "dfarchitect check gone.dfjob", "ended with 2"),
        ("sh", "dfarchitect check gone.dfjob  # a benchmark", "can be run"),
        ("sh", "uv tool install .", "Give this its reason"),
        ("sh", "uv tool install .  # a benchmark", "Not 'a benchmark'"),
        ("sh", "uv run python -m benchmarks.gone  # a benchmark", "There is no"),
        ("sh", "ls  # too slow", "gives no reason"),
        ("sh", "curl http://127.0.0.1:8765/health", "started no server"),
        ("console", "$ cat data/towns.csv\nTown,District\n", "prints"),
        ("console", "$ cat data/towns.csv\n…\nNowhere,…\n…\n", "prints"),
        ("python", "1 + 1  # 3, of course", "gives 2"),
        ("python", "{'a': 1, 'b': 2}  # {'a': 2, ...}", "gives"),
        ("sql", "lenght([Name])", "lenght"),
    ],
)
def test_a_wrong_or_unchecked_block_fails(examples, language, text, complaint):
    with pytest.raises(Exception, match=complaint):
        follow([Block("a page", language, {}, text)])


def options_of(parser):
    for action in parser._actions:
        yield from action.option_strings
        if isinstance(action, argparse._SubParsersAction):
            for child in action.choices.values():
                yield from options_of(child)


@each_page
def test_commands_in_the_text_exist(page):
    parser, _ = _command_parser()
    (commands,) = (action.choices for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    for code in pages.inline_code(page):
        require_known_files(code)
        if named := re.match(r"dfarchitect ([a-z][a-z-]*)(?: |$)", code):
            assert named[1] in commands, code
            assert set(re.findall(r"--[a-z-]+", code)) <= set(options_of(commands[named[1]])), code


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in pages.links(page):
        assert target.exists(), target
        assert not anchor or anchor in pages.anchors(target), f"{target.name}#{anchor}"


def test_every_picture_exists_is_shown_and_is_described():
    shown = [picture for page in PAGES for picture in pages.pictures(page)]
    assert {path for path, _ in shown} == set(map(Path.resolve, ROOT.glob("docs/images/**/*.png")))
    assert [path.name for path, description in shown if not description] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {target for target, _ in pages.links(README)} == {README}
