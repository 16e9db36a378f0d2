"""Algorithms that describe a table."""
