"""Casting a want's roles from the world, and knowing a want again by a quest's terms."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import filterfalse, islice
from zlib import crc32

from mcp_npc_tasks.quests.offers.situation import Situation
from mcp_npc_tasks.quests.rules.terms import MAX_TITLE, Source, Terms
from mcp_npc_tasks.quests.words.speech import capitalised, spoken
from mcp_npc_tasks.steps.clear import CLEAR
from mcp_npc_tasks.steps.deed import stages_with
from mcp_npc_tasks.steps.goals import way_on
from mcp_npc_tasks.steps.items import SHOW, sources_of
from mcp_npc_tasks.steps.reach import Reach, playable_stages
from mcp_npc_tasks.steps.registry import actions_of, kind_of
from mcp_npc_tasks.steps.talk import TALK, other_npcs
from mcp_npc_tasks.world.kinds import Role as NpcRole
from mcp_npc_tasks.world.model import MAX_NAME_LENGTH, Npc, World, per_world
from mcp_npc_tasks.world.names import fold, loose
from mcp_npc_tasks.world.step import Step, Steps
from mcp_npc_tasks.world.wants import FIGHTS, SLOTS, Role, Want, shipped_wants
from mcp_npc_tasks.world.written import QuestObject

_AUDITIONS = 24  # for one role, so that a call costs the same in a world of any size

Slots = dict[str, str]  # placeholders, with the exact names that fill them


@dataclass(frozen=True, slots=True)
class Part:
    """What is true of something that could play a role."""

    kinds: frozenset[str]
    traits: Mapping[str, object]
    slots: Slots  # an empty one cannot be filled


@per_world
def wants_of(world: World, giver: Npc) -> Mapping[str, Want]:
    """All that this NPC could ever want, by id. The pack's own come first."""
    ours = {id: want for id, want in shipped_wants().items() if id not in world.wants.off}
    is_native = not ours or world.is_in_own_language
    own = world.wants.own.items()
    wants = {id: want for id, want in own if is_native or want.reasons[0] in world.language.own}
    wants |= {id: want for id, want in ours.items() if id not in wants}
    part = _npc(world, giver, giver)
    return {id: want for id, want in wants.items() if _suits(want.giver, giver.name, part)}


@per_world
def _wants_for(world: World, giver: Npc, task_type: str) -> list[tuple[str, Want]]:
    wants = wants_of(world, giver).items()
    return [(id, want) for id, want in wants if task_type in want.types or not want.types]


def open_wants(situation: Situation, task_type: str) -> list[tuple[str, Want]]:
    """The pack's own, then ours, each least heard first. The one just declined comes last."""
    world, past = situation.world, situation.past

    def place(entry: tuple[str, Want]) -> tuple[bool, bool, bool, int]:
        id, want = entry
        heard = past.offered.get(id, 0) if want.types else 0
        return mark(id) in past.declined, not want.types, id not in world.wants.own, heard

    wants = _wants_for(world, situation.giver, task_type)
    return sorted((entry for entry in wants if entry[0] not in past.closed), key=place)


def mark(declined: str | Terms) -> int:
    """Stands for a want, or for the work in some terms, among what a player has declined."""
    if isinstance(declined, Terms):
        declined = "\n".join([declined.finish_npc, *(step.target for step in declined.steps)])
    return crc32(declined.encode())


def is_about(want: Want, keywords: Sequence[str]) -> bool:
    return any(loose(topic) in loose(keyword) for topic in want.about for keyword in keywords)


def castings(
    situation: Situation,
    task_type: str,
    want: Want,
    keywords: Sequence[str] = (),
    but: Set[str] = frozenset(),
) -> Iterator[Terms]:
    """Legal terms with no rewards that this want fits, best first, with no target in `but`."""
    world, giver, ask = situation.world, situation.giver.name, situation.asking(task_type)
    allowed = actions_of(world, task_type)
    # Stages first, since a type may want only their loot.
    lists = {
        noun: [action for action in allowed if kind_of(action).noun == noun]
        for noun in ("stage", "target", "item", *["npc"] * (not ask.rules.has_receiver))
        if noun in want.roles
    }
    slots = [[a for a in own if a in ask.rules.needs][:1] or own for own in lists.values()]
    slots += [[a] for a in ask.rules.needs if a in allowed and not any(a in own for own in slots)]
    slots.sort(key=lambda own: own != [CLEAR.action])
    is_idle = not slots and ask.rules.actions and ask.rules.min_steps
    if is_idle or not all(slots) or len(slots) > ask.rules.max_steps:
        return

    def players(actions: Sequence[str], steps: Steps) -> Iterator[Step]:
        noun, start = kind_of(actions[0]).noun, ask.seed // 5 % len(actions)
        role, turned = want.roles.get(noun), [*actions[start:], *actions[:start]]
        pools = {action: kind_of(action).pool(ask, steps) for action in turned}
        for action in sorted(pools, key=lambda action: not pools[action].matching(keywords)):
            pool = pools[action].only(role.names) if role and role.names else pools[action]
            auditions = islice(pool.ranked(keywords, ask.seed), _AUDITIONS)
            for name in filterfalse(but.__contains__, auditions):
                is_fair = noun == "npc" or not want.types or pool.is_fair(name)
                if is_fair and _cast(situation, want, noun, Step(action, name)) is not None:
                    # A harder difficulty is for a stage that the player has been through.
                    is_new = want.types and name not in situation.past.cleared
                    wishes = [*keywords, *(world.difficulties.ids if is_new else ())]
                    yield kind_of(action).suggest(ask, name, steps, wishes)

    def options(steps: Steps) -> Iterator[Steps]:
        if len(steps) == len(slots):
            yield steps
            return
        for step in players(slots[len(steps)], steps):
            yield from islice(options((*steps, step)), 1)

    receivers = [giver]
    if ask.rules.has_receiver and (ask.rules.other_npc or TALK.pool(ask, ()).names):
        receivers = [step.target for step in islice(players([TALK.action], ()), 3)]
    for steps in options(()) if receivers else ():
        # Whoever is to be asked about it is asked first.
        steps = tuple(sorted(steps, key=lambda step: step.action != TALK.action))
        in_order = len(steps) > 1 and steps[0].action == TALK.action
        for receiver in receivers:
            terms = Terms(task_type, "", (), steps, giver, receiver, in_order)
            if (names := _fit(situation, want, terms, is_casting=True)) is not None:
                yield _labelled(situation, want, terms, names)


