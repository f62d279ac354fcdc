"""The quest rules: no I/O, no clock, no randomness but what a seed gives."""
