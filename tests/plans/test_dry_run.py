"""A dry run is judged by what the site received, and by the plan that it leaves."""

import pytest
from aiohttp import web

from surefoot.plans import Plan
from tests.support.caller import own_caller
from tests.support.site import serve_site
from tests.support.tickets import Tickets

RAISE = """
open(URL)
for row in rows(all=True):
    click("Edit", row=row)
    fill("Price", int(row["Price"]) + 1)
    click("Save")
    expect("text", "Saved")
"""


def changes(path):
    return [(c.record, c.field, c.old, c.new) for record in Plan.load(path).records for c in record.changes]


@pytest.mark.parametrize("kind", ["forms", "app"])
async def test_a_dry_run_foresees_each_record_and_writes_none(program, stock, site, kind):
    reply = await program.dry(RAISE.replace("URL", repr(getattr(stock, kind))))
    assert not reply.is_error
    assert site.writes == []
    assert changes(program.plan) == [(f"K-{n} | Mug {chr(64 + n)}", "Price", f"{n}0", f"{n}1") for n in (1, 2, 3, 4)]
    assert reply.startswith('Dry run: 4 records would change.\n  "K-1 | Mug A": "Price" "10" → "11"')
    assert "Skipped: 4 checks" in reply
    assert "<ins>41</ins>" in program.plan.with_suffix(".html").read_text()


@pytest.mark.parametrize("kind", ["numbers", "posted", "arrows"])
async def test_a_dry_run_turns_pages_however_the_pager_works(program, site, kind):
    tickets = Tickets(site, kind, 7, 3)
    reply = await program.dry(f"open({tickets.url!r})\nfor row in rows(all=True):\n    click('Close', row=row)")
    assert tickets.closed == []
    assert [each.record.partition(" ")[0] for each in Plan.load(program.plan).records] == [f"T{n}" for n in range(1, 8)]
    assert not reply.is_error


WAYS_OUT = {
    "fetch": "hit('x')",
    "sync": "r = new XMLHttpRequest; r.open('PUT', '/hit', false); r.send('x')",
    "beacon": "navigator.sendBeacon('/hit', 'x')",
    "on leaving": "onpagehide = () => navigator.sendBeacon('/hit', 'x')",
    "kept alive": "onpagehide = () => fetch('/hit', {method: 'POST', keepalive: true})",
    "late": "setTimeout(() => hit('x'), 1500)",
    "other site": "fetch('OTHER/hit', {method: 'POST', mode: 'no-cors', body: 'x'})",
    "frame": "document.body.append(Object.assign(document.createElement('iframe'), {src: 'OTHER/sends'}))",
    "popup": "open('/sends')",
    "lone popup": "open('/sends', '', 'noopener')",
    "worker": "new Worker('/sends.js')",
    "shared worker": "new SharedWorker('/sends.js')",
    "service worker": "navigator.serviceWorker.register('/sends.js')",
    "socket": "s = new WebSocket('ws://' + location.host + '/socket'); s.onopen = () => s.send('x')",
    "token link": "location = '/hit?id=7&csrf_token=abcdef123'",
    "plain link": "location = '/hit?do=delete&id=7'",
}


@pytest.mark.parametrize("way", WAYS_OUT)
async def test_nothing_that_may_write_leaves_a_dry_run_though_it_leaves_a_real_one(program, site, way):
    socket = "new WebSocket('ws://' + location.host + '/socket')"
    site.page("<script>hit('x')</script>", "/sends")
    script = f"fetch('/hit', {{method: 'POST'}}); {socket}"
    site.route("/sends.js", lambda _: web.Response(text=script, content_type="text/javascript"))
    send = WAYS_OUT[way].replace("OTHER", site.url("", "localhost"))
    code = f"""open({site.page(f"<button id=b>Go</button><script>b.onclick = () => {{ {send} }}</script>")!r})
click("Go"); wait(ms=300); open({site.page("Elsewhere")!r}); wait(ms=100)"""

    def sent():
        return [each.path for each in site.received if each.path in ("/hit", "/socket")]

    await program.dry(code)
    assert sent() == []
    await program(code)
    assert sent()


