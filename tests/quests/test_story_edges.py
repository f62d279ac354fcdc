"""Where steps, choices and deadlines meet limits, coins and edits of the world."""

from dataclasses import replace

from mcp_npc_tasks.steps.checklist import resolve_line
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.world.names import Index
from tests.harrow import entry, harrow, report, step, tale
from tests.support import codes, lines, play, publish

EFFORT = "low = 100"
EASY, BRUTAL = step("clear", "Mine"), step("clear", "Mine") | {"difficulty": "brutal"}


def without(world, table, *names):
    kept = (entry for entry in getattr(world, table).values() if entry.name not in names)
    return replace(world, **{table: Index(kept)})


async def test_one_clear_is_paid_once_however_many_difficulties_it_meets(sqlite_db):
    async with play(sqlite_db, harrow(budget=EFFORT), npc="Captain") as game:
        alone = await game.ok("draft_agent_task", **tale(BRUTAL))
        both = await game.ok("draft_agent_task", **tale(EASY, BRUTAL))
        assert both["reward_budget"] == alone["reward_budget"]
        in_turn = await game.ok("draft_agent_task", **tale(EASY, BRUTAL, in_order=True, gold=260))
        assert in_turn["pay_basis"].startswith("clear Mine (easy): 100; clear Mine (brutal): 160")


async def test_a_delivery_that_takes_work_is_no_talk_quest(sqlite_db):
    def parcel(name, *steps):
        thing = {"name": name}
        return tale(
            *steps,
            task_type="courier",
            finish_npc="Clerk",
            quest_object=thing,
            gold=10 if steps else 1,
        )

    async with play(sqlite_db, harrow(budget=EFFORT), npc="Captain") as game:
        for name in ("Letter", "Flask"):
            await publish(game, **parcel(name))
        refusal = await game.refused("rule_violation", "draft_agent_task", **parcel("Box"))
        assert set(codes(refusal)) == {"daily_talk_limit"}
        assert refusal["suggestion"]["steps"]
        await publish(game, **parcel("Box", step("defeat", "Rat")))


async def test_a_list_that_disagrees_with_steps_is_not_dropped_in_silence(sqlite_db):
    async with play(sqlite_db, harrow(), npc="Captain") as game:
        terms = tale(step("hand_in", "Pelt", 2), gold=300)
        draft = await game.ok("draft_agent_task", **terms, finish_submit_items=lines(Pelt=2))
        assert "rejected" not in draft
        changes = {"steps": terms["steps"], "finish_submit_items": lines(Pelt=5)}
        updated = await game.ok(
            "update_task_draft", draft_id=draft["draft_id"], modify_fields=changes
        )
        [rejected] = updated["rejected"]
        assert "modify_fields.finish_submit_items.0" in rejected.values()


async def test_a_choice_pays_one_line_and_is_rejected_where_there_is_none(sqlite_db):
    world = harrow()
    async with play(sqlite_db, world, npc="Captain") as game:
        quest = await publish(game, **tale(EASY, reward_choices=lines(Salve=1, Torch=2)))
        plain = await publish(game, **tale(EASY))
    salve = replace(world.items["Salve"], aliases=("Torch",))
    merged = replace(
        world,
        items=Index([*without(world, "items", "Salve", "Torch").items.values(), salve]),
        npcs=Index(replace(npc, shop=()) for npc in world.npcs.values()),
    )
    async with play(sqlite_db, merged, npc="Captain") as game:
        await report(game, EASY)
        paid = await game.ok("turn_in_task", task_id=quest["task_id"], choice="Salve")
        assert paid["rewards"] == lines(gold=200, Salve=2)
        paid = await game.ok("turn_in_task", task_id=plain["task_id"], choice="Salve")
        assert (paid["rewards"], len(paid["rejected"])) == (lines(gold=200), 1)


async def test_a_deadline_stands_still_while_its_quest_is_void(db):
    async with play(db, harrow(), npc="Captain") as game:
        await report(game, game_minutes=10)
        quest = await publish(game, **tale(step("defeat", "Ogre"), deadline_minutes=100))
        await report(game, game_minutes=40)
    async with play(db, without(harrow(), "targets", "Ogre"), npc="Captain") as game:
        await report(game, game_minutes=5000)
    async with play(db, harrow(), npc="Captain") as game:
        await report(game, game_minutes=5000)
        assert (await entry(game, quest))["minutes_left"] == 70
        await report(game, game_minutes=5071)
        assert (await game.ok("list_tasks"))["tasks"][0]["status"] == "expired"


async def test_a_void_quest_names_what_is_really_missing(sqlite_db):
    world = harrow()
    async with play(sqlite_db, world, npc="Captain") as game:
        await publish(game, **tale(BRUTAL))
        await publish(game, **tale(step("talk", "Smith")))
    stages = (replace(s, targets={}, levels={"easy": 1}) for s in world.stages.values())
    async with play(sqlite_db, replace(world, targets=Index([]), stages=Index(stages))) as game:
        events = (await game.host.ok("list_events"))["events"]
        voided = [event["missing"] for event in events if event["type"] == "task_voided"]
        assert voided == [["Mine (brutal)"]]  # a talk needs no targets


def test_a_step_reads_and_says_coins():
    world = replace(harrow(), coins={"cp": 1, "gp": 100})
    line = resolve_line(world, {"action": "show", "target": "gp", "count": 3})
    assert (line.target, line.count) == ("gold", 300)
    assert kind_of("show").words(world, line) == "show 3 gp"
