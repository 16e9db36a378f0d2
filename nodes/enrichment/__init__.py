"""The palette's Enrichment category."""
