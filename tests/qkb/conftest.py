import pytest

import qkb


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
