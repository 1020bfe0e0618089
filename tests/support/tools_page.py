"""Writes docs/tools.md from the catalogue. Run: python -m tests.support.tools_page"""

from pathlib import Path

from surefoot.settings import Settings
from surefoot.tools import catalogue
from surefoot.tools.schemas import input_schema

PAGE = Path(__file__).parents[2] / "docs" / "tools.md"

OPENING = """\
<!-- Made from the catalogue by `python -m tests.support.tools_page`. -->

# Tools

MCP clients, the [shell commands](command-line.md) and the agent all call these tools. A result is text, and sometimes a
JPEG. `isError` is set when a call is wrong, a step is not done or a check fails. Every tool takes `tab`, such as `t1`.
Calls on one tab run in order, and tabs run side by side. A relative path means a file under the output folder.

A `secret` argument is listed only with `--secrets`, and a `claim` check only when a model is configured.

Clients are given these instructions:
"""
NEEDS = {
    "`--page-script`": Settings(page_script=True),
    "a [model](models.md)": Settings(model="anthropic:any", decider_model="typesafe:any"),
}


def tools_page():
    lines = [
        OPENING,
        *(
            f"> {line}"
            for line in catalogue.instructions(catalogue.listed(Settings())).replace("\n", "\n\n").split("\n")
        ),
    ]
    lines += ["", "| Tool | Read-only | Listed |", "|---|---|---|"]
    lines += [
        f"| [`{tool.name}`](#{tool.name}) | {'yes' if tool.effect == 'read' else 'no'} | {listed(tool)} |"
        for tool in catalogue.TOOLS
    ]
    for tool in catalogue.TOOLS:
        lines += ["", f"## {tool.name}", "", tool.description, "", "| Argument | Takes | Meaning |", "|---|---|---|"]
        lines += rows(input_schema(tool.arguments))
    return "".join(f"{line.rstrip()}\n" for line in lines)


def listed(tool):
    if tool.offered(Settings()):
        return "always"
    return "with " + next(need for need, settings in NEEDS.items() if tool.offered(settings))


def rows(schema, prefix=""):
    for name, each in schema["properties"].items():
        if name == "tab":
            continue
        required = " (required)" if name in schema.get("required", ()) else ""
        meaning = each.get("description", "").replace("|", "\\|")
        yield f"| `{prefix}{name}`{required} | {takes(each)} | {meaning} |"
        if "properties" in (inner := each.get("items", each)):
            yield from rows(inner, f"{prefix}{name}{'[]' if 'items' in each else ''}.")


def takes(schema):
    if "items" in schema:
        return f"list of {takes(schema['items'])}"
    return ", ".join(f"`{choice}`" for choice in schema["enum"]) if "enum" in schema else schema["type"]


if __name__ == "__main__":
    PAGE.write_text(tools_page(), encoding="utf-8", newline="\n")
