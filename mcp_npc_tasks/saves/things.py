"""Telling which entry of today's world a stored name means."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mcp_npc_tasks.players.naming import Rename, tables_of
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.names import fold

Key = tuple[str, str]  # a kind and a name


@dataclass(frozen=True, slots=True)
class Thing:
    """An entry as a database or a save last knew it. Stored as JSON under these names."""

    kind: str
    name: str  # as the stored state has it
    id: str = ""
    role: str = ""  # of a currency
    former: tuple[str, ...] = ()
    lost_name: str = ""  # of a removed thing that was moved aside for another

    @property
    def key(self) -> Key:
        return self.kind, self.name


@dataclass(frozen=True)
class Matching:
    """How stored names carry over to a world."""

    new_names: Mapping[Key, str]  # only those that change
    missing: Mapping[Key, Thing]  # by the old key: what the world lacks, as it is kept from now on
    things: Sequence[Thing]  # all there is to know afterwards

    @property
    def rename(self) -> Rename:
        return renaming(self.new_names)


def renaming(new_names: Mapping[Key, str]) -> Rename:
    return lambda kind, name: new_names.get((kind, name), name)


def things_of(world: World) -> Iterator[Thing]:
    roles = {("item", item.name): str(role) for role, item in world.currencies.items()}
    for kind, table in tables_of(world).items():
        for entry in table.values():
            yield Thing(kind, entry.name, entry.id, roles.get((kind, entry.name), ""))


def unrecorded(known: Sequence[Thing], used: Iterable[Key], world: World) -> list[Key]:
    """The names in use of the kinds that an earlier release kept no record of."""
    kinds, used = tables_of(world).keys() - {thing.kind for thing in known}, sorted(used)
    npcs = {*world.npcs, *(thing.name for thing in known if thing.kind == "npc")}
    # A scene does not tell an opponent from an NPC, so each of its names is offered as both.
    return [(k, name) for k, name in used if k in kinds and not (k == "opponent" and name in npcs)]


def match(known: Sequence[Thing], world: World) -> Matching:
    """Follows each thing by its role, else its id, else its name, else a name that it once had."""
    today = {thing.key: thing for thing in things_of(world)}
    found = _by_identity(known, today.values())
    # A name that has passed to a thing with an identity of its own no longer means the old one.
    # Only an alias, which a designer wrote on purpose, merges two things.
    plain = [thing for thing in known if thing.kind != "posting"]
    for group in ([t for t in plain if not t.lost_name], [t for t in plain if t.lost_name]):
        found |= _by_name([t for t in group if t.key not in found], world, {*found.values()})
    npcs = {
        name: found[npc.key][1]
        for npc in known
        if npc.kind == "npc" and npc.key in found
        for name in npc.former
    } | {old: new for (kind, old), (_, new) in found.items() if kind == "npc"}
    postings = [t for t in known if t.kind == "posting" and t.key not in found]
    found |= _by_name(postings, world, {*found.values()}, npcs)
    taken = {*found.values()}
    for thing in known:
        for earlier in ((thing.kind, name) for name in thing.former):
            if earlier in today and earlier not in taken:
                found.setdefault(thing.key, earlier)
    missing: dict[Key, Thing] = {}
    in_use = {*today, *(thing.key for thing in known)}
    for thing in known:
        if key := found.get(thing.key):
            names = (*today[key].former, thing.lost_name or thing.name, *thing.former)
            former = tuple(name for name in dict.fromkeys(names) if name != key[1])
            today[key] = replace(today[key], former=former)
        else:
            missing[thing.key] = _moved_aside(thing, in_use) if thing.key in today else thing
    found |= {old: thing.key for old, thing in missing.items()}
    new_names = {old: new[1] for old, new in found.items() if old != new}
    return Matching(new_names, missing, [*today.values(), *missing.values()])


def match_saved(saved: Sequence[Thing], known: Sequence[Thing], world: World) -> Matching:
    """Like `match`, for a save, with the help of what the database has seen happen since."""
    found = _by_identity(saved, known)
    aside = {(t.kind, t.lost_name): t.key for t in known if t.lost_name and not t.id}
    for thing in saved:
        if not (thing.id or thing.role) and (key := aside.get((thing.kind, thing.lost_name))):
            found[thing.key] = key
    found |= _by_name([t for t in saved if t.key not in found], world, {*found.values()})
    once_called = {(t.kind, name): t.key for t in known for name in t.former}
    tables, in_use = tables_of(world), {thing.key for thing in known}
    once_called |= {t.key: t.key for t in known if t.name not in tables[t.kind]}
    missing = {}
    for thing in saved:
        if thing.key not in found and thing.key in once_called:
            found[thing.key] = once_called[thing.key]
        elif thing.key not in found:
            missing[thing.key] = _moved_aside(thing, in_use) if thing.key in in_use else thing
            found[thing.key] = missing[thing.key].key
    new_names = {old: new[1] for old, new in found.items() if old != new}
    return Matching(new_names, missing, [*known, *missing.values()])


def _by_identity(things: Iterable[Thing], among: Iterable[Thing]) -> dict[Key, Key]:
    roles: dict[str, Key] = {}
    ids: dict[Key, Key] = {}
    for other in among:
        roles.setdefault(other.role, other.key)
        ids.setdefault((other.kind, other.id), other.key)
    return {
        thing.key: key
        for thing in things
        if (
            key := (thing.role and roles.get(thing.role))
            or (thing.id and ids.get((thing.kind, thing.id)))
        )
    }


def _by_name(
    things: Iterable[Thing], world: World, taken: set[Key], npcs: Mapping[str, str] | None = None
) -> dict[Key, Key]:
    """A posting's name begins with its NPC's, for which `npcs` has the new one."""
    tables, found = tables_of(world), {}
    for thing in things:
        name = thing.lost_name or thing.name
        if npcs:
            npc, _, title = name.partition("\n")
            name = f"{npcs.get(npc, npc)}\n{title}"
        if entry := tables[thing.kind].find(name):
            key = thing.kind, entry.name
            if key not in taken or fold(name) in map(fold, entry.aliases):
                found[thing.key] = key
    return found


def _moved_aside(thing: Thing, in_use: set[Key]) -> Thing:
    name = f"{thing.name} ({thing.id or 'removed'})"
    while (thing.kind, name) in in_use:
        name += "'"
    in_use.add((thing.kind, name))
    return replace(thing, name=name, lost_name=thing.lost_name or thing.name)
