"""Running a plan, and the log of changes, judged by what the site holds."""

import csv
import json
import re

import pytest
from aiohttp import web

from tests.plans.test_dry_run import RAISE
from tests.support.tickets import Tickets

SET = RAISE.replace('int(row["Price"]) + 1', "99")


def untick(path, *numbers):
    plan = json.loads(path.read_text())
    for record in plan["records"]:
        record["allowed"] = record["number"] not in numbers
    path.write_text(json.dumps(plan))


def logged(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True)))


@pytest.mark.parametrize("job", [RAISE, SET], ids=["raise", "set"])
@pytest.mark.parametrize("kind", ["forms", "app"])
async def test_only_the_allowed_and_unchanged_records_are_written_once(program, stock, kind, job):
    code = job.replace("URL", repr(getattr(stock, kind)))
    await program.dry(code)
    untick(program.plan, 1)
    stock.items[3]["price"] = "35"
    reply = await program.planned(code)
    assert stock.written == ["K-2", "K-4"]
    assert reply.is_error
    assert reply.startswith('Plan: 2 of 4 records written.\nNot allowed: "K-1 | Mug A".')
    assert '"K-3 | Mug C". "Price" was "30", and is "35".' in reply
    stock.items[3]["price"] = "30"
    assert not (await program.planned(code)).is_error
    assert "3 of 4" in await program.planned(code)
    assert stock.written == ["K-2", "K-4", "K-3"]
    log = logged(program.plan.with_suffix(".changes.csv"))
    assert [(each["record"][:3], each["old value"], each["fate"]) for each in log] == [
        ("K-2", "20", "accepted"), ("K-4", "40", "accepted"), ("K-3", "30", "accepted"),
    ]  # fmt: skip


@pytest.mark.parametrize(("kind", "field"), [("forms", "note"), ("app", "name")])
async def test_a_change_to_a_field_that_the_job_leaves_alone_is_seen(program, stock, kind, field):
    code = SET.replace("URL", repr(getattr(stock, kind)))
    await program.dry(code)
    stock.items[2][field] = "Theirs"
    assert 'and is "Theirs"' in await program.planned(code)
    assert stock.written == ["K-1", "K-3", "K-4"]


@pytest.mark.parametrize("kind", ["forms", "app"])
@pytest.mark.parametrize("how", ["another record", "another value"])
async def test_a_write_that_is_not_in_the_plan_ends_the_job_and_cannot_be_caught(program, stock, kind, how):
    code = SET.replace("99", "NEW").replace("URL", repr(getattr(stock, kind)))
    code = code.replace('click("Save")', 'try: click("Save")\n    except Exception: pass')
    planned = code.replace("rows(all=True)", "rows()[::2]") if how == "another record" else code
    await program.dry(planned.replace("NEW", "9"))
    reply = await program.planned(code.replace("NEW", "9 if row['SKU'] == 'K-1' else 5"))
    assert stock.written == ["K-1"]
    assert reply.is_error
    assert '/items/2 for "K-2 | Mug B" is not in the plan' in reply
    assert "Still to do" in reply


async def test_a_planned_write_is_sent_once_though_the_job_repeats_it(program, site):
    code = f"open({site.page('<button onclick=hit(1)>Pay</button>')!r})\nfor _ in range(N): click('Pay')"
    await program.dry(code.replace("N", "2"))
    assert "in the plan only once" in await program.planned(code.replace("N", "3"))
    assert site.hits == ["1", "1"]


async def test_rows_that_leave_the_list_and_rows_that_are_left_out_go_together(program, site):
    tickets = Tickets(site, "numbers", 7, 3, after="leaves")
    code = f"open({tickets.url!r})\nfor row in rows(all=True):\n    click('Close', row=row)"
    await program.dry(code)
    untick(program.plan, 2, 5)
    assert not (await program.planned(code)).is_error
    assert tickets.closed == ["T1", "T3", "T4", "T6", "T7"]


