"""A scripted model drives a real server through `bench tasks --model`, and the site has the last word."""

import json
import re
from pathlib import Path

import pytest

from bench import tasks
from bench.browser import write_wrapper
from bench.piloted import Piloting
from bench.piloted.errands import task_file
from surefoot.cdp.discovery import find_browser
from surefoot.errors import InputError
from tests.support.model_server import MODELS, ModelServer, call, malformed


def go_to_the_start(request):
    return call("browser_navigate", url=re.search(r"Start at (\S+)", request.text)[1])


async def run(script, folder, *only, **options):
    """The records of a run, and what the model was asked."""
    results = folder / "results.json"
    async with ModelServer(script) as server:
        piloting = Piloting(model=MODELS["compatible"], endpoint=server.url, results=results, **options)
        browser = write_wrapper(Path(find_browser(None)), folder)
        await tasks.main(only=["surefoot", *only], browser=browser, transcripts=folder, piloting=piloting)
    return json.loads(results.read_text())["records"], server.requests


async def test_a_model_that_only_says_it_is_done_fails(tmp_path):
    [record], requests = await run([malformed("browser_act"), "I bought them."], tmp_path, "checkout")
    assert record["fault"].startswith("did not write")
    assert "browser_act" in requests[0].tools
    assert "Surefoot drives a real browser" in requests[0].system
    assert "not a JSON object" in requests[1].last


async def test_a_task_files_answers_are_recorded_and_its_turns_are_bounded(tmp_path, site):
    url = site.page("<h1>Opening hours</h1>We open at nine.")
    lines = [{"web_name": "Shop", "id": f"Shop/{n}", "ques": "When does it open?", "web": url} for n in (0, 1)]
    (tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, lines)))
    first = [go_to_the_start, lambda request: re.search(r"open at (\w+)", request.last)[1]]
    second = [call("read_file", path=str(tmp_path / "tasks.jsonl"))] * 2

    (answered, endless), requests = await run(first + second, tmp_path, suite=str(tmp_path / "tasks.jsonl"), turns=2)
    assert [answered[key] for key in ("answer", "judged", "calls", "tokens")] == ["nine", False, 1, 220]
    assert "We open at nine." in (tmp_path / "Shop_0.surefoot.txt").read_text()
    assert endless["fault"] == "did not finish in 2 turns"
    assert "Only the browser's own files can be read." in requests[-1].last


@pytest.mark.parametrize("second", ['{"id": 1, "ques": "Again?", "web": "x"}', '{"id": 2}', "[", "3"])
def test_a_bad_line_of_a_task_file_is_named(tmp_path, second):
    (tmp_path / "tasks.jsonl").write_text(f'{{"id": 1, "ques": "Why?", "web": "x"}}\n\n{second}\n')
    with pytest.raises(InputError, match="Line 3"):
        task_file(tmp_path / "tasks.jsonl")
