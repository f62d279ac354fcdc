"""From a real server process to the game's files, on the miniature and on the real game's data."""

import shutil
from collections import Counter

import pytest
from mcp import Client
from mcp.client.sse import sse_client

from mcp_npc_tasks.world.load import load_world
from tests import support
from tests.village import VILLAGE
from tests.world.cfn import miniature
from tests.world.cfn.game import Game, snapshot

# The main progress from which the real game's NPCs of chapter 1 can be met.
LATE_COMERS = {"artist": 14, "soldier": 14, "前治安官": 14, "幸存老兵": 19}


@pytest.fixture(params=["miniature", "real"])
def setting(request, tmp_path):
    """A data folder to write to, and an NPC who can give every type of quest."""
    if request.param == "miniature":
        return miniature.build(tmp_path / "data"), miniature.GIVER
    source = request.getfixturevalue("cfn_sample")
    for path in filter(lambda path: path.is_file(), source.rglob("*")):
        # Not copytree, which would keep a read-only source's modes.
        copy = tmp_path / "data" / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    # The excerpt lacks the commission of Blue's sparring stage.
    miniature.write(tmp_path / "data", "npc-tasks.toml", '[game.dungeon_levels]\n"挑战Blue" = 1')
    return tmp_path / "data", "Blue"


def counts(lines):
    return {line["item_name"]: line["count"] for line in lines}


async def negotiate(server, giver, task_type):
    """Prepare, draft, haggle twice and confirm. Returns the confirmation and the words sent."""
    wishes = {"regular": ["金币", "经验值"], "optional": ["药剂"]}
    context = await server.ok("prepare_task_context", task_type=task_type, reward_types=wishes)
    draft = await server.ok("draft_agent_task", **context["suggested_draft"])
    first_offer, rewards = draft["reward_value"], Counter(counts(draft["terms"]["rewards"]))
    more = min(first_offer // 10, (draft["bargain_ceiling"] - first_offer) // 2)
    for remaining in (1, 0):
        rewards["经验值" if task_type == "challenge" else "金币"] += more
        changes = {"rewards": support.lines(dict(rewards))}
        draft = await server.ok(
            "update_task_draft", draft_id=draft["draft_id"], modify_fields=changes
        )
        assert (draft["status"], draft["bargain_remaining"]) == ("draft_updated", remaining)

    def dialogue(opening):
        return [
            {"name": giver, "title": "熟人", "emotion": "微笑", "text": opening},
            {"name": "$PC", "title": "$PC_TITLE", "text": "好。"},
        ]

    words = {
        "title": f"{draft['terms']['task_type']}的差事",
        "description": "照说好的办。",
        "get_dialogue": dialogue(f"{draft['draft_id']} 交给你了。"),
        "finish_dialogue": dialogue(f"{draft['draft_id']} 办得漂亮。"),
    }
    confirmed = await server.ok("confirm_agent_task", draft_id=draft["draft_id"], **words)
    assert confirmed["status"] == "confirmed"
    assert counts(confirmed["rewards"]) == rewards
    assert confirmed["reward_value"] == first_offer + 2 * more
    return confirmed, words


def check_as_the_game_reads_it(game, task, confirmed, words):
    assert game.text(task["description"]) == words["description"]
    assert game.pieces(task["rewards"]) == counts(confirmed["rewards"])
    for field in ("finish_submit_items", "finish_contain_items"):
        assert game.pieces(task[field], demanded=True) == counts(confirmed[field])
    for field in ("get_npc", "finish_npc"):
        assert task[field] == confirmed[field] and task[field] in game.npcs

    stages = [tuple(requirement.split("#")) for requirement in task["finish_requirements"]]
    assert stages == [(r["stage_name"], r["difficulty"]) for r in confirmed["finish_requirements"]]
    needed = [*(game.unlocks[name] for name, _ in stages), LATE_COMERS.get(task["finish_npc"], 0)]
    needed += [3 for name, _ in stages if name == "二战亡灵"]  # when its commission's giver comes
    assert game.progress_needed(task) == max(needed)

    for moment in ("get", "finish"):
        npc, player = words[f"{moment}_dialogue"]
        assert "微笑" in game.npcs[npc["name"]]["emotions"]
        assert game.text(task[f"{moment}_conversation"]) == [
            {
                "name": npc["name"],
                "title": "熟人",
                "char": f"{npc['name']}#微笑",
                "text": npc["text"],
            },
            player | {"char": "$PC_CHAR"},
        ]


async def test_every_type_of_quest_goes_from_a_client_into_the_game(setting, sqlite_db):
    (folder, giver), db = setting, sqlite_db
    flags = ("--world", folder, "--npc", giver)
    # A part of the real game's data has no intel, and no recipe's materials, within reach.
    is_sample = "基础家常菜配方" in load_world(folder).items
    types = [each for each in VILLAGE.enabled_types if each != "hold_item" or not is_sample]
    async with support.over_stdio(db, *flags) as server:
        quests = [await negotiate(server, giver, task_type) for task_type in types]
    assert len({confirmed["task_type"] for confirmed, _ in quests}) == len(types) >= 11
    with support.http_server(db, *flags) as url:
        async with Client(sse_client(f"{url}/sse")) as client:
            quests.append(await negotiate(support.Game(client), giver, "gather"))
        async with Client(f"{url}/mcp") as client:
            quests.append(await negotiate(support.Game(client), giver, "gather"))

    before, own_tasks = snapshot(folder), Game(folder).tasks
    exported = support.run_cli("export", "--world", folder, "--db", db)
    assert (exported.returncode, exported.stdout.count("Added ")) == (0, len(quests)), (
        exported.stderr
    )
    after = snapshot(folder)
    assert {file for file in after if after[file] != before.get(file)} == {
        "task/agent_tasks.json",
        "task/text/agent_text.json",
        "rag/sync_state.json",
    }

    game = Game(folder)
    added = [task for task in game.tasks if task not in own_tasks]
    assert len(game.tasks) == len(own_tasks) + len(quests)
    endings = [""] * len(types) + [" II", " III"]
    for task, (confirmed, words), ending in zip(added, quests, endings, strict=True):
        assert task in game.published
        assert game.index[str(task["id"])] is game.index[words["title"] + ending] is task
        check_as_the_game_reads_it(game, task, confirmed, words)

    again = support.run_cli("export", "--world", folder, "--db", db)
    assert (again.returncode, "Nothing had to change" in again.stdout) == (0, True)
    assert snapshot(folder) == after
