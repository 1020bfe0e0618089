"""Whether to go on waiting for the work that an action caused. It does no I/O and reads no clock.

No protocol tells which message on a socket answers which. So for answers this goes by what a person would: whether the
page has said anything since, whether it is still talking, and whether it looks busy.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from surefoot.engine.driver.network import Exchange
from surefoot.engine.driver.page_facts import Settled
from surefoot.engine.values import limits
from surefoot.engine.values.writes import PendingRequest


@dataclass(frozen=True)
class Facts:
    """The tab at one moment. Times are by the monotonic clock."""

    deadline: float
    """When the call can wait no longer."""
    navigation_due: float | None = None
    """While another top document is on its way, when to give up on it."""
    pages: Sequence[Settled] = ()
    """What each document says, the top one first. Empty if that one did not answer."""
    caused: Sequence[Exchange] = ()
    outside: Sequence[str] = ()
    """The caused work that no document knows about, by name."""
    arrivals: bool = False
    """Whether a script or a frame arrived while the documents were asked. Nobody has been asked about its work."""
    script_ended: float = -math.inf
    """When the last of the page's own scripts came, which is infinite while one is still coming."""
    write_began: float = -math.inf
    """Of the latest write that has no answer yet."""
    step_began: float = math.inf
    """A document's account of when input came is late by the time that it took to reach us. This is never late."""
    listening: bool = False
    """Whether a socket or a stream is open."""
    chatty: bool = False
    """Whether one was speaking by itself before the action."""
    heard: Sequence[float] = ()
    """When each message came on the others, in order."""


@dataclass(frozen=True)
class History:
    """What earlier decisions leave for the next."""

    began: float
    patience: float
    """The usual length of a wait."""
    extended_to: float = 0
    requests_only: bool = False
    wary: bool = False
    """Whether the page has left a message without an answer before."""
    stuck: str | None = None
    """A sign of being busy that has outlasted one wait already."""
    still_coming: bool = False
    """Whether a loading document has yet to get its content, whatever it shows."""

    def again(self, now: float, *, requests_only: bool = False) -> "History":
        """For a further wait on the same work."""
        return History(now, self.patience, requests_only=requests_only, wary=self.wary, stuck=self.stuck)

    def until(self, deadline: float) -> float:
        return min(max(self.began + self.patience, self.extended_to), deadline)


class Wait(NamedTuple):
    reason: str
    until: float
    """When to decide again, if nothing happens sooner."""


class Done(NamedTuple):
    pending: tuple[str, ...] = ()
    answered: bool | None = None
    """False if we gave up on an answer, and True if one came on a socket."""


class _Answer(NamedTuple):
    name: str | None
    """How a reply names it. None where it is worth a short wait, and no word."""
    waits: bool = True
    busy: bool = False
    progressing: bool = False
    """Whether the page looks busy and goes on changing, so that it is worth more than the usual time."""


def decide(facts: Facts, history: History, now: float) -> tuple[Wait | Done, History]:
    if facts.navigation_due is not None:
        until = min(facts.navigation_due, facts.deadline, now + 2 * limits.POLL)
        return Wait("navigation", until) if now < until else Done(("navigation",)), history.again(until)
    if not facts.pages:
        return Wait("a new document", now) if now < history.until(facts.deadline) else Done(), history

    pages = [] if history.requests_only else [page for page in facts.pages if page["involved"]]
    answers = [answer for page in pages if (answer := _answer_due(page, facts, history, now))]
    answer = max(answers, key=lambda each: (each.waits, each.name is not None), default=_Answer(None, waits=False))
    scripts = now - facts.script_ended < limits.SCRIPT_RUNS_WITHIN
    building = scripts and now < history.began + limits.BUILDING
    history = replace(history, still_coming=building or answer.name is not None)
    if pages and not any(each.busy for each in answers):
        history = replace(history, stuck=None)

    grace = math.inf
    if answer.progressing or (answer.waits and scripts):
        longest = history.began + limits.PROGRESS_FACTOR * history.patience
        history = replace(history, extended_to=min(now + limits.AFTER_PROGRESS, longest))
    elif not (building or answer.waits or any(each.startswith("new tab") for each in facts.outside)):
        grace = facts.pages[0]["grace"] / 1000
    until = min(history.until(facts.deadline), now + grace)

    if now < until:
        if reason := _reason_to_wait(facts, answer, now):
            return Wait(reason, min(now + limits.POLL, until)), history
        if facts.arrivals:
            return Wait("what has just arrived", now), history
    if answer.name:
        return Done(_pending(facts, answer.name), answered=False), replace(history, wary=True, stuck=answer.name)
    return Done(_pending(facts), answered=any(_was_answered(page, facts, now) for page in pages) or None), history


