"""The server as a process: how it ends, and the machines that it has to start on."""

import asyncio
import json
import os
import select
import signal
import sys
from pathlib import Path

import psutil
import pytest

from surefoot.server import addresses
from surefoot.server.control_socket import watchable
from surefoot.storage import write_atomic
from tests.support.command import PIPE, SUREFOOT, wire
from tests.support.waiting import has_ended, until

WRAPPER = (sys.executable, "-c", "import subprocess, sys; subprocess.call(sys.argv[1:])", *SUREFOOT)


@pytest.mark.parametrize("ending", ["input closed", "terminated", "killed", "wrapper killed"])
async def test_nothing_outlives_the_server(site, ending):
    async with wire(program=WRAPPER) as server:
        await server.call("navigate", url=site.page("Hello"))
        wrapper = psutil.Process(server.process.pid)
        (served,), family = wrapper.children(), wrapper.children(recursive=True)
        words = [word for process in served.children() for word in process.cmdline()]
        profile = Path(next(word for word in words if word.startswith("--user-data-dir=")).partition("=")[2])
        (address,) = addresses.folder().glob(f"mcp-{served.pid}-*.json")
        assert profile.is_dir()

        endings = {"input closed": server.process.stdin.close, "terminated": served.terminate, "killed": served.kill}
        endings.get(ending, wrapper.kill)()

        await until(lambda: all(map(has_ended, family)) and not profile.exists())
        assert ending == "killed" or not address.exists()
        assert await server.process.stderr.read() == b""


@pytest.mark.parametrize("ids", [range(30), ["a" * 2**20]], ids=["amid requests", "amid a reply"])
async def test_a_signal_ends_a_server_whose_output_is_not_read(ids):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [{"id": "hello", "method": "initialize", "params": hello}, {"method": "notifications/initialized"}]
    messages += [{"id": each, "method": "tools/list"} for each in ids]
    unread, output = os.pipe()
    server = await asyncio.create_subprocess_exec(*SUREFOOT, "mcp", stdin=PIPE, stdout=output, stderr=PIPE)
    try:
        server.stdin.writelines(json.dumps({"jsonrpc": "2.0", **each}).encode() + b"\n" for each in messages)
        await until(lambda: not select.select([], [output], [], 0)[1])  # The pipe is full.
        server.terminate()
        await until(lambda: server.returncode is not None)
        assert (server.returncode, await server.stderr.read()) == (128 + signal.SIGTERM, b"")
        assert not list(addresses.folder().glob(f"mcp-{server.pid}-*"))
    finally:
        server.stdin.close()
        os.close(unread)
        os.close(output)
        await server.wait()


async def test_the_address_of_a_killed_server_is_cleared_by_the_next():
    left = addresses.path_of("mcp-1-dead")
    write_atomic(left, json.dumps({"place": str(left.with_name("absent")), "key": ""}))
    async with watchable([]):
        await until(lambda: not left.exists())


@pytest.mark.parametrize("code_page", ["cp1252", "gbk"])
async def test_it_works_with_a_legacy_code_page_an_odd_folder_and_no_display(site, tmp_path, code_page):
    folder = tmp_path / "Åse's 文件 folder"
    folder.mkdir()
    env = {"PYTHONIOENCODING": code_page, "SUREFOOT_HOME": str(folder), "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    text = "你好 🙂 a\N{NO-BREAK SPACE}b"
    async with wire("--headed", "--debug-log", "debug.log", env=env, cwd=folder) as server:
        page = site.page("<label>Note <input id=note></label><button onclick=hit(note.value)>发送</button>")
        await server.call("navigate", url=page)
        steps = [{"op": "fill", "target": "Note", "text": text}, {"op": "click", "target": "发送"}]
        assert "你好 🙂" in await server.call("act", steps=steps)
        assert site.hits == [text]
        assert sys.platform != "linux" or "display" in await server.call("inspect", what="status")
        server.process.stdin.close()
        assert await server.process.stdout.read() == b""
    assert "Input.insertText" in (folder / "debug.log").read_text(encoding="utf-8")


async def test_a_browser_that_cannot_start_gives_its_own_reason(tmp_path):
    stub = tmp_path / ("browser.bat" if os.name == "nt" else "browser")
    stub.write_text("#!/bin/sh\necho the licence has lapsed >&2\nexit 1\n")
    stub.chmod(0o755)
    async with wire("--browser", stub) as server:
        assert "the licence has lapsed" in await server.call("navigate", url="about:blank")
        assert (await server.request("tools/list"))["tools"]
