"""Every system and Python that we claim installs from wheels, with no compiler."""

from itertools import product

from client_checks.programs import execute, uv

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
SYSTEMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
)
_NOT_CLAIMED = {("aarch64-pc-windows-msvc", "3.15")}  # python-calamine has no wheel


def check():
    claimed = sorted({*product(SYSTEMS, PYTHONS)} - _NOT_CLAIMED)
    failed = []
    for system, python in claimed:
        target = ["--python-platform", system, "--python-version", python]
        command = [uv(), "pip", "compile", "--quiet", "--no-header", "--no-annotate", *target]
        command.append("--no-python-downloads")
        # pip takes the newest release even where it has no wheel, so the two must agree.
        newest = execute(*command, "pyproject.toml").stdout.split()
        wheels = execute(*command, "--only-binary=:all:", "pyproject.toml", check=False)
        if lacking := sorted({*newest} - {*wheels.stdout.split()}):
            failed.append(f"{system}, Python {python}: {wheels.stderr or ', '.join(lacking)}")
    assert not failed, "No wheel on:\n" + "\n".join(failed)
    yield f"{len(claimed)} pairs of a system and a Python need no compiler"
