"""The dashboard in Chromium: a crowded game as it runs, markup in every text, and its picture."""

import json
import shutil

import anyio

from client_checks import programs
from client_checks.programs import CACHE, HERE, execute, scratch
from mcp_npc_tasks import open_engine
from mcp_npc_tasks.engine.scripting import dialogue, handshake, new_rewards
from mcp_npc_tasks.world.load import load_world
from tests.dashboard import crowd, markup
from tests.dashboard.markup import SEALED, SHOWN, dashboard, marked
from tests.postgres import temporary_cluster
from tests.support import http_server, lines, play

_TOOLSETS = ("quests", "board", "table", "host")


async def _play(db, folder, story):
    world = load_world(folder)
    async with play(db, world, toolsets=_TOOLSETS, seed=1) as game, crowd.logged(game) as logged:
        await story(logged)


async def _play_written(db, folder):
    """Two players join the bandits, in a game that keeps its own journal, and a third only asks."""
    async with open_engine(load_world(folder), db) as engine:
        for name in ("Émile", "bo", "cy"):
            reeve = engine.session(name, "Reeve", "host")
            draft = await _ok(reeve, "draft_agent_task", quest="bandit")
            if name != "cy":
                quest = await _ok(reeve, "confirm_agent_task", draft_id=draft["draft_id"])
                ended = [{"task_id": quest["task_id"], "ending": "joined"}]
                await _ok(reeve, "report_progress", event_id="1", ended=ended)


def check():
    job = {"browser": programs.chromium(), "pictures": str(CACHE / "screenshots")}
    job["playwright"] = str(programs.npm_package("playwright-core"))
    job |= {"shown": [marked(name) for name in SHOWN], "pages": markup.pages(), "sealed": SEALED}
    with scratch() as folder, temporary_cluster() as cluster:
        db = {name: str(folder / f"{name}.sqlite") for name in ("crowd", "copy", "other", "marked")}
        harrow, odd = crowd.write_world(folder / "harrow"), markup.write_world(folder / "marked")
        anyio.run(_play, db["crowd"], harrow, crowd.play_crowd)
        anyio.run(_play, db["other"], harrow, crowd.play_board)
        anyio.run(_play, db["marked"], odd, markup.play_with_markup)
        anyio.run(_play_lowwater, lowwater := str(folder / "lowwater.sqlite"))
        shapes = shutil.copytree(programs.ROOT / "tests/written/shapes", folder / "shapes")
        manifest = (shapes / "world.toml").read_text(encoding="utf-8")
        (shapes / "world.toml").write_text(f'journal = "game"\n{manifest}', encoding="utf-8")
        cluster.start()
        anyio.run(_play_written, postgres := cluster.new_schema(), shapes)
        shutil.copyfile(db["crowd"], db["copy"])
        with (
            http_server(db["crowd"], "--world", harrow) as server,
            dashboard("--db", db["crowd"], "--world", harrow) as english,
            dashboard("--db", db["copy"], "--world", harrow, "--lang", "zh") as chinese,
            dashboard("--db", db["marked"], "--world", odd) as with_markup,
            dashboard("--db", lowwater) as pictured,
            dashboard("--db", postgres, "--world", shapes) as written,
        ):
            job |= {"server": server, "english": english, "chinese": chinese, "db": db}
            job |= {"marked": with_markup, "pictured": pictured, "written": written}
            driven = execute(programs.node(), HERE / "dashboard_page.mjs", input=json.dumps(job))
    yield from driven.stdout.splitlines()
    yield f"screenshots are in {job['pictures']}"


async def _play_lowwater(db):
    """The game in the README's picture."""
    async with open_engine(db=db, seed=3) as engine:
        mira, wen, tomas = (
            engine.session(*pair, "host")
            for pair in (("Mira", "Captain Marrow"), ("Wen", "Odo Finch"), ("Tomas", "Pip"))
        )
        crabs = {"action": "defeat", "target": "Giant Crab", "count": 6}
        gulls = {"action": "defeat", "target": "Pier Gull", "count": 5}
        end = {"action": "visit", "target": "Pier's End"}
        loft = {"action": "search", "target": "Net Loft"}

        told = "A sea chart blew off the counter and up into the nets."
        chart = {"name": "Old sea chart", "found_at": "Net Loft"}
        lost = await _publish(wen, "The runaway chart", told, steps=[loft], quest_object=chart)
        await _ok(wen, "abandon_task", task_id=lost)
        told = "The crabs have reached the watch-house steps."
        first = await _publish(mira, "Crabs at the door", told, steps=[crabs])
        await _ok(mira, "report_progress", event_id="1", did=[crabs], game_minutes=600)
        await _ok(mira, "turn_in_task", task_id=first)
        await _publish(tomas, "Is the sea back?", "Pip wants the tide gauge read.", steps=[end])
        await _ok(tomas, "report_progress", event_id="1", did=[end])
        check = {"player": "Tomas", "attribute": "dex", "reason": "Cross the rotten planks"}
        await _ok(tomas, "dice_checks", checks=[check])
        told = "Something drove the crabs inland. Get past the gulls and look."
        more = {"in_order": True, "deadline_minutes": 480, "follows": first}
        await _publish(mira, "What the crabs ran from", told, steps=[gulls, end], **more)
        await _ok(
            mira, "report_progress", event_id="2", did=[gulls | {"count": 3}], game_minutes=690
        )
        await wen.call("draft_agent_task", task_type="greet", title="Hi", rewards=lines(Pearls=3))
        await tomas.call("turn_in_task", task_id=first)


async def _publish(session, title, description, **terms):
    """Overshoots the budget, takes the server's suggestion, raises it, and shakes hands."""
    await _ok(session, "prepare_task_context", task_type="story")
    greedy = {"task_type": "story", "title": title, "rewards": lines(gold=90_000)} | terms
    refusal = await session.call("draft_agent_task", **greedy)
    draft = await _ok(session, "draft_agent_task", **refusal["suggestion"])
    most = lines(gold=draft["bargain_ceiling"])
    draft = await _ok(session, "update_task_draft", **new_rewards(draft, most))
    giver = draft["terms"]["get_npc"]
    begin = dialogue((giver, description), ("$PC", "Leave it to me."))
    words = handshake(draft, description=description, get_dialogue=begin)
    return (await _ok(session, "confirm_agent_task", **words))["task_id"]


async def _ok(session, tool, **arguments):
    reply = await session.call(tool, **arguments)
    assert "message" not in reply, reply
    return reply
