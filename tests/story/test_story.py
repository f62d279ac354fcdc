"""story.toml: goals, openings, the ending and secrets, and what look_up keeps back."""

import json
import shutil

import pytest

from mcp_npc_tasks.engine.scripting import handshake
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.kind import Asking
from mcp_npc_tasks.steps.reach import Reach
from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.load import load_world
from tests.released.surface import world as released
from tests.support import ROOT, builtin, lines, play, publish, stage

QINGSHI = ROOT / "examples/worlds/qingshi"


async def report(game, name, difficulty="easy", **more):
    cleared = stage(name, difficulty)
    return await game.host.ok("report_progress", event_id=name, cleared=cleared, **more)


async def greet(game):
    context = await game.ok("prepare_task_context", task_type="greet")
    draft = await game.ok("draft_agent_task", **context["suggested_draft"])
    quest = await game.ok("confirm_agent_task", **handshake(draft))
    await game.ok("talk_to_npc", npc=quest["finish_npc"])
    return await game.ok("turn_in_task", task_id=quest["task_id"])


async def test_the_goal_says_what_is_still_needed(sqlite_db):
    async with play(sqlite_db) as game:

        async def goal():
            return (await game.ok("get_journal"))["goal"].partition("salt. ")[2]

        cellars, level = "clear Customs House Cellars", "reach level 8 by quests"
        assert await goal() == f"To open chapter 2: {cellars} and {level}. Crab Flats comes first."
        await report(game, "Crab Flats")
        assert await goal() == f"To open chapter 2: {cellars} and {level}."
        await report(game, "Customs House Cellars")
        assert await goal() == f"To open chapter 2: {level}."


async def test_a_game_that_reports_is_told_each_part_once(db):
    world = load_world(QINGSHI)
    story = world.story
    async with play(db, world) as game:
        assert (await game.ok("get_journal"))["story_so_far"] == story.openings[1]
        assert "story" not in await report(game, "芦苇荡", gained=lines({"阅历": 10**7}))
        assert (await report(game, "废弃盐仓"))["story"] == story.openings[2]
        assert "story" not in await report(game, "废弃盐仓")
        assert "黑鱼水寨" in (await game.ok("get_journal"))["goal"]
        assert "story" not in await report(game, "鬼见愁险滩")
        assert (await report(game, "黑鱼水寨", "adventure"))["story"] == story.endings[0].text
        again = stage("黑鱼水寨", "brutal")
        assert "story" not in await game.host.ok("report_progress", event_id="2", cleared=again)
        assert (await game.ok("get_journal"))["story_so_far"] == story.endings[0].text


async def test_a_host_that_skips_chapters_gets_every_opening(sqlite_db):
    openings = builtin().story.openings
    async with play(sqlite_db) as game:
        told = await game.host.ok("set_player_state", chapter=3)
        assert told["story"] == f"{openings[2]}\n\n{openings[3]}"
        assert "story" not in await game.host.ok("set_player_state", chapter=2)


async def test_a_secret_is_sent_only_once_it_is_earned(db):
    secrets = builtin().story.secrets
    async with play(db) as game:

        async def told(npc):
            talk = await game.ok("talk_to_npc", npc=npc)
            assert len(talk.get("secrets", [])) + talk.get("secrets_withheld", 0) == len(
                secrets[npc]
            )
            elsewhere = json.dumps([talk | {"secrets": 0}, await game.ok("look_up", name=npc)])
            assert not any(secret.text[:30] in elsewhere for secret in secrets[npc])
            return talk.get("secrets", [])

        assert [await told(npc) for npc in secrets] == [[]] * len(secrets)
        await game.ok("talk_to_npc", npc="Odo Finch")
        await game.ok("adjust_affinity", delta=5, reason="Haggled well.")
        assert await told("Odo Finch") == [secrets["Odo Finch"][0].text]
        await game.ok("talk_to_npc", npc="Mother Tansy")
        await greet(game)
        assert await told("Mother Tansy") == []  # a secret takes work
        context = await game.ok("prepare_task_context", task_type="clear_stage")
        quest = await publish(game, **context["suggested_draft"])
        await game.host.ok("report_progress", event_id="work", cleared=quest["finish_requirements"])
        await game.ok("turn_in_task", task_id=quest["task_id"])
        assert await told("Mother Tansy") == [secrets["Mother Tansy"][0].text]
        assert await told("Pip") == []
        await game.host.ok("set_player_state", chapter=3)
        assert len(await told("Mother Tansy")) == 2
        assert await told("Vesper Crake") == []
        await report(game, "Wreckers' Tollgate")
        assert await told("Vesper Crake") == [secrets["Vesper Crake"][0].text]


