"""Healing finds what was redesigned, and never anything else."""

import os
from unittest import mock

import pytest

from surefoot import click, fill, text
from surefoot.models import Models
from surefoot.recipes import Recipe, Replay, from_session, replay
from surefoot.recipes.healing.meaning import Likeness, harmless, likeness
from tests.support.model_server import ModelServer, decide
from tests.support.redesigns import CASES
from tests.support.site import ref


@pytest.mark.parametrize("name", CASES)
async def test_a_screen_is_recorded_replayed_redesigned_healed_and_replayed_again(tab, site, name):
    case = CASES[name]
    await case.record(tab, site)
    recipe = from_session(tab.session, case.variables)
    assert (await replay(tab, recipe, case.others)).failure is None

    case.serve(site, True)
    healed = await replay(tab, recipe, heal=True)
    assert healed.failure is None
    assert [repair.step for repair in healed.repairs] == list(range(2, 2 + len(case.steps)))  # Every locator missed.
    assert (await replay(tab, Recipe.parse(healed.recipe.model_dump(by_alias=True)), case.others)).failure is None

    assert site.hits == [case.recorded, case.replayed] * 2


def button(name, id=""):
    return f"""<button {id and f"id={id}"} onclick="hit('{name}')">{name}</button>"""


def rows(*names):
    return "<table>" + "".join(f"<tr><td>{name}<td>{button('Remove')}" for name in names) + "</table>"


def panels(*names):
    return "".join(f"<h2>{name}</h2><p>About {name}</p>{button('Reset')}" for name in names)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("Save", button("Save", "main"), button("Delete", "main")),
        ("Enable", button("Enable", "toggle"), button("Disable", "toggle")),
        ("Save", button("Save", "main"), button("Save draft")),
        ("Speichern", button("Speichern", "main"), button("Löschen", "main")),
        ("Save", button("Save") + button("Save copy"), button("Save copy")),
        ("Save", button("Save"), button("Save changes") + button("Save now")),
        ("Remove", rows("Ada", "Bo"), rows("Bo")),
        ("Remove", rows("Invoice 1", "Invoice 2"), rows("Invoice 12", "Invoice 2")),
        ("Reset", panels("Theme", "Account"), panels("Account")),
        ("Add", button("Add") * 2, button("Add")),
    ],
    ids=range(10),
)
async def test_nothing_of_another_meaning_is_clicked(tab, site, name, before, after):
    view = await tab.navigate(site.page(before, "/page"))
    await tab.act(click(next(control.ref for control in view.controls if control.name == name)))
    recipe = from_session(tab.session)
    assert (await replay(tab, recipe)).ok
    site.page(after, "/page")

    run = await replay(tab, recipe, heal=True)

    assert run.failure.code == "target_missing"
    assert site.hits == [name] * 2


def act(name, attributes="", hit="it", tag="button"):
    return f"""<{tag} {attributes} onclick="hit('{hit}');return false">{name}</{tag}>"""


def link(name, href, attributes="", hit="it"):
    return act(name, f"href={href} {attributes}", hit, "a")


def form(*parts, action="/notes", field="body"):
    return f"<form method=post action={action}><input name={field} aria-label={field}>{''.join(parts)}</form>"


def box(label, field):
    return f"<label>{label} <input name={field} oninput=hit('it')></label>"


def table(cells, *names):
    body = "".join(
        "<tr>" + cells.replace("NAME", name).replace("HIT", "it" if name == "Ada" else name) for name in names
    )
    return f"<table><tr><th>Who<th>Days{body}</table>"


def pages(heading, name, href):
    return f"<h1>Books</h1>{heading}{link(name, href)} <a href=/all>Show all</a>"


