"""Automatic set-up: works out what columns hold, and builds a matching job from that."""
