"""check's search against listing every state by the engine's own rules, in generated packs."""

import random
from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property

from mcp_npc_tasks.apps.plot.moves import Plot
from mcp_npc_tasks.apps.plot.proof import MOST_DEAD_ENDS, prove
from mcp_npc_tasks.world.conditions import Standing
from mcp_npc_tasks.world.load import load_world
from tests.support import stage
from tests.written.walking import pack, walking

SEEDS = 40
NPCS = ["Mara", "Tobb", "Rook"]
ONWARD = {"reach chapter 2": "Toll Bridge", "clear Barrow": "Barrow"}


def generated(folder, seed):
    """Three quests, and a fourth whose ending `doom` closes every ending of the story."""
    dice = random.Random(seed)

    def clause():
        quest, figure = f"q{dice.randrange(3)}", dice.randint(-1, 2)
        return dice.choice(
            [
                f'ended = "{quest}"',
                f'ended = "{quest}.{dice.choice("ab")}"',
                f"facts = {{ fame = {figure} }}",
                f"facts_below = {{ fame = {figure} }}",
                "chapter = 2",
            ]
        )

    def sometimes(chance, line):
        return [line] if dice.random() < chance else []

    def condition(chance):
        return [
            s for key in ("when", "unless") for s in sometimes(chance, f"{key} = {{ {clause()} }}")
        ]

    def quest(id):
        return [
            f"[quests.{id}]",
            f'giver = "{dice.choice(NPCS)}"',
            f'title = "{id}"',
            'offer = "?"',
        ]

    text = []
    for number in range(3):
        text += [*quest(f"q{number}"), *condition(0.3)]
        repeats = number == 0 and dice.random() < 0.2
        text += ["repeat = 0"] * repeats
        for id in ["a", "b", *sometimes(0.3, dice.choice(["declined", "abandoned", "failed"]))]:
            text += [f"[quests.q{number}.endings.{id}]", f'receiver = "{dice.choice(NPCS)}"']
            text += condition(0.15) if id in "ab" else []
            text += [f"facts = {{ fame = {dice.randint(0 if repeats else -1, 1)} }}"]
            text += sometimes(0.1, f'next = "q{dice.randint(1, 2)}"')
    text += [*quest("trap"), *condition(0.4), "[quests.trap.endings.safe]"]
    text += ["[quests.trap.endings.doom]", "facts = { doomed = 1 }"]
    text += sometimes(0.4, f"[present.Rook]\nunless = {{ {clause()} }}")
    story = [
        f'[endings.e{number}]\ntext = "End"\nwhen = {{ after = "Barrow", {clause()} }}\n'
        "unless = { facts = { doomed = 1 } }"
        for number in range(dice.randint(1, 2))
    ]
    return load_world(pack(folder, quests="\n".join(text), story="\n".join(story)))


@dataclass(frozen=True)
class State:
    onward: int = 0
    facts: frozenset = frozenset()
    ended: frozenset = frozenset()
    active: frozenset = frozenset()

    @cached_property
    def standing(self):
        ended = {}
        for quest, ending in self.ended:
            ended.setdefault(quest, {})[ending] = 0
        cleared = frozenset([*ONWARD.values()][: self.onward])
        return Standing(
            1 + bool(cleared), 1, cleared, facts=dict(self.facts), ended=ended, active=self.active
        )


def moves_from(written, state):
    """Each move by its name in a path, with the state that it leads to."""
    standing = state.standing
    if state.onward < len(ONWARD):
        yield [*ONWARD][state.onward], replace(state, onward=state.onward + 1)
    for id, quest in written.quests.items():
        is_offered, is_held = written.can_offer(quest, standing), id in state.active
        if is_offered:
            yield f"take {id}", replace(state, active=state.active | {id})
        if is_held and "abandoned" not in quest.endings:
            yield f"give up {id}", replace(state, active=state.active - {id})
        for how, ending in quest.endings.items():
            is_open = not ending.is_chosen or written.is_open(ending, standing)
            if is_offered if how == "declined" else is_held and is_open:
                facts = standing.facts | ending.facts_after(standing.facts)
                # Two other quests cannot bring 5 back to a figure that is tested.
                facts = frozenset((name, min(n, 5)) for name, n in facts.items() if n)
                after = State(state.onward, facts, state.ended | {(id, how)}, state.active - {id})
                if begun := written.begun_by(ending, after.standing):
                    after = replace(after, active=after.active | {begun.id})
                yield f"{id}.{how}", after


