"""The steps behind the manual's pictures."""
