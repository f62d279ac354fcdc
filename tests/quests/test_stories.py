"""The shapes that real quests have, each played to its payout."""

import json
from dataclasses import replace

import pytest

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.kinds import Kind
from mcp_npc_tasks.world.load import load_world
from mcp_npc_tasks.world.model import Item, Target
from mcp_npc_tasks.world.names import Index
from tests.board.hall import feed
from tests.harrow import entry, harrow, have, report, step, tale
from tests.support import Clock, builtin, codes, handshake, lines, play, publish, stage
from tests.village import ITEMS, STAGES, VILLAGE, errand, haggle, village
from tests.world.cfn import miniature

RING = {"name": "Lost ring", "found_at": "alley"}
INQUIRY = [step("talk", "Clerk"), step("search", "Pier"), step("talk", "Keeper")]
# The terms, and what the game then reports.
SHAPES = {
    "fetch one item": (
        tale(step("hand_in", "Ledger"), task_type="fetch_special"),
        {"gained": lines(Ledger=1)},
    ),
    "collect eight": (
        tale(step("hand_in", "Pelt", 8), task_type="gather"),
        {"gained": lines(Pelt=8)},
    ),
    "clear a place": (
        tale(step("clear", "Mine"), task_type="clear_stage"),
        {"cleared": stage("Mine")},
    ),
    "kill a named foe": (tale(step("defeat", "Ogre"), task_type="hunt"), None),
    "talk": (tale(step("talk", "Smith")), None),
    "kill many": (
        tale(step("defeat", "Rat", 10), step("defeat", "Rat-catcher", 4), task_type="hunt"),
        None,
    ),
    "use a given thing": (tale(step("use", "Well"), quest_object={"name": "Vial"}), None),
    "an investigation": (tale(*INQUIRY, in_order=True), None),
    "touch three things": (tale(step("use", "Beacon", 3)), None),
    "find a lost thing": (tale(step("search", "Alley"), quest_object=RING), None),
    "escort before nightfall": (tale(step("escort", "Pilgrim"), deadline_minutes=300), None),
}


async def paid(game, quest, **more):
    return await game.acting(npc=quest["finish_npc"]).ok(
        "turn_in_task", task_id=quest["task_id"], **more
    )


@pytest.mark.parametrize("shape", SHAPES)
async def test_a_real_quest_is_haggled_tracked_and_paid_once(db, shape):
    terms, reported = SHAPES[shape]
    async with play(db, harrow(), npc="Captain") as game:
        await report(game, game_minutes=1000)
        draft = await game.ok("draft_agent_task", **terms)
        greedy = {"draft_id": draft["draft_id"], "modify_fields": {"rewards": lines(gold=9999)}}
        refusal = await game.refused("validation_failed", "update_task_draft", **greedy)
        raised = await game.ok("update_task_draft", **refusal["suggestion"])
        assert raised["terms"] == draft["terms"] | {"rewards": lines(gold=draft["bargain_ceiling"])}
        quest = await game.ok("confirm_agent_task", **handshake(raised))
        await game.refused("rule_violation", "turn_in_task", task_id=quest["task_id"])
        await report(game, *([] if reported else terms["steps"]), **reported or {})
        assert await paid(game, quest) == await paid(game, quest)
        journal = await game.ok("get_journal")
        told = [event["type"] for event in await feed(game) if event.get("task_id")]
    assert journal["purse"]["gold"] == draft["bargain_ceiling"] and not journal["active_quests"]
    assert told == ["task_confirmed", "task_progressed", "task_ready", "task_completed"]


async def test_a_letter_is_carried_to_another_npc_and_goes_with_the_quest(db):
    async with play(db, harrow(), npc="Captain") as game:
        letter = tale(
            task_type="courier", finish_npc="Smith", quest_object={"name": "Sealed letter"}
        )
        quest = await publish(game, **letter)
        assert (await entry(game, quest))["quest_object"] == {"name": "Sealed letter", "held": True}
        assert codes(await game.call("turn_in_task", task_id=quest["task_id"])) == ["wrong_npc"]
        assert (await paid(game, quest))["quest_object"] == "Sealed letter"
        assert "letter" not in json.dumps((await game.ok("get_journal"))["inventory"])


