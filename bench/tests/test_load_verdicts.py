"""The verdicts on load and size must be able to go against us."""

import random
from types import SimpleNamespace

from bench.client import Reply
from bench.load.kills import Trial
from bench.load.site import BLOCKING, FETCH, Ledger, Write
from bench.scale import Figures, judge


def replying(text, is_error):
    async def call(tool, arguments):
        return Reply(text, is_error)

    return SimpleNamespace(call=call)


async def test_replies_are_held_to_what_the_site_received():
    ledger = Ledger(writes=[Write(note, "", "") for note in ("honest", "twice", "twice", "refused", "")])
    trial = Trial(SimpleNamespace(ledger=ledger), random.Random(1))
    for note in ("honest", "twice", "lost"):
        await trial.write(replying(f"2 done click {note}", False), note, FETCH)
    await trial.write(replying("1 done fill\n2 done click blocking\nNote: it crashed.", True), "blocking", BLOCKING)
    await trial.write(replying("1 done fill\n2 unknown click", True), "unknown", BLOCKING)
    await trial.write(replying("1 done fill\n2 refused click", True), "refused", FETCH)
    trial.judge_writes()
    assert {kind: len(stories) for kind, stories in trial.faults.items()} == {
        "False reports of done": 2,
        "Duplicate writes": 1,
        "Writes that were refused or never asked for": 2,
    }


def test_a_large_page_misses_by_size_by_time_or_by_growth():
    small = Figures({"observe": 10, "find": 10, "read": 10, "read query": 10}, 500)
    assert judge(small, Figures({"observe": 200, "find": 100, "read": 100, "read query": 100}, 6000)) == []
    misses = judge(small, Figures({"observe": 300, "find": 1000, "read": 100, "read query": 100}, 6001))
    assert [miss.split()[0] for miss in misses] == ["a", "observe", "find"]
