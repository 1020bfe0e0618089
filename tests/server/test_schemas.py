"""Every tool that can be offered suits every client. One unsupported feature would cost a client all of them."""

import json
import re

import pytest
from mcp import Client

import surefoot
from surefoot.sdk.objects import engine_browser
from surefoot.server.mcp import build_server
from surefoot.server.served_workspace import ServedWorkspace
from tests.support.tokens import tokens_in

KEYWORDS = {"type", "description", "enum", "items", "properties", "required"}
TYPES = ("object", "array", "string", "number", "integer", "boolean")


def faults(schema, where=""):
    if not isinstance(schema, dict) or schema.get("type") not in TYPES:
        yield f"{where} has no single type"
        return
    yield from (f"{where} uses {keyword}" for keyword in schema.keys() - KEYWORDS)
    if schema["type"] == "array":
        yield from faults(schema.get("items"), f"{where}[]")
    if schema["type"] == "object":
        if not schema.get("properties") or set(schema.get("required", ())) - schema["properties"].keys():
            yield f"{where} lacks properties"
        for name, each in schema.get("properties", {}).items():
            yield from faults(each, f"{where}.{name}")
    if "enum" in schema and not (schema["enum"] and all(isinstance(choice, str) for choice in schema["enum"])):
        yield f"{where} has choices that are not text"


@pytest.mark.parametrize(
    "extra", [{}, {"page_script": True, "model": "anthropic:any", "decider_model": "typesafe:any"}]
)
async def test_schemas_are_portable(extra):
    async with (
        surefoot.launch(**extra) as browser,
        Client(build_server(ServedWorkspace("Test", engine_browser(browser)))) as client,
    ):
        tools = (await client.list_tools()).tools
    assert len(tools) >= 8
    for tool in tools:
        assert re.fullmatch(r"\w{1,63}", f"mcp__surefoot__{tool.name}")
        assert 0 < len(tool.description) <= 2048
        assert tool.input_schema["type"] == "object"
        assert list(faults(tool.input_schema, tool.name)) == []
        assert len(json.dumps(tool.input_schema)) < 5000  # Beyond this, Codex drops every description.
        assert tool.output_schema is None


@pytest.mark.parametrize(
    "schema",
    [
        {"anyOf": []},
        {"type": ["string", "null"]},
        {"type": "array"},
        {"type": "object"},
        {"type": "string", "$ref": "x"},
    ],
)
def test_the_lint_finds_what_clients_reject(schema):
    assert list(faults(schema))


@pytest.mark.parametrize(
    ("tools", "names", "most"), [([], 12, 3000), (["lean"], 2, 700), (["act", "browser_read"], 2, 1200)]
)
async def test_the_listed_tools_and_their_instructions_keep_to_their_tokens(tools, names, most):
    async with (
        surefoot.launch(tools=tools) as browser,
        Client(build_server(ServedWorkspace("Test", engine_browser(browser)))) as client,
    ):
        listed = (await client.list_tools()).tools
        told = [
            {"name": each.name, "description": each.description, "inputSchema": each.input_schema} for each in listed
        ]
        assert len(listed) == names
        assert tokens_in(json.dumps(told, separators=(",", ":"), ensure_ascii=False) + client.instructions) <= most
        if tools:
            assert "There is no tool" in (await client.call_tool("browser_tabs", {})).content[0].text
