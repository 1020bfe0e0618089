"""Writes docs/tools.md from the catalogue and tools_page.toml. Run: python -m tests.support.tools_page"""

import tomllib
from pathlib import Path

from surefoot.engine.values.steps import Check, Step
from surefoot.settings import Settings
from surefoot.tools import catalogue
from surefoot.tools.schemas import input_schema

PAGE = Path(__file__).parents[2] / "docs" / "tools.md"
TEXTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SHAPES = {"step": input_schema(Step), "check": input_schema(Check)}
"""Objects that are described once, however many arguments take them."""

OPENING = """\
<!-- Made from the catalogue and tests/support/tools_page.toml by `python -m tests.support.tools_page`. -->

# Tools

MCP clients, the [shell commands](command-line.md) and the agent all call these tools. A result is text, and sometimes a
JPEG. `isError` is set when a call is wrong, a step is not done or a check fails. A relative path means a file under the output folder.

Every tool also takes `tab`, a handle such as `t1`. Without it, a call goes to the tab that its refs belong to, or else to the
current one. Calls on one tab run in order, and tabs run side by side.

The examples follow one another, on the [practice help desk](../examples/helpdesk/README.md). To try one from a shell, write
`surefoot call TOOL 'JSON'`.
"""
INSTRUCTIONS = """\
## What a model is told

A model gets much shorter descriptions than these, to save tokens, and the following instructions.
"""
NEEDS = {
    "`--page-script`": Settings(page_script=True),
    "a [model](models.md)": Settings(model="anthropic:any", decider_model="typesafe:any"),
}


def tools_page():
    lines = [OPENING, "| Tool | Read-only | Listed |", "|---|---|---|"]
    lines += [
        f"| [`{tool.name}`](#{tool.name}) | {'yes' if tool.effect == 'read' else 'no'} | {listed(tool)} |"
        for tool in catalogue.TOOLS
    ]
    for tool in catalogue.TOOLS:
        lines += section(tool.name, input_schema(tool.arguments), TEXTS[tool.name])
    for name, schema in SHAPES.items():
        lines += section(f"A {name}", schema, TEXTS["shapes"][name])
    lines += ["", INSTRUCTIONS, "```text", catalogue.instructions(catalogue.listed(Settings())), "```"]
    return "".join(f"{line}\n" for line in lines)


def listed(tool):
    if tool.offered(Settings()):
        return "always"
    return "with " + next(need for need, settings in NEEDS.items() if tool.offered(settings))


def arguments_of(schema):
    return {name: each for name, each in schema["properties"].items() if name != "tab"}


def section(heading, schema, texts):
    yield from ["", f"## {heading}", "", texts["about"], "", "| Argument | Takes | Meaning |", "|---|---|---|"]
    for name, each in arguments_of(schema).items():
        required = " (required)" if name in schema.get("required", ()) else ""
        meaning = texts["arguments"][name].replace("|", "\\|")
        yield f"| `{name}`{required} | {takes(each)} | {meaning} |"
    for example in texts.get("examples", ()):
        yield from ["", "```json", example.strip(), "```"]


def takes(schema):
    if "items" in schema:
        return f"list of {takes(schema['items'])}"
    if "properties" in schema:
        (name,) = (name for name, shape in SHAPES.items() if shape["properties"] == schema["properties"])
        return f"[{name}](#a-{name})"
    if "enum" in schema:
        return "choice"
    return "JSON" if schema.get("description", "").startswith("JSON.") else schema["type"]


if __name__ == "__main__":
    PAGE.write_text(tools_page(), encoding="utf-8", newline="\n")
