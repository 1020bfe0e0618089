"""A step whose write the site did not take has failed, and one that only looks so has not."""

import asyncio

import pytest
from aiohttp import web

from surefoot import check, click, fill, press, select, text, uncheck
from tests.support.caller import OFFLINE, own_caller
from tests.support.waiting import until

NEXT = "<button onclick=\"hit('next')\">Next</button>"
SIGN_IN = """<form method=post><input aria-label=User><input type=password aria-label=Password>
<button>Log in</button></form>"""


def post(path, more=""):
    return f"fetch('{path}', {{method: 'POST'{more}}})"


def button(action, name="Save"):
    return f'<button onclick="{action}">{name}</button>{NEXT}'


def answer(site, path, status=200, **how):
    headers = {"Cache-Control": "no-store", "Access-Control-Allow-Origin": "*", **how.pop("headers", {})}
    make = web.json_response if "data" in how else web.Response
    site.route(path, lambda _: make(status=status, headers=headers, **how))


async def stops(caller, site, html, *steps):
    """The reply, once it is seen that what followed ran only if the step was done."""
    await caller.open(site.page(html))
    reply = await caller.act(*steps or [click("Save")], click("Next"))
    assert ("next" in site.hits) == (not reply.is_error), reply
    return reply


@pytest.mark.parametrize(
    ("how", "told"),
    [
        ({"status": 422, "data": {"errors": {"name": ["is taken"]}}}, '(422): "name: is taken"'),
        ({"status": 500, "text": "Disk full"}, '(500): "Disk full". It may have been carried out'),
        ({"data": {"errors": [{"message": "Locked"}]}}, 'inside a 200): "Locked"'),
        ({"status": 302, "headers": {"Location": "/users/sign_in?next=/"}}, "sent on to the sign-in page"),
        ({"status": 504}, "got no answer (504). It may have landed"),
        ({"data": {"errors": [], "data": {"id": 1}}}, None),
        ({"status": 302, "headers": {"Location": "/home"}}, None),
    ],
)
async def test_a_refused_write_stops_the_batch_with_the_sites_reason(caller, site, how, told):
    answer(site, "/save", **dict(how))
    reply = await stops(caller, site, button(post("/save")))
    assert reply.states == (["failed", "skipped"] if told else ["done", "done"]) and (told or "") in reply


async def test_an_error_inside_a_200_is_seen_on_a_site_that_is_not_under_development(site):
    answer(site, "/save", data={"ok": False, "error": "Locked"})
    async with own_caller(browser_arg=[OFFLINE.replace("MAP", "MAP shop.example 127.0.0.1, MAP")]) as caller:
        await caller.open(site.page(button(post("/save")), host="shop.example"))
        assert '"Locked"' in await caller.act(click("Save"))
        number = (await caller.call("inspect", what="network", find="/save")).split(" POST")[0].split()[-1]
        assert "Locked" not in await caller.call("inspect", what="network", request=int(number))


async def test_the_sites_api_on_another_host_counts_and_a_report_to_another_site_does_not(caller, site):
    answer(site, "/orders", 500)
    answer(site, "/g/collect", 429)
    assert (await stops(caller, site, button(post(site.url("/orders", "localhost"))))).is_error
    for report in (site.url("/g/collect", "localhost"), "https://unreachable.example/events"):
        site.received.clear()
        assert not (await stops(caller, site, button(f"{post(report)}.catch(() => 0)"))).is_error


async def test_a_write_that_is_sent_again_with_a_new_token_is_not_refused(caller, site):
    statuses = [401, 200]
    site.route("/save", lambda _: web.Response(status=statuses.pop(0)))
    answer(site, "/auth/refresh", data={"access_token": "x"})
    reply = await stops(
        caller, site, button(f"{post('/save')}.then(() => {post('/auth/refresh')}).then(() => {post('/save')})")
    )
    assert not reply.is_error and "/auth/refresh" not in reply and "1 in the background" in reply


async def test_one_refusal_among_writes_to_the_same_address_is_not_made_good_by_the_next(caller, site):
    statuses = [500, 200]
    site.route("/save", lambda _: web.Response(status=statuses.pop(0)))
    both = f"{post('/save', ', body: 1')}.then(() => {post('/save', ', body: 2')})"
    assert (await stops(caller, site, button(both))).is_error


async def test_what_also_fails_with_no_input_stops_nothing(caller, site):
    ping = post("/presence?status=500")
    assert not (await stops(caller, site, f"<script>{ping}</script>" + button(ping))).is_error


async def test_a_mock_that_answers_as_it_was_told_to_stops_nothing(caller, site):
    await caller.open(site.page(button(post("/save"))))
    await caller.call("develop", action="mock", url="POST /save", status=500)
    assert "500 mocked" in await caller.do(click("Save"), click("Next"))


