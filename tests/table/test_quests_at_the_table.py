"""Quests in Lowwater meet the table's map, deeds and clock."""

from mcp_npc_tasks.engine.scripting import handshake
from tests.support import codes, play, stage
from tests.table.seating import going, seed_giving

CRABS = stage("Crab Flats")[0]
HUNT = {"steps": [{"action": "defeat", "target": "Giant Crab", "count": 8}]}


def lucky(db, **options):
    return play(db, player="ann", seed=lambda campaign: seed_giving(20), **options)


async def offer(game, task_type, **changes):
    """The suggested draft with these changes, and with its pay mended if they call for that."""
    context = await game.ok("prepare_task_context", task_type=task_type)
    draft = await game.call("draft_agent_task", **context["suggested_draft"] | changes)
    return (
        draft if "draft_id" in draft else await game.ok("draft_agent_task", **draft["suggestion"])
    )


async def take(game, task_type, **changes):
    quest = await game.ok(
        "confirm_agent_task", **handshake(await offer(game, task_type, **changes))
    )
    return {"task_id": quest["task_id"]}


async def test_a_plain_quest_takes_six_calls_from_greeting_to_payout(db):
    async with lucky(db) as game:
        assert "journey" not in await game.ok("talk_to_npc", npc="Captain Marrow")
        context = await game.ok("prepare_task_context", task_type="clear_stage")
        draft = await game.ok("draft_agent_task", **context["suggested_draft"])
        quest = await game.ok("confirm_agent_task", **handshake(draft))
        await game.ok("attempt_stage", **quest["finish_requirements"][0])
        paid = await game.ok("turn_in_task", task_id=quest["task_id"])
    assert paid["journey"] == {"to": "Harbour Square", "minutes": 15, "day": 1, "time": "09:30"}


async def test_a_delivery_costs_the_walk_and_ends_beside_its_receiver(sqlite_db):
    async with lucky(sqlite_db) as game:
        assert (await game.ok("talk_to_npc", npc="Tansy"))["journey"]["to"] == "High and Dry"
        quest = await take(game, "deliver_message", finish_npc="Brannoch")
        assert (await game.ok("turn_in_task", **quest))["journey"]["minutes"] == 30
        assert (await game.ok("get_table_state"))["place"] == "Old Town"
        assert (await game.ok("adjust_affinity", delta=1, reason="Thanks"))["npc"] == "Brannoch"
        assert "journey" not in await game.ok("turn_in_task", **quest)


async def test_the_player_follows_an_npc_who_leaves_and_is_stopped_by_a_closed_road(sqlite_db):
    async with lucky(sqlite_db) as game:
        await game.ok("dice_checks", world_time_advance={"minutes": 650})
        journey = (await game.ok("talk_to_npc", npc="Old Halyard"))["journey"]
        assert (journey["to"], journey["minutes"]) == ("High and Dry", 45)
        assert "supper" in journey["events"][0]

        for _ in range(3):
            await game.ok("dice_checks", world_time_advance={"minutes": 1400})
        away = await game.refused("rule_violation", "talk_to_npc", npc="Vesper")
        assert codes(away) == ["route_impassable"]
        await game.ok("dice_checks", world_time_advance={"minutes": 1440})
        await game.ok("talk_to_npc", npc="Vesper")


async def test_a_closed_road_says_when_it_opens(sqlite_db):
    graveyard = stage("Anchor Graveyard")[0]
    async with lucky(sqlite_db, chapter=2, level=10) as game:
        for minutes in (1000, 1000):
            now = (await game.ok("dice_checks", world_time_advance={"minutes": minutes}))["clock"]
        storm = await game.refused("rule_violation", "attempt_stage", **graveyard)
        wait = 24 * 60 - now["minute"] + 6 * 60  # the storm ends at six the next morning
        assert f"opens in {wait} minutes" in storm["validation_errors"][0]["fix"]
        await game.ok("dice_checks", world_time_advance={"minutes": wait})
        await game.ok("attempt_stage", **graveyard)


async def test_nobody_is_moved_for_a_game_that_names_the_npc_or_has_no_table(sqlite_db):
    async with lucky(sqlite_db) as game:
        smith = game.acting(npc="Brannoch")
        assert "journey" not in await smith.ok("talk_to_npc")
        quest = await take(game.acting(npc="Pip"), "deliver_message", finish_npc="Tansy")
        assert codes(await smith.refused("rule_violation", "turn_in_task", **quest)) == [
            "wrong_npc"
        ]
        assert "journey" not in await game.acting(npc="Mother Tansy").ok("turn_in_task", **quest)
    async with lucky(sqlite_db, toolsets=["quests"]) as game:
        assert "journey" not in await game.ok("talk_to_npc", npc="Brannoch")


async def test_a_clear_counts_the_stages_targets_toward_a_hunt(sqlite_db):
    async with lucky(sqlite_db, npc="Captain Marrow") as game:
        quest = await take(game, "hunt", **HUNT)
        await game.refused("rule_violation", "turn_in_task", **quest)
        await game.ok("attempt_stage", **CRABS)
        assert (await game.host.ok("list_events"))["events"][-1]["type"] == "task_ready"
        await game.ok("turn_in_task", **quest)


async def test_an_attempt_says_where_each_quest_that_it_moved_stands(sqlite_db):
    async with lucky(sqlite_db, npc="Captain Marrow") as game:
        short = await take(game, "hunt", **HUNT)
        long = await take(game, "hunt", steps=[HUNT["steps"][0] | {"count": 24}])
        await take(game.acting(npc="Pip"), "deliver_message", finish_npc="Tansy")

        moved = (await game.ok("attempt_stage", **CRABS))["quests"]

        journal = {q["task_id"]: q for q in (await game.ok("get_journal"))["active_quests"]}
    assert [(q["task_id"], q["ready"]) for q in moved] == [
        (short["task_id"], True),
        (long["task_id"], False),
    ]
    assert all(q.items() <= journal[q["task_id"]].items() for q in moved)


