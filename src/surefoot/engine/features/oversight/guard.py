"""One run of a job, whose writes wait in the browser for an overseer's word."""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from surefoot.cdp.connection import Channel, Json, ProtocolError
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.ledger.causes import Cause
from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.features.network_conditions import network_rules
from surefoot.engine.features.outgoing import may_write
from surefoot.engine.features.oversight.detours import Detours
from surefoot.engine.features.oversight.held_requests import (
    answer_in_place_of_site,
    get_may_act,
    only_turns_a_page,
    outgoing,
)
from surefoot.engine.features.oversight.trail import Trail
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.features.request_gate import RequestGate
from surefoot.engine.values import addresses
from surefoot.engine.values.changes import JobWrite, Outgoing, Overseer, Result, Ruling, Source, Unseen
from surefoot.engine.values.redaction import scrub
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.writes import Request
from surefoot.errors import InputError, SurefootError

log = logging.getLogger(__name__)

_ANNOUNCED_WITHIN = 1.0
"""The browser may hold a request before its page has told us of it, and a page that is closing never does."""
_NO_OTHER_WAYS_OUT = (
    "for (const name of ['WebTransport', 'RTCPeerConnection', 'webkitRTCPeerConnection']) delete globalThis[name]"
)


@dataclass
class _Ruled:
    source: Source
    ruling: Ruling
    request_id: str
    entry: Entry | None
    carries: bool
    """Whether it has a value that the job has set. It is then the job's, even if a clock sent it."""
    told: Result | None = None


