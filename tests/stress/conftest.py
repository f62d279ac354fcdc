import sys

# The runs use prlimit, SIGKILL and a processor-time alarm.
collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]
