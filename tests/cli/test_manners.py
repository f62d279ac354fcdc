"""Commands stop quietly when told to, and when nobody reads them any more."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

import run
from tests.support import COMMAND, ROOT

PING = json.dumps({"jsonrpc": "2.0", "id": 1.0, "method": "ping"}).encode() + b"\n"


@contextmanager
def started(*command, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=ROOT, bufsize=0, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def ending(process):
    code = process.wait(timeout=40)
    return code, [line for line in process.stderr if not line.startswith(b"INFO")]


@pytest.mark.skipif(os.name == "nt", reason="a test cannot send Ctrl+C to one process")
def test_ctrl_c_stops_a_stdio_server_through_run_py(tmp_path, sqlite_db):
    # A checkout whose environment is this one.
    shutil.copy(ROOT / "run.py", tmp_path)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (python := tmp_path / ".venv/bin/python").parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n', encoding="utf-8")
    python.chmod(0o755)
    shutil.copy(ROOT / "pyproject.toml", tmp_path / ".venv/installed.")
    # A suite that runs in the background hands down an ignored SIGINT.
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with started(
        sys.executable, tmp_path / "run.py", "serve", "--db", sqlite_db, **heeding
    ) as server:
        server.stdin.write(PING)
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        assert ending(server) == (130, [])


def test_a_stdio_server_stops_when_its_client_reads_no_more(sqlite_db):
    with started(*COMMAND, "serve", "--db", sqlite_db) as server:
        server.stdout.close()
        server.stdin.write(PING)
        assert ending(server) == (0, [])


def test_the_demo_stops_quietly_when_its_reader_does():
    with started(*COMMAND, "demo") as demo:
        demo.stdout.close()
        assert ending(demo) == (1, [])


@pytest.mark.parametrize("works", [True, False])
def test_run_py_makes_the_environment_again_only_if_it_is_broken(tmp_path, monkeypatch, works):
    made, installed = [], []

    def call(command, **options):
        installed.extend(command[-1:] if "install" in command else [])
        return 0 if works or made else 1

    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "PYTHON", ROOT / "run.py")
    monkeypatch.setattr(run.venv, "create", lambda folder, **options: made.append(folder))
    monkeypatch.setattr(run.subprocess, "call", call)
    for target in (".", ".[plots]", "."):
        run.install(target)
    assert (made, installed) == ([] if works else [tmp_path], [".", ".[plots]"])