def test_suggestions_lean_toward_the_story_only_where_there_is_one():
    def share(world):
        reach, giver = Reach(1, 5, frozenset({"Crab Flats"})), world.npcs["Captain Marrow"]
        asks = [Asking(world, giver, reach, "clear_stage", seed) for seed in range(220)]
        firsts = [next(CLEAR.pool(ask, ()).ranked((), ask.seed)) for ask in asks]
        assert {next(CLEAR.pool(a, ()).ranked(["pier"], a.seed)) for a in asks} == {"Stranded Pier"}
        return firsts.count("Customs House Cellars") / len(firsts)

    assert share(released("lowwater")) < 0.3
    assert 0.5 <= share(builtin()) < 0.8


async def test_look_up_tells_what_a_thing_is_and_where(sqlite_db):
    async with play(sqlite_db) as game:

        async def one(name):
            [entry] = (await game.ok("look_up", name=name))["found"]
            return entry

        rope = await one("ROPE")
        assert (rope["name"], rope["price"]) == ("Tarred Rope", 350)
        assert rope["sold_by"] == ["Odo Finch", "Old Halyard"]
        assert rope["dropped_in"] == ["Stranded Pier"]
        assert "Cutpurses" in (await one("the alley"))["description"]
        assert (await one("cutpurse"))["found_in"] == ["Netmakers' Alley"]
        assert (await one("Harbour"))["stages"] == ["Crab Flats", "Stranded Pier"]
        assert "dropped_in" not in await one("Anchor Iron")
        assert await one("Customs House Cellars") == {
            "name": "Customs House Cellars",
            "kind": "stage",
            "locked": "Customs House Cellars opens after Crab Flats.",
        }
        await game.refused("validation_failed", "look_up", name="Sealed Manifest")
        await game.host.ok("set_player_state", inventory=lines({"Sealed Manifest": 1}))
        assert "pump parts" in (await one("manifest"))["description"]


async def test_look_up_gives_away_nothing_that_is_locked(sqlite_db):
    world = builtin()
    locked = [s.name for s in world.stages.values() if s.chapter > 1]
    locked += [t.name for t in world.targets.values() if t.chapter > 1]
    locked += ["Blind Lighthouse", "Lowest Vault", "Engineer's Confession", "Great Drain"]
    async with play(sqlite_db) as game:
        for name in [*world.items, *world.stages, *world.targets, *world.ruleset.places]:
            for typed in (name, name[:-2]):
                reply = await game.engine.session("player").call("look_up", name=typed)
                kinds = {article["kind"] for article in reply.get("found", ())}
                assert name not in locked or kinds <= {"topic"} or typed != name
                told = json.dumps(reply.get("found") or reply["next"])
                assert not [other for other in locked if other in told], typed


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('[chapters.3]\nopening = "x"', "chapters.3.*use 1 to 2"),
        ('[chapters.1]\ngoal = "x"\n[chapters."渡口风波"]\ngoal = "y"', "two sections"),
        ('[chapters.1]\nopenning = "x"', "openning.*opening"),
        ('[ending]\ntext = "x"\nafter = []', "ending.after.*name the stage"),
        ('[ending]\ntext = "x"\nafter = "黑鱼水塞"', "ending.after.*黑鱼水寨"),
        ('[[secrets]]\nnpc = "阿橹"\ntext = "x"', "secrets.1.*nothing keeps it secret"),
        ('[[secrets]]\nnpc = "阿鲁"\ntext = "x"\nquests = 1', "secrets.1.npc.*阿橹"),
        ('[[secrets]]\nnpc = "阿橹"\ntext = "x"\nchapter = 9', "secrets.1.chapter"),
        ('[[secrets]]\nnpc = "阿橹"\ntext = "x"\nquests = 1\n' * 13, "more than 12"),
    ],
    ids=range(9),
)
def test_a_fault_is_placed_and_explained(tmp_path, text, fault):
    pack = shutil.copytree(QINGSHI, tmp_path / "pack")
    (pack / "story.toml").write_text(text, encoding="utf-8-sig")

    with pytest.raises(WorldError, match=f"story.toml.*{fault}"):
        load_world(pack)
