"""Whether what is said agrees with a quest's terms. No I/O."""
