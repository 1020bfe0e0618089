"""One call tells the truth: the outcome is in the action's own reply, and nothing else is waited for."""

import json

import pytest
from aiohttp import web

from surefoot import click, fill, press, text, wait

SHOW = "<p id=out></p><script>const show = (words = 'Finished') => { out.textContent = words };</script>"
RESTLESS = """<p id=clock></p><img src=/hang><script>
  setInterval(() => clock.textContent = Date.now(), 20);
  (async function poll() { await (await fetch('/poll', {method: 'POST'})).text(); setTimeout(poll, 30) })();
  (function draw() { requestAnimationFrame(draw) })();
  (function ask() { const x = new XMLHttpRequest; x.open('GET', '/x?delay=40'); x.onload = ask; x.send() })();
  clock.animate({opacity: [1, 0.5]}, {duration: 500, iterations: Infinity});
</script>"""
LATE = {
    "request": "fetch('/a?delay=500').then(r => r.text()).then(() => show())",
    "chain": "for (let i = 0; i < 4; i++) await (await fetch('/a?delay=100&i=' + i)).text(); show()",
    "xhr": "const x = new XMLHttpRequest; x.open('GET', '/a?delay=200'); x.onload = () => setTimeout(show, 200); x.send()",
    "timer": "setTimeout(show, 900)",
    "sleeps": "const nap = () => new Promise(r => setTimeout(r, 400)); await nap(); await nap(); await nap(); show()",
    "countdown": "let n = 4; const t = setInterval(() => --n || (clearInterval(t), show()), 50)",
    "string timer": "setTimeout('show()', 200)",
    "frames": "requestAnimationFrame(() => requestAnimationFrame(() => requestIdleCallback(() => show(), {timeout: 200})))",
    "scheduler": "const c = new MessageChannel; c.port1.onmessage = () => setTimeout(show, 200); c.port2.postMessage(0)",
    "transition": "out.ontransitionend = () => show(); out.style.cssText = 'transition:margin .4s;margin-left:90px'",
    "colour": "document.body.ontransitionend = () => show(); out.textContent = 'Row'; "
    "out.style.cssText = 'transition:color .4s;color:red'",
    "progress bar": "out.ontransitionend = () => show(); "
    "out.style.cssText = 'pointer-events:none;transition:padding .4s;padding-left:90px'",
    "animation": "await out.animate({opacity: [0, 1]}, 300).finished; show()",
    "script": "document.head.append(Object.assign(document.createElement('script'), {src: '/late.js?delay=300'}))",
    "module": "await import('/late.js?delay=300')",
    "worker": "const w = new Worker('/worker.js'); w.onmessage = () => show(); w.postMessage(0)",
    "socket": "socket.send('hello')",
    "frame": "document.body.append(Object.assign(document.createElement('iframe'), {src: '/inner?delay=300'}))",
}


def button(script):
    return f"<button id=go>Go</button>{SHOW}<script>go.onclick = async () => {{ {script} }}</script>"


async def echo(request):
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    async for message in socket:
        await socket.send_str(message.data)
    return socket


@pytest.mark.parametrize("how", LATE)
async def test_a_late_outcome_is_in_the_reply(caller, site, how):
    site.route("/late.js", lambda _: web.Response(text="setTimeout(show, 100)", content_type="text/javascript"))
    site.route(
        "/worker.js", lambda _: web.Response(text="onmessage = () => postMessage(1)", content_type="text/javascript")
    )
    site.route("/socket", echo)
    site.page("Finished", "/inner")
    await caller.open(site.page(button(LATE[how])))
    if how == "socket":
        await caller.run(
            "socket = new WebSocket('/socket'); socket.onmessage = () => setTimeout(show, 100); new Promise(r => socket.onopen = r)"
        )
    reply = await caller.do(click("Go"))
    assert "+ Finished" in reply
    assert "Pending" not in reply


async def test_a_debounced_search_is_in_the_reply(caller, site):
    script = "clearTimeout(window.t); t = setTimeout(() => fetch('/q?delay=200').then(() => show('3 results')), 400)"
    await caller.open(site.page(f'<input aria-label=Search oninput="{script}">{SHOW}'))
    assert "+ 3 results" in await caller.do(fill("Search", "mug"))


@pytest.mark.parametrize(
    "script",
    [
        "show('Saved'); setTimeout(show, 200, '')",
        "toast.hidden = false; setTimeout(() => toast.hidden = true, 200)",
        "const p = document.createElement('p'); p.append('Saved'); out.after(p); setTimeout(() => p.remove(), 200)",
    ],
)
async def test_a_message_that_vanishes_is_reported(caller, site, script):
    await caller.open(site.page(f"<div id=toast hidden>Saved</div>{button(script)}"))
    assert 'Came and went: "Saved"' in await caller.do(click("Go"))


