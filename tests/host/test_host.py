from tests.support import codes, lines, play, publish, stage
from tests.village import VILLAGE, errand, village


async def test_a_chapter_raises_the_level_and_affinity_is_per_npc(db):
    async with play(db, VILLAGE, toolsets=("quests", "host")) as game:
        assert (await game.ok("set_player_state", chapter=3))["level"] == 15
        assert (await game.ok("set_player_state", chapter=2, level=18))["level"] == 18
        await game.refused("needs_clarification", "set_player_state", level=2, affinity=60)
        await game.refused("validation_failed", "set_player_state", chapter=5)
        await game.refused(
            "validation_failed", "set_player_state", level=2, affinity=1, npc="Nobody"
        )
        await game.ok("set_player_state", affinity=60, npc="smith")
        smith, elder = [await game.ok("talk_to_npc", npc=name) for name in ("Smith", "Elder")]
    assert (smith["chapter"], smith["level"], smith["affinity_level"]) == (2, 18, "friend")
    assert elder["affinity"] == 30


async def test_flags_give_way_to_saved_progress(db):
    async def standing(**flags):
        async with play(db, VILLAGE, **flags) as game:
            reply = await game.ok("talk_to_npc", npc="Smith")
            return reply["chapter"], reply["level"]

    assert await standing(chapter=3) == (3, 15)
    assert await standing(level=4) == (1, 4)
    async with play(db, VILLAGE) as game:
        await game.host.ok("set_player_state", chapter=4)
    assert await standing(chapter=2) == (4, 25)


async def test_the_inventory_and_the_open_stages_are_absolute(db):
    def through(name):
        return errand("clear_stage", finish_requirements=stage(name))

    async with play(db, VILLAGE, npc="Smith") as game:
        await game.host.ok("set_player_state", inventory=lines(gold=9, Potion=5, Bread=1))
        await game.host.ok("set_player_state", inventory=lines(Potion=2), unlocked_stages=["moon"])
        bad = await game.host.refused(
            "validation_failed", "set_player_state", inventory=lines(Pie=1, Bread=-1)
        )
        assert codes(bad) == ["unknown_item", "count_not_positive"]
        journal = await game.ok("get_journal")
        assert (journal["purse"]["gold"], journal["inventory"]) == (9, lines(Potion=2))
        await game.ok("draft_agent_task", **through("Moon"))
        await game.refused("validation_failed", "draft_agent_task", **through("Mine"))
        await game.host.ok("set_player_state", reset_unlocked_stages=True)
        await game.ok("draft_agent_task", **through("Mine"))


async def test_an_event_counts_once_and_a_refused_one_not_at_all(db):
    async with play(db, VILLAGE) as game:
        report = {"event_id": "e1", "gained": lines(Potion=2)}
        await game.host.refused("rule_violation", "report_progress", **report, lost=lines(Potion=3))
        await game.host.refused(
            "validation_failed", "report_progress", **report, cleared=stage("Mien")
        )
        await game.host.refused(
            "rule_violation", "report_progress", **report, completed=["quest-1"]
        )
        await game.host.refused("validation_failed", "report_progress", event_id="")
        assert [(await game.host.ok("report_progress", **report))["duplicate"] for _ in "12"] == [
            False,
            True,
        ]
        assert (await game.ok("get_journal"))["inventory"] == lines(Potion=2)


async def test_the_feed_pages_through_everything_in_order(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        task = await publish(game, **errand())
        await game.ok("turn_in_task", task_id=task["task_id"])
        for number in range(101):
            await game.host.acting(player="bo").ok("report_progress", event_id=str(number))
        first = await game.host.ok("list_events")
        second = await game.host.ok("list_events", after=first["next_after"])
        assert await game.host.ok("list_events") == first
    events = first["events"] + second["events"]
    assert (first["has_more"], second["has_more"]) == (True, False)
    assert [event["id"] for event in events] == list(range(1, 108))
    assert [e["type"] for e in events[:6]] == [
        "draft_created",
        "task_confirmed",
        "task_progressed",
        "task_ready",
        "task_completed",
        "affinity_changed",
    ]
    assert (events[4]["rewards"], events[4]["paid"]) == (lines(gold=20_000), True)
    assert [(e["player"], e["event_id"]) for e in events[6:]] == [
        ("bo", str(n)) for n in range(101)
    ]


async def test_a_game_that_keeps_the_journal_closes_quests_and_is_paid_nothing(db):
    async with play(db, village(journal="game"), npc="Smith") as game:
        assert "turn_in_task" not in {tool.name for tool in (await game.client.list_tools()).tools}
        ids = [(await publish(game, **errand()))["task_id"] for _ in range(11)]
        await game.refused("forbidden", "turn_in_task", task_id=ids[0])
        await game.host.refused(
            "validation_failed", "report_progress", event_id="1", completed=[ids[0], "quest-99"]
        )
        await game.ok("abandon_task", task_id=ids[0])
        for event_id in "12":
            await game.host.ok(
                "report_progress", event_id=event_id, completed=ids[:1], lost=lines(Potion=1)
            )
        journal, events = (
            await game.ok("get_journal"),
            (await game.host.ok("list_events"))["events"],
        )
    assert (journal["purse"]["gold"], len(journal["active_quests"])) == (0, 10)
    [done] = [event for event in events if event["type"] == "task_completed"]
    assert (done["task_id"], done["paid"]) == (ids[0], False)


async def test_a_repeated_idempotency_key_gets_the_stored_reply(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        keyed = game.acting(idempotency_key="k1")
        first = await keyed.ok("draft_agent_task", **errand())
        assert await keyed.ok("draft_agent_task", **errand()) == first
        await keyed.refused("state_conflict", "draft_agent_task", **errand(gold=21_000))
        assert await keyed.acting(player="bo").ok("draft_agent_task", **errand()) != first
        await game.acting(idempotency_key=[]).refused(
            "needs_clarification", "draft_agent_task", **errand()
        )
