"""Windows' Python, under Wine on Linux: the demo, the export, HTTP and the test suite.

`python -m client_checks.windows ARGUMENTS` gives pytest those arguments in place of the suite.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from client_checks.programs import CACHE, ROOT, MissingError, environment, execute, uv

HOME = Path(os.environ.get("CLIENT_CHECKS_WINE") or CACHE / "wine").resolve()
_PYTHON_VERSION = "3.12"
_LINKER = "x86_64-w64-mingw32-ld"
# Wine 8 lacks a function that wheels written in Rust import, so a library forwards it.
_FORWARDER = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def check(pytest_arguments=()):
    python, variables = ([sys.executable], environment()) if os.name == "nt" else _under_wine()

    def on_windows(*arguments):
        streams = {"input": None, "stdin": subprocess.DEVNULL}
        done = execute(*python, *arguments, env=variables, timeout=None, check=False, **streams)
        assert not done.returncode, f"{arguments} failed:\n{done.stdout}\n{done.stderr}"
        return done.stdout.strip().splitlines()

    yield from on_windows("-m", "client_checks.on_windows")
    summary = on_windows("-m", "pytest", "-q", *(pytest_arguments or ["-n", "auto"]))[-1]
    yield f"pytest {' '.join(pytest_arguments)}: {summary}"


def _under_wine() -> tuple[list[str], dict[str, str]]:
    """The command and the variables that run Windows' Python. Installs what is not there yet."""
    if missing := [name for name in ("wine", "micromamba", _LINKER) if not shutil.which(name)]:
        raise MissingError(
            f"Needs {', '.join(missing)}. On Debian: `apt install wine wine64 "
            "binutils-mingw-w64-x86-64`; micromamba comes from mamba.readthedocs.io."
        )
    home, packages = HOME / "python", HOME / "python/Lib/site-packages"
    variables = environment(
        WINEPREFIX=HOME / "prefix",
        WINEPATH=f"Z:{home};Z:{home / 'Library/bin'}".replace("/", "\\"),
        WINEDEBUG="-all",
        # numpy needs the C runtime that comes with Python; Wine 8's own lacks a function.
        WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b",
        LANG="C.UTF-8",
        PYTHONPATH="",
    )
    if not (home / "python.exe").exists():
        source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
        execute("micromamba", "create", "-y", "-p", home, *source, f"python={_PYTHON_VERSION}")
    (home / "DLLs/_wmi.pyd").unlink(missing_ok=True)  # it does not work under Wine 8
    target = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", _PYTHON_VERSION]
    wanted = ["--requirements", "pyproject.toml", "--extra", "dev"]
    execute(uv(), "pip", "install", *target, "--target", packages, *wanted)
    (packages / "checkout.pth").write_text(f"Z:{ROOT}\n", encoding="utf-8")
    # Wine 8 lacks CopyFile2, and shutil copies by other means where Python does not offer it.
    (packages / "wine.pth").write_text("import _winapi; vars(_winapi).pop('CopyFile2', 0)", "utf-8")
    if not (library := HOME / "prefix/drive_c/windows/system32/bcryptprimitives.dll").exists():
        execute("wineboot", "--init", env=variables)
    if not library.exists():  # a later Wine brings its own
        (HOME / "forwarder.def").write_text(_FORWARDER, encoding="utf-8")
        execute(_LINKER, "-shared", "-e", "0", HOME / "forwarder.def", "-o", library)
    return ["wine", str(home / "python.exe")], variables


if __name__ == "__main__":
    for finding in check(sys.argv[1:]):
        print(finding, flush=True)
