import json

import pytest

from surefoot.settings import Settings
from surefoot.tools import catalogue
from surefoot.tools.schemas import input_schema
from tests.support.helpdesk import serve_helpdesk
from tests.support.tools_page import PAGE, SHAPES, TEXTS, arguments_of, tools_page
from tests.support.watching import served_agent

SCHEMAS = {tool.name: input_schema(tool.arguments) for tool in catalogue.TOOLS} | SHAPES


def test_the_tools_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == tools_page(), "Run: python -m tests.support.tools_page"


@pytest.mark.parametrize("name", SCHEMAS)
def test_every_argument_and_choice_has_a_text_for_the_reader(name):
    texts, arguments = (TEXTS | TEXTS["shapes"])[name]["arguments"], arguments_of(SCHEMAS[name])
    assert texts.keys() == arguments.keys(), "Mend tests/support/tools_page.toml"
    for argument, schema in arguments.items():
        assert texts[argument].endswith("."), argument
        assert [choice for choice in schema.get("enum", ()) if f"`{choice}`" not in texts[argument]] == []


@pytest.mark.parametrize("tool", catalogue.TOOLS, ids=lambda tool: tool.name)
def test_every_tool_has_an_example_and_accepts_it(tool):
    examples = [json.loads(example) for example in TEXTS[tool.name]["examples"]]
    assert examples
    for example in examples:
        assert example.keys() <= SCHEMAS[tool.name]["properties"].keys()  # The tool would take a synonym too.
        tool.arguments.parse(example)


async def test_the_examples_that_need_no_model_work_one_after_another(tmp_path):
    settings = {"page_script": True, "output_dir": tmp_path / "output"}
    async with serve_helpdesk(tmp_path) as desk, served_agent(**settings) as caller:
        before = len(await desk.tickets())
        for tool in catalogue.offered(Settings(**settings)):
            for example in TEXTS[tool.name]["examples"]:
                reply = await caller.call(tool.name.removeprefix("browser_"), **json.loads(desk.moved(example)))
                assert not reply.is_error
        assert [ticket["subject"] for ticket in (await desk.tickets())[before:]] == ["Cracked screen", "New keyboard"]
