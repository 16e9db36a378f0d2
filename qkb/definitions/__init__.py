"""One module for each kind of value. A locale's manifest says which it uses."""
