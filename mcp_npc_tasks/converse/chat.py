"""The messages of OpenAI-compatible chat completions."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any, Protocol

from pydantic import BaseModel, Field, field_validator
from pydantic_core import from_json

from mcp_npc_tasks.calls.composition import Json

_MOST_CALLS = 32  # in one reply
compact = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


class Function(BaseModel):
    name: str = Field(min_length=1)
    arguments: Any = None

    def read_arguments(self) -> Json | str:
        """An object, or else the text that was sent in place of one."""
        sent = self.arguments
        if sent is None or sent == "":
            return {}
        text = sent if isinstance(sent, str) else json.dumps(sent)
        try:
            value = from_json(text, allow_inf_nan=False)
        except ValueError:
            return text
        return value if isinstance(value, dict) else text


class ToolCall(BaseModel):
    id: str | None = None
    function: Function
    extra_content: Any = None  # a signature that some providers want back


class Part(BaseModel):
    type: str = "text"
    text: str = ""


class Message(BaseModel):
    content: str | list[Part] | None = None
    tool_calls: list[ToolCall] | None = Field(default=None, max_length=_MOST_CALLS)
    # Some providers want a model's reasoning back with its tool results.
    reasoning_content: Any = None
    reasoning_details: Any = None
    reasoning: Any = None
    refusal: Any = Field(default=None, exclude=True)

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type.endswith("text"))
        return self.content or ""


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None

    @field_validator("finish_reason")
    @classmethod
    def _as_openai_names_it(cls, reason: str | None) -> str | None:
        is_cut_off = reason in ("model_length", "max_tokens", "insufficient_system_resource")
        return "length" if is_cut_off else reason


class TokenDetails(BaseModel):
    reasoning_tokens: int | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    completion_tokens_details: TokenDetails | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None
    error: Any = None

    @property
    def message(self) -> Message:
        return self.choices[0].message

    @property
    def was_cut_off(self) -> bool:
        return self.choices[0].finish_reason == "length"

    @property
    def tokens(self) -> int | None:
        usage = self.usage or Usage()
        # No prompt is empty, so a zero comes from an endpoint that does not count.
        if not usage.prompt_tokens or usage.completion_tokens is None:
            return None
        return usage.prompt_tokens + usage.completion_tokens


class Chat:
    """The messages so far, as the endpoint is to get them."""

    def __init__(self, system: str) -> None:
        self.messages: list[Json] = [{"role": "system", "content": system}]

    def player_says(self, text: str) -> None:
        self.messages.append({"role": "user", "content": text})

    def npc_says(self, message: Message, replies: list[Json] | None = None) -> None:
        """`replies` answer the message's tool calls, in order."""
        reasoning = message.model_dump(exclude={"content", "tool_calls"}, exclude_none=True)
        sent: Json = {"role": "assistant", "content": message.text, **reasoning}
        self.messages.append(sent)
        for call, reply in zip(message.tool_calls or [], replies or [], strict=True):
            call_id = call.id or f"call{len(self.messages):05}"
            sent.setdefault("tool_calls", []).append(_repeated(call, call_id))
            self.messages.append(
                {"role": "tool", "tool_call_id": call_id, "content": compact(reply)}
            )

    def tell(self, facts: str) -> None:
        """Adds to the system text. Providers refuse a tool call that their model did not make."""
        self.messages[0]["content"] += f"\n\n{facts}"


class Model(Protocol):
    async def complete(
        self, messages: list[Json], tools: Sequence[Json] = (), **hints: Any
    ) -> Completion:
        """The next message, or raises EndpointError. `hints` are parameters that may be dropped."""


def _repeated(call: ToolCall, call_id: str) -> Json:
    arguments = call.function.read_arguments()
    # A server that parses the history would refuse broken arguments.
    text = compact(arguments) if isinstance(arguments, dict) else "{}"
    function = {"name": call.function.name, "arguments": text}
    extra = call.model_dump(include={"extra_content"}, exclude_none=True)
    return {"id": call_id, "type": "function", "function": function, **extra}
