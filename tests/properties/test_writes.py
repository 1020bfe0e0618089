"""Jobs of every kind, under late, refused and background requests, pauses, cancels and retries.

The server never gets a write twice or one that goes untold, and no status is untrue.
For more seeds, set PROPERTY_EFFORT.
"""

import asyncio
import json
import os
import random
from collections import Counter

import pytest
from aiohttp import web

from surefoot import click, fill
from surefoot.programs.saved import SavedProgram
from surefoot.recipes import Recipe
from surefoot.rows import BrowserWorker, Job
from tests.support.caller import own_caller
from tests.support.waiting import until

SEEDS = range(20 * int(os.environ.get("PROPERTY_EFFORT", "1")))
KINDS = ("batch", "program", "recipe", "rows")
UPSETS = ("none", "pause", "cancel", "twice", "none")
GOOD, BAD = ("ok", "ok", "slow", "timer"), ("refused", "inside", "broken", "slowly-refused")
PAGE = """<input id=n aria-label=Note><button onclick="send(n.value)">Send</button><p id=out></p><script>
post = (path, body) => fetch(path, {method: 'POST', body});
send = (note) => note.startsWith('timer')
  ? (out.innerText = `Sending ${note}. Undo`, setTimeout(() => post('/notes/' + note), 1200))
  : (post('/notes/' + note), out.innerText = 'Thanks');
turn = 0; tick = () => post('/presence?status=' + (turn % 3 ? 200 : 500), turn++); tick(); setInterval(tick, 150);
post('/hang')</script>"""


class Notes:
    """A note's name says how it is answered."""

    def __init__(self, site):
        self.url, self.received, self.answered = site.page(PAGE), Counter(), set()
        site.route("/notes/*", self._take)

    async def _take(self, request):
        note = request.path.rpartition("/")[2]
        self.received[note] += 1
        await asyncio.sleep(0.7 * note.startswith("slow"))
        self.answered.add(note)
        status = 422 if "refused" in note else 500 if "broken" in note else 200
        return web.json_response({"ok": "inside" not in note and status == 200}, status=status)


def is_good(note):
    return note.rpartition("-")[0] in GOOD


def steps_for(notes):
    return [step for note in notes for step in (fill("Note", note), click("Send"))]


def recipe_for(url, notes, **more):
    steps = [step.model_dump(exclude_defaults=True) for step in steps_for(notes)]
    return {"version": 1, "steps": [{"op": "navigate", "url": url}, *steps], **more}


@pytest.fixture(scope="module")
async def caller(private_home, tmp_path_factory):
    async with own_caller(settle_timeout=0.4, output_dir=tmp_path_factory.mktemp("out")) as caller:
        caller.workspace.over_mcp = True
        yield caller


@pytest.mark.parametrize("seed", SEEDS)
async def test_no_write_is_doubled_or_untold_and_no_status_is_untrue(caller, site, monkeypatch, seed):
    chance, server = random.Random(seed), Notes(site)
    kind, upset = KINDS[seed % len(KINDS)], UPSETS[seed % len(UPSETS)]
    notes = [f"{chance.choice(GOOD if chance.random() < 0.7 else BAD)}-{letter}" for letter in "abc"]
    print(kind, upset, notes)
    monkeypatch.setitem(vars(caller.workspace.settings), "pause_after", 0.2 if upset == "pause" else 50)
    await (over_rows if kind == "rows" else by_a_call)(caller, server, chance, kind, upset, notes)
    assert set(server.received.values()) <= {1}


async def over_rows(caller, server, chance, _kind, _upset, notes):
    code = f"open({server.url!r}); fill('Note', vars['note']); click('Send')"
    recipe = Recipe.parse(recipe_for(server.url, ["{{note}}"], variables={"note": None}))
    worker = BrowserWorker(caller.workspace.browser, Job(chance.choice([recipe, SavedProgram(code)]), {}))
    for note in notes:
        await worker.prepare({"note": note})
        outcome = await worker.run()
        assert outcome.status == ("done" if is_good(note) else "uncertain" if "broken" in note else "failed"), outcome
        assert note in server.answered and (is_good(note) or note in outcome.error)
    await worker.close()


async def by_a_call(caller, server, chance, kind, upset, notes):
    await caller.open(server.url)
    caller.heard.clear()
    path = caller.workspace.browser.files.resolve("notes.json")
    path.write_text(json.dumps(recipe_for(server.url, notes)))
    send = {
        "batch": lambda: caller.act(*steps_for(notes)),
        "program": lambda: caller.call("program", code=f"for n in {notes}: fill('Note', n); click('Send')"),
        "recipe": lambda: caller.call("recipe", action="replay", path="notes.json"),
    }[kind]
    first, replies = asyncio.create_task(send()), []
    if upset in ("cancel", "twice"):
        await asyncio.wait([first], timeout=chance.uniform(0, 0.6))
    cancelled = upset == "cancel" and first.cancel()
    if (cancelled or upset == "twice") and kind != "batch" and not first.done():
        replies.append(await send())
    await asyncio.wait([first])
    replies += [] if cancelled else [first.result()]
    while replies and "Paused" in replies[-1]:
        replies.append(await send())

    bad = next((index for index, note in enumerate(notes) if not is_good(note)), len(notes))
    if not cancelled:
        await until(lambda: server.answered >= set(notes[: bad + 1]))
        awaited = "Pending:" in replies[-1]
        assert replies[-1].is_error == (bad < len(notes)) or (awaited and kind == "batch" and bad == 2), replies[-1]
    await caller.open(server.url)  # It waits for what is still on a timer, and tells what is untold.
    await until(lambda: server.answered == set(server.received))
    told = "\n".join(caller.heard)
    assert set(server.received) <= set(notes[: bad + 1])
    assert [note for note in server.received if f"/notes/{note}" not in told] == [] and "/presence" not in told
