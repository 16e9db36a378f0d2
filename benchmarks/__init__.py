"""Measures speed and accuracy. The figures are in docs/benchmarks.md."""
