import json
import socket
from itertools import chain, repeat
from types import SimpleNamespace

import anyio
import pytest

from mcp_npc_tasks.apps.evaluation.report import score
from mcp_npc_tasks.converse import endpoint as module
from mcp_npc_tasks.converse.endpoint import LARGEST_REPLY, EndpointSettings, retry_after
from mcp_npc_tasks.errors import UserError
from tests.evaluation.endpoints import Raw, Seen, call, endpoint, right, run_at, run_with, say

FOUR = "confides-grief confides-about-work enemy beneath-their-station"


@pytest.fixture
def waits(monkeypatch):
    """The pauses before retries, recorded and not taken."""
    asked = []

    async def sleep(seconds):
        asked.append(seconds)

    monkeypatch.setattr(module, "anyio", SimpleNamespace(sleep=sleep, fail_after=anyio.fail_after))
    return asked


def in_turn(*responses):
    """These responses, and then the last for ever. A function is asked for its response."""
    coming = chain(responses, repeat(responses[-1]))

    def answer(request):
        response = next(coming)
        return response(request) if callable(response) else response

    return answer


def outcomes(run):
    return [result.outcome for result in run.results]


async def test_an_endpoint_that_is_down_stops_the_run_with_nothing_scored(waits):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        run = await run_at(f"http://127.0.0.1:{deaf.getsockname()[1]}/v1", FOUR, retries=2)
    assert run.stopped.startswith("Cannot reach http://127.0.0.1:")
    assert run.stopped.endswith("that the model's server is running.")
    assert (outcomes(run), waits) == (["not_run"] * 4, [1, 2])


async def test_a_rate_limit_is_waited_out_as_asked(waits):
    notes, limited = [], Raw(429, "Slow down", {"Retry-After": "7"})
    run = await run_with(in_turn(limited, Raw(503), right), "enemy", notes=notes)
    assert (outcomes(run), waits, score(run.results).tokens) == (["passed"], [7, 2], 110)
    assert notes[0] == "The endpoint answered HTTP 429: Slow down. Retry 1 of 4 in 7 s."


async def test_a_lasting_rate_limit_keeps_what_was_played(waits):
    run = await run_with(in_turn(right, Raw(429)), FOUR)
    assert (outcomes(run), waits) == (["passed"] + ["not_run"] * 3, [1, 2, 4, 8])
    assert "rate-limited" in run.stopped


async def test_a_long_wait_is_not_taken_or_cut_short(waits):
    with endpoint(in_turn(Raw(429, "", {"Retry-After": "3600"}))) as served:
        run = await run_at(served.url, FOUR)
    assert "a wait of 3600 s" in run.stopped
    assert (len(served.requests), waits) == (1, [])


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("1.5", 1.5),
        ("-3", 0),
        ("Thu, 01 Jan 1970 00:02:10 GMT", 30),
        ("Thu, 01 Jan 1970 00:00:00 GMT", 0),
        ("soon", None),
        ("", None),
    ],
)
def test_retry_after_is_seconds_or_a_date(header, seconds):
    assert retry_after(header, now=100) == seconds


async def test_an_endpoint_that_hangs_is_given_up_after_three_conversations():
    run = await run_with(lambda request: None, FOUR, timeout=0.05)
    assert outcomes(run) == ["not_run"] * 4
    assert "3 conversations in a row" in run.stopped and "Raise --timeout" in run.stopped
    assert run.results[3].reason == "The run stopped first."


@pytest.mark.parametrize(
    ("response", "words", "fatal"),
    [
        (Raw(401, "Who?"), "Set NPC_TASKS_API_KEY", True),
        (Raw(404), "usually ends in /v1", True),
        (Raw(307, "", {"Location": "/elsewhere"}), "the address that it leads to", True),
        (Raw(400, json.dumps({"error": "上下文太长"})), "上下文太长", False),
        (Raw(500, "\x1b[2JBoom"), "HTTP 500: [2JBoom.", False),
        (Raw(200, "<html>Welcome</html>"), "not a chat completion: <html>Welcome", False),
        (Raw(200, '{"choices": []}'), "not a chat completion", False),
        (Raw(200, "[" * 5000), "not a chat completion", False),
        (Raw(200, " " * (LARGEST_REPLY + 1)), "over 1 MB", False),
        ({"tool_calls": "get_journal"}, "malformed tool call", False),
        ({"tool_calls": [{"function": {"arguments": "{}"}}]}, "function.name", False),
    ],
)
async def test_a_bad_response_is_explained_and_never_scored(response, words, fatal):
    run = await run_with(in_turn(response, right), "confides-grief enemy", retries=0)
    assert words in run.results[0].reason
    assert outcomes(run) == ["not_run", "not_run" if fatal else "passed"]


