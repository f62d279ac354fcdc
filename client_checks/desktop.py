"""The Claude Desktop bundle: built, validated, unpacked elsewhere and launched its own way."""

import asyncio
import json
import shutil
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

from client_checks import programs
from client_checks.programs import ROOT, environment, execute, scratch
from tests.support import Game

_PACKAGE = "@anthropic-ai/mcpb"
# The package's own substitution of settings into the launch command.
_LAUNCH_COMMAND = """
const { getMcpConfigForManifest } = await import(process.argv[1]);
const options = { ...JSON.parse(process.argv[2]), systemDirs: {}, pathSeparator: "/" };
console.log(JSON.stringify(await getMcpConfigForManifest(options)));
"""


def check():
    mcpb = programs.npm_program(_PACKAGE, "mcpb")
    with scratch() as folder:
        built = Path(execute(sys.executable, "-m", "bundle", "--to", folder).stdout.strip())
        unpacked = folder / "Claude Extensions" / "扩展"
        execute(*mcpb, "unpack", built, unpacked)
        execute(*mcpb, "validate", unpacked / "manifest.json")
        size = built.stat().st_size // 1024
        yield f"mcpb {programs.NPM_VERSIONS[_PACKAGE]} validates {built.name} ({size} KB)"
        world = shutil.copytree(ROOT / "examples/worlds/qingshi", folder / "my world 青石")
        blank = {"world": "", "player": "", "language": ""}
        chosen = {"world": str(world), "player": "小明", "language": "English"}
        for label, settings, npc, casting, player in (
            ("never opened", {}, "Captain Marrow", "You play", "player"),
            ("left empty", blank, "Captain Marrow", "You play", "player"),
            ("with a world", {"world": str(world)}, "赵镖头", "你扮演", "player"),
            ("all filled in", chosen, "赵镖头", "You play", "小明"),
        ):
            launch = _launch(unpacked, settings, folder / f"{label}.sqlite")
            asyncio.run(_serves(launch, npc, casting, player))
            yield f"settings {label}: serves its tools and prompts"
    yield execute(programs.uv(), "--version").stdout.strip()


def _launch(unpacked: Path, settings: dict, database: Path) -> StdioServerParameters:
    manifest = json.loads((unpacked / "manifest.json").read_text(encoding="utf-8"))
    options = {"manifest": manifest, "extensionPath": str(unpacked), "userConfig": settings}
    module = (programs.npm_package(_PACKAGE) / "dist/shared/config.js").as_uri()
    script = ["--input-type=module", "--eval", _LAUNCH_COMMAND, module, json.dumps(options)]
    config = json.loads(execute(programs.node(), *script).stdout)
    assert config["command"] == "uv"
    variables = environment(NPC_TASKS_DB=database, **config["env"])
    for leak in ("PYTHONPATH", "VIRTUAL_ENV"):
        variables.pop(leak, None)
    return StdioServerParameters(
        command=programs.uv(), args=config["args"], env=variables, cwd=database.parent
    )


async def _serves(launch: StdioServerParameters, npc: str, casting: str, player: str) -> None:
    async with Client(launch, mode="legacy") as client:
        prompts = (await client.list_prompts()).prompts
        assert {"task-publishing", "task-bargaining"} <= {prompt.name for prompt in prompts}
        for prompt in prompts:
            [message] = (await client.get_prompt(prompt.name, {"npc": npc})).messages
            assert casting in message.content.text, prompt.name
        for resource in (await client.list_resources()).resources:
            assert (await client.read_resource(resource.uri)).contents[0].text
        game = Game(client)
        await game.ok("talk_to_npc", npc=npc)
        changed = await game.ok("adjust_affinity", delta=1, reason="Said hello.")
        by_name = await game.acting(player=player).ok("talk_to_npc", npc=npc)
        assert by_name["affinity"] == changed["affinity"], f"{player} is not the one playing."
