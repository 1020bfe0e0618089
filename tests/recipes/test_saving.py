"""What is saved, replays: on the record that each run makes, in its own row, and as it was shown."""

import asyncio
import json
from datetime import date

import pytest
from aiohttp import web

from surefoot import click, fill, select, text
from surefoot.recipes import Recipe, from_session, replay
from tests.support.site import ref


def html(body):
    return web.Response(text=f"<!doctype html>{body}", content_type="text/html")


class Tracker:
    """Each new issue gets the next number, and a page of its own."""

    def __init__(self, site):
        self.issues, self.closed = {}, []
        site.route(
            "/new",
            lambda _: html(
                self._nav()
                + "<form method=post action=/add><input name=s aria-label=Subject><button>Create</button></form>"
            ),
        )
        site.route("/add", self._add)
        site.route("/issues/*", self._show)
        site.route("/close/*", self._close)

    def _nav(self):
        return f"<nav><a href=/new>Open <span class=badge>{len(self.issues)}</span></a> <a href=/new?all>{len(self.issues)} Issues</a></nav>"

    async def _add(self, request):
        self.issues[number := 161 + len(self.issues)] = (await request.post())["s"]
        raise web.HTTPFound(f"/issues/{number}")

    def _show(self, request):
        links = "".join(f"<li><a href=/close/{number}>#{number}</a>" for number in self.issues)
        return html(
            f"<p class=flash>Issue #{request.path[8:]} created on {date.today()}.</p><p>Total: 42<ul>{links}</ul>"
        )

    def _close(self, request):
        self.closed.append(self.issues[int(request.path[7:])])
        return html("Closed")


async def test_a_replay_follows_the_record_that_it_made_itself(impatient, tab, site):
    tracker = Tracker(site)
    await tab.navigate(site.url("/new"))
    await tab.act(click("Open"), click("0 Issues"), fill("Subject", "First"), click("Create"))
    assert (await tab.verify(text(f"#161 created on {date.today()}"), text("Total: 42"))).ok
    await tab.act(click("#161"))
    await tab.navigate(site.url("/close/161"))
    recipe = from_session(tab.session, {"subject": "First"})
    assert "Total: 42" in recipe.to_json() and str(date.today()) not in [
        getattr(step, "value", "") for step in recipe.steps
    ]
    run = await replay(tab, recipe, {"subject": "Second"})
    assert run.ok and run.outputs == {"number": "162"}, run.failure
    assert tracker.closed == ["First", "First", "Second", "Second"]


async def test_saving_offers_the_missing_check_and_names_what_is_fragile_or_left_out(impatient, tab, site):
    Tracker(site)
    await tab.navigate(site.url("/new?token=0123456789abcdef0123"))
    await impatient.call("page", action="dialogs", value="accept")
    await tab.act(click((500, 500)), fill("Subject", "First"), click("Create"))
    reply = await impatient.call("recipe", action="save", path="fragile")
    for words in (
        'verify text "Issue #161 created',
        "step 1 opens an address with a token",
        "step 2 goes by coord",
        "Left out: the setting",
    ):
        assert words in reply


TABLE = "<table><tr><th>A<th>B<th>Do{}</table>"
ROW = "<tr><td>{0}<td>{1}<td><button onclick=\"hit('{0} {1}')\">Confirm</button>"


@pytest.mark.parametrize(
    ("recorded", "later", "hits", "said"),
    [
        ("Plan 27,x Plan 27 (copy),x", "Plan 27 (copy),x Notes,x", [], "There is no row"),
        ("$10,Ada $50,Ada", "$50,Ada $10,Ada", ["$10 Ada"], "All 2 steps"),
        ("Ada,09:30 Ada,10:30", "Ada,10:30 Ada,09:30", ["Ada 09:30"], "All 2 steps"),
        ("Ada,Bo Cy,Di", "Bo,Ada Cy,Di", [], "There is no row"),
        ("1,Ada 2,Bo", "1,Bo 2,Ada", ["2 Ada"], "All 2 steps"),
        ("Ada,x Bo,x", "Ada,x Ada,x", [], "2 rows match"),
        ("Ada,x Ada,x", "Ada,x Ada,x", [], "2 rows match"),
    ],
)
async def test_a_row_is_found_by_its_whole_key_in_its_column_and_never_by_its_place(
    impatient, tab, site, recorded, later, hits, said
):
    def show(rows):
        cells = rows.replace("Plan ", "Plan_").replace(" (", "_(").split()
        return site.page(
            TABLE.format("".join(ROW.format(*each.replace("_", " ").split(",")) for each in cells)), "/rows"
        )

    await impatient.do(click(ref(await impatient.open(show(recorded)), "Confirm")))
    await impatient.call("recipe", action="save", path="row")
    show(later)
    assert said in await impatient.call("recipe", action="replay", path="row")
    assert site.hits[1:] == hits


