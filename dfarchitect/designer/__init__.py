"""The Qt designer: edits a job and shows what the engine makes of it."""
