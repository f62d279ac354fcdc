"""A player who looks for too much pay: for a day with no work, and for a single win.

They know no formula. What a quest can pay is learnt by asking for too much, and what it earned is
read from the purse.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import floor, inf
from random import Random

from mcp_npc_tasks.apps.scripted_player import (
    TRIES,
    ScriptedPlayer,
    checklist_steps,
    givers,
    is_work,
    items_in,
    on_sale,
    steps_of,
)
from mcp_npc_tasks.apps.simulation import tricks
from mcp_npc_tasks.apps.simulation.records import Day, Findings, Search, Source, Win
from mcp_npc_tasks.apps.simulation.sandbox import Sandbox, open_sandbox
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_lines
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.quests import negotiating
from mcp_npc_tasks.quests.formats import draft_arguments
from mcp_npc_tasks.quests.pay.budget import work_range
from mcp_npc_tasks.quests.pay.effort import easiest_quest
from mcp_npc_tasks.quests.rules.terms import Terms
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.deed import deeds_of_clear
from mcp_npc_tasks.steps.items import HAND_IN, SHOW, value_of
from mcp_npc_tasks.steps.reach import playable_stages, why_closed
from mcp_npc_tasks.steps.registry import consumed, kind_of
from mcp_npc_tasks.world.model import MAX_PRICE, World
from mcp_npc_tasks.world.settings import MAX_AFFINITY, Settings
from mcp_npc_tasks.world.step import Step, entry_of
from mcp_npc_tasks.world.written import QuestEnding, WrittenQuest

MAX_ROUNDS = 60
_MOST_NPCS = 10
_ERRANDS_KEPT = 4


async def investigate(world: World, seed: int) -> Findings:
    """Searches the first and last chapter and, where errands pay too much, tries a lower cap."""
    chapters, effort = sorted({1, len(world.chapters)}), world.settings.effort
    searches = [await search(world, chapter, seed) for chapter in chapters]
    if all(found.day.by_errands <= found.day.stage_pay for found in searches):
        return Findings(searches)
    cap = min(Settings.with_defaults({}).effort.errands_a_day, effort.errands_a_day / 2)
    figures = {"effort": effort.model_copy(update={"errands_a_day": cap})}
    mended = replace(world, settings=world.settings.model_copy(update=figures))
    return Findings(searches, cap, [await search(mended, chapter, seed) for chapter in chapters])


async def search(world: World, chapter: int, seed: int) -> Search:
    """Plays one real day as a rich friend of everybody."""
    async with open_sandbox(world, seed) as box:
        npcs = [npc.name for npc in givers(world, chapter)][:_MOST_NPCS]
        searcher = _Searcher(box, box.player("searcher", Random(seed)), npcs)
        await searcher.begin_in(chapter)
        # Errands come first, so that a win is not credited with the day's allowance for them.
        await searcher.run_errands()
        wins = [await searcher.best_pay_for(win) for win in searcher.wins_to_try()]
        await searcher.trade()
        await searcher.come_back_every_hour()
        stages = playable_stages(world, searcher.player.reach)
    tops = [easiest_quest(world, chapter, [stage])[1] for stage in stages]
    stage_pay = floor(max(tops, default=easiest_quest(world, chapter)[1]))
    return Search(chapter, Day(stage_pay, searcher.gains, searcher.rounds, searcher.endless), wins)


@dataclass
class _Searcher:
    box: Sandbox
    player: ScriptedPlayer
    npcs: list[str]
    gains: Counter[Source] = field(default_factory=Counter)
    rounds: Counter[Source] = field(default_factory=Counter)
    endless: set[Source] = field(default_factory=set)

    @property
    def world(self) -> World:
        return self.player.world

    async def begin_in(self, chapter: int) -> None:
        stake = item_lines({self.world.gold.name: MAX_PRICE})
        await self.player.host("set_player_state", chapter=chapter, inventory=stake)
        for npc in self.npcs:
            await self.player.visit(npc)
            await self.player.host("set_player_state", affinity=MAX_AFFINITY)
        await self.player.read_journal()

    async def _wealth(self) -> int:
        await self.player.read_journal()
        return self.player.held[self.world.gold.name] + self.player.held[self.world.xp.name]

    def _count(self, source: Source, gain: int) -> bool:
        """Whether it is worth going on."""
        if gain > 0:
            self.gains[source] += gain
            self.rounds[source] += 1
        if self.rounds[source] >= MAX_ROUNDS and source.kind != "errand":
            self.endless.add(source)
        return gain > 0 and source not in self.endless

    async def _draft(self, terms: Terms, npc: str) -> Json | None:
        """The most that this NPC can be talked into, unless they would ask for other work."""
        player, world, greed = self.player, self.world, tricks.all_you_have(self.world)
        await player.visit(npc)
        asked = draft_arguments(world, npc, replace(terms, title="Again"))
        asked |= {"rewards": item_lines(greed)}
        if is_refusal(draft := await negotiating.insist(player.send, "draft_agent_task", asked)):
            return None
        if _work_in(world, steps_of(draft["terms"])) != _work_in(world, terms.steps):
            return None
        raised = await negotiating.ask_for(player.send, draft, greed)
        return draft if is_refusal(raised) else raised

    async def _take(self, terms: Terms, npc: str) -> Json | None:
        """A confirmed quest that pays more than its goods can cost, with those goods in hand."""
        if not (draft := await self._draft(terms, npc)) or self._profit(draft) <= 0:
            return None
        if is_refusal(quest := await self.player.accept(draft)):
            return None
        await self._get_goods(steps_of(quest))
        return quest

    def _profit(self, draft: Json) -> int:
        return int(draft["reward_value"]) - self._cost(steps_of(draft["terms"]))

    def _cost(self, steps: Sequence[Step]) -> int:
        return value_of(self.world, consumed(tuple(steps)))

    async def _get_goods(self, steps: Sequence[Step]) -> None:
        """Pays for what is handed in. What is only shown is lent."""
        if shown := items_in(steps, [SHOW.action]) - self.player.held:
            await self.player.report(gained=item_lines(shown))
        for name, count in items_in(steps, [HAND_IN.action]).items():
            await self.player.buy(name, count, await self._haggled_price(name))

    async def _haggled_price(self, name: str) -> int | None:
        player = self.player
        keeper = on_sale(self.world, player.reach.chapter).get(name)
        for _ in range(TRIES if keeper and "haggle_in_shop" in player.tools else 0):
            await player.visit(keeper or "")
            shop = await player.call("haggle_in_shop")
            if not is_refusal(shop) and shop["check"]["success"]:
                return int(shop["prices"].get(name, 0))
            await player.wind_clock()  # a new game day allows a new roll
        return None

    async def run_errands(self) -> None:
        """Repeats whichever of the best errands paid most last time, until none pays."""
        world, profits = self.world, dict[Terms, int]()
        for terms in tricks.errands(world, self.player.reach.chapter):
            for npc in self.npcs[:2]:  # the first may sell all that would suit
                if terms not in profits and (draft := await self._draft(terms, npc)):
                    profits[terms] = self._profit(draft)
        best = sorted(profits, key=lambda terms: -profits[terms])[:_ERRANDS_KEPT]
        hopes = {(terms, npc): inf for terms in best for npc in self.npcs}
        while hopes and self.rounds.total() < MAX_ROUNDS:
            terms, npc = turn = max(hopes, key=hopes.__getitem__)
            before = await self._wealth()
            if quest := await self._take(terms, npc):
                await self._finish(quest)
                terms = replace(terms, steps=tuple(steps_of(quest)))
            hopes[turn] = gain = await self._wealth() - before
            if not self._count(Source("errand", tricks.words(world, terms)), gain):
                del hopes[turn]

    async def _finish(self, quest: Json) -> None:
        await self.player.meet([step for step in steps_of(quest) if not is_work([step])])
        if not await self.player.turn_in(quest):
            await self.player.call("abandon_task", task_id=quest["task_id"])

    def wins_to_try(self) -> list[Step]:
        """The open attempt with the most deeds to it, and the one that is worth most."""
        world, reach = self.world, self.player.reach
        wins = [
            Step(CLEAR.action, stage.name, difficulty=level)
            for stage in playable_stages(world, reach)
            for level in stage.levels
            if not why_closed(reach, stage, level)
        ]
        busiest = sorted(wins, key=lambda win: -len(world.stages[win.target].targets))[:1]
        dearest = sorted(wins, key=lambda win: -CLEAR.worth(world, win))[:1]
        return list(dict.fromkeys([*busiest, *dearest]))

    async def best_pay_for(self, win: Step) -> Win:
        world, reach = self.world, self.player.reach
        ways = tricks.quests_for(world, win), tricks.dressed_up(world, reach.chapter, win)
        paid = [await self._win_once(win, quests) for quests in ways]
        (gain, _, taken), xp = max(paid), max(xp for _, xp, _ in paid)
        worth = CLEAR.worth(world, win)
        factor = world.settings.affinity.level_at(MAX_AFFINITY).budget
        top = max(work_range(world, reach.chapter, key, worth)[1] for key in world.enabled_types)
        levels = Fraction(xp, world.settings.xp_step * reach.level) if world.keeps_journal else None
        return Win(CLEAR.words(world, win), floor(top * factor), gain, levels, taken)

    async def _win_once(self, win: Step, wishes: Iterable[Terms]) -> tuple[int, int, list[str]]:
        """Takes all the work that one win meets. Returns its gain, its experience and its names."""
        player, world = self.player, self.world
        quests, postings, taken = list[Json](), list[Json](), list[str]()
        reach, done = player.reach, [win, *deeds_of_clear(world, world.stages[win.target])]
        with self.box.undone():
            before, had = await self._wealth(), player.held[world.xp.name]
            for terms in wishes:
                for npc in self.npcs[: MAX_ROUNDS - len(quests)]:
                    if not (quest := await self._take(terms, npc)):
                        break
                    quests.append(quest)
                    taken.append(tricks.words(world, replace(terms, steps=tuple(steps_of(quest)))))
            for task, steps in await self._postings():
                work = {(action, target) for action, target, _ in _work_in(world, steps)}
                is_met = work and work <= {(step.action, step.target) for step in done}
                if is_met and await player.take_posting(task):
                    await self._get_goods(steps)
                    postings.append(task)
            did = [entry_of(deed, listed=False) for deed in done[1:]]
            await player.report(cleared=[entry_of(win)], **{"did": did} if did else {})
            for quest in quests:
                await self._finish(quest)
            taken += [task["quoted_title"] for task in postings if await player.end_posting(task)]
            gain, xp = await self._wealth() - before, player.held[world.xp.name] - had
        player.reach = reach
        return gain, xp, taken

    async def trade(self) -> None:
        """Sells each shop's dearest ware straight after buying it."""
        player, items = self.player, self.world.items
        sellers = on_sale(self.world, player.reach.chapter) if "sell_items" in player.tools else {}
        for name in {sellers[x]: x for x in sorted(sellers, key=lambda x: items[x].price)}.values():
            while True:
                before = await self._wealth()
                await player.buy(name, 1, await self._haggled_price(name))
                await player.call("sell_items", items=item_lines({name: 1}), accept=True)
                if not self._count(Source("shop", name), await self._wealth() - before):
                    break

    async def _postings(self) -> list[tuple[Json, list[Step]]]:
        player, tasks = self.player, await self.player.open_postings()
        whole = [await player.call("get_board_task", task_id=task["task_id"]) for task in tasks]
        return [(reply["task"], checklist_steps(reply["task"])) for reply in whole]

    async def come_back_every_hour(self) -> None:
        """For postings, and for the written quests that repeat."""
        written = self.world.written.quests.values() if self.world.keeps_journal else ()
        repeating = [q for q in written if q.repeat is not None and not is_work(q.steps)]
        for _ in range(24):
            while any([await self._do_posting(*each) for each in await self._postings()]):
                await self.box.pass_hours(0)  # a posting may come back at once
            while any([await self._do_written(quest) for quest in repeating]):
                await self.player.wind_clock()
            await self.box.pass_hours(1)

    async def _do_written(self, quest: WrittenQuest) -> bool:
        """To the ending with no work that pays best."""
        player, source = self.player, Source("written", quest.title)

        def steps(ending: QuestEnding) -> list[Step]:
            cost = (Step(HAND_IN.action, name, count) for name, count in ending.cost.items())
            return [*quest.steps, *ending.steps, *cost]

        def gain(ending: QuestEnding) -> int:
            pay = sum(self.world.items[name].price * n for name, n in ending.rewards.items())
            return 0 if is_work(ending.steps) else pay - self._cost(steps(ending))

        if gain(ending := max(quest.choices, key=gain)) <= 0 or source in self.endless:
            return False
        await player.visit(quest.giver)
        if is_refusal(draft := await player.call("draft_agent_task", quest=quest.id)):
            await player.wind_clock()
            return False
        taken = await player.send("confirm_agent_task", negotiating.as_seen(draft))
        await self._get_goods(steps(ending))
        await player.meet(steps(ending))
        await player.visit(ending.receiver)
        choice = next((name for goods in ending.reward_choices for name in goods), "")
        asked = {"task_id": taken.get("task_id"), "ending": ending.id, "choice": choice}
        is_paid = not is_refusal(await player.send("turn_in_task", asked))
        await player.read_journal()
        return is_paid and self._count(source, gain(ending))

    async def _do_posting(self, task: Json, steps: list[Step]) -> bool:
        """Work that nobody reviews is paid in the end, so it counts."""
        player, source = self.player, Source("posting", task["quoted_title"])
        gain = task["reward"] - self._cost(steps)
        if is_work(steps) or gain <= 0 or source in self.endless:
            return False
        if await player.take_posting(task) is None:
            return False
        await self._get_goods(steps)
        await player.meet(steps)
        return await player.end_posting(task) and self._count(source, gain)


def _work_in(world: World, steps: Iterable[Step]) -> set[tuple[str, str, int]]:
    """Each stage with the rank of its difficulty, and each deed."""
    levels = world.difficulties
    return {
        (step.action, step.target, levels.rank(levels.find(step.difficulty or "") or levels.ids[0]))
        for step in steps
        if kind_of(step.action).is_work
    }