def _reason_to_wait(facts: Facts, answer: _Answer, now: float) -> str | None:
    if facts.outside:
        return facts.outside[0]
    if answer.waits:
        return answer.name or "an answer that may follow"
    return "a write that the page sent by itself" if now - facts.write_began < limits.SAVE_PATIENCE else None


def _pending(facts: Facts, *answer: str) -> tuple[str, ...]:
    requests = [PendingRequest(each["method"], each["url"]) for page in facts.pages for each in page["requests"]]
    others = [name for page in facts.pages for name in page["pending"] if name != "changes"]
    return tuple(dict.fromkeys([*requests, *answer, *others, *facts.outside]))


class _SinceInput(NamedTuple):
    """What has happened since a document's latest input."""

    input: float
    said: float | None
    """When the document last changed what it says."""
    heard: list[float]
    expects_answer: bool


def _since_input(page: Settled, facts: Facts, now: float) -> _SinceInput:
    began = now - page["inputAgo"] / 1000
    said = None if page["saidAgo"] is None else now - page["saidAgo"] / 1000
    heard = [each for each in facts.heard if each > began]
    return _SinceInput(began, said, heard, page["pressed"] and not page["wasBusy"])


def _was_answered(page: Settled, facts: Facts, now: float) -> bool:
    since = _since_input(page, facts, now)
    return page["asked"] == "socket" and since.expects_answer and since.said is not None and bool(since.heard)


def _answer_due(page: Settled, facts: Facts, history: History, now: float) -> _Answer | None:
    since = _since_input(page, facts, now)
    streams = [each for each in facts.caused if not each.ended and _is_stream(each, page)]
    wrote = any(each.may_write and each.began > min(since.input, facts.step_began) for each in facts.caused)
    if busy := page["busy"]:
        own_work = page["more"] or streams or page["asked"] or page["requests"]
        if own_work or (facts.listening and (wrote or page["loading"])) or (busy["sure"] and not page["loading"]):
            name = f"the page is busy ({busy['sign']})"
            return _Answer(name, name != history.stuck, busy=True, progressing=_is_talking(since, now))
    if page["loading"]:
        if page["blank"] and (facts.listening or page["more"]):
            return _Answer("the page's content")
        latest = max([since.input, *(each.ended or 0 for each in facts.caused)])
        if page["blank"] and now - latest < limits.WARY_PATIENCE:
            return _Answer(None)  # Its scripts may be between two steps that we cannot see.
        return _reply(page, since, facts, history, now) if page["asked"] == "socket" else None
    for stream in streams:
        if answer := _rest_of(stream, since, now):
            return answer
    handed_over = wrote and since.said is None and facts.listening and page["pressed"]
    if page["asked"] == "socket" or handed_over or (page["asked"] and since.said is None and not wrote):
        return _reply(page, since, facts, history, now)
    return None


def _is_talking(since: _SinceInput, now: float) -> bool:
    return since.said is not None and now - since.said < limits.LONGEST_LINGER


def _reply(page: Settled, since: _SinceInput, facts: Facts, history: History, now: float) -> _Answer | None:
    name, waited = f"an answer from a {page['asked'] or 'stream'}", now - since.input
    if since.heard and (since.said is not None or not since.expects_answer):
        pace = max((later - earlier for earlier, later in pairwise(since.heard)), default=0)
        streaming = len(since.heard) > 2 and _is_talking(since, now)
        linger = min(max(limits.LINGER, 2 * pace * streaming), limits.LONGEST_LINGER)
        more = now - since.heard[-1] < (linger if since.expects_answer else limits.SHORT_LINGER)
        return _Answer(name if streaming else None) if more else None
    if not since.expects_answer or (facts.chatty and since.said is not None):
        patience = limits.LINGER if since.expects_answer else limits.SHORT_PATIENCE
        return _Answer(None) if waited < patience and not page["wasBusy"] else None
    if not history.wary or waited < limits.WARY_PATIENCE:
        return _Answer(name)
    return _Answer(name, waits=False) if since.said is None else None


def _is_stream(exchange: Exchange, page: Settled) -> bool:
    """A body that its page never reads is never seen to end."""
    return exchange.type == "EventSource" or (exchange.type == "Fetch" and page["reading"] and bool(exchange.status))


def _rest_of(stream: Exchange, since: _SinceInput, now: float) -> _Answer | None:
    """A body that is still arriving is the answer, unless it is a subscription that the page has made nothing of."""
    name = PendingRequest(stream.method, stream.url)
    if stream.may_write or since.said is None or stream.mime not in ("text/event-stream", ""):
        return _Answer(name)
    if since.heard and since.said >= since.heard[0] - limits.SAME_MOMENT:
        return _Answer(name, waits=now - since.heard[-1] < limits.LONGEST_LINGER)
    return _Answer(None) if now - stream.began < limits.WARY_PATIENCE else None
