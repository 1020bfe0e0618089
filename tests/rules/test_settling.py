"""The decision to wait, on a fake clock. Input comes at 0, and a scene says what is true at each later moment."""

import math
import re
from dataclasses import replace
from pathlib import Path

import pytest

from surefoot import engine
from surefoot.engine.act.settle_decision import Done, Facts, History, Wait, decide
from surefoot.engine.driver.network import Exchange
from surefoot.engine.values import limits

PATIENCE = 5
SOCKET = "an answer from a socket"
SPINNER = "the page is busy (spinner)"


def page(now, said=(), **facts):
    """`said` has the moments at which it changes its text."""
    latest = max((each for each in said if each <= now), default=None)
    quiet = {"pending": [], "requests": [], "grace": 1e9, "involved": True, "asked": None, "busy": None}
    quiet |= dict.fromkeys(("loading", "blank", "reading", "wasBusy", "more"), False)
    timing = {"inputAgo": now * 1000, "saidAgo": None if latest is None else (now - latest) * 1000}
    return quiet | timing | {"pressed": True} | facts


def scene(said=(), heard=(), tab=None, **page_facts):
    def facts(now):
        told = [each for each in heard if each <= now]
        return Facts(**{"deadline": 60, "pages": [page(now, said, **page_facts)], "heard": told, **(tab or {})})

    return facts


def then(first, moment, second):
    return lambda now: (first if now < moment else second)(now)


def request(method, kind, **facts):
    return Exchange(1, "1", None, method, "http://site/api", kind, "", "", began=0.01, **facts)


def play(facts, history=None):
    """Decide, and move the clock as told, until it is done."""
    history = history or History(0, PATIENCE)
    now = history.began
    while now < 100:
        decision, history = decide(facts(now), history, now)
        if isinstance(decision, Done):
            return now, decision, history
        assert decision.reason and decision.until >= now
        now = max(decision.until, now + 0.001)
    pytest.fail("It waits for ever.")


def talking(*moments, **more):
    return scene(said=moments, heard=moments, asked="socket", **more)


def every(step, end):
    return [step * each for each in range(1, round(end / step) + 1)]


SURE, UNSURE = ({"sign": "spinner", "sure": sure} for sure in (True, False))
LISTENING = {"listening": True}
POSTED = request("POST", "Fetch", ended=0.02, status=200)
EVENTS = request("GET", "EventSource", status=200, mime="text/event-stream")
BODY = request("POST", "Fetch", status=200)
STRAGGLERS = {"outside": ["frame"]}


def loading(**tab):
    """A document that has had something to show since 0."""
    return lambda now: scene(tab=tab, loading=True, grace=(limits.STRAGGLER_GRACE - now) * 1000)(now)


