"""Terms as callers send them, and as they are stored and shown.

Outside, three kinds of step have a list of their own. Nothing behind this module knows those lists.
"""

import json
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

from pydantic_core import to_json

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.quests.rules.endings import goods_of, lines_of
from mcp_npc_tasks.quests.rules.terms import Source, Terms, resolved_lines
from mcp_npc_tasks.steps.clear import CLEAR, has_a_choice
from mcp_npc_tasks.steps.items import HAND_IN, SHOW
from mcp_npc_tasks.steps.registry import actions_of, kind_of, resolved_steps, verbs
from mcp_npc_tasks.world.conditions import Clause, Condition
from mcp_npc_tasks.world.model import ItemLine, World
from mcp_npc_tasks.world.names import fold
from mcp_npc_tasks.world.step import LISTED_ACTIONS, Step, entry_of, step_from
from mcp_npc_tasks.world.written import Goods, QuestEnding, QuestObject

Fields = dict[str, Any]

LISTS = {
    "finish_requirements": CLEAR.action,
    "finish_submit_items": HAND_IN.action,
    "finish_contain_items": SHOW.action,
}


def to_fields(terms: Terms, world: World | None = None) -> Fields:
    """As JSON: in a world's own words for callers, and without a world in ids, for storing."""
    labels = world.difficulties if world else None
    fields = {
        "task_type": world.task_types.label(terms.task_type) if world else terms.task_type,
        "title": terms.title,
        "rewards": _lines(terms.rewards),
        **{key: [entry_of(step, labels) for step in terms.steps_to(a)] for key, a in LISTS.items()},
        "get_npc": terms.get_npc,
        "finish_npc": terms.finish_npc,
    }
    if terms.steps if world else from_fields(fields).steps != terms.steps:
        fields["steps"] = [_entry(world, step) for step in terms.steps]
    return fields | {key: value for key, value in _story(terms).items() if value}


def _lines(lines: Iterable[ItemLine]) -> list[Fields]:
    return [{"item_name": line.item_name, "count": line.count} for line in lines]


def _entry(world: World | None, step: Step, listed: bool = False) -> Fields:
    entry = entry_of(step, world.difficulties if world else None, listed=listed)
    if world and not has_a_choice(world, step):
        entry.pop("difficulty", None)
    return entry


def _story(terms: Terms) -> Fields:
    thing = asdict(terms.quest_object) if terms.quest_object else {"name": ""}
    return {
        "in_order": terms.in_order,
        "quest_object": {key: value for key, value in thing.items() if value},
        "deadline_minutes": terms.deadline_minutes,
        "follows": terms.follows,
        "reward_choices": _lines(terms.reward_choices),
    }


def from_fields(fields: Mapping[str, Any]) -> Terms:
    """The reverse of `to_fields`. Names stay as they were written."""
    thing = {key: value for key, value in (fields.get("quest_object") or {}).items() if value}
    return Terms(
        task_type=fields["task_type"],
        title=fields.get("title", ""),
        rewards=tuple(ItemLine(**line) for line in fields.get("rewards", ())),
        steps=tuple(step for _, step in _written_steps(fields)),
        get_npc=fields.get("get_npc", ""),
        finish_npc=fields.get("finish_npc", ""),
        in_order=fields.get("in_order", False),
        quest_object=QuestObject(**{"name": ""} | thing) if thing else None,
        deadline_minutes=fields.get("deadline_minutes", 0),
        follows=fields.get("follows", ""),
        reward_choices=tuple(ItemLine(**line) for line in fields.get("reward_choices", ())),
    )


def _written_steps(fields: Mapping[str, Any]) -> Iterator[tuple[str, Step]]:
    """Each step with its path. One that stands in `steps` and again in its list is one step."""
    steps = [step_from(entry) for entry in fields.get("steps", ())]
    yield from ((f"steps.{index}", step) for index, step in enumerate(steps))
    written = {(step.action, fold(step.target)) for step in steps}
    for key, action in LISTS.items():
        for index, entry in enumerate(fields.get(key, ())):
            if (action, fold((step := step_from(entry, action)).target)) not in written:
                yield f"{key}.{index}", step


def overruled(world: World, sent: Mapping[str, Any]) -> Iterator[str]:
    """The path of each entry of a list that `steps` also has, with another count or difficulty."""
    steps = [step_from(entry) for entry in sent.get("steps", ())]
    for key, action in LISTS.items():
        kind = kind_of(action)
        for index, entry in enumerate(sent.get(key, ())):
            listed = step_from(entry, action)
            same = [s for s in steps if (s.action, fold(s.target)) == (action, fold(listed.target))]
            if same and kind.resolved(world, listed) not in [kind.resolved(world, s) for s in same]:
                yield f"{key}.{index}"


def with_changes(terms: Terms, changes: Mapping[str, Any]) -> Fields:
    """The fields of these terms, changed. A list replaces the steps of its action; `steps`, all."""
    fields = to_fields(terms)
    if "steps" in changes:
        return {key: value for key, value in fields.items() if key not in LISTS} | dict(changes)
    for action in (LISTS[key] for key in changes if key in LISTS and "steps" in fields):
        # The new ones take the place of the first that they replace, so that an order holds.
        [key] = (key for key in LISTS if LISTS[key] == action)
        new = [
            entry_of(step_from(entry, action), listed=False) | {"count": entry.get("count", 1)}
            for entry in changes[key]
        ]
        actions = [entry["action"] for entry in fields["steps"]]
        at = actions.index(action) if action in actions else len(actions)
        later = [entry for entry in fields["steps"][at:] if entry["action"] != action]
        fields["steps"] = [*fields["steps"][:at], *new, *later]
    return fields | dict(changes)


