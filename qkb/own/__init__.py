"""The user's own knowledge: a folder of plain files, layered over the built-in base."""
