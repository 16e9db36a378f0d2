"""The palette's Integration category."""