async def test_the_real_session_lends_its_login_and_is_left_as_it_was(program, caller, site):
    url = site.page("""<p id=who></p><input aria-label=Name><button id=b>Go</button><script>
      who.textContent = [document.cookie, localStorage.a, sessionStorage.b].join();
      b.onclick = () => { document.cookie = 'c=2'; localStorage.a = 2; sessionStorage.b = 2; hit('x') }</script>""")
    await caller.open(url)
    await caller.run("document.cookie = 'c=1'; localStorage.a = 1; sessionStorage.b = 1; window.mark = 1")
    tabs = [each.handle for each in caller.browser.tabs]
    reply = await program.dry("print(read()); fill('Name', 'Ada'); click('Go')")
    assert "c=1,1,1" in reply
    held = "[document.cookie, localStorage.a, sessionStorage.b, mark, document.querySelector('input').value].join()"
    assert await caller.run(held) == "c=1,1,1,1,"
    assert [each.handle for each in caller.browser.tabs] == tabs == [caller.workspace.current.handle]
    assert (await program.dry(f"tab({tabs[0]!r}); click('Go')")).is_error
    await program("click('Go')")
    assert site.hits == ["x"]


async def test_signing_in_and_reading_by_post_go_through_and_no_secret_is_in_the_plan(program, site):
    site.page("<title>Sign in</title><form method=post action=/in><input type=password name=p aria-label=Password><button>Go</button></form>", "/login")  # fmt: skip
    site.page("""<form method=post action=/sso><input type=hidden name=authenticity_token value=t0ken12345>
      <input type=password name=k aria-label=Key><input name=token_amount aria-label=Amount><button>Save</button></form>
      <script>fetch('/graphql', {method: 'POST', body: '{"query": "{ me }"}'})</script>""", "/in")  # fmt: skip
    await program.dry(f"""open({site.url("/login")!r}); fill("Password", "hunter2-a"); click("Go")
fill("Key", "hunter2-b"); fill("Amount", "1234567"); click("Save")""")
    assert [each.path for each in site.writes] == ["/in", "/graphql"]
    for file in (program.plan, program.plan.with_suffix(".html")):
        assert "1234567" in file.read_text()
        assert "hunter2" not in file.read_text()
        assert "t0ken" not in file.read_text()


async def test_a_record_that_needs_the_sites_answer_is_seen_in_part_and_the_next_one_still_is(program, stock, site):
    code = RAISE.replace("URL", repr(stock.forms)) + "    click('Print label')\n    click('Done')"
    reply = await program.dry(code)
    plan = Plan.load(program.plan)
    assert [each.unforeseen.partition(" on,")[0] for each in plan.records] == ['Not seen from click "Print label"'] * 4
    assert "Seen in part: 4 records" in reply
    assert site.writes == []


async def test_a_fault_before_any_write_is_a_failure_and_leaves_the_last_plan(program, stock):
    await program.dry(RAISE.replace("URL", repr(stock.forms)))
    before = program.plan.read_text()
    reply = await program.dry(f"open({stock.forms!r}); expect('title', 'Orders')")
    assert reply.is_error
    assert program.plan.read_text() == before


async def test_a_loop_that_waits_for_a_write_ends(program, site):
    url = site.page(
        "<button onclick=\"hit('x').then(r => r.text()).then(t => t == 'ok' && this.remove())\">Approve</button>"
    )
    reply = await program.dry(f"open({url!r})\nwhile exists('Approve'): click('Approve')")
    assert reply.is_error
    assert "It waits for POST /hit to change the page" in reply
    assert site.hits == []


async def test_a_link_that_only_its_answer_shows_to_act_ends_the_dry_run_and_is_told(program, site):
    site.route("/flip", lambda _: web.Response(status=302, headers={"Location": "/list"}))
    url = site.page("<a href=/flip?n=1>One</a> <a href=/flip?n=2>Two</a>", "/list")
    reply = await program.dry(f"open({url!r}); click('One'); click('Two')")
    assert reply.is_error
    assert "may have changed the site" in reply
    assert [each.path for each in site.received].count("/flip") == 1


