"""A scripted player, and the steps that every script shares: bargain, clear, shop, get paid."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from anyio.lowlevel import checkpoint

from mcp_npc_tasks.engine.assembly import Engine
from mcp_npc_tasks.engine.registry import HOST
from mcp_npc_tasks.engine.replies import Json
from mcp_npc_tasks.engine.scripting import dialogue, handshake, item_counts, item_lines, new_rewards
from mcp_npc_tasks.errors import UserError, is_refusal
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.items import HAND_IN, SHOW
from mcp_npc_tasks.objectives.reach import Reach, why_closed
from mcp_npc_tasks.objectives.step import Step, entry_of, step_from
from mcp_npc_tasks.objectives.steps import kind_of
from mcp_npc_tasks.objectives.talk import TALK
from mcp_npc_tasks.players.rules import advanced
from mcp_npc_tasks.quests.formats import LISTS
from mcp_npc_tasks.quests.rules.dialogue import PLAYER
from mcp_npc_tasks.simulation.records import Style, Tally
from mcp_npc_tasks.table.arguments import MAX_ENTRIES
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import Npc, Stage, World, per_world
from mcp_npc_tasks.world.ruleset.model import MINUTES_A_DAY

TRIES = 4
ITEM_ACTIONS = (HAND_IN.action, SHOW.action)
# The scripted host's own guess: a world with no dice does not say how hard its stages are.
WIN_CHANCES = dict(zip(Difficulty, (0.8, 0.65, 0.5, 0.35), strict=True))


@dataclass
class ScriptedPlayer:
    """One scripted player, and what the replies have told them."""

    engine: Engine
    tally: Tally
    id: str
    style: Style
    random: Random
    npc: str | None = None
    reach: Reach = field(default_factory=lambda: Reach(1, 1))
    held: Counter[str] = field(default_factory=Counter)

    @property
    def world(self) -> World:
        return self.engine.world

    @property
    def gold(self) -> int:
        return self.held[self.world.gold.name]

    def has_tool(self, name: str) -> bool:
        return name in self.engine.registry.entries

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    async def call(self, tool: str, /, **arguments: Any) -> Json:
        return await self._send("player", tool, arguments)

    async def call_at(self, npc: str | None, tool: str, arguments: Json) -> Json:
        """A call in conversation with another NPC."""
        present, self.npc = self.npc, npc
        reply = await self.call(tool, **arguments)
        self.npc = present
        return reply

    async def wind_clock(self) -> None:
        """Lets a day pass at the table, and none in the real world."""
        await self.call("dice_checks", world_time_advance={"minutes": MINUTES_A_DAY})

    async def host(self, tool: str, /, **arguments: Any) -> Json:
        reply = await self._send(HOST, tool, arguments)
        if is_refusal(reply):
            raise UserError(f"The scripted host's {tool} was refused: {reply['message']}")
        return reply

    async def report(self, **progress: Any) -> None:
        reply = await self.host("report_progress", event_id=str(self.tally.calls), **progress)
        self.reach = replace(self.reach, chapter=reply["chapter"], level=reply["level"])

    async def read_journal(self) -> None:
        journal = await self.call("get_journal")
        self.held = Counter(journal["purse"]) + item_counts(journal["inventory"])
        self.reach = replace(self.reach, chapter=journal["chapter"], level=journal["level"])

    async def _send(self, role: str, tool: str, arguments: Json) -> Json:
        reply = await self.engine.session(self.id, self.npc, role).send(tool, arguments)
        self.tally.calls += 1
        if not self.tally.calls % 100:
            await checkpoint()  # nothing else waits, and Ctrl+C needs a pause to land in
        if reply["status"] == "unavailable":  # figures with calls missing would mislead
            raise UserError(f"The simulation stopped at {tool}: {reply['message']}")
        if is_refusal(reply):
            codes = [error["code"] for error in reply.get("validation_errors") or ()]
            self.tally.refusals[codes[0] if codes else reply["status"], self.style] += 1
        elif "level_reached" in reply or "chapter_reached" in reply:
            self.reach = replace(
                self.reach,
                chapter=reply.get("chapter_reached") or self.reach.chapter,
                level=reply.get("level_reached") or self.reach.level,
            )
        return reply


def givers(world: World, chapter: int) -> list[Npc]:
    everyone, hidden = list(world.npcs.values()), world.settings.npcs.hidden_factions
    return [n for n in everyone if n.faction not in hidden and n.chapter <= chapter] or everyone


def steps_of(terms: Json) -> list[Step]:
    """What a draft's terms or a quest ask for, however they are written."""
    listed = [step_from(x, action) for key, action in LISTS.items() for x in terms.get(key) or ()]
    own = [step_from(entry) for entry in terms.get("steps") or ()]
    return own + [step for step in listed if step not in own]


