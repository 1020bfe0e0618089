"""Saving and replaying through the tool, judged by what the server received."""

import json
from pathlib import Path

import jsonschema
import pytest

from surefoot import click, dialog, fill, hidden, recipes, select, text, url, value
from surefoot.recipes import Recipe, from_session, replay
from surefoot.recipes.format import json_schema
from tests.support.site import ref

SIGN_UP = """<h1>Sign up</h1><form action=/done method=post>
<label>Email <input name=email value="%s"></label> <label>Seats <input name=seats></label>
<label>Address line 2 <input name=line2></label>
<label>Plan <select name=plan><option>Free<option>Team</select></label> <button>Join</button></form>"""


def invoices(*numbers):
    rows = "".join(
        f"<tr><td>Invoice {n}<td>Customer {n * 7}<td><button id=pay{n} onclick=hit('{n}')>Pay</button>" for n in numbers
    )
    return f"<input aria-label=Filter><table>{rows}</table>"


@pytest.fixture
def saved(caller, request):
    """Saves the session under the test's name, and gives the file."""

    async def save(**arguments):
        answer = await caller.call("recipe", action="save", path=request.node.originalname, **arguments)
        assert not answer.is_error, answer
        return caller.workspace.browser.files.resolve(f"{request.node.originalname}.json")

    return save


async def test_a_form_is_replayed_with_other_values_whatever_its_fields_start_with(caller, site, saved):
    site.page("<p id=who>Welcome</p>", "/done")
    await caller.open(site.page(SIGN_UP % "", "/join"))
    await caller.do(fill("Email", "ada@example.com"), fill("Seats", "2"), fill("Address line 2", "{{x}}"))
    await caller.do(select("Plan", "Team"), click("Join"), expect=[text("Welcome"), url("/done")])
    await caller.call("read", target="css=#who")
    path = await saved(vars={"email": "ada@example.com", "seats": 2}, outputs=["greeting"])
    jsonschema.validate(json.loads(path.read_text()), json_schema())

    site.page(SIGN_UP % "left@over.example", "/join")
    site.page("<p id=who>Welcome back</p>", "/done")
    answer = await caller.call("recipe", action="replay", path=path.name, vars={"email": "bo@example.com", "seats": 5})

    assert not answer.is_error
    assert site.writes[-1].body == b"email=bo%40example.com&seats=5&line2=%7B%7Bx%7D%7D&plan=Team"
    assert answer.value.outputs == {"greeting": "Welcome back"}


async def test_a_variable_chooses_the_row_and_a_missing_row_is_never_another(caller, site):
    view = await caller.open(site.page(invoices(17, 18, 170), "/list"))
    await caller.do(fill("Filter", "Invoice 17"), click(ref(view, "Pay")))
    tab = caller.tab
    recipe = from_session(tab.session, {"invoice": "Invoice 17"})

    site.page(invoices(170, 18, 92, 17), "/list")
    assert (await replay(tab, recipe, {"invoice": "Invoice 92"})).ok
    missing = await replay(tab, recipe, {"invoice": "Invoice 1"}, heal=True)

    assert (missing.failure.step, missing.failure.code) == (3, "target_missing")
    assert site.hits == ["17", "92"]


async def test_a_read_follows_its_row_whatever_it_has_come_to_say(caller, site):
    def balances(*pairs):
        return "<table>" + "".join(f"<tr><td>{who}<td>{owed} points" for who, owed in pairs) + "</table>"

    await caller.open(site.page(balances(("Ada", 3), ("Bo", 4)), "/owed"))
    cell = (await caller.act({"op": "hover", "target": "4 points"})).value.steps[0].control.ref
    await caller.call("read", target=cell)
    tab = caller.tab
    recipe = from_session(tab.session, steps=[1, 3])
    site.page(balances(("Cy", 1), ("Ada", 4), ("Bo", 9)), "/owed")

    assert (await replay(tab, recipe)).outputs == {"read1": "9 points"}


async def test_a_detour_is_dropped_and_the_recipe_still_begins_with_a_navigation(caller, site, saved):
    second = site.page("<button onclick=hit('detour')>Help</button><button onclick=hit('go')>Go</button>")
    await caller.open(site.page(f"<a href={second}>On</a>"))
    await caller.do(click("On"), click("Help"), click("Go"))
    assert '4 click button "Go"' in await caller.call("recipe", action="list")
    path = await saved(steps=["4"])

    assert Recipe.load(path).steps[0].url == second
    assert not (await caller.call("recipe", action="replay", path=path.name)).is_error
    assert site.hits == ["detour", "go", "go"]


async def test_checks_and_reads_by_ref_and_a_confirm_are_replayed(caller, site):
    page = """<label>Code <input></label><button onclick="confirm('Sure?') && (hit('gone'), %s)">Drop</button>"""
    view = await caller.open(site.page(page % "this.remove()", "/refs"))
    code, drop = ref(view, "Code"), ref(view, "Drop")
    await caller.do(fill(code, "A1"), dialog(accept=True), click(drop), expect=[value(code, "A1"), hidden(drop)])
    tab = caller.tab
    recipe = from_session(tab.session)

    assert (await replay(tab, recipe)).ok
    site.page(page % "0", "/refs")
    run = await replay(tab, recipe)

    assert (run.failure.step, run.failure.code) == (6, "check_failed")
    assert site.hits == ["gone"] * 3


async def test_steps_in_a_popup_are_replayed_there(caller, site):
    popup = site.page("<button onclick=\"hit('popup').then(() => window.close())\">OK</button>")
    await caller.open(
        site.page(f"<button onclick=window.open('{popup}')>Pick</button><button onclick=hit('top')>OK</button>")
    )
    tab = caller.tab
    await caller.do(click("Pick"))
    await caller.do(click("OK"), tab=caller.browser.tabs[-1].handle)
    await caller.do(click("OK"), tab=tab.handle)

    assert (await replay(tab, from_session(tab.session))).ok
    assert site.hits == ["popup", "top"] * 2


async def test_a_write_that_the_server_fails_stops_the_run_and_is_not_resumed(caller, site, saved):
    page = "<button onclick=\"fetch('/save?status=%d', {method: 'POST'}); this.after('Saved')\">Save</button>"
    await caller.open(site.page(page % 200, "/optimist"))
    await caller.do(click("Save"), expect=[text("Saved")])
    path = await saved()
    site.page(page % 500, "/optimist")

    assert (await caller.call("recipe", action="replay", path=path.name)).value.failure.code == "write_failed"
    assert (await caller.call("recipe", action="resume")).value.code == "not_resumable"
    assert len(site.writes) == 2


async def test_a_typed_password_is_saved_as_an_alias(caller, site, saved):
    await caller.open(site.page("<label>Password <input type=password></label>"))
    await caller.do(fill("Password", "hunter2-hunter2"))
    assert "hunter2" not in await caller.call("recipe", action="list")
    path = await saved()

    assert "hunter2" not in path.read_text()
    assert Recipe.load(path).secrets == ["password"]
    assert (await caller.call("recipe", action="replay", path=path.name)).value.code == "unknown_secret"


def test_the_public_names_are_these():
    assert recipes.__all__ == ["Difference", "Failure", "Recipe", "Repair", "Replay", "Run", "from_session", "replay"]


def test_the_published_schema_is_the_format():
    published = Path(__file__).parents[2] / "docs" / "recipe.schema.json"
    assert json.loads(published.read_text(encoding="utf-8")) == json_schema()
