"""Run the tests or any command from a checkout, with nothing installed but Python.

    python run.py demo
    python run.py test

The first run makes .venv beside this file and installs the project into it.
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def has_pip() -> bool:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return PYTHON.exists() and not subprocess.call([str(PYTHON), "-c", "import pip"], **quiet)


def install(target: str) -> None:
    """Does nothing while pyproject.toml is as it was at the last install."""
    stamp = VENV / f"installed{target}"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV} ...", file=sys.stderr)
    # Only if it must be: Windows refuses to replace a python.exe that a client is running.
    if not has_pip():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    # To stderr, because stdout is the wire when the command is `serve`.
    if subprocess.call([*pip, "--editable", target], cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install the project; its own message is above.")
    stamp.write_bytes(wanted)


def hand_over(*arguments: str) -> int:
    """Runs the environment's Python, and leaves Ctrl+C and other signals to it."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no exec, and tells every process on the console of a key.
    for key in (signal.SIGINT, signal.SIGBREAK):
        signal.signal(key, lambda number, frame: None)
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install(".[dev]")
        os.chdir(ROOT)
        return hand_over("-m", "pytest", "-q", "-n", "auto", *arguments[1:])
    install(".[plots]" if arguments[:1] == ["simulate"] else ".")
    return hand_over("-m", "mcp_npc_tasks", *arguments)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before pip can check)
        sys.exit("mcp-npc-tasks needs Python 3.11 or later.")
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:  # while installing
        sys.exit(130)
