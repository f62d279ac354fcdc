"""The entry that makes an MCP client start this server."""

import json
import re
import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from mcp_npc_tasks.cli.options import (
    ChapterOption,
    DbOption,
    LangOption,
    LevelOption,
    NpcOption,
    SyncGameOption,
    WorldOption,
)
from mcp_npc_tasks.engine.assembly import check_options
from mcp_npc_tasks.engine.identity import named_caller
from mcp_npc_tasks.readers.ruleset.reader import without_table
from mcp_npc_tasks.store.connect import sqlite_path
from mcp_npc_tasks.world.load import load_world

_NAME = "npc-tasks"  # short, because some clients limit server and tool name together


class Client(StrEnum):
    CLAUDE_DESKTOP = "claude-desktop"
    CLAUDE_CODE = "claude-code"
    CURSOR = "cursor"
    VSCODE = "vscode"
    CODEX = "codex"
    INSPECTOR = "inspector"


@dataclass(frozen=True)
class Format:
    where: str
    servers_key: str = "mcpServers"
    names_transport: bool = True


_FORMATS = {
    Client.CLAUDE_DESKTOP: Format(
        "Merge this into claude_desktop_config.json, then quit Claude Desktop and start it again.\n"
        "Settings > Developer > Edit Config opens the file. It is usually in\n"
        "  macOS:   ~/Library/Application Support/Claude\n"
        "  Windows: %APPDATA%\\Claude\n"
        "  Windows, MSIX build: %LOCALAPPDATA%\\Packages\\Claude_*\\LocalCache\\Roaming\\Claude\\\n"
        "If that last folder exists, its file is the one that Claude Desktop reads.",
        names_transport=False,
    ),
    Client.CLAUDE_CODE: Format(
        "Merge this into .mcp.json in your project's folder, then start Claude Code there."
    ),
    Client.CURSOR: Format(
        "Merge this into .cursor/mcp.json, in your project's folder or, for every project, "
        "in your home folder."
    ),
    Client.VSCODE: Format("Merge this into .vscode/mcp.json in your workspace.", "servers"),
    Client.CODEX: Format("Add this to .codex/config.toml in your home folder.", "mcp_servers"),
    Client.INSPECTOR: Format(
        "Save this as inspector.json, then run:\n"
        f"  npx @modelcontextprotocol/inspector --config inspector.json --server {_NAME}"
    ),
}


def command(
    client: Annotated[Client, typer.Argument(case_sensitive=False, help="Whose format to print.")],
    world: WorldOption = None,
    db: DbOption = None,
    player: Annotated[str | None, typer.Option(help="Who is playing. Default: player.")] = None,
    npc: NpcOption = None,
    lang: LangOption = None,
    chapter: ChapterOption = 1,
    level: LevelOption = 1,
    sync_game: SyncGameOption = False,
) -> None:
    """Print the entry that makes an MCP client start this server."""
    # A mistake is easier to read here than in a client's log.
    loaded = load_world(world, lang)
    named_caller(loaded, "player" if player is None else player, npc, "player")
    check_options(loaded, chapter, level, sync_game)
    options = {
        "world": world and _absolute(world),
        "db": db and _database(db),
        "player": player,
        "npc": npc,
        "lang": lang,
        "chapter": chapter > 1 and chapter,
        "level": level > 1 and level,
    }
    server = _server(
        client, {name: str(value) for name, value in options.items() if value}, sync_game
    )
    print(_entry(client, server), flush=True)
    print(f"\n{_FORMATS[client].where}", file=sys.stderr)
    if note := without_table(loaded):
        print(f"\n{note}", file=sys.stderr)
    if loaded.format == "cfn" and not sync_game:
        print(
            "\nNo quest reaches the game until you run `export`, or add --sync-game.",
            file=sys.stderr,
        )


def _absolute(path: Path) -> str:
    """Links are kept: a virtual environment's python is one. Windows takes forward slashes too."""
    return path.expanduser().absolute().as_posix()


def _database(location: str) -> str:
    is_server = "://" in location and not location.startswith("sqlite:")
    return location if is_server else _absolute(sqlite_path(location))


def _server(client: Client, options: dict[str, str], sync_game: bool) -> dict[str, object]:
    python = _absolute(Path(sys.executable))
    # -P keeps the files of whatever folder the client starts in from shadowing a module.
    serve = ["-P", "-m", "mcp_npc_tasks", "serve", *(["--sync-game"] if sync_game else [])]
    if client is Client.INSPECTOR:
        # Its page joins the arguments and splits them again, which breaks any that has a space.
        env = {f"NPC_TASKS_{name.upper()}": value for name, value in options.items()}
        return {"command": python, "args": serve, "env": env}
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    return {"command": python, "args": serve + flags}


def _entry(client: Client, server: dict[str, object]) -> str:
    """The entry in ASCII, so that no console or editor can garble a Chinese path."""
    form = _FORMATS[client]
    if client is Client.CODEX:
        lines = [f"{key} = {_toml(value)}" for key, value in server.items()]
        return "\n".join([f"[{form.servers_key}.{_NAME}]", *lines])
    transport = {"type": "stdio"} if form.names_transport else {}
    return json.dumps({form.servers_key: {_NAME: {**transport, **server}}}, indent=2)


def _toml(value: object) -> str:
    """TOML reads JSON's strings and arrays, except for its surrogate pairs."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[^ -~]", lambda found: f"\\U{ord(found[0]):08X}", text)
