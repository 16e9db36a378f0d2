"""Algorithms for postal codes and addresses."""
