from benchmarks import node_memory
from nodes.data_inputs.text_input import TextInput
from nodes.utilities.sort import Sort


def test_every_node_has_a_case():
    assert node_memory.without_a_case() == []


def test_a_new_node_without_a_case_is_named(monkeypatch):
    monkeypatch.setattr(node_memory, "node_types", lambda: {"sort": Sort, "new_source": TextInput, "new_sort": Sort})
    assert node_memory.without_a_case() == ["new_source", "new_sort"]
