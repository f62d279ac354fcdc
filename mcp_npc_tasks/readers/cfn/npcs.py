"""NPCs, from the game's NPC state file, and their shops."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from mcp_npc_tasks.language import Language, Told
from mcp_npc_tasks.readers.cfn.figures import Figures
from mcp_npc_tasks.readers.cfn.folder import (
    DataFolder,
    name_fault,
    string,
    strings,
    unreadable,
    whole,
)
from mcp_npc_tasks.readers.cfn.voices import read_voices
from mcp_npc_tasks.world.model import Item, Npc, Stage
from mcp_npc_tasks.world.names import Index, fold
from mcp_npc_tasks.world.settings import MAX_AFFINITY

NPC_STATE = "rag/npc_state_db.json"
_SEXES = {"男": Told("Male"), "女": Told("Female")}


def _states(folder: DataFolder) -> dict[str, Any]:
    if not folder.has(NPC_STATE):
        raise unreadable(
            NPC_STATE,
            f"is missing from {folder.root}. It lists the NPCs; cfn-rag-backend has a copy "
            "under backup_resources/data/rag",
        )
    return folder.json(NPC_STATE, dict)


def npc_progress(folder: DataFolder, figures: Figures) -> dict[str, int]:
    """The main progress from which each NPC can be met, by their folded name."""
    return {
        fold(name): figures.whereabouts(name.strip(), string(state.get("faction"))).progress
        for name, state in _states(folder).items()
        if isinstance(state, dict)
    }


def read_npcs(
    folder: DataFolder,
    figures: Figures,
    shops: Mapping[str, tuple[str, ...]],
    stages: Index[Stage],
    language: Language,
) -> Index[Npc]:
    voices = read_voices(folder, figures.voice)
    npcs = []
    unknown_stages = set()
    for key, state in _states(folder).items():
        name = key.strip()
        if name.startswith("$"):  # the player
            continue
        if fault := name_fault(name) if isinstance(state, dict) else "is not an object":
            folder.warn(NPC_STATE, name, f"{fault}; skipped")
            continue
        titles, faction = _usable(state.get("titles")), string(state.get("faction"))
        shop = shops.get(fold(name), ())
        lines = voices.get(fold(name), [])
        area, progress = figures.whereabouts(name, faction)
        challenge = string(state.get("challenge"))
        spar_stage = stages.find(challenge)
        if challenge and not spar_stage:
            unknown_stages.add(challenge)
        npcs.append(
            Npc(
                name=name,
                role=figures.roles.of(name, titles, faction, has_shop=bool(shop)),
                persona=_persona(string(state.get("sex")), faction, titles, lines, language),
                titles=titles,
                emotions=_usable(state.get("emotions")),
                faction=faction,
                affinity=min(max(whole(state.get("favorability")) or 0, 0), MAX_AFFINITY),
                shop=shop,
                spar_stage=spar_stage.name if spar_stage else None,
                aliases=figures.aliases.get(name, ()),
                area=area,
                chapter=figures.chapter_opening(progress) or len(figures.chapters),
            )
        )
    if not npcs:
        raise unreadable(NPC_STATE, "names no NPC, so nobody could give a quest")
    folder.warn_unknown(NPC_STATE, "sparring stages", unknown_stages)
    return Index(npcs)


def player_emotions(folder: DataFolder) -> tuple[str, ...]:
    state = _states(folder).get("$PC_CHAR")
    return _usable(state.get("emotions")) if isinstance(state, dict) else ()


def _usable(names: object) -> tuple[str, ...]:
    return tuple(name for name in strings(names) if not name_fault(name))


def _persona(
    sex: str, faction: str, titles: Sequence[str], lines: Sequence[str], language: Language
) -> str:
    """Who they are and, on a second line, how they talk."""
    facts = []
    if sex in _SEXES:
        facts.append(language.tell(_SEXES[sex]))
    if faction:
        facts.append(language.tell("Faction: {faction}", faction=faction))
    if titles:
        facts.append(language.tell("Known as {titles}", titles=[*titles]))
    who = "".join(language.tell("{fact}. ", fact=fact) for fact in facts).strip()
    if not lines:
        return who
    quoted = "".join(f"「{line}」" for line in lines)
    return language.tell("{who}\nTalks like this: {quoted}", who=who, quoted=quoted)


def read_shops(folder: DataFolder, items: Index[Item]) -> dict[str, tuple[str, ...]]:
    """Each shop's wares by its owner's folded name, from one file for all or a file for each."""
    shops: defaultdict[str, list[str]] = defaultdict(list)
    for file, document in folder.each_listed("shops", "shops", lambda f: folder.json(f, dict)):
        if "shopId" in document:
            document = {string(document["shopId"]): document.get("catalog")}
        unknown: set[str] = set()
        for owner, catalog in document.items():
            wares = _wares(folder, file, owner, catalog)
            shops[fold(owner)] += (name for name in wares if name in items)
            unknown.update(name for name in wares if name not in items)
        folder.warn_unknown(file, "wares", unknown)
    return {owner: tuple(dict.fromkeys(wares)) for owner, wares in shops.items()}


def _wares(folder: DataFolder, file: str, owner: str, catalog: object) -> list[str]:
    if not isinstance(catalog, dict):
        folder.warn(file, owner, "has no catalog of slots; skipped")
        return []
    entries = (each if isinstance(each, dict) else {"name": each} for each in catalog.values())
    # The game sells some wares only to a player who holds a piece of intel.
    names = (each.get("name") for each in entries if not string(each.get("requiredInfo")))
    return list(filter(None, map(string, names)))
