"""--sign-in, once() and saved logins, on a site whose login ends on cue."""

import csv
import json

import pytest

import surefoot
from surefoot.programs import run_program
from surefoot.recipes import Recipe, replay
from tests.support import command
from tests.support.caller import own_caller
from tests.support.stockroom import PASSWORD, stockroom

ALL = ["bolts=7", "nuts=7", "pins=7"]
LOOP = """
for row in rows():
    click("Edit", row=row["Item"])
    fill("Count", 7)
    click("Save")
"""
ONE = "open('BASE/items/' + vars['item'])\nfill('Count', 7)\nclick('Save')\n"


@pytest.fixture(scope="module")
async def served():
    async with stockroom() as room:
        yield room


@pytest.fixture
def room(served):
    base = served.base
    served.__init__(list(served.counts)[:3])
    served.base = base
    return served


@pytest.fixture(scope="module")
async def night(served, tmp_path_factory):
    job = served.sign_in_job(tmp_path_factory.mktemp("job"))
    async with own_caller(sign_in=job, target_timeout=0.5, check_timeout=0.5) as caller:
        yield caller


async def run(caller, room, page, code=LOOP):
    return await caller.call("program", code=f"open('{room.base}{page}')\n{code}")


@pytest.mark.parametrize(
    ("page", "ends_at", "forgery"),
    [
        ("/items", ["GET /items/bolts", "POST /items/nuts"], False),
        ("/items", ["POST /items/nuts"], True),
        ("/app", ["PUT /api/items/bolts", "after PUT /api/items/nuts", "GET /api/items"], False),
        ("/app?silent", ["GET /api/items/nuts", "PUT /api/items/pins"], False),
    ],
)
async def test_a_loop_goes_on_wherever_the_wall_comes_up(night, room, page, ends_at, forgery):
    room.ends_at, room.forgery = list(ends_at), forgery
    reply = await run(night, room, page)
    assert not reply.is_error
    assert f"asked for a sign-in {len(room.tries)} times" in reply
    assert room.written == ALL
    assert (room.ends_at, len(room.tries)) == ([], 1 + sum("after" not in each for each in ends_at))
    assert len(night.browser.tabs) == 1


async def test_a_filter_from_before_the_loop_is_typed_again(night, room):
    room.ends_at = ["PUT /api/items/nuts"]
    reply = await run(night, room, "/app", f"fill('Filter', 'ts')\n{LOOP}\nprint(len(rows()))")
    assert room.written == ALL[:2]
    assert reply.value.printed == "2\n"


async def test_a_write_that_was_answered_before_the_wall_is_not_sent_again(night, room):
    room.ends_at = ["GET /items"]
    reply = await run(
        night, room, "/items/bolts", "fill('Count', 7)\ntry: click('Save')\nexcept Exception: print('on')"
    )
    assert room.written == ["bolts=7"]
    assert "the site may have taken POST /items/bolts" in reply
    assert reply.value.printed == ""


async def test_a_form_that_was_filled_before_a_write_is_not_sent_empty(night, room):
    room.ends_at = ["PUT /api/items/bolts"]
    code = "click('Edit', row='bolts')\nfill('Note', 'x')\nclick('Hold')\nfill('Count', 7)\nclick('Save')"
    reply = await run(night, room, "/app", code)
    assert room.written == ["bolts held"]
    assert reply.value.problem.code == "signed_out"


async def test_a_field_that_the_page_no_longer_holds_stops_the_press(night, room):
    room.ends_at = ["PUT /api/items/nuts"]
    code = "click('Edit', row='bolts')\nfill('Filter', 'ts')\nclick('Save')\nclick('Edit', row='nuts')\nclick('Save')"
    assert '"Filter" has lost its value' in await run(night, room, "/app", code)
    assert room.written == ["bolts=0"]


@pytest.mark.parametrize(("link", "written"), [("Sign in", ALL), ("Sign out", [])])
async def test_a_forbidden_page_is_a_wall_only_if_it_offers_to_sign_in(night, room, link, written):
    room.forbids = link
    await run(night, room, "/items")
    assert (room.written, len(room.tries)) == (written, bool(written))


async def test_a_page_that_was_asked_for_is_no_wall(night, room):
    reply = await run(night, room, "/login", "fill('Name', 'ada')\nprint(exists('Sign in'))")
    assert (reply.value.printed, room.tries) == ("True\n", [])


async def test_a_recipe_goes_on_from_the_sdk(night, room):
    room.ends_at = ["POST /items/nuts"]
    steps = [{"op": "navigate", "url": f"{room.base}/items"}]
    for name in room.counts:
        steps += [{"op": "click", "target": "Edit", "row": name}, {"op": "fill", "target": "Count", "text": "7"}]
        steps += [{"op": "click", "target": "Save"}]
    tab = await night.browser.open()
    done = await replay(tab, Recipe.model_validate({"version": 1, "steps": steps}))
    await tab.close()
    assert done.ok, done.failure
    assert (room.written, len(room.tries)) == (ALL, 2)


