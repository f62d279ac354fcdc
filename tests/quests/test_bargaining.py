import pytest
from mcp import types

from tests.support import Clock, codes, handshake, lines, play, publish, stage
from tests.village import NO_LIMITS, VILLAGE, errand, haggle, village


def job(**terms):
    """Only work can be haggled above its budget, which is 20,000 to 60,000 before affinity."""
    return errand("clear_stage", finish_requirements=stage("Mine"), **terms)


async def test_a_greedy_stranger_is_refused_and_settles_for_the_ceiling(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        offer = await game.ok("draft_agent_task", **errand(gold=20_000))
        greedy = await game.refused(
            "validation_failed", "update_task_draft", **haggle(offer, 90_000)
        )
        assert codes(greedy) == ["over_budget"]
        assert (await game.ok("update_task_draft", **greedy["suggestion"]))[
            "bargain_remaining"
        ] == 1
        await game.ok("confirm_agent_task", **handshake(offer))
        [task] = (await game.ok("list_tasks"))["tasks"]
    assert task["rewards"] == lines(gold=26_000)


async def test_a_suggestion_leaves_alone_the_lines_that_were_not_greedy(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        offer = await game.ok(
            "draft_agent_task", **job(rewards=lines(gold=18_000, xp=1_000, Potion=2))
        )
        greedy = haggle(offer, rewards=lines(gold=150_000, xp=1_000, Potion=2))
        suggestion = (await game.call("update_task_draft", **greedy))["suggestion"]
    assert suggestion == haggle(offer, rewards=lines(gold=24_000, xp=1_000, Potion=2))


async def test_the_raise_is_measured_from_the_first_offer_and_honoured_above_the_budget(db):
    async with play(db, VILLAGE, npc="Elder") as game:
        offer = await game.ok("draft_agent_task", **job(gold=50_000))
        assert offer["bargain_ceiling"] == 75_000
        await game.ok("update_task_draft", **haggle(offer, 74_000))
        for gold, code in ((75_001, "over_budget"), (19_999, "under_budget")):
            refusal = await game.refused(
                "validation_failed", "update_task_draft", **haggle(offer, gold)
            )
            assert codes(refusal) == [code]
        await game.ok("update_task_draft", **haggle(offer, 75_000))
        assert (await game.ok("confirm_agent_task", **handshake(offer)))["reward_value"] == 75_000


@pytest.mark.parametrize("ending", ["confirm_agent_task", "cancel_agent_task"])
async def test_the_third_change_is_refused_but_the_draft_can_still_end(db, ending):
    async with play(db, VILLAGE, npc="Smith") as game:
        offer = await game.ok("draft_agent_task", **errand())
        same = await game.ok("update_task_draft", **haggle(offer, rewards=lines(金币=20_000)))
        assert same["bargain_remaining"] == 2
        await game.ok("update_task_draft", **haggle(offer, 21_000))
        last = await game.ok("update_task_draft", **haggle(offer, title="Another name"))
        assert (last["terms"]["rewards"], last["bargain_remaining"]) == (lines(gold=21_000), 0)
        await game.refused("bargain_limit_exceeded", "update_task_draft", **haggle(offer, 22_000))
        first = await game.ok(ending, **handshake(offer))
        stored = await game.stored()
        assert await game.ok(ending, **handshake(offer)) == first
        assert await game.stored() == stored
        for other in {"confirm_agent_task", "cancel_agent_task", "update_task_draft"} - {ending}:
            await game.refused("no_pending_draft", other, **handshake(offer), modify_fields={})


async def test_the_ceiling_moves_with_the_requirements(db):
    async with play(db, VILLAGE, npc="Elder") as game:
        ore = lines({"Iron Ore": 30})
        offer = await game.ok(
            "draft_agent_task", **errand("gather", 48_000, finish_submit_items=ore)
        )
        less = haggle(offer, finish_submit_items=lines({"Iron Ore": 1}))
        refusal = await game.refused("validation_failed", "update_task_draft", **less)
        updated = await game.ok("update_task_draft", **refusal["suggestion"])
    assert updated["reward_budget"] == {"final_min": 375, "final_max": 30_625}
    assert updated["bargain_ceiling"] == updated["reward_value"] == 30_625


async def test_a_draft_keeps_the_chapter_and_affinity_that_it_was_made_with(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        offer = await game.ok("draft_agent_task", **errand())
        await game.host.ok("set_player_state", chapter=4, affinity=100)
        updated = await game.ok("update_task_draft", **haggle(offer, 21_000))
    assert (updated["reward_budget"], updated["bargain_ceiling"]) == (
        offer["reward_budget"],
        26_000,
    )


async def test_a_new_draft_replaces_only_this_npcs_and_starts_within_the_plain_budget(db):
    async with play(db, VILLAGE) as game:
        smith, elder = game.acting(npc="Smith"), game.acting(npc="Elder")
        old, other = [
            await npc.ok("draft_agent_task", **job(gold=54_000)) for npc in (smith, elder)
        ]
        await smith.ok("update_task_draft", **haggle(old, 65_000))
        await smith.refused("validation_failed", "draft_agent_task", **job(gold=65_000))
        new = await smith.ok("draft_agent_task", **errand())
        assert new["bargain_remaining"] == 2
        for draft_id in (old["draft_id"], "draft-99", "nonsense"):
            stale = await smith.refused("no_pending_draft", "cancel_agent_task", draft_id=draft_id)
            assert stale["pending_draft"]["draft_id"] == new["draft_id"]
        shown = (await elder.ok("talk_to_npc"))["pending_draft"]
        assert shown == {
            key: other[key] for key in other.keys() - {"status", "next", "ui_hint", "pay_basis"}
        }
        # With no NPC chosen, the draft itself says who gives it.
        await game.ok("confirm_agent_task", **handshake(other))


async def test_a_task_type_cannot_be_bargained_and_early_words_are_dropped(db):
    async with play(db, VILLAGE, npc="Smith") as game:
        offer = await game.ok("draft_agent_task", **errand(description="Too soon", get_dialogue=[]))
        assert offer["ignored"] == ["description", "get_dialogue"]
        change = haggle(offer, task_type="gather")
        refusal = await game.refused("needs_clarification", "update_task_draft", **change)
    [invalid] = refusal["clarify"]["invalid"]
    assert invalid["key"] == "modify_fields.task_type" and "draft_agent_task" in invalid["reason"]


async def test_a_refusal_is_remembered_for_thirty_minutes_as_advice_only(db):
    clock = Clock()
    async with play(db, VILLAGE, npc="Smith", clock=clock) as game:
        offer = await game.ok("draft_agent_task", **errand())
        await game.ok("cancel_agent_task", draft_id=offer["draft_id"])
        clock.advance(minutes=29)
        assert (await game.ok("talk_to_npc"))["recently_refused"]
        assert "refused" in (await game.ok("draft_agent_task", **errand()))["warnings"][0]
        clock.advance(minutes=1)
        assert not (await game.ok("talk_to_npc"))["recently_refused"]


async def test_tasks_are_listed_newest_first_in_pages_and_by_status(db):
    async with play(db, village(limits=NO_LIMITS), npc="Smith") as game:
        ids = [(await publish(game, **errand()))["task_id"] for _ in range(12)]
        await game.ok("abandon_task", task_id=ids[3])
        first = await game.ok("list_tasks")
        second = await game.ok("list_tasks", cursor=first["next_cursor"])
        abandoned = await game.ok("list_tasks", status="abandoned")
        await game.refused("needs_clarification", "list_tasks", cursor="page two")
    assert [task["task_id"] for task in first["tasks"] + second["tasks"]] == ids[::-1]
    assert "next_cursor" not in second
    assert [task["task_id"] for task in abandoned["tasks"]] == [ids[3]]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_with_ask_player_only_the_persons_own_yes_confirms(db, mode):
    answers, questions = ["decline", "cancel", "accept"], []

    async def person(context, params):
        questions.append(params.message)
        return types.ElicitResult(action=answers.pop(0))

    async with play(db, VILLAGE, npc="Smith", ask_player=True, mode=mode, elicit=person) as game:
        offer = await game.ok("draft_agent_task", **errand())
        for _ in range(2):
            await game.refused("forbidden", "confirm_agent_task", **handshake(offer))
        assert "pending_draft" in await game.ok("talk_to_npc")
        for _ in range(2):
            await game.ok("confirm_agent_task", **handshake(offer))
    assert len(questions) == 3 and "20,000 gold" in questions[0]


async def test_an_answer_does_not_cover_terms_that_changed_while_the_person_thought(db):
    questions = []

    async def person(context, params):
        questions.append(params.message)
        await game.ok("update_task_draft", **haggle(offer, 10_000))
        return types.ElicitResult(action="accept" if len(questions) == 1 else "decline")

    async with play(db, VILLAGE, npc="Smith", ask_player=True, elicit=person) as game:
        offer = await game.ok("draft_agent_task", **errand())
        assert (await game.call("confirm_agent_task", **handshake(offer)))["status"] == "forbidden"
    assert "10,000 gold" in questions[1]


async def test_ask_player_still_confirms_for_a_client_that_cannot_ask(db):
    async with play(db, VILLAGE, npc="Smith", ask_player=True) as game:
        assert (await publish(game, **errand()))["status"] == "confirmed"


async def test_a_conversation_fixed_to_one_npc_cannot_touch_anothers_draft(db):
    async with play(db, VILLAGE) as game:
        draft = await game.acting(npc="Smith").ok("draft_agent_task", **errand())
        elder = game.acting(npc="Elder")
        await elder.refused("forbidden", "update_task_draft", **haggle(draft, gold=21_000))
        await elder.refused("forbidden", "confirm_agent_task", **handshake(draft))
        await elder.refused("forbidden", "cancel_agent_task", draft_id=draft["draft_id"])
        missing = await elder.refused("no_pending_draft", "cancel_agent_task", draft_id="draft-99")
    assert "pending_draft" not in missing


async def test_a_quest_that_makes_a_loss_does_not_refill_the_days_allowance(db):
    async with play(db, village(limits={"daily_value": 1}), npc="Elder") as game:
        await publish(game, **errand(gold=30_000))
        await publish(game, **errand("gather", 30_000, finish_submit_items=lines({"Iron Ore": 55})))
        context = await game.ok("prepare_task_context", task_type="greet", reward_types={})
    assert "may grant 30000 more today" in context["rule_hint"]
