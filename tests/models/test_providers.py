"""Every provider's real client, and the real Codex CLI, against a server that speaks its wire format."""

import asyncio
import io
import json
import os
from dataclasses import replace

import PIL.Image
import psutil
import pytest

from surefoot.errors import ModelError
from surefoot.models import Image, Tool, ToolResult, User, ask_json, dump_messages, load_messages
from tests.support.model_server import (
    TEXT_MODELS,
    answer,
    call,
    empty,
    hang,
    http_error,
    malformed,
    rate_limit,
    raw,
    refusal,
    say,
    truncated,
)
from tests.support.waiting import has_ended, until

pytestmark = pytest.mark.filterwarnings("error::pydantic_ai.exceptions.UnsupportedSettingWarning")
every_provider = pytest.mark.parametrize("provider", TEXT_MODELS)
HOSTED = [provider for provider in TEXT_MODELS if provider != "codex"]
"""Codex takes a process for each reply, so it is spared what does not depend on its client."""

KEYS = {
    "anthropic": "ANTHROPIC_API_KEY",
    "openai": "OPENAI_API_KEY",
    "openai-chat": "OPENAI_API_KEY",
    "google": "GEMINI_API_KEY",
    "ollama": "OLLAMA_API_KEY",
    "vercel": "AI_GATEWAY_API_KEY",
    "openrouter": "OPENROUTER_API_KEY",
    "compatible": "COMPATIBLE_API_KEY",
    "codex": "CODEX_API_KEY",
}
CLICK = Tool("click", "Click a control.", {"type": "object", "properties": {"target": {"type": "string"}}})
PRICE = {"type": "object", "properties": {"price": {"type": "number"}}, "required": ["price"]}


def screenshot():
    PIL.Image.new("RGB", (32, 32), "red").save(file := io.BytesIO(), "PNG")
    return Image.from_bytes(file.getvalue())


def through_a_checkpoint(messages):
    return load_messages(json.loads(json.dumps(dump_messages(messages))))


async def ask(models):
    return await models.planner.reply("Shop.", [User("Buy it")], tools=[CLICK])


async def failure(models):
    with pytest.raises(ModelError) as caught:
        await ask(models)
    return caught.value


@every_provider
async def test_a_conversation_with_tools_and_images_survives_a_checkpoint(server, connect, provider):
    os.environ.update({name: f"key-of-{name}" for name in KEYS.values()})
    server.play([say("Looking.") + call("click", target="Köp") + call("click", target="e2"), say("Bought.")])
    models = connect(provider)

    messages = [User("Buy it \ud83d", (screenshot(),))]
    first = await models.planner.reply("Shop.", messages, tools=[CLICK])
    assert first.text == "Looking."
    assert [(c.name, c.arguments) for c in first.calls] == [("click", {"target": "Köp"}), ("click", {"target": "e2"})]

    messages += [
        first,
        ToolResult(first.calls[0].id, "click", "Tack 注文", (screenshot(),)),
        ToolResult(first.calls[1].id, "click", "e2 is covered", is_error=True),
    ]
    assert through_a_checkpoint(messages) == messages
    second = await models.planner.reply("Shop.", through_a_checkpoint(messages), tools=[CLICK])
    assert (second.text, second.calls, second.model) == ("Bought.", (), TEXT_MODELS[provider])

    sent = server.requests[1]
    assert sent.key == f"key-of-{KEYS[provider]}"
    assert sent.model == TEXT_MODELS[provider].partition(":")[2]
    assert sent.system.startswith("Shop.")
    assert sent.tools == ["click"]  # For Codex, this also shows that none of its own were offered.
    assert [turn.calls for turn in sent.turns if turn.calls] == [["click", "click"]]
    assert "Tack 注文" in sent.last and "e2 is covered" in sent.last
    assert sent.images == 2
    assert (models.meter.total.calls, models.meter.total.tokens) == (2, 220)


