import json
import re

import pytest
from mcp import MCPError, types

from mcp_npc_tasks.calls.skills import Library
from mcp_npc_tasks.host.tools import TOOLSET as HOST
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.quests.skills import SKILLS
from mcp_npc_tasks.quests.tools import TOOLSET
from mcp_npc_tasks.world.load import load_world
from tests.support import ROOT, play
from tests.village import VILLAGE, village
from tests.world.cfn import miniature

PROMPTS = ["task-publishing", "task-bargaining"]
NAMES = [*PROMPTS, "TASK_TYPES", "REWARD_RULES"]
STRICT = {
    "budget": {"low": 700, "high": 900},
    "bargaining": {"changes": 7},
    "words": {"min_lines": 5, "description_length": {"en": 30, "zh": 30}},
    "affinity": {"levels": [{"from": 0, "name": "wary", "budget": 1, "raise": 0.05}]},
    "task_types": {
        t: {"enabled": t in ("challenge", "deliver_message", "gather")}
        for t in VILLAGE.enabled_types
    },
}


@pytest.fixture(params=(Language.EN, Language.ZH))
def language(request):
    return request.param


@pytest.fixture(params=["built-in", "qingshi", "miniature", "strict"])
def world(request, language, tmp_path):
    if request.param == "strict":
        return village(language, **STRICT)
    if request.param == "miniature":
        return load_world(miniature.build(tmp_path), language)
    return load_world(
        ROOT / "examples/worlds/qingshi" if request.param == "qingshi" else None, language
    )


def texts(world):
    library = Library(world, SKILLS)
    return {skill.name: library.text(skill) for skill in SKILLS}


def examples(text):
    """The calls of each fenced block."""
    blocks = re.findall(r"^```\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    calls = [[line.split(" ", 1) for line in block.splitlines()] for block in blocks]
    return [[(tool, json.loads(arguments)) for tool, arguments in block] for block in calls]


async def follow(game, calls):
    """The statuses. An example's draft id stands for the one that this player was given."""
    statuses, draft_id = set(), None
    for tool, arguments in calls:
        own = {"draft_id": draft_id} if "draft_id" in arguments else {}
        reply = await game.ok(tool, **arguments | own)
        assert not {"ignored", "rejected"} & reply.keys(), reply
        if tool == "update_task_draft":
            assert not reply["warnings"]
        statuses.add(reply["status"])
        draft_id = reply.get("draft_id", draft_id)
    return statuses


async def test_every_example_call_passes(world, db):
    statuses = set()
    async with play(db, world, toolsets=("quests",)) as game:
        for name in NAMES:
            blocks = examples((await game.ok("read_skill", name=name))["text"])
            # The first block sets the scene, and each later one is a different way to go on.
            for index, sequel in enumerate(blocks[1:]):
                statuses |= await follow(game.acting(player=f"{name} {index}"), blocks[0] + sequel)

    assert statuses == {"ok", "draft_created", "draft_updated", "confirmed", "cancelled"}


def test_both_languages_show_the_same_calls_and_name_the_same_fields():
    english, chinese = texts(village(Language.EN)), texts(village(Language.ZH))

    for name in NAMES:
        tools = [[[tool for tool, _ in b] for b in examples(t[name])] for t in (english, chinese)]
        quoted = [set(re.findall(r"`(\w+)`", t[name], re.ASCII)) for t in (english, chinese)]
        assert tools[0] == tools[1]
        assert quoted[0] == quoted[1]
        assert re.search("[一-鿿]", chinese[name])
        assert not re.search("[一-鿿]", english[name])


def test_the_figures_are_the_worlds_own(language):
    plain, strict = texts(village(language)), texts(village(language, **STRICT))

    assert re.search(r"20000\D+60000", plain["REWARD_RULES"])
    assert re.search(r"50\D+\|\D+30%\D+50% \|", plain["task-bargaining"])
    assert re.search(r"20\D+\|\D+10%\D+50% \|", plain["task-bargaining"])
    assert re.search(r"525\D+875", strict["REWARD_RULES"])
    assert re.findall(r"\d+%", strict["task-bargaining"]) == ["5%"]
    rows = [
        len(re.findall(r"^\| .*`finish", t["TASK_TYPES"], re.MULTILINE)) for t in (plain, strict)
    ]
    assert rows == [12, 3]


def test_only_tools_that_the_model_has_are_taught(world):
    text = "".join(texts(world).values())

    for tool in TOOLSET.tools:
        if tool.name != "list_tasks":
            assert (tool.name in text) == tool.offered(world), tool.name
    assert not [tool.name for tool in HOST.tools if tool.name in text]


def test_a_world_without_haggling_or_quests_shows_no_call_that_would_fail(language):
    fixed = texts(village(language, bargaining={"changes": 0}))
    idle = texts(
        village(language, task_types={t: {"enabled": False} for t in VILLAGE.enabled_types})
    )

    shown = {tool for block in examples(fixed["task-bargaining"]) for tool, _ in block}
    assert "confirm_agent_task" in shown
    assert "update_task_draft" not in shown
    assert [examples(text) for text in idle.values()] == [[]] * len(NAMES)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_prompts_resources_and_read_skill_serve_one_text(db, mode):
    async with play(db, mode=mode, toolsets=("quests",)) as game:
        client = game.client
        assert [prompt.name for prompt in (await client.list_prompts()).prompts] == PROMPTS
        uris = {r.name: r.uri for r in (await client.list_resources()).resources}

        for name in NAMES:
            text = (await game.ok("read_skill", name=name.swapcase()))["text"]
            assert text.startswith("# ")
            assert [c.text for c in (await client.read_resource(uris[name])).contents] == [text]
            if name in PROMPTS:
                assert [m.content.text for m in (await client.get_prompt(name)).messages] == [text]


async def test_a_prompts_npc_is_completed_and_checked(db):
    async with play(db) as game:
        prompt = types.PromptReference(type="ref/prompt", name="task-publishing")
        found = await game.client.complete(prompt, {"name": "npc", "value": "odo"})
        assert found.completion.values == ["Odo Finch"]

        [message] = (await game.client.get_prompt("task-publishing", {"npc": "finch"})).messages
        assert "You play Odo Finch." in message.content.text
        with pytest.raises(MCPError, match="Odo Finch"):
            await game.client.get_prompt("task-publishing", {"npc": "Odo Fitch"})
        with pytest.raises(MCPError, match="task-bargaining"):
            await game.client.get_prompt("TASK_TYPES")
