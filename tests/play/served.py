"""`play` as a process."""

import re
import subprocess
from contextlib import contextmanager

from tests.support import COMMAND, ROOT


@contextmanager
def playing(*flags, **options):
    """Yields its address."""
    command = [*COMMAND, "play", "--port", "0", *map(str, flags)]
    options |= {"stdout": subprocess.PIPE, "encoding": "utf-8", "cwd": ROOT}
    with subprocess.Popen(command, **options) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()
