"""Exports, run by Playwright itself with no Surefoot, and judged by what the server received."""

import json
from html import escape
from urllib.parse import unquote_plus

import pytest

from surefoot.cli.app import run_command
from surefoot.engine.values.steps import Check, Step
from surefoot.recipes import Recipe, from_session
from surefoot.recipes.export import export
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
    ("value", "Note", "hello"),
    ("value", "Size", "Large"),
    ("value", "Size", "l"),
    ("checked", "Gift", "false"),
    ("visible", "Help", None),
    ("hidden", "Twice", None),
    ("count", "css=tr", "3"),
)
UNTRUE = (("title", None, "The desk (.)"), ("no_text", None, "Total 42"), ("hidden", "Twice", None))
"""Of the page as it loads. These are the kinds that a slip in the export would let pass."""
EVERYTHING_HEARD = [
    "pay17", "milk", "work", "false,Ada", "hello", "s3cret", "Oslo", "dropped", "twicetrue", "side", "scan.txt", "late",
]  # fmt: skip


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
            recipes["everything"] = await record_everything(tab, site, scan)
        yield site, recipes


def untrue(site):
    opening = [{"op": "navigate", "url": site.url("/desk")}]
    for kind, target, value in UNTRUE:
        check = {"op": "expect", "kind": kind, "target": target, "value": value, "ms": 0}
        yield f"untrue_{kind}", Recipe.parse({"version": 1, "steps": [*opening, check]})


@pytest.mark.timeout(600)
@pytest.mark.parametrize("language", LANGUAGES)
async def test_exports_do_what_was_recorded(recorded, language, tmp_path):
    site, recipes = recorded
    site.received.clear()
    values = {name: value for case in CASES.values() for name, value in case.others.items()} | {"query": HOSTILE}
    environment = {f"RECIPE_{name.upper()}": value for name, value in values.items()} | {"SECRET_PASSWORD": "s3cret"}
    sources = {name: export(recipe, language) for name, recipe in (*recipes.items(), *untrue(site))}
    cases, printed = await run_exported(tmp_path, language, sources, environment)
    assert {name: passed(case) for name, case in cases.items()} == {name: name in recipes for name in sources}, printed
    heard = [unquote_plus(hit) if hit.startswith("?") else hit for hit in site.hits]
    wanted = [*(case.replayed for case in CASES.values()), *EVERYTHING_HEARD, f"?q={HOSTILE}", f"{HOSTILE}!"]
    assert sorted(heard) == sorted(wanted)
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
