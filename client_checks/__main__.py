"""Check the server against real clients. Needs Node 22.19 or later, Chromium and a network."""

import argparse
import subprocess
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

import run
from client_checks.programs import MissingError

CHECKS = {
    "conformance": "conformance:check",
    "inspector-cli": "inspector:check_cli",
    "inspector-page": "inspector:check_page",
    "sign-in": "sign_in:check",
    "card": "card:check",
    "dashboard": "dashboard:check",
    "play": "play:check",
    "openai-agents": "frameworks:check_openai_agents",
    "langgraph": "frameworks:check_langgraph",
    "bundle": "desktop:check",
    "registry": "registry:check",
    "wheels": "wheels:check",
    "standalone": "standalone:check",
    "windows": "windows:check",
    "luanti": "luanti:check",
    "godot": "godot:check",
}


def passes(name: str) -> bool:
    module, function = CHECKS[name].split(":")
    print(f"{name} ...", flush=True)
    started, passed = time.monotonic(), False
    try:
        for finding in getattr(import_module(f"client_checks.{module}"), function)():
            print(f"  {finding}", flush=True)
        passed = True
    except MissingError as error:
        print(f"  {error}")
    except Exception:
        traceback.print_exc(file=sys.stdout)
    print(f"{name} {'passed' if passed else 'FAILED'} in {time.monotonic() - started:.0f} s")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m client_checks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"out of: {', '.join(CHECKS)}")
    names = parser.parse_args().names or list(CHECKS)
    if unknown := [name for name in names if name not in CHECKS]:
        parser.error(f"there is no check {unknown[0]!r}; choose from: {', '.join(CHECKS)}")
    run.install(".[dev]")
    run.install(".")  # now, because a client would not wait for `run.py serve` to do it
    if Path(sys.prefix).resolve() != run.VENV.resolve():
        return subprocess.call([run.PYTHON, "-m", "client_checks", *names], cwd=run.ROOT)
    if failed := [name for name in names if not passes(name)]:
        print(f"Failed: {', '.join(failed)}")
    return 1 if failed else 0


sys.exit(main())