async def test_the_size_and_media_are_kept(impatient, tab, site):
    style = "<style>button { display: none } @media (max-width: 500px) and (prefers-color-scheme: dark) { button { display: block } }</style>"
    await impatient.open(site.page(f"{style}<button onclick=hit('menu')>Menu</button>"))
    await impatient.call("page", action="resize", value="375x667")
    await impatient.call("page", action="media", value="dark")
    await impatient.do(click("Menu"))
    assert (await replay(await tab.session.open(), from_session(tab.session))).ok
    assert site.hits == ["menu", "menu"]


FORM = "<input id=n aria-label=Name value=kept><button onclick=hit(n.value)>Send</button>"


def keep(caller, name, /, *steps, **variables):
    path = caller.workspace.browser.files.writable(f"{name}.json")
    path.write_text(json.dumps({"version": 1, "variables": variables, "steps": steps}))


async def test_replays_at_once_each_hold_the_tab_and_a_step_is_resumed_once(impatient, tab, site):
    go, send = {"op": "navigate", "url": site.page(FORM)}, {"op": "click", "target": "Send"}
    keep(impatient, "send", go, {"op": "fill", "target": "Name", "text": "{{name}}"}, send, name=None)
    await asyncio.gather(*(impatient.call("recipe", action="replay", path="send", vars={"name": n}) for n in "ABC"))
    keep(impatient, "lost", go, {"op": "click", "target": "Post"})
    assert (await impatient.call("recipe", action="replay", path="lost")).is_error
    assert "No replay of send.json" in await impatient.call("recipe", action="replay", path="send", target="Send")
    both = await asyncio.gather(*(impatient.call("recipe", action="resume", target="Send") for _ in range(2)))
    assert [reply.is_error for reply in both] == [False, True] and site.hits == ["A", "B", "C", "kept"]


async def test_an_optional_step_and_an_empty_value_are_skipped(impatient, tab, site):
    await tab.navigate(site.page(f"<button onclick=hit('ok')>Accept</button>{FORM}", "/form"))
    await tab.act(click("Accept"), fill("Name", "Ada"), click("Send"))
    written = json.loads(from_session(tab.session, {"name": "Ada"}).to_json())
    written["steps"][1]["optional"] = True
    assert (await replay(tab, Recipe.parse(written), {"name": "Bo"})).skipped == ()
    site.page(FORM, "/form")
    assert (await replay(tab, Recipe.parse(written), {"name": ""})).skipped == (2, 3)
    assert site.hits == ["ok", "Ada", "ok", "Bo", "kept"]


async def test_the_first_view_of_a_site_names_its_recipes_and_a_program_is_one(impatient, tab, site):
    url = site.page(FORM)
    await impatient.call(
        "program", code=f"open({url!r})\nfill('Name', 'Ada')  # 'Ada'\nclick('Send')\noutputs = {{'n': 1}}"
    )
    assert "Variables: who" in await impatient.call("recipe", action="save", path="greet.py", vars={"who": "Ada"})
    impatient.workspace.sites_seen.clear()
    assert (await impatient.open(url)).startswith('Recipes for this site: "greet.py"(who)')
    assert "Recipes" not in await impatient.open(url) + await impatient.open(site.page(FORM, host="localhost"))
    assert "{'n': 1}" in await impatient.call("recipe", action="replay", path="greet.py", vars={"who": "Bo"})
    assert (await impatient.call("program", code="recipe('greet.py', who='Cy')")).value.value == {"n": 1}
    assert site.hits == ["Ada", "Bo", "Cy"]


async def test_a_nameless_control_a_hidden_copy_and_a_filtered_list_are_saved_as_they_are(impatient, tab, site):
    show = "hit('filter').then(() => list.innerHTML = [7, 8].map((n) => `<p><button onclick=hit(${n})>P-${n}</button>`).join(''))"
    await tab.navigate(
        site.page(f"""<div aria-hidden=true style="height: 0; overflow: hidden"><button>Parcels</button></div>
        <button onclick=hit('tab')>Parcels</button><a href=#closed>6 Closed</a><select onchange="{show}"><option>Any<option>Porto</select><div id=list></div>""")
    )
    (chooser,) = [each.ref for each in (await tab.observe()).controls if each.role == "combobox"]
    assert (await tab.act(click("Parcels"), click("Closed"), select(chooser, "Porto"), click("P-7"))).ok
    recipe = from_session(tab.session)
    assert "learns" not in recipe.to_json() and (await replay(tab, recipe)).ok
    assert site.hits == ["tab", "filter", "7"] * 2
