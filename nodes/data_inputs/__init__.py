"""The palette's Data Inputs category."""
