"""Every system and Python that the README claims installs from wheels, with no compiler."""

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


def check():
    failed = []
    for system, python in product(SYSTEMS, PYTHONS):
        target = ["--python-platform", system, "--python-version", python]
        command = [uv(), "pip", "compile", "--quiet", "--no-header", "--no-annotate", *target]
        command.append("--no-python-downloads")
        # pip takes the newest release even where it has no wheel, so the two must agree.
        newest = execute(*command, "pyproject.toml").stdout.split()
        wheels = execute(*command, "--only-binary=:all:", "pyproject.toml", check=False)
        if lacking := sorted({*newest} - {*wheels.stdout.split()}):
            failed.append(f"{system}, Python {python}: {wheels.stderr or ', '.join(lacking)}")
    assert not failed, "No wheel on:\n" + "\n".join(failed)
    yield f"{len(SYSTEMS)} systems and Python {PYTHONS[0]} to {PYTHONS[-1]} need no compiler"
