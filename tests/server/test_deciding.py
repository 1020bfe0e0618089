"""The screens on which a person decides writes and plans, in a real browser, and the commands that send them there."""

import asyncio
import base64
import csv
import io
import re

import pytest
from PIL import Image

from surefoot.engine.features.approvals import Proposal
from surefoot.engine.features.covers import secret_parts
from surefoot.policy.secrets import Secrets
from surefoot.server.watch.web_server import serve_watch
from tests.support.command import OFFLINE_FLAG, SUREFOOT, kept_open, started, surefoot
from tests.support.waiting import until
from tests.support.watching import person_at, served_agent

TICKETS = ["Printer is offline", "Cannot <b>sign in</b>", "VPN drops every hour", "New laptop", "Wrong invoice"]
LIST = """<title>Tickets</title><style>td, th { padding: 6px 18px; text-align: left }</style><h1>Tickets</h1>
<table><tr><th>No.<th>Subject<th>""" + "".join(
    f"""<tr><td>#104{n}<td>{name.replace("<", "&lt;")}<td><button onclick="fetch('/tickets/{n}', {{method: 'PATCH',
    body: JSON.stringify({{status: 'closed', note: 'No reply in 30 days'}})}})">Close</button>"""
    for n, name in enumerate(TICKETS, 1)
)
CLOSE_ALL = 'password = "hunter2"\nfor row in rows():\n    click("Close", row=row)\nif False: fill("Key", password)'
FORM = """<title>Rename</title><form method=post action=/rename><input name=name aria-label=Name>
<input name=key type=password aria-label=Key><button>Save</button></form>"""


