"""Texts that people type where they have no value."""

from qkb.layers import Layers


def read_placeholders(layers: Layers, definition: str = "") -> frozenset[str]:
    """The general placeholders, and those of one definition if it is named."""
    return frozenset(
        text.lower()
        for text, definitions in layers.rows("placeholders.csv", 2)
        if not definitions or definition in definitions.split()
    )
