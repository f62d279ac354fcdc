"""Immutable game content, its indexes, and the readers that build it."""
