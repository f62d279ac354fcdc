"""Ways to be paid or heard that the rules do not intend."""

import pytest

from tests.board.hall import (
    GUILD,
    HALL,
    ORE_WANTED,
    act,
    cast,
    denied,
    listed,
    look,
    notices,
    post,
    with_guild,
)
from tests.support import play


async def test_a_line_of_free_text_does_not_excuse_an_npcs_objectives(db):
    mixed = ORE_WANTED.replace("checklist = [", 'checklist = [{ text = "Say how it went" }, ')
    async with play(db, with_guild(GUILD + mixed)) as game:
        [task_id] = await listed(game)
        await act(game, task_id, "claim")
        work = {"text": "Done.", "answers": ["Well", "", ""]}
        assert await denied("rule_violation", game, task_id, "submit", **work) == "objective_unmet"


async def test_an_operator_cannot_rule_on_their_own_dispute(db):
    async with play(db, HALL) as game:
        ann, bo = await cast(game, "ann", "bo")
        task_id = await post(ann)
        for action in ("claim", "submit", "dispute"):
            await act(bo, task_id, action, text="Junk")
        judge, ruling = bo.acting(role="operator"), {"outcome": "settled", "member": "bo"}
        assert await denied("forbidden", judge, task_id, "resolve", **ruling) == "own_dispute"


@pytest.mark.parametrize(("agent", "owner"), [("bo", "judge"), ("judge", "bo"), ("ann", "judge")])
async def test_an_operator_cannot_rule_where_they_share_an_owner_with_a_party(db, agent, owner):
    async with play(db, HALL) as game:
        ann, bo, judge, other = await cast(game, "ann", "bo", "judge", "other")
        await game.acting(player=agent).host.ok("set_player_owner", owner=owner)
        task_id = await post(ann)
        for action in ("claim", "submit", "dispute"):
            await act(bo, task_id, action, text="Junk")
        judge, ruling = judge.acting(role="operator"), {"outcome": "settled", "member": "bo"}
        assert await denied("forbidden", judge, task_id, "resolve", **ruling) == "own_dispute"
        ruled = await act(other.acting(role="operator"), task_id, "resolve", **ruling)
    assert ruled["state"] == "settled"


async def test_an_offer_of_transfer_reaches_only_whom_it_names_and_only_once(db):
    async with play(db, HALL) as game:
        ann, bo, cy = await cast(game, "ann", "bo", "cy")
        task_id = await post(ann)
        await act(bo, task_id, "claim")
        for _ in range(3):
            await act(bo, task_id, "offer_transfer", member="cy")
        assert "offered_to" in await look(cy, task_id)
        assert "offered_to" not in await look(ann, task_id)
        assert sum("transfer_accept" in text for text in await notices(cy)) == 1
