"""Quests, endings and what opens what, as a Mermaid flowchart."""

from collections.abc import Iterator

from mcp_npc_tasks.world.conditions import Clause, Condition
from mcp_npc_tasks.world.model import World
from mcp_npc_tasks.world.written import LONE_ENDING

_SHAPES = {
    "quest": "[{}]",
    "ending": "([{}])",
    "fact": "{{{{{}}}}}",
    "need": "[/{}/]",
    "present": "(({}))",
    "story": "[[{}]]",
}

_Node = tuple[str, str]  # its kind, and its words
_Edge = tuple[_Node, str, str, _Node]  # with the arrow and its words


def flowchart(world: World) -> str:
    edges = list(_edges(world))
    nodes: list[_Node] = [_quest(world, id) for id in world.written.quests]
    nodes += [node for first, _, _, second in edges for node in (first, second)]
    ids = {node: f"n{number}" for number, node in enumerate(dict.fromkeys(nodes))}
    lines = [id + _SHAPES[kind].format(_text(words)) for (kind, words), id in ids.items()]
    for first, arrow, words, second in dict.fromkeys(edges):
        lines.append(f"{ids[first]} {arrow}{f'|{_text(words)}|' if words else ''} {ids[second]}")
    return "\n    ".join(["flowchart LR", *lines]) + "\n"


def _text(words: str) -> str:
    """Quoted, with a code for each sign that Mermaid, Markdown or HTML could take for its own."""
    plain = (c if c.isalnum() or c in " ,.'" else f"#{ord(c)};" for c in words)
    return f'"{"".join(plain)}"'


def _quest(world: World, id: str) -> _Node:
    return "quest", f"{world.written.quests[id].title} ({id})"


def _ending(world: World, quest: str, id: str) -> _Node:
    """A quest's only ending is drawn as the quest itself."""
    is_lone = [*world.written.quests[quest].endings] == [LONE_ENDING]
    return _quest(world, quest) if is_lone else ("ending", f"{quest}.{id}")


def _edges(world: World) -> Iterator[_Edge]:
    written = world.written
    for id, quest in written.quests.items():
        own = _quest(world, id)
        if id not in written.starters:
            yield from _needs(world, quest.condition, own)
        for name in written.presence:
            if name == quest.giver or name in quest.met:
                yield ("present", name), "-.->", "", own
        for ending in quest.endings.values():
            if (end := _ending(world, id, ending.id)) != own:
                yield own, "-->", ending.label, end
            yield from _needs(world, ending.condition, end)
            if ending.receiver in written.presence and ending.receiver != quest.giver:
                yield ("present", ending.receiver), "-.->", "", end
            for fact, change in ending.facts.items():
                yield end, "-->", f"{change:+}", ("fact", fact)
            if ending.next:
                yield end, "==>", "next", _quest(world, ending.next)
    for name, presence in written.presence.items():
        yield from _needs(world, presence.condition, ("present", name))
    for told in world.story.endings if world.story else ():
        yield from _needs(world, told.condition, ("story", told.id))


def _needs(world: World, condition: Condition, opened: _Node) -> Iterator[_Edge]:
    for arrow, word, clauses in (
        ("-.->", "", condition.when),
        ("-.-x", "unless", condition.unless),
    ):
        for clause in clauses:
            for source, words in _sources(world, clause):
                yield source, arrow, f"{word} {words}".strip(), opened


def _sources(world: World, clause: Clause) -> Iterator[tuple[_Node, str]]:
    match clause.key:
        case "ended" | "waited":
            wait = f"{clause.figure:,} minutes" if clause.key == "waited" else ""
            for id in filter(clause.means, world.written.quests[clause.name].endings):
                yield _ending(world, clause.name, id), wait
        case "facts" | "facts_below":
            yield ("fact", clause.name), f"{'≥' if clause.key == 'facts' else '<'} {clause.figure}"
        case "after":
            yield ("need", f"clear {clause.name}"), ""
        case _:
            yield ("need", " ".join(f"{clause.key} {clause.name} {clause.figure:,}".split())), ""