async def test_a_lost_thing_is_held_once_its_step_is_done(db):
    async with play(db, harrow(), npc="Captain") as game:
        quest = await publish(
            game, **tale(step("search", "Alley"), step("use", "Well"), quest_object=RING)
        )
        assert not (await entry(game, quest))["quest_object"]["held"]
        await report(game, step("search", "Alley"))
        assert (await entry(game, quest))["quest_object"]["held"]
        assert (await feed(game))[-1]["found"] == "Lost ring"


async def test_steps_in_order_count_only_after_the_one_before(db):
    async with play(db, harrow()) as game:
        await game.ok("talk_to_npc", npc="Captain")
        quest = await publish(game, **tale(*INQUIRY, step("talk", "Clerk"), in_order=True))
        await report(game, step("search", "Pier"), step("talk", "Keeper"))
        assert await have(game, quest) == [0, 0, 0, 0]
        await game.ok("talk_to_npc", npc="Clerk")
        assert await have(game, quest) == [1, 0, 0, 0]
        await report(game, step("talk", "Keeper"), step("visit", "Pier"), step("search", "Pier"))
        assert await have(game, quest) == [1, 1, 0, 0]
        await report(game, step("talk", "Keeper"), step("talk", "Clerk"))
        assert (await entry(game, quest))["ready"]


async def test_a_deed_counts_from_confirmation_for_every_quest_and_the_journal_says_so(db):
    hunt = tale(step("defeat", "Rat", 8), task_type="hunt")
    async with play(db, harrow(), npc="Captain") as game:
        await report(game, step("defeat", "Rat", 100))
        first = await publish(game, **hunt)
        await report(game, step("defeat", "rat", 3))
        second = await publish(game, **hunt)
        await report(game, step("defeat", "Rat", 5))
        assert [await have(game, first), await have(game, second)] == [[8], [5]]
        assert "note" not in await entry(game, first)
        await report(game, step("defeat", "Rat", 3))
        assert second["task_id"] in (await entry(game, first))["note"]


async def test_two_quests_that_are_ready_on_the_same_goods_say_so(db):
    pelts = tale(step("hand_in", "Pelt", 8), task_type="gather")
    async with play(db, harrow(), npc="Captain") as game:
        first, second = await publish(game, **pelts), await publish(game, **pelts)
        await report(game, gained=lines(Pelt=15))
        assert f"same goods as {second['task_id']}" in (await entry(game, first))["note"]
        await report(game, gained=lines(Pelt=1))
        assert "note" not in await entry(game, first)


async def test_a_quest_expires_on_the_hosts_clock(db):
    escort = tale(step("escort", "Pilgrim"), deadline_minutes=60)
    async with play(db, harrow(), npc="Captain") as game:
        assert codes(await game.call("draft_agent_task", **escort)) == ["not_in_this_world"]
        await report(game, game_minutes=5000)
        quest = await publish(game, **escort)
        await report(game, game_minutes=5060)
        await report(game, game_minutes=4000)
        assert (await entry(game, quest))["minutes_left"] == 0
        await report(game, step("escort", "Pilgrim"), game_minutes=5061)
        await game.refused("state_conflict", "turn_in_task", task_id=quest["task_id"])
        assert [task["status"] for task in (await game.ok("list_tasks"))["tasks"]] == ["expired"]
        assert [event["type"] for event in await feed(game)].count("task_expired") == 1


async def test_a_chain_a_choice_and_reputation(db):
    async with play(db, harrow(), npc="Captain") as game:
        first = await publish(game, **tale(step("use", "Well"), title="The well"))
        sequel = tale(
            step("use", "Beacon"),
            rewards=lines(gold=100, reputation=5),
            follows="1",
            reward_choices=lines(Cloak=1, Salve=2),
        )
        assert codes(await game.call("draft_agent_task", **sequel)) == ["follows_unfinished"]
        await report(game, step("use", "Well"))
        await paid(game, first)
        quest = await publish(game, **sequel)
        assert quest["reward_value"] == 100 + 50 + 60
        assert [each["title"] for each in (await entry(game, quest))["chain"]] == ["The well"]
        assert (await game.ok("talk_to_npc"))["recent_quests"][0]["follows"] == first["task_id"]
        await report(game, step("use", "Beacon"))
        for choice in ({}, {"choice": "Torch"}):
            await game.refused(
                "needs_clarification", "turn_in_task", task_id=quest["task_id"], **choice
            )
        taken = await paid(game, quest, choice="salve")
        assert taken == await paid(game, quest, choice="Cloak")
        journal = await game.ok("get_journal")
    assert taken["rewards"] == lines(gold=100, reputation=5, Salve=2)
    assert journal["inventory"] == lines(Salve=2) and journal["purse"]["reputation"] == 5