async def test_an_optimistic_message_does_not_hide_a_failed_write(caller, site):
    script = (
        "show('Saved'); if (!(await fetch('/save?status=500&delay=400', {method: 'POST'})).ok) show('Could not save')"
    )
    await caller.open(site.page(button(script)))
    reply = await caller.act(click("Go"), expect=[text("Saved")])
    assert "POST /save?status=500&delay=400 500" in reply
    assert "+ Could not save" in reply
    assert reply.is_error


async def test_background_work_is_neither_waited_for_nor_credited(caller, site):
    await caller.open(site.page(button("show()") + RESTLESS))
    for _ in range(3):
        reply = await caller.do(click("Go"))
        assert (reply.value.pending, reply.value.requests, reply.value.messages) == ((), (), ())


async def test_background_work_does_not_hold_a_navigation(caller, site):
    html = f"<p>Ready</p><img src=/hang>{SHOW}<script>setInterval(() => fetch('/hang'), 900); setTimeout(show, 1000)</script>"
    view = await caller.open(site.page(html))
    assert view.value.pending == ()


@pytest.mark.parametrize(
    "script", ["setInterval(show, 50)", "(function f() { fetch('/a').then(() => setTimeout(f, 50)) })()"]
)
async def test_a_loop_that_the_click_starts_is_let_go(caller, site, script):
    await caller.open(site.page(button(script)))
    assert (await caller.do(click("Go"))).value.pending == ()


async def test_a_panel_that_slides_in_and_out_is_no_loop(caller, site):
    panel = """<style>@keyframes in { from { opacity: 0 } } @keyframes out { to { opacity: 0 } }</style>
        <p id=panel onanimationend="show(event.animationName + ++runs)">Panel</p><script>let runs = 0</script>"""
    await caller.open(site.page(panel + button("panel.style.animation = `${runs % 2 ? 'out' : 'in'} .5s`")))
    assert "out4" in await caller.do(*[click("Go")] * 4)


async def test_an_ornament_is_not_waited_for(caller, site):
    ripple = """<style>@keyframes fade { to { opacity: 0 } }</style>
        <div id=ripple style="pointer-events: none; height: 9px" onanimationend="show()"></div>"""
    await caller.open(site.page(ripple + button("ripple.style.animation = 'fade 1.9s'")))
    await caller.run("document.addEventListener('click', () => ripple.getAnimations()[0].playbackRate = 0.001)")
    assert "Pending" not in await caller.do(click("Go"))


async def test_at_the_cap_the_reply_says_what_is_pending(caller, site):
    await caller.open(site.page(button("fetch('/hang', {method: 'POST'})")))
    reply = await caller.do(click("Go"))
    assert "POST /hang pending" in reply
    assert "Pending: POST /hang" in reply


async def test_a_first_rendering_is_waited_for_and_a_straggler_named(caller, site):
    html = f"{SHOW}<script>fetch('/hang'); fetch('/a?delay=300').then(() => show())</script>"
    view = await caller.open(site.page(html))
    assert "Finished" in view
    assert "Pending: GET /hang" in view


async def test_a_loading_notice_is_not_taken_for_content(caller, site):
    assert "Finished" in await caller.open(site.page(f"{SHOW}<script>show('Loading…'); setTimeout(show, 500)</script>"))


async def test_a_form_that_redirects_reports_its_write_and_the_new_page(caller, site):
    site.route("/orders", lambda _: web.Response(status=303, headers={"Location": site.page("<h1>Thank you</h1>")}))
    await caller.open(site.page("<form method=post action=/orders?delay=300><input name=q aria-label=Email></form>"))
    reply = await caller.do(fill("Email", "ada@example.com"), press("Enter"), expect=[text("Thank you")])
    assert "POST /orders?delay=300 303" in reply
    assert "# Thank you" in reply
    assert [write.body for write in site.writes] == [b"q=ada%40example.com"]


async def test_expect_waits_longer_and_marks_what_already_held(caller, site):
    await caller.open(site.page(f"<p>Welcome</p>{button('setTimeout(show, 1500)')}"))
    reply = await caller.do(click("Go"), expect=[text("Finished"), text("Welcome")])
    assert [result.held_before for result in reply.value.checks] == [False, True]
    assert "held before" in reply


async def test_a_wait_step_holds_the_batch_until_its_check(caller, site):
    await caller.open(site.page(button("setTimeout(show, 1200)")))
    assert (await caller.act(click("Go"), wait(text("Finished")), wait(text("Never"), ms=50))).states == [
        "done",
        "done",
        "refused",
    ]


