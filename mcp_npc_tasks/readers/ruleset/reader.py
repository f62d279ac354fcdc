"""Reading table.toml: looking up its names, and building the ruleset from them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from mcp_npc_tasks.readers.ruleset.document import Document, EffectEntry, EventEntry, SheetEntry
from mcp_npc_tasks.readers.ruleset.play import read_attempts, read_bonuses, read_shops, read_wares
from mcp_npc_tasks.readers.text_file import find_file
from mcp_npc_tasks.readers.toml_file import BELONGS_AT_THE_TOP, TomlFile, shipped_toml
from mcp_npc_tasks.world.faults import quoted
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, World
from mcp_npc_tasks.world.names import Index, fold
from mcp_npc_tasks.world.ruleset.model import (
    D20Rules,
    D100Rules,
    Effect,
    Event,
    Link,
    MoveCharacter,
    Place,
    Ruleset,
    SetLink,
    SetPlace,
    Sheet,
    Side,
    Trait,
    Unit,
    link,
)
from mcp_npc_tasks.world.ruleset.routes import stranded
from mcp_npc_tasks.world.settings import overlay

FILE = "table.toml"
_PLAIN_ATTRIBUTES = dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), 16)


def read_ruleset(world: World, *, or_plain: bool = False) -> Ruleset | None:
    """Read the world's table.toml, or raise WorldError. An empty one is the plain table."""
    if not (path := find_file(world.folder, FILE)) and not or_plain:
        return None
    file = TomlFile(FILE, path, Document.model_fields)
    if not file.keys:
        file.keys = _plain_table(world)
    document = file.sections(Document, file.keys, _with_defaults)
    if file.unread & {"companions", "npcs"}:
        file.unread.add("characters")
    ruleset = _ruleset(world, document, file)
    file.raise_faults()
    if ruleset.travel:
        _check_routes(world, ruleset, file)
        file.raise_faults()
    return ruleset


def _plain_table(world: World) -> dict[str, Any]:
    """A d20 table with a place for each of the world's areas."""
    names: dict[str, str] = {}
    places: dict[str, dict[str, list[str]]] = {}
    for key, things in (("npcs", world.npcs.values()), ("stages", world.stages.values())):
        for thing in things:
            area = (thing.area or world.name)[:MAX_NAME_LENGTH]
            place = places.setdefault(names.setdefault(fold(area), area), {})
            place.setdefault(key, []).append(thing.name)
    player = {"attributes": _PLAIN_ATTRIBUTES, "place": next(iter(places), None)}
    return {"player": player, "places": places}


def without_table(world: World) -> str | None:
    """What to tell the owner of a world whose stages only a game can report."""
    if world.ruleset or not world.keeps_journal or not (world.stages or world.targets):
        return None
    return (
        f"{world.name} has no {FILE}, so a model cannot play its stages: your game must report "
        f"them with report_progress. To play with dice instead, save an empty {FILE} in "
        f"{world.folder}."
    )


def _with_defaults(own: Mapping[str, Any]) -> Document:
    defaults = shipped_toml(__package__)
    if "attributes" in own:
        del defaults["attributes"]
    defaults["attempts"] |= {"dc": {}, "levels": {}}  # the world may have other difficulties
    return Document.model_validate(overlay(defaults, own))


def _ruleset(world: World, document: Document, file: TomlFile) -> Ruleset:
    traits = {key: getattr(document, key) for key in ("attributes", "skills", "stats")}
    file.distinct(
        (f"{key}.{name}", (name, *aliases))
        for key, declared in traits.items()
        for name, aliases in declared.items()
    )
    for key, declared in traits.items():
        for name in declared.keys() & Document.model_fields.keys():
            file.fault(f"{key}.{name}", BELONGS_AT_THE_TOP)
    attributes, skills, stats = (
        Index(Trait(*entry) for entry in declared.items()) for declared in traits.values()
    )
    if not attributes and document.dice_system != "none":
        file.fault("attributes", 'name at least one, or set dice_system = "none"')
    where = _read_geography(world, document, file)
    sheets = _SheetReader(world, document, file, attributes, skills, stats, where.places)
    starting_sheet, companions, npcs = sheets.starting_sheet(), sheets.companions(), sheets.npcs()
    characters = [*companions, *npcs.values()]
    file.distinct((f"{s.side}s.{s.id}", {s.id, s.name}) for s in characters)
    cast = Index([*_bare_sheets(world), *characters])
    return Ruleset(
        dice_system=document.dice_system,
        d20=_d20(document, attributes, file),
        d100=_d100(sheets),
        attempts=read_attempts(world, document, attributes, file),
        bonuses=read_bonuses(world, document, skills, file),
        shops=read_shops(world, document, attributes, skills, file),
        travel=document.travel is not None,
        attributes=attributes,
        skills=skills,
        stats=stats,
        units=_units(world, document, file),
        starting_sheet=starting_sheet,
        companions=Index(companions),
        npcs=npcs,
        places=where.places,
        links=where.links,
        stage_places=where.stage_places,
        for_sale=read_wares(world),
        start=document.start.minutes,
        events=_read_events(document.events, where, cast, file),
    )


