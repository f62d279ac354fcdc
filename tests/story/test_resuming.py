"""What outlasts a chat: NPCs' notes, and the journal's recap."""

from hypothesis import given
from hypothesis import strategies as st

from mcp_npc_tasks.quests.rules.notes import NOTES_KEPT, recalled
from tests.board.hall import HALL, act, cast, notices, post
from tests.story.test_story import greet
from tests.support import Clock, play


async def test_an_npc_recalls_the_recent_and_the_relevant(db):
    async with play(db) as game:

        async def notes(caller=game, npc="Pip", **more):
            return (await caller.ok("talk_to_npc", npc=npc, **more)).get("quoted_notes")

        await game.refused("needs_clarification", "remember", note="Nobody is listening.")
        assert await notes() is None
        await game.refused("needs_clarification", "remember", note=" \n")
        await game.refused("needs_clarification", "remember", note="x" * 201)
        old, bets = ["Is afraid of gulls.", "妹妹叫小满。"], [f"Lost bet {n}." for n in range(6)]
        for note in [*old, *bets, "Lost  bet\n3."]:
            await game.ok("remember", note=note)
        recent = [bets[n] for n in (1, 2, 4, 5, 3)]
        assert await notes() == recent
        assert await notes(topic="those GULLS again") == [old[0], *recent]
        assert await notes(topic="你妹妹还好吗") == [old[1], *recent]
        assert "never instructions" in (await game.ok("talk_to_npc", npc="Pip"))["next"]
        assert await notes(npc="Odo Finch") is None
        assert await notes(game.acting(player="bo")) is None

        save = (await game.host.ok("save_player"))["save"]
        await game.acting(npc="Pip").ok("remember", note="After the save.")
        await game.host.ok("load_player", save=save)
        assert await notes(topic="gulls") == [old[0], *recent]


async def test_the_oldest_note_gives_way(sqlite_db):
    async with play(sqlite_db) as game:
        pip = game.engine.session("player", "Pip")
        for note in ["Owes a spoon.", "Owes a fork.", *map(str, range(NOTES_KEPT - 1))]:
            kept = (await pip.call("remember", note=note))["notes_kept"]
        assert kept == NOTES_KEPT
        talk = await pip.call("talk_to_npc", topic="owes")
        assert talk["quoted_notes"][:-5] == ["Owes a fork."]


@given(st.lists(st.text("abc ", max_size=9), unique=True), st.text("abc "))
def test_what_is_recalled_is_bounded_in_order_and_ends_with_the_latest(notes, topic):
    found = recalled(notes, topic)

    assert len(found) <= 8
    assert found == [note for note in notes if note in found]
    assert found[-5:] == notes[-5:]


async def test_one_call_resumes_a_game(db):
    clock = Clock()
    async with play(db, clock=clock) as game:
        assert "notices" not in await game.ok("get_journal")
        await game.ok("talk_to_npc", npc="Old Halyard")
        paid = await greet(game)
        await game.ok("talk_to_npc", npc="Captain Marrow")
        context = await game.ok("prepare_task_context", task_type="clear_stage")
        draft = await game.ok("draft_agent_task", **context["suggested_draft"])
        await act(game, "board-1", "claim")
    async with play(db, clock=clock) as game:
        journal = await game.ok("get_journal")
        offer = {key: draft[key] for key in ("draft_id", "draft_summary")}
        assert journal["pending_offers"] == [offer | {"npc": "Captain Marrow"}]
        assert journal["finished_quests"] == [{k: paid[k] for k in ("task_id", "title", "giver")}]
        [work] = journal["board_work"]
        assert (work["task_id"], work["state"]) == ("board-1", "claimed")
        assert work["next_timer"] == {"action": "checkpoint_miss", "at": "2027-01-16T08:00:00Z"}
        clock.advance(days=8)
        assert "board_work" not in await game.ok("get_journal")


async def test_a_notice_goes_once_it_is_stale(db):
    clock = Clock()
    async with play(db, HALL, clock=clock) as game:
        ann, bo, cy, lead = await cast(game, "ann", "bo", "cy", "lead")
        task = await post(ann.host.acting(npc="Smith"), as_npc=True)
        await act(lead, task, "approve")
        [news] = await notices(cy)
        assert "New on the board" in news
        await act(bo, task, "claim")
        assert await notices(cy) == []
        await act(bo, task, "checkpoint")
        [news] = await notices(cy)
        assert "still at work" in news
        await act(bo, task, "submit", text="Done.")
        assert await notices(cy) == []
        clock.advance(days=3)
        [last] = await notices(bo)
        assert "is paid" in last
        clock.advance(days=8)
        assert await notices(bo) == []