BIN = "<a class=btn href=/bin>Bin</a>"
OPEN = f"<td>{act('Open', hit='HIT')}<td>NAME"
KINDS = {
    # The step, the page that it is recorded on, one where it is still to be done, and one where it is not.
    "a bar of buttons is no row": (
        click("Keep"), f"<ul><li>{act('Keep')} {BIN}</ul>", f"<p>{act('Keep')}</p>", f"<ul><li>Bo {act('Keep')}<li>Cy {act('Keep')}</ul>",
    ),
    "a record is a row even when it is alone": (
        click("Keep"), f"<ul><li><a href=/a>Ada</a> {act('Keep')}</ul>",
        f"<ul><li><a href=/b>Bo</a> {act('Keep', hit='Bo')}<li><a href=/a>Ada</a> {act('Keep')}</ul>",
        f"<ul><li><a href=/b>Bo</a> {act('Keep')}</ul>",
    ),
    "a label that repeats a cell is no key": (
        click("Open", row="Ada"), table("<td><label>Select NAME</label>" + OPEN, "Ada", "Bo"), table(OPEN, "Bo", "Ada"), table(OPEN, "Bo"),
    ),
    "a new heading in its form": (
        click("Find"), "<h1>Notes</h1>" + form(act("Find")), "<h1>Notes</h1>" + form("<h2>Query</h2>", act("Find")),
        "<h1>Notes</h1>" + form("<h2>People</h2>", act("Find"), action="/people"),
    ),
    "the only button of a form": (click("Save"), form(act("Save")), form(act("Create")), form(act("Create"), field="team")),
    "the only button, against one of two": (
        click("Save"), form(act("Save")), form(act("Confirm")), form(act("Create"), act("Preview")),
    ),
    "a button's field and value": (
        click("Go"), form(act("Go", "name=batch value=0")), form(act("Launch", "name=batch value=0")), form(act("Launch", "name=batch value=1")),
    ),
    "a field's name": (fill("Headline", "x"), box("Headline", "seo"), box("Teaser", "seo"), box("Old headline", "seo")),
    "a field's name that says nothing": (
        fill("Headline", "x"), box("Headline", "field3"), box("Your headline", "field3"), box("Teaser", "field3"),
    ),
    "a choice of a group": (
        click("Medium"), box("Medium", "size type=radio"), box("Your medium", "size type=radio"), box("Large", "size type=radio"),
    ),
    "a link to a part of the page": (
        click("Choose venue"), act("Choose venue"), act("Select venue"), link("Venue", "#venue"),
    ),
    "a new route to a record": (
        click("Ada"), link("Ada", "/users/4/") + BIN, link("Ada", "/users/edit/4/"), link("Ada", "/users/delete/4/"),
    ),
    "a quoted subject": (
        click("Add to 'New site'"), link("Add to 'New site'", "/2/add"), link("Add", "/2/add"), link("Add", "/3/add"),
    ),
    "a menu's button": (
        click("Toggle dropdown"), BIN + act("Toggle dropdown", "aria-expanded=false"),
        BIN + act("More actions", "aria-haspopup=menu"), BIN + act("More actions"),
    ),
    "an object that the id had": (
        click("Choose"), act("Choose", "id=topics_add_link"), act("Choose selected topics", "id=topics_add"),
        act("Choose all topics", "id=topics_add"),
    ),
    "a page's number": (
        click("2"), pages("", "2", "?p=1"), pages("<h2>Pages</h2>", "2", "?p=2"), pages("<h2>Loans</h2>", "2", "?loans=2"),
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", KINDS)
async def test_what_outlasts_a_redesign_finds_the_control_and_no_other(tab, site, kind):
    step, recorded, redesigned, another = KINDS[kind]
    await tab.navigate(site.page(recorded, "/page"))
    assert (await tab.act(step)).ok
    recipe = from_session(tab.session)

    site.page(redesigned, "/page")
    assert (await replay(tab, recipe, heal=True)).failure is None
    site.page(another, "/page")
    assert (await replay(tab, recipe, heal=True)).failure.code == "target_missing"
    assert site.hits == ["it"] * 2


async def test_a_menu_in_a_row_belongs_to_that_row_and_an_older_recipe_still_finds_it(tab, site):
    menu = (
        f"<td>NAME<td><ul><li class=dropdown><p class=dropdown><a href=/e>Edit</a> {link('Lend', '#x', hit='HIT')}</ul>"
    )
    await tab.navigate(site.page(table(menu, "Ada", "Bo"), "/page"))
    await tab.act(click("css=tr:nth-child(2) [onclick]"))
    assert from_session(tab.session).steps[1].target.row == ("Ada",)

    older = {"op": "click", "target": {"role": "button", "name": "Keep", "tag": "button", "row": ["Bin"]}}
    steps = [{"op": "navigate", "url": site.page(f"<ul><li>{act('Keep')} {BIN}</ul>")}, older]
    assert (await replay(tab, Recipe.parse({"version": 1, "steps": steps}))).ok


async def test_a_variable_chooses_the_row_of_a_field_that_its_row_and_column_name(tab, site):
    await tab.navigate(site.page(table("<td>NAME<td><input oninput=hit('NAME')>", "Ada", "Bob")))
    await tab.act(fill(text="2", role="textbox", row="Ada"))
    recipe = from_session(tab.session, {"who": "Ada"})

    assert (await replay(tab, recipe, {"who": "Bob"})).failure is None
    assert not (await replay(tab, recipe, {"who": "Cyd"}, heal=True)).ok
    assert site.hits == ["Ada", "Bob"]


def test_an_added_object_rewords_a_button_but_may_make_a_field_another():
    assert harmless("Search", "Search orders", set(), acts=True)
    assert not harmless("Search", "Search orders", set(), acts=False)


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("Subscribe", "Unsubscribe"), ("Sign in", "Sign out"), ("Delete", "Delete all"), ("Line 1", "Line 2"),
        ("Edit Ada", "Edit Bob"), ("USD to EUR", "EUR to USD"), ("Email", "Confirm email"), ("Plan A", "Plan B"),
        ("Save", "Don't save"), ("First name", "Last name"), ("Billing address", "Shipping address"), ("+5", "-5"),
    ],
)  # fmt: skip
def test_names_that_look_alike_are_opposed(was, now):
    assert likeness(was, now) is likeness(now, was) is Likeness.OPPOSED