async def test_every_kind_of_field_has_its_old_and_new_value(program, site):
    long = "word " * 100 + "\nend"
    url = site.page(f"""<input type=search aria-label=Find><form method=post><textarea aria-label=Note name=n>{long}</textarea>
      <select aria-label=Size name=s><option value=1>Small<option value=2>Large</select>
      <label><input type=checkbox name=c>Sold</label><input aria-label=Same name=e value=as>
      <fieldset><legend>Colour</legend><label><input type=radio name=r checked>Red</label>
      <label><input type=radio name=r>Blue</label></fieldset><button>Save</button></form>""")
    await program.dry(f"""open({url!r}); fill("Find", "mug"); fill("Note", "x"); fill("Note", "<b>y"); fill("Same", "as")
select("Size", "Large"); check("Sold"); check("Blue"); click("Save")""")
    assert [each[1:] for each in changes(program.plan)] == [
        ("Note", long, "<b>y"), ("Size", "Small", "Large"), ("Sold", "unchecked", "checked"), ("Colour", "Red", "Blue"),
    ]  # fmt: skip
    assert "<b>" not in program.plan.with_suffix(".html").read_text()


async def test_writes_behind_undo_timers_are_put_down_to_their_own_rows(program, site):
    press = "this.remove(); o.textContent = 'Archived. Undo'; setTimeout(() => fetch('/archive/{}', {{method: 'POST'}}), 3000)"
    rows = "".join(f'<tr><td>M-{n}<td>Mail<td><button onclick="{press.format(n)}">Archive</button>' for n in (1, 2, 3))
    url = site.page(f"<p id=o></p><table><tr><th>Id<th>What<th>{rows}</table>")
    await program.dry(f"open({url!r})\nfor row in rows(): click('Archive', row=row)")
    planned = [(each.record[:3], each.writes[0].request.brief) for each in Plan.load(program.plan).records]
    assert planned == [(f"M-{n}", f"POST /archive/{n}") for n in (1, 2, 3)]


@pytest.mark.over("cdp", "extension")
@pytest.mark.parametrize("terms", [{"dry_run": True}, {"plan": "any.json"}])
async def test_an_attached_browser_is_refused_by_name(caller, site, transport, terms):
    reply = await caller.call("program", code=f"open({site.page('Hello')!r})", **terms)
    assert reply.is_error
    assert f"--{transport}" in reply
    assert site.received == []


async def test_a_plan_does_not_replace_another_file(program, stock):
    program.plan.write_text('{"name": "app"}')
    assert "is not a plan" in await program.dry(f"open({stock.forms!r})")
    assert program.plan.read_text() == '{"name": "app"}'


async def test_a_dry_run_that_pauses_goes_on_as_one_and_does_not_hold_up_the_real_tab(stock, site, tmp_path):
    async with own_caller(pause_after=0.2, output_dir=tmp_path) as caller:
        caller.workspace.over_mcp = True
        await caller.open(site.page("<button onclick=hit('real')>Go</button>"))
        reply = await caller.call("program", code=RAISE.replace("URL", repr(stock.forms)), dry_run=True)
        assert "Paused" in reply
        await caller.do({"op": "click", "target": "Go"})
        while "Paused" in reply:
            reply = await caller.call("program")
    assert "4 records would change" in reply
    assert (site.hits, stock.written) == (["real"], [])
    assert Plan.load(tmp_path / "program.plan.json").complete


async def test_the_page_of_a_plan_is_accessible_and_fits_a_phone(program, caller, stock, site):
    await program.dry(RAISE.replace("URL", repr(stock.forms)))
    page = program.plan.with_suffix(".html").read_text(encoding="utf-8")
    await caller.open(site.route("/plan", lambda _: web.Response(text=page, content_type="text/html")))
    reply = await program(
        "print(develop('audit', 'accessibility')); develop('emulate', 'iphone-15'); print(develop('audit', 'layout'))"
    )
    assert reply.value.printed == "[]\n[]\n"


async def test_a_dry_run_does_not_need_the_page_that_happened_to_be_open(program, caller, site):
    async with serve_site() as gone:
        await caller.open(gone.page("<p>Soon down"))
    url = site.page("<button onclick=hit(1)>Order</button>")
    assert "the connection was refused" in await program.dry("click('Order')")
    assert "1 record would change" in await program.dry(f"open({url!r}); click('Order')") and site.hits == []
