"""Running a command in a process that has the package imported already, which saves its start."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

IS_POSSIBLE = "forkserver" in multiprocessing.get_all_start_methods()
_PRELOADED = ["mcp_npc_tasks.cli", "mcp_npc_tasks.engine.assembly", "mcp_npc_tasks.server.build"]


def run(arguments, cwd, timeout):
    """As `subprocess.run` of the command line, with no input and its output captured."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("out", "err")]
        process = context.Process(target=_main, args=(arguments, cwd, dict(os.environ), files))
        process.start()
        process.join(timeout)
        if process.exitcode is None:
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        output = (file.read_text(encoding="utf-8") for file in files)
        return subprocess.CompletedProcess(arguments, process.exitcode, *output)


def _main(arguments, cwd, environment, files):
    from mcp_npc_tasks.cli import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, file in enumerate(files, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = ["mcp-npc-tasks", *arguments]
    main()
