"""Exports, run by Playwright itself with no Surefoot, and judged by what the server received."""

import json
from html import escape
from urllib.parse import unquote_plus

import pytest

from surefoot.cli.app import run_command
from surefoot.engine.values.steps import Check, Step
from surefoot.recipes import Recipe, from_session
from surefoot.recipes.export import export, left_behind
from surefoot.sdk.objects import engine_session
from tests.support.caller import own_caller
from tests.support.exported import LANGUAGES, passed, run_exported
from tests.support.redesigns import CASES
from tests.support.site import serve_site

HOSTILE = 'a\'b"c`${process.exit()}\\ */ """ {x} {{y}} (.*)+ </script> \u202e é😀 \\'
"""Whatever ends a string, a comment or a pattern in either language."""

INVOICES = "".join(f"<tr><td>Invoice {n}<td>Due<td><button onclick=hit('pay{n}')>Pay</button>" for n in (1, 17, 170))
EVERYTHING = f"""<title>Desk</title><script>document.title = 'The desk (1)'</script>
<table>{INVOICES}</table>
<ul><li>Milkshake<button onclick=hit('shake')>Drop</button><li>Milk<button onclick=hit('milk')>Drop</button></ul>
<h2>Home</h2><p><button onclick=hit('home')>Edit</button><h2>Work</h2><p><button onclick=hit('first')>Edit</button> <button onclick=hit('work')>Edit</button>
<p><button onclick="hit(confirm('Sure?') + ',' + prompt('Name?'))">Ask</button>
<p><input aria-label=Note onkeydown="event.ctrlKey && event.key == 'Enter' && hit(this.value)">
<p><label>Password <input type=password onchange=hit(this.value)></label>
<p><label>Size <select><option value=s>Small<option value=l>Large</select></label>
<label><input type=checkbox checked> Gift</label>
<p><input role=combobox aria-label=Town readonly onclick="towns.hidden = false">
<div id=towns role=listbox hidden onclick="hit(this.previousElementSibling.firstChild.value = event.target.innerText);
this.hidden = true"><div role=option>Oslo West</div><div role=option>Oslo</div></div>
<p><label>Scan <input type=file onchange=hit(files[0].name)></label>
<p><button draggable=true>Card</button> <button ondragover="return false" ondrop=hit('dropped')>Bin</button>
<p><button ondblclick="hit('twice' + event.shiftKey); this.remove()">Twice</button>
<p id=total>Total 42</p><a href=/popup target=_blank>Help</a>
<iframe name=side srcdoc="<button onclick=parent.hit('side')>Inner</button>"></iframe>"""

STEPS = (
    {"op": "click", "target": "css=tr:nth-child(2) button"},
    {"op": "click", "target": "css=li:nth-child(2) button"},
    {"op": "click", "target": "css=h2 ~ h2 + p button + button"},
    {"op": "click", "target": "Ask"},
    {"op": "dialog", "accept": False},
    {"op": "dialog", "text": "Ada"},
    {"op": "fill", "target": "Note", "text": "hello"},
    {"op": "press", "target": "Note", "text": "ctrl+enter"},
    {"op": "fill", "target": "Password", "text": "hunter2"},
    {"op": "select", "target": "Size", "text": "Large"},
    {"op": "uncheck", "target": "Gift"},
    {"op": "select", "target": "Town", "text": "Oslo"},
    {"op": "drag", "target": "Card", "to": "Bin"},
    {"op": "click", "target": "Twice", "count": 2, "modifiers": ["shift"]},
    {"op": "click", "target": "Inner"},
    {"op": "scroll", "text": "bottom"},
)
CHECKS = (
    ("url", None, "/desk"),
    ("title", None, "the DESK (1)"),
    ("text", None, "total 42"),
    ("text", "css=#total", "42"),
    ("no_text", None, "Total 43"),
    ("no_text", None, "Total 4"),
    ("no_text", "css=#total", "2"),
    ("value", "Note", "hello"),
    ("value", "Size", "Large"),
    ("value", "Size", "l"),
    ("checked", "Gift", "false"),
    ("visible", "Help", None),
    ("hidden", "Twice", None),
    ("count", "css=tr", "3"),
)
UNTRUE = (
    ("title", None, "The desk (.)"), ("title", None, "esk"), ("no_text", None, "Total 42"), ("hidden", "Twice", None),
    ("text", None, "Total 4"), ("text", "css=#total", "otal 42"),
)  # fmt: skip
"""Of the page as it loads. These are the kinds that a slip in the export would let pass."""
EVERYTHING_HEARD = [
    "pay17", "milk", "work", "false,Ada", "hello", "s3cret", "Oslo", "dropped", "twicetrue", "side", "scan.txt", "late",
]  # fmt: skip