@pytest.fixture(scope="module")
async def stage(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUREFOOT_HOME", str(tmp_path_factory.mktemp("d")))
        async with kept_open(served_agent(viewport="800x500", record_trace=True, confirm_writes="*")) as agent:
            yield agent


@pytest.fixture
async def agent(stage):
    yield stage
    for tab in stage.browser.tabs:
        await tab.close()
    await stage.served.approvals.decided(None)


@pytest.fixture
async def person(agent, caller):
    async with person_at(caller, agent.served.approvals.address) as person:
        await person.sees("Shell default")
        yield person


def paths(site):
    return [each.path for each in site.writes]


async def test_a_program_is_decided_card_by_card_within_one_call(agent, person, site):
    await agent.do("navigate", url=site.page(LIST))
    running = asyncio.create_task(agent.call("program", code=CLOSE_ALL))
    await person.sees("#1041 · Printer is offline", 'click "Close"', "status\nclosed", "Program, at line 3")
    await person.has_picture()
    assert "hunter2" not in await person.run("document.body.textContent")
    assert "Close" in await person.run("document.querySelector('#program [aria-current]').textContent")
    await person.click("Allow", exact=True)
    await person.sees("#1042 · Cannot <b>sign in</b>", "So far 1 allowed")
    await person.click("Skip this one")
    await person.sees("#1043", "So far 1 allowed, 1 skipped")
    await person.finds_it_sound()
    await person.click("Allow the rest like this")
    reply = await running
    assert not reply.is_error and "Paused" not in reply and "approval" not in reply
    assert paths(site) == ["/tickets/1", "/tickets/3", "/tickets/4", "/tickets/5"]
    await person.sees("Decisions: 4 allowed, 1 skipped", "PATCH /tickets/2: a person skipped it")


async def test_many_at_once_show_one_card_with_its_own_picture(agent, person, site):
    burst = "<button onclick=\"for (let n = 0; n < 30; n++) fetch('/burst/' + n, {method: 'POST'})\">Go</button>"
    async with kept_open(serve_watch()) as address, served_agent("Other", confirm_writes="*") as other:
        await agent.do("navigate", url=site.page(burst, "/first"))
        await other.do("navigate", url=site.page(LIST, "/second"))
        async with person_at(person.caller, address) as person:
            await person.click("Shell default")
            await other.do("act", steps=[{"op": "click", "target": "Close", "row": "VPN"}])
            await person.sees("Send this, with its 2 fields? · Other", "/second")
            await agent.do("act", steps=[{"op": "click", "target": "Go"}])
            await person.sees("30 more waiting", "/second")
            await person.click("Shell default")
            await person.sees("Send this? · Shell default", "/first")
            assert await person.run("document.querySelectorAll('.request').length") == 1
            await person.finds_it_sound()
            await person.click("Allow the rest like this")
            await until(lambda: len(site.writes) == 30)
            await person.click("Ask again")
            await until(lambda: not agent.served.approvals.permissions)
            await person.click("VPN")
            await person.sees("· Other", "/second")
            await other.browser.tabs[0].close()
            await person.sees("its tab went before a person answered")
            await person.finds("document.title == 'Surefoot'")


def proposals(count):
    return [
        Proposal(
            n,
            f"#{1000 + n} {TICKETS[n % 5]}",
            (("Status", "Open", "Closed"), ("Assignee", None if n % 2 else "", "Ada Lovelace"))[: n % 3],
            (f"PATCH /tickets/{n}",),
            "It stopped at the page that follows the write." * (n % 100 == 4),
        )
        for n in range(1, count + 1)
    ]


async def test_a_plan_is_allowed_without_the_records_that_were_unticked(agent, person):
    approvals = agent.served.approvals
    review = asyncio.create_task(
        approvals.review("Close <i>stale</i> tickets", proposals(520), ["2 checks were skipped."])
    )
    await person.sees("Close <i>stale</i> tickets", "2 checks were skipped.", "520 of 520 records ticked", "not known")
    await person.click("#1002 ")
    await person.click("Show 20 more")
    await person.click("#1520 ")
    await person.sees("518 of 520 records ticked")
    await person.run("document.getElementById('plan-filter').focus()")
    await person.type("NOT foreseen")
    await person.click("Untick these 6")
    await person.sees("512 of 520 records ticked, of which the filter hides 512")
    await person.click("#1104 ")
    await person.finds_it_sound()
    await person.click("Allow 513")
    assert await review == set(range(1, 521)) - {2, 520, 4, 204, 304, 404, 504}
    await person.sees("A person allowed 513 of 520 records")

    review = asyncio.create_task(approvals.review("Reopen them", proposals(3)))
    await person.click("Untick all")
    await person.sees("0 of 3 records ticked")
    assert await person.run("document.getElementById('plan-allow').disabled")
    await person.click("Tick all")
    await person.click("Refuse")
    assert await review is None

    review = asyncio.create_task(approvals.review("Never mind", proposals(3)))
    await person.sees("Allow 3")
    review.cancel()
    await person.finds("document.getElementById('plan').hidden && document.title == 'Surefoot'")
    trace = (await agent.do("page", action="trace")).value.path.read_text(encoding="utf-8")
    assert re.search(r"The plan \S+Reopen them\S+: a person refused it", trace)


SECRET = "hunter2-pin"
SHOWN = f"""<style>body {{ margin: 0; font: 20px monospace }} body > * {{ position: fixed; left: 0; margin: 0; border: 0 }}</style>
<input aria-label=Code style="top: 0; width: 200px; height: 40px"><p style="top: 60px">🙂🙂 Hello, hun<b>ter2-pin</b></p>
<iframe src=FRAME style="top: 100px; height: 50px"></iframe>
<p style="top: 160px">{SECRET}</p><div style="top: 150px; width: 200px; height: 40px; background: #f00"></div>
<p style="top: 210px">{SECRET}</p><div style="top: 200px; width: 200px; height: 40px; background: #fff1"></div>
<form method=post action=/pay style="top: 260px"><button>Pay</button></form>"""


async def test_a_page_is_shown_with_its_secrets_covered_also_while_its_form_is_held(caller, site, tmp_path):
    (tmp_path / "s.toml").write_text(f'[pin]\nvalue = "{SECRET}"\norigins = ["{site.url("")}"]')
    frame = site.page(f"<body style='margin: 0; font: 20px monospace'>{SECRET}", host="localhost")

    async def covered(person):
        await person.has_picture()
        source = await person.run("document.getElementById('screen').src")
        image = Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2])))
        points = {"field": (100, 20), "split": (230, 72), "frame": (60, 112), "seen through": (60, 222)}
        points |= {"greeting": (90, 72), "under a puzzle": (60, 172)}
        boxes = {name: image.crop((x - 8, y - 6, x + 8, y + 6)).getextrema() for name, (x, y) in points.items()}
        return {name for name, bands in boxes.items() if all(low > 35 and high < 95 for low, high in bands)}

    async with served_agent(viewport="800x500", secrets=tmp_path / "s.toml", confirm_writes="/pay") as agent:
        await agent.do("navigate", url=site.page(SHOWN.replace("FRAME", frame)))
        await agent.do("act", steps=[{"op": "fill", "target": "Code", "secret": "pin"}])
        await agent.do("act", steps=[{"op": "click", "target": "Pay"}])
        async with person_at(caller, agent.served.approvals.address) as person:
            await person.sees("This is the page before the agent acted")
            assert await covered(person) == {"field", "split", "frame", "seen through"}
            await person.click("Deny")
            await person.take_over()
            await person.click_at(100, 20)
            await person.press("Control+a", "Backspace")

            async def field_is_bare():
                return await covered(person) == {"split", "frame", "seen through"}

            await until(field_is_bare)
            await person.hand_back()


