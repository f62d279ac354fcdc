"""A model in strict mode names every argument, and cannot send null."""

import re

from mcp_npc_tasks.engine.admission import admit
from mcp_npc_tasks.engine.registry import Registry
from mcp_npc_tasks.engine.schemas import published
from mcp_npc_tasks.language import Language
from tests.support import builtin, codes, lines, play, stage

UNTOUCHED = {
    "title": "",
    "rewards": [],
    "finish_requirements": [],
    "finish_submit_items": [],
    "finish_contain_items": [],
    "get_npc": "",
    "finish_npc": "",
}


def properties(own, shown):
    """Each property at any depth: as admission has it, as published, and whether it is required."""
    for key, child in shown.get("properties", {}).items():
        yield own["properties"][key], child, key in own.get("required", ())
        yield from properties(own["properties"][key], child)
    if "items" in own:
        yield from properties(own["items"], shown["items"])


def all_properties():
    for entry in Registry(builtin()).entries.values():
        yield from properties(entry.schema, published(entry.schema))


def test_every_optional_string_has_a_published_value_that_means_absent():
    choices = 0
    for own, shown, required in all_properties():
        if required or own["type"] != "string" or "x-free-text" in own:
            continue
        blank = shown.get("enum", [""])[-1]
        choices += "enum" in shown
        assert re.search(shown.get("pattern", ""), blank)
        admission = admit({"key": blank}, {"properties": {"key": own}}, Language.EN)
        assert (admission.values, admission.doubts, admission.rejected) == ({}, [], [])
    assert choices


def test_a_required_string_gains_no_blank():
    for own, shown, required in all_properties():
        if required:
            assert (shown.get("enum"), shown.get("pattern")) == (
                own.get("enum"),
                own.get("pattern"),
            )


async def offer(game):
    first = next(s.name for s in builtin().stages.values() if s.chapter == 1 and not s.after)
    terms = {"finish_requirements": stage(first), "rewards": lines(gold=5_000)}
    return await game.ok("draft_agent_task", task_type="clear_stage", title="Rats", **terms)


async def test_haggling_keeps_the_lists_that_a_strict_model_left_empty(sqlite_db):
    async with play(sqlite_db, npc="Captain Marrow") as game:
        draft = await offer(game)
        more = UNTOUCHED | {"rewards": lines(gold=5_500)}
        raised = await game.ok("update_task_draft", draft_id=draft["draft_id"], modify_fields=more)
        assert raised["terms"] == draft["terms"] | {"rewards": lines(gold=5_500)}


async def test_a_list_emptied_on_purpose_is_still_judged(sqlite_db):
    async with play(sqlite_db, npc="Captain Marrow") as game:
        draft = await offer(game)
        emptied = {"draft_id": draft["draft_id"], "modify_fields": {"finish_requirements": []}}
        assert codes(await game.refused("validation_failed", "update_task_draft", **emptied))


def test_zero_is_no_count_only_from_a_model_that_names_every_key():
    schema = Registry(builtin()).entries["post_board_task"].schema
    shown = published(schema)["properties"]["checklist"]["items"]["properties"]
    assert shown["count"]["minimum"] == 0
    job = {"title": "A song", "brief": "Sing.", "reward": 100, "deadline": "2d"}
    line = {"text": "It rhymes", "count": 0}
    padded = line | {"stage_name": "", "difficulty": "null", "item_name": ""}
    admitted = admit(job | {"checklist": [padded]}, schema, Language.EN)
    assert admitted.values["checklist"] == [{"text": "It rhymes"}]
    [doubt] = admit(job | {"checklist": [line]}, schema, Language.EN).doubts
    assert doubt.key == "checklist.0.count"


def test_a_game_that_names_every_key_can_still_empty_an_inventory():
    schema = Registry(builtin()).entries["set_player_state"].schema
    sent = dict.fromkeys(schema["properties"]) | {"inventory": []}
    assert admit(sent, schema, Language.EN).values == {"inventory": []}