def _bare_sheets(world: World) -> Iterator[Sheet]:
    return (Sheet("npc", npc.name, npc.name, aliases=npc.aliases) for npc in world.npcs.values())


def _d20(document: Document, attributes: Index[Trait], file: TomlFile) -> D20Rules:
    entry = document.d20
    defence = attributes.find(entry.defence_attribute)
    # A world with attributes of its own need not have the default one.
    if "d20" not in file.unread and "defence_attribute" in file.keys.get("d20", {}):
        file.find("attribute", attributes, "d20.defence_attribute", entry.defence_attribute)
    return entry.as_a(D20Rules, defence_attribute=defence.name if defence else None)


def _d100(sheets: "_SheetReader") -> D100Rules:
    file, entry = sheets.file, sheets.document.d100
    idea = entry.idea_attribute if entry.idea_roll else None
    return entry.as_a(
        D100Rules,
        untrained=file.values("skill", sheets.skills, "d100.untrained", entry.untrained),
        stat_checks=file.names("stat", sheets.stats, "d100.stat_checks", entry.stat_checks),
        idea_attribute=file.name("attribute", sheets.attributes, "d100.idea_attribute", idea),
    )


def _units(world: World, document: Document, file: TomlFile) -> Index[Unit]:
    """The world's gold is always a unit, under all of its names, and so is each of its coins."""
    gold, declared = world.gold, document.currency_units
    file.distinct((f"currency_units.{name}", [name]) for name in declared)
    taken = {fold(name) for name in (gold.name, *declared)}
    coins = {name: worth for name, worth in world.coins.items() if fold(name) not in taken}
    others = (Unit(*unit) for unit in {**coins, **declared}.items())
    units = Index([Unit(gold.name, 1, gold.aliases), *others])
    if (base := units.find(gold.name)) and base.rate != 1:
        file.fault(
            f"currency_units.{base.name}",
            f"purses and prices are counted in {quoted(gold.name)}, so it is worth 1; name the "
            'smallest coin in world.toml instead, as in [currencies] gold = "copper"',
        )
    return Index(replace(u, aliases=gold.aliases) if u is base else u for u in units.values())


@dataclass(frozen=True)
class _Geography:
    places: Index[Place]
    links: Mapping[Link, bool]
    stage_places: Mapping[str, str]


def _read_geography(world: World, document: Document, file: TomlFile) -> _Geography:
    entries, usual = document.places, document.travel.minutes if document.travel else 0
    file.distinct((f"places.{name}", (name, *entry.aliases)) for name, entry in entries.items())
    own_aliases = {fold(alias) for entry in entries.values() for alias in entry.aliases}
    stage_places: dict[str, str] = {}
    listed = []
    for name, entry in entries.items():
        path = f"places.{name}.stages"
        stages = file.names("stage", world.stages, path, entry.stages)
        minutes = usual if entry.minutes is None else entry.minutes
        if document.travel is None and "travel" not in file.unread:
            for key in sorted(entry.model_fields_set & {"chapter", "minutes"}):
                file.fault(f"places.{name}.{key}", "this needs travel; add a [travel] section")
        elif entry.chapter > (last := len(world.chapters)):
            file.fault(f"places.{name}.chapter", f"the world's last chapter is {last}; lower it")
        for stage in stages:
            if (other := stage_places.setdefault(stage, name)) != name:
                file.fault(path, f"{quoted(stage)} is at {quoted(other)} too; keep it in one place")
        spellings = (s for stage in stages for s in (stage, *world.stages[stage].aliases))
        borrowed = (spelling for spelling in spellings if fold(spelling) not in own_aliases)
        aliases = (*entry.aliases, *borrowed)
        listed.append(entry.as_a(Place, name=name, stages=stages, aliases=aliases, minutes=minutes))
    places = Index(listed)
    links: dict[Link, bool] = {}
    for key, cut in (("links", False), ("cut_links", True)):
        for name, entry in entries.items():
            ends = file.names("place", places, f"places.{name}.{key}", getattr(entry, key))
            links |= {link(name, end): cut for end in ends if end != name}
    return _Geography(places, links, stage_places)


