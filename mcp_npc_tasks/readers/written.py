"""Reading quests.toml."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from mcp_npc_tasks.language import Language
from mcp_npc_tasks.readers.conditions import (
    MAX_COUNT,
    MAX_NAMES,
    ONE_OR_MORE,
    Conditional,
    ConditionReader,
    Facts,
    Goods,
    Minutes,
    Name,
    Passage,
    words,
)
from mcp_npc_tasks.readers.text_file import find_file
from mcp_npc_tasks.readers.toml_file import TomlFile, TomlTable, short_for
from mcp_npc_tasks.steps.registry import kind_of, resolved_steps, verbs
from mcp_npc_tasks.world.conditions import ALWAYS, UNCHOSEN
from mcp_npc_tasks.world.faults import quoted
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, World
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.settings import MAX_AFFINITY, MAX_STEPS
from mcp_npc_tasks.world.step import Step, Steps
from mcp_npc_tasks.world.written import (
    LONE_ENDING,
    Presence,
    QuestEnding,
    QuestObject,
    Written,
    WrittenQuest,
)

FILE = "quests.toml"
MAX_QUESTS = 5_000
MAX_ENDINGS = 16  # of one quest
MAX_CHOICES = 4
_Change = Annotated[int, Field(ge=-MAX_AFFINITY, le=MAX_AFFINITY)]


class StepEntry(TomlTable):
    action: Name
    target: Name
    count: Annotated[int, Field(ge=1, le=MAX_COUNT)] = 1
    difficulty: Name | None = None


class ObjectEntry(TomlTable):
    name: Name
    description: Annotated[str, words(300)] = ""
    found_at: Name = ""


class EndingEntry(Conditional):
    steps: Annotated[tuple[StepEntry, ...], ONE_OR_MORE, Field(max_length=MAX_STEPS)] = ()
    receiver: Name = ""
    label: Annotated[str, words(120)] = ""
    says: Passage = ""
    cost: Goods = Field(default_factory=dict)
    rewards: Goods = Field(default_factory=dict)
    reward_choices: list[Goods] = Field(default_factory=list, max_length=MAX_CHOICES)
    facts: Facts = Field(default_factory=dict)
    affinity: dict[Name, _Change] = Field(default_factory=dict, max_length=MAX_NAMES)
    signal: Annotated[str, words(200)] = ""
    next: Name = ""


# The keys of an ending that a quest with one ending gives itself.
_LONE_KEYS = [key for key in EndingEntry.model_fields if key not in ("when", "unless", "steps")]
_DEMANDS = ("when", "unless", "steps", "cost", "reward_choices")


class QuestEntry(EndingEntry):
    giver: Name
    title: Name
    offer: Passage
    reminder: Passage = ""
    declined: Passage = ""
    in_order: bool = False
    quest_object: Annotated[ObjectEntry | None, short_for("name")] = None
    deadline_minutes: Minutes = 0
    repeat: Minutes | None = None
    haggle: Annotated[float, Field(ge=0, le=10, strict=True)] = 0
    endings: dict[str, EndingEntry] = Field(default_factory=dict, max_length=MAX_ENDINGS)


class PresenceEntry(Conditional):
    absent: Annotated[str, words(600)] = ""


def _one_section_each(given: Any) -> Any:
    if not isinstance(given, dict):
        raise ValueError("give each quest a section under its own id, as in [quests.ring]")
    if len(given) > MAX_QUESTS:
        raise ValueError(f"there are more than {MAX_QUESTS:,} quests; remove some")
    return given


class Document(TomlTable):
    game_facts: Annotated[tuple[Name, ...], ONE_OR_MORE, Field(max_length=1000)] = ()
    # Checked one by one, so that a fault in one quest hides none in another.
    quests: Annotated[dict[str, Any], BeforeValidator(_one_section_each)] = Field(
        default_factory=dict
    )
    present: dict[str, PresenceEntry] = Field(default_factory=dict)


def read_written(world: World) -> Written:
    """The pack's written quests, of which there may be none, or raises WorldError."""
    if world.format != "pack" or (path := find_file(world.folder, FILE)) is None:
        return Written()
    file = TomlFile(FILE, path, top_keys=["game_facts"])
    document = file.sections(Document, file.keys)
    _check_ids(file, "quests", document.quests)
    entries = {
        id: file.table(QuestEntry, keys, f"quests.{id}") for id, keys in document.quests.items()
    }
    endings = {id: _ending_entries(file, id, entry) for id, entry in entries.items() if entry}
    facts = [("game_facts", name) for name in document.game_facts]
    facts += [
        (f"{path}.facts", name)
        for own in endings.values()
        for path, entry in own.values()
        for name in entry.facts
    ]
    _check_spellings(file, facts)
    reader = ConditionReader(
        file,
        replace(world, language=Language.EN),  # as every fault is
        None if "quests" in file.unread else {id: endings.get(id) for id in entries},
        [name for _, name in facts],
    )
    written = Written(
        {id: _quest(reader, id, entry, endings[id]) for id, entry in entries.items() if entry},
        dict(_presence(reader, document.present)),
        tuple(dict.fromkeys(document.game_facts)),
    )
    file.raise_faults()
    return written


