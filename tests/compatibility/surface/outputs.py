"""Exit codes and the keys of `--json`, from running the commands."""

import asyncio
import json
import multiprocessing
import shlex
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from surefoot.recipes import Recipe
from tests.compatibility.surface import in_process
from tests.support.command import OFFLINE_FLAG
from tests.support.model_server import ModelServer, answer, call
from tests.support.order_site import Shop
from tests.support.planner import ORDER, succeed
from tests.support.site import serve_site

SHELL = {
    "observe": "observe",
    "observe, of an unknown tab": "observe --tab t9",
    "find": "find Email",
    "read, of links": "read --format links",
    "read, of fields": """read --fields '{"name": "css=h1"}'""",
    "screenshot": "screenshot",
    "tabs": "tabs",
    "verify, holding": "verify text Sencha",
    "verify, failing": "verify text Coffee --timeout 0",
    "click, refused": "click e999",
    "open, denied": "open chrome://settings",
    "act": """act 'fill Email ada@example.com' 'click "Place order"' --expect Thank""",
    "save": "save order.json",
}
INTERRUPTS = "<input autofocus onkeydown=alert()>"
VALUED_KEYS = {"version", "ok", "error", "status", "code", "found"}
"""Programs branch on these, so their values are listed too."""


async def facts(scratch):
    for runs in await asyncio.gather(_in_one_process(scratch, _shell, _replay), _in_one_process(scratch, _agent)):
        for subject, (code, out) in runs:
            yield subject, f"exits with {code}"
            printed = json.loads(out) if out.startswith("{") else {}
            for key in printed.keys() & VALUED_KEYS:
                yield subject, f".{key} is {json.dumps(printed[key])}"
            for path in _keys("", printed):
                yield subject, f"has {path}"


def _keys(path, value):
    if isinstance(value, dict):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from _keys(f"{path}.{key}", each)
    elif isinstance(value, list):
        for each in value:
            yield from _keys(f"{path}[]", each)


async def _in_one_process(scratch, *scenes):
    """Most of a command's time goes on imports, so these share a process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:

        def command(*arguments, **how):
            return asyncio.wrap_future(worker.submit(in_process.run, *arguments, "--json", cwd=scratch, **how))

        async with serve_site() as site:
            return [each for scene in scenes async for each in scene(command, site, scratch)]


async def _shell(command, site, _):
    try:
        yield "open", await command("open", Shop(site).url, OFFLINE_FLAG)
        for subject, line in SHELL.items():
            yield subject, await command(*shlex.split(line))
        await command("open", site.page(INTERRUPTS))
        yield "type, interrupted", await command("type", "ada")
    finally:
        closed = await command("close")
    yield "close", closed
    yield "observe, with no session", await command("observe")
    yield "an unknown flag", await command("observe", "--no-such-flag")


async def _replay(command, site, scratch):
    opening = {"op": "navigate", "url": Shop(site).url}
    title = {"op": "read", "output": "title", "target": "css=h1"}
    recipes = {
        "good/heals": [{"op": "click", "target": {"role": "button", "name": "Place your order"}}, title],
        "bad/differs": [title | {"recorded": "Coffee shop"}],
        "bad/stops": [{"op": "click", "target": {"role": "button", "name": "Cancel order"}}],
    }
    for name, steps in recipes.items():
        Recipe.parse({"version": 1, "steps": [opening, *steps]}).save(scratch / f"{name}.json")
    (scratch / "wrong.json").write_text("{}")
    replay = partial(command, "replay", "--target-timeout=0.5", OFFLINE_FLAG)
    yield "replay, passing", await replay("good", "--heal")
    yield "replay, failing", await replay("bad", "--compare")
    yield "replay, of a wrong file", await replay("wrong.json")


async def _agent(command, site, _):
    found = answer({"found": True, "answer": "$12.50", "quotes": [{"path": "", "quote": "Sencha costs $12.50"}]})
    async with ModelServer([call("publish", data=["Sencha"]), ORDER, succeed(), found]) as server:
        run = partial(command, "run", "Order tea", OFFLINE_FLAG, *server.options("compatible"))
        yield "run, succeeding", await run("--start-url", Shop(site).url)
        yield "run, out of time", await run("--max-seconds=1e-9")
        extract = partial(command, "extract", "What does it cost?", *server.options("compatible"))
        yield "extract, finding", await extract(stdin=b"Sencha costs $12.50.")
        yield "extract, not finding", await extract()
