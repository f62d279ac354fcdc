"""The sheets of new players, companions and NPCs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.pack.report import quoted
from mcp_npc_tasks.world.ruleset.document import Document, SheetEntry
from mcp_npc_tasks.world.ruleset.model import Place, Sheet, Side, Trait
from mcp_npc_tasks.world.ruleset.references import References


@dataclass(frozen=True)
class SheetReader:
    world: World
    document: Document
    refs: References
    attributes: Index[Trait]
    skills: Index[Trait]
    stats: Index[Trait]
    places: Index[Place]

    def starting_sheet(self) -> Sheet:
        if "level" in self.document.player.model_fields_set:
            self.refs.fault("player.level", "players earn their level; use serve --level instead")
        return self._sheet("player", "", "player", self.document.player)

    def companions(self) -> list[Sheet]:
        entries = self.document.companions.items()
        return [self._sheet("companion", id, f"companions.{id}", entry) for id, entry in entries]

    def npcs(self) -> Index[Sheet]:
        """Those with a sheet, and those that a place lists."""
        declared = Index(self._declared_npcs())
        everyone = Index([*(self._bare(name) for name in self.world.npcs), *declared.values()])
        sheets = dict(declared)
        for place, entry in self.document.places.items():
            path = f"places.{place}.npcs"
            for name in self.refs.names("npc", everyone, path, entry.npcs):
                sheet = sheets.get(name, everyone[name])
                if sheet.place not in (None, place):
                    cause = f"{quoted(name)} is at {quoted(sheet.place)} too; keep one place"
                    self.refs.fault(path, cause)
                sheets[name] = replace(sheet, place=place)
        return Index(sheets.values())

    def _declared_npcs(self) -> Iterator[Sheet]:
        seen: set[str] = set()
        for id, entry in self.document.npcs.items():
            sheet = self._sheet("npc", id, f"npcs.{id}", entry)
            if npc := self.world.npcs.find(sheet.name):
                aliases = (*sheet.aliases, *npc.aliases)
                sheet = replace(sheet, id=npc.name, name=npc.name, aliases=aliases)
            if sheet.name in seen:
                self.refs.fault(f"npcs.{id}", f"{quoted(sheet.name)} has two sheets; keep one")
            seen.add(sheet.name)
            yield sheet

    def _bare(self, name: str) -> Sheet:
        return Sheet("npc", name, name, aliases=self.world.npcs[name].aliases)

    def _sheet(self, side: Side, id: str, path: str, entry: SheetEntry) -> Sheet:
        refs = self.refs
        values = refs.values("attribute", self.attributes, f"{path}.attributes", entry.attributes)
        rolls = side != "npc" and self.document.dice_system != "none"
        readable = not refs.unread & {"attributes", "dice_system", path}
        if rolls and readable and (lacking := [a for a in self.attributes if a not in values]):
            refs.fault(f"{path}.attributes", f"give a value for {', '.join(lacking)}")
        return Sheet(
            side,
            id,
            entry.name or id,
            entry.level,
            values,
            refs.values("skill", self.skills, f"{path}.skills", entry.skills),
            refs.values("stat", self.stats, f"{path}.stats", entry.stats),
            entry.armour,
            refs.name("place", self.places, f"{path}.place", entry.place),
            entry.description,
            (id, *entry.aliases) if id else (),
        )
