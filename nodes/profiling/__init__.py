"""The palette's Profiling category."""
