"""The palette's Quality category."""