CASES = {
    "nothing was caused": (scene(), 0, ()),
    "a document that got no input asks for nothing": (scene(asked="socket", involved=False), 0, ()),
    "what the page gave up on is named": (scene(pending=["animation", "changes"]), 0, ("animation",)),
    "a popup is waited for": (then(scene(tab={"outside": ["popup"]}), 1, scene()), 1, ()),
    "also on a page that has only just loaded": (then(loading(outside=["new tab t2"]), 2, scene()), 2, ()),
    "and named at the limit": (scene(tab={"outside": ["popup"]}), PATIENCE, ("popup",)),
    "the call's deadline comes first": (scene(tab={"outside": ["popup"], "deadline": 2}), 2, ("popup",)),
    "a script that has just arrived is asked about": (then(scene(tab={"arrivals": True}), 0.2, scene()), 0.2, ()),
    "a write on the page's own timer gets a moment": (scene(tab={"write_began": 0}), 1, ()),
    "a navigation that never arrives": (scene(tab={"navigation_due": 30}), 30, ("navigation",)),
    "a new document gets the whole wait": (
        then(scene(tab={"navigation_due": 30}), 7, scene(tab=STRAGGLERS)),
        7 + PATIENCE,
        ("frame",),
    ),
    "a document that goes is asked again": (then(scene(tab={"pages": []}), 0.3, scene()), 0.3, ()),
    "a late answer on a socket": (talking(1.6), 2.2, ()),
    "an answer in parts": (talking(0.35, 0.7, 1.05, 1.4), 2.1, ()),
    "parts that have shown a slow pace": (talking(0.5, 1, 1.5, 2.4), 4.2, ()),
    "an answer that never comes": (talking(), PATIENCE, (SOCKET,)),
    "an answer that never ends": (talking(*every(0.2, 20)), PATIENCE, (SOCKET,)),
    "a message that the page makes nothing of is no answer": (scene(heard=[0.1], asked="socket"), PATIENCE, (SOCKET,)),
    "nor is one from before the input": (scene(said=[0], heard=[-1], asked="socket"), PATIENCE, (SOCKET,)),
    "typing often gets no answer": (talking(pressed=False), 0.4, ()),
    "and one that it gets is not waited on": (talking(0.1, pressed=False), 0.18, ()),
    "a page that was busy before owes none": (talking(wasBusy=True), 0, ()),
    "on a socket that chatters, a change will do": (scene(said=[0], asked="socket", tab={"chatty": True}), 0.6, ()),
    "a worker's answer": (then(scene(asked="worker"), 1.5, scene(said=[1.5])), 1.5, ()),
    "a worker whose page has moved on": (scene(said=[0], asked="worker"), 0, ()),
    "a job that is answered over an open stream": (
        then(scene(tab={"caused": [POSTED], **LISTENING}), 1.5, scene(said=[1.5])),
        1.5,
        (),
    ),
    "a write with no stream open": (scene(tab={"caused": [POSTED]}), 0, ()),
    "a page that is surely busy": (scene(busy=SURE), PATIENCE, (SPINNER,)),
    "a doubtful sign with nothing behind it": (scene(busy=UNSURE), 0, ()),
    "a doubtful sign with a timer behind it": (then(scene(busy=UNSURE, more=True), 3, scene()), 3, ()),
    "a busy page that goes on changing gets longer": (scene(said=every(1, 30), busy=SURE), 3 * PATIENCE, (SPINNER,)),
    "until it stops changing": (scene(said=every(1, 4), busy=SURE), 8.5, (SPINNER,)),
    "a body that the page is reading": (then(scene(reading=True, tab={"caused": [BODY]}), 2, scene()), 2, ()),
    "a body that it never reads": (scene(tab={"caused": [BODY]}), 0, ()),
    "a subscription that brings nothing": (scene(said=[0], tab={"caused": [EVENTS]}), 1, ()),
    "a stream that has fallen silent": (
        scene(said=[0.5], heard=[0.5], tab={"caused": [EVENTS]}),
        3,
        ("GET http://site/api",),
    ),
    "a loading page's stragglers get a second": (loading(**STRAGGLERS), 1, ("frame",)),
    "its own scripts get three": (loading(**STRAGGLERS, script_ended=math.inf), 3, ("frame",)),
    "a blank page gets a moment": (scene(loading=True, blank=True), 1, ()),
    "and the whole wait with a socket open": (
        scene(loading=True, blank=True, tab=LISTENING),
        PATIENCE,
        ("the page's content",),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_how_long_it_waits_and_what_it_names(name):
    facts, seconds, pending = CASES[name]
    ended, done, _ = play(facts)
    assert done.pending == pending
    assert seconds - limits.POLL <= ended <= seconds + 2 * limits.POLL + 0.01


def test_a_wait_gives_its_reason_and_when_to_ask_again():
    assert decide(talking()(1), History(0, PATIENCE), 1)[0] == Wait(SOCKET, 1 + limits.POLL)


def test_between_two_fills_only_requests_count():
    assert play(talking(), History(0, PATIENCE, requests_only=True))[:2] == (0, Done())


def test_a_page_that_left_an_answer_out_gets_less_time_and_is_still_named():
    ended, done, _ = play(talking(), History(0, PATIENCE, wary=True))
    assert (round(ended), done) == (1, Done((SOCKET,), answered=False))


@pytest.mark.parametrize(("facts", "answered"), [(talking(0.2), True), (talking(), False), (scene(said=[0]), None)])
def test_it_says_whether_an_answer_came(facts, answered):
    assert play(facts)[1].answered is answered


def test_a_sign_that_outlasted_one_wait_does_not_hold_the_next_until_it_has_gone_once():
    busy = scene(busy=SURE)
    ended, _, history = play(busy)
    assert play(busy, history.again(ended))[:2] == (ended, Done((SPINNER,), answered=False))
    _, _, history = play(scene(), history.again(ended))
    assert play(busy, history.again(ended))[0] >= ended + PATIENCE


def test_a_frame_that_owes_an_answer_holds_the_wait():
    facts = talking(1)
    ended, done, _ = play(lambda now: replace(facts(now), pages=[page(now), *facts(now).pages]))
    assert (round(ended, 1), done.pending) in ((1.6, ()), (1.7, ()))


def test_the_table_has_each_limit_that_is_used_and_no_other():
    sources = [path for path in Path(engine.__file__).parent.rglob("*.[pj][ys]") if path.parent.name != "bundle"]
    used = {name for path in sources for name in re.findall(r"(?i:limits)\.([A-Z_]+)", path.read_text("utf-8"))}
    assert used == {name for name in vars(limits) if name.isupper()}


@pytest.mark.parametrize(("step_began", "waits"), [(0, True), (0.03, False)])
def test_a_quick_write_is_the_steps_though_the_pages_report_came_late(step_began, waits):
    def facts(now):
        late = page(now, inputAgo=(now - 0.04) * 1000)
        return Facts(60, pages=[late], caused=[POSTED], listening=True, step_began=step_began)

    assert isinstance(decide(facts(0.05), History(0, PATIENCE), 0.05)[0], Wait) == waits