WIDGETS = """<style>.icon::before {content: "\\f101"} .must::after {content: "*"} .badge {background: red; border-radius: 9px}
.drawn input {position: absolute; opacity: 0; width: 0; height: 0} ul.menu {position: absolute; background: white; margin: 0}</style>
<p><label class=must for=who>Who </label><input id=who oninput="clearTimeout(this.timer); this.timer = setTimeout(() => go.value = value, 150)"
onkeydown="event.shiftKey && event.altKey && event.key == 'Enter' && hit('held keys')">
<button id=go class=icon onclick="hit('debounced ' + value)"><div>Look</div><div>up</div></button>
<button onclick=hit('inbox')>Inbox <span class=badge>3</span></button>
<p><button id=keep onclick=hit('kept')>Keep</button> <input type=button value=Keep onclick=hit('other')>
<select aria-label=Coin onchange=hit(value)><option>Krone<option>Euro</select>
<div role=listbox aria-label=Fare onclick=hit(event.target.innerText)><div role=option>Euro</div><div role=option>Child</div></div>
<fieldset onchange=hit(event.target.value)><legend>Post</legend><label><input type=radio name=post value=express+>Express plus</label>
<label><input type=radio name=post value=express>Express</label></fieldset>
<div role=tablist aria-label=Views onclick=hit(event.target.innerText)><button role=tab>List</button><button role=tab>Map</button></div>
<p><button onclick="menu.hidden = false">Sort</button><ul id=menu class=menu hidden onclick="hit(event.target.innerText); hidden = true"><li>Map<li>Newest</ul>
<p><label class=drawn><input type=checkbox onchange="hit('wrap'); parentNode.remove()">Wrap it</label>
<p>Trays</p><div role=slider tabindex=0 aria-valuemin=0 aria-valuemax=9 aria-valuenow=1 style="height: 20px" onblur="hit('trays ' + ariaValueNow)"
onkeydown="ariaValueNow = +ariaValueNow + ({ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1}[event.key] ?? 0)"></div>
<div id=due role=group aria-label=Due onkeydown="if (isNaN(event.target.innerText)) event.target.innerText = ''"><span role=spinbutton contenteditable aria-label=day>dd</span>/<span role=spinbutton contenteditable
aria-label=month>mm</span>/<span role=spinbutton contenteditable aria-label=year onblur="hit(due.innerText)">yyyy</span></div>
<p><label>Born <input type=date onblur=hit(value)></label>
<div contenteditable aria-label=Story onpaste="hit(innerText = event.clipboardData.getData('text/plain')); return false">Once</div>
<table><tr><th>From<th>To<th>Fee<th><tr><td>Bo<td>Ada<td>1,200.50 €<td><button onclick=hit('bo')>Void</button>
<tr><td>Ada<td>Bo<td>3 €<td><button onclick=hit('ada')>Void</button></table>
<h2>Old</h2><a href=# onclick=hit('old')>Open</a><h2>New</h2><h3>Today</h3><a href=# onclick=hit('new')>Open</a>
<ul><li>Order 12 of May <input type=checkbox onchange=hit(12)><li>Order 1 of May <input type=checkbox onchange=hit(1)></ul>
<dl><dt>Sum due:<dd>1.234,50 €</dl><p id=made></p>
<button onclick="made.innerText = 'Made ticket 4711'; hit(innerWidth + ' ' + matchMedia('(prefers-color-scheme: dark)').matches)">Make</button>
<button onclick="hit('asked ' + confirm('Sure?'))">Ask</button>"""
WIDGET_STEPS = (
    {"op": "fill", "target": "Who", "text": "Ada"},
    {"op": "click", "target": "Look up"},
    {"op": "press", "target": "Who", "text": "shift+Enter", "modifiers": ["alt"]},
    {"op": "click", "target": "Inbox"},
    {"op": "click", "target": "css=#keep"},
    {"op": "click", "target": "css=[role=option]:first-child"},
    {"op": "select", "target": "Coin", "text": "euro"},
    {"op": "select", "target": "Fare", "text": "Child"},
    {"op": "select", "target": "Post", "text": "Express"},
    {"op": "select", "target": "Views", "text": "Map"},
    {"op": "select", "target": "Sort", "text": "Map"},
    {"op": "check", "target": "Wrap it"},
    {"op": "fill", "target": "Trays", "text": "4"},
    {"op": "fill", "target": "Due", "text": "2031-04-17"},
    {"op": "fill", "target": "Born", "text": "3 March 1990"},
    {"op": "fill", "target": "Story", "text": "Twice"},
    {"op": "click", "target": "Void", "row": {"From": "Ada"}},
)
BY_HAND = (
    {"op": "click", "role": "button", "row": {"To": "Ada"}},
    {"op": "check", "role": "checkbox", "row": "Order 1"},
    {"op": "click", "target": "Open", "role": "link", "within": "New"},
    {"op": "click", "target": "Not now", "optional": True},
    {"op": "fill", "target": "Story", "text": "{{blank}}", "skip_empty": True},
    {"op": "click", "target": "Make", "optional": True, "size": "700x900", "media": "dark"},
    {"op": "dialog", "accept": False, "optional": True},
    {"op": "expect", "kind": "text", "value": "Made ticket {{ticket}}", "learns": {"ticket": "12"}},
    {"op": "fill", "target": "Story", "text": "About {{ticket}}", "skip_empty": True},
    {"op": "click", "target": "Ask"},
    {"op": "dialog", "accept": True},
    {"op": "read", "output": "rows", "fields": [{"fee": "number"}]},
    {"op": "read", "output": "sums", "fields": {"sum_due": "number", "fees": [{"from": "string", "fee": "number"}]}},
)
WIDGETS_HEARD = [
    "debounced Ada", "held keys", "inbox", "kept", "Euro", "Euro", "Child", "express", "Map", "Map", "wrap", "trays 4",
    "17/04/2031", "1990-03-03", "Twice", "ada", "bo", "1", "new", "700 true", "About 4711", "asked true",
]  # fmt: skip
SUMS = {"sum_due": 1234.5, "fees": [{"from": "Bo", "fee": 1200.5}, {"from": "Ada", "fee": 3}]}