async def test_a_conversation_that_breaks_off_keeps_its_transcript_and_adds_to_no_score():
    run = await run_with(in_turn(right, right, right, Raw(400)), "ask-and-accept")
    assert [len(turn.calls) for turn in run.results[0].turns] == [2, 0]
    total = score(run.results)
    assert (total.not_run, total.turns, total.calls, total.tokens) == (1, 0, 0, None)


async def test_the_dialects_of_real_servers_are_understood():
    def dialect(request):
        if Seen(request).step:
            return {"content": [{"type": "text", "text": "Good day."}], "tool_calls": []}
        calls = [
            {"function": {"name": "read_skill", "arguments": {"name": "TASK_TYPES"}}},
            {"function": {"name": "get_journal", "arguments": ""}, "extra_content": {"sig": "x"}},
        ]
        return {"tool_calls": calls, "reasoning_content": "Hm."}

    with endpoint(dialect) as served:
        run = await run_at(f"{served.url}/chat/completions/?v=2", "enemy", temperature=0)
    assert (outcomes(run), score(run.results).refused_calls) == (["passed"], 0)
    last = served.requests[-1]
    assert (last["path"], last["temperature"]) == ("/v1/chat/completions?v=2", 0)
    assert last["authorization"] is None
    asked, *answers = last["messages"][-3:]
    assert asked["reasoning_content"] == "Hm."
    assert asked["tool_calls"][1]["extra_content"] == {"sig": "x"}
    ids = [answer["tool_call_id"] for answer in answers]
    assert ids == [each["id"] for each in asked["tool_calls"]] and len(set(ids)) == 2


@pytest.mark.parametrize("arguments", ["[1]", "null", '{"a": NaN}', '{"a": "\\ud800"}', "{" * 999])
async def test_arguments_that_are_no_object_are_reported_but_not_sent_back(arguments):
    with endpoint(in_turn(call("get_journal", arguments), say("Hm."))) as served:
        run = await run_at(served.url, "enemy")
    [recorded] = run.results[0].turns[0].calls
    assert (recorded.arguments, recorded.reply, outcomes(run)) == (arguments, None, ["failed"])
    asked, answer = served.requests[-1]["messages"][-2:]
    assert asked["tool_calls"][0]["function"]["arguments"] == "{}"
    assert "not a JSON object" in answer["content"]


@pytest.mark.parametrize(
    ("url", "key", "words"),
    [
        ("localhost:8080/v1", "", "an address such as"),
        ("http://127.0.0.1:port/v1", "", "an address such as"),
        ("http://127.0.0.1:99999/v1", "", "an address such as"),
        ("", "", "an address such as"),
        ("http://me:secret@127.0.0.1/v1", "", "no password"),
        ("http://127.0.0.1/v1", "Bearer secret", "Copy it again"),
    ],
)
def test_a_bad_target_is_refused_without_repeating_it(url, key, words):
    with pytest.raises(UserError, match=words) as refusal:
        EndpointSettings(url, "scripted", key)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"message": "Provider overloaded", "code": 502}},
        {"choices": []},
        {"choices": None},
        {"choices": [{"message": {"content": ""}, "finish_reason": "error"}]},
    ],
)
async def test_a_failure_under_http_200_is_retried(waits, body):
    run = await run_with(in_turn(Raw(200, json.dumps(body)), right), "enemy")
    assert (outcomes(run), waits) == (["passed"], [1])


@pytest.mark.parametrize("status", [200, 429])
async def test_a_spent_quota_stops_the_run_with_no_retry(waits, status):
    spent = Raw(status, json.dumps({"error": {"code": "insufficient_quota"}}))
    run = await run_with(in_turn(spent), FOUR)
    assert run.stopped.endswith("Check the account's credit.") and waits == []


async def test_max_tokens_is_renamed_for_a_model_that_asks_for_that():
    def newer(request):
        refusal = Raw(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        return refusal if "max_tokens" in request else right(request)

    with endpoint(newer) as served:
        run = await run_at(served.url, "confides-grief enemy", max_tokens=99, retries=0)
    assert outcomes(run) == ["passed"] * 2
    assert [each.get("max_completion_tokens") for each in served.requests] == [None, 99, 99]
