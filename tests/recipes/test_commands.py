"""`surefoot replay` and `surefoot record`, as processes."""

import asyncio
import json
import os
import sys
from xml.etree import ElementTree

import pytest
from playwright.async_api import async_playwright

from surefoot.cdp.discovery import find_browser
from surefoot.errors import InputError
from surefoot.recipes import Recipe
from tests.support.caller import OFFLINE
from tests.support.site import serve_site


async def start(folder, *arguments, **environment):
    pipe = asyncio.subprocess.PIPE
    command = [sys.executable, "-m", "surefoot", *map(str, arguments), "--output-dir", folder / "out"]
    return await asyncio.create_subprocess_exec(
        *command, cwd=folder, stdout=pipe, stderr=pipe, env=os.environ | environment
    )


async def finish(process):
    async with asyncio.timeout(120):
        out, errors = await process.communicate()
    print(out.decode(), errors.decode())
    return process.returncode, out.decode()


async def replay(folder, *arguments, **environment):
    return await finish(await start(folder, "replay", *arguments, f"--browser-arg={OFFLINE}", **environment))


def write(path, url, *steps, **more):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"version": 1, "steps": [{"op": "navigate", "url": url}, *steps], **more}))


async def test_a_folder_runs_against_another_deployment_with_reports(site, tmp_path):
    legacy, suite = site.url("/order"), tmp_path / "suite"
    total = {"op": "read", "output": "total", "target": "css=p", "recorded": "Total 41"}
    send = {"op": "click", "target": {"role": "button", "name": "Send"}}
    write(suite / "a.json", legacy, {"op": "fill", "target": "Who", "text": "{{who}}"}, send, variables={"who": None})
    write(suite / "b.json", legacy, total)
    write(suite / "c.json", legacy, {"op": "expect", "kind": "text", "value": "<Absent\x01>", "ms": 0})
    (suite / "package.json").write_text("{}")

    async with serve_site() as rewrite:
        rewrite.page("<label>Who <input id=w></label><button onclick=hit(w.value)>Submit</button><p>Total 42", "/order")
        options = ["--base-url", rewrite.url(), "--var", "who=a=b", "--compare", "--heal", "--target-timeout", "0.1"]
        code, out = await replay(tmp_path, "suite", *options, "--json", "--junit", "junit.xml")

    healed, differing, failing = json.loads(out)["recipes"]
    assert (code, rewrite.hits, site.received) == (1, ["a=b"], [])
    assert healed["ok"]
    kept = Recipe.load(suite / "a.json")
    assert (kept.steps[0].url, kept.steps[2].target.name) == (legacy, "Submit")
    assert differing["differences"] == [{"output": "total", "recorded": "Total 41", "now": "Total 42"}]
    assert (tmp_path / failing["screenshot"]).read_bytes().startswith(b"\xff\xd8")
    junit = ElementTree.parse(tmp_path / "junit.xml")
    assert [each.get("type") for each in junit.iter("failure")] == ["differs", "check_failed"]


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"op": "click", "taget": "Go"}, "step 2: taget: there is no such key"),
        ({"op": "Click", "target": "Go"}, 'step 2: there is no op "Click". Use one of: navigate, click, '),
        ({"target": "Go"}, "step 2: it needs an op"),
        ({"op": "fill", "target": "Name"}, "step 2: fill needs text"),
        ({"op": "click", "target": "e5"}, "e5 is a ref"),
        ({"op": "click", "target": "{{who}}"}, "step 2 uses the variable who"),
    ],
)
def test_a_slip_in_a_recipe_is_named(tmp_path, step, said):
    write(tmp_path / "slip.json", "http://127.0.0.1/", step)
    with pytest.raises(InputError, match=said):
        Recipe.load(tmp_path / "slip.json")


SIGN_IN = """<form action=/home method=post><label>User <input name=user></label>
<label>Password <input type=password name=password></label><label><input type=checkbox name=stay> Stay</label>
<label>Team <select name=team><option>Red<option>Blue</select></label><button>Sign in</button></form>"""
HOME = """<style>#menu { display: none; position: absolute } div:hover > #menu { display: block }</style>
<div><span>More</span><ul id=menu><li><button onclick="confirm('Sure?') && hit('archived')">Archive</button></ul></div>
<iframe src="%s"></iframe>"""


async def test_a_person_is_recorded_and_their_password_is_not(site, tmp_path):
    rows = "".join(f"<tr><td>{who}<td><button onclick=hit('{who}')><b>Ping</b></button>" for who in ("Ada", "Bo"))
    site.page(HOME % site.page(f"<table>{rows}</table>", host="localhost"), "/home")
    url, last = site.page(SIGN_IN), site.page("Bye", "/bye")

    async with async_playwright() as playwright:  # It is only the person's hands, which send trusted input.
        profile, arguments = tmp_path / "profile", ["--remote-debugging-port=0", OFFLINE]
        window = await playwright.chromium.launch_persistent_context(
            profile, executable_path=find_browser(os.environ.get("SUREFOOT_BROWSER")), args=arguments
        )
        address = "http://127.0.0.1:" + (profile / "DevToolsActivePort").read_text().split()[0]
        async with window.expect_page(timeout=60_000) as opened:
            recorder = await start(tmp_path, "record", url, "--cdp", address, "--var", "user=ada")
        page = await opened.value
        assert b"Recording" in await recorder.stderr.readline()
        page.on("dialog", lambda dialog: dialog.accept())
        await page.get_by_label("User").click()
        await page.keyboard.type("ada")
        await page.get_by_label("Password").click()
        await page.keyboard.type("hunter2-hunter2")
        await page.get_by_text("Stay").click()
        await page.get_by_label("Team").press("ArrowDown")
        await page.get_by_label("User").click()
        await page.keyboard.press("Enter")
        await page.get_by_text("More").hover()
        await page.get_by_text("Archive").click()
        await page.mouse.move(900, 600)
        async with page.expect_response(lambda response: response.request.post_data == "Bo"):
            await page.frame_locator("iframe").get_by_text("Ping").last.click()
        await page.goto(last)
        await page.close()
        assert (await finish(recorder))[0] == 0
        await window.close()

    assert "hunter2" not in (tmp_path / "recipe.json").read_text()
    (tmp_path / "secrets.toml").write_text(f'[password]\nenv = "PASSWORD"\norigins = ["{site.url("")}"]')
    site.received.clear()
    code, _ = await replay(tmp_path, "recipe.json", "--var=user=bo", "--secrets=secrets.toml", PASSWORD="open-sesame")

    assert code == 0
    assert [each.body for each in site.writes] == [
        b"user=bo&password=open-sesame&stay=on&team=Blue",
        b"archived",
        b"Bo",
    ]
    assert "/bye" in [each.path for each in site.received]
