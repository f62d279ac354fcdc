"""A client for OpenAI-compatible chat completions: the messages, and the endpoint."""

import json
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from itertools import count
from typing import Any

import anyio
import httpx2
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import from_json

from mcp_npc_tasks.engine.replies import Json, compact
from mcp_npc_tasks.errors import UserError
from mcp_npc_tasks.server.http import is_loopback

_MOST_CALLS = 32  # in one reply
KEY_VARIABLE = "NPC_TASKS_API_KEY"
LONGEST_WAIT = 120  # seconds before a retry
LARGEST_REPLY = 2**20  # bytes
_SHORTEST_SECRET = 8  # a shorter key is a placeholder such as "none", and may be ordinary speech
_PATH = "/chat/completions"
_CHECK_KEY = f"Set {KEY_VARIABLE} to a key that may use this model."
_CHECK_URL = "Check --model, and --base-url, which usually ends in /v1."
_FATAL_ADVICE = {
    401: _CHECK_KEY,
    402: "Check the account's credit.",
    403: _CHECK_KEY,
    404: _CHECK_URL,
    405: _CHECK_URL,
}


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
    text: str = ""


class Message(BaseModel):
    content: str | list[Part] | None = None
    tool_calls: list[ToolCall] | None = Field(default=None, max_length=_MOST_CALLS)
    # Some providers want a model's reasoning back with its tool results.
    reasoning_content: Any = None
    reasoning_details: Any = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content)
        return self.content or ""


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None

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


def _repeated(call: ToolCall, call_id: str) -> Json:
    arguments = call.function.read_arguments()
    # A server that parses the history would refuse broken arguments.
    text = compact(arguments) if isinstance(arguments, dict) else "{}"
    function = {"name": call.function.name, "arguments": text}
    extra = call.model_dump(include={"extra_content"}, exclude_none=True)
    return {"id": call_id, "type": "function", "function": function, **extra}


class EndpointError(Exception):
    """`fatal` when no other conversation could fare better."""

    def __init__(self, message: str, *, fatal: bool = False) -> None:
        super().__init__(message)
        self.fatal = fatal


class _PassingError(Exception):
    """Worth a retry, after `wait` seconds if the endpoint named a time."""

    def __init__(self, cause: str, advice: str, *, fatal: bool, wait: float | None = None) -> None:
        super().__init__(cause)
        self.advice, self.fatal, self.wait = advice, fatal, wait


@dataclass(frozen=True)
class Target:
    base_url: str = field(repr=False)
    model: str
    key: str = field(default="", repr=False)
    timeout: float = 120
    retries: int = 4
    max_tokens: int | None = None
    temperature: float | None = None

    def __post_init__(self) -> None:
        if not all("!" <= character <= "~" for character in self.key):
            raise UserError(f"{KEY_VARIABLE} has a space or a non-ASCII character. Copy it again.")
        try:
            url = self.url
        except httpx2.InvalidURL:
            url = httpx2.URL()
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise UserError("--base-url must be an address such as http://127.0.0.1:8080/v1.")
        if url.userinfo:
            raise UserError(f"--base-url must hold no password. Put the key in {KEY_VARIABLE}.")

    @property
    def url(self) -> httpx2.URL:
        base = httpx2.URL(self.base_url.strip())
        return base.copy_with(path=base.path.rstrip("/").removesuffix(_PATH) + _PATH)

    @property
    def shown_url(self) -> str:
        """The URL without its query, which may hold a secret."""
        return self.redact(str(self.url.copy_with(query=None, fragment=None)))

    def redact(self, text: str) -> str:
        if len(self.key) < _SHORTEST_SECRET:
            return text
        return text.replace(json.dumps(self.key)[1:-1], "[key]").replace(self.key, "[key]")


