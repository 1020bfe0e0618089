"""Names, keys, roles, fallback and the meter."""

import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from surefoot.errors import InputError, ModelError
from surefoot.models import Models, Reply, ToolResult, User, YesNo, configured, dump_messages, load_messages
from surefoot.models.providers import PROVIDERS
from surefoot.settings import Settings
from tests.support.model_server import MODELS, call, decide, http_error, pass_trial, rate_limit, raw, refusal, say

HELLO = [User("Hello")]
DONE = {"done": YesNo("Is it done?")}


async def test_each_role_has_its_own_model_or_the_main_one(server, connect):
    server.play(lambda request: decide() if request.questions else "Hi")
    for others in ({"reader_model": "ollama:small", "decider_model": "typesafe"}, {}):
        models = connect("compatible:main", **others)
        await models.planner.reply("", HELLO)
        await models.reader.reply("", HELLO)
        await models.decider.decide("state", DONE)
    assert [request.model for request in server.requests] == ["main", "small", "jev-latest", *["main"] * 3]


def test_every_provider_is_tested_and_documented():
    page = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8")
    assert MODELS.keys() == PROVIDERS.keys()
    assert [word for name, each in PROVIDERS.items() for word in (f"`{name}:", *each.keys) if word not in page] == []


def test_there_is_no_default_model_and_asking_loads_no_client():
    assert not configured(Settings())
    reader_only = Settings(reader_model="openai:x")
    assert [configured(reader_only, role) for role in (None, "reader", "planner")] == [True, True, False]
    program = (
        "import sys; from surefoot.models import Models, configured; from surefoot.settings import Settings;"
        "settings = Settings(model='openai:x'); configured(settings); Models.from_settings(settings);"
        "print({'pydantic_ai', 'openai', 'httpx2', 'jsonschema'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("settings", "code", "advice"),
    [
        ({}, "no_model", "--model"),
        ({"model": "gpt-6"}, "bad_model", "provider:model"),
        ({"model": "anthropic:x"}, "no_key", "ANTHROPIC_API_KEY"),
        ({"model": "ollama:x", "fallback_model": "google:x"}, "no_key", "GOOGLE_API_KEY"),
        ({"model": "compatible:x"}, "no_endpoint", "--endpoint"),
        ({"model": "compatible:x", "endpoint": "localhost:8000"}, "bad_endpoint", "http://"),
        ({"model": "typesafe:jev-latest"}, "bad_model", "text model"),
    ],
)
async def test_a_wrong_setting_says_what_to_do_before_any_request(server, settings, code, advice):
    async with Models.from_settings(Settings(**settings)) as models:
        with pytest.raises(InputError, match=advice) as caught:
            _ = models.planner
    assert caught.value.code == code


