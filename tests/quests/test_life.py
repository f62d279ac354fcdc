import json

from tests.support import Clock, codes, handshake, lines, play, publish, stage
from tests.village import NO_LIMITS, NPCS, VILLAGE, errand, village

ORE_RUN = errand(
    "clear_and_gather",
    rewards=lines(gold=20_000, xp=1_000, Potion=2),
    finish_requirements=stage("Mine", "adventure"),
    finish_submit_items=lines({"Iron Ore": 4}),
    finish_npc="Elder",
)
MINE = errand("clear_stage", 54_000, finish_requirements=stage("Mine"))


async def test_a_quest_is_paid_once_at_its_npc_when_the_server_finds_it_done(db):
    async with play(db, VILLAGE) as game:
        smith, elder, host = game.acting(npc="Smith"), game.acting(npc="Elder"), game.host
        await host.ok("report_progress", event_id="before", cleared=stage("Mine", "hell"))
        task = {"task_id": (await publish(smith, **ORE_RUN))["task_id"]}
        await host.ok(
            "report_progress", event_id="easy", cleared=stage("Mine"), gained=lines({"Iron Ore": 3})
        )

        unmet = await smith.refused("rule_violation", "turn_in_task", **task)
        assert codes(unmet) == ["wrong_npc", "objective_unmet", "objective_unmet"]
        [active] = (await game.ok("get_journal"))["active_quests"]
        assert unmet["missing"] == active["objectives"]
        assert [(o["name"], o["have"], o["need"]) for o in active["objectives"]] == [
            ("Mine", 0, 1),
            ("Iron Ore", 3, 4),
        ]
        assert "ready_to_turn_in" not in await elder.ok("talk_to_npc")

        await host.ok(
            "report_progress",
            event_id="hard",
            cleared=stage("Mine", "brutal"),
            gained=lines({"Iron Ore": 2}),
        )
        assert codes(await smith.refused("rule_violation", "turn_in_task", **task)) == ["wrong_npc"]
        assert (await elder.ok("talk_to_npc"))["ready_to_turn_in"][0]["task_id"] == task["task_id"]
        paid = await elder.ok("turn_in_task", **task)
        stored = await game.stored()
        assert await smith.ok("turn_in_task", **task) == paid
        assert await game.stored() == stored
        await game.refused("state_conflict", "abandon_task", **task)

        [resource] = (await game.client.read_resource("npc-tasks://journal")).contents
        journal = await game.ok("get_journal")
        memory = await smith.ok("talk_to_npc")
    assert (paid["status"], paid["level_reached"], paid["affinity"]) == ("completed", 2, 2)
    assert paid["finish_dialogue"][0]["text"] == "Done with draft-1."
    assert json.loads(resource.text) == journal
    assert journal["purse"] == {"gold": 20_000, "xp": 1_000, "k_points": 0}
    assert journal["inventory"] == lines({"Iron Ore": 1, "Potion": 2})
    assert (journal["active_quests"], journal["next_level_xp"]) == ([], 3_000)
    assert memory["recent_quests"] == [task | {"title": "An errand", "status": "completed"}]


