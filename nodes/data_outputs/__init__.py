"""The palette's Data Outputs category."""