@pytest.mark.parametrize("provider", HOSTED)
async def test_json_is_checked_and_repaired_once(server, connect, provider):
    server.play([answer({"price": "cheap"}), answer({"price": 4.5})])
    value, usage = await ask_json(connect(provider).reader, "Read.", "It costs 4.50", PRICE)
    assert (value, usage.calls) == ({"price": 4.5}, 2)
    assert "price" in json.dumps(server.requests[0].body)
    assert "'cheap' is not of type 'number'" in server.requests[1].last


@every_provider
async def test_lasting_faults_are_named_and_not_retried(server, connect, provider):
    os.environ[KEYS[provider]] = "sk-secret"
    models = connect(provider)
    for step, code in [
        (http_error(401, "Bad key sk-secret"), "model_auth"),
        (http_error(400), "model_rejected"),
        (refusal(), "model_refused"),
        (truncated("I will cl"), "model_truncated"),
    ]:
        server.play([step])
        error = await failure(models)
        assert (error.code, len(server.requests)) == (code, 1)
        assert "sk-secret" not in str(error)


@every_provider
async def test_a_rate_limit_is_outlasted_and_a_broken_server_gets_three_attempts(server, connect, provider):
    server.play([rate_limit(), http_error(503), raw("<html>Welcome to the hotel's Wi-Fi</html>"), empty()])
    assert (await failure(connect(provider))).code == "model_empty"
    assert len(server.requests) == 4


@pytest.mark.parametrize("provider", HOSTED)
async def test_json_of_another_shape_is_outlasted(server, connect, provider):
    server.play([raw("{}"), say("Bought.")])
    assert (await ask(connect(provider))).text == "Bought."


@every_provider
async def test_a_malformed_call_is_never_given_as_a_good_one(server, connect, provider):
    server.play([malformed("click"), say("Sorry.")])
    models = connect(provider)
    reply = await ask(models)
    if provider != "google":  # Gemini drops the call itself, which leaves an empty reply to retry.
        [broken] = reply.calls
        assert broken.malformed and broken.arguments == {}
        messages = [User("Buy it"), reply, ToolResult(broken.id, "click", "Not JSON", is_error=True)]
        reply = await models.planner.reply("Shop.", through_a_checkpoint(messages), tools=[CLICK])
    assert (reply.text, reply.calls) == ("Sorry.", ())


@every_provider
async def test_a_silent_server_times_out(server, connect, provider):
    server.play(lambda request: hang())
    models = connect(provider, timeout=0.1)
    assert (await failure(models)).code == "model_timeout"
    assert (models.meter.total.tokens, models.meter.total.cost) == (None, None)


async def test_a_429_for_lack_of_credit_is_not_waited_out(server, connect):
    server.play([raw('{"error": {"type": "insufficient_quota", "code": "insufficient_quota", "message": "Pay"}}', 429)])
    assert (await failure(connect("openai"))).code == "model_quota"


def google_error(status, name, kind, **detail):
    details = [{"@type": f"type.googleapis.com/google.rpc.{kind}", **detail}]
    return raw(json.dumps({"error": {"code": status, "status": name, "message": "No.", "details": details}}), status)


def codex_error(code, message="No."):
    event = {"type": "response.failed", "response": {"id": "r", "error": {"code": code, "message": message}}}
    return raw(f"data: {json.dumps(event)}\n\n")


async def test_googles_errors_are_told_apart_by_more_than_their_status(server, connect):
    def exhausted(period):
        quota = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
        return google_error(429, "RESOURCE_EXHAUSTED", "QuotaFailure", violations=[quota])

    models = connect("google")
    for step, code in [
        (google_error(400, "INVALID_ARGUMENT", "ErrorInfo", reason="API_KEY_INVALID"), "model_auth"),
        (exhausted("Day"), "model_quota"),
        (google_error(429, "RESOURCE_EXHAUSTED", "RetryInfo", retryDelay="900s"), "model_rate_limited"),
    ]:
        server.play([step])
        assert ((await failure(models)).code, len(server.requests)) == (code, 1)
    server.play([exhausted("Minute"), http_error(499), http_error(504), say("Bought.")])
    assert (await ask(models)).text == "Bought."


