"""Damaged world files, each of which must serve or be refused."""
