"""A comparison for each kind of field."""