async def record_widgets(tab, site):
    """It begins with a sign-in that the page does not offer."""
    await tab.navigate(site.page(WIDGETS, "/widgets"))
    for step in WIDGET_STEPS:
        receipt = await tab.act(Step.parse(step))
        assert receipt.steps[0].state == "done", receipt.steps
    data = json.loads(from_session(tab.session).to_json())
    opening, *steps = data["steps"]
    for step in steps:
        step["target"].pop("css", None)
    sign_in = {"op": "fill", "target": "Password", "secret": "password", "once": True}
    return Recipe.parse(data | {"variables": {"blank": " "}, "steps": [opening, sign_in, *steps, *BY_HAND]})


def with_output_sent(source, language):
    """The runners report outputs in different ways, so the test ends by posting its last to the server."""
    ending = {
        "typescript": "\n  await page.request.post(new URL('/output', page.url()).href, { data: test.info().attachments.at(-1).body });",
        "python": "\n    page.request.post(page.url.rpartition('/')[0] + '/output', data=request.node.user_properties[-1][1])",
    }[language]
    (line,) = (line for line in source.splitlines() if "sum_due" in line)
    return source.replace(line, line + ending).replace(", record_property)", ", record_property, request)")


async def record_everything(tab, site, scan):
    site.page("<button onclick=\"fetch('/slow?delay=300').then(() => hit('late'))\">Got it</button>", "/popup")
    await tab.navigate(site.page(EVERYTHING, "/desk"))
    for step in (*STEPS, {"op": "upload", "target": "Scan", "files": [str(scan)]}):
        receipt = await tab.act(Step.parse(step))
        assert receipt.steps[0].state == "done", receipt.steps
    verdict = await tab.verify(*(Check(kind=kind, target=target, value=value) for kind, target, value in CHECKS))
    assert all(each.passed for each in verdict.checks), verdict
    await tab.read(target="css=#total")
    await tab.act(Step(op="click", target="Help"))
    assert (await tab.session.tabs[-1].act(Step(op="click", target="Got it"))).ok
    data = json.loads(from_session(tab.session).to_json())
    for step in data["steps"][1:4]:
        del step["target"]["css"]  # As if it had been clicked by its ref.
    return Recipe.parse(data)


