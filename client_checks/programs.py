"""Finding, installing and running the programs that the checks need."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
CACHE = HERE / ".cache"
NPM_VERSIONS = {
    "@anthropic-ai/mcpb": "2.1.2",
    "@modelcontextprotocol/client": "2.3.1",
    "@modelcontextprotocol/conformance": "0.1.16",
    "@modelcontextprotocol/ext-apps": "2.2.0",
    "@modelcontextprotocol/inspector": "2.12.0",
    "esbuild": "0.28.2",
    "playwright-core": "1.66.1",
}
_OLDEST_NODE = (22, 19)


class MissingError(Exception):
    """A program is not here. The text says how to get it."""


def environment(**more: object) -> dict[str, str]:
    """Without the user's own settings, so that no check touches a real game or key."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("NPC_TASKS_", "OPENAI_"))}
    return kept | {key: str(value) for key, value in more.items()}


def execute(*command: object, check: bool = True, **options) -> subprocess.CompletedProcess[str]:
    options = {"cwd": ROOT, "timeout": 900, "input": "", "env": environment()} | options
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", **options)
    assert not (check and done.returncode), f"{words}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@cache
def node() -> str:
    found = shutil.which(os.environ.get("CLIENT_CHECKS_NODE") or "node")
    version = execute(found, "--version").stdout if found else ""
    if tuple(map(int, re.findall(r"\d+", version))) < _OLDEST_NODE:
        raise MissingError(
            f"Needs Node 22.19 or later, and found {version.strip() or 'none'}. Get it from "
            "nodejs.org, or with `micromamba create -p DIR -c conda-forge 'nodejs>=22.19'`. "
            "Put it on PATH, or name the program in CLIENT_CHECKS_NODE."
        )
    return found


def chromium() -> str:
    chosen = os.environ.get("CLIENT_CHECKS_CHROMIUM")
    for name in [chosen] if chosen else ["chromium", "chromium-browser", "google-chrome", "chrome"]:
        if found := shutil.which(name):
            return found
    raise MissingError(
        "Needs Chromium or Chrome (on Debian: `apt install chromium`). "
        "Put it on PATH, or name the program in CLIENT_CHECKS_CHROMIUM."
    )


@cache
def npm_package(name: str) -> Path:
    version = NPM_VERSIONS[name]
    prefix = CACHE / f"{name.rpartition('/')[2]}-{version}"
    if not (stamp := prefix / "installed").exists():
        path = os.pathsep.join([str(Path(node()).parent), os.environ.get("PATH", "")])
        if not (npm := shutil.which("npm", path=path)):
            raise MissingError("Needs npm, which comes with Node, beside node or on PATH.")
        prefix.mkdir(parents=True, exist_ok=True)
        flags = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
        wanted = f"{name}@{version}"
        execute(npm, "install", *flags, "--prefix", prefix, wanted, env=environment(PATH=path))
        stamp.touch()
    return prefix / "node_modules" / name


def npm_program(package: str, program: str) -> list[str]:
    folder = npm_package(package)
    programs = json.loads((folder / "package.json").read_text(encoding="utf-8"))["bin"]
    return [node(), str(folder / (programs if isinstance(programs, str) else programs[program]))]


@cache
def uv() -> str:
    folder = CACHE / "uv"
    if not (shutil.which("uv") or folder.exists()):
        execute(sys.executable, "-m", "pip", "install", "--target", folder, "uv")
    if found := shutil.which("uv") or shutil.which("uv", path=folder / "bin"):
        return found
    raise MissingError("Needs uv on PATH: `pip install uv`.")
