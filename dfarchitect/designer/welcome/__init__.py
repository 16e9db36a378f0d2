"""What the window shows while no job is open."""
