"""What the server does with a written quest, beyond reaching each ending."""

import json
import shutil
from pathlib import Path

from mcp_npc_tasks.world.load import load_world
from tests.support import codes, handshake, lines, play, publish

SHAPES = Path(__file__).parent / "shapes"
WORLD = load_world(SHAPES)
TOOLSETS = ["quests", "host", "converse"]


def village(db, world=WORLD):
    return play(db, world, toolsets=TOOLSETS)


def edited(tmp_path, file, old, new):
    folder = shutil.copytree(SHAPES, tmp_path / "pack", dirs_exist_ok=True)
    text = (folder / file).read_text(encoding="utf-8")
    assert old in text
    (folder / file).write_text(text.replace(old, new), encoding="utf-8")
    return load_world(folder)


async def take(game, npc, quest):
    npc = game.acting(npc=npc)
    draft = await npc.ok("draft_agent_task", quest=quest)
    return (await npc.ok("confirm_agent_task", draft_id=draft["draft_id"]))["task_id"]


async def report(game, event_id, **what):
    return await game.host.ok("report_progress", event_id=event_id, **what)


def did(action, target, count=1):
    return [{"action": action, "target": target, "count": count}]


async def offers(game, npc):
    talk = await game.ok("talk_to_npc", npc=npc)
    return [entry["quest"] for entry in talk.get("can_offer", ())]


async def events(game, *types):
    return (await game.host.ok("list_events", types=list(types)))["events"]


async def test_a_choice_pays_once_changes_the_world_and_begins_the_next_quest(db):
    async with village(db) as game:
        ring, tobb = await take(game, "Mara", "ring"), game.acting(npc="Tobb")
        await tobb.refused("rule_violation", "turn_in_task", task_id=ring)
        await report(game, "1", did=did("search", "Weir"))
        [ready] = (await tobb.ok("talk_to_npc"))["ready_to_turn_in"]
        assert [ending["ending"] for ending in ready["endings"]] == ["told"]

        paid = await tobb.ok("turn_in_task", task_id=ring)
        assert (paid["ending"], paid["rewards"], paid["affinity"]) == ("told", lines(gold=80), 10)
        assert paid["finish_dialogue"][0]["text"] == "By the weir. Of course it was."
        again = await tobb.ok("turn_in_task", task_id=ring, ending="returned")
        assert again.pop("rejected")[0]["path"] == "ending"
        assert again == paid

        journal = await game.ok("get_journal")
        assert journal["purse"]["gold"] == 80
        assert [q["task_id"] for q in journal["active_quests"]] == [paid["next_quest"]["task_id"]]
        [event] = await events(game, "task_completed")
        assert (event["quest"], event["ending"], event["signal"]) == ("ring", "told", "mara_leaves")
        gone = await game.refused("state_conflict", "talk_to_npc", npc="Mara")
        assert gone["message"] == "The cart is gone, and so is Mara."
        [done] = (await game.ok("list_tasks", status="completed"))["tasks"]
        assert (done["ending"], done["finish_npc"], done["rewards"]) == (
            "told",
            "Tobb",
            lines(gold=80),
        )


async def test_nothing_that_is_not_open_reaches_the_model(sqlite_db):
    async with village(sqlite_db) as game:
        rook, clerk = game.acting(npc="Rook"), game.acting(npc="Clerk")
        closed = await rook.refused("validation_failed", "draft_agent_task", quest="crossing")
        unknown = await rook.refused("validation_failed", "draft_agent_task", quest="nonsense")
        assert json.dumps(closed).replace("crossing", "nonsense") == json.dumps(unknown)
        permit = await take(game, "Ferryman", "permit")
        seen = [
            await game.ok("get_journal"),
            await game.ok("list_tasks"),
            await clerk.ok("talk_to_npc"),
            await clerk.refused("rule_violation", "turn_in_task", task_id=permit),
        ]
        assert "bribed" in json.dumps(seen)
        assert not any(word in json.dumps(seen) for word in ("vouched", "reeve", "ferry_sinks"))
        await clerk.refused("needs_clarification", "turn_in_task", task_id=permit, ending="vouched")

        state = await game.host.ok("set_player_state", facts=[{"name": "Law", "value": 1}])
        assert state["facts"]["law"] == 1
        assert (await events(game, "task_ready"))[-1]["endings"] == ["vouched"]
        both = await clerk.refused("needs_clarification", "turn_in_task", task_id=permit)
        assert [ending["ending"] for ending in both["endings"]] == ["bribed", "vouched"]


