"""What the definitions of addresses and places read, write and compare them with."""
