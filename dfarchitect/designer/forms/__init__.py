"""Dialogs that edit a job: a node's generated settings form, and the variables."""
