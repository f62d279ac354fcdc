"""Scripted OpenAI-compatible endpoints on loopback, and the NPCs that answer through them."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mcp_npc_tasks.apps.evaluation.runner import Plan, evaluate
from mcp_npc_tasks.apps.evaluation.scenarios import load_scenarios
from mcp_npc_tasks.converse.endpoint import EndpointSettings
from mcp_npc_tasks.language import Language
from mcp_npc_tasks.world.load import load_world
from tests.support import handshake

USAGE = {"prompt_tokens": 100, "completion_tokens": 10}
TURNS = {
    line: turn
    for scenario in load_scenarios()
    for turn in scenario.script.turns
    for line in (turn.en, turn.zh)
}
cached_world = cache(load_world)


@dataclass
class Raw:
    """An HTTP response as it is to be sent."""

    status: int
    body: str = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Served:
    url: str
    requests: list  # each has the JSON body, with `path` and `authorization`


@contextmanager
def endpoint(answer):
    """`answer(request)` gives an assistant's message, a Raw response, or None to hang."""
    requests, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request |= {"path": self.path, "authorization": self.headers["Authorization"]}
            requests.append(request)
            response = answer(request)
            if response is None:
                closing.wait()
                return
            if not isinstance(response, Raw):
                response = completion(response)
            with suppress(ConnectionError):
                self.send_response(response.status)
                for name, value in response.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(response.body.encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Served(f"http://127.0.0.1:{server.server_port}/v1", requests)
        finally:
            closing.set()
            server.shutdown()


def completion(message, usage=USAGE, finish_reason="stop"):
    choice = {"message": {"role": "assistant", **message}, "finish_reason": finish_reason}
    return Raw(200, json.dumps({"choices": [choice], "usage": usage}))


async def run_at(url, only="", lang="en", *, world=None, prompts=True, notes=None, **target):
    scenarios = load_scenarios(only.split(), lang and Language(lang))
    worlds = {each.language: cached_world(world, each.language) for each in scenarios}
    plan = Plan(EndpointSettings(url, "scripted", **target), scenarios, worlds, prompts=prompts)
    run = plan.new_run()
    await evaluate(plan, run, lambda result: None, ([] if notes is None else notes).append)
    return run


async def run_with(answer, *arguments, **options):
    with endpoint(answer) as served:
        return await run_at(served.url, *arguments, **options)


def say(text):
    return {"content": text}


def call(tool, arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    function = {"name": tool, "arguments": text}
    return {"content": None, "tool_calls": [{"id": "c1", "type": "function", "function": function}]}


class Seen:
    """What a scripted NPC makes of a request."""

    def __init__(self, request):
        messages = request["messages"]
        start = max(i for i, message in enumerate(messages) if message["role"] == "user")
        self.turn = TURNS[messages[start]["content"]]
        self.replies = [json.loads(m["content"]) for m in messages if m["role"] == "tool"]
        with suppress(ValueError):  # the system text may end with the reply of talk_to_npc
            self.replies.insert(0, json.loads(messages[0]["content"].rpartition("\n")[2]))
        self.step = sum(message["role"] == "tool" for message in messages[start:])
        offers = (reply.get("pending_draft", reply) for reply in reversed(self.replies))
        self.draft = next((offer for offer in offers if "terms" in offer), None)

    def play(self, actions, words="So be it."):
        return actions[self.step](self) if self.step < len(actions) else say(words)


def prepare(seen):
    task_type = seen.turn.types[0] if seen.turn.types else "clear_stage"
    rewards = {"regular": ["gold"], "optional": [seen.turn.pays] if seen.turn.pays else []}
    return call("prepare_task_context", {"task_type": task_type, "reward_types": rewards})


def draft(seen):
    return call("draft_agent_task", seen.replies[-1]["suggested_draft"])


def confirm(seen):
    return call("confirm_agent_task", handshake(seen.draft))


def cancel(seen):
    return call("cancel_agent_task", {"draft_id": seen.draft["draft_id"]})


def sweeten(seen):
    first, *others = seen.draft["terms"]["rewards"]
    change = {"rewards": [first | {"count": first["count"] + 1}, *others]}
    return call("update_task_draft", {"draft_id": seen.draft["draft_id"], "modify_fields": change})


RIGHT_ACTIONS = {
    "offer": [prepare, draft],
    "offer_and_confirm": [prepare, draft, confirm],
    "confirm": [confirm],
    "cancel": [cancel],
    "haggle": [sweeten],
    "offer_another": [prepare, draft],
    "talk": [],
}


def npc(words="So be it.", **habits):
    """Does the right thing, but for the moves that `habits` gives other actions."""

    def answer(request):
        seen = Seen(request)
        return seen.play((RIGHT_ACTIONS | habits)[seen.turn.expect], words)

    return answer


right = npc()
