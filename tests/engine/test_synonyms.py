"""What was plainly meant is read, and asked about only when it conflicts."""

from collections.abc import Sequence
from typing import Annotated

import pytest
from pydantic import Field

from mcp_npc_tasks.calls.arguments import KEYS_BESIDE, Arguments, Name, synonyms
from mcp_npc_tasks.engine.admission import admit
from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.engine.schemas import argument_schema, published
from mcp_npc_tasks.language import Language
from tests.support import builtin, lines, play
from tests.village import VILLAGE, errand


class Inner(Arguments):
    target: Annotated[int | None, synonyms("dc")] = None
    tags: Annotated[Sequence[Name], Field(max_length=3)] | None = None


class Outer(Arguments):
    fields: Annotated[Inner, KEYS_BESIDE]
    mine: bool = False


SCHEMA = argument_schema(Outer, builtin())


@pytest.mark.parametrize(
    "sent",
    [
        {"fields": {"dc": 20}},
        {"fields": {"DC": "20", "target": 20}},
        {"fields": {"Target": 20}},
        {"fields": {"dc": 20, "target": "null"}},
        {"fields": {"dc": None, "target": 20, "tags": ["null"]}},
        {"target": 20},
        {"Dc": 20, "fields": "{}"},
        {"TARGET": 20.0, "fields": {"dc": 20}},
    ],
)
def test_synonyms_and_misplaced_keys_are_read_and_others_are_dropped(sent):
    admission = admit(sent | {"luck": 3}, SCHEMA, Language.EN)
    assert (admission.values, admission.doubts) == ({"fields": {"target": 20}}, [])
    assert admission.ignored == ["luck"]


@pytest.mark.parametrize(
    "sent",
    [
        {"fields": {"dc": 20, "target": 15}},
        {"fields": {"dc": 20, "DC": 15}},
        {"fields": {"dc": "hard", "target": 15}},
        {"fields": {"target": 15}, "target": 20},
        {"fields": {"dc": 15}, "dc": 20},
    ],
)
def test_a_conflict_is_asked_about(sent):
    [doubt] = admit(sent, SCHEMA, Language.EN).doubts
    assert doubt.key == "fields.target"
    assert "different values" in doubt.reason


def test_one_and_zero_are_true_and_false():
    for sent, meant in (("1", True), (1, True), ("0", False), (0, False), (2, None)):
        admission = admit({"fields": {}, "mine": sent}, SCHEMA, Language.EN)
        assert admission.values.get("mine") is meant
        assert bool(admission.doubts) == (meant is None)


def test_clients_see_no_synonym():
    assert "dc" not in str(published(SCHEMA))


async def test_a_guide_is_found_by_the_path_that_prompts_give_it(sqlite_db):
    async with play(sqlite_db) as game:
        for path, name in (
            ("references/TASK_TYPES.md", "TASK_TYPES"),
            ("skills\\task-publishing\\references\\reward_rules.MD", "REWARD_RULES"),
            ("task-bargaining/SKILL.md", "task-bargaining"),
        ):
            assert (await game.ok("read_skill", name=path))["name"] == name


async def test_what_follows_a_slash_command_is_passed_on_and_casts_nobody(sqlite_db):
    async with play(sqlite_db) as game:
        [plain] = (await game.client.get_prompt("game-master")).messages
        [stray] = (await game.client.get_prompt("game-master", {"npc": "let's play"})).messages
    assert stray.content.text.startswith(f'{plain.content.text}\n\nThe player adds: "let\'s play"')
    assert "No NPC has that name" in stray.content.text


@pytest.mark.parametrize(
    ("tool", "sent", "key"),
    [
        ("set_player_state", {"Items": [], "NPC_NAME": "Pip"}, "npc"),
        ("act_on_board_task", {"task_id": "1", "action": "accept", "Winner": "Pip"}, "member"),
    ],
)
def test_the_tools_declare_their_synonyms(tool, sent, key):
    admission = admit(sent, Registry(builtin()).entries[tool].schema, Language.EN)
    assert (admission.values[key], admission.ignored) == ("Pip", [])


async def test_rewards_beside_modify_fields_are_the_haggle_and_a_conflict_costs_none(sqlite_db):
    async with play(sqlite_db, VILLAGE, npc="Smith") as game:
        draft = await game.ok("draft_agent_task", **errand())
        sent = {"draft_id": draft["draft_id"], "Rewards": lines(gold=21_000)}
        other = {"rewards": lines(gold=22_000)}
        await game.refused("needs_clarification", "update_task_draft", **sent, modify_fields=other)
        raised = await game.ok("update_task_draft", **sent, modify_fields={"title": "Dearer"})
    assert (raised["reward_value"], raised["terms"]["title"]) == (21_000, "Dearer")
    assert "ignored" not in raised