@pytest.mark.parametrize(
    ("script", "said"),
    [("", "Nothing changed."), ("out.className = 'x'", "none to the text"), ("throw new Error('boom')", "boom")],
)
async def test_nothing_changed_is_said_only_when_true(caller, site, script, said):
    await caller.open(site.page(button(script)))
    assert said in await caller.do(click("Go"))


async def test_text_that_appears_off_screen_is_reported(caller, site):
    filler = "<p>Some words that fill the page.</p>" * 400
    await caller.open(site.page(f"<button onclick=show()>Go</button>{filler}{SHOW}"))
    assert 'Off screen: "Finished"' in await caller.do(click("Go"))


async def test_a_page_that_patches_built_ins_changes_nothing(caller, site):
    patches = """<script>
      const broken = () => { throw new Error('patched') };
      for (const [owner, names] of [
        [Array.prototype, ['map', 'push', 'filter', 'join', Symbol.iterator]], [JSON, ['stringify', 'parse']],
        [Function.prototype, ['call', 'apply', 'bind']], [Reflect, ['apply']], [WeakMap.prototype, ['get', 'set']],
        [EventTarget.prototype, ['dispatchEvent', 'addEventListener']], [Document.prototype, ['elementFromPoint']],
        [Element.prototype, ['getBoundingClientRect', 'querySelectorAll']], [window, ['getComputedStyle', 'CustomEvent', 'Map']],
      ].reverse()) for (let i = 0; i < names.length; i++) queueMicrotask(() => owner[names[i]] = broken);
    </script>"""
    await caller.open(site.page(button("setTimeout(async () => { await hit('go'); show() }, 200)") + patches))
    reply = await caller.do(click("Go"))
    assert "+ Finished" in reply
    assert "patched" not in reply
    assert site.hits == ["go"]


async def test_the_page_sees_its_own_functions_unchanged(caller, site):
    await caller.open(site.page("<p>Quiet"))
    facts = await caller.run(
        """(async () => JSON.stringify([
          [setTimeout, fetch].map(f => [f.name, f.length, /native code/.test(f)]),
          Object.keys(window).filter(name => /surefoot/i.test(name)),
          await new Promise(done => setTimeout(done, 0, 'argument')),
          await new Promise(done => { onunhandledrejection = () => done('reported'); fetch('http://[') }),
          document.createElement('div').attachShadow({mode: 'closed'}).childNodes.length,
        ]))()"""
    )
    assert json.loads(facts) == [[["setTimeout", 1, True], ["fetch", 1, True]], [], "argument", "reported", 0]


async def test_a_timer_too_long_to_wait_for_is_named_when_nothing_else_happened(caller, site):
    await caller.open(site.page(button("setTimeout(show, 9000)")))
    assert "Pending: a timer that is due in" in await caller.do(click("Go"))


async def test_a_spinner_that_the_batch_brought_up_is_waited_out(caller, site):
    spinner = "<div id=s hidden style='position:fixed;inset:0'>Loading</div><button onclick=hit(1)>Next</button>"
    await caller.open(site.page(button("s.hidden = false; setTimeout(() => s.hidden = true, 1200)") + spinner))
    await caller.do(click("Go"), click("Next"))
    assert site.hits == ["1"]


async def test_the_same_button_twice_is_no_loop(caller, site):
    await caller.open(site.page(button("setTimeout(() => out.append('Step '), 600)")))
    assert "+ Step Step" in await caller.do(click("Go"), click("Go"))


@pytest.mark.parametrize(("host", "waited"), [("127.0.0.1", True), ("localhost", False)])
async def test_a_late_script_is_waited_for_only_if_it_is_the_pages_own(caller, site, host, waited):
    script = site.route("/late.js", lambda _: web.Response(text="setTimeout(() => o.innerText = 'Rebuilt')"), host)
    view = await caller.open(
        site.page(f"<p id=o>Plain form</p><script async src={script}?delay={1500 if waited else 2800}></script>")
    )
    assert ("Rebuilt" in view, "Pending" in view) == (waited, not waited)


@pytest.mark.parametrize(
    ("host", "status", "told"), [("127.0.0.1", 500, True), ("127.0.0.1", 401, False), ("localhost", 500, False)]
)
async def test_a_page_whose_data_never_came_is_not_shown_as_merely_empty(caller, site, host, status, told):
    view = await caller.open(
        site.page(f"No orders <script>fetch('{site.url(f'/orders?status={status}', host)}')</script>")
    )
    assert ("may lack data" in view) == ('"GET /orders" failed (500)' in view) == told
