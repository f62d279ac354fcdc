"""Immutable game content and its indexes. `load` is the way in, and stands above the readers."""