def _check_ids(file: TomlFile, path: str, ids: Mapping[str, object]) -> None:
    for id in ids:
        if "." in id or not (
            id.isprintable() and 0 < len(id.strip()) == len(id) <= MAX_NAME_LENGTH
        ):
            cause = f"use 1 to {MAX_NAME_LENGTH} characters, with no dot and no space at either end"
            file.fault(path, f"{quoted(id)} cannot be an id; {cause}")
    file.distinct((f"{path}.{id}", [id]) for id in ids)


def _check_spellings(file: TomlFile, facts: Sequence[tuple[str, str]]) -> None:
    """Players keep a fact under its exact name, so two spellings of one would be two facts."""
    first: dict[str, tuple[str, str]] = {}
    for path, name in facts:
        place, spelling = first.setdefault(fold(name), (path, name))
        if spelling != name:
            file.fault(path, f"{quoted(name)} is {quoted(spelling)} in {place}; spell both alike")


_Endings = dict[str, tuple[str, EndingEntry]]  # by id, each with its path


def _ending_entries(file: TomlFile, id: str, entry: QuestEntry) -> _Endings:
    path = f"quests.{id}"
    _check_ids(file, f"{path}.endings", entry.endings)
    found = {
        fold(key) if fold(key) in UNCHOSEN else key: (f"{path}.endings.{key}", own)
        for key, own in entry.endings.items()
    }
    given = [key for key in _LONE_KEYS if key in entry.model_fields_set]
    if all(key in UNCHOSEN for key in found):
        lone = EndingEntry.model_construct(None, **{key: getattr(entry, key) for key in given})
        return {LONE_ENDING: (path, lone), **found}
    for key in given:
        cause = "this quest has endings of its own; move the key into each ending that needs it"
        file.fault(f"{path}.{key}", cause)
    return found


def _quest(reader: ConditionReader, id: str, entry: QuestEntry, endings: _Endings) -> WrittenQuest:
    path, file = f"quests.{id}", reader.file
    giver = file.name("NPC", reader.world.npcs, f"{path}.giver", entry.giver) or entry.giver
    steps = _steps(reader, entry.steps, f"{path}.steps", entry.in_order)
    has_choice = sum(key not in UNCHOSEN for key in endings) > 1
    return entry.as_a(
        WrittenQuest,
        id=id,
        giver=giver,
        title=" ".join(entry.title.split()),
        endings={
            key: _ending(reader, key, own, own_path, giver, has_choice)
            for key, (own_path, own) in endings.items()
        },
        steps=steps,
        in_order=entry.in_order and len(steps) > 1,
        quest_object=_quest_object(reader, entry, steps, f"{path}.quest_object"),
        condition=reader.read(entry, path),
        haggle=Fraction(str(entry.haggle)),
    )


