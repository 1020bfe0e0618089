"""A fault at each CDP call of a batch in turn never gives a second write or a false state."""

import asyncio
import itertools

import pytest

from surefoot.engine.values.builders import click, fill, select
from tests.support.caller import Caller, own_caller

# The requests are synchronous, so once the page answers us again the server has heard all that it will hear.
ORDER = """<script>
  function tell(what) { const r = new XMLHttpRequest(); r.open('POST', '/hit', false); r.send(what); }
</script>
<input aria-label=Name oninput="tell('fill')">
<select aria-label=Size onchange="tell('select')"><option>S<option>L</select>
<button onclick="tell('click')">Pay</button>"""
STEPS = (fill("Name", "Ada"), select("Size", "L"), click("Pay"))


class Saboteur:
    """Stands between a connection and its real transport, and spoils one command."""

    def __init__(self, connection):
        self.lacks, self.close = connection.transport.lacks, connection.transport.close
        self.spoilt = None
        self._connection, self._real = connection, connection.transport
        self._fault, self._countdown = None, -1
        connection.transport = self

    def arm(self, fault, nth):
        self.spoilt, self._fault, self._countdown = None, fault, nth

    def send(self, message):
        self._countdown -= 1
        if self._countdown != -1:
            self._real.send(message)
            return
        self.spoilt = message["method"]
        if self._fault != "rejected":
            self._real.send(message)
        if self._fault == "crash":
            answer = {"method": "Inspector.targetCrashed"}
        else:  # Ours arrives first, so the real reply to a command that ran is lost.
            answer = {"id": message["id"], "error": {"message": "Internal error"}}
        channel = self._connection.channel(message["sessionId"])
        asyncio.get_running_loop().call_soon(channel.receive, answer)


@pytest.fixture(scope="module")
async def rigged():
    async with own_caller(target_timeout=0.5, settle_timeout=1) as caller:
        yield caller.browser, Saboteur((await caller.workspace.browser.connector.link()).connection)


@pytest.mark.parametrize("fault", ["rejected", "reply lost", "crash"])
async def test_no_fault_gives_a_second_write_or_a_false_state(rigged, site, fault):
    browser, saboteur = rigged
    caller, url, wrong, seen = Caller(browser), site.page(ORDER), [], set()
    for nth in itertools.count():
        await caller.open(url)
        site.received.clear()
        saboteur.arm(fault, nth)
        reply = await caller.act(*STEPS)
        spoilt = saboteur.spoilt
        saboteur.arm(None, -1)
        await caller.run("0")
        caller.workspace.current.driver.crashed = False  # The page is alive, and a new tab each time would be slow.
        if spoilt is None:
            break
        for step, state in zip(STEPS, reply.states, strict=True):
            seen.add(state)
            possible = {"done": (1,), "refused": (0,), "skipped": (0,)}.get(state, (0, 1))
            if site.hits.count(step.op) not in possible:
                wrong.append(f"{spoilt} (call {nth}): {step.op} is {state}, and the server got {site.hits}")
    assert wrong == []
    assert reply.states == ["done"] * len(STEPS)
    assert {"done", "unknown", "skipped"} <= seen