async def test_new_records_from_one_form_are_told_apart_by_their_values(program, site):
    site.route("/add", lambda _: web.Response(status=303, headers={"Location": "/new"}))
    url = site.page("<form method=post action=/add><input name=n aria-label=Name><button>Add</button></form>", "/new")
    code = f"open({url!r})\nfor name in ('Ada', 'Bo', 'Cy'):\n    fill('Name', name); click('Add')"
    await program.dry(code)
    untick(program.plan, 2)
    assert not (await program.planned(code)).is_error
    assert [each.body for each in site.writes] == [b"n=Ada", b"n=Cy"]


async def test_two_writes_to_one_record_do_not_take_each_other_for_a_change(program, stock):
    page = f"{stock.forms}/1"
    code = f"open({page!r}); fill('Price', 5); click('Save'); open({page!r}); fill('Note', 'New'); click('Save')"
    await program.dry(code)
    assert not (await program.planned(code)).is_error
    assert (stock.items[1]["price"], stock.items[1]["note"]) == ("5", "New")


@pytest.mark.parametrize(("status", "again"), [(422, True), (500, False)])
async def test_a_refused_write_is_sent_again_only_if_the_site_took_none_of_it(program, site, status, again):
    site.route("/hit", lambda _: web.Response(status=status if len(site.hits) == 1 else 200))
    code = f"open({site.page('<button onclick=hit(1)>Pay</button>')!r}); click('Pay')"
    await program.dry(code)
    assert (await program.planned(code)).is_error
    assert (await program.planned(code)).is_error != again
    assert len(site.hits) == 1 + again


async def test_a_record_that_the_job_no_longer_comes_to_is_named(program, stock):
    code = SET.replace("URL", repr(stock.forms))
    await program.dry(code)
    del stock.items[2]
    reply = await program.planned(code)
    assert reply.is_error
    assert 'the job sent nothing for them: "K-2 | Mug B"' in reply


@pytest.mark.every_transport
async def test_the_log_has_a_write_before_the_site_has_it_and_no_poll(program, stock, site):
    log, seen = program.plan.with_suffix(".csv"), []
    log.unlink(missing_ok=True)
    stock.on_write = lambda: seen.append([each["fate"] for each in logged(log)])
    stock.items = {number: stock.items[number] for number in (1, 2)}
    reply = await program(SET.replace("99", "'=1+1'").replace("URL", repr(stock.forms)), changes=str(log))
    assert seen == [["unanswered"], ["accepted", "unanswered"]]
    assert [each["new value"] for each in logged(log)] == ["'=1+1"] * 2
    assert f"Changes: {log}" in reply
    polling = site.page("<button>Look</button><script>setInterval(() => fetch('/now', {method: 'POST'}), 40)</script>")
    await program(f"open({polling!r}); wait(ms=200); click('Look'); click('Look')", changes=str(log))
    assert len(logged(log)) == 2


async def test_a_recipe_has_a_dry_run_and_a_plan_too(caller, program, stock):
    steps = [
        {"op": "navigate", "url": f"{stock.forms}/2"}, {"op": "fill", "target": "Price", "text": "{{price}}"},
        {"op": "click", "target": "Save"}, {"op": "expect", "kind": "text", "value": "Saved"},
    ]  # fmt: skip
    recipe = program.plan.with_name("price.json")
    recipe.write_text(json.dumps({"version": 1, "variables": {"price": None}, "steps": steps}))

    async def replay(price, **terms):
        return await caller.call("recipe", action="replay", path="price.json", vars={"price": price}, plan=str(program.plan), **terms)  # fmt: skip

    assert '"Price" "20" → "7"' in await replay(7, dry_run=True)
    assert (await replay(8)).is_error
    assert stock.written == []
    assert not (await replay(7)).is_error
    assert stock.prices == ["10", "7", "30", "40"]


FORM = """<form id=f method=post action=/pages/7><input name=title aria-label=Title oninput=save()>
<input name=body aria-label=Body oninput=save()><button>Publish</button></form><script>
save = () => fetch('/pages/7', {method: 'POST', body: new URLSearchParams(new FormData(f))})</script>"""