async def test_what_codex_cannot_outlast_is_not_tried_again(server, connect):
    models = connect("codex")
    for step, code in [
        (codex_error("context_length_exceeded"), "model_overflow"),
        (codex_error("usage_not_included"), "model_quota"),
        (raw('{"error": {"type": "usage_limit_reached"}}', 429), "model_quota"),
        (raw('{"error": {"code": "cyber_policy"}}', 400), "model_refused"),
        (codex_error("rate_limit_exceeded", "Over the quota. Please try again in 900.5s."), "model_rate_limited"),
    ]:
        server.play([step])
        assert ((await failure(models)).code, len(server.requests)) == (code, 1)


async def test_a_reply_to_a_prompt_that_ollama_may_have_cut_is_refused(server, connect):
    server.loaded = [{"name": "other:latest", "context_length": 1}, {"name": "small:latest", "context_length": 4096}]
    models = connect("ollama:small")
    server.play(["Bought."])
    assert (await ask(models)).text == "Bought."
    # It either fills the context with the end of the prompt, or drops messages and counts only the rest.
    for text, counted in [("1" * 5000, 4096), ("Buy the tea. " * 2000, 100)]:
        server.play([replace(say("Bought."), tokens=(counted, 10))])
        with pytest.raises(ModelError, match=r"cuts to 4096.*OLLAMA_CONTEXT_LENGTH=32768") as caught:
            await models.planner.reply("Shop.", [User(text)])
        assert (caught.value.code, len(server.requests)) == ("model_overflow", 1)
    assert models.meter.total.calls == 3


async def test_a_turn_in_which_codex_used_its_own_tools_is_thrown_away(server, connect):
    search = {"type": "web_search_call", "id": "ws", "status": "completed", "action": {"type": "search", "query": "x"}}
    said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Bought."}]}
    events = [{"type": "response.output_item.done", "item": item} for item in (search, said)]
    events.append({"type": "response.completed", "response": {"id": "r"}})
    server.play([raw("".join(f"data: {json.dumps(event)}\n\n" for event in events))])
    error = await failure(connect("codex"))
    assert error.code == "model_bad_output" and "web_search" in error.message


async def test_cancelling_codex_ends_its_processes(server, connect):
    server.play([hang()])
    before = set(psutil.Process().children(recursive=True))
    asking = asyncio.create_task(ask(connect("codex")))
    await server.hanging.wait()
    started = set(psutil.Process().children(recursive=True)) - before
    assert len(started) >= 2
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking
    await until(lambda: all(map(has_ended, started)))


@pytest.mark.parametrize("provider", ["anthropic", "openai", "google"])
async def test_signed_thinking_goes_back_to_its_own_model_only(server, connect, provider):
    signature = "c2lnbmVkIHRoaW5raW5n"
    server.play([replace(call("click", target="e1"), signature=signature), "Done.", "Done."])
    reply = await ask(connect(provider))
    messages = through_a_checkpoint([User("Buy it"), reply, ToolResult(reply.calls[0].id, "click", "ok")])
    for model in (provider, "compatible"):
        await connect(model).planner.reply("Shop.", messages, tools=[CLICK])
    assert [signature in json.dumps(request.body) for request in server.requests[1:]] == [True, False]
    assert server.requests[2].turns[1].calls == ["click"]


@pytest.mark.parametrize("provider", ["anthropic", "openrouter", "vercel"])
async def test_claude_is_asked_to_cache_conversations_but_not_one_off_questions(server, connect, provider):
    server.play(["Done.", answer({"price": 1})])
    models = connect(provider)
    await ask(models)
    await ask_json(models.reader, "Read.", "It costs 1", PRICE)
    sent = [json.dumps(request.body) for request in server.requests]
    assert ["cache_control" in body or '"caching"' in body for body in sent] == [True, False]


async def test_the_reader_thinks_only_when_given_a_budget(server, connect):
    server.play(lambda request: "Done.")
    for tokens in (0, 3000, 100_000):
        await connect("anthropic:claude-sonnet-5", reader_thinking=tokens).reader.reply("Read.", [User("Text")])
    off, some, much = (request.body for request in server.requests)
    assert off["thinking"] == {"type": "disabled"}
    assert [body["output_config"]["effort"] for body in (some, much)] == ["low", "high"]
