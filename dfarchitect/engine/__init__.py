"""Runs a job: tables, steps, the cache and the run report."""