async def test_shown_items_stay_with_the_player(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        maps = lines({"Old Map": 2})
        task = await publish(game, **errand("hold_item", finish_contain_items=maps))
        await game.refused("rule_violation", "turn_in_task", task_id=task["task_id"])
        await game.host.ok("set_player_state", inventory=maps)
        await game.ok("turn_in_task", task_id=task["task_id"])
        assert (await game.ok("get_journal"))["inventory"] == maps


async def test_a_quest_pays_what_it_promised_after_the_world_has_changed(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        task = await publish(game, **errand(rewards=lines(gold=10_000, Dagger=1)))
    changed = village(items=list(VILLAGE.items.values())[:2], stages=[], npcs=NPCS[1:])
    async with play(db, changed) as game:
        await game.ok("turn_in_task", task_id=task["task_id"])
        assert (await game.ok("get_journal"))["inventory"] == lines(Dagger=1)


async def test_an_abandoned_quest_is_final(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        task = {"task_id": (await publish(game, **errand()))["task_id"]}
        assert await game.ok("abandon_task", **task) == await game.ok("abandon_task", **task)
        await game.refused("state_conflict", "turn_in_task", **task)
        await game.refused("validation_failed", "turn_in_task", task_id="board-1")


async def test_two_talk_only_quests_a_day_per_npc_even_if_abandoned(db):
    clock = Clock()
    async with play(db, VILLAGE, npc="Smith", clock=clock) as game:
        for _ in range(2):
            await game.ok("abandon_task", task_id=(await publish(game, **errand()))["task_id"])
        early = await game.refused(
            "rule_violation", "prepare_task_context", task_type="greet", reward_types={}
        )
        assert codes(early) == ["daily_talk_limit"] and "gather" in early["possible_types"]
        await publish(game.acting(npc="Elder"), **errand())
        clock.advance(hours=15, minutes=59)
        await game.refused("rule_violation", "draft_agent_task", **errand())
        clock.advance(minutes=1)
        await publish(game, **errand())


async def test_one_npc_grants_so_much_a_day_net_of_what_is_handed_in(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        for name in ("Meadow", "Crypt", "Yard"):
            await publish(game, **MINE | {"finish_requirements": stage(name)})
        context = await game.ok("prepare_task_context", task_type="clear_stage", reward_types={})
        assert "18000 more today" in context["rule_hint"]
        refusal = await game.refused("validation_failed", "draft_agent_task", **MINE)
        assert (codes(refusal), refusal["suggestion"]["rewards"]) == (
            ["daily_value_limit"],
            lines(gold=18_000),
        )
        await publish(game, **errand("gather", 28_000, finish_submit_items=lines({"Iron Ore": 10})))
        spent = await game.refused("rule_violation", "draft_agent_task", **MINE)
        assert codes(spent)[0] == "daily_value_limit" and "suggestion" not in spent


async def test_the_limit_on_active_quests_is_checked_again_at_confirmation(db):
    async with play(db, village(limits=NO_LIMITS | {"active_quests": 1}), npc="Smith") as game:
        waiting = await game.ok("draft_agent_task", **errand())
        task = await publish(game.acting(npc="Elder"), **errand())
        full = await game.refused("rule_violation", "confirm_agent_task", **handshake(waiting))
        assert codes(full) == ["too_many_active_quests"]
        await game.ok("abandon_task", task_id=task["task_id"])
        await game.ok("confirm_agent_task", **handshake(waiting))


async def test_affinity_moves_five_a_call_and_rises_ten_a_day(db):
    clock = Clock()
    async with play(db, VILLAGE, npc="Smith", clock=clock) as game:

        async def adjust(delta):
            reply = await game.ok("adjust_affinity", delta=delta, reason="kind words")
            return reply["affinity"], reply["new_affinity_level"]

        assert await adjust(-5) == (0, False)
        await game.host.ok("set_player_state", affinity=12)
        for delta in (6, -6):
            await game.refused("validation_failed", "adjust_affinity", delta=delta, reason="")
        assert [await adjust(n) for n in (5, 5, -1)] == [(17, False), (22, True), (21, False)]
        await game.refused("rule_violation", "adjust_affinity", delta=1, reason="more")
        clock.advance(days=1)
        assert await adjust(5) == (26, False)


async def test_finished_quests_count_toward_the_days_affinity(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        for delta in (5, 4):
            await game.ok("adjust_affinity", delta=delta, reason="kind words")
        for _ in range(2):
            task = await publish(game, **errand())
            assert (await game.ok("turn_in_task", task_id=task["task_id"]))["affinity"] == 10


async def test_a_chapter_opens_with_its_level_and_its_stages(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        deep = errand("clear_stage", finish_requirements=stage("Deep Mine"))
        await game.refused("validation_failed", "draft_agent_task", **deep)
        done = await game.host.ok(
            "report_progress", event_id="1", cleared=stage("Mine"), gained=lines(xp=10_000)
        )
        assert (done["level"], done["chapter"]) == (5, 1)
        await game.ok("draft_agent_task", **deep)
        done = await game.host.ok("report_progress", event_id="2", cleared=stage("Deep Mine"))
        assert done["chapter"] == 2
