"""The Luanti mod, played through the real client across a kill of each side."""

import json
import logging
import math
import re
import shutil
import sqlite3
import time
from contextlib import closing

import anyio

from client_checks.luanti_rig import PLAYER, Rig, program, until
from client_checks.programs import CACHE, execute, scratch
from tests.support import over_http

COIN = "npc_tasks:coin"
PICTURES = CACHE / "screenshots"
MARKUP = r"x]button[0,0;9,9;pwned;Gotcha] \ ;,"


def check():
    logging.getLogger("client").setLevel(logging.ERROR)  # it warns of each call to a host's tool
    yield execute(program("minetestserver", "luantiserver"), "--version").stdout.splitlines()[0]
    with scratch() as folder, closing(Rig(folder)) as rig:
        try:
            yield from _play(rig)
        except Exception:
            shutil.copytree(folder, CACHE / "luanti-failure", dirs_exist_ok=True)
            rig.screenshot(PICTURES / "luanti-failure.png")
            raise


def _play(rig):
    rig.start_screen()
    rig.start_game()
    yield f"the mod wrote a pack of {rig.wrote}"
    lines = f"[Brenna]\nchat = {json.dumps(MARKUP)}\n"
    (rig.world / "npc_tasks/lines.toml").write_text(lines, encoding="utf-8")
    rig.start_quests()
    rig.join()
    rig.lua("probe.build()")

    _talk(rig)
    first = _pay_in(_press(rig, "Have you any work"))
    raised = _pay_in(_press(rig, "Can you pay more"))
    assert raised > first
    _press(rig, "I'll do it")
    _press(rig, "Have you any work")
    _await_hud(rig, " dig ")
    time.sleep(0.5)
    rig.screenshot(PICTURES / "luanti.png")
    _press(rig, "I'll do it")
    yield f"took two quests by mouse, and haggled one from {first} to {raised} coins"

    rig.click("text;")
    rig.input("type", "--delay", 120, "hi]; there")
    rig.input("key", "Return")
    assert re.sub(r"([][\\;,])", r"\\\1", MARKUP) in rig.form()
    rig.screenshot(PICTURES / "luanti-markup.png")
    assert _ask(rig, "converse", npc="Brenna")["history"][-1]["text"] == "hi]; there"
    rig.input("key", "Escape")
    yield "typed words arrive, and formspec markup in the NPC's line stays text"

    digging, gathering = _events(rig, "task_confirmed")
    [step], [goods] = digging["steps"], gathering["finish_submit_items"]
    pay = raised + gathering["rewards"][0]["count"]
    assert digging["rewards"] == [{"item_name": "Coin", "item_id": COIN, "count": raised}]
    rig.lua('probe.fill({"default:pick_diamond", "", ""})')
    _dig(rig, step["target_id"], 1)
    _await_hud(rig, f"1/{step['count']}")
    rig.quests.kill()
    _dig(rig, step["target_id"], step["count"] - 1)
    assert "not answering" in _talk(rig)
    time.sleep(12)
    assert rig.game.output().count("[CurlFetch]") <= 2  # the first failure, and the talk
    item = goods["item_id"]
    rig.lua(f'probe.fill({{"{item} {goods["count"]}", "{item} 2"}})')
    rig.leave()
    rig.start_quests()
    rig.join()
    until(lambda: rig.lua("probe.hud()").count("Return to Brenna") == 2, "both quests to be ready")
    assert sum(deed["count"] for deed in _deeds(rig)) == step["count"]
    yield f"dug {step['count']} {step['target']} across a kill of our server and a disconnect"

    _talk(rig)
    _press(rig, "It's done")
    _await_hud(rig, "Make room")
    assert _holds(rig, item) == (0, goods["count"] + 2)
    _press(rig, "It's done")
    until(lambda: _holds(rig, item) == (pay, 2), "the pay")
    yield f"a full inventory held the pay back, until handing in {goods['item_name']} made room"

    rig.game.kill()
    rig.client.stop()
    assert not _saved_coins(rig), "the kill was meant to lose the payment"
    rig.start_game()
    rig.join()
    until(lambda: _holds(rig, item) == (pay, 2), "the pay, again")
    yield "killed before saving, the game took the goods and paid again"

    rig.leave()
    assert _saved_coins(rig) == [f"{COIN} {pay}"]
    rig.game.kill()
    rig.quests.kill()
    backup = shutil.copytree(rig.database.parent, rig.folder / "backup")
    rig.start_quests()
    rig.start_game()
    rig.join()
    rig.lua("probe.build()")  # the map was never saved
    assert "It's done" not in _talk(rig)  # a talk comes after a reading of the payouts
    assert _holds(rig, item) == (pay, 2) and not rig.lua("probe.hud()")
    assert len(_events(rig, "task_completed")) == 2
    yield f"killed after saving, with our server, it paid nothing more: {pay} coins, once"

    rig.lua(f'probe.fill({{"{COIN} 20", ""}})')
    rig.click("default:torch;")
    until(lambda: _holds(rig, "default:torch") == (12, 1), "the torch")
    yield "coins buy the giver's wares"

    _press(rig, "Have you any work")
    _press(rig, "I'll do it")
    rig.input("key", "Escape", "sleep", 0.5, "key", "t", "sleep", 1)
    rig.input("type", "--delay", 120, "/quests drop quest-3")
    rig.input("key", "Return")
    until(lambda: _events(rig, "task_abandoned"), "the quest to be dropped")
    rig.lua('probe.fill({"default:cobble"})')
    _look(rig, math.pi / 2, 0.6)
    _right_click(rig)
    rig.lua('probe.craft("default:pick_stone")')
    wanted = {("place", "default:cobble"), ("craft", "default:pick_stone")}
    until(lambda: wanted <= {(x["action"], x["target_id"]) for x in _deeds(rig)}, "both deeds")
    yield "a quest can be dropped, and placing and crafting are reported"

    _talk(rig)
    rig.input("key", "Escape")
    rig.quests.kill()
    shutil.rmtree(rig.database.parent)
    backup.rename(rig.database.parent)
    rig.lua('probe.fill({"", ""})')
    rig.start_quests()
    assert "Have you any work" in _talk(rig) and _holds(rig, item) == (0, 0)
    assert "ERROR" not in rig.game.output()
    yield "with our database restored from a backup, the game paid nothing again"


