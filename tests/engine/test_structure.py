"""Frames, shadow roots, popups and dialogs."""

import pytest
from aiohttp import web

from surefoot import click, dialog, fill, text, wait
from tests.support.site import ref

CARD = "<label>Card <input id=card></label><button onclick=\"hit(card.value); this.after('Paid')\">Pay</button>"


def frame(url, style="", more=""):
    return f'<iframe src="{url}" title=Payment style="width:500px;height:200px;{style}" {more}></iframe>'


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize(
    "style", ["margin:90px;border:25px solid;padding:15px", "transform:rotate(20deg) scale(.7)", "margin-top:2500px"]
)
@pytest.mark.over("cdp")
async def test_a_frame_is_read_and_operated_in_place(caller, site, host, style):
    view = await caller.open(site.page(f"<p>Before</p>{frame(site.page(CARD, host=host), style)}<p>After</p>"))
    if "is loading" in view:  # A browser that has only just started may be slow to start the frame's process.
        await caller.do(wait(text("Card"), ms=9000))
        view = await caller.call("observe")
    assert view.index("Before") < view.index('"Card"') < view.index("After")
    reply = await caller.do(fill("Card", "4242"), click(ref(view, "Pay")), expect=[text("Paid")])
    assert site.hits == ["4242"]
    assert "POST " in reply


@pytest.mark.over("extension")
async def test_nested_frames_across_sites(caller, site):
    middle = site.page(frame(site.page(CARD), "height:100px;width:400px;margin:30px"), host="localhost")
    await caller.open(site.page(frame(middle, "margin:50px")))
    await caller.do(fill("Card", "1"), click(ref(await caller.call("observe", find="Pay"), "Pay")))
    assert site.hits == ["1"]
    assert "Paid" in await caller.call("read")


async def test_a_late_frame_is_said_to_be_loading_and_then_works(caller, site):
    view = await caller.open(site.page(f"<p>Checkout</p>{frame(site.page(CARD, host='localhost') + '?delay=3000')}"))
    assert '[frame "Payment" is loading]' in view
    await caller.do(wait(text("Pay"), ms=9000), fill("Card", "7"), click("Pay"))
    assert site.hits == ["7"]


@pytest.mark.over("extension")
async def test_a_cover_over_a_frame_is_named(caller, site):
    cover = "<div style='position:fixed;inset:0' onclick=hit(0)>Consent</div>"
    await caller.open(site.page(frame(site.page(CARD, host="localhost")) + cover))
    assert "Consent" in (await caller.act(click("Pay"))).value.steps[0].message
    assert site.hits == []


@pytest.mark.over("cdp")
async def test_a_frame_that_may_run_no_script_is_operated(caller, site):
    form = site.page("<form method=post action=/sent><input name=q aria-label=Query><button>Send</button></form>")
    await caller.open(site.page(frame(form, more="sandbox=allow-forms")))
    await caller.do(fill("Query", "x"), click("Send"))
    assert [write.body for write in site.writes] == [b"q=x"]


async def test_written_frames_and_role_less_tabs(caller, site):
    tabs = "<div style=cursor:pointer onclick=parent.hit(1)>Card</div><div id=b>Bank</div>"
    html = f"""<iframe id=f></iframe><iframe srcdoc="<button onclick=parent.hit(3)>Inline</button>"></iframe><script>
      const d = f.contentDocument; d.write('{tabs}'); d.close(); d.getElementById('b').addEventListener('click', () => hit(2))</script>"""
    view = await caller.open(site.page(html))
    await caller.do(*(click(ref(view, name)) for name in ("Card", "Bank", "Inline")))
    assert site.hits == ["1", "2", "3"]


async def test_a_frameset_whose_menu_loads_the_other_frame(caller, site):
    menu = site.page(f"<a href={site.page(CARD)} target=main>Billing</a>")
    html = f"<frameset cols=200,*><frame src={menu}><frame name=main src={site.page('Welcome')}></frameset>"
    await caller.open(site.route("/", lambda _: web.Response(text=html, content_type="text/html")))
    await caller.do(click("Billing"), fill("Card", "5"), click("Pay"))
    assert site.hits == ["5"]


@pytest.mark.over("extension")
async def test_a_frame_that_hangs_does_not_take_the_page_with_it(caller, site):
    inner = site.page(
        "<script>onmessage = () => { const end = Date.now() + 9000; while (Date.now() < end); }</script>Ad",
        host="localhost",
    )
    await caller.open(site.page(f"<button onclick=hit(1)>Go</button>{frame(inner)}"))
    await caller.run("frames[0].postMessage(0, '*')")
    assert '"Go"' in await caller.call("observe")
    await caller.do(click("Go"))
    assert site.hits == ["1"]


SHADOW = (
    "<p>Inside</p><label><slot></slot><input></label><button onclick=hit(previousSibling.control.value)>Save</button>"
)


@pytest.mark.parametrize("mode", ["open", "closed", "declared", "framed"])
async def test_shadow_roots_are_merged(caller, site, mode):
    html = f"<x-box id=h><b>Slotted</b></x-box><script>h.attachShadow({{mode: '{'open' if mode == 'open' else 'closed'}'}}).innerHTML = '{SHADOW}'</script>"
    if mode == "declared":
        html = f"<div><template shadowrootmode=closed>{SHADOW.replace('<slot>', '<slot>Slotted')}</template></div>"
    view = await caller.open(site.page(frame(site.page(html, host="localhost")) if mode == "framed" else html))
    assert view.count("Slotted") == 1
    assert "Inside" in await caller.call("read")
    await caller.do(fill("Slotted", "x"), click(ref(await caller.call("observe", find="Save"), "Save")))
    assert site.hits == ["x"]


