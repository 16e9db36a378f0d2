"""Algorithms that clean values with the knowledge base."""
