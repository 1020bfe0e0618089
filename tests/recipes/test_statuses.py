"""A row's status is true, judged by what the server received."""

import csv
import json
from xml.etree import ElementTree

import pytest
from aiohttp import web

from surefoot import click, fill, select
from surefoot.programs.saved import SavedProgram
from surefoot.recipes import Recipe, from_session, replay
from surefoot.rows import BrowserWorker, Job
from surefoot.sdk import engine_browser
from tests.support import command
from tests.support.caller import own_caller
from tests.support.signups import Signups
from tests.support.waiting import until

THANKS = {"op": "expect", "kind": "text", "value": "Thanks", "ms": 0}


async def outcomes(caller, recipe, *names):
    worker, found = BrowserWorker(engine_browser(caller.browser), Job(recipe, {})), []
    for name in names:
        await worker.prepare({"name": name})
        found.append(await worker.run())
    await worker.close()
    return found


def sending(site, action, *last, field="", **send):
    url = site.page(f'<input id=n aria-label=Name {field}><button onclick="{action}">Send</button><p id=o></p>')
    steps = [{"op": "navigate", "url": url}, {"op": "fill", "target": "Name", "text": "{{name}}"}]
    return Recipe.parse(
        {"version": 1, "variables": {"name": None}, "steps": [*steps, {"op": "click", "target": "Send", **send}, *last]}
    )


LATE = "setTimeout(() => hit(n.value), 1300)"
COUNTDOWN = "o.innerText = 'Sending. Undo?'; let left = 2; const t = setInterval(() => --left || (clearInterval(t), hit(n.value)), 700)"
WORKER = "new Worker(self.URL.createObjectURL(new Blob([`onmessage = (m) => fetch('${origin}/hit', {method: 'POST', body: m.data})`]))).postMessage(n.value)"


@pytest.mark.parametrize(
    ("action", "last", "status", "hits"),
    [
        (LATE, [], "done", ["Ada"]),
        (COUNTDOWN, [], "done", ["Ada"]),
        (LATE, [{"op": "navigate", "url": "about:blank"}], "done", ["Ada"]),
        (LATE, [THANKS], "uncertain", ["Ada"]),
        (WORKER, [THANKS], "uncertain", ["Ada"]),
        ("fetch('/no?status=422', {method: 'POST'})", [THANKS], "failed", []),
        ("setTimeout(() => fetch('/no?status=500', {method: 'POST'}), 1300)", [], "uncertain", []),
    ],
)
async def test_a_row_waits_for_the_writes_that_it_started(impatient, site, action, last, status, hits):
    (outcome,) = await outcomes(impatient, sending(site, action, *last), "Ada")
    assert (outcome.status, site.hits) == (status, hits), outcome
    assert status != "uncertain" or "may have taken POST /" in outcome.error


async def test_a_repeatable_step_makes_no_row_uncertain_and_the_complaint_is_quoted(impatient, site):
    action = "hit('check').then(() => o.innerHTML = '<b class=error>Name is taken</b>')"
    (outcome,) = await outcomes(impatient, sending(site, action, THANKS, repeatable=True), "Ada")
    assert outcome.status == "failed" and 'The page says: "Name is taken"' in outcome.error


async def test_a_field_that_saves_itself_is_no_redraw(impatient, site):
    (outcome,) = await outcomes(impatient, sending(site, "", THANKS, field="oninput=hit(value)"), "Ada")
    assert outcome.status == "uncertain"


