import re

import pytest

from dfarchitect.node.registry import node_types
from dfarchitect.node.spec import all_specs, describe, labelled_place

MOST_SHOWN_AT_ONCE = 11


@pytest.mark.parametrize("type_name", node_types())
def test_every_setting_and_choice_reads_as_words(type_name):
    spec = describe(node_types()[type_name].settings_model)
    assert sum(not member.rare for member in spec.members) <= MOST_SHOWN_AT_ONCE
    for group in all_specs(spec):
        labels = [member.label for member in group.members]
        assert len(set(labels)) == len(labels)
        for member in group.members:
            assert re.fullmatch(r"[A-Z][^_`]{1,45}", member.label), member.name
            assert member.help.endswith(".") and len(member.help.split()) >= 3, member.name
        shown = [text for _, text in group.choices.options()] if group.choices else []
        assert len(set(shown)) == len(shown)
        assert not [text for text in shown if "_" in text or not text.strip()]


def test_a_place_is_named_as_the_form_labels_it():
    spec = describe(node_types()["match_codes"].settings_model)
    assert labelled_place(spec, ("fields", 1, "definition")) == "Columns 2, Holds"
    assert labelled_place(spec, ("fields", 0, "odd_one")) == "Columns 1, Odd one"
