"""The MCP Inspector: its command line over each transport, and its page in a browser."""

import json
import re
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

from client_checks import programs
from client_checks.programs import CACHE, HERE, ROOT, environment, execute, scratch
from client_checks.stories import negotiation, play
from mcp_npc_tasks.engine.registry import ALL_TOOLSETS
from mcp_npc_tasks.errors import is_refusal
from tests.support import http_server

_PACKAGE = "@modelcontextprotocol/inspector"
_SERVE = [sys.executable, "run.py", "serve"]
_TOOL_REFUSED = 5  # the Inspector's exit code


def command() -> list[str]:
    return programs.npm_program(_PACKAGE, "mcp-inspector")


def _private(folder: Path, **more: object) -> dict[str, str]:
    """Keeps the Inspector away from the user's own settings and keychain."""
    return environment(MCP_STORAGE_DIR=folder, MCP_INSPECTOR_SECRET_STORE="memory", **more)


def page_variables(folder: Path) -> dict[str, str]:
    ports = {
        name: free_port() for name in ("CLIENT_PORT", "MCP_SANDBOX_PORT", "MCP_APP_ORIGIN_PORT")
    }
    return _private(folder, MCP_AUTO_OPEN_ENABLED="false", **ports)


def _request(folder: Path, target: list[str], *flags: str) -> tuple[int, dict]:
    output = ["--format", "json", "--connect-timeout", "120000"]
    done = execute(*command(), "--cli", *target, *flags, *output, env=_private(folder), check=False)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def _call(folder: Path, target: list[str], tool: str, arguments: dict) -> dict:
    flags = ["--tool-name", tool, "--tool-args-json", json.dumps(arguments)]
    code, answer = _request(folder, target, "--method", "tools/call", *flags)
    reply = answer["result"]["structuredContent"]
    assert code == (_TOOL_REFUSED if is_refusal(reply) else 0), (code, reply)
    return reply


def _all_tools_over_stdio(folder: Path) -> list[str]:
    database, toolsets = folder / "stdio.sqlite", ",".join(ALL_TOOLSETS)
    return [*_SERVE, "-e", f"NPC_TASKS_DB={database}", "-e", f"NPC_TASKS_TOOLSETS={toolsets}"]


def check_cli():
    yield f"Inspector {programs.NPM_VERSIONS[_PACKAGE]}"
    with scratch() as folder:
        stdio = _all_tools_over_stdio(folder)
        code, listing = _request(folder, stdio, "--method", "tools/list", "--strict")
        assert code == 0 and listing.keys() == {"result"}, listing | {"result": ...}
        yield f"--strict finds no fault in the schemas of {len(listing['result']['tools'])} tools"
        yield f"stdio: {play(negotiation(), partial(_call, folder, stdio))} calls"
        for path, era in (("sse", "legacy"), ("mcp", "legacy"), ("mcp", "modern")):
            with http_server(str(folder / f"{path}-{era}.sqlite")) as url:
                call = partial(_call, folder, [f"{url}/{path}", "--protocol-era", era])
                yield f"/{path}, {era} protocol: {play(negotiation(), call)} calls"


def check_page():
    browser, playwright = programs.chromium(), programs.npm_package("playwright-core")
    pictures = CACHE / "screenshots"
    with scratch() as folder:
        stdio = _all_tools_over_stdio(folder)
        tools = _request(folder, stdio, "--method", "tools/list")[1]["result"]["tools"]
        variables = page_variables(folder)
        with (log := folder / "log").open("wb") as output:
            page = subprocess.Popen(
                [*command(), *stdio], cwd=ROOT, env=variables, stdout=output, stderr=output
            )
        try:
            job = {"url": address(page, log), "browser": browser, "playwright": str(playwright)}
            job |= {"tools": tools, "confirmation": _documented(), "pictures": str(pictures)}
            driven = execute(programs.node(), HERE / "inspector_page.mjs", input=json.dumps(job))
        finally:
            page.terminate()
            page.wait()
        yield from driven.stdout.splitlines()
        [task] = _call(folder, stdio, "list_tasks", {})["tasks"]
        assert (task["title"], task["status"]) == ("Gull trouble", "completed"), task
    yield f"the quest paid in the page is in the database; screenshots are in {pictures}"


def _documented() -> dict:
    """The arguments of confirm_agent_task, as the docs tell a reader to paste them."""
    page = (ROOT / "docs" / "clients.md").read_text(encoding="utf-8")
    return json.loads(re.search(r"```json(.*?)```", page.split("## The Inspector")[1], re.S)[1])


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def address(page: subprocess.Popen, log: Path) -> str:
    deadline = time.monotonic() + 120
    while not (found := re.search(r"(http\S+TOKEN=\w+)\s", text := log.read_text("utf-8"))):
        assert page.poll() is None and time.monotonic() < deadline, text
        time.sleep(0.2)
    return found[1]
