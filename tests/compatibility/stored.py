"""Writes one file of each stored format, with the public surface alone.

A release's files are opened with the same task, names and addresses that wrote them, so none of those may change.
"""

import os
import shutil
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

import surefoot
from surefoot import check, click, fill, select, text
from surefoot.agent import Agent, tool
from surefoot.recipes import Recipe, from_session
from tests.support.model_server import MODELS, ModelServer
from tests.support.order_site import Shop
from tests.support.planner import CLICK, act
from tests.support.signups import Signups

ORIGIN = "http://shop.test"
"""Files hold addresses, and digests of them. So the site has a lasting name, which the browser maps to its port."""

SETTINGS = f"""\
version = 1
allow_origin = ["{ORIGIN}"]
allow_file = ["upload.txt"]
secrets = "secrets.toml"
output_dir = "output"
dialogs = "accept"
viewport = "900x700"
user-agent = "Pinned/1"
timezone = "Europe/Oslo"
max_tabs = 1
"""
SECRETS = f"""\
version = 1

[shop_password]
value = "open sesame"
origins = ["{ORIGIN}"]
"""
LOGIN_FILES = ("surefoot-*", "Default/Cookies", "Default/Local Storage/leveldb/[CM0-9]*")
"""Of a profile's megabytes: Surefoot's own files, the cookies, and local storage without its log and lock."""


def browser_flags(site):
    return [f"--host-resolver-rules=MAP shop.test 127.0.0.1:{site.port}, MAP * ~NOTFOUND", "--no-proxy-server"]


def command_flags(site):
    return [f"--browser-arg={flag}" for flag in browser_flags(site)]


def launch(site, **settings):
    return surefoot.launch(browser_arg=browser_flags(site), **settings)


def profile_folder():
    return Path(os.environ["SUREFOOT_HOME"], "profiles", "pinned")


@tool(effect="write", origins=[ORIGIN])
def file_order(number: str) -> str:
    """File an order's number in our books."""
    return "Filed."


def agent(site, server, checkpoint):
    """It has one of each thing that a resume may not change."""
    return Agent(
        "Order tea",
        start_url=f"{ORIGIN}/shop",
        initial_actions=[fill("Email", "ada@example.com")],
        output_schema={"type": "string"},
        tools=[file_order],
        allow_origin=[ORIGIN],
        checkpoint=checkpoint,
        save_recipe=checkpoint.with_name("saved.json"),
        model=MODELS["compatible"],
        endpoint=server.url,
        browser_arg=browser_flags(site),
    )


@asynccontextmanager
async def _signed_in(site, **settings):
    def sign_in(_):
        response = web.Response(text="<script>localStorage.token = 'ada-é'</script>Hello", content_type="text/html")
        response.set_cookie("user", "ada", httponly=True)
        return response

    site.route("/in", sign_in)
    async with launch(site, **settings) as browser:
        yield await browser.open(f"{ORIGIN}/in")


async def write_recipe(site, folder):
    Shop(site)
    async with launch(site) as browser:
        tab = await browser.open(f"{ORIGIN}/shop")
        steps = fill("Email", "ada@example.com"), select("Size", "Large"), check("Gift wrap"), click("Place order")
        assert (await tab.act(*steps, expect=[text("Thank you")])).ok
        await tab.read(target="css=h1")
        from_session(tab.session, {"email": "ada@example.com"}).save(folder / "order.json")


async def write_checkpoint(site, folder):
    """The shop takes the order, and a gateway's time-out leaves the run in doubt."""
    shop = Shop(site)
    shop.status = 504
    with tempfile.TemporaryDirectory() as scratch:
        async with ModelServer([act(CLICK)]) as server:
            result = await agent(site, server, Path(scratch, "run.json")).run()
        assert (result.code, len(shop.orders)) == ("unknown_write", 1), result
        shutil.copy(result.checkpoint, folder)


async def write_ledger(site, folder):
    """One row is done, one has failed, the process is killed during the third, and the last has not begun."""
    with tempfile.TemporaryDirectory() as scratch:
        signups = Signups(site, Path(scratch), ["Ada", "taken", "Bo", "Cy"])
        recipe = signups.folder / "join.json"
        recipe.write_text(recipe.read_text(encoding="utf-8").replace(site.url(""), ORIGIN), encoding="utf-8")
        Recipe.load(recipe).save(recipe)
        signups.hold = lambda name: name == "Bo"
        async with signups.started(*command_flags(site)) as process:
            await signups.held_by(process, 1)
        signups.let_go.set()
        for name in ("join.json", "people.csv", "people.join.results.csv.ledger"):
            shutil.copy(signups.folder / name, folder)


async def write_profile(site, folder):
    profile = profile_folder()
    async with _signed_in(site, profile=profile.name):
        pass
    for path in [path for pattern in LOGIN_FILES for path in profile.glob(pattern)]:
        copy = folder / path.relative_to(profile)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


async def write_state(site, folder):
    async with _signed_in(site, output_dir=folder) as tab:
        await surefoot.save_state(tab.session, "logins.json")


async def write_settings(site, folder):
    """People write these files and Surefoot does not, so the release only has to take them."""
    for name, content in {"settings.toml": SETTINGS, "secrets.toml": SECRETS, "upload.txt": "A receipt"}.items():
        (folder / name).write_text(content, encoding="utf-8", newline="\n")
    await launch(site, config=folder / "settings.toml").close()


WRITERS = {
    "recipe": write_recipe,
    "checkpoint": write_checkpoint,
    "ledger": write_ledger,
    "profile": write_profile,
    "state": write_state,
    "settings": write_settings,
}
