"""DF Architect: an open data-quality studio."""
