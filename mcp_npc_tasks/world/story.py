"""What story.toml declares. Every name is the world's exact one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mcp_npc_tasks.world.conditions import Condition, Standing


@dataclass(frozen=True, slots=True)
class Secret:
    """Something that an NPC will tell while its condition holds."""

    text: str
    condition: Condition


@dataclass(frozen=True, slots=True)
class Topic:
    """A fact that look_up gives for any of its names, while its condition holds."""

    names: tuple[str, ...]
    text: str
    condition: Condition  # tests no affinity and no count of quests


@dataclass(frozen=True, slots=True)
class Ending:
    id: str  # that of [ending] is "ending"
    text: str
    condition: Condition  # tests no affinity and no count of quests


@dataclass(frozen=True, slots=True)
class Story:
    openings: Mapping[int, str]  # by chapter number, as are the goals
    goals: Mapping[int, str]
    secrets: Mapping[str, Sequence[Secret]]  # by NPC
    endings: Sequence[Ending]  # in the file's order
    topics: Sequence[Topic] = ()

    @property
    def has_plot(self) -> bool:
        """Whether it leads anywhere. Secrets alone do not."""
        return bool(self.openings or self.goals or self.endings)

    def ending_for(self, standing: Standing) -> Ending | None:
        """The first ending that holds. The first that a player reaches is final."""
        return next((ending for ending in self.endings if ending.condition.holds(standing)), None)

    @property
    def last_stages(self) -> list[str]:
        """The stages that every ending needs, so that naming them gives no ending away."""
        needs = [ending.condition.stages for ending in self.endings]
        return [name for name in next(iter(needs), ()) if all(name in own for own in needs)]

    @property
    def conditions(self) -> list[Condition]:
        secrets = (secret for kept in self.secrets.values() for secret in kept)
        return [own.condition for kind in (secrets, self.endings, self.topics) for own in kind]
