"""The trace, judged as its reader meets it: opened in a browser."""

import asyncio
import json
import os
import signal
from dataclasses import dataclass

import psutil
import pytest
from aiohttp import web

import surefoot
from surefoot import click, fill
from surefoot.engine.features.recorders import live_file, trace
from surefoot.policy.typed_secrets import TypedSecrets
from surefoot.programs import run_program
from surefoot.programs.passwords import without_typing
from surefoot.render.trace import TraceHtml
from tests.support.caller import OFFLINE, own_caller
from tests.support.command import wire
from tests.support.model_server import ModelServer, answer, decide
from tests.support.site import ref
from tests.support.waiting import has_ended, until

PASSWORD, SECRET, COOKIE = "hunter2-typed", "Zq9-m4rker", "c00kie-value"
SHOP = """<body style="font: 28px system-ui; margin: 60px"><h1>Tea shop</h1>
<p><label>Name <input></label> <label>Password <input id=word type=password></label>
<p><button onclick="console.log(word.value); fetch('/orders', {method: 'POST'})">Order</button>
<button onclick="console.log(word.value); fetch('/pay?q=' + word.value, {method: 'POST'})">Pay</button>
<button onclick="null.price">Break</button> <button onclick="confirm('Sure?')">Empty</button>
<table><tr><th>Tea<th>Price<tr><td>Sencha<td>7<tr><td>Assam<td>5</table>
<script>document.cookie = 'sid=' + atob('YzAwa2llLXZhbHVl')</script>"""
PROGRAM = f"""word = "{PASSWORD}"
fill("Name", "Ada")
fill("Password", word)
for tea in rows():
    click("Order")
click("Break")
click("Gift wrap")
fill("PIN", "never-typed")"""


@dataclass
class Read:
    figures: dict[str, str]
    labels: list[tuple[str, str]]
    cards: list[str]
    steps: list[str]


async def opened(caller, site, path):
    page = path.read_bytes()
    await caller.open(site.route("/trace", lambda _: web.Response(body=page, content_type="text/html")))
    read = await caller.run("""{
      const all = (css) => [...document.querySelectorAll(css)]
        .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
      const words = (each) => each.innerText.replace(/\\s+/g, ' ');
      [Object.fromEntries(all('dt').map((each) => [each.innerText, words(each.nextSibling)])),
       all('h2').map((each) => [...each.children].map(words)), all('section').map(words), all('.parts .row').map(words)]
    }""")
    return Read(read[0], [(label.partition(". ")[2], word) for label, word in read[1]], *read[2:])


async def assert_accessible(caller):
    for size, media in (("1400x900", "light"), ("380x800", "dark")):
        await caller.call("page", action="resize", value=size)
        await caller.call("page", action="media", value=media)
        audit = await caller.call("develop", action="audit", value="accessibility")
        assert [each for each in audit.value.findings if each.severity in ("critical", "serious")] == []
        assert await caller.run("document.documentElement.scrollWidth <= innerWidth")


def held(site, path, status=200):
    """A route that answers when the event is set."""
    release = asyncio.Event()

    async def respond(_):
        await release.wait()
        return web.Response(status=status)

    site.route(path, respond)
    return release


async def test_what_goes_wrong_after_a_call_has_returned_is_counted_on_its_card(caller, site, tmp_path):
    release = held(site, "/pay", 500)
    page = """<button onclick="fetch('/pay', {method: 'POST'}).then(() => fetch('/receipt?status=404'))
      .then(() => { throw new Error('No receipt') })">Pay</button>"""
    settings = {"record_trace": True, "output_dir": tmp_path, "settle_timeout": 1, "browser_arg": [OFFLINE]}
    async with surefoot.launch(**settings) as browser:
        tab = await browser.open(site.page(page))
        assert (await tab.act(click("Pay"))).pending
        await browser.open(site.page("Another tab"))
        release.set()
        await until(lambda: "No receipt" in (tmp_path / "trace.html").read_text(encoding="utf-8"))
        live = await opened(caller, site, tmp_path / "trace.html")
        await tab.observe()
    ended = await opened(caller, site, tmp_path / "trace.html")
    for read in (live, ended):
        assert read.figures["Problems"] == "3 2 failed requests, 1 page error"
        assert [word for _, word in read.labels[:3]] == ["done", "request failed", "done"]
        assert all(words in read.cards[1] for words in ("/pay ended", "/receipt?status=404", "No receipt"))
        assert read.cards[1].count("after the call returned") >= 3
    assert ended.labels[3] == ("Look at the page", "done")


