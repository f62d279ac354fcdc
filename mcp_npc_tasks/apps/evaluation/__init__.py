"""Scoring a model on scripted player conversations, played through the real server."""
