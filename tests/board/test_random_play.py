"""Whatever members do, and however the clock jumps, no money is made, lost or stranded."""

import random
from collections import Counter
from typing import get_args

import sqlalchemy as sa

from mcp_npc_tasks.board import tables
from mcp_npc_tasks.board.rules.task import FINAL, MemberAction, State
from mcp_npc_tasks.players.ledger import balances
from mcp_npc_tasks.store.statements import Statement
from tests.board.hall import STOCKED, cast, differences, job, report
from tests.support import Clock, lines, play

BALANCES, TASKS = Statement(sa.select(balances)), Statement(sa.select(tables.tasks))
NAMES = ["ann", "bo", "cy", "lead"]
ALL_THE_GOLD = 10_000 * len(NAMES) + 2500
ENDINGS = ("cancel", "release", "dispute")  # drawn less often, so that tasks get further


async def checked_states(game):
    async def read(tx):
        return await tx.all(BALANCES), await tx.all(TASKS)

    held, tasks = await game.engine.database.read(read)
    held = Counter({row["account"]: row["amount"] for row in held})
    assert held.total() == ALL_THE_GOLD
    for task in tasks:
        owed = 0 if task["state"] in FINAL else task["reward"]
        assert held[f"escrow:board-{task['id']}"] == owed
    return {f"board-{task['id']}": task["state"] for task in tasks}


async def act_at_random(dice, player, task_id, as_npc):
    task = (await player.ok("get_board_task", task_id=task_id, as_npc=as_npc))["task"]
    allowed = task["allowed_actions"]
    if allowed and dice.random() < 0.9:
        [action] = dice.choices(allowed, [1 if name in ENDINGS else 4 for name in allowed])
    else:
        action = dice.choice(get_args(MemberAction))
    reply = await player.call(
        "act_on_board_task",
        task_id=task_id,
        action=action,
        as_npc=as_npc,
        answers=[dice.choice(["Yes", "Yes", ""]) for _ in task["checklist"]],
        verdicts=[dice.random() < 0.4 for _ in task["checklist"]],
        member=dice.choice(NAMES),
        outcome=dice.choice(["settled", "refunded"]),
        add_reward=dice.choice([1, 300, 50_000]),
    )
    assert reply["status"] != "unavailable"
    assert action in allowed or reply["status"] != "ok"
    assert action not in allowed or reply["status"] not in ("forbidden", "state_conflict")


async def test_purses_and_escrow_always_add_up(db):
    dice, clock, seen = random.Random(4), Clock(), set()
    async with play(db, STOCKED, clock=clock, npc="Smith") as game:
        players = await cast(game, *NAMES)
        for player in players[1:]:
            await report(player, gained=lines(gold=10_000))
        cast_of = [(player, False) for player in players]
        cast_of += [(game.host, True), (game.acting(role="operator"), False)]
        for _ in range(600):
            states = await checked_states(game)
            seen.update(states.values())
            live = [task_id for task_id, state in states.items() if state not in FINAL]
            player, as_npc = dice.choice(cast_of)
            if len(live) < 5:
                terms = job(
                    template=dice.choice(["piecework", "piecework", "contest"]),
                    reward=dice.randint(1, 600),
                    deadline=dice.choice(["20h", "4d"]),
                )
                await player.call("post_board_task", **terms, as_npc=as_npc)
            elif dice.random() < 0.06:
                clock.advance(hours=dice.choice([1, 10, 23, 50]))
                if dice.random() < 0.5:
                    await game.engine.tick()
            else:
                await act_at_random(dice, player, dice.choice(live), as_npc)
        assert await differences(game) == []
    assert seen == set(get_args(State))
