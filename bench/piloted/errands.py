"""Tasks that have no script: MiniWoB++, and files in WebVoyager's format."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path

from aiohttp import web

from bench.miniwob.pages import install
from bench.suite.task import Errand, Site
from surefoot.errors import InputError
from surefoot.storage import read_text
from tests.support.loopback import serve_app

_EPISODE = "Click START, and do what the page then asks. Stop when the episode ends: there is only one."
_REFEREE = """<script>
  Math.seedrandom("1");
  core.EPISODE_MAX_TIME = 3600000;
  const endEpisode = core.endEpisode;
  core.endEpisode = (reward, ...rest) => {
    const request = new XMLHttpRequest();
    request.open("POST", "/reward", false);
    request.send(JSON.stringify(reward));
    endEpisode(reward, ...rest);
  };
</script>"""
"""Gives every product the same episode, lifts the ten seconds that no model could keep to, and tells us the reward."""


def miniwob() -> dict[str, Errand]:
    """One episode of every task, passed if the page gives its full reward."""
    names = sorted(page.stem for page in (install() / "miniwob").glob("*.html"))
    return {name: Errand(name, _EPISODE, partial(_episode, name), writes=[("reward", 1)]) for name in names}


@asynccontextmanager
async def _episode(name: str) -> AsyncIterator[Site]:
    rewards: list[object] = []
    path = f"miniwob/{name}.html"

    async def page(_: web.Request) -> web.Response:
        return web.Response(text=(install() / path).read_text(encoding="utf-8") + _REFEREE, content_type="text/html")

    async def reward(request: web.Request) -> web.Response:
        rewards.append(("reward", json.loads(await request.text())))
        return web.Response()

    app = web.Application()
    app.router.add_get(f"/{path}", page)
    app.router.add_post("/reward", reward)
    app.router.add_static("/", install())
    async with serve_app(app) as origin:
        yield Site(f"{origin}/{path}", lambda: rewards[:1])


def task_file(path: Path) -> dict[str, Errand]:
    """JSON Lines, each with `id`, `ques` and `web`. Other keys are ignored."""
    errands: dict[str, Errand] = {}
    for number, line in enumerate(read_text(path, "task file").split("\n"), 1):
        if not line.strip():
            continue
        match _parsed(line):
            case {"id": str() | int() as key, "ques": str(question), "web": str(url)} if str(key) not in errands:
                site = partial(nullcontext, Site(url, list))
                errands[str(key)] = Errand(str(key), question, site, judged=False)
            case _:
                message = f'Line {number} of {path} must be a JSON object with "ques", "web" and an "id" of its own.'
                raise InputError("file_invalid", message)
    if not errands:
        raise InputError("file_invalid", f"The task file {path} has no tasks.")
    return errands


def _parsed(line: str) -> object:
    try:
        return json.loads(line)
    except ValueError:
        return None
