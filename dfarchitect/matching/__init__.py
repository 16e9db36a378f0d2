"""Algorithms that find duplicates and choose among them."""
