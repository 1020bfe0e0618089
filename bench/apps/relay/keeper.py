"""The process that keeps a round's MCP session alive between commands, and logs all that passes through it."""

import asyncio
import base64
import json
import signal
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any
from uuid import uuid4

from bench.apps.relay import log
from bench.apps.relay.products import PRODUCTS
from bench.apps.relay.round import Round
from bench.browser import write_wrapper
from bench.client import LONGEST_MESSAGE, Client, Failure, Reply, connect
from bench.packages import count_tokens

_PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp"}


class Keeper:
    def __init__(self, round: Round, client: Client) -> None:
        self._round, self._client = round, client

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """A connection brings one request, or none if it only asks whether we listen."""
        try:
            if line := await reader.readline():
                writer.write(json.dumps(asdict(await self._relay(**json.loads(line)))).encode())
                await writer.drain()
        finally:
            writer.close()

    async def _relay(self, tool: str | None, arguments: str) -> log.Call:
        started = time.perf_counter()
        reply = self._read(arguments) if tool is None else await self._call(tool, arguments)
        seconds = time.perf_counter() - started
        tokens, sent_tokens = await asyncio.to_thread(count_tokens, [reply.text, f"{tool or 'read'} {arguments}"])
        call = log.Call(
            tool=tool,
            arguments=arguments,
            reply=reply.text,
            is_error=reply.is_error,
            pictures=[str(self._keep(*picture)) for picture in reply.images],
            seconds=round(seconds, 3),
            tokens=tokens + log.PICTURE_TOKENS * len(reply.images),
            sent_tokens=sent_tokens,
        )
        log.append(self._round.folder, call)
        return call

    async def _call(self, tool: str, arguments: str) -> Reply:
        try:
            parsed = json.loads(arguments)
        except ValueError as error:
            return Reply(f"The arguments are not JSON: {error}", True)
        if not isinstance(parsed, dict):
            return Reply("The arguments must be a JSON object.", True)
        try:
            return await self._client.call(tool, parsed)
        except Failure as failure:  # Some servers refuse bad arguments as an error of the protocol.
            return Reply(str(failure), True)

    def _read(self, name: str) -> Reply:
        path = (self._round.workplace / name).resolve()
        if not (path.is_relative_to(self._round.workplace.resolve()) and path.is_file()):
            return Reply(f"{name} is not a file that the browser wrote.", True)
        if media_type := _PICTURES.get(path.suffix):
            return Reply("", False, ((base64.b64encode(path.read_bytes()).decode(), media_type),))
        return Reply(path.read_text(encoding="utf-8", errors="replace"), False)

    def _keep(self, picture: str, media_type: str) -> Path:
        path = self._round.folder / f"picture-{uuid4().hex[:8]}.{media_type.rpartition('/')[2]}"
        path.write_bytes(base64.b64decode(picture))
        return path


def _guide(instructions: str, tools: list[dict[str, Any]]) -> str:
    """What an MCP host would show its model."""
    shown = ({key: tool.get(key) for key in ("name", "description", "inputSchema")} for tool in tools)
    return "\n".join(
        [instructions, *(json.dumps(tool, ensure_ascii=False, separators=(",", ":")) for tool in shown)]
    ).strip()


async def keep(round: Round) -> None:
    """Runs until it is told to terminate."""
    product, over = PRODUCTS[round.product], asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, over.set)
    command, env = product.driver.command(write_wrapper(Path(round.browser), round.workplace), round.workplace)
    async with connect([*command, *round.options], {**env, **product.env(round.workplace)}, round.workplace) as client:
        round.guide.write_text(_guide(client.instructions, await client.list_tools()), encoding="utf-8")
        async with await asyncio.start_unix_server(Keeper(round, client).serve, round.socket, limit=LONGEST_MESSAGE):
            await over.wait()
        if product.farewell and client.process.returncode is None:
            await client.call(product.farewell, {})


if __name__ == "__main__":
    asyncio.run(keep(Round.load(sys.argv[1])))
