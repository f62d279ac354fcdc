"""The command line. It exits with 1 if a run finds anything wrong."""

import argparse
import os
import sys
import time
from importlib import import_module

import stress


def main() -> None:
    parser = argparse.ArgumentParser("python -m stress", description=stress.__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    faults = commands.add_parser("faults", help="Kill workers and fail storage under load.")
    faults.add_argument("--db", choices=["sqlite", "postgres"], default="sqlite")
    faults.add_argument("--kills", type=int, default=200)
    faults.add_argument("--sabotage", action="store_true", help="Break commits; the run must fail.")
    calls = commands.add_parser("calls", help="Send mutated calls to every tool.")
    calls.add_argument("--count", type=int, default=100_000)
    worlds = commands.add_parser("worlds", help="Load damaged world files.")
    worlds.add_argument("--count", type=int, default=1000)
    for command in (calls, worlds):
        command.add_argument("--jobs", type=int, default=os.cpu_count(), help="Processes to use.")
    for command in (faults, calls, worlds):
        command.add_argument("--seed", type=int, default=1)
    options = vars(parser.parse_args())
    began = time.monotonic()
    findings = import_module(f"stress.{options.pop('command')}.runner").run(**options)
    print(f"{findings}\nSeconds: {time.monotonic() - began:.0f}")
    sys.exit(1 if findings.failures else 0)


if __name__ == "__main__":
    main()
