"""Joining, looking up, ordering, summarizing and sampling tables."""
