"""Who is at the table, and who a name means."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import fold, loose
from mcp_npc_tasks.world.ruleset.model import Ruleset, Sheet

MAX_SEATS = 16


@dataclass(frozen=True, slots=True)
class SheetChanges:
    """What the host has set. The rest follows the world's starting sheet."""

    name: str | None = None
    attributes: Mapping[str, int] = field(default_factory=dict)
    skills: Mapping[str, int] = field(default_factory=dict)  # 0 takes the skill away
    stats: Mapping[str, int] = field(default_factory=dict)
    armour: int | None = None

    def then(self, later: "SheetChanges") -> "SheetChanges":
        return SheetChanges(
            later.name or self.name,
            {**self.attributes, **later.attributes},
            {**self.skills, **later.skills},
            {**self.stats, **later.stats},
            self.armour if later.armour is None else later.armour,
        )


def player_sheet(
    rules: Ruleset, player: str, name: str | None, changes: SheetChanges | None
) -> Sheet:
    """`name` is the one that the player chose. One that the host has set comes first."""
    start = rules.starting_sheet
    name = name or start.name or player
    if changes is None:
        return replace(start, id=player, name=name)
    return replace(
        start,
        id=player,
        name=changes.name or name,
        attributes={**start.attributes, **changes.attributes},
        skills={name: value for name, value in {**start.skills, **changes.skills}.items() if value},
        stats={**start.stats, **changes.stats},
        armour=start.armour if changes.armour is None else changes.armour,
    )


@dataclass(frozen=True, slots=True)
class Roster:
    world: World
    rules: Ruleset
    players: Mapping[str, Sheet]  # by id

    def player(self, name: str) -> Sheet | None:
        """By id, or else by a spelling that only one player answers to."""
        if exact := self.players.get(name) or self.players.get(name.removeprefix("player:")):
            return exact
        wanted, sheets = loose(name).removeprefix("player:").strip(), self.players.values()
        matches = [sheet for sheet in sheets if wanted in (loose(sheet.id), loose(sheet.name))]
        return matches[0] if len(matches) == 1 else None

    def ally(self, name: str) -> Sheet | None:
        companion = self.rules.companions.find(fold(name).removeprefix("companion:"))
        return self.player(name) or companion

    def opponent(self, name: str) -> Sheet | None:
        """Any of the world's NPCs will do, with a sheet or without."""
        bare = fold(name).removeprefix("npc:")
        if sheet := self.rules.npcs.find(bare):
            return sheet
        npc = self.world.npcs.find(bare)
        return Sheet("npc", npc.name, npc.name) if npc else self.ally(name)

    @property
    def allies(self) -> list[Sheet]:
        return [*self.players.values(), *self.rules.companions.values()]

    def not_seated(self, name: str) -> tuple[str, str]:
        """A message and its fix. They are the same whether or not the player exists elsewhere."""
        tell, seated = self.world.tell, ", ".join(self.players)
        return (
            tell("{name!r} names no one player at this table.", name=name),
            tell("Use one of these ids: {seated}.", seated=seated),
        )