def located(world: World, sent: Mapping[str, Any], faults: Iterable[Violation]) -> list[Violation]:
    """Points each fault of the resolved terms at the place where the caller wrote it."""
    if not (faults := list(faults)):
        return []
    written, terms = list(_written_steps(sent)), from_fields(sent)
    paths = {f"steps.{action}": "steps" for action in verbs(world).labels}
    if "steps" not in sent:
        paths |= {f"steps.{action}": key for key, action in LISTS.items()}
    for key, lines in (("rewards", terms.rewards), ("reward_choices", terms.reward_choices)):
        paths |= {f"{key}.{n}": f"{key}.{at}" for n, at in enumerate(resolved_lines(world, lines))}
    for index, first in enumerate(resolved_steps(world, terms.steps, terms.in_order)):
        path, step = written[first]
        paths[f"steps.{index}"] = path
        if not path.startswith("steps."):
            paths[f"steps.{index}.target"] = f"{path}.{kind_of(step.action).noun}_name"

    def place(field: str) -> str:
        parent, _, key = field.rpartition(".")
        return paths.get(field) or (f"{paths[parent]}.{key}" if parent in paths else field)

    return [replace(fault, field=place(fault.field)) for fault in faults]


def is_unchanged(before: Terms, after: Terms) -> bool:
    """Whether resolved terms are the same. Unless they are in order, the order is no change."""

    def content(terms: Terms) -> object:
        lists = terms.rewards, terms.reward_choices, () if terms.in_order else terms.steps
        steps = terms.steps if terms.in_order else ()
        return replace(terms, rewards=(), reward_choices=(), steps=steps), [*map(frozenset, lists)]

    return content(before) == content(after)


def _arguments(world: World, terms: Terms, as_steps: bool) -> Fields:
    """Every argument, with the steps written once: in their lists, where those say it all."""
    fields = to_fields(terms, world) | _story(terms)
    actions = actions_of(world, terms.task_type)
    if as_steps or terms.in_order or not LISTED_ACTIONS.issuperset(actions):
        steps = [_entry(world, step) for step in terms.steps]
        return {key: value for key, value in fields.items() if key not in LISTS} | {"steps": steps}
    fields.pop("steps", None)
    return fields | {
        k: [_entry(world, s, listed=True) for s in terms.steps_to(a)] for k, a in LISTS.items()
    }


def draft_arguments(world: World, giver: str, terms: Terms, sent: Container[str] = ()) -> Fields:
    """The arguments for draft_agent_task, without what goes without saying."""
    implied = ("get_npc", giver), ("finish_npc", giver)
    fields = _arguments(world, terms, "steps" in sent).items()
    return {k: v for k, v in fields if (v or k == "rewards") and (k, v) not in implied}


def update_arguments(world: World, before: Terms, after: Terms, sent: Container[str]) -> Fields:
    """The modify_fields that lead from one to the other, with every key that was sent."""
    as_steps = "steps" in sent or before.in_order or after.in_order
    old, new = (_arguments(world, terms, as_steps) for terms in (before, after))
    return {key: value for key, value in new.items() if key in sent or value != old[key]}


@lru_cache(maxsize=64)  # each call that shows or checks a draft seals its terms again
def dump_terms(terms: Terms) -> str:
    fields = to_fields(terms)
    if terms.source:
        fields["source"] = asdict(terms.source)
    if terms.endings:
        fields["endings"] = [*map(_ending_fields, terms.endings)]
    return to_json(fields).decode()


@lru_cache(maxsize=1024)  # every call reads the player's open quests again
def load_terms(stored: str) -> Terms:
    fields = json.loads(stored)
    source = Source(**fields["source"]) if "source" in fields else None
    endings = tuple(map(_ending_from, fields.get("endings", ())))
    return replace(from_fields(fields), source=source, endings=endings)


# An ending is stored with each name under a key by which a rename finds it.
_AS_THEY_ARE = ("id", "label", "says", "facts", "signal", "next")
_NAME_IN_CLAUSE = {"after": "stage_name", "holds": "item_name"}


def _ending_fields(ending: QuestEnding) -> Fields:
    def clauses(part: Iterable[Clause]) -> list[Fields]:
        return [
            {_NAME_IN_CLAUSE.get(c.key, k) if k == "name" else k: v for k, v in asdict(c).items()}
            for c in part
        ]

    return {key: getattr(ending, key) for key in _AS_THEY_ARE} | {
        "finish_npc": ending.receiver,
        "steps": [entry_of(step, listed=False) for step in ending.steps],
        "when": clauses(ending.condition.when),
        "unless": clauses(ending.condition.unless),
        "cost": lines_of(ending.cost),
        "rewards": lines_of(ending.rewards),
        "choices": [*map(lines_of, ending.reward_choices)],
        "affinity": [{"npc": npc, "delta": delta} for npc, delta in ending.affinity.items()],
    }


def _ending_from(fields: Fields) -> QuestEnding:
    def clauses(part: Iterable[Fields]) -> tuple[Clause, ...]:
        return tuple(
            Clause(c["key"], c[_NAME_IN_CLAUSE.get(c["key"], "name")], c["figure"], c["ending"])
            for c in part
        )

    def goods(lines: Iterable[Fields]) -> Goods:
        return goods_of(ItemLine(**line) for line in lines)

    return QuestEnding(
        **{key: fields[key] for key in _AS_THEY_ARE},
        receiver=fields["finish_npc"],
        steps=tuple(map(step_from, fields["steps"])),
        condition=Condition(clauses(fields["when"]), clauses(fields["unless"])),
        cost=goods(fields["cost"]),
        rewards=goods(fields["rewards"]),
        reward_choices=tuple(map(goods, fields["choices"])),
        affinity={entry["npc"]: entry["delta"] for entry in fields["affinity"]},
    )