async def test_a_deadline_must_leave_time_for_the_walk(sqlite_db):
    async with lucky(sqlite_db) as game:
        await game.ok("talk_to_npc", npc="Captain Marrow")
        terms = (await game.ok("prepare_task_context", task_type="courier"))["suggested_draft"]
        terms |= {"finish_npc": "Old Halyard", "deadline_minutes": 1}
        rushed = await game.refused("validation_failed", "draft_agent_task", **terms)
        assert codes(rushed) == ["deadline_too_short"]

        least = rushed["suggestion"]["deadline_minutes"] // 2
        quest = await take(game, "courier", finish_npc="Old Halyard", deadline_minutes=least)
        assert (await game.ok("turn_in_task", **quest))["journey"]["minutes"] == least


async def test_a_clear_asked_twice_in_order_takes_two_attempts(sqlite_db):
    async with lucky(sqlite_db, npc="Captain Marrow") as game:
        terms = (await game.ok("prepare_task_context", task_type="story"))["suggested_draft"]
        terms |= {"in_order": True, "deadline_minutes": 1}
        crabs = [{"action": "clear", "target": "Crab Flats"}]
        once = await game.call("draft_agent_task", **terms | {"steps": crabs})
        twice = await game.call("draft_agent_task", **terms | {"steps": crabs * 2})
        assert twice["suggestion"]["deadline_minutes"] == 2 * once["suggestion"]["deadline_minutes"]


async def test_a_deadline_runs_on_the_tables_clock(sqlite_db):
    async with lucky(sqlite_db) as game:
        await game.ok("talk_to_npc", npc="Captain Marrow")
        terms = (await game.ok("prepare_task_context", task_type="hunt"))["suggested_draft"]
        rushed = await game.call("draft_agent_task", **terms | HUNT, deadline_minutes=30)
        assert "deadline_too_short" in codes(rushed)

        quest = await take(game, "hunt", **HUNT, deadline_minutes=80)
        await game.ok("attempt_stage", **CRABS)
        assert codes(await game.refused("rule_violation", "turn_in_task", **quest)) == ["too_late"]
        await game.ok("dice_checks", world_requirements=[going("Old Town")])
        assert "task_expired" in [e["type"] for e in (await game.host.ok("list_events"))["events"]]
        await game.refused("state_conflict", "turn_in_task", **quest)


async def test_one_clear_counts_in_the_order_that_each_quest_asks_for(sqlite_db):
    steps = [
        {"action": "visit", "target": "Pier's End"},
        {"action": "defeat", "target": "Pier Gull", "count": 10},
    ]
    async with lucky(sqlite_db, npc="Pip") as game:
        quests = [await take(game, "story", steps=s, in_order=True) for s in (steps, steps[::-1])]
        await game.ok("attempt_stage", **stage("Stranded Pier")[0])
        for quest in quests:
            await game.ok("turn_in_task", **quest)


async def test_a_stage_asked_for_twice_pays_as_a_repeat_and_takes_two_clears(sqlite_db):
    clear = {"action": "clear", "target": "Crab Flats", "difficulty": "easy"}
    async with lucky(sqlite_db, npc="Pip") as game:
        once, twice = [await offer(game, "story", steps=[clear] * n, in_order=True) for n in (1, 2)]
        assert once["bargain_ceiling"] < twice["bargain_ceiling"] < 1.9 * once["bargain_ceiling"]
        quest = await game.ok("confirm_agent_task", **handshake(twice))
        did = [{"action": "clear", "target": "Crab Flats", "count": 2}]
        await game.host.ok("report_progress", event_id="both", did=did)
        await game.ok("turn_in_task", task_id=quest["task_id"])


async def test_a_deadline_keeps_its_minutes_at_another_table(db):
    async def minutes_left():
        return [quest["minutes_left"] for quest in (await game.ok("get_journal"))["active_quests"]]

    async with lucky(db, npc="Captain Marrow") as game:
        await game.ok("dice_checks", world_time_advance={"minutes": 1000})
        await take(game, "hunt", **HUNT, deadline_minutes=300)
        await game.host.ok("seat_player", table="north")
        await game.ok("dice_checks", world_time_advance={"minutes": 20})
        assert await minutes_left() == [280]
        await game.host.ok("seat_player", table="")
        assert await minutes_left() == [280]


async def test_converse_walks_back_unless_the_game_names_the_npc(sqlite_db):
    async with lucky(sqlite_db, toolsets=["quests", "table", "converse"]) as game:
        await game.ok("talk_to_npc", npc="Captain Marrow")
        await take(game, "hunt", **HUNT)
        await game.ok("attempt_stage", **CRABS)
        await game.acting(npc="Captain Marrow").ok("converse")
        assert (await game.ok("get_table_state"))["place"] == "Harbour"
        await game.ok("converse")
        assert (await game.ok("get_table_state"))["place"] == "Harbour Square"


async def test_look_up_completes_a_name_and_tells_what_helps(sqlite_db):
    async with lucky(sqlite_db) as game:
        [alley] = (await game.ok("look_up", name="netmakers"))["found"]
        assert alley["name"] == "Netmakers' Alley" and "stealth" in alley["approaches"]
        assert (await game.ok("look_up", name="Driftwood"))["found"][0]["adds"] == 0
        await game.refused("validation_failed", "look_up", name="Tollgate")