def _ending(
    reader: ConditionReader, id: str, entry: EndingEntry, path: str, giver: str, has_choice: bool
) -> QuestEnding:
    file, world = reader.file, reader.world
    for key in _DEMANDS:
        if id in UNCHOSEN and key in entry.model_fields_set:
            cause = f"a player never chooses the ending {id}, so it cannot have {key}; remove it"
            file.fault(f"{path}.{key}", cause)
    cost = reader.goods(entry.cost, f"{path}.cost")
    for name in cost:
        if name == world.xp.name or not world.items[name].spendable:
            cause = f"{name} is earned and never spent; ask for it with when = {{ holds = ... }}"
            file.fault(f"{path}.cost", cause)
    choices = (reader.goods(own, f"{path}.reward_choices") for own in entry.reward_choices)
    return entry.as_a(
        QuestEnding,
        id=id,
        receiver=file.name("NPC", world.npcs, f"{path}.receiver", entry.receiver) or giver,
        label=entry.label or (id.replace("_", " ") if has_choice else ""),
        steps=_steps(reader, entry.steps, f"{path}.steps"),
        condition=reader.read(entry, path),
        cost=cost,
        rewards=reader.goods(entry.rewards, f"{path}.rewards"),
        reward_choices=tuple(filter(None, choices)),
        affinity=file.values("NPC", world.npcs, f"{path}.affinity", entry.affinity),
        next=(reader.quest(entry.next, f"{path}.next") or "") if entry.next else "",
    )


def _steps(
    reader: ConditionReader, entries: Sequence[StepEntry], path: str, in_order: bool = False
) -> Steps:
    steps = (_step(reader, entry, f"{path}.{number}") for number, entry in enumerate(entries, 1))
    return tuple(resolved_steps(reader.world, filter(None, steps), in_order).values())


def _step(reader: ConditionReader, entry: StepEntry, path: str) -> Step | None:
    file, world = reader.file, reader.world
    difficulty = world.difficulties.find(entry.difficulty) if entry.difficulty else None
    if (action := verbs(world).find(entry.action)) is None:
        known = verbs(world).labels
        cause = file.report.no_such("action", entry.action, known)
        file.fault(f"{path}.action", f"{cause}; use one of {', '.join(known)}")
        return None
    if entry.difficulty and (difficulty is None or action != "clear"):
        offered = ", ".join(world.difficulties.labels.values())
        cause = f"use one of {offered}" if action == "clear" else "only a clear step has one"
        file.fault(f"{path}.difficulty", f"{quoted(entry.difficulty)} does not fit: {cause}")
        return None
    kind = kind_of(action)
    step = kind.resolved(world, Step(action, entry.target, entry.count, difficulty))
    noun = "NPC" if kind.noun == "npc" else kind.noun
    if file.find(noun, kind.among(world), f"{path}.target", step.target) is None:
        return None
    for violation in kind.faults(world, step):
        file.fault(f"{path}.{violation.field}", f"{violation.message} {violation.fix}")
    return step


def _quest_object(
    reader: ConditionReader, entry: QuestEntry, steps: Steps, path: str
) -> QuestObject | None:
    if (thing := entry.quest_object) is None:
        return None
    if item := reader.world.items.find(thing.name):
        cause = f"{item.name} is a real item; give this another name, or use a hand_in step"
        reader.file.fault(f"{path}.name", cause)
    places = ((s.target, kind_of(s.action).among(reader.world).find(thing.found_at)) for s in steps)
    found_at = next((target for target, own in places if own and own.name == target), "")
    # A step that is at fault may be the one that it names.
    is_written = any(fold(step.target) == fold(thing.found_at) for step in entry.steps)
    if thing.found_at and not found_at and not is_written:
        hint = reader.file.report.nearest(thing.found_at, (step.target for step in steps))
        cause = f"none of the quest's own steps has the target {quoted(thing.found_at)}{hint}"
        reader.file.fault(f"{path}.found_at", f"{cause}; add that step, or leave found_at out")
    return QuestObject(thing.name, thing.description, found_at)


def _presence(
    reader: ConditionReader, entries: Mapping[str, PresenceEntry]
) -> Iterator[tuple[str, Presence]]:
    file, world = reader.file, reader.world
    meant: list[tuple[str, set[str]]] = []
    for name, entry in entries.items():
        path, faults = f"present.{name}", len(file.report.faults)
        condition = reader.read(entry, path, has_npc=False)
        if condition == ALWAYS and faults == len(file.report.faults) and reader.quests is not None:
            file.fault(path, "nothing says when they are present; add when or unless")
        # A person whom a player can also fight or escort is both, and leaves as both.
        found = {own.name for own in (world.npcs.find(name), world.targets.find(name)) if own}
        if not found:
            cause = file.report.no_such("NPC or target", name, [*world.npcs, *world.targets])
            file.fault(path, f"{cause}; correct it or add it")
        meant.append((path, found))
        yield from ((exact, Presence(condition, entry.absent)) for exact in sorted(found))
    file.distinct(meant)
