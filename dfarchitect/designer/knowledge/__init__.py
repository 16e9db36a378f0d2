"""The Knowledge Base editor: the tables of a knowledge folder, and a test bench."""
