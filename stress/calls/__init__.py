"""Mutated calls to every tool, on both databases and over both transports."""
