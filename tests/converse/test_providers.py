"""Endpoints that behave as real providers are documented or reported to."""

import json

import pytest

from mcp_npc_tasks.converse.endpoint import PARAMETERS_VARIABLE, EndpointSettings
from mcp_npc_tasks.errors import UserError
from tests.converse.test_choices import events, press
from tests.converse.test_models import confirming, in_turn, says, small_model, smith
from tests.evaluation import test_endpoint
from tests.evaluation.endpoints import Raw, completion, right, run_with, say

waits = test_endpoint.waits


def error(status, message, **more):
    return Raw(status, json.dumps({"error": {"message": message, **more}}))


def thinker(thoughts, can_stop=False, refusal=None):
    """Thinks for 500 tokens before it answers, unless it can stop and is told to."""
    model = small_model(intent="ask_for_work")

    def answer(request):
        is_told = request.get("reasoning_effort") == "none"
        if is_told and refusal:
            return refusal
        if request.get("max_tokens", 10**6) < 500 and not (is_told and can_stop):
            return completion(thoughts, finish_reason="length")
        return model(request)

    return answer


@pytest.mark.parametrize(
    "model",
    [
        thinker({"content": "", "reasoning": "Hm"}, can_stop=True),
        thinker({"content": "", "reasoning_content": "Hm"}),
        thinker({"content": "<think>The player"}),
        thinker({"content": None}, refusal=error(400, "Request contains an invalid argument.")),
        thinker({"content": '{"int'}, refusal=error(400, "reasoning_effort must be low or high")),
    ],
    ids=["ollama", "deepseek", "tags", "gemini", "partial"],
)
async def test_a_thinking_model_works_by_default(sqlite_db, model):
    async with smith(sqlite_db, model) as (game, requests):
        reply = await says(game, "Any work?")
        assert (events(reply), reply["voice"]) == (["draft_created"], "model")
    assert sum(request["max_tokens"] < 500 for request in requests) == 1


@pytest.mark.parametrize("answer", ["", "I think that they want a job.", '{"intent": "dance"}'])
async def test_a_reply_with_no_label_is_a_failure_that_is_logged(sqlite_db, caplog, answer):
    async with smith(sqlite_db, in_turn(say(answer))) as (game, requests):
        assert (await says(game, "Any work?"))["voice"] == "stock"
    assert "no usable label" in caplog.text and len(requests) == 1


@pytest.mark.parametrize("label", ["ask_for_work", "```json\n{'Intent': 'ASK_FOR_WORK'}\n```"])
async def test_a_label_is_read_from_an_endpoint_that_takes_no_schema(sqlite_db, label):
    def answer(request):
        refusal = error(400, "This response_format type is unavailable now")
        return refusal if "response_format" in request else say(label)

    async with smith(sqlite_db, answer) as (game, _):
        assert events(await says(game, "Any work?")) == ["draft_created"]


def signing(model):
    """Refuses any tool call in the history that it has not signed."""

    def answer(request):
        if any(m.get("tool_calls") and "reasoning_content" not in m for m in request["messages"]):
            return error(400, "The reasoning_content must be passed back to the API.")
        if request.get("reasoning_effort") != "none":
            return error(400, "To use function tools, set reasoning_effort to 'none'.")
        return model(request) | {"reasoning_content": "Hm."}

    return answer


async def test_no_call_is_forged_and_a_parameter_that_tools_need_is_added(sqlite_db):
    model = signing(in_turn(confirming, say("Good luck.")))
    async with smith(sqlite_db, model, model_mode="tools") as (game, requests):
        await press(game, "ask_for_work")
        reply = await says(game, "Yes.")
    assert (events(reply), reply["voice"], len(requests)) == (["task_confirmed"], "model", 3)
    assert (await run_with(signing(right), "plain-yes")).results[0].outcome == "passed"


async def test_the_user_can_add_and_remove_parameters(sqlite_db, monkeypatch):
    monkeypatch.setenv(
        PARAMETERS_VARIABLE, '{"thinking": {"type": "disabled"}, "temperature": null}'
    )
    async with smith(sqlite_db, small_model(intent="chat")) as (game, requests):
        await says(game, "Hello")
    assert requests[0]["thinking"] == {"type": "disabled"} and "temperature" not in requests[0]
    for wrong in ("thinking=off", "[]", '{"stream": true}'):
        monkeypatch.setenv(PARAMETERS_VARIABLE, wrong)
        with pytest.raises(UserError, match="must be a JSON object"):
            EndpointSettings("http://127.0.0.1/v1", "m")