@dataclass(frozen=True)
class Endpoint:
    target: Target
    http: httpx2.AsyncClient
    notify: Callable[[str], None]

    async def complete(self, messages: list[Json], tools: list[Json]) -> Completion:
        target = self.target
        # Unless asked for, neither is sent: some models refuse them.
        sampling = {"max_tokens": target.max_tokens, "temperature": target.temperature}
        request: Json = {"model": target.model, "messages": messages, "tools": tools}
        request |= {name: value for name, value in sampling.items() if value is not None}
        tries = count(1)
        while True:
            try:
                return _completion(await self._post(request))
            except _PassingError as error:
                await self._wait_or_give_up(error, next(tries))

    async def _wait_or_give_up(self, error: _PassingError, tries: int) -> None:
        if tries > self.target.retries:
            message = f"{error} Gave up after try {tries}. {error.advice}"
            raise EndpointError(message, fatal=error.fatal) from None
        wait = min(2 ** (tries - 1), LONGEST_WAIT) if error.wait is None else error.wait
        if wait > LONGEST_WAIT:
            message = f"{error} It asks for a wait of {wait:.0f} s. Run again after that."
            raise EndpointError(message, fatal=True) from None
        self.notify(f"{error} Retry {tries} of {self.target.retries} in {wait:.0f} s.")
        await anyio.sleep(wait)

    async def _post(self, request: Json) -> str:
        target, body = self.target, bytearray()
        try:
            # One deadline for the whole exchange, which a trickle of bytes cannot put off.
            with anyio.fail_after(target.timeout):
                async with self.http.stream("POST", target.url, json=request) as response:
                    async for chunk in response.aiter_bytes():
                        body += chunk
                        if len(body) > LARGEST_REPLY:
                            raise EndpointError("The reply is over 1 MB. Set --max-tokens.")
        except TimeoutError:
            raise EndpointError(
                f"The endpoint gave no whole reply in {target.timeout:g} s. "
                "Raise --timeout, or set --max-tokens."
            ) from None
        except httpx2.RequestError as error:
            cause = _excerpt(target.redact(str(error) or type(error).__name__))
            raise _PassingError(
                f"Cannot reach {target.shown_url}: {cause}",
                "Check --base-url, and that the model's server is running.",
                fatal=True,
            ) from None
        text = body.decode("utf-8", "replace")
        with suppress(ValueError):  # so that no escape hides the key, or garbles an error
            text = json.dumps(from_json(text), ensure_ascii=False)
        text = target.redact(text)
        if not response.is_success:
            raise _http_error(response, text)
        return text


@asynccontextmanager
async def open_endpoint(target: Target, notify: Callable[[str], None]) -> AsyncIterator[Endpoint]:
    headers = {"Authorization": f"Bearer {target.key}"} if target.key else {}
    use_proxy = not is_loopback(target.url.host)
    async with httpx2.AsyncClient(headers=headers, timeout=None, trust_env=use_proxy) as http:
        yield Endpoint(target, http, notify)


def _http_error(response: httpx2.Response, text: str) -> Exception:
    status = response.status_code
    cause = f"The endpoint answered HTTP {status}: {_excerpt(text)}"
    wait = retry_after(response.headers.get("Retry-After", ""), time.time())
    if status == 429:
        advice = "It is rate-limited: run again later, or raise --retries."
        return _PassingError(cause, advice, fatal=True, wait=wait)
    if status == 408 or status >= 500:
        return _PassingError(cause, "See the log of the model's server.", fatal=False, wait=wait)
    if 300 <= status < 400:
        return EndpointError(f"{cause} Give --base-url the address that it leads to.", fatal=True)
    if status in _FATAL_ADVICE:
        return EndpointError(f"{cause} {_FATAL_ADVICE[status]}", fatal=True)
    return EndpointError(f"{cause} Check that the model takes tools, and its context's size.")


def retry_after(header: str, now: float) -> float | None:
    """The header is a number of seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(header))
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(header):
            return max(0.0, mktime_tz(date) - now)
    return None


def _completion(text: str) -> Completion:
    try:
        return Completion.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    if "tool_calls" in first["loc"]:
        raise EndpointError(
            f"The endpoint sent a malformed tool call ({place}: {first['msg']}). "
            "Check that its tool parser suits this model."
        )
    raise EndpointError(f"The reply is not a chat completion: {_excerpt(text)} {_CHECK_URL}")


def _excerpt(text: str) -> str:
    """One short line with no control character, fit for a terminal."""
    line = "".join(c for c in " ".join(text.split())[:300] if c.isprintable())
    return f"{line.rstrip('.') or '(empty)'}."
