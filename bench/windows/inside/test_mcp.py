"""The server on stdio, started as `install` registers it, by the MCP SDK's client."""

import asyncio
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

CLAUDE = r"Claude\claude_desktop_config.json"


def test_a_client_starts_what_install_registered(surefoot, site, cdp, folder):
    surefoot("install", "cursor", "--cdp", cdp, "--output-dir", "out")
    entry = json.loads((folder / ".cursor" / "mcp.json").read_bytes())["mcpServers"]["surefoot"]

    async def use():
        async with Client(StdioServerParameters(**entry)) as client:
            await client.call_tool("browser_navigate", {"url": site.url})
            steps = [{"op": "fill", "target": "Note", "text": "你好 🙂"}, {"op": "click", "target": "Send"}]
            assert "谢谢" in (await client.call_tool("browser_act", {"steps": steps})).content[0].text
            assert (await client.call_tool("browser_screenshot", {})).content[-1].mime_type == "image/jpeg"
            program = {"code": "print(6 * 7)"}
            assert "42" in (await client.call_tool("browser_program", program)).content[0].text

    asyncio.run(use())
    assert site.notes == ["你好 🙂"]


@pytest.mark.parametrize("ending", ["input closed", "launcher killed"])
def test_the_server_writes_bare_newlines_and_ends_with_its_client(ending):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "check", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([Path(sys.executable).with_name("surefoot.exe"), "mcp"], bufsize=0, **pipes) as server:
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        server.stdin.write(json.dumps(request).encode() + b"\r\n")
        assert server.stdout.readline().endswith(b"}\n")
        (server.stdin.close if ending == "input closed" else server.kill)()
        assert (server.stdout.read(), server.stderr.read()) == (b"", b"")


@pytest.mark.parametrize(
    ("client", "file"),
    [
        ("claude-code", ".claude.json"),
        ("codex", r".codex\config.toml"),
        ("vscode", r"Roaming\Code\User\mcp.json"),
        ("claude-desktop", rf"Roaming\{CLAUDE}"),
    ],
)
def test_install_writes_where_the_client_reads(surefoot, folder, monkeypatch, client, file):
    monkeypatch.setenv("XDG_CONFIG_HOME", os.fspath(folder / "xdg"))
    surefoot("install", client, "--allow-file", "scans")
    (servers,) = (tomllib if client == "codex" else json).loads((folder / file).read_text("utf-8")).values()
    assert servers["surefoot"]["command"] == sys.executable
    assert servers["surefoot"]["args"][-1] == str(folder / "scans")
    assert "Removed" in surefoot("uninstall", client).out


def test_install_finds_the_packaged_claude_desktop(surefoot, folder):
    package = folder / r"Local\Packages\Claude_pzs8sxrjxfjjc"
    package.mkdir(parents=True)
    surefoot("install", "claude-desktop")
    assert "surefoot" in json.loads((package / "LocalCache" / "Roaming" / CLAUDE).read_bytes())["mcpServers"]
