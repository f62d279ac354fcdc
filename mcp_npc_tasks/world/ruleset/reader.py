"""Reading table.toml."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mcp_npc_tasks.world.faults import WorldError
from mcp_npc_tasks.world.model import Item, World
from mcp_npc_tasks.world.names import Index
from mcp_npc_tasks.world.pack.report import Report, quoted
from mcp_npc_tasks.world.pack.toml_file import read_toml
from mcp_npc_tasks.world.ruleset.document import Document
from mcp_npc_tasks.world.ruleset.geography import read_events, read_geography
from mcp_npc_tasks.world.ruleset.model import (
    Attempts,
    D20Rules,
    D100Rules,
    Ruleset,
    Sheet,
    Trait,
    Unit,
)
from mcp_npc_tasks.world.ruleset.references import FILE, References
from mcp_npc_tasks.world.ruleset.shape import BELONGS_AT_THE_TOP, read_document
from mcp_npc_tasks.world.ruleset.sheets import SheetReader


def read_ruleset(world: World) -> Ruleset | None:
    """None for a world without the file. Raises WorldError with every fault."""
    path = next((p for p in sorted(world.folder.glob("*")) if p.name.lower() == FILE), None)
    if path is None:
        return None
    report, own = Report(), read_toml(path)
    document, unread = read_document(own, report)
    if unread & {"companions", "npcs"}:
        unread.add("characters")
    ruleset = _ruleset(world, document, own, References(report, frozenset(unread)))
    if report.faults:
        raise WorldError(report.faults)
    return ruleset


def _ruleset(world: World, document: Document, own: Mapping[str, Any], refs: References) -> Ruleset:
    traits = {key: getattr(document, key) for key in ("attributes", "skills", "stats")}
    refs.distinct(
        (f"{key}.{name}", (name, *aliases))
        for key, declared in traits.items()
        for name, aliases in declared.items()
    )
    for key, declared in traits.items():
        for name in declared.keys() & Document.model_fields.keys():
            refs.fault(f"{key}.{name}", BELONGS_AT_THE_TOP)
    attributes, skills, stats = (
        Index(Trait(*entry) for entry in declared.items()) for declared in traits.values()
    )
    if not attributes and document.dice_system != "none":
        refs.fault("attributes", 'name at least one, or set dice_system = "none"')
    where = read_geography(world, document.places, refs)
    sheets = SheetReader(world, document, refs, attributes, skills, stats, where.places)
    starting_sheet, companions, npcs = sheets.starting_sheet(), sheets.companions(), sheets.npcs()
    characters = [*companions, *npcs.values()]
    refs.distinct((f"{s.side}s.{s.id}", {s.id, s.name}) for s in characters)
    unplaced = (Sheet("npc", n.name, n.name, aliases=n.aliases) for n in world.npcs.values())
    sold = {name for npc in world.npcs.values() for name in npc.shop}
    return Ruleset(
        dice_system=document.dice_system,
        d20=_d20(document, own, attributes, refs),
        d100=_d100(document, attributes, skills, stats, refs),
        attempts=_attempts(world, document, attributes, refs),
        attributes=attributes,
        skills=skills,
        stats=stats,
        units=_units(world, document, refs),
        starting_sheet=starting_sheet,
        companions=Index(companions),
        npcs=npcs,
        places=where.places,
        links=where.links,
        stage_places=where.stage_places,
        for_sale=frozenset(name for name in sold if _has_a_market(world, world.items[name])),
        start=document.start.minutes,
        events=read_events(document.events, where, Index([*unplaced, *characters]), refs),
    )


def _has_a_market(world: World, item: Item) -> bool:
    """A rare item's low price is no price."""
    return not item.is_currency and item.price >= world.settings.rewards.min_price


def _d20(
    document: Document, own: Mapping[str, Any], attributes: Index[Trait], refs: References
) -> D20Rules:
    entry = document.d20
    defence = attributes.find(entry.defence_attribute)
    # A world with attributes of its own need not have the default one.
    if "d20" not in refs.unread and "defence_attribute" in own.get("d20", {}):
        refs.find("attribute", attributes, "d20.defence_attribute", entry.defence_attribute)
    return D20Rules(
        entry.dc_table,
        entry.max_check_dc,
        {str(kind): counts for kind, counts in entry.naturals.items()},
        entry.skill_mode,
        entry.help,
        defence.name if defence else None,
    )


def _d100(
    document: Document,
    attributes: Index[Trait],
    skills: Index[Trait],
    stats: Index[Trait],
    refs: References,
) -> D100Rules:
    entry = document.d100
    idea = entry.idea_attribute if entry.idea_roll else None
    return D100Rules(
        entry.attribute_scale,
        refs.values("skill", skills, "d100.untrained", entry.untrained),
        entry.difficulty_levels,
        refs.names("stat", stats, "d100.stat_checks", entry.stat_checks),
        refs.name("attribute", attributes, "d100.idea_attribute", idea),
    )


def _attempts(
    world: World, document: Document, attributes: Index[Trait], refs: References
) -> Attempts:
    entry, path = document.attempts, "attempts.attributes"
    tested = [
        (refs.name("stage", world.stages, path, stage), refs.name("attribute", attributes, path, a))
        for stage, a in entry.attributes.items()
    ]
    usual = refs.name("attribute", attributes, "attempts.attribute", entry.attribute)
    return Attempts(
        usual or next(iter(attributes), ""),
        {stage: attribute for stage, attribute in tested if stage and attribute},
        entry.dc,
        entry.levels,
        entry.minutes,
        entry.travel_minutes,
        entry.failure_minutes,
        entry.failure_gold,
    )


def _units(world: World, document: Document, refs: References) -> Index[Unit]:
    """The world's gold is always a unit, under all of its names."""
    gold, declared = world.gold, document.currency_units
    refs.distinct((f"currency_units.{name}", [name]) for name in declared)
    units = Index([Unit(gold.name, 1, gold.aliases), *(Unit(*u) for u in declared.items())])
    if (base := units.find(gold.name)) and base.rate != 1:
        refs.fault(
            f"currency_units.{base.name}",
            f"purses and prices are counted in {quoted(gold.name)}, so it is worth 1; name the "
            'smallest coin in world.toml instead, as in [currencies] gold = "copper"',
        )
    return Index(replace(u, aliases=gold.aliases) if u is base else u for u in units.values())
