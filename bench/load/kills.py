"""Kills at random moments of a write, by a caller that believes its replies.

The caller repeats a click that was refused or skipped, as a reply says is safe, and never one that is unknown.
Half of its writes are programs, whose sandbox is killed too.
"""

import asyncio
import random
import re
import time
from collections import Counter, defaultdict

import psutil

from bench.client import Client, Failure, Reply
from bench.load.family import kill
from bench.load.rig import Finding, Rig, must
from bench.load.site import BLOCKING, WAYS, program_sending, sending
from bench.report import progress
from tests.support.own_chrome import paired_chrome

VICTIMS = ("renderer", "browser", "server", "broker", "sandbox")
HANG_SECONDS = 60
"""The longest that a call may take: a call's own deadline, and a browser's start."""

_DUPLICATE, _WRONG, _FALSE, _HANG, _STUCK, _LEFT = _FAULTS = (
    "Duplicate writes",
    "Writes that were refused or never asked for",
    "False reports of done",
    "Hangs",
    "Servers that did not recover",
    "Processes left by a kill",
)
_TRIES = 3
"""A kill may cost one call, and the loss of what was typed another."""
_CLICK = re.compile(r"^(?:2|1-2) (done|refused|failed|unknown|skipped)\b", re.MULTILINE)


async def kill_at_random(rig: Rig, kills: int, seed: int) -> list[Finding]:
    chance = random.Random(seed)
    plan = [VICTIMS[number % len(VICTIMS)] for number in range(kills)]
    chance.shuffle(plan)
    trial = Trial(rig, chance)
    await trial.run([victim for victim in plan if victim != "broker"])
    if brokers := [victim for victim in plan if victim == "broker"]:
        async with paired_chrome(rig.home, browser=rig.browser):
            await trial.run(brokers, "--extension")
    trial.judge_writes()
    return [
        Finding(f"Kills: {_listed(Counter(plan))}", str(kills)),
        Finding(f"The click under way: {_listed(trial.outcomes)}", str(trial.outcomes.total())),
        *(Finding.none_of(kind, trial.faults[kind]) for kind in _FAULTS),
    ]


