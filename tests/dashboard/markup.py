"""A world and a game with markup in every text, and the dashboard as a process."""

import csv
import json
import re
import subprocess
from contextlib import contextmanager
from urllib.parse import urlencode

from tests.support import COMMAND, ROOT, handshake, lines, stage

# Each must be on the page, as the text that it is.
SHOWN = [
    *("world", "gold", "xp", "type", "level", "item", "stage", "npc", "ann", "bo", "title"),
    *("about", "line", "stray", "no-item", "no-draft", "job", "brief", "guild", "why", "table"),
    "note",
]
SEALED = "my sealed entry"


def marked(name):
    """Short enough for a title. It leaves either kind of quoted attribute, and opens a script."""
    return f"{name}'\"><script>alert(1)</script>"


def pages():
    """Between them they show every text."""
    lists = [
        "negotiations",
        "refusals",
        "players",
        "rolls",
        "board",
        "quests/1",
        "board/1",
        "board/2",
    ]
    bo = marked("bo")
    return ["", *lists, f"player?{urlencode({'player': bo})}", f"search?{urlencode({'q': bo})}"]


def write_world(folder):
    def toml(name):
        return json.dumps(marked(name))

    folder.mkdir()
    files = {
        "world.toml": f"""
            id = "marked"
            name = {json.dumps("</title><img src=x onerror=alert(1)>" + marked("world"))}
            currencies = {{ gold.name = {toml("gold")}, xp.name = {toml("xp")} }}
            budget = {{ low = 100, high = 300 }}
            names.difficulties.easy = {toml("level")}
            names.task_types.clear_stage = {toml("type")}
        """,
        "guild.toml": f"[[guilds]]\nname = {toml('guild')}\n",
        "table.toml": "player.attributes = {str=9, dex=9, con=9, int=9, wis=9, cha=9}",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    tables = {
        "items": {"name": marked("item"), "price": 10, "kind": "medicine"},
        "npcs": {"name": marked("npc"), "persona": marked("persona")},
        "stages": {"name": marked("stage"), "chapter": 1},
    }
    for name, row in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([row, row.values()])
    return folder


async def play_with_markup(game):
    ann, bo = (game.acting(player=marked(name)) for name in ("ann", "bo"))
    gold = marked("gold")
    offer = {
        "task_type": "clear_stage",
        "title": marked("title"),
        "finish_requirements": stage(marked("stage")),
    }
    for player in ann, bo:
        gained = lines({gold: 500, marked("item"): 2})
        await player.host.ok("report_progress", event_id="1", gained=gained)
        await player.host.ok("seat_player", table=marked("table"))
        await player.ok("talk_to_npc", npc=marked("npc"))
        context = await player.ok(
            "prepare_task_context", task_type="clear_stage", reward_types={"regular": ["gold"]}
        )
        wrong = {"rewards": lines({marked("no-item"): 1}), marked("stray"): 1}
        await player.refused("validation_failed", "draft_agent_task", **offer, **wrong)
        rewards = lines({gold: context["reward_budget"]["final_min"]})
        draft = await player.ok("draft_agent_task", **offer, rewards=rewards)
    await bo.refused("no_pending_draft", "cancel_agent_task", draft_id=marked("no-draft"))
    words = handshake(draft, description=marked("about"))
    words["get_dialogue"][0]["text"] = marked("line")
    await bo.ok("confirm_agent_task", **words)
    await bo.ok("remember", note=marked("note"))

    job = {"title": marked("job"), "brief": marked("brief"), "reward": 100, "deadline": "10d"}
    job["checklist"] = [{"text": marked("check")}]
    for template, action in ("piecework", "claim"), ("contest", "enter"):
        task = (await ann.ok("post_board_task", template=template, **job))["task"]["task_id"]
        await bo.ok("act_on_board_task", task_id=task, action=action)
    await bo.ok("act_on_board_task", task_id=task, action="submit", text=SEALED, answers=[SEALED])
    check = {"player": marked("ann"), "attribute": "str", "reason": marked("why")}
    await ann.ok("dice_checks", checks=[check])


@contextmanager
def dashboard(*flags):
    """Yields its address."""
    command = [*COMMAND, "dashboard", "--port", "0", *map(str, flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", cwd=ROOT) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()
