"""The standalone server: built, moved, and run with no Python on the path.

`python -m client_checks.standalone FOLDER` checks one that is built already.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import psutil

from client_checks.programs import environment, execute, scratch

_KILLS = 10
_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}}
_HELLO["clientInfo"] = {"name": "game", "version": "1"}
# A game that starts a server, whose input stays open since it is the game's own.
_GAME = """
import os, subprocess, sys
os.environ["NPC_TASKS_GAME_PID"] = str(os.getpid())
server = subprocess.Popen(sys.argv[1:])
print(server.pid)
server.wait()
"""


def check(built=None):
    with scratch() as folder:
        built = built or _build(folder)
        size = Path(shutil.make_archive(folder / "server", "zip", built)).stat().st_size / 1e6
        assert size <= 60, size
        yield f"{size:.1f} MB zipped"
        program = shutil.copytree(built, folder / "my game 游戏") / "mcp-npc-tasks"
        variables = environment(PATH="", PYTHONPATH="", NPC_TASKS_DB=folder / "game.sqlite")
        place = {"cwd": folder, "env": variables}
        yield from _start(program, place)
        yield from _commands(program, place)
        yield from _kills(program, place)


def _build(folder):
    done = execute(sys.executable, "-m", "bundle.standalone", "--to", folder, timeout=None)
    return done.stdout.splitlines()[-1]


def _ask(server, method, params):
    request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
    print(json.dumps(request), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())["result"]


def _seconds_to_answer(command, place):
    """On the clock, and of the processor, which a busy machine changes less."""
    started, streams = time.monotonic(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **streams, **place) as server:
        _ask(server, "initialize", _HELLO)
        took = time.monotonic() - started, sum(psutil.Process(server.pid).cpu_times()[:2])
        talk = {"name": "talk_to_npc", "arguments": {"npc": "Pip"}}
        assert not _ask(server, "tools/call", talk).get("isError")
    assert server.returncode == 0
    return took


def _start(program, place):
    for when in ("first", "second", "third"):
        clock, processor = _seconds_to_answer([program, "serve"], place)
        yield f"the {when} start is ready in {clock:.2f} s, with {processor:.2f} s of processor"


@contextmanager
def _listening(command, place):
    """Yields the address that the program announces."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, "--port", "0"], encoding="utf-8", **streams, **place) as child:
        try:
            words = (word for line in child.stdout for word in line.split())
            yield next(word for word in words if word.startswith("http://127.0.0.1"))
        finally:
            child.terminate()


def _commands(program, place):
    def run(words):
        return execute(program, *words.split(), **place).stdout

    run("init mine")
    book = openpyxl.Workbook()
    for row in (["name", "price"], ["鐵劍", 5]):
        book.active.append(row)
    (place["cwd"] / "book").mkdir()
    book.save(place["cwd"] / "book/items.xlsx")
    for words in (
        *("--help", "check mine", "check book", "demo --world book --lang zh", "demo --full"),
        *("player save slot.json", "player load slot.json", "verify"),
        *("backup", "eval --help", "export --help"),
    ):
        run(words)
    [entry] = json.loads(run("config cursor"))["mcpServers"].values()
    _seconds_to_answer([entry["command"], *entry["args"]], place)
    for words in ("dashboard", "play --no-browser", "serve --transport http --workers 2"):
        with _listening([program, *words.split()], place) as address:
            urllib.request.urlopen(address.replace("/mcp", "/readyz"), timeout=60).close()
    assert run("token create --player ann")
    yield "its commands work, a workbook and workers included"


def _kills(program, place):
    dice, slowest = random.Random(1), 0.0
    for number in range(_KILLS):
        flags = ["--transport", "http", "--port", "0"] * (number % 2)
        command = [sys._base_executable, "-uc", _GAME, program, "serve", *flags]
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        variables = place["env"] | {"PATH": os.environ["PATH"]}
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, env=variables, **streams) as game:
            server = psutil.Process(int(game.stdout.readline()))
            time.sleep(dice.uniform(0, 4))
            assert _is_alive(server)
            game.kill()
            killed = time.monotonic()
            while _is_alive(server):
                if time.monotonic() > killed + 20:
                    server.kill()
                    raise AssertionError("a server outlived its game")
                time.sleep(0.05)
            slowest = max(slowest, time.monotonic() - killed)
    yield f"{_KILLS} games killed at random moments: each server ended within {slowest:.1f} s"


def _is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


if __name__ == "__main__":
    for finding in check(*sys.argv[1:]):
        print(finding, flush=True)
