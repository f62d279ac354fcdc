"""The standalone server's entry point."""

import multiprocessing
import os
import runpy
import signal
import sys
import threading
import time
from contextlib import suppress

import psutil

_WATCH_EVERY = 0.25
_SECONDS_TO_FINISH = 1


def end_with(pid: int) -> None:
    """A closed input is not enough: HTTP has none, and a game's other children may hold it open."""
    with suppress(psutil.NoSuchProcess):
        game = psutil.Process(pid)
        while game.is_running() and game.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_EVERY)
    time.sleep(_SECONDS_TO_FINISH)
    signal.raise_signal(signal.SIGINT)
    time.sleep(_SECONDS_TO_FINISH)
    os._exit(1)


def main() -> None:
    multiprocessing.freeze_support()
    # The package starts `sys.executable` as it would Python, with a module or one of its files.
    if sys.argv[1:2] == ["-P"]:
        del sys.argv[1]
    if sys.argv[1:3] == ["-m", "mcp_npc_tasks"]:
        del sys.argv[1:3]
    if sys.argv[1:] and sys.argv[1].startswith(sys._MEIPASS):
        del sys.argv[0]
        runpy.run_path(sys.argv[0], run_name="__main__")
        return
    if sys.argv[1:2] == ["serve"]:
        game = os.environ.get("NPC_TASKS_GAME_PID") or str(os.getppid())
        if not game.isdecimal():
            sys.exit("NPC_TASKS_GAME_PID must be the number of the game's process.")
        threading.Thread(target=end_with, args=[int(game)], daemon=True).start()
    runpy.run_module("mcp_npc_tasks", run_name="__main__")


if __name__ == "__main__":
    main()