async def test_a_choice_may_be_sent_as_the_question_lists_it(sqlite_db):
    async with play(sqlite_db, harrow(), npc="Captain") as game:
        offer = tale(step("use", "Well"), reward_choices=lines(Cloak=1, Salve=2))
        quest = await publish(game, **offer)
        await report(game, step("use", "Well"))
        greedy = {"task_id": quest["task_id"], "choice": "Salve ×3"}
        asked = await game.refused("needs_clarification", "turn_in_task", **greedy)
        assert "Salve ×2" in asked["clarify"]["question"]
        assert (await paid(game, quest, choice="Salve ×2"))["rewards"][-1:] == lines(Salve=2)


BROKEN = [
    (["unknown_target"], tale(step("defeat", "Ratt"))),
    (["wrong_action"], tale(step("use", "Rat"))),
    (["target_locked"], tale(step("defeat", "Wyrm"))),
    (["count_too_high"], tale(step("use", "Beacon", 4))),
    (["count_not_supported"], tale(step("clear", "Mine", 5))),
    (
        ["count_not_supported"],
        tale(task_type="clear_stage", finish_requirements=[{"stage_name": "Mine", "count": 5}]),
    ),
    (["difficulty_not_supported"], tale(step("defeat", "Rat") | {"difficulty": "brutal"})),
    (["npc_not_available"], tale(step("talk", "Hermit"))),
    (["npc_not_available"], tale(task_type="deliver_message", finish_npc="Hermit")),
    (["missing_requirement"], tale()),
    (["missing_requirement"], tale(task_type="courier", finish_npc="Smith")),
    (["missing_requirement", "not_for_this_type"], tale(step("use", "Well"), task_type="hunt")),
    (["too_many_steps"], tale(*INQUIRY, *INQUIRY, in_order=True)),
    (["real_item"], tale(step("use", "Well"), quest_object={"name": "torch"})),
    (["found_at_no_step"], tale(step("use", "Well"), quest_object=RING)),
    (["too_few_choices"], tale(step("use", "Well"), reward_choices=lines(Cloak=1))),
    (["xp_as_choice"], tale(step("use", "Well"), reward_choices=lines(Cloak=1, xp=9))),
    (["over_budget"], tale(step("use", "Well"), reward_choices=lines(Torch=1, Cloak=20))),
]


async def test_each_broken_story_is_refused_and_its_suggestion_passes(db):
    async with play(db, harrow(), npc="Captain") as game:
        for expected, draft in BROKEN:
            refusal = await game.refused("validation_failed", "draft_agent_task", **draft)
            assert codes(refusal) == expected, draft
            await game.ok("draft_agent_task", **refusal["suggestion"])


async def test_a_list_changes_the_steps_of_its_action_and_keeps_the_order(sqlite_db):
    async with play(sqlite_db, harrow(), npc="Captain") as game:
        steps = [step("talk", "Clerk"), step("hand_in", "Pelt", 2), step("use", "Well")]
        draft = await game.ok("draft_agent_task", **tale(*steps, in_order=True))
        assert (await game.ok("draft_agent_task", **draft["terms"]))["terms"] == draft["terms"]
        changed = await game.ok(
            "update_task_draft", draft_id="2", modify_fields={"finish_submit_items": lines(Torch=3)}
        )
    assert changed["terms"]["steps"] == [steps[0], step("hand_in", "Torch", 3), steps[2]]