@pytest.mark.parametrize(
    ("password", "never", "said"),
    [("changed", None, "Wrong password"), (PASSWORD, "GET /items", "came straight back")],
)
async def test_a_sign_in_that_does_not_help_is_made_once(room, tmp_path, password, never, said):
    room.password, room.never = password, never
    async with own_caller(sign_in=room.sign_in_job(tmp_path)) as caller:
        for _ in range(2):
            assert said in await run(caller, room, "/items")
    assert len(room.tries) == 1


async def test_without_the_job_a_wall_is_named_and_no_list_is_taken_for_empty(program, room):
    assert "wants a sign-in" in await program(f"open('{room.base}/items')\nclick('Edit')")
    reply = await program(f"open('{room.base}/app?silent')\nprint(rows())")
    assert reply.value.problem.code == "signed_out"


async def test_a_job_that_cannot_run_is_refused_before_the_first_step(room, tmp_path):
    async with surefoot.launch(sign_in=tmp_path / "gone.py") as browser:
        with pytest.raises(surefoot.InputError, match="--sign-in cannot run"):
            await run_program(await browser.open(), f"open('{room.base}/items')")
    assert room.asked == []


async def over_rows(room, folder, code, *flags):
    (folder / "job.py").write_text(code.replace("BASE", room.base))
    (folder / "rows.csv").write_text("\n".join(["item", *room.counts]))
    arguments = "job.py", "--rows", "rows.csv", "--target-timeout", 0.5, command.OFFLINE_FLAG
    ran = await command.surefoot("replay", *arguments, *flags, cwd=folder)
    with (folder / "rows.job.results.csv").open(encoding="utf-8-sig") as file:
        return ran, [row["status"] for row in csv.DictReader(file)]


async def test_workers_share_one_sign_in(room, tmp_path):
    room.counts |= dict.fromkeys(("rods", "taps", "washers"), "0")
    code = ONE.replace("items/' + vars['item'])", "app')\nclick('Edit', row=vars['item'])")
    room.ends_at = ["PUT /api/items/pins"]
    ran, statuses = await over_rows(room, tmp_path, code, "--workers", 3, "--sign-in", room.sign_in_job(tmp_path))
    assert (ran.code, statuses) == (0, ["done"] * 6)
    assert sorted(room.written) == [f"{name}=7" for name in room.counts]
    assert len(room.tries) == 2


async def test_a_wrong_password_is_tried_for_one_row(room, tmp_path):
    room.password = "changed"
    ran, statuses = await over_rows(room, tmp_path, ONE, "--workers", 2, "--sign-in", room.sign_in_job(tmp_path))
    assert (ran.code, statuses, len(room.tries)) == (1, ["failed", "pending", "pending"], 1)
    assert "Wrong password" in ran.out


async def test_a_part_is_done_once_and_again_after_a_wall(room, tmp_path):
    room.counts = {"bolts": "0", "nuts": "0", "pins": "0", "rods": "0"}
    room.ends_at = ["GET /items/rods"]
    signing = "".join(f"    {line}\n" for line in room.sign_in_job(tmp_path).read_text().splitlines())
    _, statuses = await over_rows(room, tmp_path, f"if once():\n{signing}assert vars['item'] != 'bolts'\n{ONE}")
    assert (statuses, len(room.tries)) == (["failed", "done", "done", "done"], 2)


def saved_login(room, folder):
    room.token, room.rotates = "first", True
    cookie = {"name": "token", "value": "first", "domain": "127.0.0.1", "path": "/", "httpOnly": True}
    state = {"cookies": [cookie], "origins": [{"origin": room.base, "localStorage": [], "indexedDB": ["kept"]}]}
    (folder / "state.json").write_text(json.dumps(state))
    return folder / "state.json"


async def test_a_rotating_token_serves_every_row_and_the_next_run(room, tmp_path):
    state = saved_login(room, tmp_path)
    ran, _ = await over_rows(room, tmp_path, ONE, "--workers", 3, "--storage-state", state)
    assert (ran.code, room.written) == (0, ALL)
    assert "one at a time" in ran.out
    async with own_caller(storage_state=state) as caller:
        assert "Stock" in await caller.open(f"{room.base}/items")
        kept = json.loads(state.read_text())
        assert (kept["cookies"][0]["value"], kept["origins"][0]["indexedDB"]) == (room.token, ["kept"])
        # Somebody else's login does not take its place.
        await caller.call("program", code=room.sign_in_job(tmp_path).read_text())
    assert json.loads(state.read_text()) == kept
