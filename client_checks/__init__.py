"""Checks against real clients, too slow and too heavy for CI: `python -m client_checks`."""