async def test_a_report_can_skip_what_the_world_does_not_know(db):
    did = [step("defeat", "Slime"), step("fly", "Rat"), step("use", "Rat"), step("defeat", "Rat")]
    async with play(db, harrow(), npc="Captain") as game:
        quest = await publish(game, **tale(step("defeat", "Rat", 2)))
        refusal = await game.host.refused(
            "validation_failed", "report_progress", event_id="x", did=did
        )
        assert codes(refusal) == ["unknown_target", "unknown_action", "wrong_action"]
        reply = await report(game, *did, gained=lines(Mud=1, Pelt=1), skip_unknown=True)
        assert [r["path"] for r in reply["rejected"]] == ["did.0", "did.1", "did.2", "gained.0"]
        assert await have(game, quest) == [1]
        assert (await game.ok("get_journal"))["inventory"] == lines(Pelt=1)


async def test_an_item_with_no_open_source_is_refused_at_the_table_and_warned_of_with_a_game(db):
    silver = errand("gather", 20_000, finish_submit_items=lines({"Tide Silver": 1}))
    async with play(db, builtin(), npc="Odo Finch") as game:
        refusal = await game.refused("validation_failed", "draft_agent_task", **silver)
        assert "item_not_obtainable" in codes(refusal)
        context = await game.ok(
            "prepare_task_context", task_type="gather", requirement_keywords=["Tide Silver"]
        )
        assert "Tide Silver" not in json.dumps(context)
        await report(game)
        draft = await game.call("draft_agent_task", **silver)
        draft = await game.ok("draft_agent_task", **draft.get("suggestion", silver))
    assert "Tide Silver" in draft["warnings"][0]


async def test_suggestions_stay_near_the_giver_and_name_nothing_locked(sqlite_db):
    async with play(sqlite_db, harrow(), npc="Smith") as game:
        for _ in range(2):  # after which a want may call for someone further off
            context = await game.ok("prepare_task_context", task_type="deliver_message")
            draft = await game.ok("draft_agent_task", **context["suggested_draft"])
            assert draft["terms"]["finish_npc"] == "Keeper"
        refusal = await game.call(
            "draft_agent_task", **tale(step("clear", "Crate"), step("defeat", "Worm"))
        )
        assert "Crater" not in json.dumps(refusal) and "Wyrm" not in json.dumps(refusal)
        lost = await game.ok(
            "prepare_task_context", task_type="fetch_special", requirement_keywords=["lost ring"]
        )
    assert "quest_object" in lost["warnings"][0]


async def test_a_stage_with_one_difficulty_never_mentions_it(sqlite_db):
    async with play(sqlite_db, harrow(), npc="Captain") as game:
        context = await game.ok(
            "prepare_task_context", task_type="clear_stage", requirement_keywords=["Cellars"]
        )
        assert context["suggested_draft"]["finish_requirements"] == [{"stage_name": "Cellars"}]
        draft = await game.ok("draft_agent_task", **context["suggested_draft"])
        quest = await game.ok("confirm_agent_task", **handshake(draft))
        early = await game.call("turn_in_task", task_id=quest["task_id"])
        assert "easy" not in draft["draft_summary"] + json.dumps(early["validation_errors"])
        await report(game, cleared=[{"stage_name": "Cellars"}])
        await paid(game, quest)


@pytest.mark.parametrize("kind", ["game", "pack"])
async def test_a_world_without_stories_shows_none_of_this_and_refuses_it_with_advice(
    sqlite_db, tmp_path, kind
):
    miniature.build(tmp_path)
    world = load_world(tmp_path) if kind == "game" else VILLAGE
    async with play(sqlite_db, world, npc=next(iter(world.npcs))) as game:
        schemas = json.dumps([tool.input_schema for tool in (await game.client.list_tools()).tools])
        assert not any(
            word in schemas
            for word in ("steps", "quest_object", "deadline_minutes", "hunt", "choice")
        )
        draft = (await game.ok("prepare_task_context", task_type="clear_stage"))["suggested_draft"]
        [clear] = draft["finish_requirements"]
        more = {"finish_requirements": [clear | {"count": 5}], "deadline_minutes": 60}
        refusal = await game.refused("validation_failed", "draft_agent_task", **draft | more)
        assert codes(refusal) == ["count_not_supported", "not_in_this_world"]
        assert refusal["suggestion"] == draft


