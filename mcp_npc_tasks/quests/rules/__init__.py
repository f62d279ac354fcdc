"""Terms and their progress: no I/O, no clock, no randomness but what a seed gives."""
