"""What is typed into password, code and card fields: in nothing that is shown or kept, and at no cost to other text."""

import asyncio
import base64
import io
import json
import random
import re
import string
from contextlib import asynccontextmanager
from dataclasses import replace
from urllib.parse import quote, quote_plus, unquote_plus

import pytest
from aiohttp import web
from PIL import Image

from surefoot.cli.shell import output
from surefoot.engine.values.builders import click, fill, press, text, type_text, value
from surefoot.policy.typed_secrets import TypedSecrets
from surefoot.programs.results import Outcome
from surefoot.server.watch.feed import Feed
from tests.support.caller import own_caller
from tests.support.command import kept_open
from tests.support.waiting import until
from tests.support.watching import served_agent

ECHO = """<form id=f onsubmit="return false"><input aria-label=Who name=who><input aria-label="{label}" name={name} {kind}>
</form><button onclick="send(f.{name}.value)">Send</button><button onclick="send(prompt('Your password, please'))">Ask</button>
<p id=out></p><script>
function send(said) {{
  const form = new FormData();
  form.set('{name}[{other}]', said);
  document.title = out.textContent = 'You gave ' + said + ' just now';
  history.replaceState(0, '', '?{other}=' + encodeURIComponent(said));
  console.error('Got', said, btoa(unescape(encodeURIComponent('who:' + said))));
  fetch('/echo', {{method: 'POST', body: form}});
  fetch('/echo', {{method: 'POST', body: JSON.stringify({{{other}: [{{{name}: said}}]}})}});
  fetch('/held?{other}=' + encodeURIComponent(said), {{method: 'POST', body: new URLSearchParams({{{other}: said}})}});
}}</script>"""
SCRIPT = "const it = document.forms[0][1]; it.value = TEXT; it.dispatchEvent(new Event('input', {bubbles: true}))"
KINDS = (
    "type=password",
    "autocomplete=one-time-code",
    "autocomplete=cc-csc",
    "style='-webkit-text-security: disc'",
)


class Watcher:
    """The watch page's end of a feed."""

    def __init__(self):
        self.heard, self.said = [], asyncio.Queue()

    async def receive(self):
        return await self.said.get()

    async def send(self, message):
        self.heard.append(message)

    @property
    def desk(self):
        return next((each["desks"][0] for each in reversed(self.heard) if each["type"] == "desks"), {})

    async def enters(self, tab, *messages):
        for message in ({"type": "show", "desk": 0}, {"type": "take"}):
            self.said.put_nowait(message | {"tab": tab})
        await until(lambda: self.desk.get("holder") == "you")
        for message in (*keys("Tab", "Tab"), *messages, {"type": "give"}):
            self.said.put_nowait(message | {"tab": tab})
        await until(lambda: self.desk["holder"] == "agent")


def keys(*chords):
    return [{"type": "key", "chord": each, "mac": False} for each in chords]


@asynccontextmanager
async def watched(**settings):
    async with served_agent(**settings) as agent:
        watcher = Watcher()
        feeding = asyncio.create_task(Feed([agent.served], watcher).run())
        yield agent, watcher
        watcher.said.put_nowait(None)
        await feeding


def spellings(password):
    core = re.search(r"[A-Za-z0-9]{8,}", password)[0]
    encoded = base64.b64encode(f"who:{password}".encode()).decode()
    return {core, password, quote(password, safe=""), quote_plus(password), encoded[8:20]}


