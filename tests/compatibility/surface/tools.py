"""The tools, as an MCP client sees them."""

import asyncio
from itertools import chain

from tests.support.command import stdio_client, text_of
from tests.support.model_server import ModelServer


async def facts(scratch):
    (secrets := scratch / "secrets.toml").write_text('[pin]\nvalue = "1234"\norigins = ["https://shop.example"]')
    async with ModelServer() as model:
        found = await asyncio.gather(
            _server("by default"),
            _server("with page scripts", "--page-script"),
            _server("with secrets and a model", "--secrets", secrets, *model.options("compatible")),
        )
    for each in chain(*found):
        yield each


async def _server(when, *flags):
    found = []
    async with stdio_client(*flags) as client:
        for tool in (await client.list_tools()).tools:
            found += [(tool.name, f"is listed {when}"), *_schema(tool.name, tool.input_schema)]
            if tool.annotations.read_only_hint:
                found.append((tool.name, "is read-only"))
            if await _refuses(client, tool, "nonsense") and not await _refuses(client, tool, "tab"):
                found.append((tool.name, "takes tab"))  # No schema lists it.
    return found


def _schema(subject, schema):
    yield subject, f"is of type {schema['type']}"
    yield from ((subject, f"can be {choice}") for choice in schema.get("enum", ()))
    yield from ((subject, f"requires {name}") for name in schema.get("required", ()))
    if "items" in schema:
        yield from _schema(f"{subject}[]", schema["items"])
    for name, each in schema.get("properties", {}).items():
        yield from _schema(f"{subject}.{name}", each)


async def _refuses(client, tool, argument):
    """An unknown argument is refused by its name, in quotes."""
    return repr(argument) in text_of(await client.call_tool(tool.name, {argument: "t9"}))
