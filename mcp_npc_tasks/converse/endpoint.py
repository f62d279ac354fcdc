"""A client for OpenAI-compatible chat completions, with its retries and its errors."""

import json
import os
import re
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from itertools import count
from typing import Any

import anyio
import httpx2
from pydantic import ValidationError
from pydantic_core import from_json

from mcp_npc_tasks.calls.composition import Json
from mcp_npc_tasks.converse.chat import Completion
from mcp_npc_tasks.converse.dialect import Dialect, was_truncated
from mcp_npc_tasks.errors import UserError

KEY_VARIABLE = "NPC_TASKS_API_KEY"
PARAMETERS_VARIABLE = "NPC_TASKS_MODEL_PARAMETERS"
LARGEST_REPLY = 2**20  # bytes
_SHORTEST_SECRET = 8  # a shorter key is a placeholder such as "none", and may be ordinary speech
_PATH = "/chat/completions"
_CHECK_KEY = f"Set {KEY_VARIABLE} to a key that may use this model."
_CHECK_URL = "Check --model, and --base-url, which usually ends in /v1."
_CHECK_CREDIT = "Check the account's credit."
_CHECK_LOG = "See the log of the model's server."
_LOOPBACK = ("all://localhost", "all://127.0.0.1", "all://[::1]")
_WAIT_IN_BODY = re.compile(r'(?:"retryDelay": "|(?:retry|try again) in )(\d+(?:\.\d+)?)(m?s)\b')
_FLAGGED = re.compile(r"flagged|moderation|content[_ ](?:policy|filter)|guardrail", re.IGNORECASE)
_OWN_PARAMETERS = ("model", "messages", "tools", "stream")
_FATAL_ADVICE = {
    401: _CHECK_KEY,
    402: _CHECK_CREDIT,
    403: _CHECK_KEY,
    404: _CHECK_URL,
    405: _CHECK_URL,
}


class EndpointError(Exception):
    """`fatal` when no other conversation could fare better. The advice is for `eval`'s user."""

    def __init__(self, cause: str, advice: str, *, fatal: bool = False) -> None:
        super().__init__(f"{cause} {advice}")
        self.cause, self.advice, self.fatal = cause, advice, fatal


class _PassingError(EndpointError):
    """Worth a retry, after `wait` seconds if the endpoint named a time."""

    def __init__(self, cause: str, advice: str, *, fatal: bool, wait: float | None = None) -> None:
        super().__init__(cause, advice, fatal=fatal)
        self.wait = wait


class _BadRequestError(EndpointError):
    """The endpoint would not take the request, and may have named the parameter."""

    def __init__(self, cause: str, body: str) -> None:
        super().__init__(cause, "Check that the model takes tools, and its context's size.")
        self.body = body


def key_from_environment() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def parameters_from_environment() -> Json:
    """What the user adds to every request."""
    parameters = None
    with suppress(ValueError):
        text = os.environ.get(PARAMETERS_VARIABLE, "").strip()
        parameters = from_json(text or "{}", allow_inf_nan=False)
    if not isinstance(parameters, dict) or parameters.keys() & _OWN_PARAMETERS:
        raise UserError(
            f'{PARAMETERS_VARIABLE} must be a JSON object, such as {{"reasoning_effort": "low"}}, '
            f"with none of these keys: {', '.join(_OWN_PARAMETERS)}."
        )
    return parameters


