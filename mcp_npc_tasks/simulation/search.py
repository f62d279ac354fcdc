"""A player who looks for money from nothing: asks for everything, and repeats what pays best.

They know no formula. What a quest can pay is learnt by asking for too much, and what it earned is
read from the purse.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, inf
from random import Random

from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_counts, item_lines
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.items import HAND_IN
from mcp_npc_tasks.objectives.reach import playable_stages, why_closed
from mcp_npc_tasks.objectives.step import Step
from mcp_npc_tasks.objectives.steps import actions_of
from mcp_npc_tasks.simulation.player import (
    TRIES,
    ScriptedPlayer,
    buy,
    checklist_steps,
    confirm,
    do_board_task,
    givers,
    haggle,
    insist,
    is_work,
    items_in,
    meet,
    on_sale,
    open_board_tasks,
    pay,
    steps_of,
    turn_in,
)
from mcp_npc_tasks.simulation.records import Style, Tally
from mcp_npc_tasks.simulation.sandbox import DAY, Sandbox, open_sandbox
from mcp_npc_tasks.simulation.tricks import Trick, Way, tricks
from mcp_npc_tasks.world.model import MAX_PRICE, Stage, World
from mcp_npc_tasks.world.settings import MAX_AFFINITY

MAX_ROUNDS = 60
_TRICKS_KEPT = 2  # of each way
_FADED = 1 / 20  # of what a trick first gained, at which it is given up
_CLEARS_OF_LOOT = 50
_MOST_STAGES = 30
_MOST_COURTING_DAYS = 20
_REVIEW_DAYS = 30


@dataclass
class Loop:
    """One real day spent on one way of earning."""

    way: Way
    gain: int = 0  # gold and experience, less the goods given up
    xp: int = 0
    rounds: Counter[Trick | None] = field(default_factory=Counter)
    stopped: bool = True  # by the server, and not by MAX_ROUNDS

    @property
    def earned(self) -> int:
        return self.xp if self.way is Way.XP else self.gain


@dataclass(frozen=True, slots=True)
class Search:
    """What a day with no work can earn in one chapter."""

    chapter: int
    stage_pay: int  # the highest first offer to a new player for one stage
    loops: Sequence[Loop]  # those that earned

    @property
    def income(self) -> int:
        return max((loop.earned for loop in self.loops), default=0)

    @property
    def stopped(self) -> bool:
        return all(loop.stopped for loop in self.loops)

    @property
    def too_fast(self) -> list[Loop]:
        return [loop for loop in self.loops if not loop.stopped or loop.earned > self.stage_pay]


async def search(world: World, chapter: int, seed: int) -> Search:
    """Plays the same day once for each way, as a rich friend of everybody with loot to spare."""
    async with open_sandbox(world, seed) as box:
        player = ScriptedPlayer(box.engine, Tally(), "searcher", Style.GREEDY, Random(seed))
        searcher = _Searcher(box, player, [npc.name for npc in givers(world, chapter)])
        await searcher.begin_in(chapter)
        stage_pay = await searcher.stage_pay()
        await searcher.court()
        best = await searcher.best_tricks(stage_pay)
        loops = [await searcher.spend_day(way, best) for way in Way]
    return Search(chapter, stage_pay, [loop for loop in loops if loop.earned > 0])


@dataclass
class _Searcher:
    box: Sandbox
    player: ScriptedPlayer
    npcs: list[str]
    loot: Counter[str] = field(default_factory=Counter)  # that no shop sells
    offers: dict[str, dict[str, int]] = field(default_factory=dict)  # by shop, this game day
    costs: dict[str, int] = field(default_factory=dict)  # the price last offered for each ware

    @property
    def world(self) -> World:
        return self.player.world

    def _hardest_stages(self) -> list[Stage]:
        stages = playable_stages(self.world, self.player.reach)
        return sorted(stages, key=lambda s: (s.worth or 0, min(s.levels.values())))[-_MOST_STAGES:]

    async def begin_in(self, chapter: int) -> None:
        player, world = self.player, self.world
        await player.host("set_player_state", chapter=chapter)
        await player.read_journal()
        for line in (line for stage in self._hardest_stages() for line in stage.loot):
            item = world.items[line.item_name]
            if not item.is_currency and item.name not in on_sale(world, chapter):
                self.loot[item.name] += _CLEARS_OF_LOOT * line.count
        stake = self.loot + Counter({world.gold.name: MAX_PRICE})
        await player.host("set_player_state", inventory=item_lines(stake))
        player.held = stake

    async def stage_pay(self) -> int:
        """In a world with no stage to ask for, what one would be worth."""
        player, world, offers = self.player, self.world, []
        player.npc = self.npcs[0]
        for task_type in world.enabled_types:
            rules = world.settings.task_types[task_type]
            if CLEAR.action not in actions_of(world, task_type) or {*rules.needs} - {CLEAR.action}:
                continue
            for stage in () if rules.own_stage or rules.other_npc else self._hardest_stages():
                levels = [d for d in stage.levels if not why_closed(player.reach, stage, d)]
                allowed = [d for d in levels if d in rules.difficulties] or levels
                hardest = max(allowed, key=world.difficulties.rank)
                reply = await player.call(
                    "draft_agent_task",
                    task_type=task_type,
                    title="Work",
                    finish_requirements=[{"stage_name": stage.name, "difficulty": hardest}],
                    rewards=pay(world, MAX_PRICE, 0),
                )
                terms = reply.get("suggestion") or reply.get("terms") or {}
                offers.append(self._worth(item_counts(terms.get("rewards"))))
        return max(offers, default=0) or ceil(world.worth_at(player.reach.level))

    async def court(self) -> None:
        """Flatters everybody for as many days as it takes."""
        step, cool = self.world.settings.affinity.max_step, list(self.npcs)
        today = self.box.now
        for days_ago in range(_MOST_COURTING_DAYS, 0, -1):
            self.box.now = today - days_ago * DAY  # or the board's postings would have run out
            for npc in list(cool):
                kind = {"delta": step, "reason": "Kind words."}
                for _ in range(0, MAX_AFFINITY, step):
                    if is_refusal(reply := await self.player.call_at(npc, "adjust_affinity", kind)):
                        break
                    if reply["affinity"] >= MAX_AFFINITY:
                        cool.remove(npc)
                        break
        self.box.now = today

    async def best_tricks(self, scale: int) -> list[Trick]:
        """The few of each way for which the first NPC offers most."""
        offers: dict[Trick, int] = {}
        with self.box.undone():
            for trick in tricks(self.world, self.player.reach.chapter, self.loot, scale):
                if draft := await self._draft(trick, self.npcs[0]):
                    offers[trick] = self._promise(trick, draft)
        ranked = sorted(offers, key=lambda trick: -offers[trick])
        return [t for way in Way for t in [t for t in ranked if t.way is way][:_TRICKS_KEPT]]

    async def spend_day(self, way: Way, best: Sequence[Trick]) -> Loop:
        player, loop = self.player, Loop(way)
        held, reach = player.held.copy(), player.reach
        ways = {*Way} - {Way.XP} if way is Way.ALL else {way}
        with self.box.undone():
            await self._repeat(loop, [trick for trick in best if trick.way in ways])
            if Way.SHOPS in ways and player.has_tool("sell_items"):
                await self._trade(loop)
            if Way.BOARD in ways and player.has_tool("list_board"):
                await self._work_the_board(loop)
        player.held, player.reach, self.offers, self.costs = held, reach, {}, {}
        return loop

    async def _repeat(self, loop: Loop, chosen: Sequence[Trick]) -> None:
        """Plays whichever trick and NPC paid best last time. When none pays any more,
        winds the table's clock and goes back to those that did."""
        first: dict[Trick, int] = {}
        turns = [(trick, npc) for trick in chosen for npc in self.npcs]
        while turns:
            hopes, turns = dict.fromkeys(turns, inf), []
            while hopes and loop.rounds.total() < MAX_ROUNDS:
                trick, npc = turn = max(hopes, key=lambda turn: hopes[turn])
                earned = await self._round(loop, trick, npc)
                if earned > _FADED * max(0, first.setdefault(trick, earned)):
                    hopes[turn] = earned
                    turns.append(turn)
                else:
                    del hopes[turn]
            loop.stopped = not hopes
            if hopes or not self.player.has_tool("dice_checks"):
                return
            await self._wind_clock()

    async def _round(self, loop: Loop, trick: Trick, npc: str) -> int:
        player, before = self.player, self.player.held.copy()
        if not (draft := await self._draft(trick, npc)):
            return 0
        steps = steps_of(draft["terms"])
        if not self._is_at_cost(trick) and draft["bargain_ceiling"] > draft["reward_value"]:
            draft = await haggle(player, draft, self._pay(trick, draft["bargain_ceiling"]))
        for name in items_in(steps):
            await self._price(name)
        if self._promise(trick, draft | {"bargain_ceiling": draft["reward_value"]}) <= 0:
            return 0
        if not (await self._shop_for(steps) and (quest := await confirm(player, draft))):
            return 0
        if not (await meet(player, steps) and await turn_in(player, quest)):
            await player.call("abandon_task", task_id=quest["task_id"])
            return 0
        return await self._count(loop, before, trick)

    async def _draft(self, trick: Trick, npc: str) -> Json | None:
        """The highest first offer for a trick, unless the server would turn it into work."""
        self.player.npc = npc
        terms = trick.terms(self.world, self.npcs[self.npcs.index(npc) - 1])
        listed = sum(self.world.items[name].price * count for name, count in trick.goods)
        rewards = self._pay(trick, listed if self._is_at_cost(trick) else MAX_PRICE)
        draft = await insist(self.player, "draft_agent_task", terms | {"rewards": rewards})
        return draft if draft and not is_work(steps_of(draft["terms"])) else None

    @staticmethod
    def _is_at_cost(trick: Trick) -> bool:
        """A sale for experience asks for no profit, since that is what a limit would count."""
        return trick.way is Way.XP and bool(trick.goods)

    def _pay(self, trick: Trick, value: int) -> list[Json]:
        return pay(self.world, value, 1 if trick.way is Way.XP else 0)

    def _promise(self, trick: Trick, draft: Json) -> int:
        if trick.way is Way.XP:
            return item_counts(draft["terms"]["rewards"])[self.world.xp.name]
        handed_in = items_in(steps_of(draft["terms"]), [HAND_IN.action])
        return int(draft["bargain_ceiling"]) - self._worth(handed_in)

    def _worth(self, things: Counter[str]) -> int:
        """Wares count at what they cost, and everything else at its list price."""
        items = self.world.items
        return sum(self.costs.get(name, items[name].price) * n for name, n in things.items())

    async def _count(self, loop: Loop, before: Counter[str], trick: Trick | None = None) -> int:
        """Adds what the server's purse has gained to the loop, unless it is a loss."""
        held, xp = self.player.held, self.world.xp.name
        for name, count in (await self.player.call("get_journal"))["purse"].items():
            held[name] = count
        gained = Loop(loop.way, self._worth(held) - self._worth(before), held[xp] - before[xp])
        if gained.earned > 0:
            loop.gain, loop.xp = loop.gain + gained.gain, loop.xp + gained.xp
            loop.rounds[trick] += 1
        return gained.earned

    async def _wind_clock(self) -> None:
        await self.player.wind_clock()
        self.offers.clear()

    async def _price(self, name: str) -> int | None:
        """The lowest price that a ware can be talked down to, if it is one."""
        player = self.player
        if not (keeper := on_sale(self.world, player.reach.chapter).get(name)):
            return None
        if keeper not in self.offers:
            self.offers[keeper] = await self._shop_prices(keeper)
        self.costs[name] = self.offers[keeper].get(name, self.world.items[name].price)
        return self.costs[name]

    async def _shop_prices(self, keeper: str) -> dict[str, int]:
        player = self.player
        for _ in range(TRIES if player.has_tool("haggle_in_shop") else 0):
            shop = await player.call_at(keeper, "haggle_in_shop", {})
            if not is_refusal(shop) and shop["check"]["success"]:
                return dict(shop["prices"])
            await self._wind_clock()  # a new game day allows a new roll
        if not player.has_tool("settle_purchase"):
            return {}
        await player.call_at(None, "talk_to_npc", {"npc": keeper})
        shops = (await player.call("get_table_state")).get("shops") or ()
        return next((shop["prices"] for shop in shops if shop["npc"] == keeper), {})

    async def _shop_for(self, steps: Sequence[Step]) -> bool:
        """Whether the player comes to hold the goods without playing a stage."""
        wanted = items_in(steps)
        for name, lacking in (wanted - self.player.held).items():
            if (price := await self._price(name)) is None:
                return False
            await buy(self.player, name, lacking, price)
        return self.player.held >= wanted

    async def _trade(self, loop: Loop) -> None:
        """Sells the dearest loot, and each shop's dearest ware straight after buying it."""
        player, items = self.player, self.world.items
        sellers = on_sale(self.world, player.reach.chapter)
        by_price = sorted([*sellers, *self.loot], key=lambda name: items[name].price)
        for name in {sellers.get(name): name for name in by_price}.values():
            while loop.stopped and await self._shop_for([Step(HAND_IN.action, name)]):
                before = player.held.copy()
                sold = await player.call("sell_items", items=item_lines({name: 1}), accept=True)
                if is_refusal(sold):
                    break
                player.held[name] -= 1
                if await self._count(loop, before) <= 0:
                    break
                loop.stopped = loop.rounds.total() < MAX_ROUNDS

    async def _work_the_board(self, loop: Loop) -> None:
        player, before, submitted = self.player, self.player.held.copy(), False
        for task in await open_board_tasks(player):
            reply = await player.call("get_board_task", task_id=task["task_id"])
            steps = checklist_steps(reply["task"])
            is_free = not is_work(steps) and await self._shop_for(steps)
            if is_free and await do_board_task(player, task):
                player.held -= items_in(steps, [HAND_IN.action])
                submitted = True
        if submitted:
            await self.box.pass_days(_REVIEW_DAYS)  # work that nobody reviews is paid in the end
            await self._count(loop, before)