async def test_a_popup_is_announced_followed_and_its_closing_reported(caller, site):
    popup = site.page(
        "<button onclick=\"opener.postMessage('ok', '*'); window.close()\">Approve</button>", host="localhost"
    )
    html = f"""<button onclick="setTimeout(() => window.open('{popup}', 'p', 'width=400'), 300)">Pay</button>
      <script>onmessage = () => hit('approved').then(() => document.body.append('Approved'))</script>"""
    first = (await caller.open(site.page(html))).value.tab
    reply = await caller.do(click("Pay"))
    (opened,) = (event.tab for event in reply.value.events if event.kind == "opened")
    assert f"new tab {opened} {popup}. You are still in {first}" in reply
    await caller.call("tabs", action="switch", tab=opened)
    reply = await caller.do(click("Approve"))
    assert f"Closed: tab {opened}. Back in {first}" in reply
    assert "Approved" in reply
    assert (await caller.call("observe")).value.tab == first


@pytest.mark.parametrize("how", [{}, {"button": "middle"}])
async def test_a_link_opens_a_tab(caller, site, how):
    target = site.page("<h1>Help</h1>")
    await caller.open(site.page(f"<a href={target} {'' if how else 'target=_blank'}>Help</a>"))
    (event,) = (await caller.do(click("Help", **how))).value.events
    assert event.text == target
    assert "# Help" in await caller.call("observe", tab=event.tab)


async def test_a_tab_behind_the_one_that_it_opened_is_still_drawn(caller, site):
    count = "let n = 0; (function draw() { (p.textContent = ++n) < 40 ? requestAnimationFrame(draw) : document.body.append('Drawn') })()"
    await caller.open(site.page(f"<a href={site.page('Help')} target=_blank>Help</a>"))
    await caller.do(click("Help"))
    await caller.open(site.page(f'<button onclick="{count}">Draw</button><p id=p>'))
    await caller.do(click("Draw"), wait(text("Drawn"), ms=5000))


@pytest.mark.over("cdp")
async def test_a_tab_that_is_closed_from_outside_fails_clearly(caller, site):
    url = site.page("<button onclick=hit(1)>Go</button>")
    survivor = (await caller.open(url)).value.tab
    await caller.open(url, new="tab")
    driver = caller.workspace.current.driver
    await driver.channel.connection.root.send("Target.closeTarget", targetId=driver.target_id)
    reply = await caller.act(click("Go"))
    assert reply.is_error and "closed" in reply
    assert (await caller.call("tabs")).startswith(survivor)
    assert (await caller.open(url)).value.tab != survivor
    assert site.hits == []


DELETE = "<button onclick=\"confirm('Really?') && hit('deleted').then(() => setTimeout(() => this.after('Gone'), 200))\">Delete</button><button>Other</button>"


@pytest.mark.parametrize("accept", [True, False])
async def test_a_dialog_is_reported_and_answered(caller, site, accept):
    await caller.open(site.page(DELETE))
    assert 'Dialog: confirm "Really?"' in await caller.do(click("Delete"))
    assert "Really?" in await caller.call("observe")
    assert (await caller.act(click("Other"))).states == ["refused"]
    assert "Really?" in await caller.call("read")
    assert site.hits == []
    reply = await caller.do(dialog(accept=accept))
    assert site.hits == ["deleted"] * accept
    assert ("POST /hit 200" in reply) == ("Gone" in reply) == accept


async def test_an_answer_can_be_armed_or_follow_in_the_batch(caller, site):
    await caller.open(site.page(f"{DELETE}<button onclick=\"hit(prompt('Name?'))\">Rename</button>"))
    await caller.do(dialog(accept=True), click("Delete"), click("Rename"), dialog(accept=True, text="Ada"))
    await caller.do(dialog(accept=True))
    await caller.do(click("Delete"))
    assert site.hits == ["deleted", "Ada", "deleted"]


@pytest.mark.over("cdp")
async def test_an_unused_answer_confirms_nothing_later(caller, site):
    await caller.open(site.page(DELETE))
    await caller.do(dialog(accept=True), click("Other"))
    assert "Dialog:" in await caller.do(click("Delete"))
    assert site.hits == []


@pytest.mark.parametrize("script", ["alert('Hello')", "setTimeout(() => alert('Hello'))"])
@pytest.mark.over("cdp")
async def test_an_alert_during_load(caller, site, script):
    reply = await caller.open(site.page(f"<script>{script}</script><p>Content"))
    assert 'alert "Hello"' in reply
    assert "Content" in await caller.do(dialog(accept=True))


async def test_leaving_a_page_with_unsaved_work_asks(caller, site):
    away = site.page("<h1>Away</h1>")
    await caller.open(site.page("<input aria-label=Draft><script>onbeforeunload = (e) => e.preventDefault()</script>"))
    await caller.do(click("Draft"), fill("Draft", "x"))
    assert "beforeunload" in await caller.open(away)
    await caller.do(dialog(accept=False))
    assert '"Draft" = "x"' in await caller.call("observe")
    await caller.open(away)
    assert "# Away" in await caller.do(dialog(accept=True))
