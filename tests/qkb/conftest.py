import pytest

import qkb
from tests.qkb.own_folder import write_folder


@pytest.fixture(scope="session")
def kb():
    return qkb.load("en_US")


@pytest.fixture(scope="session")
def parsed(kb):
    """The tokens that a value has."""
    return lambda definition, value: {t: text for t, text in kb[definition].parse(value).items() if text}


@pytest.fixture(scope="session")
def count_codes(kb):
    """How many different codes some values get. Each must get one."""

    def count(definition, values, sensitivity=qkb.DEFAULT_SENSITIVITY):
        codes = {kb[definition].match_code(value, sensitivity) for value in values}
        assert None not in codes
        return len(codes)

    return count


@pytest.fixture
def own(tmp_path):
    """Loads a knowledge folder that has these files, by their paths."""
    return lambda files, locale="en_US": qkb.load(locale, write_folder(tmp_path / "knowledge", files))
