"""Matching by the rules of a policy: weights, a minimum score, and clusters around pivots."""
