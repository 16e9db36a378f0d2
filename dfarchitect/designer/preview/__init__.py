"""What F5 shows."""
