"""Writes one file of each stored format, with the public surface alone.

A release's files are opened with the same task, names and addresses that wrote them, so none of those may change.
"""

import json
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
from tests.compatibility.desk import Desk
from tests.support.command import stdio_client, text_of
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
PROGRAM = f"""\
open("{ORIGIN}/shop")
fill("Email", "ada@example.com")
for size in ["Small", "Large"]:
    select("Size", size)
    if size == "Large":
        check("Gift wrap")
click("Place order")
expect("text", "Thank you")
number = re.search(r"Order (\\d+)", read())[1]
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


def agent(site, server, checkpoint, initial_actions=None):
    """It has one of each thing that a resume may not change."""
    return Agent(
        "Order tea",
        start_url=f"{ORIGIN}/shop",
        initial_actions=initial_actions or [fill("Email", "ada@example.com")],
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


@asynccontextmanager
async def _tools(site, folder, *flags):
    async with stdio_client(*command_flags(site), "--output-dir", folder, *flags) as client:

        async def call(tool, **arguments):
            reply = await client.call_tool(f"browser_{tool}", arguments)
            assert not reply.is_error, text_of(reply)

        yield call


async def write_full_recipe(site, folder):
    """It has every key that recipes gained in 0.2.0. Those that no recording writes are added as a person would."""
    Desk(site, next_number=161)
    secrets, path = folder / "secrets.toml", folder / "ticket.json"
    secrets.write_text(SECRETS, encoding="utf-8", newline="\n")
    async with _tools(site, folder, "--secrets", secrets, "--develop-origin", ORIGIN) as call:

        async def do(*steps, **more):
            await call("act", steps=[step.model_dump(exclude_defaults=True) for step in steps], **more)

        await call("navigate", url=f"{ORIGIN}/desk")
        await do(fill("Password", secret="shop_password"), click("Sign in"))
        await call("page", action="resize", value="700x900")
        await call("page", action="media", value="dark")
        await call("develop", action="emulate", value="timezone Asia/Tokyo")
        await call("develop", action="mock", url="GET /rate", status=203, body="mocked", ms=10)
        await call("develop", action="mock", url="GET /stock", value="abort")
        await call("navigate", url=f"{ORIGIN}/desk/new")
        await do(click("More"), click("Choose", row={"Owner": "Ada"}), fill("Note", "Jammed"))
        await do(click("Save"), expect=[{"kind": "text", "value": "Ticket #161 created"}])
        await call("navigate", url=f"{ORIGIN}/desk/tickets/161")
        await call("recipe", action="save", path=path.name, vars={"owner": "Ada", "note": "Jammed"})
    recipe = json.loads(path.read_text(encoding="utf-8"))
    (rate,) = [mock for step in recipe["steps"] for mock in step.get("mocks", ()) if "body" in mock]
    rate["times"] = 1
    (more,) = [step for step in recipe["steps"] if step.get("target", {}).get("name") == "More"]
    more["repeatable"] = True
    recipe["steps"] += [
        {"op": "click", "target": "Accept cookies", "optional": True},
        {"op": "click", "target": "Watch", "role": "button", "row": {"Team": "Sales"}, "within": "Abroad"},
    ]
    Recipe.parse(recipe).save(path)


async def write_program(site, folder):
    """The release turns the address into a variable, and a person adds the output."""
    Shop(site)
    async with _tools(site, folder) as call:
        await call("program", code=PROGRAM)
        await call("recipe", action="save", path="order.py", vars={"email": "ada@example.com"})
    with (folder / "order.py").open("a", encoding="utf-8", newline="\n") as file:
        file.write('outputs["number"] = number\n')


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
    "full_recipe": write_full_recipe,
    "program": write_program,
    "checkpoint": write_checkpoint,
    "ledger": write_ledger,
    "profile": write_profile,
    "state": write_state,
    "settings": write_settings,
}
