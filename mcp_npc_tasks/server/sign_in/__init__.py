"""Signing in with OAuth, by invitation."""