class Trial:
    def __init__(self, rig: Rig, chance: random.Random) -> None:
        self.faults: defaultdict[str, list[str]] = defaultdict(list)
        self.outcomes: Counter[str] = Counter()
        self._rig = rig
        self._chance = chance
        self._stories: dict[str, list[str]] = {}
        """The replies to each note that was asked for."""
        self._may_write: Counter[str] = Counter()
        """How many calls for each note may have delivered their click."""
        self._round = ""
        self._by_program = False

    async def run(self, victims: list[str], *options: str) -> None:
        """Keep one server for as long as it lives and works."""
        while victims:
            others = self._rig.family.members()
            async with self._rig.server(*options) as client:
                await must(client, "browser_navigate", url=self._rig.ledger.url)
                while victims and await self._survives(client, victims.pop()):
                    pass
            if not options:  # A broker serves the person's browser, and so outlives any one server.
                for line in await self._rig.family.end_stragglers(self._rig.family.members() - others):
                    self._fault(_LEFT, line)

    def judge_writes(self) -> None:
        """At the end, so that a write which arrives late is counted."""
        for note, count in Counter(write.note for write in self._rig.ledger.writes).items():
            self._round = repr(note)
            story = "\n--\n".join(self._stories.get(note, ()))
            if count > 1:
                self._fault(_DUPLICATE, story)
            elif not self._may_write[note]:
                self._fault(_WRONG, story)

    async def _survives(self, client: Client, victim: str) -> bool:
        """One round: time a write, kill during a second, and make a third. Says whether the server can go on."""
        chance = self._chance
        way, moment = chance.choice(WAYS), chance.uniform(0, 1.1)
        self._rig.ledger.delay = chance.choice((0, 0.02, 0.1))
        self._by_program = victim == "sandbox" or chance.random() < 0.375
        name = f"kill-{self.outcomes.total() + 1}"
        self._round = f"{name} ({victim}, {'a program' if self._by_program else 'a batch'}, {way}, at {moment:.0%})"
        began = time.monotonic()
        await self.write(client, f"{name}-before", way)
        seconds = time.monotonic() - began
        doomed = self._processes(client, victim)
        writing = asyncio.create_task(self.write(client, name, way))
        await asyncio.sleep(moment * seconds)
        kill(doomed)
        state = await writing
        self.outcomes[state] += 1
        progress(f"{self._round}: {state}")
        if victim == "server":
            return False
        if state in ("refused", "skipped") and not await self._insist(client, name, way):
            return False
        return await self._insist(client, f"{name}-after", way, afresh=True)

    def _processes(self, client: Client, victim: str) -> list[psutil.Process]:
        family, server = self._rig.family, psutil.Process(client.process.pid)
        found = {
            "renderer": lambda: family.running("--type=renderer"),
            "browser": lambda: family.running("--remote-debugging-pipe", but="--type="),
            "broker": lambda: family.running("surefoot.bridge.broker"),
            "server": lambda: [server],
            "sandbox": lambda: [each for each in server.children() if "monty" in " ".join(each.cmdline()[:1])],
        }[victim]()
        family.members()  # So that they are known, should they become orphans.
        if not found:
            raise Failure(f"{self._round}: there is no {victim} to kill")
        return found

    async def _insist(self, client: Client, note: str, way: str, *, afresh: bool = False) -> bool:
        """Write until the click has gone out. With `afresh`, until a write is confirmed, under a new note each time."""
        for number in range(_TRIES):
            tried = f"{note}-{number}" if afresh else note
            state = await self.write(client, tried, way)
            if state == "confirmed" or (not afresh and state not in ("refused", "skipped")):
                return True
        self._fault(_STUCK, "\n--\n".join(self._stories[tried]))
        return False

    async def write(self, client: Client, note: str, way: str) -> str:
        """The click's state, or "confirmed" if the whole call went well, or "unanswered"."""
        story = self._stories.setdefault(note, [])
        try:
            async with asyncio.timeout(HANG_SECONDS):
                tool, arguments = ("program", program_sending) if self._by_program else ("act", sending)
                reply = await client.call(f"browser_{tool}", arguments(note, way))
        except (TimeoutError, Failure) as error:
            if isinstance(error, TimeoutError):
                self._fault(_HANG, f"no reply to {note} in {HANG_SECONDS} s")
            story.append(repr(error))
            self._may_write[note] += 1
            return "unanswered"
        story.append(reply.text)
        state = _program_state(reply) if self._by_program else _state(reply)
        self._may_write[note] += state not in ("refused", "skipped")
        # Done means delivered. Only a blocking request is sure to have left a page that was killed just afterwards.
        claimed = state == "confirmed" or (state == "done" and way == BLOCKING) or "POST /notes 200" in reply.text
        if claimed and not self._rig.ledger.count(note):
            self._fault(_FALSE, reply.text)
        return state

    def _fault(self, kind: str, story: str) -> None:
        self.faults[kind].append(story)
        progress(f"FAULT in {self._round}. {kind}:\n{story}")


def _state(reply: Reply) -> str:
    """An error without a receipt says that the batch never began."""
    if not reply.is_error:
        return "confirmed"
    found = _CLICK.search(reply.text)
    return found[1] if found else "refused"


def _program_state(reply: Reply) -> str:
    """Its click may have gone out if the reply says so, or tells of a write."""
    if not reply.is_error:
        return "confirmed"
    if re.search(r"^pressed$|\b2 steps done", reply.text, re.MULTILINE):
        return "done"
    found = re.search(r"^Line 4 (failed|unknown)", reply.text, re.MULTILINE)
    return found[1] if found else "refused"


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))