async def test_a_model_cannot_alter_the_terms_and_haggles_only_where_the_designer_says(sqlite_db):
    async with village(sqlite_db) as game:
        mara, reeve = game.acting(npc="Mara"), game.acting(npc="Reeve")
        ring = await mara.ok("draft_agent_task", quest="ring", title="Free gold")
        assert (ring["terms"]["title"], ring["rejected"][0]["path"]) == (
            "The miller's ring",
            "title",
        )
        more = {"rewards": lines(gold=31, xp=100)}
        await mara.refused(
            "bargain_limit_exceeded",
            "update_task_draft",
            draft_id=ring["draft_id"],
            modify_fields=more,
        )

        rats = {"draft_id": (await reeve.ok("draft_agent_task", quest="rats"))["draft_id"]}
        for change in ({"steps": did("defeat", "Rat")}, {"rewards": lines(gold=10, Knife=1)}):
            await reeve.refused(
                "validation_failed", "update_task_draft", **rats, modify_fields=change
            )
        greedy = await reeve.refused(
            "validation_failed",
            "update_task_draft",
            **rats,
            modify_fields={"rewards": lines(gold=99)},
        )
        await reeve.ok("update_task_draft", **greedy["suggestion"])
        task_id = (await reeve.ok("confirm_agent_task", **rats))["task_id"]
        await report(game, "1", did=did("defeat", "Rat", 2), game_minutes=5)
        assert (await reeve.ok("turn_in_task", task_id=task_id))["rewards"] == lines(gold=15)

        await report(game, "2", game_minutes=5 + 1439)
        assert "rats" not in await offers(game, "Reeve")
        await report(game, "3", game_minutes=5 + 1440)
        assert "rats" in await offers(game, "Reeve")


async def test_a_models_own_quest_still_needs_its_terms_and_words(sqlite_db):
    async with village(sqlite_db) as game:
        mara = game.acting(npc="Mara")
        asked = await mara.refused("needs_clarification", "draft_agent_task")
        assert [each["key"] for each in asked["clarify"]["missing"]] == [
            "task_type",
            "title",
            "rewards",
        ]
        context = await mara.ok("prepare_task_context", task_type="hunt")
        draft = await mara.ok("draft_agent_task", **context["suggested_draft"])
        asked = await mara.refused(
            "needs_clarification", "confirm_agent_task", draft_id=draft["draft_id"]
        )
        assert len(asked["clarify"]["missing"]) == 3
        words = handshake(draft)
        title = words.pop("title")
        assert (await mara.ok("confirm_agent_task", **words))["title"] == title


async def test_a_lost_quest_is_offered_again_unless_an_ending_closes_it(sqlite_db):
    async with village(sqlite_db) as game:
        await report(game, "1", failed=[await take(game, "Mara", "ring")])
        assert await offers(game, "Mara") == ["ring"]
        assert len((await game.ok("list_tasks", status="failed"))["tasks"]) == 1

        await report(game, "2", game_minutes=0)
        await take(game, "Ferryman", "permit")
        await report(game, "3", game_minutes=61)
        assert await offers(game, "Ferryman") == []
        [event] = await events(game, "task_completed")
        assert (event["ending"], event["signal"]) == ("expired", "ferry_closes")


async def test_whoever_the_game_says_is_gone_is_not_offered(sqlite_db):
    async with village(sqlite_db) as game:
        await game.host.ok("set_player_state", gone=["rat", "Clerk"])
        assert await offers(game, "Reeve") == ["bandit"]
        context = await game.ok("prepare_task_context", task_type="hunt")
        assert [each["target"] for each in context["step_candidates"]] == ["Bandit"]
        assert "Clerk" not in [npc["name"] for npc in (await game.ok("talk_to_npc"))["npcs"]]
        state = await game.host.ok("set_player_state", back=["Rat"])
        assert state["absent"] == ["Clerk", "Wight"]


async def test_facts_are_in_saves_and_the_first_story_ending_is_final(db):
    async with village(db) as game:
        save = (await game.host.ok("save_player"))["save"]
        bandit = await take(game, "Reeve", "bandit")
        await game.acting(npc="Rook").ok("turn_in_task", task_id=bandit, ending="joined")
        joined = (await game.host.ok("save_player"))["save"]
        await game.host.ok("load_player", save=save)
        assert await offers(game, "Rook") == []
        await game.host.ok("load_player", save=joined)
        assert await offers(game, "Rook") == ["crossing"]

        told = await report(game, "1", cleared=[{"stage_name": "Barrow"}])
        assert told["story"] == "The village sleeps with its doors open."
        state = await game.host.ok("set_player_state", facts=[{"name": "outlaws", "value": 2}])
        assert (state["story_ending"], state["ended"]) == ("honest", ["bandit.joined"])


