"""Runs every section, or those named. A section is a module of this package with a `main()`."""

import argparse
import compileall
import os
import pkgutil
import platform
from importlib import import_module
from importlib.metadata import version

import benchmarks
from benchmarks.harness import QUICK_VARIABLE, ROOT


def run() -> None:
    names = (m.name for m in pkgutil.iter_modules(benchmarks.__path__) if m.name != "__main__")
    modules = {name: import_module(f"benchmarks.{name}") for name in names}
    sections = {name: module.main for name, module in modules.items() if hasattr(module, "main")}
    parser = argparse.ArgumentParser("python -m benchmarks", description=benchmarks.__doc__)
    parser.add_argument("section", nargs="*", help=f"Out of: {', '.join(sections)}. Default: all.")
    parser.add_argument("--quick", action="store_true", help="Only show that everything runs.")
    asked = parser.parse_args()
    if unknown := [name for name in asked.section if name not in sections]:
        parser.error(f"There is no section {unknown[0]!r}. Choose from: {', '.join(sections)}.")
    if asked.quick:
        os.environ[QUICK_VARIABLE] = "1"
        print("A quick run: too few calls and too little data for the figures to mean anything.")
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, mcp {version('mcp')}"
    )
    # As pip does on install. The baseline's libraries are compiled already.
    compileall.compile_dir(ROOT / "mcp_npc_tasks", quiet=1)
    for name in asked.section or sections:
        print(f"\n== {name} ==", flush=True)
        sections[name]()


if __name__ == "__main__":
    run()