async def test_no_password_shows_anywhere_however_it_got_in(site, tmp_path):
    chance, passwords, replies, inspected = random.Random(28), {}, [], set()

    def word(letters=string.ascii_lowercase, length=7):
        return "".join(chance.choices(letters, k=length))

    async def echo(request):
        return web.Response(text=f"Sent: {site.received[-1].body.decode()}")

    site.route("/echo", echo)
    settings = {"record_trace": True, "record_har": True, "har_bodies": "embed", "capture_network": True}
    settings |= {"output_dir": tmp_path, "debug_log": tmp_path / "debug.log", "allow_sensitive_artifacts": True}
    async with watched(**settings, confirm_writes="/held", page_script=True, viewport="400x300") as (agent, watcher):

        async def call(tool, **arguments):
            replies.append(reply := await agent.call(tool, **arguments))
            return reply

        def act(*steps):
            return call("act", steps=[each.model_dump(exclude_defaults=True) for each in steps])

        def program(code):
            return call("program", code=code)

        async def replay(path, source, password):
            (tmp_path / path).write_text(source)
            await call("recipe", action="replay", path=path, vars={"given": password})

        def person(*messages):
            return watcher.enters(agent.served.workspace.current.handle, *messages)

        def recipe(label):
            url = agent.served.workspace.current.url
            steps = [{"op": "navigate", "url": url}, {"op": "fill", "target": label, "text": "{{given}}"}]
            return json.dumps({"version": 1, "variables": {"given": None}, "steps": steps})

        routes = {
            "fill": lambda label, it: act(fill(label, it)),
            "type": lambda label, it: act(type_text(it, target=label)),
            "type at the focus": lambda label, it: act(click(label), type_text(it)),
            "type after a tab": lambda label, it: act(type_text(f"Ada\t{it}", target="Who")),
            "single keys": lambda label, it: act(click(label), *map(press, it)),
            "program": lambda label, it: program(f"fill({label!r}, {it!r})  # {it}\nprint({it!r})"),
            "dictionary": lambda label, it: program(f"d = {{'a': {it!r}}}\nfill({label!r}, d['a'])"),
            "tuples": lambda label, it: program(f"for f, t in [('Who', 'Ada'), ({label!r}, {it!r})]: fill(f, t)"),
            "pieces": lambda label, it: program(f"fill({label!r}, {it[:5]!r} + {it[5:]!r})"),
            "recipe": lambda label, it: replay("given.json", recipe(label), it),
            "saved program": lambda label, it: replay("given.py", f"fill({label!r}, vars['given'])", it),
            "page script": lambda _, it: call("script", source=SCRIPT.replace("TEXT", json.dumps(it))),
            "person's keys": lambda _, it: person(*keys(*it[:3], "x", "Backspace", *it[3:])),
            "person's text": lambda _, it: person({"type": "text", "text": it}),
            "person's paste": lambda _, it: person({"type": "paste", "text": it}),
            "prompt": lambda _, it: call(
                "act", steps=[{"op": "click", "target": "Ask"}, {"op": "dialog", "accept": True, "text": it}]
            ),
        }
        for number, (route, enter) in enumerate(routes.items()):
            ending = "!" if "keys" in route else chance.choice(["&ü=", ' "/', "%<\\", "#+'"])
            label, password = word().title(), word(string.ascii_letters + string.digits, 10) + ending
            passwords[route] = password
            page = ECHO.format(label=label, name=word(), other=word(), kind=chance.choice(KINDS))
            await call("navigate", url=site.page(page))
            await enter(label, password)
            await call("recipe", action="save", path=f"program{number}.py")
            if route != "prompt":
                await call("observe")
                await act(click("Send"))
            (held,) = await until(lambda: watcher.desk.get("writes"), 15)
            watcher.said.put_nowait({"type": "decide", "desk": 0, "number": held["number"], "choice": "allow"})
            await until(lambda: not watcher.desk["writes"])
            assert "You gave [masked] just now" in await call("observe"), route
            await call("verify", checks=[{"kind": "text", "value": "You gave"}])
            for tool, arguments in [("read", {"format": "html"}), ("tabs", {}), ("inspect", {"what": "console"})]:
                await call(tool, **arguments)
            requests = re.findall(r"(?m)^(\d+) POST", await call("inspect", what="network"))
            fresh = set(requests) - inspected
            assert len(fresh) == 3
            inspected |= fresh
            for request in sorted(fresh):
                assert "[masked]" in await call("inspect", request=int(request))
            assert not (await call("recipe", action="save", path=f"steps{number}.json")).is_error
            sent = [each.body.decode() for each in site.writes if each.path == "/held"][-1]
            assert unquote_plus(sent.partition("=")[2]) == password
        await until(lambda: len([each for each in watcher.heard if each["type"] == "call"]) >= len(replies))
    shown = {f"reply {number}": str(reply) for number, reply in enumerate(replies)}
    shown |= {f"feed {number}": json.dumps(each, ensure_ascii=False) for number, each in enumerate(watcher.heard)}
    shown |= {path.name: path.read_text(errors="replace") for path in tmp_path.rglob("*") if path.is_file()}
    assert {"trace.html", "network.har", "debug.log", "program5.py", "program7.py", "steps15.json"} <= shown.keys()
    leaks = [
        (route, place, content[max(0, content.find(form) - 80) :][:160])
        for route, password in passwords.items()
        for place, content in shown.items()
        for form in spellings(password)
        if form in content
    ]
    assert leaks == []