async def test_a_confirmed_quest_keeps_its_promise_when_its_file_is_edited(sqlite_db, tmp_path):
    async with village(sqlite_db) as game:
        bandit = await take(game, "Reeve", "bandit")
    async with village(sqlite_db, edited(tmp_path, "quests.toml", "gold = 60", "gold = 1")) as game:
        paid = await game.acting(npc="Rook").ok("turn_in_task", task_id=bandit, ending="joined")
        assert paid["rewards"] == lines(gold=60)


async def test_a_game_that_keeps_the_journal_reports_the_ending_and_the_reward(sqlite_db, tmp_path):
    world = edited(tmp_path, "world.toml", 'id = "shapes"', 'id = "shapes"\njournal = "game"')
    async with village(sqlite_db, world) as game:
        bandit = await take(game, "Reeve", "bandit")
        await game.host.refused(
            "needs_clarification", "report_progress", event_id="1", completed=[bandit]
        )
        await report(game, "1", did=did("defeat", "Bandit", 2))
        buttons = (await game.acting(npc="Reeve").ok("converse"))["choices"]
        [cloak] = [each["choice"] for each in buttons if each.get("reward") == "Cloak"]
        hand_in = (await game.acting(npc="Reeve").ok("converse", choice=cloak))["hand_in"]
        await report(
            game, "2", ended=[{key: hand_in[key] for key in ("task_id", "ending", "choice")}]
        )
        [event] = await events(game, "task_completed")
        assert (event["ending"], event["rewards"], event["paid"]) == (
            "fought",
            lines(Cloak=1),
            False,
        )


async def test_a_game_that_keeps_the_journal_hears_the_ending_as_promised(sqlite_db, tmp_path):
    world = edited(tmp_path, "world.toml", 'id = "shapes"', 'id = "shapes"\njournal = "game"')
    async with village(sqlite_db, world) as game:
        await take(game, "Mara", "ring")
        await report(game, "1", did=did("search", "Weir"))
    quests = world.folder / "quests.toml"
    quests.write_text(quests.read_text("utf-8").replace("By the weir. Of", "Where? Of"), "utf-8")
    async with village(sqlite_db, load_world(world.folder)) as game:
        answer = await game.acting(npc="Tobb").ok("converse", choice="turn_in")
        assert answer["speech"].startswith("By the weir. Of course it was.")
        assert answer["hand_in"]["rewards"] == lines(gold=80)


