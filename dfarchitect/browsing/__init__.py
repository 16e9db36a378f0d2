"""Sorts, filters, sums up and compares the rows of a preview. It knows no nodes or jobs."""