def is_work(steps: Iterable[Step]) -> bool:
    return any(kind_of(step.action).is_work for step in steps)


def items_in(steps: Iterable[Step], actions: Iterable[str] = ITEM_ACTIONS) -> Counter[str]:
    lines = (Counter({step.target: step.count}) for step in steps if step.action in actions)
    return sum(lines, Counter())


def pay(world: World, value: int, xp_share: float) -> list[Json]:
    """Gold and experience worth `value`."""
    xp = int(value * xp_share)
    return item_lines({world.gold.name: value - xp, world.xp.name: xp})


async def insist(player: ScriptedPlayer, tool: str, arguments: Json) -> Json | None:
    """Calls the tool and, if it refuses, sends what it suggests, as a model is told to."""
    reply = await player.call(tool, **arguments)
    if is_refusal(reply) and reply.get("suggestion"):
        reply = await player.call(tool, **reply["suggestion"])
    return None if is_refusal(reply) else reply


async def haggle(player: ScriptedPlayer, draft: Json, rewards: list[Json]) -> Json:
    return await insist(player, "update_task_draft", new_rewards(draft, rewards)) or draft


async def confirm(player: ScriptedPlayer, draft: Json, aside: str = "") -> Json | None:
    def talk() -> list[Json]:
        # Random digits, since the server refuses a dialogue that is like an earlier one.
        length = max(1, player.world.settings.words.min_lines)
        return dialogue(
            *((PLAYER, f"{aside}{player.random.getrandbits(48):x}") for _ in range(length))
        )

    agreed = player.world.say("As agreed.", "一言为定。")
    words = handshake(draft, description=agreed, get_dialogue=talk(), finish_dialogue=talk())
    return None if is_refusal(reply := await player.call("confirm_agent_task", **words)) else reply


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


def easiest(player: ScriptedPlayer, stage: Stage) -> str | None:
    return next((d for d in stage.levels if not why_closed(player.reach, stage, d)), None)


def _source(player: ScriptedPlayer, name: str) -> tuple[Stage, str] | None:
    stages = _found_in(player.world).get(name, ())
    return next(((s, level) for s in stages if (level := easiest(player, s))), None)


def can_buy(player: ScriptedPlayer, item: str, count: int) -> bool:
    is_sold = item in on_sale(player.world, player.reach.chapter)
    return is_sold and player.world.items[item].price * count <= player.gold


def can_get(player: ScriptedPlayer, item: str, count: int) -> bool:
    lacking = count - player.held[item]
    return lacking <= 0 or can_buy(player, item, lacking) or _source(player, item) is not None


async def meet(player: ScriptedPlayer, steps: list[Step]) -> bool:
    """Takes the steps in turn. Returns whether the player came to the end of them."""
    world, items = player.world, items_in(steps)
    for step in steps:
        if step.action == CLEAR.action:
            stage, level = world.stages[step.target], world.difficulties.find(step.difficulty or "")
            level = level or easiest(player, stage)
            done = level is not None and await clear(player, stage, level)
        elif step.action == TALK.action:
            done = not is_refusal(await player.call_at(step.target, "talk_to_npc", {}))
        elif step.action in ITEM_ACTIONS:
            done = await _obtain(player, step.target, items[step.target])
        else:
            done = await _do_deed(player, step)
        if not done:
            return False
    return True


async def _obtain(player: ScriptedPlayer, item: str, count: int) -> bool:
    for _ in range(TRIES):
        if (lacking := count - player.held[item]) <= 0:
            break
        if can_buy(player, item, lacking):
            await buy(player, item, lacking, player.world.items[item].price)
        elif not ((source := _source(player, item)) and await clear(player, *source)):
            break
    return player.held[item] >= count


async def _do_deed(player: ScriptedPlayer, step: Step) -> bool:
    if not player.has_tool("attempt_stage"):
        await player.report(did=[entry_of(step, listed=False)])
        return True
    if not (source := _source(player, step.target)):
        return False
    for _ in range(0, step.count, source[0].targets.get(step.target, step.count)):
        if not await clear(player, *source):
            return False
    return True


async def clear(player: ScriptedPlayer, stage: Stage, difficulty: str) -> bool:
    attempt = _roll if player.has_tool("attempt_stage") else _stand_in_attempt
    if why_closed(player.reach, stage, difficulty):
        return False
    for _ in range(TRIES):
        if await attempt(player, stage, {"stage_name": stage.name, "difficulty": difficulty}):
            player.tally.clears += 1
            if stage.name in player.world.gates:
                player.reach = replace(player.reach, cleared=player.reach.cleared | {stage.name})
            return True
    return False