def _check_routes(world: World, rules: Ruleset, file: TomlFile) -> None:
    """Reports whoever and whatever the last event leaves out of reach."""
    npcs = {npc.name: npc.chapter for npc in world.npcs.values()}
    stages = {stage.name: stage.chapter for stage in world.stages.values() if stage.chapter}
    for place, name, chapter in dict.fromkeys(stranded(rules, npcs, stages)):
        cause = (
            f"{quoted(name)} is left here, out of reach in chapter {chapter}"
            if name
            else "a player here is left with no way back"
        )
        file.fault(
            f"places.{place}",
            f"once every event has fired, {cause}; link the place, open it earlier, "
            "or add an event that mends this",
        )


def _read_events(
    entries: Mapping[str, EventEntry], where: _Geography, cast: Index[Sheet], file: TomlFile
) -> tuple[Event, ...]:
    events = []
    for name, entry in entries.items():
        effects = (
            _effect(effect, f"events.{name}.effects.{number}", where, cast, file)
            for number, effect in enumerate(entry.effects, 1)
        )
        events.append(Event(name, entry.minutes, entry.label, tuple(filter(None, effects))))
    return tuple(sorted(events, key=lambda event: (event.due, event.id)))


def _effect(
    entry: EffectEntry, path: str, where: _Geography, cast: Index[Sheet], file: TomlFile
) -> Effect | None:
    if pair := entry.open_link or entry.close_link:
        ends = file.names("place", where.places, path, pair)
        if len(ends) == 2 and link(*ends) not in where.links:
            file.fault(path, f"no link joins {' and '.join(map(quoted, ends))}; add it to links")
        return SetLink(link(*ends), cut=bool(entry.close_link)) if len(ends) == 2 else None
    place = file.name("place", where.places, path, entry.open or entry.close or entry.to)
    if entry.move is None:
        return SetPlace(place, closed=bool(entry.close)) if place else None
    if entry.move.startswith("player:"):
        return MoveCharacter(entry.move, place) if place else None
    character = file.find("character", cast, path, entry.move)
    return MoveCharacter(character.key, place) if character and place else None


@dataclass(frozen=True)
class _SheetReader:
    world: World
    document: Document
    file: TomlFile
    attributes: Index[Trait]
    skills: Index[Trait]
    stats: Index[Trait]
    places: Index[Place]

    def starting_sheet(self) -> Sheet:
        if "level" in self.document.player.model_fields_set:
            self.file.fault("player.level", "players earn their level; use serve --level instead")
        return self._sheet("player", "", "player", self.document.player)

    def companions(self) -> list[Sheet]:
        entries = self.document.companions.items()
        return [self._sheet("companion", id, f"companions.{id}", entry) for id, entry in entries]

    def npcs(self) -> Index[Sheet]:
        """Those with a sheet, and those that a place lists."""
        declared = Index(self._declared_npcs())
        everyone = Index([*_bare_sheets(self.world), *declared.values()])
        sheets = dict(declared)
        for place, entry in self.document.places.items():
            path = f"places.{place}.npcs"
            for name in self.file.names("npc", everyone, path, entry.npcs):
                sheet = sheets.get(name, everyone[name])
                if sheet.place not in (None, place):
                    cause = f"{quoted(name)} is at {quoted(sheet.place)} too; keep one place"
                    self.file.fault(path, cause)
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
                self.file.fault(f"npcs.{id}", f"{quoted(sheet.name)} has two sheets; keep one")
            seen.add(sheet.name)
            yield sheet

    def _sheet(self, side: Side, id: str, path: str, entry: SheetEntry) -> Sheet:
        file = self.file
        values = file.values("attribute", self.attributes, f"{path}.attributes", entry.attributes)
        rolls = side != "npc" and self.document.dice_system != "none"
        readable = not file.unread & {"attributes", "dice_system", path}
        if rolls and readable and (lacking := [a for a in self.attributes if a not in values]):
            file.fault(f"{path}.attributes", f"give a value for {', '.join(lacking)}")
        return entry.as_a(
            Sheet,
            side=side,
            id=id,
            name=entry.name or id,
            attributes=values,
            skills=file.values("skill", self.skills, f"{path}.skills", entry.skills),
            stats=file.values("stat", self.stats, f"{path}.stats", entry.stats),
            place=file.name("place", self.places, f"{path}.place", entry.place),
            aliases=(id, *entry.aliases) if id else (),
        )
