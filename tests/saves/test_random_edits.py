"""A state machine that mixes play with renames, removals, saves and loads, against a model."""

import copy
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from itertools import count
from random import Random

import pytest

from tests.board.hall import act, differences, feed, look, post, report
from tests.saves.editing import edited, load, ore_quest, save_of, statuses
from tests.saves.test_edits import holdings
from tests.support import lines, play, stage

GROUPS = (["Iron Ore", "Bread", "Potion"], ["Mine", "Meadow"], ["Smith", "Elder"], ["gold"])
REMOVABLE = ("Iron Ore", "Bread", "Mine")


@dataclass
class Model:
    """One player's state, in the names that the world began with."""

    held: Counter = field(default_factory=Counter)
    quests: dict = field(default_factory=dict)  # by id: fresh, cleared or completed


class Machine:
    def __init__(self, db, random):
        self.db, self.random, self.stack, self.fresh = db, random, AsyncExitStack(), count()
        self.names, self.without = {name: name for group in GROUPS for name in group}, set()
        self.model, self.saves, self.posted, self.announced = Model(), [], [], {}
        self.seen = 0

    @property
    def possible(self):
        return not self.without & {"Mine", "Iron Ore"}

    async def restart(self):
        await self.stack.aclose()
        world = edited(self.names, without=self.without)
        self.game = await self.stack.enter_async_context(
            play(self.db, world, npc=self.names["Smith"])
        )
        if "Mine" in self.without:
            self.model.held["gold"] += 10 * len(self.posted)
            assert {(await look(self.game, t))["state"] for t in self.posted} <= {"refunded"}
            self.posted = []

    async def rename(self):
        group = self.random.choice(GROUPS)
        one, other = self.random.choice(group), self.random.choice(group)
        names = self.names
        names[one], names[other] = names[other], names[one]
        if one == other:
            names[one] = f"Name {next(self.fresh)}"
        await self.restart()

    async def remove_or_bring_back(self):
        self.without = set() if self.without else {self.random.choice(REMOVABLE)}
        await self.restart()

    async def loot(self):
        found = {name: 2 for name in (*GROUPS[0], "gold") if name not in self.without}
        await report(self.game, gained=lines({self.names[x]: n for x, n in found.items()}))
        self.model.held.update(found)

    async def take_a_quest(self):
        if self.possible and {*self.model.quests.values()} <= {"completed"}:  # one win pays once
            names = (self.names[name] for name in ("Mine", "Iron Ore", "gold"))
            self.model.quests[await ore_quest(self.game, *names)] = "fresh"

    async def clear(self):
        if "Mine" not in self.without:
            await report(self.game, cleared=stage(self.names["Mine"]))
            quests = self.model.quests
            quests |= {id: "cleared" for id, state in quests.items() if state == "fresh"}

    async def turn_in(self):
        for id, state in self.model.quests.items():
            due = state == "cleared" and self.possible and self.model.held["Iron Ore"] >= 2
            reply = await self.game.call("turn_in_task", task_id=id)
            assert (reply["status"] == "completed") == (due or state == "completed"), reply
            if due:
                self.model.held.update({"gold": 50_000, "Iron Ore": -2})
                self.model.quests[id] = "completed"

    async def post_or_cancel(self):
        if self.posted:
            await act(self.game, self.posted.pop(), "cancel")
            self.model.held["gold"] += 10
        elif "Mine" not in self.without and self.model.held["gold"] >= 10:
            checklist = [{"stage_name": self.names["Mine"]}]
            self.posted.append(await post(self.game, reward=10, checklist=checklist))
            self.model.held["gold"] -= 10

    async def save(self):
        model = copy.deepcopy(self.model)
        model.held["gold"] += 10 * len(self.posted)
        self.saves.append((await save_of(self.game), model, dict(self.announced)))

    async def load(self):
        if self.saves:
            save, model, announced = self.random.choice(self.saves)
            assert (await load(self.game, save))["task_ids"] == {}
            self.model, self.announced = copy.deepcopy(model), dict(announced)
            if self.model.held["gold"] < 10:
                self.posted = []
            self.model.held["gold"] -= 10 * len(self.posted)

    async def check(self):
        events = (await feed(self.game))[self.seen :]
        self.seen += len(events)
        for event in events:
            if event["type"] in ("task_voided", "task_restored"):
                self.announced[event["task_id"]] = event["type"] == "task_voided"
        open_status = "active" if self.possible else "void"
        expected = {
            id: state if state == "completed" else open_status
            for id, state in self.model.quests.items()
        }
        assert await statuses(self.game) == expected
        assert all(self.announced.get(id, False) == (s == "void") for id, s in expected.items())
        held, modelled = await holdings(self.game), +self.model.held
        assert sorted(held.values()) == sorted(modelled.values())
        assert all(held[self.names[x]] == n for x, n in modelled.items() if x not in self.without)
        assert await differences(self.game) == []


@pytest.mark.parametrize("seed", [1, 2])
async def test_play_through_edits_and_loads_keeps_the_books(db, seed):
    machine = Machine(db, Random(seed))
    moves = "rename remove_or_bring_back loot take_a_quest clear turn_in post_or_cancel save load"
    try:
        await machine.restart()
        for move in ("loot", "take_a_quest", *machine.random.sample(moves.split() * 5, 45)):
            await getattr(machine, move)()
            await machine.check()
    finally:
        await machine.stack.aclose()
