"""Scripts that make the reference tables, pages and pictures."""