async def test_a_missing_extra_or_cli_is_named(connect, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    with pytest.raises(
        InputError, match=r'needs the models extra\. Run: .* -m pip install "openai\S+" "pydantic-ai-slim\S+"$'
    ):
        _ = connect("anthropic").planner
    os.environ["PATH"] = str(tmp_path)
    with pytest.raises(InputError, match="@openai/codex"):
        _ = connect("codex").planner


async def test_one_endpoint_serves_every_api_with_its_version_on(server):
    server.play(lambda request: decide())
    for model in ("anthropic:x", "google:x", "openai:x", "typesafe:x"):
        async with Models.from_settings(Settings(model=model, endpoint=f"{server.url}/v1/")) as models:
            await models.decider.decide("state", DONE)
    paths = ["/v1/messages", "/v1beta/models/x:generateContent", "/v1/responses", "/v1/systemone"]
    assert [request.path for request in server.requests] == paths


async def test_one_gateway_key_serves_the_reader_and_the_decider(server, connect):
    os.environ["AI_GATEWAY_API_KEY"] = "gateway-key"
    server.play(["Read", decide()])
    models = connect(reader_model="vercel", decider_model="vercel-decisions")
    await models.reader.reply("", HELLO)
    await models.decider.decide("state", DONE)
    assert [request.key for request in server.requests] == ["gateway-key"] * 2


async def test_a_key_is_never_sent_to_another_provider(server, connect):
    os.environ["OPENAI_API_KEY"] = "openai-key"
    server.play(lambda request: "Hi")
    for provider in ("compatible", "ollama", "openrouter", "codex"):
        await connect(provider).planner.reply("", HELLO)
    assert "openai-key" not in [request.key for request in server.requests]


@pytest.mark.parametrize(
    "content",
    [
        b"c2stZmlsZQ==\n",
        b"# Ours\r\nOTHER_KEY=1\r\nexport TYPESAFE_API_KEY='c2stZmlsZQ==' # March\r\n",
        'TYPESAFE_API_KEY = "c2stZmlsZQ=="'.encode("utf-16"),
    ],
)
async def test_a_key_file_comes_before_the_environment(server, connect, tmp_path, content):
    os.environ["TYPESAFE_API_KEY"] = "from-the-environment"
    (key_file := tmp_path / "keys").write_bytes(content)
    server.play([decide()])
    await connect("typesafe", key_file=key_file).decider.decide("state", DONE)
    assert server.requests[0].key == "c2stZmlsZQ=="


@pytest.mark.parametrize("content", ["", "sk-secret", "TYPESAFE_API_KEY: sk-secret", "TYPESAFE_API_KEY=“sk-secret”"])
async def test_a_doubtful_key_file_is_refused_without_being_quoted(connect, tmp_path, content):
    (key_file := tmp_path / "keys").write_text(content, encoding="utf-8")
    with pytest.raises(InputError) as caught:
        _ = connect("anthropic", decider_model="typesafe", key_file=key_file).decider
    assert "sk-secret" not in str(caught.value)


@pytest.mark.parametrize("provider", ["compatible", "typesafe"])
async def test_rate_limits_are_waited_out_for_as_long_as_asked(server, connect, provider):
    server.play([rate_limit(), rate_limit(), rate_limit(), rate_limit(0.2), decide(done=1), pass_trial()])
    decider = connect(provider, fallback_model="ollama").decider
    started = time.monotonic()
    decision = await decider.decide("state", DONE)
    assert time.monotonic() - started >= 0.19
    assert decision.model.startswith(provider)


@pytest.mark.parametrize("faults", [[http_error(503)] * 3, [rate_limit(3600)], [http_error(402)]])
async def test_the_fallback_takes_over_mid_conversation_and_stays_for_every_role(server, connect, faults):
    server.play({"first": [call("click"), *faults], "second": ["One", "Two", decide()]})
    models = connect("anthropic:first", fallback_model="openai:second")
    reply = await models.planner.reply("", HELLO)
    messages = [*HELLO, reply, ToolResult(reply.calls[0].id, "click", "Clicked")]

    assert (await models.planner.reply("", messages)).model == models.planner.name == "openai:second"
    assert server.requests[-1].last == "Clicked"
    await models.reader.reply("", HELLO)
    await models.decider.decide("state", DONE)
    assert [request.model for request in server.requests] == ["first"] * (1 + len(faults)) + ["second"] * 3


@pytest.mark.parametrize("step", [http_error(401), http_error(404), refusal()])
async def test_the_fallback_does_not_hide_a_mistake_or_a_refusal(server, connect, step):
    server.play([step])
    with pytest.raises(ModelError):
        await connect("compatible", fallback_model="ollama").planner.reply("", HELLO)


async def test_a_failing_fallback_is_reported_under_its_own_name(server, connect):
    server.play([http_error(500)] * 6)
    with pytest.raises(ModelError, match="ollama:second is unavailable"):
        await connect("compatible", fallback_model="ollama:second").planner.reply("", HELLO)


async def test_a_redirect_is_not_followed(server, connect):
    redirect = replace(http_error(307), headers={"Location": f"{server.url}/v1/responses"})
    server.play(lambda request: redirect)
    with pytest.raises(ModelError):
        await connect("anthropic").planner.reply("", HELLO)
    assert {request.path for request in server.requests} == {"/v1/messages"}


async def test_the_meter_keeps_unknown_unknown(server, connect):
    server.play([replace(decide(), tokens=(1_000_000, 0)), "Hi", replace(say("Hi"), tokens=None)])
    models = connect("compatible", decider_model="typesafe:jev-1.14.0")
    await models.decider.decide("state", DONE)
    assert str(models.meter.total) == "1 model call, 1,000,000 tokens, $0.0420"
    await models.planner.reply("", HELLO)
    assert (models.meter.total.tokens, models.meter.total.cost) == (1_000_110, None)
    await models.planner.reply("", HELLO)
    assert models.meter.total.tokens is None
    assert str(models.meter.total) == "3 model calls, at least 1,000,110 tokens, at least $0.0420"


async def test_list_prices_reported_costs_and_refused_calls_are_counted(server, connect):
    usage = '"usage": {"input_tokens": 9, "cost": 0.5}'
    server.play([refusal(), raw('{"answers": {"done": {"type": "noul", "noul": 1}}, ' + usage + "}")])
    models = connect("anthropic", decider_model="openrouter-decisions")
    with pytest.raises(ModelError):
        await models.planner.reply("", HELLO)
    await models.decider.decide("state", DONE)
    refused, decided = models.meter.by_model.values()
    assert refused.tokens == 110 and refused.cost > 0
    assert decided.cost == 0.5


@pytest.mark.parametrize("change", [{"version": 2}, {"messages": [{"role": "tool", "text": "no call id"}]}])
def test_saved_messages_from_elsewhere_are_refused(change):
    with pytest.raises(InputError, match="Start a new run"):
        load_messages(dump_messages([*HELLO, Reply("Hi")]) | change)
