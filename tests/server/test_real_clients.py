"""Clients that we did not write: the TypeScript SDK, the conformance suite and the Codex CLI."""

import asyncio
import json
import os
import shutil
from pathlib import Path

import aiohttp
import pytest
from aiohttp import web

from tests.support import model_wires
from tests.support.command import OFFLINE_FLAG, SUREFOOT, surefoot
from tests.support.loopback import serve_app
from tests.support.model_server import ModelServer, call, say

HERE = Path(__file__).parent
ORDER = "<button onclick=hit('ordered')>Order</button>"


def npm_program(name):
    found = shutil.which(name, path=HERE.parents[1] / "node_modules" / ".bin")
    assert found, f"{name} is missing. Run: npm install"
    return (found,)


@pytest.mark.parametrize(("sdk", "transport"), [(1, "stdio"), (2, "http")])
async def test_the_typescript_sdk(served, site, sdk, transport):
    server = (served.url, served.tokens["ada"]) if transport == "http" else (*SUREFOOT, "mcp", OFFLINE_FLAG)
    ran = await surefoot(HERE / "client.mjs", sdk, site.page(ORDER), *server, program=("node",))
    seen = json.loads(ran.out)
    assert site.hits == ["ordered"]
    assert "POST /hit 200" in seen["receipt"]
    assert "browser_act" in seen["tools"]
    assert "browser_act" in seen["instructions"]
    assert seen["picture"] == "image/jpeg"


async def test_the_conformance_suites_general_scenarios(served, tmp_path):
    """The suite cannot send a token, so a relay adds one. Host and Origin pass through as they came."""

    async def relay(request):
        headers = dict(request.headers) | {"Authorization": f"Bearer {served.tokens['bob']}"}
        async with http.request(request.method, served.url, headers=headers, data=await request.read()) as answer:
            kept = {name: answer.headers[name] for name in ("Content-Type", "Mcp-Session-Id") if name in answer.headers}
            response = web.StreamResponse(status=answer.status, headers=kept)
            await response.prepare(request)
            async for chunk in answer.content.iter_any():
                await response.write(chunk)
            return response

    async with aiohttp.ClientSession() as http, serve_app(relay) as origin:
        command = ("server", "--url", f"{origin}/mcp", "--scenario")
        runs = [
            surefoot(*command, scenario, program=npm_program("conformance"), cwd=tmp_path)
            for scenario in ("server-initialize", "ping", "tools-list", "dns-rebinding-protection")
        ]
        for ran in await asyncio.gather(*runs):
            assert ran.code == 0
            assert ", 0 failed" in ran.out


class CodexWithTools(model_wires.Responses):
    """Codex as an agent: an MCP server's tools stand in a namespace, which each call must name."""

    def write(self, step, request):
        body = super().write(step, request)
        for item in body["output"]:
            if item["type"] == "function_call":
                item["namespace"] = "mcp__surefoot"
        return [
            {"type": "response.created", "response": {"id": body["id"]}},
            *({"type": "response.output_item.done", "item": item} for item in body["output"]),
            {"type": "response.completed", "response": body},
        ]


async def test_codex_uses_the_server_as_surefoot_install_registers_it(site, tmp_path, monkeypatch):
    monkeypatch.setattr(model_wires, "Codex", CodexWithTools)
    script = [
        call("browser_navigate", url=site.page(ORDER)),
        call("browser_act", steps=[{"op": "click", "target": "Order"}]),
        say("Ordered."),
    ]
    async with ModelServer(script) as model:
        (tmp_path / "config.toml").write_text(
            'model = "scripted"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n'
            "features = {apps = false, plugins = false}\nanalytics = {enabled = false}\n"
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{model.url}/v1"\nwire_api = "responses"\n'
        )
        installed = await surefoot("install", "codex", OFFLINE_FLAG, env={"CODEX_HOME": str(tmp_path)})
        assert installed.code == 0
        approve = 'mcp_servers.surefoot.default_tools_approval_mode="approve"'
        browser = {name: value for name, value in os.environ.items() if name == "SUREFOOT_BROWSER"}
        codex = await asyncio.create_subprocess_exec(
            *npm_program("codex"),
            *("exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "-c", approve, "Order it."),
            env=model.environment(tmp_path) | browser,
            cwd=tmp_path,
            stdin=asyncio.subprocess.DEVNULL,
        )
        assert await codex.wait() == 0

    assert site.hits == ["ordered"]
    assert 'button "Order"' in model.requests[1].last
    assert "POST /hit 200" in model.requests[2].last
    (ours,) = (each for each in model.requests[0].body["tools"] if each.get("name") == "mcp__surefoot")
    act = next(tool for tool in ours["tools"] if tool["name"] == "browser_act")
    assert "css=" in json.dumps(act["parameters"])  # Codex silently drops the descriptions of a large schema.
