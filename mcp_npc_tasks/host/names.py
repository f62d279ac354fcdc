"""Turning what the game sends into the world's own names, noting the faults on the way."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated

from mcp_npc_tasks.calls.arguments import ItemLines, Requirements, about
from mcp_npc_tasks.calls.call import Call
from mcp_npc_tasks.calls.replies import Rejection
from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.players import ledger
from mcp_npc_tasks.players.rules import player_account
from mcp_npc_tasks.saves.edits import known_things
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.items import HAND_IN
from mcp_npc_tasks.steps.registry import kind_of, verbs
from mcp_npc_tasks.world.model import ItemLine, Npc, Target, World
from mcp_npc_tasks.world.names import Index, T, fold, unknown_name
from mcp_npc_tasks.world.step import Step

_MOST_FAULTS = 20  # each costs a search for the nearest names

SkipUnknown = Annotated[bool, about("List unknown names in rejected, and apply the rest.")]


async def leftovers_among(call: Call, lines: ItemLines) -> dict[str, str]:
    """The stored name for each of these lines that means a removed item which the player holds."""
    if not (unknown := [x.item_name for x in lines if not call.world.items.find(x.item_name)]):
        return {}
    held = await ledger.holdings(call.tx, player_account(call.caller.player))
    names = {
        fold(spelling): thing.name
        for thing in await known_things(call.tx)
        if thing.kind == "item" and thing.name in held and thing.name not in call.world.items
        for spelling in (thing.id or thing.name, thing.name)
    }
    return {name: names[fold(name)] for name in unknown if fold(name) in names}


@dataclass
class Resolver:
    world: World
    skipped: list[Rejection] | None = None  # where unknown names go, if they are no fault
    faults: list[Violation] = field(default_factory=list)
    leftovers: Mapping[str, str] = field(default_factory=dict)  # see `leftovers_among`

    @property
    def advice(self) -> str:
        return self.world.tell("Nothing was saved. Correct these and send it again.")

    def items(self, key: str, lines: ItemLines, least: int = 1) -> list[ItemLine]:
        totals: Counter[str] = Counter()
        for index, line in enumerate(lines):
            path, gold = f"{key}.{index}", self.world.in_gold(line.item_name, line.count)
            if line.item_name in self.leftovers:
                totals[self.leftovers[line.item_name]] += line.count
            elif gold is not None and not self.world.items.find(line.item_name):
                totals[self.world.gold.name] += gold
            elif item := self._find("item", self.world.items, f"{path}.item_name", line.item_name):
                totals[item.name] += line.count
            if line.count < least and len(self.faults) < _MOST_FAULTS:
                message = self.world.tell("The count is {count}.", count=line.count)
                fix = self.world.tell("Use {least} or more.", least=least)
                self.faults.append(Violation("count_not_positive", f"{path}.count", message, fix))
        return [ItemLine(name, count) for name, count in totals.items()]

    def stages(self, key: str, names: Sequence[str]) -> list[str]:
        found = (
            self._find("stage", self.world.stages, f"{key}.{i}", n) for i, n in enumerate(names)
        )
        return sorted({stage.name for stage in found if stage})

    def facts(self, key: str, sent: Sequence[tuple[str, int]]) -> dict[str, int]:
        known, found = {fold(name): name for name in self.world.written.facts}, {}
        for index, (name, value) in enumerate(sent):
            if fold(name) in known:
                found[known[fold(name)]] = value
            else:
                explain = partial(unknown_name, self.world.language, "fact", [*known.values()])
                self._unknown(f"{key}.{index}.name", name, explain)
        return found

    def beings(self, key: str, names: Sequence[str]) -> Iterator[Npc | Target]:
        """A person whom a player can also fight or escort is both an NPC and a target."""
        for index, name in enumerate(names):
            if target := self.world.targets.find(name):
                yield target
            npcs = self.world.npcs
            if (
                npc := npcs.find(name)
                if target
                else self._find("npc", npcs, f"{key}.{index}.name", name)
            ):
                yield npc

    def clears(self, key: str, sent: Requirements) -> list[Step]:
        """Resolves clears. The game is believed even about a stage that is locked."""
        return [
            CLEAR.resolved(self.world, Step(CLEAR.action, stage.name, 1, clear.difficulty or None))
            for index, clear in enumerate(sent)
            for path in [f"{key}.{index}.stage_name"]
            if (stage := self._find("stage", self.world.stages, path, clear.stage_name))
        ]

    def deeds(self, key: str, sent: Iterable[tuple[str, str, int]]) -> list[Step]:
        """Resolves each action, target and count. Goods are no deed: they are gained or lost."""
        world, done = self.world, []
        doable = [a for a in verbs(world).labels if kind_of(a).noun != HAND_IN.noun]
        for index, (written, name, count) in enumerate(sent):
            path = f"{key}.{index}"
            if (action := verbs(world).find(written) or "") not in doable:
                self._unknown(
                    f"{path}.action",
                    written,
                    partial(unknown_name, world.language, "action", doable),
                )
                continue
            kind = kind_of(action)
            if target := self._find(kind.noun, kind.among(world), f"{path}.target", name):
                step = kind.resolved(world, Step(action, target.name, count))
                if fault := next(kind.faults(world, replace(step, count=1)), None):
                    self._unknown(
                        f"{path}.action", written, lambda field, _, v=fault: replace(v, field=field)
                    )
                else:
                    done.append(step)
        return done

    def _find(self, noun: str, among: Index[T], path: str, name: str) -> T | None:
        if (found := among.find(name)) is None:
            self._unknown(path, name, partial(unknown_name, self.world.language, noun, among))
        return found

    def _unknown(self, path: str, name: str, explain: Callable[..., Violation]) -> None:
        if self.skipped is not None:
            reason = self.world.tell("{name!r} is unknown here.", name=name)
            self.skipped.append(Rejection(path.rpartition(".")[0], "validation_failed", reason))
        elif len(self.faults) < _MOST_FAULTS:
            self.faults.append(explain(path, name))
