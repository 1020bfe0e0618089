"""A program does not run ahead of an answer, and is not held up by what never ends."""

import pytest
from aiohttp import web

from surefoot.engine.values import limits

SIGN_IN = """<form method=post><input aria-label=User><input type=password aria-label=Password>
<button>Log in</button></form>"""
LIST = """<table><thead><tr><th>Id<th>Status<tbody id=list></table>
<script>draw = (...ids) => list.innerHTML = ids.map((id) => `<tr><td>${id}<td>Open`).join('')</script>"""


@pytest.fixture(autouse=True)
def hasty(caller, monkeypatch):
    monkeypatch.setitem(vars(caller.workspace.settings), "settle_timeout", 0.4)
    monkeypatch.setattr(limits, "ANSWER_LIMIT", 3)


async def test_it_does_not_press_again_while_the_write_is_unanswered(program, caller, site):
    slow = "fetch('/hit?delay=1500', {method: 'POST'}).then(() => this.remove())"
    await caller.open(site.page(f'<button onclick="{slow}">Approve</button>'))
    reply = await program("while exists('Approve'): click('Approve')")
    assert not reply.is_error and len(site.hits) == 1 and "Pending" not in reply


async def test_a_write_with_no_answer_fails_its_step_stays_pending_and_is_not_sent_again(program, caller, site):
    await caller.open(
        site.page("<button onclick=\"fetch('/hang', {method: 'POST'})\">Pay</button><button>Help</button>")
    )
    reply = await program("for _ in 'ab':\n    try: click('Pay')\n    except Exception as e: print(e)\nclick('Help')")
    assert reply.count("may still land") >= 2 and "Pending: POST /hang" in reply and len(site.writes) == 1
    assert "Pending: POST /hang" in await caller.do({"op": "click", "target": "Help"})


async def test_a_late_refusal_is_raised_by_its_own_step(program, caller, site):
    await caller.open(site.page("<button onclick=\"fetch('/no?delay=900&status=409', {method: 'POST'})\">Pay</button>"))
    reply = await program("click('Pay')\nprint('went on')")
    assert reply.startswith("Line 1 failed") and "refused POST /no (409)" in reply and "went on" not in reply


@pytest.mark.parametrize(
    ("control", "step"),
    [
        ("<input aria-label=Search oninput=\"setTimeout(draw, 1300, 'T9')\">", "fill('Search', 'T9')"),
        ("<button onclick=\"setTimeout(draw, 1300, 'T9')\">Next</button>", "click('Next')"),
        ("<button onclick=\"fetch('/page?delay=1300').then(() => draw('T9'))\">Next</button>", "click('Next')"),
    ],
)
async def test_it_does_not_read_a_list_that_is_about_to_be_replaced(program, caller, site, control, step):
    await caller.open(site.page(f"{control}{LIST}<script>draw('T1', 'T2')</script>"))
    assert (await program(f"{step}\n[row['Id'] for row in rows()]")).value.value == ["T9"]


async def test_an_empty_list_waits_for_its_data_or_stops(program, site):
    late, never = (site.page(f"{LIST}<script>fetch('{path}').then(() => draw('T1'))</script>") for path in ("/x?delay=2200", "/hang"))  # fmt: skip
    assert (await program(f"open({late!r})\nlen(rows())")).value.value == 1
    assert (await program(f"open({never!r})\nlen(rows())")).value.problem.code == "data_unanswered"


@pytest.mark.parametrize("method", ["GET", "POST"])
async def test_a_long_poll_stops_nothing(program, site, method):
    poll = f"fetch('/hang?' + Math.random(), {{method: '{method}'}})"
    url = site.page(f"{LIST}<script>draw('T1'); {poll}</script><button onclick=hit(1)>Save</button>")
    reply = await program(f"for _ in 'ab':\n    open({url!r}); rows(); click('Save')\nprint('ok')")
    assert not reply.is_error and len(site.hits) == 2 and "/hang" not in reply


@pytest.mark.parametrize("leave", ["open('/home')", "click('Home')", "click('Done')"])
async def test_it_does_not_leave_a_page_whose_save_is_on_a_timer(program, caller, site, leave):
    saving = "clearTimeout(window.t); t = setTimeout(() => hit(this.value), 1300)"
    ways = "<a href=/home>Home</a><button onclick=\"location = '/home'\">Done</button>"
    await caller.open(site.page(f'<textarea aria-label=Note oninput="{saving}"></textarea>{ways}'))
    assert "POST /hit" in await program(f"fill('Note', 'ring back')\n{leave}") and site.hits == ["ring back"]


CLOCK = """<textarea aria-label={} oninput="dirty = this.value"></textarea><a href=/home>Home</a>
<script>dirty = ''; tick = () => {{ if (dirty && {}) hit(dirty); dirty = '' }}; {}</script>"""


@pytest.mark.parametrize("clock", ["setInterval(tick, 1500)", "(go = () => setTimeout(() => go(tick()), 1500))()"])
@pytest.mark.parametrize("leave", ["open('/home')", "click('Home')"])
async def test_it_does_not_leave_a_page_that_saves_by_a_running_clock(program, site, clock, leave):
    reply = await program(
        f"open({site.page(CLOCK.format('Note', 'true', clock))!r}); fill('Note', 'ring back'); {leave}"
    )
    assert "POST /hit" in reply and site.hits == ["ring back"]


@pytest.mark.parametrize(("field", "waits"), [("Filter", 0), ("Town", 2)])
async def test_a_clock_that_saves_nothing_is_soon_not_waited_for(program, site, field, waits):
    url = site.page(CLOCK.format(field, "!void fetch('/round')", "setInterval(tick, 1500)").replace("hit(dirty)", "0"))
    await program(f"for _ in range(4): open({url!r}); fill({field!r}, 'Oslo')\nopen('/home')")
    assert len([each for each in site.received if each.path == "/round"]) in (waits, waits + 1)


async def test_writes_behind_undo_timers_are_all_told(program, caller, site):
    archive = "out.innerText = 'Archived. Undo'; setTimeout(() => fetch('/archive?' + {}, {{method: 'POST'}}), 1500)"
    await caller.open(site.page("<p id=out></p>" + "".join(f'<button onclick="{archive.format(n)}">A{n}</button>' for n in range(5))))  # fmt: skip
    reply = await program("for n in range(5): click(f'A{n}')\nprint('ok')")
    assert len(reply.value.requests) == 5 == len(site.writes)


@pytest.mark.parametrize(
    ("code", "stops"),
    [
        ("open('/orders'); rows()", True),
        ("open('/orders'); read()", True),
        ("click('Orders'); links()", True),
        ("open('/orders'); look(); exists('User'); fill('User', 'ada'); read()", False),
        ("open('/login'); read()", False),
        ("open('/forum'); rows()", False),
    ],
)
async def test_data_is_not_read_from_a_sign_in_page_that_came_unasked(program, caller, site, code, stops):
    site.page(SIGN_IN, "/login")
    site.page(f"{SIGN_IN}{LIST}<script>draw(...Array(300).keys())</script>", "/topics")
    for path, to in (("/orders", "/login"), ("/forum", "/topics")):
        site.route(path, lambda _, to=to: web.Response(status=302, headers={"Location": to}))
    await caller.open(site.page("<a href=/orders>Orders</a>"))
    reply = await program(code)
    assert (reply.is_error, "sign-in page in place" in reply) == (stops, stops)