async def test_a_field_may_lose_its_aside_but_is_not_the_one_with_the_opposite(tab, site):
    form = "<label>Guests %s <input oninput=hit('typed')></label>"
    await tab.navigate(site.page(form % "(required)", "/guests"))
    assert (await tab.act(fill("Guests (required)", "x"))).ok
    recipe = from_session(tab.session)

    for aside, hits in (("*", ["typed"]), ("(optional)", [])):
        site.page(form % aside, "/guests")
        site.received.clear()
        assert ((await replay(tab, recipe)).failure is None, site.hits) == (bool(hits), hits)


async def test_a_column_that_was_saved_with_curly_quotes_still_tells_rows_apart(tab, site):
    def table(*rows):
        body = "".join(f"<tr><td>{one}<td>{other}<td><button onclick=hit('{one}')>Pay</button>" for one, other in rows)
        return f"<table><tr><th>The “from” side<th>To<th>{body}</table>"

    await tab.navigate(site.page(table(("Ada", "Bob"), ("Eve", "Dan")), "/sides"))
    assert (await tab.act(click("css=button[onclick*=Ada]"))).ok
    data = from_session(tab.session).model_dump(by_alias=True)
    data["steps"][1]["target"] |= {"columns": [("the “from” side", "Ada")], "css": ""}

    for first, hits in ((("Ada", "Cy"), ["Ada"]), (("Bob", "Ada"), [])):
        site.page(table(first, ("Eve", "Dan")), "/sides")
        site.received.clear()
        assert ((await replay(tab, Recipe.parse(data))).failure is None, site.hits) == (bool(hits), hits)


FORM = "<label>Note <input onchange=hit('typed')></label> %s <button onclick=hit('other')>Help</button>"
FILE = "<button onclick=\"hit('filed').then(() => this.after('%s'))\">%s</button>"


async def test_the_caller_names_the_target_and_the_repair_is_kept_only_if_the_rest_passes(impatient, tab, site):
    await impatient.open(site.page(FORM % (FILE % ("Filed", "File")), "/form"))
    await impatient.do(fill("Note", "x"), click("File"), expect=[text("Filed")])
    await impatient.call("recipe", action="save", path="named")
    path = impatient.workspace.browser.files.resolve("named.json")
    path.write_text(original := path.read_text().replace('"kind": "text"', '"ms": 200, "kind": "text"'))

    for outcome, kept in (("Nope", False), ("Filed", True)):
        site.page(FORM % (FILE % (outcome, "Lodge")), "/form")
        site.received.clear()
        stopped = await impatient.call("recipe", action="replay", path="named", heal=True)
        assert stopped.startswith("Step 3 of 4 refused")
        resumed = await impatient.call("recipe", action="resume", target=ref(stopped, "Lodge"))

        assert 'Healed step 3 as named: button "File" is now button "Lodge"' in resumed
        assert site.hits == ["typed", "filed"]
        assert (not resumed.is_error, path.read_text() != original) == (kept, kept)
    assert not (await impatient.call("recipe", action="replay", path="named")).is_error


async def test_a_model_heals_only_when_it_is_sure_and_never_sees_what_is_forbidden(tab, site, tmp_path):
    await tab.navigate(site.page(button("Save"), "/page"))
    await tab.act(click("Save"))
    recipe = from_session(tab.session)
    site.page(button("Delete") + button("Keep it"), "/page")

    async with ModelServer([decide(target=("c1", 0.6)), decide(target=("c1", 0.95))]) as server:
        with mock.patch.dict(os.environ, server.environment(tmp_path)):
            async with Models.from_settings(server.settings("typesafe")) as models:
                unsure = await replay(tab, recipe, heal=True, decider=models.decider)
                sure = await replay(tab, recipe, heal=True, decider=models.decider)

    assert not unsure.ok
    assert [repair.by for repair in sure.repairs] == ["model"]
    assert server.requests[0].questions == {"target": ["c1", "none"]}
    assert site.hits == ["Save", "Keep it"]


@pytest.mark.parametrize("lost", ["target", "to"])
@pytest.mark.parametrize("gone", ["Gone", {"role": "button", "name": "Gone"}], ids=["words", "recorded"])
async def test_what_the_caller_names_stands_only_for_the_end_of_a_drag_that_was_lost(tab, site, lost, gone):
    page = "<button draggable=true>Card</button> <button ondragover='return false' ondrop=hit('dropped')>Bin</button>"
    drag = {"op": "drag", "target": "Card", "to": "Bin"}
    steps = [{"op": "navigate", "url": site.page(page)}, drag | {lost: gone}]
    stopped = Replay(tab, Recipe.parse({"version": 1, "steps": steps}))
    assert (await stopped.run()).failure.state == "refused"

    assert (await stopped.run(drag[lost])).ok
    assert site.hits == ["dropped"]
