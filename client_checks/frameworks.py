"""Each example chat, run as a user runs it, against a scripted model."""

import re

from client_checks.programs import ROOT, environment, execute, scratch, uv
from client_checks.scripted_model import FAREWELL, ScriptedModel, endpoint
from client_checks.stories import NPC, every_toolset
from mcp_npc_tasks.engine.registry import ALL_TOOLSETS, Registry
from mcp_npc_tasks.engine.schemas import published
from tests.support import builtin

_REPORTED = r"^(?:openai-agents|langgraph|langchain-mcp-adapters|langchain-openai|mcp)==\S+"
_PLAYER_LINES = "Go on.\n" * 6


def check_openai_agents():
    yield from _check("openai_agents_chat.py")


def check_langgraph():
    yield from _check("langgraph_chat.py")


def _check(name):
    example = ROOT / "examples" / name
    yield ", ".join(
        re.findall(_REPORTED, execute(uv(), "export", "--script", example).stdout, re.M)
    )
    ours = {tool: published(entry.schema) for tool, entry in Registry(builtin()).entries.items()}
    for strict in (False, True):
        model = _chat(example, strict)
        first = model.requests[0]
        assert f"You play {NPC}." in first["messages"][0]["content"], "The prompts are missing."
        offered = {tool["function"]["name"]: tool["function"] for tool in first["tools"]}
        assert offered.keys() == ours.keys(), offered.keys() ^ ours.keys()
        for tool, function in offered.items():
            assert bool(function.get("strict")) == strict, f"{tool}: strict is not {strict}."
            _compare(ours[tool], function["parameters"], strict, tool)
        yield f"{'strict' if strict else 'plain'}: {len(offered)} schemas, {model.calls} calls"


def _chat(example, strict):
    model = ScriptedModel(every_toolset())
    with scratch() as folder, endpoint(model) as url:
        variables = environment(
            NPC_TASKS_DB=folder / "game.sqlite",
            NPC_TASKS_TOOLSETS=",".join(name for name in ALL_TOOLSETS if name != "converse"),
            # Tracing is asked for, at our own endpoint, which fails the check if any arrives.
            LANGSMITH_TRACING="true",
            LANGSMITH_ENDPOINT=url,
            LANGSMITH_API_KEY="unused",
        )
        flags = ["--base-url", url, "--model", "scripted", *["--strict"] * strict]
        done = execute(
            uv(), "run", example, *flags, input=_PLAYER_LINES, env=variables, check=False
        )
    if model.failure:
        raise model.failure
    assert done.returncode == 0 and f"{NPC}: {FAREWELL}" in done.stdout, done.stderr[-3000:]
    return model


def _compare(ours, theirs, strict, path):
    """The conversion lost no argument or choice and, if strict, follows OpenAI's two rules."""
    if "anyOf" in theirs:  # a strict framework may make an optional argument nullable
        theirs = theirs | theirs["anyOf"][0]
    for keyword in ("type", "enum", "description"):
        assert ours.get(keyword) == theirs.get(keyword), f"{path}: {keyword} changed."
    if "items" in ours:
        _compare(ours["items"], theirs["items"], strict, path)
    if ours["type"] != "object":
        return
    assert ours["properties"].keys() == theirs["properties"].keys(), path
    if strict:
        assert theirs.get("additionalProperties") is False, f"{path} is open."
        assert set(theirs.get("required", ())) == set(theirs["properties"]), path
    for key, child in ours["properties"].items():
        _compare(child, theirs["properties"][key], strict, f"{path}.{key}")