class Guard:
    """In a dry run or under a plan it is strict: what the overseer has not let go stays in the browser."""

    def __init__(
        self, browser: Browser, overseer: Overseer, row: int | None = None, values: Sequence[str] = ()
    ) -> None:
        self.strict = overseer.mode != "log"
        self.rehearses = overseer.mode == "dry run"
        self.unseen = Unseen()
        self.detours = Detours(self.unseen)
        self.reasons: list[str] = []
        """Why the overseer kept writes back, where it said."""
        self.families: set[str] = set()
        self._browser, self._overseer, self._row = browser, overseer, row
        self._mask = Mask(browser.secrets, browser.settings)
        self._trail = Trail(self._mask.url, values)
        self._cursor = browser.ledger.cursor(self.families)
        self._open: list[_Ruled] = []
        self._passed: deque[str] = deque(maxlen=200)
        """The requests that were let go, which a redirect brings back."""
        self._signed_in: Cause | None = None
        self._messages_told: Cause | None = None
        self._stop: Refusal | None = None
        self._turn = asyncio.Lock()
        self._bars: list[asyncio.Future[Json]] = []

    @property
    def tabs(self) -> list[Tab]:
        return [tab for tab in self._browser.tabs if tab.family in self.families]

    @property
    def changed_login(self) -> bool:
        """Whether the job has signed in by its own steps, perhaps as someone else."""
        return self._signed_in is not None

    def follow(self, tab: Tab) -> None:
        if tab.family not in self.families:
            self.families.add(tab.family)
            for each in self.tabs:
                self.stand_in(each.driver)

    def stand_in(self, driver: Driver) -> None:
        if self._trail.add in driver.causes.listeners:
            return
        driver.causes.listeners.append(self._trail.add)
        if self.strict:
            driver.network.feeds.bar_sockets()
            driver.channel.on("Page.javascriptDialogOpening", partial(self._on_dialog, driver))
            for hooks, channels in ((driver.channel_hooks, driver.channels), (driver.worker_hooks, driver.workers)):
                hooks.append(partial(self._bar, page=hooks is driver.channel_hooks))
                for channel in channels:
                    hooks[-1](channel)

    def _on_socket(self, _: Json) -> None:
        self.unseen.sockets = True
        self.detours.caveat = self.detours.caveat or " That may be because the page's sockets are kept closed."

    def _on_dialog(self, driver: Driver, event: Json) -> None:
        if event["type"] == "beforeunload" and self.detours.behind and driver.dialogs.open:
            driver.dialogs.answer(True, None)  # The page objects only because its write was not sent.

    def _bar(self, channel: Channel, *, page: bool) -> None:
        """No interception sees a socket, or what a service worker of an earlier job sends."""
        rules = network_rules(self._browser.origins, sockets=False)
        barred = channel.send("Network.emulateNetworkConditionsByRule", matchedNetworkConditions=rules)
        self._bars = self._bars or [barred]
        channel.on("Network.webSocketCreated", self._on_socket)
        if page:
            channel.send("Network.setBypassServiceWorker", bypass=True)
            channel.send("Page.addScriptToEvaluateOnNewDocument", source=_NO_OTHER_WAYS_OUT)
        else:
            channel.send("Runtime.evaluate", expression=_NO_OTHER_WAYS_OUT)

    async def ready(self) -> None:
        try:
            await asyncio.gather(*self._bars)
        except ProtocolError as error:
            raise InputError("cannot_guard", "This browser is too old to keep sockets closed. Update it.") from error

    def claims(self, tab: Tab, channel: Channel, event: Json) -> bool:
        """Whether it will see to a request that is held."""
        request, causes = event["request"], tab.driver.causes
        if "redirectedRequestId" in event and event.get("networkId") in self._passed:
            return False
        suspect = self.strict and request["method"] == "GET" and not self._browser.ledger.ruling("GET", request["url"])
        if not may_write(self._browser, event):
            cause = self._browser.ledger.acting(causes)
            if not (suspect and get_may_act(event, cause, causes.typed, has_written=self._trail.has_written(cause))):
                return False
            tab.driver.network.note_acting(event.get("networkId", ""))
        self._browser.spawn(self._see_to(tab, channel, event))
        return True

    async def _see_to(self, tab: Tab, channel: Channel, event: Json) -> None:
        acting = self._browser.ledger.acting(tab.driver.causes)
        async with self._turn:
            entry = await self._entry_of(tab, event.get("networkId", ""))
            try:
                ruling = await self._rule(tab, event, entry, entry.cause if entry else acting)
            except SurefootError as error:  # It could not be written down, and so it does not leave.
                ruling, self._stop = Ruling("stop"), Refusal("not_planned", error.message)
            except Exception as error:  # A bug of ours costs the job, and is reported.
                log.exception("A write could not be ruled on")
                message = f"Surefoot hit a bug, and did not send the write: {type(error).__name__}: {error}"
                ruling, self._stop = Ruling("stop"), Refusal("not_planned", message)
            self._carry_out(ruling, channel, event)

    async def _entry_of(self, tab: Tab, request_id: str) -> Entry | None:
        until = time.monotonic() + _ANNOUNCED_WITHIN
        while request_id and not tab.closed:
            for each in self.tabs:
                if exchange := each.driver.network.open_exchange(request_id):
                    return self._browser.ledger.entry_of(exchange)
            if time.monotonic() > until:
                break
            await tab.driver.network.next_request(until - time.monotonic())
        return None

    async def _rule(self, tab: Tab, event: Json, entry: Entry | None, cause: Cause | None) -> Ruling | None:
        """None for what is no write of the job's, and goes its usual way."""
        request = event["request"]
        url, role = request["url"], entry.role if entry else "write"
        renews = addresses.hint_in(url) == "refresh"
        if cause and (self._signs_in(cause, url) or only_turns_a_page(event, self._trail.steps_to(cause))):
            return None
        if role == "read" or renews or (role == "background" and not self.strict):
            return None
        causes = tab.driver.causes
        of_form = causes.goes_where_form_does(request["method"], url)
        cause = cause or (causes.latest if of_form else None)  # A clock may save a form.
        if cause is None or (entry and not (of_form or _is_meant(entry))) or _is_farewell(tab, event, entry, cause):
            if self.strict and role == "write":
                self.unseen.requests[brief := self._mask.redact(Request(request["method"], url).brief)] = None
                self.detours.note_held(brief)
            return Ruling("stop") if self.strict else None
        await self._tell_results()
        cause = self._trail.behind_undo(tab.driver.causes.timers) or cause
        form = event["resourceType"] == "Document"
        saves_form = of_form and not (cause.aim and cause.aim.submits)
        draft = not form and (cause.kind == "entry" or saves_form)
        key, write = self._trail.describe(cause, outgoing(event, self._mask, causes.typed), draft=draft)
        write = replace(write, doubtful=not may_write(self._browser, event))
        source = Source(secrets.token_hex(8), key, self._row)
        ruling = await self._overseer.rule(source, self._without_secrets(write))
        carries = not {each.new for each in write.changes}.isdisjoint(filter(None, dict(write.request.fields).values()))
        self._open.append(_Ruled(source, ruling, event.get("networkId", ""), entry, carries))
        if ruling.verdict == "spare":
            self.detours.note_spared(key, write, self._trail.steps_to(cause), form=form)
            self.reasons += filter(None, [ruling.reason])
        if not write.draft and (entry is None or entry.own):
            self._trail.cut_after(cause)
        return ruling

    def _signs_in(self, cause: Cause, url: str) -> bool:
        """Whether it sends the password of a sign-in form. What the site's first page then sends is another matter."""
        if cause is self._signed_in:
            return addresses.names_sign_in(url)
        if cause.may_sign_in(url) and any(each.aim and each.aim.signs_in for each in self._trail.steps_to(cause)):
            self._signed_in = cause
            self._trail.cut_after(cause)
        return cause is self._signed_in

    def _without_secrets(self, write: JobWrite) -> JobWrite:
        return scrub(write, lambda text: self._mask.url(text) if text == write.page else self._mask.redact(text))

    def _carry_out(self, ruling: Ruling | None, channel: Channel, event: Json) -> None:
        request_id = event.get("networkId", "")
        if ruling is None or ruling.verdict == "send":
            self._passed.append(request_id)
            if self.strict and not self.rehearses:  # A person who had to has allowed the plan.
                channel.send("Fetch.continueRequest", requestId=event["requestId"])
            else:
                self._browser.feature(RequestGate).ask_or_send(channel, event)
            return
        for tab in self.tabs:
            tab.driver.network.note_spared(request_id)
        if ruling.verdict == "spare":
            request = event["request"]
            of_form = any(
                tab.driver.causes.goes_where_form_does(request["method"], request["url"]) for tab in self.tabs
            )
            draft = self._trail.latest_is_draft
            answer_in_place_of_site(channel, event, redraws=draft and of_form)
        else:
            channel.send("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")

    async def check(self) -> None:
        """Tell the overseer what has become of the writes. Raises `Refusal` if the job must not go on."""
        async with self._turn:
            await self._tell_messages()
            await self._tell_results()
            for entry in self._cursor if self.strict else ():
                if entry.role == "write" and entry.exchange.status and not self._knows(entry):
                    brief = self._mask.redact(entry.exchange.summary().brief)
                    message = f"{brief} looked like a read and was sent, but it may have changed the site. Look there."
                    self._stop = self._stop or Refusal("not_planned", message)
            self._cursor.keep(lambda entry: entry.awaited)
        if self._stop:
            raise self._stop

    def _knows(self, entry: Entry) -> bool:
        return entry.exchange.spared or entry.exchange.mocked or entry.exchange.id in self._passed

    async def _tell_results(self, *, ending: bool = False) -> None:
        for ruled in list(self._open):
            ruled.entry = entry = ruled.entry or self._late_entry(ruled.request_id)
            result = _result_of(entry, ruled.carries, ending=ending) if entry else Result("unanswered", final=ending)
            if ruled.ruling.verdict == "stop" and result.fate and (entry is None or entry.own):
                self._stop, self.unseen.stopped = self._stop or Refusal("not_planned", ruled.ruling.reason), True
            if result != ruled.told:
                ruled.told = result
                await self._overseer.hear(ruled.source, result)
            if result.final:
                self._open.remove(ruled)

    def _late_entry(self, request_id: str) -> Entry | None:
        return next((each for each in self._cursor if each.exchange.id == request_id), None)

    async def _tell_messages(self) -> None:
        """What a step sent on a socket is not known, and in a strict run it went nowhere."""
        for tab in self.tabs:
            cause = tab.driver.causes.latest
            if cause is None or cause.kind != "press" or not cause.socket_messages or cause is self._messages_told:
                continue
            self._messages_told = cause
            if self.strict:
                self._stop = Refusal("not_planned", "The page writes on a socket, which a plan cannot hold.")
                return
            key, write = self._trail.describe(cause, Outgoing("A message on a socket", "", (), time.time()))
            source = Source(secrets.token_hex(8), key, self._row)
            await self._overseer.rule(source, self._without_secrets(write))
            await self._overseer.hear(source, Result("unanswered"))
            self._trail.cut_after(cause)

    async def end(self) -> None:
        async with self._turn:
            await self._tell_messages()
            await self._tell_results(ending=True)
            self.unseen.unsent |= dict.fromkeys(map(self._mask.redact, self._trail.unsent()))
            await self._overseer.note(scrub(self.unseen, self._mask.redact))