@pytest.mark.parametrize(("counted", "voice"), [(2050, "stock"), (4096, "stock"), (4700, "model")])
async def test_a_prompt_that_was_cut_short_is_not_answered(sqlite_db, caplog, counted, voice):
    reply = completion(say("Good day."), {"prompt_tokens": counted, "completion_tokens": 3})
    async with smith(sqlite_db, in_turn(reply), model_mode="tools") as (game, _):
        assert (await says(game, "Hello"))["voice"] == voice
    assert ("OLLAMA_CONTEXT_LENGTH" in caplog.text) == (voice == "stock")


@pytest.mark.parametrize(
    ("limited", "seconds"),
    [
        (error(429, "Quota exceeded.", details=[{"retryDelay": "37s"}]), 37),
        (error(429, "Rate limit reached. Please try again in 250ms."), 0.25),
    ],
)
async def test_a_wait_that_is_named_in_the_body_is_taken(waits, limited, seconds):
    run = await run_with(test_endpoint.in_turn(limited, right), "enemy")
    assert (run.results[0].outcome, waits) == ("passed", [seconds])


@pytest.mark.parametrize(
    ("response", "words", "goes_on"),
    [
        (Raw(200, '{"error": "Unexpected endpoint or method."}'), "ends in /v1", False),
        (error(403, "No.", metadata={"flagged_input": "Die!"}), "declined this", True),
        ({"content": None, "refusal": "I cannot help."}, "I cannot help", True),
        (completion(say("Well"), finish_reason="content_filter"), "declined this", True),
        (Raw(200, '{"choices": [{"finish_reason": "content_filter"}]}'), "declined this", True),
        (Raw(400, '[{"error": {"message": "API key not valid."}}]'), "to a key that", False),
    ],
)
async def test_a_failure_is_named_for_what_it_is(waits, response, words, goes_on):
    run = await run_with(test_endpoint.in_turn(response, right), "confides-grief enemy")
    assert words in run.results[0].reason and waits == []
    assert run.results[1].outcome == ("passed" if goes_on else "not_run")


@pytest.mark.parametrize(
    ("name", "value", "refusal"),
    [
        ("enable_thinking", False, error(400, "parameter.enable_thinking must be set to false")),
        ("temperature", None, error(400, "invalid temperature: only 1 is allowed for this model")),
        ("response_format", None, error(422, {"detail": [{"loc": ["body", "response_format"]}]})),
    ],
    ids=["dashscope", "kimi", "mistral"],
)
async def test_a_parameter_is_put_as_the_provider_asks(sqlite_db, name, value, refusal):
    def answer(request):
        return say("ask_for_work") if request.get(name) is value else refusal

    async with smith(sqlite_db, answer) as (game, _):
        assert events(await says(game, "Any work?")) == ["draft_created"]


@pytest.mark.parametrize(
    "content",
    [
        [{"type": "thinking", "thinking": [{"text": "chat"}]}, {"text": "ask_for_work"}],
        "Is it chat?</think>ask_for_work",
        "<thought>Is it chat?</thought>ask_for_work",
    ],
)
async def test_thoughts_are_no_part_of_the_answer(sqlite_db, content):
    async with smith(sqlite_db, lambda _: {"content": content}) as (game, _):
        assert events(await says(game, "Any work?")) == ["draft_created"]


@pytest.mark.parametrize(
    "failure",
    [
        completion(say("Wel"), finish_reason="error"),
        error(400, "Failed to call a function.", code="tool_use_failed"),
        Raw(200, '{"choices": null, "base_resp": {"status_msg": "timeout"}}'),
    ],
    ids=["openrouter", "groq", "minimax"],
)
async def test_a_failure_of_one_generation_is_tried_again(waits, failure):
    run = await run_with(test_endpoint.in_turn(failure, right), "enemy")
    assert (run.results[0].outcome, waits) == ("passed", [1])


@pytest.mark.parametrize("reason", ["model_length", "insufficient_system_resource"])
async def test_a_reply_is_cut_off_under_any_providers_word_for_it(sqlite_db, reason):
    reply = completion(say("Good day. I heard it fr"), finish_reason=reason)
    async with smith(sqlite_db, in_turn(reply), model_mode="tools") as (game, _):
        said = json.dumps(await says(game, "Hello"))
    assert "Good day." in said and "heard" not in said