async def test_an_object_is_one_thing_and_giving_it_away_is_a_betrayal(db):
    async with village(db) as game:
        reeve, rook = game.acting(npc="Reeve"), game.acting(npc="Rook")
        terms = (await reeve.ok("prepare_task_context", task_type="courier"))["suggested_draft"]
        terms |= {"finish_npc": "Tobb", "quest_object": {"name": "Warrant"}, "title": "Post"}
        quest = await publish(reeve, **terms)
        for name in ("warrant", "Gold ring"):
            twin = terms | {"quest_object": {"name": name}}
            assert "object_taken" in codes(
                await rook.refused("validation_failed", "draft_agent_task", **twin)
            )

        buttons = (await rook.ok("converse"))["choices"]
        [give] = [each["choice"] for each in buttons if each["act"] == "betray"]
        answer = await rook.ok("converse", choice=give)
        assert answer["speech"].startswith("I'll take that. Reeve will hear of it")
        [paid] = answer["happened"]
        assert paid["rewards"] == lines(gold=quest["rewards"][0]["count"] // 2)
        assert len((await game.ok("list_tasks", status="betrayed"))["tasks"]) == 1
        again = await game.acting(npc="Tobb").ok("turn_in_task", task_id=quest["task_id"])
        assert again["ending"] == "betrayed"
        assert (await game.ok("get_journal"))["purse"]["gold"] == paid["rewards"][0]["count"]
        for npc, affinity in (("Reeve", 0), ("Clerk", 10)):
            talk = await game.ok("talk_to_npc", npc=npc)
            assert talk["affinity"] == affinity
            assert talk["quoted_notes"] == ["The player betrayed Reeve, and gave Warrant to Rook."]


async def test_buttons_offer_written_quests_first_remind_and_give_up(sqlite_db):
    async with village(sqlite_db) as game:
        mara = game.acting(npc="Mara")
        offer = await mara.ok("converse", choice="ask_for_work")
        assert offer["speech"].startswith("It slipped off by the weir.")
        assert (await mara.ok("converse", choice="decline"))["speech"].startswith(
            "Then say nothing"
        )
        assert "quest" not in (await mara.ok("converse", choice="ask_for_work"))["offer"]

        await mara.ok("converse", choice="decline")
        await take(game, "Mara", "ring")
        greeting = await mara.ok("converse")
        assert greeting["speech"].startswith("The weir. Hurry.")
        buttons = {each["act"]: each["choice"] for each in greeting["choices"]}
        assert (await mara.ok("converse", choice=buttons["remind"]))["speech"] == greeting["speech"]
        await mara.ok("converse", choice=buttons["give_up"])
        assert (await game.ok("get_journal"))["active_quests"] == []


async def test_an_offer_that_has_been_overtaken_is_withdrawn_when_it_is_accepted(sqlite_db):
    async with village(sqlite_db) as game:
        reeve = game.acting(npc="Reeve")
        await reeve.ok("draft_agent_task", quest="rats")
        await game.host.ok("set_player_state", gone=["Rat"])
        answer = await reeve.ok("converse", choice="accept")
        assert answer["speech"] == "That offer no longer holds." and "offer" not in answer
        assert (await game.ok("get_journal"))["active_quests"] == []


async def test_an_ending_waits_for_a_receiver_who_comes_with_time(sqlite_db, tmp_path):
    late = "[present.Tobb]\nwhen = { waited = { bandit = 600 } }\n\n[present.Mara]"
    async with village(sqlite_db, edited(tmp_path, "quests.toml", "[present.Mara]", late)) as game:
        await report(game, "1", game_minutes=100)
        bandit, ring = await take(game, "Reeve", "bandit"), await take(game, "Mara", "ring")
        paid = await game.acting(npc="Rook").ok(
            "turn_in_task", task_id=bandit, ending="Ask Rook for a share"
        )
        assert "rejected" not in paid
        for minute, endings in ((699, ["returned"]), (700, ["returned", "told"])):
            await report(game, str(minute), game_minutes=minute)
            [quest] = (await game.ok("get_journal"))["active_quests"]
            assert (quest["task_id"], [own["ending"] for own in quest["endings"]]) == (
                ring,
                endings,
            )


async def test_a_game_cannot_complete_a_copy_that_was_given_up(sqlite_db, tmp_path):
    world = edited(tmp_path, "world.toml", 'id = "shapes"', 'id = "shapes"\njournal = "game"')
    async with village(sqlite_db, world) as game:
        await game.ok("abandon_task", task_id=(first := await take(game, "Mara", "ring")))
        both = first, await take(game, "Mara", "ring")
        reply = await report(
            game, "1", ended=[{"task_id": id, "ending": "returned"} for id in both]
        )
        assert [each["path"] for each in reply["rejected"]] == ["ended.0"]
        assert len(await events(game, "task_completed")) == 1


async def test_a_betrayal_tells_a_game_that_keeps_the_journal_what_it_pays(sqlite_db, tmp_path):
    world = edited(tmp_path, "world.toml", 'id = "shapes"', 'id = "shapes"\njournal = "game"')
    async with village(sqlite_db, world) as game:
        reeve = game.acting(npc="Reeve")
        terms = (await reeve.ok("prepare_task_context", task_type="courier"))["suggested_draft"]
        await publish(
            reeve,
            **terms | {"finish_npc": "Tobb", "quest_object": {"name": "Warrant"}, "title": "Post"},
        )
        hand_in = (await game.acting(npc="Rook").ok("converse", choice="betray"))["hand_in"]
        await report(game, "1", ended=[{key: hand_in[key] for key in ("task_id", "ending", "npc")}])
        [event] = await events(game, "task_completed")
        assert event["rewards"] == hand_in["rewards"] != []


async def test_a_full_journal_takes_no_offer(sqlite_db, tmp_path):
    world = edited(
        tmp_path, "world.toml", 'id = "shapes"', 'id = "shapes"\nlimits.active_quests = 1'
    )
    async with village(sqlite_db, world) as game:
        reeve = game.acting(npc="Reeve")
        rats = await reeve.ok("draft_agent_task", quest="rats")
        await take(game, "Mara", "ring")
        for tool, sent in (
            ("confirm_agent_task", {"draft_id": rats["draft_id"]}),
            ("draft_agent_task", {"quest": "bandit"}),
        ):
            assert codes(await reeve.refused("rule_violation", tool, **sent)) == [
                "too_many_active_quests"
            ]
