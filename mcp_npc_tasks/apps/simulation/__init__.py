"""Scripted play through the real services, to measure a world before players do."""
