"""The plainest agent loop. It knows no product: all that the model learns of one comes from that product's server."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.client import Client, Failure, Reply
from bench.drivers.base import Exchange
from surefoot.errors import ModelError
from surefoot.models import Image, Message, TextModel, Tool, ToolCall, ToolResult, Usage, User

_SYSTEM = """\
Do the user's task in the browser, with the tools. Nobody will answer questions. When you are done, reply without \
calling a tool. If the task asks something, end with a line "ANSWER: " and the bare value, with no unit or sentence."""

_READ_FILE = Tool(
    "read_file",
    "Read a text file that a tool's reply points to.",
    {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]},
)
"""Every MCP host has one, and some products answer with a link to a file. Using it is not counted as a call."""


@dataclass
class Flight:
    """Filled in as it goes, so that a failure keeps what was spent."""

    answer: str | None = None
    usage: Usage = field(default_factory=Usage)
    transcript: list[Exchange] = field(default_factory=list)


async def fly(
    flight: Flight,
    model: TextModel,
    client: Client,
    listed: Sequence[dict[str, Any]],
    folder: Path,
    task: str,
    turns: int,
) -> None:
    """Let the model work until it answers, or has had its turns."""
    tools = [*(Tool(each["name"], each.get("description", ""), each["inputSchema"]) for each in listed), _READ_FILE]
    system = f"{_SYSTEM}\n\n{client.instructions}".strip()
    messages: list[Message] = [User(task)]
    for _ in range(turns):
        try:
            said = await model.reply(system, messages, tools=tools)
        except ModelError as error:  # A product's replies may have outgrown the context, so it counts as its failure.
            raise Failure(f"the model failed: {error}") from error
        flight.usage += said.usage
        messages.append(said)
        if not said.calls:
            flight.answer = said.text
            return
        for call in said.calls:
            reply = await _answer(call, tools, client, folder)
            counted = None if call.name == _READ_FILE.name else call.name
            flight.transcript.append(Exchange(counted, call.arguments, reply.text))
            images = tuple(Image(*image) for image in reply.images)
            messages.append(ToolResult(call.id, call.name, reply.text, images, reply.is_error))


async def _answer(call: ToolCall, tools: Sequence[Tool], client: Client, folder: Path) -> Reply:
    if call.malformed:
        return Reply("The arguments were not a JSON object.", True)
    if all(tool.name != call.name for tool in tools):
        return Reply(f"There is no tool {call.name}.", True)
    if call.name == _READ_FILE.name:
        return _read_file(folder, str(call.arguments.get("path")))
    try:
        return await client.call(call.name, call.arguments)
    except Failure as failure:  # Some servers refuse bad arguments as an error of the protocol.
        if client.process.returncode is not None:
            raise
        return Reply(str(failure), True)


def _read_file(folder: Path, name: str) -> Reply:
    try:
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()):
            return Reply("Only the browser's own files can be read.", True)
        return Reply(path.read_text(encoding="utf-8", errors="replace"), False)
    except (OSError, ValueError) as error:
        return Reply(f"It cannot be read: {error}", True)
