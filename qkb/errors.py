"""The one error that the knowledge base raises."""


class KnowledgeError(ValueError):
    """An unknown locale, definition or sensitivity, or a broken knowledge file. Never an odd value."""
