"""What work is worth, and the limits on what is paid. No I/O."""
