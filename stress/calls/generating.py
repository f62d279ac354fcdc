"""Calls made from a tool's schema and a scene's names, and then damaged."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mcp_npc_tasks.engine.registry import HOST, Registry
from mcp_npc_tasks.engine.schemas import Schema
from stress.calls.samples import SampleGame, Sent
from stress.mutations import changed, mutated
from stress.wire import meta_of


@dataclass
class Generator:
    registry: Registry
    scene: SampleGame

    def bad_call(self) -> Sent:
        random = self.scene.random
        tool, arguments, meta = self.plausible_call()
        if random.random() < 0.15:
            meta = meta | meta_of(idempotency_key=f"k{random.randrange(50)}", round_text="So much.")
        for _ in range(random.choice([1, 1, 1, 2, 3])):
            if (roll := random.random()) < 0.005:
                tool = str(changed(tool, random))
            elif roll < 0.12:
                meta = mutated(meta | meta_of(idempotency_key="k", round_text="So."), random)
            else:
                arguments = mutated(arguments, random)
        return Sent(tool, arguments, meta)

    def plausible_call(self) -> Sent:
        """A scene's own call, with some arguments from the schema; or all from the schema."""
        scene, random = self.scene, self.scene.random
        entries = list(self.registry.entries.values())
        [entry] = random.choices(entries, self._weights)
        made = self._value(entry.schema, "")
        samples = [sample for sample in scene.samples if sample.tool == entry.tool.name]
        if samples and random.random() < 0.7:
            sample = random.choice(samples)
            some = {key: value for key, value in made.items() if random.random() < 0.15}
            return sample._replace(arguments=sample.arguments | some)
        role = HOST if entry.toolset == HOST else random.choice([None, None, HOST, "operator"])
        who = meta_of(player=random.choice(scene.players), npc=scene.npc, role=role)
        return Sent(entry.tool.name, made, who)

    def _value(self, schema: Schema, key: str) -> Any:
        random = self.scene.random
        match schema["type"]:
            case "object":
                return {
                    name: self._value(child, name)
                    for name, child in schema["properties"].items()
                    if name in schema.get("required", ()) or random.random() < 0.35
                }
            case "array":
                return [self._value(schema["items"], key) for _ in range(random.choice([1, 1, 2]))]
            case "integer":
                low, high = schema.get("minimum", 0), schema.get("maximum", 10**12)
                return random.choice([low, high, *(min(high, low + n) for n in (1, 2, 15))])
            case "boolean":
                return random.random() < 0.3
        if "pattern" in schema:
            return random.choice(["1", "0.5", "900000"])
        return random.choice(schema.get("enum") or self._names.get(key) or ["Some words."])

    @cached_property
    def _weights(self) -> list[float]:
        """A tool with more arguments has more ways to go wrong."""
        return [1 + _leaves(entry.schema) ** 0.5 for entry in self.registry.entries.values()]

    @cached_property
    def _names(self) -> dict[str, Sequence[str]]:
        scene, world = self.scene, self.scene.world
        table = world.ruleset
        traits = [*table.attributes, *table.skills, *table.stats] if table else []
        by_key: dict[tuple[str, ...], Sequence[str]] = {
            ("draft_id", "task_id", "proposal_id", "completed"): scene.ids,
            ("player", "member", "owner", "assist", "actor"): scene.players,
            ("npc", "get_npc", "finish_npc", "opponent"): list(world.npcs),
            ("item_name", "target", "reward_keywords"): list(world.items),
            ("stage_name", "unlocked_stages", "requirement_keywords"): list(world.stages),
            ("location", "via", "place"): list(table.places) if table else [],
            ("attribute", "skill", "opponent_skill"): traits,
            ("name",): [*traits, scene.npc, "task-publishing", "REWARD_RULES", "game-master"],
            ("deadline",): ["90m", "7d", "2027-02-01"],
            ("cursor", "event_id", "request_id"): [*scene.ids, "1", "20"],
            ("unit",): ["gold"],
        }
        return {key: names for keys, names in by_key.items() for key in keys}


def _leaves(schema: Schema) -> int:
    if "items" in schema:
        return _leaves(schema["items"])
    return sum(map(_leaves, schema["properties"].values())) if "properties" in schema else 1
