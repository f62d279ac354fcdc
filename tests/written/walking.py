"""Playing written quests on the real engine, by tools or by buttons, with a host for the steps."""

import shutil
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from tests.support import lines, play, stage

SHAPES = Path(__file__).parent / "shapes"


def pack(folder, **files):
    """The shapes' tables with other files: pack(folder, quests="...", story="...")."""
    shutil.copytree(SHAPES, folder, dirs_exist_ok=True)
    for name, text in ({"story": ""} | files).items():
        (folder / f"{name}.toml").write_text(text, encoding="utf-8")
    return folder


@asynccontextmanager
async def walking(db, world, by="tools"):
    async with play(db, world, toolsets=["quests", "host", "converse"]) as game:
        yield Walker(game, world, by == "buttons")


@dataclass
class Walker:
    game: object
    world: object
    by_buttons: bool
    minute: int = 0
    reports: count = field(default_factory=count)

    def as_player(self, name):
        return Walker(self.game.acting(player=name), self.world, self.by_buttons)

    async def report(self, **what):
        return await self.game.host.ok("report_progress", event_id=str(next(self.reports)), **what)

    async def state(self, **changes):
        return await self.game.host.ok("set_player_state", **changes)

    async def wait(self, minutes):
        await self.report(game_minutes=self.minute)
        self.minute += minutes
        await self.report(game_minutes=self.minute)

    async def task_id(self, id):
        held = (await self.game.ok("get_journal"))["active_quests"]
        title = self.world.written.quests[id].title
        return next((quest["task_id"] for quest in held if quest["title"] == title), None)

    async def press(self, npc, **like):
        npc = self.game.acting(npc=npc)
        buttons = (await npc.ok("converse"))["choices"]
        button = next(each for each in buttons if like.items() <= each.items())
        return await npc.ok("converse", choice=button["choice"])

    async def answer(self, id, act="accept"):
        """Has the quest offered, and accepts or declines it."""
        quest = self.world.written.quests[id]
        npc = self.game.acting(npc=quest.giver)
        if self.by_buttons:
            offer = await self.press(quest.giver, act="ask_for_work")
            while offer["offer"]["quest"] != id:
                offer = await self.press(quest.giver, act="other_work")
            await self.press(quest.giver, act=act)
        else:
            draft = await npc.ok("draft_agent_task", quest=id)
            tool = "confirm_agent_task" if act == "accept" else "cancel_agent_task"
            await npc.ok(tool, draft_id=draft["draft_id"])

    async def give_up(self, id):
        task_id = await self.task_id(id)
        if self.by_buttons:
            await self.press(self.world.written.quests[id].giver, act="give_up", task_id=task_id)
        else:
            await self.game.ok("abandon_task", task_id=task_id)

    async def do(self, step):
        if step.action == "talk":
            await self.game.ok("talk_to_npc", npc=step.target)
        elif step.action == "clear":
            await self.report(cleared=stage(step.target, step.difficulty))
        elif step.action in ("hand_in", "show"):
            await self.report(gained=lines({step.target: step.count}))
        else:
            await self.report(
                did=[{"action": step.action, "target": step.target, "count": step.count}]
            )

    async def end(self, name):
        """Takes the quest if need be, and reaches an ending such as ring.told."""
        id, _, how = name.partition(".")
        quest = self.world.written.quests[id]
        ending = quest.endings[how or "done"]
        if how == "declined":
            return await self.answer(id, "decline")
        if not await self.task_id(id):
            await self.answer(id)
        task_id = await self.task_id(id)
        if how == "abandoned":
            return await self.give_up(id)
        if how == "failed":
            return await self.report(failed=[task_id])
        if how == "expired":
            return await self.wait(quest.deadline_minutes + 1)
        for step in (*quest.steps, *ending.steps):
            await self.do(step)
        if ending.cost:
            await self.report(gained=lines(dict(ending.cost)))
        if self.by_buttons:
            return await self.press(
                ending.receiver, act="turn_in", task_id=task_id, ending=ending.id
            )
        choice = {"choice": "1"} if ending.reward_choices else {}
        receiver = self.game.acting(npc=ending.receiver)
        return await receiver.ok("turn_in_task", task_id=task_id, ending=ending.id, **choice)
