import pytest

from dfarchitect.designer import node_search
from dfarchitect.node.registry import node_types


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("dedupe", "probabilistic_match"),
        ("De-dup", "probabilistic_match"),
        ("CSV", "text_input"),
        ("save csv", "text_output"),
        ("golden record", "surviving_record"),
        ("split", "split"),
        ("join", "join"),
        ("formula", "expression"),
        ("frequ", "frequency_distribution"),
    ],
)
def test_a_users_word_finds_the_node(words, first):
    assert node_search.search(words, node_types())[0] == first


def test_a_word_with_several_meanings_finds_each():
    assert {"join", "union", "surviving_record"} <= set(node_search.search("merge", node_types()))


def test_each_title_finds_its_node_first():
    for type_name, node_class in node_types().items():
        assert node_search.search(node_class.title, node_types())[0] == type_name


def test_likely_nodes_lead_and_no_other_is_left_out():
    found = node_search.search("", node_types(), node_search.likely_after("match_codes", "rows"))
    assert found[0] == "cluster" and sorted(found) == sorted(node_types())
    assert node_search.likely_after("text_input", "rejects")[0] == "text_output"
    assert node_search.likely_after("key_check", "profile")[0] == "report"


def test_the_users_words_are_for_nodes_that_exist():
    assert node_search._OTHER_WORDS.keys() <= node_types().keys()