class Desk:
    """A sign-in, a form that the server redraws for each kind, and a 200 for a name that it refuses."""

    FIELDS = """<select name=kind aria-label=Kind onchange="fetch('/redraw', {method: 'POST'}).then((r) => r.text()).then((t) => (box.innerHTML = t, box.firstChild.value = value))"><option>Bug<option>Idea</select><input name=name aria-label=Name>"""

    def __init__(self, site):
        self.sign_ins, self.made = 0, []
        for path, handler in {
            "/login": self._login,
            "/new": self._new,
            "/redraw": lambda _: self._html(self.FIELDS),
        }.items():
            site.route(path, handler)

    def _html(self, body):
        return web.Response(text=body, content_type="text/html")

    def _login(self, request):
        if request.method == "GET" and "user" not in request.cookies:
            return self._html(
                "<form method=post><input type=password aria-label=Password><button>Log in</button></form>"
            )
        self.sign_ins += request.method == "POST"
        return web.Response(status=302, headers={"Location": "/new", "Set-Cookie": "user=ada"})

    async def _new(self, request):
        assert "user" in request.cookies
        name = (await request.post()).get("name")
        if name and name not in ("bad", "odd"):
            self.made.append(name)
            raise web.HTTPFound("/new?made")
        complaint = "<div id=errorExplanation><ul><li>Name is bad</ul></div>" * (name == "bad")
        return self._html(
            f"{complaint}<form method=post action=/new><div id=box>{self.FIELDS}</div><button>Create</button></form>"
        )


async def test_a_recorded_form_signs_in_once_and_knows_when_it_was_sent_back(site, tmp_path):
    desk = Desk(site)
    (secrets := tmp_path / "s.toml").write_text(f'[password]\nvalue = "hush-4711"\norigins = ["{site.url("")}"]')
    async with own_caller(secrets=secrets, target_timeout=0.3) as caller:
        await caller.open(site.url("/login"))
        await caller.do(
            fill("Password", secret="password"),
            click("Log in"),
            select("Kind", "Idea"),
            fill("Name", "Ada"),
            click("Create"),
        )
        recipe = from_session(caller.tab.session, {"name": "Ada"})
        bo, bad, odd, cy = await outcomes(caller, recipe, "Bo", "bad", "odd", "Cy")
        await caller.call("recipe", action="save", path="desk", vars={"name": "Ada"})
        assert "Not needed: step 2, 3" in await caller.call("recipe", action="replay", path="desk", vars={"name": "Di"})
    assert [each.status for each in (bo, bad, odd, cy)] == ["done", "failed", "uncertain", "done"]
    assert "Name is bad" in bad.error and "may have taken POST /new (200)" in odd.error
    assert (desk.sign_ins, desk.made) == (2, ["Ada", "Bo", "Cy", "Di"])


async def test_a_program_is_judged_as_a_recipe_is(impatient, site):
    url = site.page("<input id=n aria-label=Name><button onclick=hit(n.value)>Send</button>")
    code = f"""open({url!r}); name = vars["name"]
assert name != "early" and "left" not in outputs
fill("Name", name); click("Send"); outputs["left"] = len(name)
assert name != "late"
"""
    early, late, ada = await outcomes(impatient, SavedProgram(code), "early", "late", "Ada")
    assert [each.status for each in (early, late, ada)] == ["failed", "uncertain", "done"]
    assert early.error.startswith("Line 2 raised") and ada.outputs == {"left": 3} and site.hits == ["late", "Ada"]


async def test_a_run_stops_early_and_its_failed_rows_can_be_mended_and_run_again(site, tmp_path):
    signups = Signups(site, tmp_path, ["taken"] * 7)
    code, printed = await signups.run()
    assert code == 1 and "5 failed, 2 pending" in printed and "Stopped early" in printed
    (tmp_path / "people.csv").write_text("\n".join(["Name", "a", "taken", *"bcdef"]))
    code, printed = await signups.run("--retry-failed", "--workers", 2, "--junit", "rows.xml")
    assert "6 done, 1 failed" in printed and signups.written == dict.fromkeys("abcdef", 1)
    assert ElementTree.parse(tmp_path / "rows.xml").getroot().get("failures") == "1"


async def test_the_results_agree_with_the_ledger_after_a_kill(site, tmp_path):
    signups = Signups(site, tmp_path, ["a", "b", "c"])
    signups.hold = lambda name: name == "b"
    async with signups.started() as process:
        await signups.held_by(process, 1)
        process.kill()
    signups.let_go.set()
    assert [row["status"] for row in signups.results] == ["done", "uncertain", "pending"]