async def test_the_drafts_of_a_form_that_is_then_sent_whole_are_one_record_and_stay_unsent(program, site):
    code = f"open({site.page(FORM)!r}); fill('Title', 'Tea'); fill('Body', 'Green'); click('Publish')"
    assert '1 record would change.\n  "Test (/page0)": "Title" "" → "Tea", "Body" "" → "Green"' in await program.dry(
        code
    )
    assert not (await program.planned(code)).is_error
    assert [each.body for each in site.writes] == [b"title=Tea&body=Green"]


async def test_drafts_that_the_dry_run_did_not_meet_stay_unsent_and_stop_nothing(program, site):
    site.page(FORM.replace("oninput=save()", ""), "/edit")
    code = f"open({site.url('/edit')!r}); fill('Title', 'Tea'); fill('Body', 'Green'); click('Publish')"
    await program.dry(code)
    site.page(FORM.replace("<form", "<form onsubmit='setTimeout(save, 50)'"), "/edit")
    site.route("/pages/7", lambda _: web.Response(status=204))
    assert not (await program.planned(code)).is_error
    assert [each.body for each in site.writes] == [b"title=Tea&body=Green"]


async def test_a_form_that_redraws_itself_from_a_preview_keeps_its_fields(program, site):
    url = site.page("""<form id=f method=post action=/pages/7><span id=part><input type=hidden name=seen value=5></span>
    <input name=title aria-label=Title oninput="fetch(f.action, {method: 'POST', body: new URLSearchParams(new FormData(f))})
      .then((answer) => answer.text()).then((html) => part.innerHTML = html, () => {})"><button>Save</button></form>""")
    code = f"open({url!r}); fill('Title', 'Tea'); click('Save')"
    await program.dry(code)
    assert not (await program.planned(code)).is_error
    assert [each.body for each in site.writes] == [b"seen=5&title=Tea"]


async def test_rows_that_share_a_name_are_records_of_their_own_and_a_cache_buster_is_no_change(program, site):
    send = "fetch('/do?_nocache=' + Date.now() + Math.random(), {{method: 'POST', body: 'n={}'}})"
    rows = "".join(
        f'<tr><td>Anna<td>{note} | x<td><button onclick="{send.format(n)}">Approve</button>'
        for n, note in enumerate(("Good", "Bad"))
    )
    url = site.page(f"<table><tr><th>Author<th>Comment<th>{rows}</table>")
    code = f"open({url!r})\nfor row in rows(): click('Approve', row=row)"
    assert "2 records would change" in await program.dry(code)
    assert "2 of 2" in await program.planned(code)
    assert [each.body for each in site.writes] == [b"n=0", b"n=1"]


async def test_a_confirmed_delete_is_named_and_the_page_that_follows_it_is_no_write(program, site):
    send = "confirm('Sure?') && fetch('/del?sectok=' + Date.now(), {method: 'DELETE'}).then(() => location = '?page=1')"
    url = site.page(f'<button onclick="{send}">Delete</button>')
    direct = site.page(f'<button onclick="{send.partition("&& ")[2]}">Delete</button>')
    code = f"open({url!r}); click('Delete'); dialog(True); open({direct!r}); click('Delete')"
    reply = await program.dry(code)
    assert reply.count('click "Delete", DELETE /del') == 2 and "nothing came" not in reply
    assert not (await program.planned(code)).is_error and len(site.writes) == 2


async def test_a_draft_that_nothing_follows_is_the_write(program, site):
    code = f"open({site.page(FORM)!r}); fill('Title', 'Tea'); fill('Body', 'Green')"
    await program.dry(code)
    assert (await program.planned(code.replace("Green", "Black"))).is_error
    assert not (await program.planned(code)).is_error
    assert [each.body for each in site.writes] == [b"title=Tea&body=Green"]


@pytest.mark.parametrize(("rest", "stops"), [("fill('Body', 'Green')", False), ("open('about:blank')", True)])
async def test_the_refused_draft_of_a_half_filled_form_stops_a_job_only_if_that_leaves(program, site, rest, stops):
    site.route("/pages/7", lambda _: web.Response(status=400 if site.writes[-1].body.endswith(b"body=") else 200))
    reply = await program(f"open({site.page(FORM)!r})\nfill('Title', 'Tea')\n{rest}")
    assert reply.is_error == stops
    assert reply.startswith("Line 3 failed after the fill") == stops


