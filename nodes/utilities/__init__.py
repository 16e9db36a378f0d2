"""The palette's Utilities category."""
