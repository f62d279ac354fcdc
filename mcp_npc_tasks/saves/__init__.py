"""Stored state as a whole: carried through edits of the world, saved and loaded."""