PAY = """<h1>Room 123, order SO-4821</h1><form method=post action=/pay><input aria-label=Sum name=sum>
<input aria-label="Card number" name=a oninput="value = value.replace(/ /g, '').replace(/(....)(?=.)/g, '$1 ')">
<input aria-label="CVV (3 digits)" name=b><input aria-label=Word type=password name=c>
<input type=hidden name=token_amount value=7><input type=hidden name=secretary value=Bo><button>Pay</button></form>
<button onclick="fetch('/pay', {method: 'POST', body: JSON.stringify({x: +document.forms[0].b.value, y: 5})})">Script</button>
<button onclick="fetch('/pay?room=123', {method: 'POST', body: JSON.stringify({room: 123})})">Book</button>"""
CARD = "4012888888881881"


@pytest.fixture(scope="module")
async def stage():
    offline = "--host-resolver-rules=MAP shop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    async with kept_open(watched(confirm_writes="/pay", browser_arg=[offline], target_timeout=0.2)) as both:
        yield both


async def card_for(stage, *steps):
    agent, watcher = stage
    reply = await agent.call("act", steps=[each.model_dump(exclude_defaults=True) for each in steps])
    (held,) = await until(lambda: watcher.desk.get("writes"), 15)
    watcher.said.put_nowait({"type": "decide", "desk": 0, "number": held["number"], "choice": "deny"})
    await until(lambda: not watcher.desk["writes"])
    return dict(held["fields"]), held["url"], reply + await agent.call("observe")


async def test_a_short_code_is_masked_in_its_own_field_and_nowhere_else(stage, site):
    agent, watcher = stage
    await agent.do("navigate", url=site.page(PAY))
    steps = fill("Sum", "123"), fill("Card number", CARD), fill("CVV (3 digits)", "123"), fill("Word", "4821")
    fields, _, said = await card_for(stage, *steps, click("Pay"))
    assert fields == {"sum": "123", "token_amount": "7", "secretary": "Bo"} | dict.fromkeys("abc", "[masked]")
    assert "Room 123, order SO-4821" in said and '"Sum" = "123"' in said
    assert not re.search("4012 ?8888|8888 ?1881", said + json.dumps(watcher.heard)) and not re.search(
        r'CVV.*"123"', said
    )
    assert (await card_for(stage, click("Script")))[0] == {"x": "[masked]", "y": "5"}
    fields, url, _ = await card_for(stage, fill("Sum", "9"), click("Book"))
    assert fields == {"room": "123"} and url.endswith("room=123")


async def test_the_calls_show_no_password_whose_fill_was_refused(stage, site):
    agent, _ = stage
    await agent.do("navigate", url=site.page(PAY, host="shop.test"))
    for code in (
        "login = {'user': 'ada', 'x': 'hush-one'}\nfill('Word', login['x'])",
        "a, b = 'ada', 'hush-two'\nfill('Nowhere', b)",
        "kept = ('hush-three',)",
        "fill('Word', kept[0])",
    ):
        reply = await agent.call("program", code=code)
        assert reply.is_error == ("fill" in code) and "hush" not in reply
    reply = await agent.call("program", code="fill('PIN', 7391); print(1)")
    assert "fill('PIN', \"[masked]\")" in reply.value.problem.source
    listed = str([replace(call, seconds=0) for call in agent.served.history.calls])  # A timing may spell the PIN.
    assert "hush" not in listed and "7391" not in listed and "fill('Word', kept[0])" in listed


