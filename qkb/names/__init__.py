"""What the definitions of personal names read and compare them with."""