@pytest.mark.parametrize("flag", ["reads", "background"])
async def test_the_operator_can_correct_a_role(site, flag):
    async with own_caller(**{flag: "POST /rpc"}) as caller:
        assert not (await stops(caller, site, button(post("/rpc?status=500")))).is_error
        site.received.clear()
        reply = await stops(caller, site, button(f"hit('saved'); {post('/other?status=500')}"))
        assert reply.is_error and "--reads or --background" in reply


FORM = "<form method=post action=/people><input name=name aria-label=Name><button>Save</button></form>"


@pytest.mark.parametrize(
    ("before", "page", "told"),
    [
        ("", f"<ul class=errorlist><li>Name is taken</ul>{FORM}", 'the form came back): "Name is taken"'),
        ("", FORM.replace("<input", "<input aria-invalid=true"), "the form came back"),
        ("", SIGN_IN, "it led to the sign-in page"),
        ("<p class=error-note>Mind the gap</p>", f"<p class=error-note>Mind the gap</p>{FORM}", None),
        ("", f"<table><tr><td class=text-danger>Overdue</table>{FORM}", None),
        ("", f"<p class=success>Saved</p><p class=error>Your plan ends soon</p>{FORM}", None),
        ("", "<p class=error>Two builds are failing</p>", None),
        ("", FORM.replace("<button", "<br><font color=red>Schon vergeben</font><button"), '"Schon vergeben"'),
        ("", f"<p style=color:#b00>That name is already in use</p>{FORM}", "already in use"),
        ("", f"<div id=warning>Your changes have not been saved</div>{FORM}", "not been saved"),
        ("", f"<div id=warning>Your plan ends soon</div>{FORM}", None),
        ("", f"<p style=color:#b00>Record updated</p>{FORM}", None),
        ("", f"<p style=color:#080>You have not changed the name</p>{FORM}", None),
        ("<p style=color:red>* Required</p>", f"<p style=color:red>* Required</p>{FORM}", None),
        ("", f"<p style=color:red>* Required</p>{FORM.replace('name=name', 'name=city')}", None),
    ],
)
async def test_a_form_that_comes_back_with_a_complaint_was_refused(caller, site, before, page, told):
    site.page(page + NEXT, "/people")
    reply = await stops(caller, site, before + FORM)
    assert reply.is_error == bool(told) and (told or "") in reply


@pytest.mark.parametrize(
    ("shown", "refused"),
    [
        ("<p class=notice-error>That name already exists.", True),
        ("<p class=alert-danger>The tag was deleted.", False),
        ("<p class=notice>Saved. This cannot be undone.", False),
    ],
)
async def test_an_error_that_a_script_shows_for_its_answer_is_a_refusal(caller, site, shown, refused):
    await caller.open(
        site.page(
            "<div id=out></div>" + button(f"fetch('/tags', {{method: 'POST'}}).then(() => out.innerHTML = '{shown}')")
        )
    )
    reply = await caller.act(click("Save"))
    assert reply.is_error == refused == ("the page shows an error" in reply)


async def test_the_same_complaint_counts_again(caller, site):
    await caller.open(site.page(FORM))
    site.page(f"<p class=error>Name is taken</p>{FORM}", "/people")
    assert [(await caller.act(click("Save"))).states for _ in range(2)] == [["failed"]] * 2


@pytest.mark.parametrize(
    "form",
    [
        "<form method=post action=/logout><button>Save</button></form>",
        "<form method=post action=/account><input type=password aria-label=Code><button>Save</button></form>",
    ],
)
async def test_signing_out_or_setting_a_password_may_lead_to_the_sign_in_page(caller, site, form):
    for path in ("/logout", "/account"):
        answer(site, path, 302, headers={"Location": "/login"})
    site.page(SIGN_IN + NEXT, "/login")
    steps = [fill("Code", "hush")] * ("Code" in form)
    assert not (await stops(caller, site, form, *steps, click("Save"))).is_error


@pytest.mark.same_tab
@pytest.mark.parametrize(
    ("form", "step", "held"),
    [
        ("<form onsubmit='return false'>FIELD<button>Save</button></form>", click("Save"), True),
        ("<form onsubmit='return false'>FIELD<button>Save</button></form>", press("Enter"), True),
        ("<form novalidate onsubmit='checkValidity(); return false'>FIELD<button>Save</button></form>", click("Save"), True),
        ("<form>FIELD<button type=button onclick=form.reportValidity()>Save</button></form>", click("Save"), True),
        ("<form onclick=checkValidity()>FIELD<button type=button>Save</button></form>", click("Save"), False),
        ("<form onsubmit='return false'>FIELD<button formnovalidate>Save</button></form>", click("Save"), False),
    ],
)  # fmt: skip
async def test_a_form_that_validation_holds_back(caller, site, form, step, held):
    page = form.replace("FIELD", "<input type=email aria-label=Mailbox>") + NEXT
    reply = await stops(caller, site, page, fill("Mailbox", "bo at x"), step)
    assert reply.is_error == held and ('is invalid: "Mailbox' in reply) == held


