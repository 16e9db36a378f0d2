"""Icons, example jobs and their sample data."""
