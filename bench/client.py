"""A bare MCP client over stdio. It has no SDK under it, so that the time measured is the server's."""

import asyncio
import itertools
import json
import os
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CALL_TIMEOUT = 120
LONGEST_MESSAGE = 256 * 2**20


class Failure(Exception):
    """A product did not do the work. It is reported in that product's cell, and the run goes on."""


@dataclass(frozen=True)
class Reply:
    text: str
    is_error: bool
    images: tuple[tuple[str, str], ...] = ()
    """Each as its base64 and its media type."""


class Client:
    """Requests may overlap. Their answers arrive only while `listen` runs."""

    def __init__(self, process: asyncio.subprocess.Process, log: Path) -> None:
        assert process.stdin and process.stdout
        self._writer, self._reader, self._log = process.stdin, process.stdout, log
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._ended = False
        self._ids = itertools.count(1)
        self.process = process
        self.instructions = ""

    async def listen(self) -> None:
        """Hand each answer to its request, and None to all that are left when the server ends."""
        try:
            while (line := await self._reader.readline()).endswith(b"\n"):  # A killed server may leave half a line.
                message = json.loads(line)
                waiting = None if "method" in message else self._waiting.get(message.get("id"))
                if waiting and not waiting.done():
                    waiting.set_result(message)
        finally:
            self._ended = True
            for waiting in self._waiting.values():
                if not waiting.done():
                    waiting.set_result(None)

    async def initialize(self) -> None:
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
        self.instructions = (await self._request("initialize", hello)).get("instructions", "")
        self._send(method="notifications/initialized")

    async def list_tools(self) -> list[dict[str, Any]]:
        page = await self._request("tools/list", {})
        tools: list[dict[str, Any]] = page["tools"]
        while cursor := page.get("nextCursor"):
            page = await self._request("tools/list", {"cursor": cursor})
            tools += page["tools"]
        return tools

    async def call(self, tool: str, arguments: Mapping[str, Any]) -> Reply:
        result = await self._request("tools/call", {"name": tool, "arguments": arguments})
        text = "\n".join(part["text"] for part in result["content"] if part["type"] == "text")
        images = tuple((part["data"], part["mimeType"]) for part in result["content"] if part["type"] == "image")
        return Reply(text, result.get("isError", False), images)

    async def _request(self, method: str, params: Mapping[str, Any]) -> Any:
        request_id = next(self._ids)
        answer = self._waiting[request_id] = asyncio.get_running_loop().create_future()
        self._send(id=request_id, method=method, params=params)
        try:
            async with asyncio.timeout(CALL_TIMEOUT):
                message = None if self._ended else await answer
        except TimeoutError:
            raise Failure(f"{method}: no answer in {CALL_TIMEOUT} s") from None
        finally:
            del self._waiting[request_id]
        if message is None:
            raise Failure(f"the server ended: {self._log.read_text(encoding='utf-8', errors='replace')[-300:].strip()}")
        if "error" in message:
            raise Failure(f"{method}: {message['error']['message']}")
        return message["result"]

    def _send(self, **message: Any) -> None:
        self._writer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


@asynccontextmanager
async def connect(command: Sequence[str], env: Mapping[str, str], folder: Path) -> AsyncIterator[Client]:
    """Start a server in `folder`, shake hands, and afterwards end it as a client would: by closing its input."""
    log = folder / "stderr.log"
    with log.open("wb") as stderr:
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=folder,
            env={**os.environ, **env},
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=stderr,
            limit=LONGEST_MESSAGE,
        )
    client = Client(process, log)
    listening = asyncio.create_task(client.listen())
    try:
        await client.initialize()
        yield client
    finally:
        assert process.stdin
        process.stdin.close()
        try:
            await asyncio.wait_for(process.wait(), 15)
        except TimeoutError:
            process.kill()
            await process.wait()
        listening.cancel()
        with suppress(asyncio.CancelledError):
            await listening
