# /// script
# requires-python = ">=3.11"
# dependencies = ["openai-agents>=0.28"]
# ///
"""Chat with an NPC through the OpenAI Agents SDK. An empty line ends the chat.

uv run examples/openai_agents_chat.py --base-url http://localhost:11434/v1 --model MODEL
"""

import argparse
import asyncio
import os
import sys
from pathlib import Path

from agents import Agent, OpenAIChatCompletionsModel, Runner, set_tracing_disabled
from agents.mcp import MCPServerStdio
from openai import AsyncOpenAI

RUN = Path(__file__).resolve().parents[1] / "run.py"


async def chat(options: argparse.Namespace) -> None:
    set_tracing_disabled(True)  # or the SDK uploads each conversation to OpenAI
    key = os.environ.get("OPENAI_API_KEY") or "unused"
    endpoint = AsyncOpenAI(base_url=options.base_url, api_key=key)
    launch = {
        "command": sys.executable,
        "args": [str(RUN), "serve", "--npc", options.npc],
        "env": {k: v for k, v in os.environ.items() if k.startswith("NPC_TASKS_")},
    }
    # The first start installs the server, which takes longer than the SDK waits by default.
    async with MCPServerStdio(launch, client_session_timeout_seconds=600) as server:
        skills = [
            await server.get_prompt("task-publishing"),
            await server.get_prompt("task-bargaining", {"npc": options.npc}),
        ]
        npc = Agent(
            name=options.npc,
            instructions="\n\n".join(skill.messages[0].content.text for skill in skills),
            model=OpenAIChatCompletionsModel(options.model, endpoint),
            mcp_servers=[server],
            mcp_config={"convert_schemas_to_strict": options.strict},
        )
        history = []
        while line := await asyncio.to_thread(listen):
            turn = await Runner.run(npc, [*history, {"role": "user", "content": line}])
            history = turn.to_input_list()
            print(f"{options.npc}: {turn.final_output}")


def listen() -> str:
    print("You: ", end="", flush=True)
    return sys.stdin.readline().strip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base-url", required=True, help="its key goes in OPENAI_API_KEY")
    parser.add_argument("--model", required=True)
    parser.add_argument("--npc", default="Captain Marrow")
    parser.add_argument("--strict", action="store_true", help="send strict tool schemas")
    asyncio.run(chat(parser.parse_args()))