@dataclass(frozen=True)
class EndpointSettings:
    base_url: str = field(repr=False)
    model: str
    key: str = field(default="", repr=False)
    timeout: float = 120
    retries: int = 4
    max_tokens: int | None = None
    temperature: float | None = None
    longest_wait: float = 120  # seconds before a retry
    url_flag: str = "--base-url"
    parameters: Json = field(default_factory=parameters_from_environment, repr=False)

    def __post_init__(self) -> None:
        if not all("!" <= character <= "~" for character in self.key):
            raise UserError(f"{KEY_VARIABLE} has a space or a non-ASCII character. Copy it again.")
        try:
            url = self.url
        except httpx2.InvalidURL:
            url = httpx2.URL()
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise UserError(f"{self.url_flag} must be an address such as http://127.0.0.1:8080/v1.")
        if url.userinfo:
            raise UserError(
                f"{self.url_flag} must hold no password. Put the key in {KEY_VARIABLE}."
            )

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
    target: EndpointSettings
    http: httpx2.AsyncClient
    notify: Callable[[str], None]
    dialect: Dialect = field(default_factory=Dialect)

    async def complete(
        self, messages: list[Json], tools: Sequence[Json] = (), **hints: Any
    ) -> Completion:
        tries = count(1)
        while True:
            request = self._request(messages, tools, hints)
            try:
                completion = _completion(await self._post(request))
            except _PassingError as error:
                await self._wait_or_give_up(error, next(tries))
            except _BadRequestError as error:
                self.dialect.learn_from_refusal(error.body, request, hints)
                if self._request(messages, tools, hints) == request:
                    raise
            else:
                self.dialect.learn_from_reply(completion, hints)
                if not completion.was_cut_off or self._request(messages, tools, hints) == request:
                    return _whole(request, completion)

    def _request(self, messages: list[Json], tools: Sequence[Json], hints: Json) -> Json:
        target = self.target
        # Unless asked for, neither is sent: some models refuse them.
        sampling = {"max_tokens": target.max_tokens, "temperature": target.temperature}
        asked = target.parameters | {k: value for k, value in sampling.items() if value is not None}
        return {
            "model": target.model,
            "messages": messages,
            **({"tools": tools} if tools else {}),
            **self.dialect.parameters(hints, asked, bool(tools)),
        }

    async def _wait_or_give_up(self, error: _PassingError, tries: int) -> None:
        longest = self.target.longest_wait
        if tries > self.target.retries:
            cause = f"{error.cause} Gave up after try {tries}."
            raise EndpointError(cause, error.advice, fatal=error.fatal) from None
        wait = min(2 ** (tries - 1), longest) if error.wait is None else error.wait
        if wait > longest:
            cause = f"{error.cause} It asks for a wait of {wait:.0f} s."
            raise EndpointError(cause, "Run again after that.", fatal=True) from None
        self.notify(f"{error.cause} Retry {tries} of {self.target.retries} in {wait:.0f} s.")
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
                            raise EndpointError("The reply is over 1 MB.", "Set --max-tokens.")
        except TimeoutError:
            raise EndpointError(
                f"The endpoint gave no whole reply in {target.timeout:g} s.",
                "Raise --timeout, or set --max-tokens.",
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
async def open_endpoint(
    target: EndpointSettings, notify: Callable[[str], None]
) -> AsyncIterator[Endpoint]:
    headers = {"Authorization": f"Bearer {target.key}"} if target.key else {}
    direct = dict.fromkeys(_LOOPBACK)  # past any proxy that the environment names
    async with httpx2.AsyncClient(headers=headers, timeout=None, mounts=direct) as http:
        yield Endpoint(target, http, notify)


def _http_error(response: httpx2.Response, text: str) -> Exception:
    status = response.status_code
    cause = f"The endpoint answered HTTP {status}: {_excerpt(text)}"
    wait = retry_after(response.headers.get("Retry-After", ""), time.time())
    if wait is None and (named := _WAIT_IN_BODY.search(text)):
        wait = float(named[1]) / (1000 if named[2] == "ms" else 1)
    if "insufficient_quota" in text:
        return EndpointError(cause, _CHECK_CREDIT, fatal=True)
    if status in (400, 403) and _FLAGGED.search(text):
        return _declined(text)
    if status == 429:
        advice = "It is rate-limited: run again later, or raise --retries."
        return _PassingError(cause, advice, fatal=True, wait=wait)
    # Groq answers 400 when its model garbles a call, which another try may not.
    if status == 408 or status >= 500 or "tool_use_failed" in text:
        return _PassingError(cause, _CHECK_LOG, fatal=False, wait=wait)
    if 300 <= status < 400:
        return EndpointError(cause, "Give --base-url the address that it leads to.", fatal=True)
    if status == 400 and re.search("api[ _]key", text, re.IGNORECASE):  # Gemini and xAI
        status = 401
    if status in _FATAL_ADVICE:
        return EndpointError(cause, _FATAL_ADVICE[status], fatal=True)
    return _BadRequestError(cause, text)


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
        completion = Completion.model_validate_json(text)
    except ValidationError as error:
        raise _no_completion(text, error) from None
    if completion.error or completion.choices[0].finish_reason == "error":
        raise _failure_in(text)
    if completion.message.refusal or completion.choices[0].finish_reason == "content_filter":
        raise _declined(str(completion.message.refusal or "content_filter"))
    return completion


def _declined(reason: str) -> EndpointError:
    cause = f"The provider declined this conversation: {_excerpt(reason)}"
    return EndpointError(cause, "Other conversations may pass.")


def _whole(request: Json, completion: Completion) -> Completion:
    """The completion, unless it answers only a part of the prompt."""
    if completion.usage and was_truncated(request, completion):
        raise EndpointError(
            f"The endpoint read only {completion.usage.prompt_tokens} tokens of the prompt, so "
            "the model's context is too small. In Ollama, set OLLAMA_CONTEXT_LENGTH=16384.",
            "Or use guided mode, whose requests are short.",
        )
    return completion


def _no_completion(text: str, error: ValidationError) -> EndpointError:
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    if "tool_calls" in first["loc"]:
        return EndpointError(
            f"The endpoint sent a malformed tool call ({place}: {first['msg']}).",
            "Check that its tool parser suits this model.",
        )
    if first["loc"] in (("choices",), ("choices", 0, "message")):
        return _failure_in(text)
    return EndpointError(f"The reply is not a chat completion: {_excerpt(text)}", _CHECK_URL)


def _failure_in(text: str) -> EndpointError:
    """A gateway sends its provider's failure under HTTP 200, as an `error` or as no choices."""
    cause = f"The reply is not a chat completion: {_excerpt(text)}"
    if "insufficient_quota" in text:
        return EndpointError(cause, _CHECK_CREDIT, fatal=True)
    if "Unexpected endpoint" in text:  # LM Studio, at an address without /v1
        return EndpointError(f"{cause} The address usually ends in /v1.", _CHECK_URL, fatal=True)
    if _FLAGGED.search(text):
        return _declined(text)
    return _PassingError(cause, _CHECK_LOG, fatal=False)


def _excerpt(text: str) -> str:
    """One short line with no control character, fit for a terminal."""
    line = "".join(c for c in " ".join(text.split())[:300] if c.isprintable())
    return f"{line.rstrip('.') or '(empty)'}."