@pytest.mark.parametrize(
    ("second", "wanted", "passes"),
    [("0", "Voucher stored", False), ("0", "Voucher", True), ("hit('again')", "Voucher stored", True)],
)
async def test_a_check_is_not_met_by_the_message_of_an_earlier_write(site, second, wanted, passes):
    first = "hit('first'); out.innerText = 'Voucher stored'"
    page = "<h1>Vouchers</h1><p id=out></p>" + button(f"if (out.innerText) {{ {second} }} else {{ {first} }}")
    async with own_caller(check_timeout=0.2) as caller:
        await caller.open(site.page(page))
        await caller.do(click("Save"), expect=[text(wanted)])
        assert (await caller.act(click("Save"), expect=[text(wanted)])).value.ok == passes


RESETS = """<select id=a aria-label=Country onchange="RESET"><option>Chad<option>Peru</select>
<select id=b aria-label=Region><option>Any<option>North</select><label><input id=c type=checkbox>Gift</label>"""


@pytest.mark.same_tab
@pytest.mark.parametrize(("reset", "sent"), [("b.value = 'Any'", False), ("c.checked = false", False), ("0", True)])
async def test_a_choice_or_a_tick_that_a_later_step_reset_stops_the_press(caller, site, reset, sent):
    steps = select("Region", "North"), check("Gift"), select("Country", "Peru")
    assert (await stops(caller, site, RESETS.replace("RESET", reset) + NEXT, *steps)).is_error != sent


async def test_a_tick_that_is_meant_to_change_another_stops_nothing(caller, site):
    page = """<label><input type=radio name=r>Air</label><label><input type=radio name=r>Sea</label>
    <label><input id=all_ type=checkbox onchange="one.checked = checked">Select all</label>
    <label><input id=one type=checkbox onchange="all_.checked = checked">Ada</label>"""
    steps = check("Air"), check("Sea"), check("Select all"), uncheck("Ada")
    assert not (await stops(caller, site, page + NEXT, *steps)).is_error


async def test_a_write_that_comes_late_is_told_once_in_the_next_reply_of_any_tool(caller, site):
    await caller.open(site.page(button("setTimeout(() => hit('late'), 1300)")))
    assert "/hit" not in await caller.do(click("Save"))
    await until(lambda: site.hits)
    assert "POST /hit" in await caller.call("tabs")
    await caller.call("observe")
    assert "/hit" not in await caller.call("tabs")


async def test_a_token_link_that_is_opened_is_a_write(caller, site):
    assert "GET /confirm?token=" in await caller.open(site.page("Done", "/confirm") + "?token=9f2a77c1")
    assert (await caller.call("navigate", go="reload")).value.code == "resubmits"


async def test_a_redaction_mark_is_not_typed(site, tmp_path):
    (secrets := tmp_path / "s.toml").write_text(f'[pin]\nvalue = "4821"\norigins = ["{site.url("")}"]')
    async with own_caller(secrets=secrets) as caller:
        await caller.open(site.page("<p>SO-4821</p><input aria-label=Order oninput=hit(value)>"))
        assert (await caller.call("program", code="fill('Order', read().strip())")).is_error and not site.hits
        await caller.do(fill("Order", "[secret]"))


@pytest.mark.parametrize(("draft_to", "state"), [("/save", "done"), ("/stock", "failed")])
async def test_a_draft_that_trails_its_accepted_form_may_be_refused(caller, site, draft_to, state):
    refused = asyncio.Event()

    async def answer(request):
        if "draft" in await request.text():
            refused.set()
            return web.Response(status=409)
        await refused.wait()
        await until(lambda: any(each.request.status == 409 for each in caller.workspace.current.requests()[0]))
        return web.Response(text="Saved", content_type="text/html")

    for path in ("/save", "/stock"):
        site.route(path, answer)
    late = f"setTimeout(() => fetch('{draft_to}', {{method: 'POST', body: 'draft'}}), 30)"
    await caller.open(
        site.page(
            f'<form method=post action=/save onsubmit="{late}"><input name=t aria-label=Title><button>Save</button></form>'
        )
    )
    assert (await caller.act(fill("Title", "Tea"), click("Save"))).states == ["done", state]
