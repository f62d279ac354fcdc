"""An OpenAI-compatible endpoint on loopback, whose model plays a story."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jsonschema

FAREWELL = "Off you go, then."
_PAUSE = "Those are my terms."
_CALLS_A_TURN = 4


class ScriptedModel:
    """It speaks every few calls, so the story spans several of the player's lines."""

    def __init__(self, story):
        self.requests = []
        self.calls = 0
        self.failure = None
        self._story = story

    def answer(self, request):
        self.requests.append(request)
        messages = request["messages"]
        replies = [message for message in messages if message["role"] == "tool"]
        assert len(replies) == self.calls, "The framework lost a tool's reply."
        if messages[-1]["role"] == "tool" and self.calls % _CALLS_A_TURN == 0:
            return {"content": _PAUSE}
        try:
            tool, arguments = self._story.send(_read(replies[-1]) if replies else None)
        except StopIteration:
            return {"content": FAREWELL}
        [offered] = [t["function"] for t in request["tools"] if t["function"]["name"] == tool]
        if offered.get("strict"):
            arguments = padded(arguments, offered["parameters"])
        jsonschema.validate(arguments, offered["parameters"])
        self.calls += 1
        function = {"name": tool, "arguments": json.dumps(arguments)}
        return {"tool_calls": [{"id": f"c{self.calls}", "type": "function", "function": function}]}


def padded(value, schema):
    """What a strict model sends: every key, with the emptiest value that the schema allows."""
    if "anyOf" in schema:  # a framework has made it nullable
        return None if value is None else padded(value, schema["anyOf"][0])
    match schema["type"]:
        case "object":
            return {k: padded((value or {}).get(k), s) for k, s in schema["properties"].items()}
        case "array":
            return [padded(entry, schema["items"]) for entry in value or ()]
        case _ if value is not None:
            return value
        case "string":
            return schema.get("enum", [""])[-1]
        case "integer":
            return max(0, schema.get("minimum", 0))
        case "boolean":
            return False


def _read(message):
    content = message["content"]
    return json.loads(content if isinstance(content, str) else "".join(p["text"] for p in content))


@contextmanager
def endpoint(model: ScriptedModel):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            try:
                assert self.path == "/v1/chat/completions", f"A stray request: {self.path}"
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                message = {"role": "assistant", "content": None} | model.answer(request)
            except Exception as error:
                model.failure = model.failure or error
                self.send_error(400)
                return
            finish = "tool_calls" if "tool_calls" in message else "stop"
            choice = {"index": 0, "message": message, "finish_reason": finish}
            completion = {"id": f"r{len(model.requests)}", "object": "chat.completion"}
            completion |= {"created": 0, "model": request["model"], "choices": [choice]}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(completion).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