async def _roll(player: ScriptedPlayer, stage: Stage, asked: Json) -> bool:
    rules = player.world.ruleset
    if rules and (fitting := rules.bonuses.approaches.get(stage.name)):
        asked = asked | {"approach": player.random.choice(sorted(fitting))}
    reply = await player.call("attempt_stage", **asked)
    if is_refusal(reply):  # the way is closed, and only game time opens it
        await player.wind_clock()
        return False
    player.tally.attempts += 1
    player.held += item_counts(reply.get("loot"))
    player.held -= item_counts(reply.get("lost"))
    return bool(reply["cleared"])


async def _stand_in_attempt(player: ScriptedPlayer, stage: Stage, asked: Json) -> bool:
    player.tally.attempts += 1
    levels = player.world.difficulties
    usual = Difficulty.at(levels.rank(levels.find(asked["difficulty"])), len(levels.ids))
    if not player.chance(WIN_CHANCES[usual]):
        return False
    loot = item_lines({loot.item_name: loot.count for loot in stage.loot})
    await player.report(cleared=[asked], gained=loot)
    player.held += item_counts(loot)
    return True


async def buy(player: ScriptedPlayer, item: str, count: int, price: int) -> None:
    gold, seller = player.world.gold.name, on_sale(player.world, player.reach.chapter)[item]
    if not player.has_tool("settle_purchase"):
        await player.report(
            gained=item_lines({item: count}), lost=item_lines({gold: price * count})
        )
        player.held.update({item: count, gold: -price * count})
        return
    for bought in range(0, count, MAX_ENTRIES):
        quantity = min(MAX_ENTRIES, count - bought)
        order = {"player": player.id, "type": "purchase", "target": item, "quantity": quantity}
        order |= {"amount": price * quantity, "unit": gold, "price_source": "gm_narrated"}
        proposed = await player.call_at(seller, "dice_checks", {"economy_actions": [order]})
        for purchase in proposed.get("purchases") or ():
            decision = {"proposal_id": purchase["proposal_id"], "decision": "accept"}
            paid = await player.call_at(seller, "settle_purchase", decision)
            if not is_refusal(paid):
                player.held.update({item: quantity, gold: -paid["paid"]})


async def turn_in(player: ScriptedPlayer, quest: Json) -> bool:
    rewards, handed_in = quest["rewards"], items_in(steps_of(quest), [HAND_IN.action])
    if player.world.keeps_journal:
        asked = {"task_id": quest["task_id"]}
        if is_refusal(await player.call_at(quest["finish_npc"], "turn_in_task", asked)):
            return False
    else:
        lost = item_lines(handed_in)
        await player.report(completed=[quest["task_id"]], gained=rewards, lost=lost)
    player.held = player.held - handed_in + item_counts(rewards)
    if not player.world.keeps_journal:
        await _stand_in_levelling(player)
    return True


async def _stand_in_levelling(player: ScriptedPlayer) -> None:
    """The game's own curve is not in its data, so the server's rule takes its place."""
    reach = advanced(
        _with_server_journal(player.world), player.reach, player.held[player.world.xp.name]
    )
    if reach != player.reach:
        await player.host("set_player_state", chapter=reach.chapter, level=reach.level)
        player.reach = reach


async def do_board_task(player: ScriptedPlayer, task: Json) -> bool:
    """Takes a task that allows it, and submits the work or gives the task back."""
    task_id = task["task_id"]
    action = "claim" if "claim" in task["allowed_actions"] else "enter"
    taken = await player.call("act_on_board_task", task_id=task_id, action=action)
    if is_refusal(taken):
        return False
    if await meet(player, checklist_steps(taken["task"])):
        work = {"text": "Done.", "answers": ["Done."] * len(taken["task"]["checklist"])}
        reply = await player.call("act_on_board_task", task_id=task_id, action="submit", **work)
        if not is_refusal(reply):
            return True
    await player.call("act_on_board_task", task_id=task_id, action="release")
    return False


async def open_board_tasks(player: ScriptedPlayer) -> list[Json]:
    tasks = (await player.call("list_board"))["tasks"]
    return [task for task in tasks if {"claim", "enter"} & {*task["allowed_actions"]}]


def checklist_steps(task: Json) -> list[Step]:
    return [step for line in task["checklist"] if (step := step_from(line)).target]