async def test_each_tool_has_one_card_with_its_own_label_and_a_program_its_lines(caller, site, tmp_path):
    url = site.page(SHOP)
    calls = [
        ("observe", {}, "Look at the page", "error"),
        ("navigate", {"url": url}, 'Open "Test"', "done"),
        ("program", {"code": PROGRAM}, "Run a program (8 lines)", "refused"),
        ("program", {"code": "nonsense()"}, "Run a program (1 line)", "invalid"),
        ("navigate", {"go": "reload"}, "Reload", "done"),
        ("navigate", {"go": "forward"}, "Go forward", "error"),
        ("observe", {"find": "Order"}, 'Find "Order"', "done"),
        ("act", {"steps": [fill("Name", "Bo"), click("Order")]}, 'Click "Order" (+1 step)', "done"),
        ("recipe", {"action": "save", "path": "order.json"}, 'Save the recipe "order.json"', "done"),
        ("act", {"steps": [click("Break")]}, 'Click "Break"', "page error"),
        ("act", {"steps": [click("Empty")]}, 'Click "Empty"', "done"),
        ("act", {"steps": [{"op": "dialog", "accept": False}]}, "Dismiss the dialog", "done"),
        ("act", {"steps": [{"op": "fly"}]}, "Act", "error"),
        ("verify", {"checks": [{"text": "Thanks"}], "timeout": 0}, 'Verify text "Thanks"', "check failed"),
        ("read", {"query": "price"}, 'Read about "price"', "done"),
        ("screenshot", {}, "Take a screenshot", "done"),
        ("script", {"source": "return 1"}, "Run a script", "done"),
        ("inspect", {"what": "console", "all": True}, "Inspect the console", "done"),
        ("develop", {"action": "storage", "value": "cookies"}, 'Use the storage "cookies"', "done"),
        ("develop", {"action": "audit", "value": "layout"}, 'Audit "layout"', "done"),
        ("page", {"action": "resize", "value": "800x600"}, 'Resize to "800x600"', "done"),
        ("navigate", {"url": site.url("/x?status=404"), "new": "tab"}, f"Open {site.url('/x?status=404')}", "HTTP 404"),
        ("tabs", {"action": "switch", "tab": "t1"}, 'Switch to the tab "t1"', "done"),
        ("tabs", {"action": "close", "tab": "t2"}, 'Close the tab "t2"', "done"),
        ("teleport", {}, 'Call "teleport"', "error"),
    ]
    async with own_caller(record_trace=True, output_dir=tmp_path, page_script=True, target_timeout=0.5) as traced:
        replies = [await traced.call(tool, **arguments) for tool, arguments, _, _ in calls]
    read = await opened(caller, site, tmp_path / "trace.html")
    assert read.labels == [(label, word) for _, _, label, word in calls]
    assert read.figures["Problems"] == "10 7 failed calls, 1 failed request, 2 page errors"
    assert [step.split()[:3] for step in read.steps] == [
        ["line", line, word] for line, word in zip("2345567", ["done"] * 5 + ["page", "refused"], strict=True)
    ]
    assert 'word = "[masked]" fill("Name", "Ada") fill("Password", word)' in read.cards[2]
    assert await caller.run("document.querySelector('.stopped').innerText.trim()") == 'click("Gift wrap")'
    text = (tmp_path / "trace.html").read_text(encoding="utf-8")
    assert COOKIE in "".join(replies) and PASSWORD not in "".join(replies)
    assert not any(private in text for private in (COOKIE, PASSWORD, "never-typed"))
    await assert_accessible(caller)


