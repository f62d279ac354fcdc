"""How OpenAI-compatible endpoints differ, learnt from their replies and not from their names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from mcp_npc_tasks.calls.composition import Json
from mcp_npc_tasks.converse.chat import Completion, compact
from mcp_npc_tasks.quests.words.debris import without_machinery

THINKING_TOKENS = 4096
_EFFORT = "reasoning_effort"
_CONTEXTS = (2048, 4096, 8192, 16384)  # the sizes that local servers start with


@dataclass
class Dialect:
    refused: set[str] = field(default_factory=set)  # hints that the endpoint does not take
    thinks: bool = False  # the model spends tokens before it answers
    needs_no_effort: bool = False  # it takes tools only with its thinking turned off
    needs_no_thinking: bool = False  # it thinks only in a streamed reply, and must be told not to

    def parameters(self, hints: Json, asked: Json, has_tools: bool) -> Json:
        """What to send. Our `hints` may be changed or dropped; what the user `asked` for is not."""
        hints = dict(hints)
        if self.thinks and "max_tokens" in hints:
            # Not every model can stop thinking, so it is given room as well.
            hints |= {_EFFORT: "none", "max_tokens": hints["max_tokens"] + THINKING_TOKENS}
        hints = {name: value for name, value in hints.items() if name not in self.refused}
        if self.needs_no_effort and has_tools:
            hints[_EFFORT] = "none"
        if self.needs_no_thinking:
            hints["enable_thinking"] = False
        if "max_tokens" in self.refused and "max_tokens" in asked:
            asked = {**asked, "max_completion_tokens": asked["max_tokens"], "max_tokens": None}
        return {name: value for name, value in (hints | asked).items() if value is not None}

    def learn_from_refusal(self, body: str, request: Json, hints: Json) -> None:
        named = {name for name in (*hints, _EFFORT) if name in request and name in body}
        # A complaint that the context is full names max_tokens too, so that name is not enough.
        named.discard("max_tokens")
        if "max_completion_tokens" in body and "max_tokens" in request:
            named.add("max_tokens")
        if "response_format" in request and re.search(r"json[_ ](?:schema|mode)", body, re.I):
            named.add("response_format")
        if "tools" in request and _EFFORT in body and _EFFORT not in request:
            self.needs_no_effort = True
        elif not named and _EFFORT in request:  # Gemini does not say what it will not take
            named = {_EFFORT}
        self.needs_no_thinking |= "enable_thinking" in body
        self.refused |= named

    def learn_from_reply(self, completion: Completion, hints: Json) -> None:
        """Notices a model whose thoughts used up the few tokens that we gave it."""
        message, usage = completion.message, completion.usage
        answer = without_machinery(message.text)
        details = usage and usage.completion_tokens_details
        has_thought = (
            not answer
            or "</think" in message.text
            or message.reasoning
            or message.reasoning_content
            or (details and details.reasoning_tokens)
            or ("response_format" in hints and "}" not in answer)
        )
        self.thinks |= bool("max_tokens" in hints and completion.was_cut_off and has_thought)


def was_truncated(request: Json, completion: Completion) -> bool:
    """Whether the endpoint read only a part of the prompt, as Ollama does without a word.

    It did if it counts fewer tokens than there were words, or just the size of a context for a
    prompt that looks longer.
    """
    counted = (completion.usage and completion.usage.prompt_tokens) or 0
    if counted < _CONTEXTS[0] // 2:  # no context is so small, so this is no count of the whole
        return False
    prompt = [request["messages"], request.get("tools", [])]
    words = sum(len(re.findall(r"[A-Za-z]+|[^\W\x00-\x7f]{2}", text)) for text in _texts(prompt))
    # Ollama cuts to its context, to one less, or to half of it and two.
    is_full = any(counted - size in (-1, 0, 2) for size in _CONTEXTS)
    return counted < words or (is_full and len(compact(prompt).encode()) > 3.5 * counted)


def _texts(value: object) -> Iterator[str]:
    """What a model reads of a prompt, whichever way its provider lays the rest out."""
    if isinstance(value, list):
        for each in value:
            yield from _texts(each)
    elif isinstance(value, dict):
        for key, each in value.items():
            is_read = key in ("content", "description") and isinstance(each, str)
            yield from [each] if is_read else _texts(each)
