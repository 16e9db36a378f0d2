"""The Quality Knowledge Base: text in, text out."""
