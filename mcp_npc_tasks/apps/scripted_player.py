"""A scripted player, who does what a quest's steps ask with the tools that a world offers."""

from collections import Counter
from collections.abc import Awaitable, Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import item_counts, item_lines
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.players.rules import advanced
from mcp_npc_tasks.quests import negotiating
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import HAND_IN, SHOW
from mcp_npc_tasks.steps.reach import Reach, why_closed
from mcp_npc_tasks.steps.registry import kind_of
from mcp_npc_tasks.steps.talk import TALK
from mcp_npc_tasks.tabletop.arguments import MAX_ENTRIES
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import Npc, Stage, World, per_world
from mcp_npc_tasks.world.ruleset.model import MINUTES_A_DAY
from mcp_npc_tasks.world.step import Step, entry_of, step_from

TRIES = 4
ITEM_ACTIONS = (HAND_IN.action, SHOW.action)
# The scripted host's own guess: a world with no dice does not say how hard its stages are.
WIN_CHANCES = dict(zip(Difficulty, (0.8, 0.65, 0.5, 0.35), strict=True))

Connection = Callable[[str, Json, bool], Awaitable[Json]]  # tool, arguments, and whether as host


@dataclass
class ScriptedPlayer:
    """One player, and what the replies have told them. A host stands in for the tools they lack."""

    world: World
    connection: Connection
    tools: Container[str]
    id: str
    random: Random
    tries: int = TRIES  # at a stage
    reach: Reach = field(default_factory=lambda: Reach(1, 1))
    held: Counter[str] = field(default_factory=Counter)
    attempts: int = 0
    wins: int = 0

    async def send(self, tool: str, arguments: Json) -> Json:
        reply = await self.connection(tool, arguments, False)
        chapter = reply.get("chapter_reached") or self.reach.chapter
        level = reply.get("level_reached") or self.reach.level
        self.reach = replace(self.reach, chapter=chapter, level=level)
        return reply

    async def call(self, tool: str, /, **arguments: Any) -> Json:
        return await self.send(tool, arguments)

    async def host(self, tool: str, /, **arguments: Any) -> Json:
        if is_refusal(reply := await self.connection(tool, arguments, True)):
            raise UserError(f"The scripted host's {tool} was refused: {reply['message']}")
        return reply

    async def report(self, **progress: Any) -> None:
        reply = await self.host("report_progress", event_id=self._babble(), **progress)
        self.reach = replace(self.reach, chapter=reply["chapter"], level=reply["level"])
        self.held += item_counts(progress.get("gained"))
        self.held -= item_counts(progress.get("lost"))

    async def read_journal(self) -> None:
        journal = await self.call("get_journal")
        self.held = Counter(journal["purse"]) + item_counts(journal["inventory"])
        self.reach = replace(self.reach, chapter=journal["chapter"], level=journal["level"])

    async def visit(self, npc: str) -> Json:
        for _ in range(TRIES):
            if not is_refusal(reply := await self.call("talk_to_npc", npc=npc)):
                break
            await self.wind_clock()  # the way is closed, and only game time opens it
        return reply

    async def wind_clock(self) -> None:
        """Lets a day pass at the table, and none in the real world."""
        if "dice_checks" in self.tools:
            await self.call("dice_checks", world_time_advance={"minutes": MINUTES_A_DAY})

    async def accept(self, draft: Json, words: Sequence[str] = (), aside: str = "") -> Json:
        """`words` are the player's yes, the send-off, the player's report and the thanks.

        By default they are random letters, since a dialogue like an earlier one is refused.
        """
        yes, send_off, done, thanks = words or [self._babble() for _ in range(4)]
        world, giver, receiver = self.world, draft["terms"]["get_npc"], draft["terms"]["finish_npc"]
        opening = negotiating.exchange(world, yes, {"name": giver, "text": aside + send_off})
        closing = negotiating.exchange(world, done, {"name": receiver, "text": aside + thanks})
        agreed = world.tell("As agreed.")
        return await negotiating.confirm(self.send, draft, agreed, opening, closing)

    def _babble(self) -> str:
        return "".join(self.random.choices("bcdfghjpqrstvwxz", k=12))

    def easiest(self, stage: Stage) -> str | None:
        return next((d for d in stage.levels if not why_closed(self.reach, stage, d)), None)

    def _source(self, name: str) -> Stage | None:
        return next(filter(self.easiest, _found_in(self.world).get(name, ())), None)

    def can_buy(self, item: str, count: int) -> bool:
        world = self.world
        is_sold = item in on_sale(world, self.reach.chapter)
        return is_sold and world.items[item].price * count <= self.held[world.gold.name]

    def can_get(self, item: str, count: int) -> bool:
        lacking = count - self.held[item]
        return lacking <= 0 or self.can_buy(item, lacking) or self._source(item) is not None

    async def meet(self, steps: list[Step]) -> bool:
        """Takes the steps in turn. Returns whether the player came to the end of them."""
        for step in steps:
            if step.action == CLEAR.action:
                level = self.world.difficulties.find(step.difficulty or "")
                done = await self.clear(self.world.stages[step.target], level)
            elif step.action == TALK.action:
                done = not is_refusal(await self.visit(step.target))
            elif step.action in ITEM_ACTIONS:
                done = await self._obtain(step.target, items_in(steps)[step.target])
            else:
                done = await self._do_deed(step)
            if not done:
                return False
        return True

    async def _obtain(self, item: str, count: int) -> bool:
        for _ in range(self.tries):
            if (lacking := count - self.held[item]) <= 0:
                break
            if self.can_buy(item, lacking):
                await self.buy(item, lacking)
            elif not ((stage := self._source(item)) and await self.clear(stage)):
                break
        return self.held[item] >= count

    async def _do_deed(self, step: Step) -> bool:
        if "attempt_stage" not in self.tools:
            await self.report(did=[entry_of(step, listed=False)])
            return True
        if not (stage := self._source(step.target)):
            return False
        for _ in range(0, step.count, stage.targets.get(step.target, step.count)):
            if not await self.clear(stage):
                return False
        return True

    async def clear(self, stage: Stage, difficulty: str | None = None) -> bool:
        """On this difficulty, or on the easiest that is open."""
        difficulty = difficulty or self.easiest(stage)
        if not difficulty or why_closed(self.reach, stage, difficulty):
            return False
        attempt = self._roll if "attempt_stage" in self.tools else self._stand_in_attempt
        for _ in range(self.tries):
            self.attempts += 1
            if await attempt(stage, {"stage_name": stage.name, "difficulty": difficulty}):
                self.wins += 1
                cleared = self.reach.cleared | ({stage.name} & self.world.gates)
                self.reach = replace(self.reach, cleared=cleared)
                return True
        return False

    async def _roll(self, stage: Stage, asked: Json) -> bool:
        rules = self.world.ruleset
        if rules and (fitting := rules.bonuses.approaches.get(stage.name)):
            asked = asked | {"approach": self.random.choice(sorted(fitting))}
        if is_refusal(reply := await self.send("attempt_stage", asked)):
            await self.wind_clock()
        self.held += item_counts(reply.get("loot"))
        self.held -= item_counts(reply.get("lost"))
        return bool(reply.get("cleared"))

    async def _stand_in_attempt(self, stage: Stage, asked: Json) -> bool:
        levels = self.world.difficulties
        usual = Difficulty.at(levels.rank(asked["difficulty"]), len(levels.ids))
        if is_won := self.random.random() < WIN_CHANCES[usual]:
            loot = item_lines({loot.item_name: loot.count for loot in stage.loot})
            await self.report(cleared=[asked], gained=loot)
        return is_won

    async def buy(self, item: str, count: int, price: int | None = None) -> None:
        """At this price or the listed one. The host sells what no shop at the table does."""
        world, gold = self.world, self.world.gold.name
        price = price or world.items[item].price
        seller = on_sale(world, self.reach.chapter).get(item)
        if not seller or "settle_purchase" not in self.tools:
            await self.report(
                gained=item_lines({item: count}), lost=item_lines({gold: price * count})
            )
            return
        await self.visit(seller)
        for bought in range(0, count, MAX_ENTRIES):
            quantity = min(MAX_ENTRIES, count - bought)
            order = {"player": self.id, "type": "purchase", "target": item, "quantity": quantity}
            order |= {"amount": price * quantity, "unit": gold, "price_source": "gm_narrated"}
            proposed = await self.call("dice_checks", economy_actions=[order])
            for purchase in proposed.get("purchases") or ():
                decision = {"proposal_id": purchase["proposal_id"], "decision": "accept"}
                if not is_refusal(paid := await self.send("settle_purchase", decision)):
                    self.held.update({item: quantity, gold: -paid["paid"]})

    async def turn_in(self, quest: Json) -> bool:
        """Takes the first of a choice of rewards."""
        world, chosen = self.world, quest.get("reward_choices", [])[:1]
        rewards = item_counts(quest["rewards"]) + item_counts(chosen)
        handed_in = items_in(steps_of(quest), [HAND_IN.action])
        if not world.keeps_journal:
            paid = {"gained": item_lines(rewards), "lost": item_lines(handed_in)}
            await self.report(completed=[quest["task_id"]], **paid)
            await self._stand_in_levelling()
            return True
        await self.visit(quest["finish_npc"])
        choice = {"choice": chosen[0]["item_name"]} if chosen else {}
        if is_refusal(reply := await self.call("turn_in_task", task_id=quest["task_id"], **choice)):
            return False
        self.held += rewards
        self.held -= handed_in + Counter({world.gold.name: reply.get("debt_repaid", 0)})
        return True

    async def _stand_in_levelling(self) -> None:
        """The game's own curve is not in its data, so the server's rule takes its place."""
        world = _with_server_journal(self.world)
        reach = advanced(world, self.reach, self.held[world.xp.name])
        if reach != self.reach:
            await self.host("set_player_state", chapter=reach.chapter, level=reach.level)
            self.reach = reach

    async def open_postings(self) -> list[Json]:
        tasks = (await self.call("list_board"))["tasks"] if "list_board" in self.tools else []
        return [task for task in tasks if {"claim", "enter"} & {*task["allowed_actions"]}]

    async def take_posting(self, task: Json) -> list[Step] | None:
        """Its steps, if the player may take it."""
        action = "claim" if "claim" in task["allowed_actions"] else "enter"
        taken = await self.call("act_on_board_task", task_id=task["task_id"], action=action)
        return None if is_refusal(taken) else checklist_steps(taken["task"])

    async def end_posting(self, task: Json) -> bool:
        """Submits the work or, if that is refused, gives the task back."""
        named = {"task_id": task["task_id"]}
        reply = await self.call("act_on_board_task", **named, action="submit", text="Done.")
        if is_refusal(reply):
            await self.call("act_on_board_task", **named, action="release")
        return not is_refusal(reply)


