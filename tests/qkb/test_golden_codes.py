import pytest

from qkb.version import KNOWLEDGE_VERSION
from tests.qkb.golden_codes import changed, current_codes, pinned

PIN = "run `uv run python -m tests.qkb.golden_codes`."


@pytest.fixture(scope="module")
def now():
    return current_codes()


def test_codes_change_only_with_the_declared_version(now):
    version, before = pinned()
    assert version == KNOWLEDGE_VERSION, f"The version is new: {PIN}"
    assert changed(before, now) == [], f"Stored codes no longer compare. Raise KNOWLEDGE_VERSION and {PIN}"


def test_every_definition_of_every_locale_has_a_pinned_code(now):
    assert pinned()[1].keys() == now.keys(), f"The cases have changed: {PIN}"
    assert {case[:2] for case, codes in now.items() if all(codes)} == {case[:2] for case in now}
