"""Verifies addresses against a directory and the ZIP code list.

`by_country.verify_all` is the way in, and answers in the types of `results`. An address is read (`reading`), its
place is settled (`localities`), its street is sought there (`street_index`), then its number (`numbers`), and what
fits is weighed (`judging`).
"""