@pytest.mark.parametrize("ending", ["stop", "kill"])
async def test_a_trace_outlives_its_server_up_to_the_call_that_began(caller, site, tmp_path, ending):
    release, output, secrets = held(site, "/pay"), tmp_path / "output", tmp_path / "secrets.toml"
    secrets.write_text(f'[word]\nvalue = "{SECRET}"\norigins = ["{site.url("")}"]')
    steps = [{"op": "fill", "target": "Password", "text": PASSWORD}, {"op": "click", "target": "Pay"}]
    code = f'fill("Name", "{SECRET}")\nfill("Password", "{PASSWORD}")\nclick("Pay")\nprint("paid")'
    async with wire("--record-trace", "--output-dir", output, "--secrets", secrets) as server:
        await server.call("navigate", url=site.page(SHOP))
        call = {"name": "browser_act", "arguments": {"steps": steps}}
        if ending == "kill":
            call = {"name": "browser_program", "arguments": {"code": code}}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        server.process.stdin.write(json.dumps(request).encode() + b"\n")
        await until(lambda: site.writes and "/pay" in (output / "trace.html").read_text(encoding="utf-8"))
        children = psutil.Process(server.process.pid).children(recursive=True)
        if ending == "kill":
            server.process.kill()
        elif os.name != "nt":  # There a stop is the end of its input, which follows.
            server.process.send_signal(signal.SIGTERM)
    release.set()
    await until(lambda: all(map(has_ended, children)))
    (file,) = output.iterdir()
    assert not any(private in file.read_text(encoding="utf-8") for private in (PASSWORD, SECRET))
    read = await opened(caller, site, file)
    assert [word for _, word in read.labels] == ["done", "unfinished"] and "1 unfinished call" in read.figures[
        "Problems"
    ]
    assert "POST" in read.cards[1] and "may have taken effect" in read.cards[1]
    if ending == "stop":
        assert read.labels[1][0] == 'Click "Pay" (+1 step)'
    else:
        assert len(read.steps) == 3 and read.steps[2].strip() == 'line 3 unfinished click("Pay")'
        await assert_accessible(caller)


async def test_goals_replays_and_a_paused_program_list_their_steps(caller, site, tmp_path):
    offer = "<script>document.modelContext.registerTool({name: 'add', description: 'Adds', execute: () => 1})</script>"

    def order(request):
        return decide(operation="click", click=(ref(request.state["page"], "Order"), 0.9))

    calls = [
        ("navigate", {"url": site.page(SHOP + offer)}, 'Open "Test"', "done"),
        ("script", {}, "List the page's tools", "done"),
        ("script", {"tool": "add"}, 'Call the page\'s tool "add"', "done"),
        ("goal", {"goal": "Order tea", "save_as": "tea.json"}, 'Pursue "Order tea"', "done"),
        ("ask", {"question": "Coffee?"}, 'Ask "Coffee?"', "done"),
        ("recipe", {"action": "replay", "path": "tea.json"}, 'Replay the recipe "tea.json"', "done"),
        ("program", {"code": 'url()\nrecipe("tea.json")'}, "Run a program (2 lines)", "paused"),
        ("program", {}, "Go on with the program (2 lines)", "paused"),
        ("program", {}, "Go on with the program (2 lines)", "done"),
    ]
    async with ModelServer() as server:
        server.play([order, decide(done=0.9), answer({"found": False, "quotes": [], "answer": None})])
        models = server.settings(reader_model="compatible", decider_model="typesafe")
        settings = {name: getattr(models, name) for name in ("reader_model", "decider_model", "endpoint")}
        settings |= {"record_trace": True, "output_dir": tmp_path, "page_script": True, "pause_after": 0.001}
        async with own_caller(**settings) as traced:
            for tool, arguments, _, _ in calls:
                traced.workspace.over_mcp = tool == "program"
                await traced.call(tool, **arguments)
    read = await opened(caller, site, tmp_path / "trace.html")
    assert read.labels == [(label, word) for _, _, label, word in calls] and read.figures["Problems"] == "0"
    assert len(site.writes) == 3 == sum('button "Order"' in step for step in read.steps)
    assert all(step.startswith("line 2 done") for step in read.steps[-2:])