def _talk(rig):
    until(lambda: rig.lua("probe.sees_giver()"), "the giver")
    _look(rig, 0, 0.15)
    _right_click(rig)
    return rig.form()


def _right_click(rig):
    rig.input("mousedown", 3, "sleep", 0.2, "mouseup", 3)


def _look(rig, yaw, pitch):
    rig.lua(f"probe.look({yaw}, {pitch})")
    time.sleep(1)  # the client does not say when it has turned


def _press(rig, label):
    rig.click(rf"choice:[^;]+;{label}")
    return rig.form()


def _dig(rig, node, count):
    _look(rig, math.pi / 2, 0)
    rig.input("mousedown", 1)
    for _ in range(count):
        rig.lua(f'probe.put("{node}")')
        assert rig.told("dug")["value"] == node
    rig.input("mouseup", 1)


def _pay_in(form):
    return int(re.sub(r"\D", "", re.findall(r"(\d[\d\\,]*) Coin", form)[-1]))


def _await_hud(rig, text):
    until(lambda: text in rig.lua("probe.hud()"), f"{text!r} in the HUD")


def _holds(rig, item):
    return tuple(rig.lua(f'{{probe.count("{COIN}"), probe.count("{item}")}}'))


def _saved_coins(rig):
    with closing(sqlite3.connect(rig.world / "players.sqlite")) as players:
        items = players.execute("SELECT item FROM player_inventory_items").fetchall()
    return [item for (item,) in items if item.startswith(COIN)]


def _deeds(rig):
    return [deed for event in _events(rig, "progress_reported") for deed in event.get("did", ())]


def _events(rig, kind):
    return _ask(rig, "list_events", {"types": [kind]}, role="host")["events"]


def _ask(rig, tool, arguments=None, **identity):
    async def ask():
        async with over_http(rig.url) as game:
            return await game.acting(player=PLAYER, **identity).ok(tool, **arguments or {})

    return anyio.run(ask)