async def test_an_outdated_version_is_neither_confirmed_nor_cancelled(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        first = await game.ok("draft_agent_task", **errand())
        raised = await game.ok("update_task_draft", **haggle(first, gold=22_000))
        assert (first["version"], raised["version"]) == (1, 2)
        await game.refused("state_conflict", "confirm_agent_task", **handshake(first, version=1))
        await game.refused("state_conflict", "cancel_agent_task", draft_id="1", version=1)
        await game.ok("confirm_agent_task", **handshake(raised, version=2))


async def test_a_clock_that_steps_back_over_midnight_begins_no_new_day(db):
    clock = Clock()
    async with play(db, VILLAGE, npc="Smith", clock=clock) as game:
        await publish(game, **errand())
        clock.advance(hours=-9)
        await publish(game, **errand())
        for hours in (0, 9, -9):
            clock.advance(hours=hours)
            await game.refused("rule_violation", "draft_agent_task", **errand())


async def test_a_huge_inventory_comes_in_pages(sqlite_db):
    goods = [Item(f"Thing {n:04}", Kind.MATERIAL, 10, 5) for n in range(450)]
    async with play(sqlite_db, village(items=[*ITEMS, *goods])) as game:
        await game.host.ok("set_player_state", inventory=lines({item.name: 1 for item in goods}))
        pages = [await game.ok("get_journal")]
        while "next_cursor" in pages[-1]:
            pages.append(await game.ok("get_journal", cursor=pages[-1]["next_cursor"]))
    assert [len(page["inventory"]) for page in pages] == [200, 200, 50]


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (
            {
                "items": [
                    replace(x, price=x.price * 100) if x.name == "Potion" else x for x in ITEMS
                ]
            },
            "over_budget",
        ),
        ({"stages": STAGES[1:2]}, "unknown_stage"),
    ],
)
async def test_a_draft_is_checked_against_todays_world_at_confirmation(db, edit, code):
    terms = errand(
        "clear_stage", finish_requirements=stage("Mine"), rewards=lines(gold=20_000, Potion=9)
    )
    async with play(db, VILLAGE, npc="Smith") as game:
        draft = await game.ok("draft_agent_task", **terms)
    async with play(db, village(**edit), npc="Smith") as game:
        refusal = await game.refused("validation_failed", "confirm_agent_task", **handshake(draft))
        assert codes(refusal) == [code]
        await publish(game, **refusal["suggestion"])


@pytest.mark.parametrize("language", (Language.EN, Language.ZH))
async def test_a_context_stays_within_4_kb_among_5000_targets(sqlite_db, language):
    actions = ["defeat", *(f"action{n}" for n in range(15))]
    targets = [
        Target(f"{'怪' * 60}{n}", (actions[n % 16],), description="很长" * 200) for n in range(5000)
    ]
    world = replace(harrow(language=language), targets=Index(targets), stages=Index(()))
    async with play(sqlite_db, world, npc="Captain") as game:
        for task_type in ("hunt", "courier", "story"):
            context = await game.ok("prepare_task_context", task_type=task_type)
            assert (
                len(json.dumps(context, ensure_ascii=False, separators=(",", ":")).encode()) <= 4000
            )
            await game.ok("draft_agent_task", **context["suggested_draft"])


async def test_a_packs_own_type_lists_the_actions_that_it_allows(sqlite_db):
    world = harrow(
        budget='low = 100\n[task_types.bounty]\nlike = "hunt"\nactions = ["defeat", "escort"]'
    )
    async with play(sqlite_db, world, npc="Captain") as game:
        await game.ok(
            "draft_agent_task", **tale(step("escort", "Pilgrim"), task_type="bounty", gold=60)
        )
        refusal = await game.call(
            "draft_agent_task",
            **tale(step("defeat", "Rat"), step("use", "Well"), task_type="bounty", gold=20),
        )
    assert refusal["message"] == "bounty means steps of: defeat, escort."
    assert refusal["suggestion"]["steps"] == [step("defeat", "Rat")]


async def test_a_deed_done_no_times_is_no_deed(sqlite_db):
    async with play(sqlite_db, harrow(), npc="Captain") as game:
        quest = await publish(game, **tale(step("defeat", "Rat")))
        await report(game, {"action": "defeat", "target": "Rat", "count": 0})
        assert await have(game, quest) == [0]