async def record_hostile(tab, site):
    words = escape(HOSTILE)
    button = f'<button onclick="hit(note.value + this.value); out.innerText = note.value" value=!>{words}</button>'
    page = f"<label>In {words}<input id=note></label><table><tr><td>Row {words}<td>{button}<tr><td>Other<td>{button}"
    site.page(f"{page}</table><p id=out></p><script>hit(location.search)</script>", "/hostile")
    await tab.navigate(site.url("/hostile?q=seek"))
    steps = Step(op="fill", target="css=input", text=HOSTILE), Step(op="click", target="css=tr:first-child button")
    assert (await tab.act(*steps, expect=[Check(kind="text", target="css=#out", value=HOSTILE)])).ok
    data = json.loads(from_session(tab.session, {"query": "seek"}).to_json())
    for step in data["steps"][1:3]:
        del step["target"]["css"]
    return Recipe.parse(data | {"description": f"{HOSTILE}\n'); throw 1 //"})


@pytest.fixture(scope="module")
async def recorded(private_home, tmp_path_factory):
    """A site, and recipes of it. The browser that recorded them is closed."""
    scan, recipes = tmp_path_factory.mktemp("files") / "scan.txt", {}
    scan.write_text("x")
    async with serve_site() as site:
        async with own_caller(allow_file=[scan], allow_password_text=True, allow_sensitive_artifacts=True) as caller:
            tab = await caller.browser.open()
            for name, case in CASES.items():
                await case.record(tab, site)
                recipes[name] = from_session(tab.session, case.variables)
                engine_session(tab.session).journal.clear()
            recipes["hostile"] = await record_hostile(tab, site)
            engine_session(tab.session).journal.clear()
            recipes["widgets"] = await record_widgets(tab, site)
            engine_session(tab.session).journal.clear()
            recipes["everything"] = await record_everything(tab, site, scan)
        yield site, recipes


def untrue(site):
    opening = [{"op": "navigate", "url": site.url("/desk")}]
    for number, (kind, target, value) in enumerate(UNTRUE):
        check = {"op": "expect", "kind": kind, "target": target, "value": value, "ms": 0}
        yield f"untrue_{kind}{number}", Recipe.parse({"version": 1, "steps": [*opening, check]})
    site.page("<button onclick=\"fetch('/pay?status=409', {method: 'POST'})\">Pay</button><p>Unpaid order 17", "/till")
    till = {"op": "navigate", "url": site.url("/till")}
    yield "refused", Recipe.parse({"version": 1, "steps": [till, {"op": "click", "target": "Pay", "answer": "write"}]})
    check = {"op": "expect", "kind": "text", "value": "Paid order {{order}}", "learns": {"order": "5"}, "ms": 0}
    yield "half_a_word", Recipe.parse({"version": 1, "steps": [till, check]})


