"""Run the tests or any command from a checkout, with nothing installed but Python.

    python run.py demo
    python run.py test

The first run makes .venv beside this file and installs the project into it.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target: str) -> None:
    """Does nothing while pyproject.toml is as it was at the last install."""
    stamp = VENV / f"installed{target}"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV} ...", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    # To stderr, because stdout is the wire when the command is `serve`.
    if subprocess.call([*pip, "--editable", target], cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install the project; its own message is above.")
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install(".[dev]")
        pytest = [str(PYTHON), "-m", "pytest", "-q", "-n", "auto"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=ROOT)
    install(".[plots]" if arguments[:1] == ["simulate"] else ".")
    return subprocess.call([str(PYTHON), "-m", "mcp_npc_tasks", *arguments])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before pip can check)
        sys.exit("mcp-npc-tasks needs Python 3.11 or later.")
    sys.exit(main(sys.argv[1:]))
