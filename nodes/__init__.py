"""The built-in nodes: a folder per palette category, a file per node."""
