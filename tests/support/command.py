"""Runs the `surefoot` command as a user or an MCP client does: as a process of its own."""

import asyncio
import json
import os
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass

from mcp import Client, StdioServerParameters

from tests.support.caller import OFFLINE

SUREFOOT = (sys.executable, "-m", "surefoot")
OFFLINE_FLAG = f"--browser-arg={OFFLINE}"
PIPE = asyncio.subprocess.PIPE


@dataclass
class Ran:
    code: int
    out: str
    err: str


async def start(*arguments, env=None, cwd=None, program=SUREFOOT, stderr=PIPE):
    environment = os.environ | {"COLUMNS": "200"} | (env or {})
    return await asyncio.create_subprocess_exec(
        *program, *map(str, arguments), env=environment, cwd=cwd, stdin=PIPE, stdout=PIPE, stderr=stderr, limit=2**24
    )


@asynccontextmanager
async def started(*arguments, **how):
    """A process that does not outlive the block."""
    process = await start(*arguments, **how)
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def surefoot(*arguments, stdin=b"", **how):
    async with started(*arguments, **how) as process:
        out, err = await process.communicate(stdin)
    ran = Ran(process.returncode, out.decode(), err.decode())
    print(f"--- {arguments}: {ran.code}\n{ran.out[:3000]}{ran.err}")  # Shown when a test fails.
    return ran


def stdio_client(*flags, mode="auto"):
    arguments = [*SUREFOOT[1:], "mcp", OFFLINE_FLAG, *map(str, flags)]
    return Client(StdioServerParameters(command=SUREFOOT[0], args=arguments, env=dict(os.environ)), mode=mode)


@asynccontextmanager
async def kept_open(context):
    """Hold a context open in a task of its own. A fixture's set-up and tear-down run in two, which anyio forbids."""
    entered, leave = asyncio.get_running_loop().create_future(), asyncio.Event()

    async def hold():
        async with context as value:
            entered.set_result(value)
            await leave.wait()

    holding = asyncio.create_task(hold())
    await asyncio.wait([entered, holding], return_when=asyncio.FIRST_COMPLETED)
    try:
        yield entered.result() if entered.done() else None
    finally:
        leave.set()
        await holding


def text_of(result):
    return "\n".join(part.text for part in result.content if part.type == "text")


class Wire:
    """A server's bare pipes, for tests that must see every byte or treat the process badly."""

    def __init__(self, process):
        self.process = process

    async def request(self, method, **params):
        message = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
        self.process.stdin.write(json.dumps(message, ensure_ascii=False).encode() + b"\n")
        line = await self.process.stdout.readline()
        assert line, (await self.process.stderr.read()).decode(errors="replace")
        return json.loads(line.decode())["result"]

    async def call(self, tool, **arguments):
        return (await self.request("tools/call", name=f"browser_{tool}", arguments=arguments))["content"][0]["text"]


@asynccontextmanager
async def wire(*flags, **how):
    server = Wire(await start("mcp", OFFLINE_FLAG, *flags, **how))
    try:
        client = {"name": "test", "version": "1"}
        await server.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        server.process.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
        yield server
    finally:
        server.process.stdin.close()
        await server.process.wait()