async def test_a_cover_is_in_its_place_on_a_phone_that_shows_a_part_of_the_page(site, tmp_path):
    (tmp_path / "s.toml").write_text(f'[pin]\nvalue = "{SECRET}"\norigins = ["{site.url("")}"]')
    page = f"""<meta name=viewport content="width=device-width, initial-scale=1"><input type=password aria-label=Code>
    <p style="width: 1200px; margin: 200px 150px; color: red">{SECRET}</p>"""
    async with served_agent(device="Pixel 7", secrets=tmp_path / "s.toml") as agent:
        await agent.do("navigate", url=site.page(page))
        await agent.do("act", steps=[{"op": "fill", "target": "Code", "secret": "pin"}])
        driver = agent.browser.tabs[0].driver
        bare = base64.b64decode((await driver.channel.send("Page.captureScreenshot", format="jpeg"))["data"])
        covered = await until(lambda: agent.served.pictures.take(driver))

    def has_red(jpeg):
        colours = Image.open(io.BytesIO(jpeg)).getcolors(2**24)
        return any(red - green > 100 for _, (red, green, _) in colours)

    assert has_red(bare) and not has_red(covered)


@pytest.mark.parametrize(
    ("texts", "parts"),
    [
        (["Hello", "nothing here"], []),
        (["a 4711 b 4711"], [(0, 2, 6), (0, 9, 13)]),
        (["Code", "4", "7", "11!"], [(1, 0, 1), (2, 0, 1), (3, 0, 2)]),
        (["x", "ab", "y"], [(1, 0, 2)]),
        (["table"], []),
    ],
)
def test_the_parts_of_a_secret_are_found_among_texts(texts, parts):
    secrets = Secrets()
    secrets.hide("code", "4711")
    secrets.hide("short", "ab")
    assert secret_parts(texts, secrets.redact) == parts


async def address_from(process):
    return re.search(r"http://\S+", (await process.stderr.readline()).decode())[0]


async def test_a_shell_program_says_where_at_once_and_no_command_passes_undecided(caller, site, tmp_path):
    how = {"env": {"SUREFOOT_HOME": str(tmp_path)}, "cwd": tmp_path}
    (tmp_path / "job.py").write_text('click("Close", row="VPN")')
    await surefoot("open", site.page(LIST), "--confirm-writes", "*", OFFLINE_FLAG, **how)
    try:
        async with started("program", "job.py", **how) as program:
            async with person_at(caller, await address_from(program)) as person:
                await person.click("Allow", exact=True)
                out, _ = await program.communicate()
            assert program.returncode == 0 and b"PATCH /tickets/3" in out and b"approval" not in out
        held = await surefoot("click", "Close", "--row", "laptop", **how)
        assert held.code == 3 and "is held until a person allows it" in held.out
    finally:
        closed = await surefoot("close", **how)
    assert closed.code == 1 and "PATCH /tickets/4 was not sent" in closed.out and paths(site) == ["/tickets/3"]


async def test_a_replay_over_rows_asks_and_a_no_leaves_the_rest_pending(caller, site, tmp_path):
    job = f'open("{site.page(FORM)}")\nfill("Name", vars["name"])\nfill("Key", vars["word"])\nclick("Save")'
    (tmp_path / "job.py").write_text(job)
    (tmp_path / "r.csv").write_text("name,word\nAda,hush-1\nBob,hush-2\nCy,hush-3\nDi,hush-4\n")
    async with (
        started("replay", "job.py", "--rows", "r.csv", "--confirm-writes", "*", OFFLINE_FLAG, cwd=tmp_path) as run,
        person_at(caller, await address_from(run)) as person,
    ):
        for name, choice in ("Ada", "Allow"), ("Bob", "Skip this one"), ("Cy", "Deny"):
            await person.finds(f"document.querySelector('.record')?.textContent == '{name}'")
            await person.has_picture()
            assert "hush" not in await person.run("document.body.textContent")
            await person.click(choice, exact=True)
        _, err = await run.communicate()
        await person.sees("The replay has ended.", "1 allowed, 1 skipped, 1 denied")
    assert run.returncode == 1 and b"POST /rename (Cy): a person refused it" in err
    with (tmp_path / "r.job.results.csv").open(encoding="utf-8-sig") as results:
        assert [each["status"] for each in csv.DictReader(results)] == ["done", "failed", "failed", "pending"]
    assert [each.body for each in site.writes] == [b"name=Ada&key=hush-1"]


async def test_a_replay_whose_page_nobody_opens_gives_up_early_and_does_not_pass(site, tmp_path):
    (tmp_path / "job.py").write_text(f'open("{site.page("<script>hit(1)</script>Hello")}")')
    sooner = (
        "import surefoot.cli.asking as a, runpy; a.OPEN_WITHIN = 0.5; runpy.run_module('surefoot', run_name='__main__')"
    )
    flags = ("--confirm-writes", "*", OFFLINE_FLAG)
    ran = await surefoot("replay", "job.py", *flags, cwd=tmp_path, program=(SUREFOOT[0], "-c", sooner))
    assert ran.code == 1 and "nobody opened the watch page in 0.5 s" in ran.err and site.writes == []
