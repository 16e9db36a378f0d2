"""Databases, in and out. Only `session` and the server modules behind it import SQLAlchemy."""
