# /// script
# requires-python = ">=3.11"
# dependencies = ["langgraph>=1.3", "langchain-mcp-adapters>=0.3.2", "langchain-openai>=1.8"]
# ///
"""Chat with an NPC through LangGraph. An empty line ends the chat.

uv run examples/langgraph_chat.py --base-url http://localhost:11434/v1 --model MODEL
"""

import asyncio
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.prompts import load_mcp_prompt
from langchain_mcp_adapters.tools import load_mcp_tools
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


def npc_graph(model, tools, instructions: str):
    async def speak(state: MessagesState):
        return {"messages": [await model.ainvoke([("system", instructions), *state["messages"]])]}

    graph = StateGraph(MessagesState).add_node("npc", speak).add_node("tools", ToolNode(tools))
    graph.add_edge(START, "npc").add_conditional_edges("npc", tools_condition)
    return graph.add_edge("tools", "npc").compile()


async def chat(options: Namespace) -> None:
    # The adapter needs mcp 1.x and the server 2.x: run.py gives the server its own environment.
    run = Path(__file__).resolve().parents[1] / "run.py"
    connection = {
        "transport": "stdio",
        "command": sys.executable,
        "args": [str(run), "serve", "--npc", options.npc],
        "env": {k: v for k, v in os.environ.items() if k.startswith("NPC_TASKS_")},
    }
    # One session for the whole chat. Without it, the adapter starts a server for every call.
    async with MultiServerMCPClient({"npc-tasks": connection}).session("npc-tasks") as session:
        tools = await load_mcp_tools(session)
        skills = await load_mcp_prompt(session, "task-publishing")
        skills += await load_mcp_prompt(session, "task-bargaining", arguments={"npc": options.npc})
        key = os.environ.get("OPENAI_API_KEY") or "unused"
        model = ChatOpenAI(
            base_url=options.base_url, model=options.model, api_key=key, use_responses_api=False
        ).bind_tools(tools, strict=options.strict or None)
        npc = npc_graph(model, tools, "\n\n".join(skill.text for skill in skills))
        messages = []
        while True:
            print("You: ", end="", flush=True)
            if not (line := (await asyncio.to_thread(sys.stdin.readline)).strip()):
                return
            messages = (await npc.ainvoke({"messages": [*messages, ("user", line)]}))["messages"]
            print(f"{options.npc}: {messages[-1].text}")


if __name__ == "__main__":
    os.environ["LANGSMITH_TRACING_V2"] = "false"  # outranks LangSmith's other tracing variables
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url", required=True, help="its key goes in OPENAI_API_KEY")
    parser.add_argument("--strict", action="store_true", help="send strict tool schemas")
    parser.add_argument("--npc", default="Captain Marrow")
    asyncio.run(chat(parser.parse_args()))
