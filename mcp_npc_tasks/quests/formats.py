"""Terms as callers send them, and as they are stored and shown.

Outside, three kinds of step have a list of their own. Nothing behind this module knows those lists.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any

from pydantic_core import to_json

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.objectives.clear import CLEAR
from mcp_npc_tasks.objectives.items import HAND_IN, SHOW
from mcp_npc_tasks.objectives.step import Step, entry_of, step_from
from mcp_npc_tasks.objectives.steps import kind_of, resolved_steps
from mcp_npc_tasks.quests.rules.terms import Terms, resolved_lines
from mcp_npc_tasks.world.model import ItemLine, World

Fields = dict[str, Any]

LISTS = {
    "finish_requirements": CLEAR.action,
    "finish_submit_items": HAND_IN.action,
    "finish_contain_items": SHOW.action,
}


def to_fields(terms: Terms, world: World | None = None) -> Fields:
    """As JSON: in a world's own words for callers, and without a world in ids, for storing."""
    labels = world.difficulties if world else None
    return {
        "task_type": world.task_types.label(terms.task_type) if world else terms.task_type,
        "title": terms.title,
        "rewards": [asdict(line) for line in terms.rewards],
        **{
            key: [entry_of(step, labels) for step in terms.steps_to(action)]
            for key, action in LISTS.items()
        },
        "get_npc": terms.get_npc,
        "finish_npc": terms.finish_npc,
    }


def from_fields(fields: Mapping[str, Any]) -> Terms:
    """The reverse of `to_fields`. Names stay as they were written."""
    return Terms(
        task_type=fields["task_type"],
        title=fields.get("title", ""),
        rewards=tuple(ItemLine(**line) for line in fields.get("rewards", ())),
        steps=tuple(step for _, step in _listed_steps(fields)),
        get_npc=fields.get("get_npc", ""),
        finish_npc=fields.get("finish_npc", ""),
    )


def _listed_steps(fields: Mapping[str, Any]) -> Iterator[tuple[str, Step]]:
    for key, action in LISTS.items():
        for index, entry in enumerate(fields.get(key, ())):
            yield f"{key}.{index}", step_from(entry, action)


def located(world: World, sent: Mapping[str, Any], faults: Iterable[Violation]) -> list[Violation]:
    """Points each fault of the resolved terms at the place where the caller wrote it."""
    listed, terms = list(_listed_steps(sent)), from_fields(sent)
    paths = {f"steps.{action}": key for key, action in LISTS.items()}
    for index, first in enumerate(resolved_lines(world, terms.rewards)):
        paths[f"rewards.{index}"] = f"rewards.{first}"
    for index, first in enumerate(resolved_steps(world, terms.steps)):
        path, step = listed[first]
        paths[f"steps.{index}"] = path
        paths[f"steps.{index}.target"] = f"{path}.{kind_of(step.action).noun}_name"

    def place(field: str) -> str:
        parent, _, key = field.rpartition(".")
        return paths.get(field) or (f"{paths[parent]}.{key}" if parent in paths else field)

    return [replace(fault, field=place(fault.field)) for fault in faults]


def changed_fields(before: Terms, after: Terms) -> list[str]:
    """The arguments in which resolved terms differ. The order of lines is no change."""

    def content(value: object) -> object:
        return sorted(map(str, value)) if isinstance(value, list) else value

    old, new = to_fields(before), to_fields(after)
    return [key for key in new if content(old[key]) != content(new[key])]


def draft_arguments(world: World, giver: str, terms: Terms) -> Fields:
    """The arguments for draft_agent_task, without what goes without saying."""
    implied = ("get_npc", giver), ("finish_npc", giver)
    return {k: v for k, v in to_fields(terms, world).items() if v and (k, v) not in implied}


def dump_terms(terms: Terms) -> str:
    return to_json(to_fields(terms)).decode()


def load_terms(stored: str) -> Terms:
    return from_fields(json.loads(stored))