def steps_of(terms: Json) -> list[Step]:
    return [step_from(entry) for entry in terms.get("steps", ())]


def checklist_steps(task: Json) -> list[Step]:
    return [step for line in task["checklist"] if (step := step_from(line)).target]


def is_work(steps: Iterable[Step]) -> bool:
    return any(kind_of(step.action).is_work for step in steps)


def items_in(steps: Iterable[Step], actions: Iterable[str] = ITEM_ACTIONS) -> Counter[str]:
    lines = (Counter({step.target: step.count}) for step in steps if step.action in actions)
    return sum(lines, Counter())


def givers(world: World, chapter: int) -> list[Npc]:
    everyone, hidden = list(world.npcs.values()), world.settings.npcs.hidden_factions
    return [n for n in everyone if n.faction not in hidden and n.chapter <= chapter] or everyone


@per_world
def on_sale(world: World, chapter: int) -> Mapping[str, str]:
    """Each ware of the open shops, and one who sells it."""
    stock = ((world.items[name], npc) for npc in givers(world, chapter) for name in npc.shop)
    return {item.name: npc.name for item, npc in stock if item.price and not item.is_currency}


@per_world
def _found_in(world: World) -> Mapping[str, list[Stage]]:
    """The stages that hold each piece of loot and each target."""
    stages: dict[str, list[Stage]] = {}
    for stage in world.stages.values():
        for name in (*(loot.item_name for loot in stage.loot), *stage.targets):
            stages.setdefault(name, []).append(stage)
    return stages


@per_world
def _with_server_journal(world: World) -> World:
    return replace(world, settings=world.settings.model_copy(update={"journal": "server"}))