def _labelled(situation: Situation, want: Want, terms: Terms, names: Slots) -> Terms:
    world, thing = situation.world, None
    if want.quest_object and world.takes_steps:
        thing = QuestObject(
            _worded(world, want.quest_object, names)[:MAX_NAME_LENGTH],
            found_at=next((s.target for s in terms.steps if kind_of(s.action).is_work), ""),
        )
    title = want.title and _worded(world, want.title, names)[:MAX_TITLE].strip()
    return replace(terms, title=title, quest_object=thing)


def want_behind(situation: Situation, terms: Terms) -> tuple[Want, Source] | None:
    """The want that is true of these terms, whoever wrote them, and its words this time."""
    world, best = situation.world, None
    for id, want in open_wants(situation, terms.task_type):
        if (best and not want.title) or (names := _fit(situation, want, terms)) is None:
            continue
        if want.title and _worded(world, want.title, names)[:MAX_TITLE].strip() == terms.title:
            best = id, want, names
            break
        best = best or (id, want, names)
    if best is None:
        return None
    id, want, names = best
    times = situation.past.offered.get(id, 0)
    reason, reminder, thanks, afterwards = (
        _worded(world, texts[times % len(texts)], names) if texts else ""
        for texts in (want.reasons, want.reminders, want.thanks, want.afterwards)
    )
    return want, Source(id, reason, reminder, thanks=thanks, afterwards=afterwards, is_want=True)


def _worded(world: World, text: str, names: Slots) -> str:
    forms = {slot: spoken(world, name, slot) for slot, name in names.items() if name}
    return capitalised(world.say(text, **forms))


def _fit(situation: Situation, want: Want, terms: Terms, is_casting: bool = False) -> Slots | None:
    """The names for the want's placeholders, if each of its roles is played in these terms."""
    world, giver, thing = situation.world, situation.giver, terms.quest_object
    opinion, others = world.wants.person(giver.name), _others(world, giver.name, situation.reach)
    names = {
        "giver": giver.name,
        "object": thing.name if thing else "",
        "friend": next((name for name in opinion.likes if name in others), ""),
        "rival": next((name for name in opinion.dislikes if name in others), ""),
    }
    has_other = terms.finish_npc != giver.name or not terms.steps
    steps = [*[Step(TALK.action, terms.finish_npc)] * has_other, *terms.steps]
    for noun in want.roles.keys() - {"giver"}:
        own = (step for step in steps if kind_of(step.action).noun == noun)
        casts = (_cast(situation, want, noun, step) for step in own)
        if (found := next((each for each in casts if each is not None), None)) is None:
            return None
        names |= {slot: name for slot, name in found.items() if slot in _slots_of(want, noun)}
    if is_casting:  # its object is still to be named
        rules = situation.asking(terms.task_type).rules
        has_object = (want.quest_object and world.takes_steps) or rules.quest_object
        names["object"] = want.quest_object or "-" if has_object else ""
    elif want.quest_object and not (
        thing and thing.name.startswith(_worded(world, want.quest_object, names)[:40])
    ):
        return None
    is_whole = all(map(names.get, want.slots)) and (names["object"] or not want.quest_object)
    return names if is_whole else None


def _slots_of(want: Want, noun: str) -> Iterator[str]:
    """The placeholders that this role fills. Of two roles that could, the first does."""
    return (s for s in want.slots if next(filter(want.roles.get, SLOTS[s]), None) == noun)