def _is_meant(entry: Entry) -> bool:
    """A write to another site is a step's own only once it is answered, which one that is held never is."""
    caused = entry.cause is not None and not entry.loading and addresses.hint_in(entry.exchange.url) != "report"
    return entry.role == "write" and (entry.own or caused)


def _is_farewell(tab: Tab, event: Json, entry: Entry | None, cause: Cause) -> bool:
    """Whether a page only reports that it is being left. After a form that stayed in the browser, it would not."""
    leaving = cause.kind == "open" or tab.driver.main.navigating or tab.driver.causes.arrived > cause.began
    unasked = entry is None or (entry.sender == "beacon" and not entry.carries)
    return leaving and unasked and event["resourceType"] != "Document"


def _result_of(entry: Entry, carries: bool, *, ending: bool) -> Result:
    if not (_is_meant(entry) or (carries and entry.role == "write")):
        return Result(None, untaken=entry.exchange.spared)
    write = entry.written()
    final = ending or not (entry.awaited or entry.unexamined or entry.fate == "held")
    # A write that is sent on to another page, and only from there to the sign-in page, has most likely been taken.
    unsure = entry.fate == "refused" and entry.maybe_kept and (entry.exchange.status or 0) // 100 == 3
    return Result("unanswered" if unsure else entry.fate, untaken=write.harmless and not write.repeatable, final=final)