async def test_a_program_a_popup_and_a_hang_in_the_sdk_are_one_card_each(caller, site, tmp_path):
    flood = "for (let n = 0; n < 120; n++) setTimeout(() => { throw Error(n) })"
    popup = site.page("<script>fetch('/stock?status=503')</script>")
    page = site.page(f'''<button onclick="{flood}">Throw</button><button onclick="for (;;);">Hang</button>
      <a href={popup} target=_blank>Stock</a>''')
    async with surefoot.launch(
        record_trace=True, output_dir=tmp_path, call_timeout=6, browser_arg=[OFFLINE]
    ) as browser:
        tab = await browser.open(page)
        assert (await run_program(tab, 'click("Throw")')).ok
        await tab.act(click("Stock"))
        await until(lambda: "status=503" in (tmp_path / "trace.html").read_text(encoding="utf-8"))
        await tab.act(click("Hang"))
    read = await opened(caller, site, tmp_path / "trace.html")
    assert read.labels[1:] == [
        ("Run a program (1 line)", "page error"),
        ('Click "Stock"', "request failed"),
        ('Click "Hang"', "unknown"),
    ]
    assert (
        read.figures["Problems"] == "122 1 failed call, 1 failed request, 120 page errors"
        and "(20 not listed)" in read.cards[1]
    )


async def test_a_call_writes_only_its_own_card_and_the_oldest_make_room(caller, site, tmp_path, monkeypatch):
    written, piece = [], TraceHtml.piece
    monkeypatch.setattr(TraceHtml, "piece", lambda *given, **how: written.append(given[1]) or piece(*given, **how))
    monkeypatch.setattr(trace, "_MOST_CALLS", 6)
    monkeypatch.setattr(trace, "_PICTURE_BYTES", 6000)
    monkeypatch.setattr(live_file, "_WASTE", 0)
    monkeypatch.setattr(live_file, "HEAD_BYTES", 16_000)
    async with own_caller(record_trace=True, output_dir=tmp_path, viewport="400x300") as traced:
        await traced.open(site.page("<label>Name <input></label>"))
        for number in range(14):
            written.clear()
            await traced.do(fill("Name", f"Ada {number}"))
            assert 1 <= len(set(written)) <= 3  # Besides its own, those whose pictures it has pushed out.
        read = await opened(caller, site, tmp_path / "trace.html")
        content = (tmp_path / "trace.html").read_bytes()
    assert [card.partition(".")[0] for card in read.cards] == [str(number) for number in range(10, 16)]
    assert read.figures["Calls"] == "15" and "taken its room" in read.cards[0] and "No picture" not in read.cards[-1]
    assert len(content) < 2 * (16_000 + len(b" ".join(content[16_000:].split())))


@pytest.mark.parametrize(
    "code",
    [
        'fill("Word", "hunter2")',
        'fill(target="Wörd", text="hunter2")',
        'a = "hunter2"\nb = a.strip()\ntype_text(b, "Word")',
        'for field, text in {"Word": "hunter2"}.items():\n    fill(field, text)',
        'def enter(text):\n    fill("Word", text)\nenter("hunter2")',
        'texts = []\ntexts.append("hunter2")\nfill("Word", f"{texts[0]}")',
        'password = """\nhunter2"""',
        'account = {"password": "hunter2"}',
        'recipe("in.json", word="hunter2")',
        'fill("Word", "hunter2")  # It was hunter2 last week, too.',
        'fill("Word", "hunter2"',
    ],
)
def test_code_is_shown_without_what_it_may_type_into_a_password_field(code):
    shown, _ = without_typing(f'{code}\nclick("Next")', TypedSecrets(), set())
    assert "hunter2" not in shown and shown.count("\n") == code.count("\n") + 1
    assert shown.endswith('click("Next")') or code.count("(") > code.count(")")
