"""Parsing a file in a process of its own, which is stopped if it takes too much."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, Literal

import psutil

from mcp_npc_tasks.readers import parsers
from mcp_npc_tasks.world.faults import Unreadable

# What any file may take, and what each megabyte of it adds.
_MEGABYTES, _MEGABYTES_EACH = 300, 100
_SECONDS, _SECONDS_EACH = 2, 10
_WATCH_EVERY = 0.01


def parse_bounded(
    parser: Literal["toml", "workbook"], content: bytes, size: int, advice: str
) -> Any:
    """What `parsers` makes of the content of a file of `size` bytes.

    Raises Unreadable past the bounds, and ValueError with the parser's words where it refuses."""
    megabytes = _MEGABYTES + _MEGABYTES_EACH * size // 2**20
    seconds = _SECONDS + _SECONDS_EACH * size // 2**20
    command, pipe = [sys.executable, "-P", parsers.__file__, parser], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        talk, waited = pool.submit(child.communicate, content), 0.0
        while not wait([talk], _WATCH_EVERY).done:
            waited += _WATCH_EVERY
            with suppress(psutil.Error):
                _stop_past(psutil.Process(child.pid), megabytes, seconds, waited)
    if child.returncode:
        raise Unreadable(
            f"reading it takes more than {megabytes:,} MB or {seconds} seconds; {advice}"
        )
    result, refusal = pickle.loads(talk.result()[0])
    if refusal is not None:
        raise ValueError(refusal)
    return result


def _stop_past(child: psutil.Process, megabytes: int, seconds: int, waited: float) -> None:
    # On Windows, a virtual environment's python.exe only starts the real one.
    for process in [*(child.children() if psutil.WINDOWS else ()), child]:
        # Processor time, so that a busy machine refuses no sound file. Wine reports the parent's.
        spent = min(waited, sum(process.cpu_times()[:2]))
        if process.memory_info().rss > megabytes * 2**20 or spent > seconds:
            process.kill()