@pytest.mark.parametrize("ticks", ["check('All')", "for row in rows(): check(row=row)"])
async def test_one_write_to_the_ticked_rows_names_each_with_its_old_value(program, site, ticks):
    rows = "".join(
        f"<tr><td><input type=checkbox name=id value={n}><td>T-{n}<td>{old}" for n, old in enumerate(("Low", "High"))
    )
    url = site.page(f"""<table><tr><td><input type=checkbox checked aria-label=Filter><td>Open only</table>
      <form method=post><table><thead><tr><th><input type=checkbox aria-label=All
      onclick="for (box of form.id) box.checked = true"><th>Id<th>Priority<tbody>{rows}</table>
      <select name=p aria-label=Priority><option>(No change)<option>Urgent</select><button>Apply</button></form>""")  # fmt: skip
    code = f"open({url!r})\n{ticks}\nselect('Priority', 'Urgent'); click('Apply')"
    assert '2 records would change.\n  2 at once, such as "T-0": "Priority" → "Urgent"' in await program.dry(code)
    assert "2 of 2" in await program.planned(code)
    log = logged(program.plan.with_suffix(".changes.csv"))
    assert [(each["record"], each["old value"]) for each in log] == [("T-0", "Low"), ("T-1", "High")]


TICKED_OVER_PAGES = """<table><thead><tr><th><th>Id<th>Name<tbody id=b></table>
  <p id=s></p><button onclick="turn(-2)">Previous</button><button onclick="turn(2)">Next</button>
  <p><button onclick="fetch('/hit', {method: 'POST', body: JSON.stringify({ids: [...ticks]})})">Delete</button>
  <script>let at = 0, ticks = new Set
  function turn(by) {
    at = Math.max(0, Math.min(2, at + by)); KEEPS || ticks.clear(); s.textContent = `${at + 1}-${at + 2} of 4`
    b.innerHTML = [at, at + 1].map(n => `<tr><td><input type=checkbox ${ticks.has('T' + n) ? 'checked' : ''}
      onchange="ticks[checked ? 'add' : 'delete']('T${n}')"><td>T${n}<td>Item ${'abcd'[n]}`).join('')
  }
  turn(0)</script>"""
BY_HAND = "check(row='T0'); check(row='T1'); click('Next'); check(row='T3')"


@pytest.mark.parametrize(
    ("keeps", "ticks", "records"),
    [
        ("true", "for row in rows(all=True)[1:]: check(row=row)", "T1 T2 T3"),
        ("true", f"{BY_HAND}; click('Previous'); uncheck(row='T0')", "T1 T3"),
        ("false", BY_HAND, "T3"),
    ],
)
async def test_rows_that_are_ticked_on_several_pages_are_all_in_the_plan(program, site, keeps, ticks, records):
    await program.dry(f"open({site.page(TICKED_OVER_PAGES.replace('KEEPS', keeps))!r})\n{ticks}\nclick('Delete')")
    (record,) = json.loads(program.plan.read_text())["records"]
    assert sorted(re.findall(r"T\d", record["record"])) == records.split()


async def test_a_switch_that_waits_for_the_sites_word_does_not_end_the_dry_run(program, site):
    switch = """<input type=checkbox checked aria-label=On onclick="fetch('/hit?{0}', {{method: 'POST'}})
      .then(each => each.text()).then(text => text == 'ok' && (checked = false)); return false">"""
    site.route("/hit", lambda request: site.hits.append(request.query_string) or web.Response(text="ok"))
    rows = "".join(f"<tr><td>{name}<td>{switch.format(name)}" for name in ("tea", "milk"))
    code = f"open({site.page(f'<table><tr><th>Name<th>On{rows}</table>')!r})\nfor row in rows(): uncheck(row=row)"
    assert "2 records would change" in await program.dry(code) and site.hits == []
    assert "2 of 2" in await program.planned(code)