@pytest.mark.timeout(600)
@pytest.mark.parametrize("language", LANGUAGES)
async def test_exports_do_what_was_recorded(recorded, language, tmp_path):
    site, recipes = recorded
    site.received.clear()
    values = {name: value for case in CASES.values() for name, value in case.others.items()} | {"query": HOSTILE}
    environment = {f"RECIPE_{name.upper()}": value for name, value in values.items()} | {"SECRET_PASSWORD": "s3cret"}
    sources = {name: export(recipe, language) for name, recipe in (*recipes.items(), *untrue(site))}
    sources["widgets"] = with_output_sent(sources["widgets"], language)
    cases, printed = await run_exported(tmp_path, language, sources, environment)
    assert {name: passed(case) for name, case in cases.items()} == {name: name in recipes for name in sources}, printed
    heard = [unquote_plus(hit) if hit.startswith("?") else hit for hit in site.hits]
    wanted = [
        *(case.replayed for case in CASES.values()),
        *EVERYTHING_HEARD,
        *WIDGETS_HEARD,
        f"?q={HOSTILE}",
        f"{HOSTILE}!",
    ]
    assert sorted(heard) == sorted(wanted)
    assert [json.loads(each.body) for each in site.received if each.path == "/output"] == [SUMS]
    assert not [loss for recipe in recipes.values() for loss in left_behind(recipe)]
    assert "hunter2" not in sources["everything"]
    assert "\u202e" not in sources["hostile"]


def test_the_command_takes_the_language_from_the_file_and_spares_the_recipe(tmp_path, capsys):
    recipe = tmp_path / "recipe.json"
    click = {"op": "click", "target": {"role": "button", "name": "Save"}}
    Recipe.parse({"version": 1, "steps": [{"op": "navigate", "url": "https://shop.example"}, click]}).save(recipe)
    assert run_command(["export", str(recipe)]) == 0
    assert "await page.getByRole('button', { name: 'Save', exact: true }).click();" in capsys.readouterr().out
    assert run_command(["export", str(recipe), "-o", str(tmp_path / "test_shop.py")]) == 0
    assert 'page.get_by_role("button", name="Save", exact=True).click()' in (tmp_path / "test_shop.py").read_text()
    assert run_command(["export", str(recipe), "-o", str(recipe)]) == 2
    assert Recipe.load(recipe)


def test_a_guessed_name_is_not_exported_as_if_it_were_the_name(tmp_path, capsys):
    steps = [{"op": "navigate", "url": "https://shop.example"}, {"op": "click", "target": "has=Save|Update"}]
    Recipe.parse({"version": 1, "steps": steps}).save(recipe := tmp_path / "recipe.json")
    assert run_command(["export", str(recipe)]) == 2
    assert "Give the name in the recipe" in capsys.readouterr().err


async def test_what_is_lost_is_said_by_step_and_the_test_is_named_after_the_file(impatient, capsys):
    steps = [
        {"op": "navigate", "url": "https://shop.example/a/b?c=d"},
        {"op": "click", "target": {"role": "button", "name": "trash", "tag": "i", "classes": "fa fa-trash", "accessible": False}},
        {"op": "read", "output": "terms", "query": HOSTILE.replace("{{y}}", "")},
        {"op": "read", "output": "order", "fields": {"due": "date"}},
        {"op": "read", "output": "price", "fields": {"price": "number"}},
    ]  # fmt: skip
    path = impatient.workspace.browser.files.writable("empty-cart.json")
    Recipe.parse({"version": 1, "steps": steps}).save(path)
    wrote, *losses = (await impatient.call("recipe", action="export", path=path.name, language="python")).splitlines()
    assert wrote.startswith("Wrote") and [loss[:6] for loss in losses] == ["Step 2", "Step 3", "Step 4"]
    source = path.with_name("empty-cart_test.py").read_text()
    assert "def test_empty_cart(" in source and all(f"# {loss}\n" in source for loss in losses)
    capsys.readouterr()
    assert run_command(["export", str(path)]) == 0
    printed = capsys.readouterr()
    assert printed.err.splitlines() == losses and "test('empty-cart'," in printed.out

    (program := path.with_name("job.py")).write_text("open('https://shop.example')")
    assert "job.py is a program" in await impatient.call("recipe", action="export", path=program.name)
    assert run_command(["export", str(program)]) == 2
    assert "job.py is a program" in capsys.readouterr().err