async def test_what_a_person_typed_cannot_be_read_or_typed_again(stage, site):
    agent, watcher = stage
    page = "<input><input aria-label=Word type=password oninput='out.innerText = value'><p id=out></p>"
    await agent.do("navigate", url=site.page(page))
    await watcher.enters(agent.served.workspace.current.handle, *keys(*"their-own1"))
    await agent.do("observe")
    reply = await agent.call("program", code="print(read()[::-1])\nfill('Word', read())")
    assert "nwo" not in reply and reply.value.problem.code == "redacted_text"


async def test_a_person_who_types_during_a_call_is_not_taken_for_the_caller(stage, site):
    agent, _ = stage
    page = "<input aria-label=Word type=password oninput='out.innerText = value'><p id=out></p>"
    await agent.do("navigate", url=site.page(page))
    reply = await agent.call("program", code="click('Word'); press('a'); type_text('-of-ours1'); print(read()[::-1])")
    assert "1sruo" in reply
    async with agent.served.workspace.current.call() as driver:
        await driver.channel.send("Input.insertText", text="-and-theirs2")
        await driver.channel.send("Runtime.evaluate", expression="0")
    reply = await agent.call("program", code="print(read()[::-1])")
    assert not reply.is_error and "srieht" not in reply


async def test_a_program_gets_and_saves_data_as_it_is(caller, site):
    page = """<table><tr><th>Who<th>First<tr><td>Ada<td>Start-2031x</table><input type=password id=a aria-label=New>
    <input type=password id=b aria-label=Again><button onclick="hit(a.value + ' ' + b.value)">Set</button>"""
    await caller.open(site.page(page))
    code = "fill('New', rows()[0]['First'])\nfill('Again', rows()[0]['First'])\nclick('Set')\nprint(rows())\n"
    reply = await caller.call("program", code=code + "save('first.csv', rows())")
    assert site.hits == ["Start-2031x Start-2031x"] and "'First': '[masked]'" in reply
    assert "Start-2031x" in (caller.workspace.settings.output_dir / "first.csv").read_text()
    assert (await caller.act(fill("Again", "[masked]"))).value.steps[0].code == "redacted_text"


@pytest.mark.parametrize("full_page", [False, True])
async def test_a_picture_has_a_cover_on_a_card_that_was_typed(caller, site, full_page):
    page = """<body style=color:red;font-size:30px><input autocomplete=cc-number aria-label=Card style=color:red;font-size:30px
    oninput="out.innerText = value"><p id=out style=margin-top:900px></p><p style=position:absolute;top:99px;color:blue>Sum</p>"""
    await caller.open(site.page(page))
    await caller.do(fill("Card", CARD))
    pixels = Image.open(io.BytesIO((await caller.call("screenshot", full_page=full_page)).value.data)).getcolors(10**6)
    assert any(blue > red + 100 for _, (red, _, blue) in pixels)
    assert not any(red > blue + 100 for _, (red, _, blue) in pixels)


async def test_a_plain_word_is_masked_unless_it_was_in_sight(caller, site):
    page = """<h1>The registry</h1><input type=password aria-label=Word id=a><p id=out></p><a href=/admin/>admin</a>
    <button onclick="out.innerText = 'Not ' + a.value + ', nor Marmalade or marmalades'">Go</button>"""
    await caller.open(site.page(page))
    for word in ("registry", "admin"):
        await caller.do(fill("Word", word), click("Go"))
    await caller.do(fill("Word", "marmalade"), click("Go"))
    view = await caller.call("observe")
    assert all(each in view for each in ("The registry", '"admin"', "Not [masked], nor Marmalade or marmalades"))


