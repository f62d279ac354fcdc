"""The ordinary players: their days, in each style."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle
from random import Random

from mcp_npc_tasks.apps.scripted_player import ScriptedPlayer, givers, is_work, items_in, steps_of
from mcp_npc_tasks.apps.simulation.records import Deal, Plan, Standing, Style, Tally
from mcp_npc_tasks.apps.simulation.sandbox import open_sandbox
from mcp_npc_tasks.apps.simulation.tricks import all_you_have
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_lines
from mcp_npc_tasks.errors import is_refusal
from mcp_npc_tasks.quests import negotiating
from mcp_npc_tasks.world.kinds import OPTIONAL_REWARDS, REGULAR_REWARDS
from mcp_npc_tasks.world.model import World

QUESTS_A_DAY = 2
_BOARD_CHANCE = 0.25
_SLIP_CHANCE = 0.2


async def play(world: World, plan: Plan, on_day: Callable[[], None]) -> Tally:
    """Plays every player's days. The plan's seed decides all of it."""
    order = Random(f"{plan.seed}")
    async with open_sandbox(world, plan.seed) as box:
        tally = Tally(tools=frozenset(box.engine.registry.entries))
        habits = [
            Habit(box.player(f"{style}-{n}", Random(f"{plan.seed}/{n}")), style, tally)
            for n, style in zip(range(plan.players), cycle(Style))
        ]
        for day in range(1, plan.days + 1):
            order.shuffle(habits)  # the first to come have the pick of the board
            for habit in habits:
                await habit.play_day(day)
                on_day()
            await box.pass_hours(24)
    styles, tally.calls = {habit.player.id: habit.style for habit in habits}, box.calls
    for (code, player), count in box.refusals.items():
        tally.refusals[code, styles[player]] += count
    tally.attempts = sum(habit.player.attempts for habit in habits)
    tally.clears = sum(habit.player.wins for habit in habits)
    return tally


@dataclass(frozen=True)
class Habit:
    """How one player spends an evening."""

    player: ScriptedPlayer
    style: Style
    tally: Tally

    async def play_day(self, day: int) -> None:
        player, world = self.player, self.player.world
        npc = player.random.choice(givers(world, player.reach.chapter)).name
        for _ in range(QUESTS_A_DAY):
            if suggested := (await player.visit(npc)).get("suggested_task_types"):
                types = world.enabled_types if self.style is Style.CARELESS else suggested
                await self._quest(player.random.choice(types))
        await self._buy_gear()
        # One stage that opens another stage or a chapter.
        gates = (world.stages[name] for name in sorted(world.gates - player.reach.cleared))
        if gate := next(filter(player.easiest, gates), None):
            await player.clear(gate)
        if player.random.random() < _BOARD_CHANCE:
            await self._visit_board()
        await player.read_journal()
        owned = (world.items[x].price * n for x, n in player.held.items() if x != world.xp.name)
        level, chapter = player.reach.level, player.reach.chapter
        self.tally.standings.append(
            Standing(player.id, self.style, day, sum(owned), level, chapter)
        )

    def _slips(self) -> bool:
        return self.style is Style.CARELESS and self.player.random.random() < _SLIP_CHANCE

    async def _quest(self, task_type: str) -> None:
        player, chapter = self.player, self.player.reach.chapter
        kinds = {
            "regular": [*REGULAR_REWARDS],
            "optional": [player.random.choice(OPTIONAL_REWARDS)],
        }
        if is_refusal(first := await negotiating.offer(player.send, task_type, kinds, self._terms)):
            return
        steps = steps_of(first["terms"])
        lacking = [item for item, n in items_in(steps).items() if not player.can_get(item, n)]
        self.tally.unobtainable.update(lacking)
        if lacking and self.style is not Style.CARELESS:
            await player.send("cancel_agent_task", negotiating.as_seen(first))
            return
        draft = await self._bargain(first)
        if self._slips():
            await player.accept(draft, aside="*waves* ")
        if is_refusal(quest := await player.accept(draft)):
            return
        finished = player.world.keeps_journal and self._slips() and await player.turn_in(quest)
        if not (finished := finished or (await player.meet(steps) and await player.turn_in(quest))):
            await player.call("abandon_task", task_id=quest["task_id"])
        kind = player.world.task_types.find(task_type) or task_type
        values = first["reward_value"], quest["reward_value"]
        deal = Deal(player.id, self.style, kind, chapter, *values, finished, is_work(steps))
        self.tally.deals.append(deal)

    def _terms(self, context: Json) -> Json:
        terms: Json = context["suggested_draft"]
        if self.style is Style.GREEDY:
            return terms | {"rewards": item_lines(all_you_have(self.player.world))}
        if self._slips():
            return terms | {"rewards": item_lines({"Nothing Of This World": 1})}
        return terms

    async def _bargain(self, draft: Json) -> Json:
        player, world, reply = self.player, self.player.world, draft
        if self.style is Style.GREEDY:
            reply = await negotiating.ask_for(player.send, draft, all_you_have(world))
        elif self._slips() or (self.style is Style.FAIR and player.random.random() < 0.5):
            reply = await negotiating.ask_more(
                player.send, world, draft, draft["reward_value"] // 10
            )
        return draft if is_refusal(reply) else reply

    async def _buy_gear(self) -> None:
        """Buys the piece that adds most to what the player has, of those that they can afford."""
        player, items, rules = self.player, self.player.world.items, self.player.world.ruleset
        gear = rules.bonuses.gear if rules else {}

        def gain(name: str) -> int:
            alike = (n for n in gear if player.held[n] > 0 and items[n].kind == items[name].kind)
            return gear[name] - max((gear[n] for n in alike), default=0)

        usable = (n for n in gear if items[n].level <= player.reach.level and player.can_buy(n, 1))
        if (best := max(usable, key=gain, default=None)) and gain(best) > 0:
            await player.buy(best, 1)

    async def _visit_board(self) -> None:
        player = self.player
        self.tally.board_visits += 1
        if tasks := await player.open_postings():
            task = player.random.choice(tasks)
            if (steps := await player.take_posting(task)) is not None:
                await player.meet(steps)
                self.tally.board_submissions += await player.end_posting(task)