async def test_rows_heal_on_the_first_and_outputs_get_plain_columns(site, tmp_path):
    url = site.page("<input id=n aria-label=Name><button onclick=hit(n.value)>Submit</button><dl><dt>Total<dd>12</dl>")
    fields = {"type": "object", "properties": {"total": {"type": "integer"}}}
    steps = [
        {"op": "navigate", "url": url},
        {"op": "fill", "target": "Name", "text": "{{name}}"},
        {"op": "click", "target": {"role": "button", "name": "Send"}},
        {"op": "read", "output": "order", "fields": fields},
    ]
    (tmp_path / "r.json").write_text(json.dumps({"version": 1, "variables": {"name": None}, "steps": steps}))
    (tmp_path / "p.csv").write_text("name\na\nb\n")
    ran = await command.surefoot(
        "replay", "r.json", "--rows", "p.csv", "--heal", "--target-timeout=0.2", command.OFFLINE_FLAG, cwd=tmp_path
    )
    assert (ran.code, site.hits) == (0, ["a", "b"]) and "Submit" in (tmp_path / "r.json").read_text()
    assert [row["total"] for row in csv.DictReader((tmp_path / "p.r.results.csv").read_text().splitlines())] == [
        "12",
        "12",
    ]


async def test_a_program_replays_from_the_shell_and_a_secret_leaves_its_failure_as_text(site, tmp_path):
    url = site.page("<input aria-label=PIN oninput=o.innerText=value><p id=o></p>Locked")
    (tmp_path / "s.toml").write_text(f'[pin]\nvalue = "hush-4711"\norigins = ["{site.url("")}"]')
    (tmp_path / "job.py").write_text('open(vars["url"])\nfill("PIN", secret="pin")\nassert "Open" in read()\n')
    flags = "--secrets=s.toml", "--output-dir=out", "--json", command.OFFLINE_FLAG
    ran = await command.surefoot("replay", "job.py", "--var", f"url={url}", *flags, cwd=tmp_path)
    page = (tmp_path / "out" / "job-failure.txt").read_text()
    assert ran.code == 1 and json.loads(ran.out)["recipes"][0]["failure"]["line"] == 3
    assert "Locked" in page and "hush" not in page + ran.out


POLL = "<script>const poll = (n) => fetch('/hang?' + n, {method: 'POST'}).then(() => poll(n + 1)); poll(0)</script>"
REFRESH = "fetch('/token/refresh', {method: 'POST'}).then(() => hit(n.value))"
HOPEFUL = "fetch('/no?status=STATUS', {method: 'POST'}); o.innerText = 'Thanks'"


@pytest.mark.parametrize("as_program", [False, True])
@pytest.mark.parametrize(
    ("action", "more", "checked", "status", "told"),
    [
        ("hit(n.value)", POLL, False, "done", ""),
        (HOPEFUL.replace("STATUS", "422"), "", True, "failed", "refused POST /no (422)"),
        (HOPEFUL.replace("STATUS", "500"), "", True, "uncertain", "may have taken POST /no (500)"),
        (REFRESH, "", True, "uncertain", "may have taken POST /hit (200)."),
        ("fetch('/send?to=' + n.value)", "", True, "uncertain", "--reads"),
        ("fetch('/delete?id=7')", "", True, "uncertain", "--reads"),
        ("fetch('/people?q=' + n.value)", "", True, "failed", ""),
        ("0", "", False, "failed", "sent nothing"),
        ("confirm('A duplicate. Go on?') && hit(n.value)", "", False, "failed", "sent nothing"),
        ("o.innerText = 'Thanks'", "", True, "done", ""),
    ],
)
async def test_a_row_is_done_only_if_its_write_was_accepted(impatient, site, monkeypatch, as_program, action, more, checked, status, told):  # fmt: skip
    monkeypatch.setitem(vars(impatient.workspace.settings), "check_timeout", 0.1)
    site.route("/token/refresh", lambda _: web.json_response({"token": "x"}))
    job = sending(site, action, *[THANKS] * checked, field=f">{more}<wbr")
    if as_program:
        job = SavedProgram(f"open({job.steps[0].url!r}); fill('Name', vars['name']); click('Send')" + "; expect('text', 'Thanks')" * checked)  # fmt: skip
    (outcome,) = await outcomes(impatient, job, "Ada")
    assert outcome.status == status and told in outcome.error and "refresh" not in outcome.error, outcome