async def test_codes_are_concealed_and_their_lookalikes_are_not(caller, site):
    boxes = "".join(
        f"<input maxlength=1 name=d{n} aria-label='Digit {n}' oninput=nextSibling.focus()>" for n in range(6)
    )
    page = f"""<div>{boxes}<a href=#>Help</a></div><input aria-label="Card number"><input aria-label="Password hint">
    <input aria-label="PIN code" autocomplete=postal-code><input aria-label="Security code" value=kept><p id=out></p>
    <button onclick="out.innerText = 'Code ' + [...document.querySelectorAll('div input')].map((box) => box.value).join('')">Go</button>"""
    await caller.open(site.page(page))
    plain = {"Card number": "20417733", "Password hint": "first-pet9", "PIN code": "560001"}
    await caller.do(fill("Digit 0", "905173"), *map(fill, plain, plain.values()), click("Go"))
    view = await caller.call("observe")
    assert "Code [masked]" in view and view.count("concealed") == 6
    assert all(f'= "{each}"' in view for each in (*plain.values(), "kept"))
    await caller.do(fill("Security code", "882"), expect=[value("Security code", "882")])
    assert "882" not in await caller.call("verify", checks=[value("Security code", "1")])


SIGN_IN = """<form onsubmit="hit(u.value + ' ' + p.value); out.innerText = 'In as ' + p.value; return false">
<input id=u aria-label=User><input id=p type=password aria-label=Word><button>Go</button></form><p id=out></p>"""


async def test_what_is_saved_asks_for_its_password_and_replays(site, tmp_path):
    url, secrets = site.page(SIGN_IN), tmp_path / "secrets.toml"
    secrets.write_text(f'[word]\nvalue = "from-the-file"\norigins = ["{site.url("")}"]')
    async with own_caller(secrets=secrets, output_dir=tmp_path / "out") as caller:

        async def saved_and_replayed(path, **values):
            reply = await caller.call("recipe", action="save", path=path)
            assert not (await caller.call("recipe", action="replay", path=path, vars=values)).is_error
            return reply, (tmp_path / "out" / path).read_text()

        await caller.open(url)
        await caller.do(type_text("root\t", target="User"), type_text("typed-one1\n"), expect=[text("as typed-one1")])
        reply, recipe = await saved_and_replayed("in.json", word="given-one1")
        assert "typed-one1" not in recipe and "word is a password" in reply

        await caller.call("program", code=f"open({url!r})\nfill('User', 'root')\nfill('Word', 'root')\nclick('Go')")
        reply, code = await saved_and_replayed("direct.py")
        assert "fill('User', 'root')\nfill('Word', secret=\"word\")" in code and "the secret word" in reply

        await caller.call("program", code=f"open({url!r})\ntype_text('bo\\ttyped-two2\\n', 'User')")
        reply, code = await saved_and_replayed("keys.py", word="given-two2")
        assert "typed-two2" not in code and "the variable word" in reply
    expected = [
        "root typed-one1",
        "root given-one1",
        "root root",
        "root from-the-file",
        "bo typed-two2",
        "bo given-two2",
    ]
    assert site.hits == expected


@pytest.mark.parametrize("later", ["print(1 / 0)", "click(", "no_such_function()"])
async def test_saving_never_keeps_an_older_program(caller, site, later):
    await caller.call("program", code=f"open({site.page('Hi')!r})")
    assert (await caller.call("program", code=later)).is_error
    assert (await caller.call("recipe", action="save", path="older.py")).value.code == "nothing_to_save"
    assert not (caller.workspace.settings.output_dir / "older.py").exists()


def test_the_shells_json_is_masked_as_its_text_is():
    typed = TypedSecrets()
    typed.add('hunter"2')
    answer = output.answer("", as_json=True, value=Outcome('Got hunter"2', done=1), mask=typed.mask)
    assert json.loads(answer["out"])["value"]["printed"] == "Got [masked]"


@pytest.mark.parametrize(
    ("more", "others", "shown"), [("role=combobox", 0, True), ("", 2, True), ("", 1, False), ("name=pwd", 2, False)]
)
async def test_a_field_that_only_wards_off_autofill_is_no_password(site, more, others, shown):
    fields = f"<input aria-label=Word autocomplete=new-password {more}>" + "<input autocomplete=new-password>" * others
    async with own_caller() as caller:
        await caller.open(site.page(fields))
        assert ("Montevideo-7" in await caller.do(fill("Word", "Montevideo-7"))) == shown
