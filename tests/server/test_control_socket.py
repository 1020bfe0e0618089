"""A control socket on a loopback port, as on Windows, where anyone may take the port of a server that was killed."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from surefoot.server import addresses, control_socket
from surefoot.server.control_socket import ControlSocket
from surefoot.server.message_stream import MessageStream
from surefoot.storage import write_atomic
from tests.support.command import surefoot


@pytest.fixture(autouse=True)
def windows(tmp_path, monkeypatch):
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path))
    monkeypatch.setattr(control_socket, "sys", SimpleNamespace(platform="win32"))


async def test_a_server_that_proves_itself_gets_the_command():
    async def echo(request, stream):
        await stream.send({"code": 0, "out": request["arguments"][-1]})

    control = ControlSocket("shell-default", [], {"command": echo})
    await control.open()
    try:
        assert isinstance(json.loads(addresses.path_of("shell-default").read_bytes())["place"], int)
        assert (await surefoot("fill", "Note", "private")).out.strip() == "private"
    finally:
        await control.close()


@pytest.mark.parametrize("stranger", ["silent", "another key", "an old proof"])
async def test_a_server_that_cannot_prove_itself_is_told_nothing(stranger, monkeypatch):
    monkeypatch.setattr(addresses, "_PROOF_SECONDS", 0.2)
    heard = asyncio.get_running_loop().create_future()

    async def listen(reader, writer):
        stream = MessageStream(reader, writer)
        first = await stream.receive()
        if stranger == "another key":
            await stream.send(addresses.proof("guess", first.get("challenge")))
        elif stranger == "an old proof":
            await stream.send(addresses.proof("ours", "an earlier challenge"))
        heard.set_result([list(first), await stream.receive()])
        await stream.close()

    async with await asyncio.start_server(listen, "127.0.0.1", 0) as server:
        address = {"place": server.sockets[0].getsockname()[1], "key": "ours"}
        write_atomic(addresses.path_of("shell-default"), json.dumps(address))
        assert await asyncio.to_thread(addresses.send_request, "shell-default", {"arguments": ["private"]}) is None
        assert await heard == [["challenge"], None]
