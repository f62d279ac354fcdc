"""Reading wants.toml."""

from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field

from mcp_npc_tasks.readers.conditions import (
    ONE_OR_MORE,
    Conditional,
    ConditionReader,
    Name,
    Names,
    words,
)
from mcp_npc_tasks.readers.text_file import find_file
from mcp_npc_tasks.readers.toml_file import TomlFile, TomlTable
from mcp_npc_tasks.steps.registry import actions_of, kind_of
from mcp_npc_tasks.world.kinds import Role as NpcRole
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import Index, fold
from mcp_npc_tasks.world.wants import SLOTS, TRAITS, Person, Role, Want, Wants, shipped_wants
from mcp_npc_tasks.world.written import Written

FILE = "wants.toml"
MAX_WANTS = 1_000


class WantEntry(Want, Conditional):
    types: Annotated[Names, Field(min_length=1)]


class PersonEntry(TomlTable):
    aim: Annotated[str, words(120)] = ""
    likes: Names = ()
    dislikes: Names = ()
    gossip: bool = False
    pays: Annotated[tuple[Annotated[str, words(200)], ...], ONE_OR_MORE] = ()


class Document(TomlTable):
    off: Annotated[tuple[Name, ...], ONE_OR_MORE] = ()
    # Checked one by one, so that a fault in one want hides none in another.
    wants: Annotated[dict[Name, Any], Field(max_length=MAX_WANTS)] = Field(default_factory=dict)
    npcs: dict[Name, PersonEntry] = Field(default_factory=dict)
    spoken: dict[Name, Name] = Field(default_factory=dict)
    plurals: dict[Name, Name] = Field(default_factory=dict)


def read_wants(world: World, written: Written | None) -> Wants:
    """The pack's own wants, of which there may be none, or raises WorldError."""
    if world.format != "pack" or (path := find_file(world.folder, FILE)) is None:
        return Wants()
    file = TomlFile(FILE, path, top_keys=["off"])
    document, reader = file.sections(Document, file.keys), ConditionReader.of(file, world, written)
    tables = ((id, file.table(WantEntry, own, f"wants.{id}")) for id, own in document.wants.items())
    entries = {id: entry for id, entry in tables if entry}
    off, ours = {*map(fold, document.off)}, shipped_wants()
    for id in sorted(off - {*ours, "all"}):
        file.fault("off", f'{file.report.no_such("shipped want", id, ours)}; or write "all"')
    wants = Wants(
        {id: _want(file, world, entry, f"wants.{id}") for id, entry in entries.items()},
        {id: reader.read(entry, f"wants.{id}") for id, entry in entries.items()},
        frozenset(ours if "all" in off else off),
        dict(_people(file, world, document.npcs)),
        dict(_forms(file, world, "spoken", document.spoken)),
        dict(_forms(file, world, "plurals", document.plurals)),
    )
    file.raise_faults()
    return wants


def _want(file: TomlFile, world: World, entry: WantEntry, path: str) -> Want:
    types = {name: world.task_types.find(name) for name in entry.types}
    for name, key in types.items():
        if key is None:
            cause = file.report.no_such("task type", name, world.enabled_types)
            file.fault(f"{path}.types", f"{cause}; use one of {', '.join(world.enabled_types)}")
        elif lacking := sorted(entry.roles.keys() - _roles_in(world, key)):
            cause = f"a {name} quest has no {lacking[0]}; remove this, or choose another type"
            file.fault(f"{path}.{lacking[0]}", cause)
    slots = [slot for slot, roles in SLOTS.items() if {"giver", *entry.roles}.intersection(roles)]
    file.placeholders(path, entry.texts, slots)
    roles = {key: _role(file, world, key, own, f"{path}.{key}") for key, own in entry.roles.items()}
    keys = {key: getattr(entry, key) for key in Want.model_fields} | roles
    return Want.model_construct(None, **keys | {"types": tuple(filter(None, types.values()))})


def _roles_in(world: World, task_type: str) -> set[str]:
    rules, actions = world.settings.task_types[task_type], actions_of(world, task_type)
    return {"giver", *(kind_of(action).noun for action in actions), *["npc"] * rules.has_receiver}


def _role(file: TomlFile, world: World, key: str, role: Role, path: str) -> Role:
    for trait in role.traits.keys() - TRAITS[key]:
        file.fault(f"{path}.{trait}", file.unknown_key(trait, ["names", "kind", *TRAITS[key]]))
    factions = [npc.faction for npc in world.npcs.values() if npc.faction]
    tables: dict[str, tuple[str, Index[Any], Collection[str]]] = {
        "stage": ("stage", world.stages, ()),
        "target": ("target", world.targets, world.actions),
        "item": ("item", world.items, world.kinds.labels),
    }
    noun, among, known = tables.get(key, ("NPC", world.npcs, [*NpcRole, *factions]))
    kinds = [fold((key == "item" and world.kinds.find(kind)) or kind) for kind in role.kind]
    for kind in sorted({*kinds} - {*map(fold, known)}):
        choices = f"use one of {', '.join(dict.fromkeys(known))}" if known else "remove it"
        file.fault(f"{path}.kind", f"{file.report.no_such('kind', kind, known)}; {choices}")
    names = file.names(noun, among, path, role.names)
    return role.model_copy(update={"names": names, "kind": tuple(kinds)})


def _people(
    file: TomlFile, world: World, entries: Mapping[str, PersonEntry]
) -> Iterator[tuple[str, Person]]:
    for name, own in entries.items():
        path = f"npcs.{name}"
        likes = file.names("NPC", world.npcs, f"{path}.likes", own.likes)
        dislikes = file.names("NPC", world.npcs, f"{path}.dislikes", own.dislikes)
        for both in sorted({*likes} & {*dislikes}):
            file.fault(f"{path}.dislikes", f"{both} is in likes too; keep them in one")
        file.placeholders(f"{path}.pays", own.pays, ["pay", "work"])
        if any("{pay}" not in text for text in own.pays):
            file.fault(f"{path}.pays", "the pay is never named; put {pay} in the sentence")
        if npc := file.name("NPC", world.npcs, path, name):
            yield npc, Person(own.aim, likes, dislikes, own.gossip, own.pays)


def _forms(
    file: TomlFile, world: World, path: str, forms: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    tables: list[Index[Any]] = [world.items, world.stages, world.targets, world.npcs]
    areas = {fold(own.area): own.area for table in tables[1:] for own in table.values()}
    for name, form in forms.items():
        found = [own.name for table in tables if (own := table.find(name))]
        if not (found := [*found, *filter(None, [areas.get(fold(name))])]):
            cause = file.report.no_such("name", name, [n for table in tables for n in table])
            file.fault(f"{path}.{name}", f"{cause}; correct it or remove it")
        yield from ((exact, form) for exact in found)
