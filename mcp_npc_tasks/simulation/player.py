"""A scripted player, and the steps that every script shares: bargain, clear, shop, get paid."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from random import Random
from typing import Any

from mcp_npc_tasks.engine.assembly import Engine
from mcp_npc_tasks.engine.registry import HOST
from mcp_npc_tasks.engine.replies import Json, is_refusal
from mcp_npc_tasks.engine.scripting import dialogue, handshake, item_counts, item_lines, new_rewards
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.objectives.reach import Reach, why_closed
from mcp_npc_tasks.players.rules import advanced
from mcp_npc_tasks.quests.rules.budget import xp_range
from mcp_npc_tasks.quests.rules.dialogue import PLAYER
from mcp_npc_tasks.simulation.records import Style, Tally
from mcp_npc_tasks.table.arguments import MAX_ENTRIES
from mcp_npc_tasks.world.kinds import Difficulty
from mcp_npc_tasks.world.model import Npc, Stage, World

TRIES = 4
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


def givers(world: World) -> list[Npc]:
    everyone, hidden = list(world.npcs.values()), world.settings.npcs.hidden_factions
    return [npc for npc in everyone if npc.faction not in hidden] or everyone


def items_asked(terms: Json) -> Counter[str]:
    return item_counts(terms.get("finish_submit_items")) + item_counts(
        terms.get("finish_contain_items")
    )


def pay(world: World, task_type: str, value: int, xp_share: float) -> list[Json]:
    """Gold and experience worth `value`, as near to the share as the rules allow."""
    least, most = xp_range(world, task_type, value)
    xp = min(max(least, int(value * xp_share)), most)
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


@lru_cache(maxsize=1)
def on_sale(world: World) -> frozenset[str]:
    stock = (world.items[name] for npc in world.npcs.values() for name in npc.shop)
    return frozenset(item.name for item in stock if item.price and not item.is_currency)


@lru_cache(maxsize=1)
def _dropped_by(world: World) -> Mapping[str, list[Stage]]:
    stages: dict[str, list[Stage]] = {}
    for stage in world.stages.values():
        for loot in stage.loot:
            stages.setdefault(loot.item_name, []).append(stage)
    return stages


@lru_cache(maxsize=1)
def _with_server_journal(world: World) -> World:
    return replace(world, settings=world.settings.model_copy(update={"journal": "server"}))


def easiest(player: ScriptedPlayer, stage: Stage) -> str | None:
    return next((d for d in stage.levels if not why_closed(player.reach, stage, d)), None)


def _source(player: ScriptedPlayer, item: str) -> tuple[Stage, str] | None:
    stages = _dropped_by(player.world).get(item, ())
    return next(((s, level) for s in stages if (level := easiest(player, s))), None)


def _can_buy(player: ScriptedPlayer, item: str, count: int) -> bool:
    return item in on_sale(player.world) and player.world.items[item].price * count <= player.gold


def can_get(player: ScriptedPlayer, item: str, count: int) -> bool:
    lacking = count - player.held[item]
    return lacking <= 0 or _can_buy(player, item, lacking) or _source(player, item) is not None


async def meet(player: ScriptedPlayer, stages: Sequence[Json], items: Mapping[str, int]) -> bool:
    """Whether the player came to have every clear and item."""
    world = player.world
    for asked in stages:
        difficulty = world.difficulties.find(asked["difficulty"])
        if not (difficulty and await clear(player, world.stages[asked["stage_name"]], difficulty)):
            return False
    for item, count in items.items():
        for _ in range(TRIES):
            if (lacking := count - player.held[item]) <= 0:
                break
            if _can_buy(player, item, lacking):
                await _buy(player, item, lacking)
            elif not ((source := _source(player, item)) and await clear(player, *source)):
                return False
    return all(player.held[item] >= count for item, count in items.items())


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
    reply = await player.call("attempt_stage", **asked)
    if is_refusal(reply):  # the way is closed, and only game time opens it
        await player.call("dice_checks", checks=[], world_time_advance={"minutes": 1440})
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


async def _buy(player: ScriptedPlayer, item: str, count: int) -> None:
    gold, price = player.world.gold.name, player.world.items[item].price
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
        proposed = await player.call("dice_checks", checks=[], economy_actions=[order])
        for purchase in proposed.get("purchases") or ():
            proposal = purchase["proposal_id"]
            paid = await player.call("settle_purchase", proposal_id=proposal, decision="accept")
            if not is_refusal(paid):
                player.held.update({item: quantity, gold: -paid["paid"]})


async def turn_in(player: ScriptedPlayer, quest: Json) -> bool:
    rewards, handed_in = quest["rewards"], quest["finish_submit_items"]
    if player.world.keeps_journal:
        giver, player.npc = player.npc, quest["finish_npc"]
        reply = await player.call("turn_in_task", task_id=quest["task_id"])
        player.npc = giver
        if is_refusal(reply):
            return False
    else:
        await player.report(completed=[quest["task_id"]], gained=rewards, lost=handed_in)
    player.held = player.held - item_counts(handed_in) + item_counts(rewards)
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