class Listing:
    def __init__(self, world):
        self.moves, waiting = {}, [State()]
        while waiting:
            if (state := waiting.pop()) not in self.moves:
                self.moves[state] = dict(moves_from(world.written, state))
                waiting += self.moves[state].values()
        self.told = {s: e.id for s in self.moves if (e := world.story.ending_for(s.standing))}
        self.hopeful, size = set(self.told), None
        while size != (size := len(self.hopeful)):
            self.hopeful |= {
                s for s, own in self.moves.items() if not self.hopeful.isdisjoint(own.values())
            }

    def distances(self, counted):
        """To each state before the story is over, counting only these moves."""
        found, waiting = {}, deque([(0, State())])
        while waiting:
            distance, state = waiting.popleft()
            if state not in found:
                found[state] = distance
                for name, after in () if state in self.told else self.moves[state].items():
                    if name in counted:
                        waiting.append((distance + 1, after))
                    else:
                        waiting.appendleft((distance, after))
        return found


def test_it_finds_what_listing_every_state_finds_and_by_the_shortest_path(tmp_path):
    planted = unreachable = 0
    for seed in range(SEEDS):
        world = generated(tmp_path, seed)
        proof, listing = prove(world), Listing(world)
        counted = {str(move) for move in Plot(world).moves}
        distances = listing.distances(counted)

        made = {name for own in listing.moves.values() for name in own}
        held = {id for state in listing.moves for id in state.active}
        told = {listing.told.get(state) for state in distances}
        lost = {f"quests.{id}" for id in world.written.quests if id not in held}
        lost |= {f"endings.{own.id}" for own in world.story.endings if own.id not in told}
        lost |= {
            f"quests.{quest.id}.endings.{ending.id}"
            for quest, ending in world.written.endings()
            if quest.id in held and f"{quest.id}.{ending.id}" not in made
        }
        assert {f.entry for f in proof.faults if "no player can" in f.cause} == lost, seed

        fatal = {}
        for state, distance in reversed(distances.items()):
            if state in listing.hopeful and state not in listing.told:
                own = listing.moves[state].items()
                fatal |= {n: distance + 1 for n, to in own if to not in listing.hopeful}
        fatal = {name: length for name, length in fatal.items() if name in counted}
        found = {str(path[-1]): len(path) for path in proof.dead_ends}
        assert found.items() <= fatal.items(), seed
        assert len(found) == min(len(fatal), MOST_DEAD_ENDS), seed
        planted, unreachable = planted + ("trap.doom" in found), unreachable + bool(lost)
    assert min(planted, unreachable) >= 15


async def test_each_path_replays_on_the_engine_and_leaves_the_player_stuck(new_sqlite_db, tmp_path):
    replayed = 0
    for seed in range(100, 106):
        world = generated(tmp_path, seed)
        listing, counted = Listing(world), {str(move) for move in Plot(world).moves}
        async with walking(new_sqlite_db(), world) as first:
            for number, path in enumerate(prove(world).dead_ends):
                walker = first.as_player(f"player {number}")
                if "reach chapter 2" not in counted:
                    await walker.report(cleared=stage("Toll Bridge"))
                for move in path:
                    if move.verb == "take":
                        await walker.answer(move.name)
                    elif move.verb == "give up":
                        await walker.give_up(move.name)
                    elif move.verb == "end":
                        await walker.end(str(move))
                    else:
                        await walker.report(cleared=stage(ONWARD[str(move)]))

                said, names = await walker.state(), set(map(str, path))
                journal = await walker.game.ok("get_journal")
                reached = State(
                    journal["chapter"] - 1 + ("clear Barrow" in names),
                    frozenset((name, n) for name, n in said["facts"].items() if n),
                    frozenset(tuple(name.split(".")) for name in said.get("ended", ())),
                    frozenset(quest["title"] for quest in journal["active_quests"]),
                )
                assert "story_ending" not in said
                assert reached in listing.moves.keys() - listing.hopeful, (seed, path)
                replayed += 1
    assert replayed >= 8
