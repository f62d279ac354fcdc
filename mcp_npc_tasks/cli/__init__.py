"""The command line. Each module of `commands` is one command, imported only when it is needed."""

import gc
import io
import os
import pkgutil
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer
from pydantic import BaseModel

from mcp_npc_tasks.cli import commands
from mcp_npc_tasks.errors import UserError, is_closed_pipe
from mcp_npc_tasks.version import __version__

COMMANDS = sorted(module.name for module in pkgutil.iter_modules(commands.__path__))
# Gives every option its variable: --world is NPC_TASKS_WORLD.
VARIABLES = {"auto_envvar_prefix": "NPC_TASKS"}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Quests for NPCs, over MCP: the model proposes, the server decides."""


def build_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    """A module's `command` is a function, or a dict of functions by subcommand."""
    app = typer.Typer(
        callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    for name in names:
        module = import_module(f"{commands.__name__}.{name}")
        if isinstance(module.command, dict):
            group = typer.Typer(help=module.__doc__, no_args_is_help=True)
            for subcommand, function in module.command.items():
                group.command(subcommand, context_settings=VARIABLES)(function)
            app.add_typer(group, name=name)
        else:
            app.command(name, context_settings=VARIABLES)(module.command)
    return app


def main() -> None:
    # Windows pipes default to the code page, which garbles Chinese.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    named = [word for word in sys.argv[1:2] if word in COMMANDS]
    # The MCP SDK declares hundreds of models and uses few; building all takes a fifth of the start.
    BaseModel.model_config["defer_build"] = True
    # Imports make many objects and no garbage; collecting among them takes a sixth of the start.
    gc.disable()
    app = build_app(named or COMMANDS)
    gc.freeze()
    gc.enable()
    try:
        app(prog_name="mcp-npc-tasks")
    except BaseException as raised:
        error = raised
        while isinstance(error, BaseExceptionGroup):  # a task group wraps whatever ends it
            error = error.exceptions[0]
        if isinstance(error, SystemExit):
            sys.exit(error.code)
        if isinstance(error, KeyboardInterrupt):
            sys.exit(130)
        if isinstance(error, UserError):
            print(error, file=sys.stderr)
        elif is_closed_pipe(error):
            # Or Python would try the pipe again on its way out, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            raise
        sys.exit(1)