async def test_only_the_write_that_sends_a_password_is_a_sign_in(impatient, site):
    sign_in = "fetch('/login', {method: 'POST'})"
    url = site.page(f'<input type=password aria-label=Password><button onclick="{sign_in}">Sign in</button><button onclick=hit(1)>Book session</button>')  # fmt: skip
    code = f"open({url!r}); fill('Password', 'hush'); click('Sign in')\nif vars['name'] == 'b': click('Book session')\nassert 0"  # fmt: skip
    assert [each.status for each in await outcomes(impatient, SavedProgram(code), "a", "b")] == ["failed", "uncertain"]


async def test_a_recipe_knows_which_press_wrote_and_no_row_is_done_by_a_mock(impatient, tab, site):
    url = site.page("<input id=n aria-label=Name><button onclick=\"n.value == 'Bo' || hit(n.value); fetch('/list')\">Send</button>")  # fmt: skip
    await impatient.open(url)
    await impatient.do(fill("Name", "Ada"), click("Send"))
    bo, cy = await outcomes(impatient, from_session(tab.session, {"name": "Ada"}), "Bo", "Cy")
    assert (bo.status, cy.status) == ("failed", "done") and "where the recording did" in bo.error
    await impatient.call("develop", action="mock", url="POST /hit", status=200)
    await impatient.open(url)
    await impatient.do(fill("Name", "Di"), click("Send"))
    (mocked,) = await outcomes(impatient, from_session(tab.session, {"name": "Di"}, steps=[4, 5, 6]), "Ed")
    assert mocked.status == "failed" and "Only a mock" in mocked.error and site.hits == ["Ada", "Cy"]


@pytest.mark.parametrize("checked", [False, True])
async def test_a_refused_try_is_left_out_of_a_recipe_unless_a_check_follows_it(impatient, tab, site, checked):
    action = "fetch(n.value ? '/hit' : '/no?status=422', {method: 'POST'}).then((r) => o.innerText = r.status)"
    await impatient.open(sending(site, action).steps[0].url)
    assert (await impatient.act(click("Send"), expect=[{"kind": "text", "value": "422"}] * checked)).is_error
    await impatient.do(fill("Name", "Ada"), click("Send"))
    recipe = from_session(tab.session, {"name": "Ada"})
    assert [each.answer for each in recipe.steps if each.op == "click"] == ["refusal"] * checked + ["write"]
    assert (await replay(tab, recipe)).ok


async def test_an_empty_cell_leaves_its_field_alone_under_a_program_and_an_empty_text_clears_one(impatient, site):
    url = site.page("<input id=a aria-label=A value=1><input id=b aria-label=B value=2><button onclick=hit(a.value+b.value)>Send</button>")  # fmt: skip
    code = f"open({url!r})\nfill('A', vars['name'].strip())\nfill('B', '')\nclick('Send')"
    await outcomes(impatient, SavedProgram(code), "", "x")
    assert site.hits == ["1", "x"]


async def test_a_replay_that_a_signal_ends_says_what_it_wrote(site, tmp_path):
    (tmp_path / "job.py").write_text(
        f"open({site.page('<button onclick=hit(1)>Go</button>')!r}); click('Go'); wait(50)"
    )
    async with command.started("replay", "job.py", command.OFFLINE_FLAG, cwd=tmp_path) as process:
        await until(lambda: site.hits, 30)
        process.terminate()
        assert b"POST " in (await process.communicate())[1] and process.returncode
