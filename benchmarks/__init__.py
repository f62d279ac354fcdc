"""Speed and size, measured from outside the server. Run `python -m benchmarks`."""