def _cast(situation: Situation, want: Want, noun: str, step: Step) -> Slots | None:
    """What this step's target gives the want's placeholders, if it can play the role."""
    if (role := want.roles.get(noun)) is None:
        return {}
    world, giver, reach, name = situation.world, situation.giver, situation.reach, step.target
    part = _known_part(world, giver.name, reach, noun, step.action, name)
    history = {"cleared": name in situation.past.cleared, "held": name in situation.held}
    # Whoever sells a thing is never short of it, and a sparring ground is no threat to anyone.
    is_bout = any(world.settings.task_types[key].own_stage for key in want.types)
    is_bout = is_bout or "sparring" in role.traits
    is_idle = part.traits.get("own_ware") or (part.traits.get("sparring") and not is_bout)
    if is_idle and want.types and not role.names:
        return None
    is_cast = _suits(role, name, part, history) and all(map(part.slots.get, _slots_of(want, noun)))
    return part.slots if is_cast else None


def _part(world: World, giver: str, reach: Reach, noun: str, action: str, name: str) -> Part:
    return _PARTS[noun](world, world.npcs.get(giver) or Npc(giver), reach, Step(action, name))


_known_part = per_world(_part, most=8192)  # one offer asks for up to a few hundred


def _suits(role: Role | None, name: str, part: Part, history: Mapping[str, bool] = {}) -> bool:
    return role is None or (
        (not role.names or name in role.names)
        and (not role.kind or not part.kinds.isdisjoint(role.kind))
        and all(bool(history.get(t, part.traits.get(t))) is on for t, on in role.traits.items())
    )


def _npc(world: World, giver: Npc, npc: Npc) -> Part:
    opinion = world.wants.person(giver.name)
    traits = {
        "near": npc.area and npc.area == giver.area,
        "shop": npc.shop,
        "bold": npc.role == NpcRole.SENIOR or npc.spar_stage,
        "liked": npc.name in opinion.likes,
        "disliked": npc.name in opinion.dislikes,
        "ally": npc.faction == giver.faction != "" and npc.name not in opinion.dislikes,
        "giver": npc.name == giver.name,
    }
    return Part(frozenset([npc.role, fold(npc.faction)]), traits, {"npc": npc.name})


def _stage(world: World, giver: Npc, reach: Reach, step: Step) -> Part:
    stage = world.stages[step.target]
    met = (world.targets[name] for name, count in stage.targets.items() if count > 1)
    foe = next((t.name for t in met if t.actions[0] in FIGHTS and not t.is_peaceful), "")
    loot = next((line.item_name for line in stage.loot if line.count > 1), "")
    traits = {
        "near": stage.area and stage.area == giver.area,
        "next": stage.name in way_on(world, reach),
        "sparring": stage.name in _sparring(world),
        "own": stage.name == giver.spar_stage,
    }
    slots = {"stage": stage.name, "area": stage.area, "foe": foe, "loot": loot}
    return Part(frozenset(), traits, slots)


def _target(world: World, giver: Npc, reach: Reach, step: Step) -> Part:
    target, playable = world.targets[step.target], _playable(world, reach)
    stages = [stage.name for stage in stages_with(world, step) if stage.name in playable]
    traits = {
        "sparring": stages and _sparring(world).issuperset(stages),
        "foe": step.action in FIGHTS,
        "near": target.area and target.area == giver.area,
        "many": world.most_deeds(target) > 1,
        "strong": target.level > reach.level,
        "disliked": target.name in world.wants.person(giver.name).dislikes,
    }
    slots = {"target": target.name, "area": target.area, "source": next(iter(stages), "")}
    return Part(frozenset([step.action]), traits, slots)


def _item(world: World, giver: Npc, reach: Reach, step: Step) -> Part:
    item, others = world.items[step.target], _others(world, giver.name, reach)
    keepers, stages = (sources_of(world).get((how, item.name), ()) for how in ("sold", "dropped"))
    sellers = [name for name in keepers if name in others]
    dislikes = world.wants.person(giver.name).dislikes
    traits = {
        "own_ware": giver.name in keepers,
        "sold": keepers,
        "many": item.max_count > 1,
        "shown": step.action == SHOW.action,
        "rival_sells": sellers and len(sellers) == len(keepers) and {*sellers} <= {*dislikes},
    }
    source = next(filter(_playable(world, reach).__contains__, stages), "")
    slots = {"item": item.name, "seller": next(iter(sellers), ""), "source": source}
    return Part(frozenset([item.kind, fold(item.own_kind)]), traits, slots)


@per_world
def _others(world: World, giver: str, reach: Reach) -> Set[str]:
    return other_npcs(world, world.npcs.get(giver) or Npc(giver), reach).names


@per_world
def _sparring(world: World) -> frozenset[str | None]:
    return frozenset(npc.spar_stage for npc in world.npcs.values())


@per_world
def _playable(world: World, reach: Reach) -> frozenset[str]:
    return frozenset(stage.name for stage in playable_stages(world, reach))


_PARTS: dict[str, Callable[[World, Npc, Reach, Step], Part]] = {
    "stage": _stage,
    "target": _target,
    "item": _item,
    "npc": lambda world, giver, _, step: _npc(world, giver, world.npcs[step.target]),
}
