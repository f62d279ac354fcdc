"""Starting a world of one's own."""

from pathlib import Path
from typing import Annotated

import typer

from mcp_npc_tasks.readers.pack.starter import write_starter


def command(
    path: Annotated[Path, typer.Argument(help="The folder to write. It is made if need be.")],
) -> None:
    """Write a small world that plays at once. Overwrites nothing."""
    folder = path.expanduser()
    names = write_starter(folder)
    print(f"Wrote {', '.join(names)} in {folder}. Edit them, then:")
    print(f'  mcp-npc-tasks check "{folder}"')
    print(f'  mcp-npc-tasks play --world "{folder}"')
    print(f'  mcp-npc-tasks serve --world "{folder}"')
