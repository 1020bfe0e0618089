"""Getting a job past a sign-in wall: sign in, open its page again, and take again the steps that led to where it was.

Only steps that wrote nothing are taken again, and each only on a page that is as it was the first time.
"""

import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from surefoot.engine.act.surprises import WALL, asked_to_sign_in, shows_sign_in, turned_away
from surefoot.engine.browser import calls
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.ledger.causes import Cause
from surefoot.engine.driver.ledger.entries import Entry
from surefoot.engine.features.scenes import Field, Scene
from surefoot.engine.features.sign_ins import CAME_BACK, SignInFailed, SignIns
from surefoot.engine.features.write_watch import WriteWatch
from surefoot.engine.values import addresses, limits
from surefoot.engine.values.quoting import counted, quote
from surefoot.engine.values.refusals import Refusal
from surefoot.errors import BrowserError

T = TypeVar("T")

Kind = Literal["open", "back", "press", "entry", "look", "wait"]
"""A `wait` is for what earlier steps have under way, and needs no page."""

_MOST_WALLS = 3
_FORGERY_SUSPECTED = (403, 419, 422, 440)
"""What frameworks answer to a form whose session has gone."""


class NoWayBack(Refusal):
    """The session is signed in again, and the job cannot go on from where it was."""

    def __init__(self, why: str) -> None:
        super().__init__("signed_out", f"The site signed the job out. It is signed in again, and stops here, as {why}.")


@dataclass(eq=False)
class Move:
    """One thing that a job does."""

    kind: Kind
    place: Hashable
    """Is the same each time that a loop comes round to it."""
    redo: Callable[[], Awaitable[Any]]
    """Does it again without a pause, and without moving the job on."""
    keyed: bool = False
    """Whether it names its row."""
    by_place: bool = False
    """Whether its target is a selector or a point."""
    relative: bool = False
    """Whether its address starts from the page that it is on."""
    signs_in: bool = False
    """Whether it may be a part of the job's own signing in."""


def kind_of(op: str) -> Kind:
    return "look" if op == "wait" else "press" if op in ("click", "press", "dialog", "drag") else "entry"


@dataclass(eq=False)
class _Made:
    move: Move
    scene: Scene | None
    """None if the wall was up already."""
    began: float
    ended: float = float("inf")
    cause: Cause | None = None
    went_wrong: bool = False
    """Whether its input came to nothing, and the job went on. Another try might write."""
    earlier: "_Round | None" = None
    """The last time that the job was at this place, if it has written since."""


@dataclass(frozen=True, slots=True)
class _Round:
    scene: Scene | None
    routine: bool
    """Whether it wrote nothing, on a page like that of the round before it."""


class WayBack:
    """One job's. It keeps the moves since the latest page that can be opened again."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._sign_ins = browser.feature(SignIns)
        self._cursor = browser.ledger.cursor(set()) if self._sign_ins.job else None
        self._tab: Tab | None = None
        self._trail: list[_Made] = []
        self._since = time.monotonic()
        self._url = ""
        """Of the latest page that was no wall."""
        self._at_sign_in = True
        """Whether a sign-in page is where the job means to be."""
        self._known: set[int] = set()
        """The refused writes that the job has heard of."""
        self._undoable: list[Cause] = []
        self._owed: dict[Field, tuple[str, ...]] = {}
        """The fields that have lost their values, and must be set before the next press."""
        self._history: int | None = None
        """How many pages the job may go back, once it has been through a wall."""
        self._walls, self._in_vain = 0, False
        self._passed = 0

    def take_notes(self) -> list[str]:
        """Of the walls that it has passed since it was last asked."""
        passed, self._passed = self._passed, 0
        return [f"Note: the site asked for a sign-in {counted(passed, 'time')}. The job signed in and went on."] * bool(
            passed
        )

    async def make(
        self, tab: Tab, watch: WriteWatch, move: Move, do: Callable[[], Awaitable[T]], failed: Callable[[Any], bool]
    ) -> T:
        """Do a move, whatever walls come up. `failed` says which of its errors a wall may have caused.

        Raises `NoWayBack` or `SignInFailed`.
        """
        if self._cursor is None or tab.closed or tab.family in self._sign_ins.families:
            return await do()
        self._cursor.follow(tab.family)
        made: _Made | None = None
        while True:
            made = _Made(move, None, time.monotonic(), earlier=made.earlier if made else None)
            try:
                needs_page = move.kind != "wait" and (move.kind != "open" or move.relative)
                if not (needs_page and await self._is_walled(tab, watch, move)):
                    await self._begin(tab, made, needs_page=needs_page)
                    result = await do()
                    if not (move.kind in ("open", "look") and await self._is_walled(tab, watch, move)):
                        self._end(tab, made)
                        return result
            except Exception as error:
                if isinstance(error, NoWayBack) or not (failed(error) and await self._is_to_blame(tab, made)):
                    self._end(tab, made, done=False)
                    raise
            await self._recover(tab, watch, made, failed)

    # Seeing a wall

    async def _is_walled(self, tab: Tab, watch: WriteWatch, move: Move) -> bool:
        if self._turned_away(tab, reads_only=True):
            await watch.catch_up_quietly(tab)  # The page may renew its token, and ask again.
        try:
            async with tab.call() as driver:
                shown = await shows_sign_in(driver)
        except BrowserError:
            return False  # The move itself meets that, and says so.
        fresh = move.kind == "open" and not move.relative
        self._at_sign_in = shown and ((self._at_sign_in and not fresh) or asked_to_sign_in(driver))
        walled = not self._at_sign_in and (shown or self._turned_away(tab, reads_only=True) is not None)
        return walled and not move.signs_in and self._is_ours(tab)

    async def _is_to_blame(self, tab: Tab, made: _Made) -> bool:
        if tab.closed or not self._is_ours(tab):
            return False
        try:
            async with tab.call() as driver:
                if await shows_sign_in(driver):
                    return not (asked_to_sign_in(driver) or (self._at_sign_in and made.move.kind != "open"))
            return bool(self._turned_away(tab)) or await self._session_has_gone(tab, made)
        except BrowserError:
            return False  # What the move said of it stands.

    async def _session_has_gone(self, tab: Tab, made: _Made) -> bool:
        """A site may refuse the write as forged, and show its wall only to the next page that is asked for."""
        doubtful = (each.exchange for each in self._refused())
        if not any(
            each.status in _FORGERY_SUSPECTED or (each.status == 200 and not each.is_markup) for each in doubtful
        ):
            return False
        if not (made.scene and made.scene.reopens) or self._acts_on_loading(made.scene.url):
            return False
        async with self._sign_ins.own_tab(tab.session) as other:
            await calls.navigate(other, made.scene.url, budget=0)
            async with other.call() as driver:
                return await shows_sign_in(driver)

    def _is_ours(self, tab: Tab) -> bool:
        cause = tab.driver.causes.latest
        return self._sign_ins.serves(tab.driver.main.url, self._url, cause.name if cause and not cause.step else "")

    def _turned_away(self, tab: Tab, *, reads_only: bool = False) -> Entry | None:
        entries = (each for each in self._entries() if each.number not in self._known)
        return turned_away(tab.driver, [each for each in entries if not (reads_only and each.role == "write")])

    # Keeping the trail

    async def _begin(self, tab: Tab, made: _Made, *, needs_page: bool) -> None:
        move = made.move
        if needs_page:
            try:
                made.scene = await Scene.of(tab)
            except BrowserError:
                self._trail.clear()  # There is no way back to a page that could not be seen.
        if move.kind == "open":
            self._owed.clear()
        if move.kind == "back" and self._history == 0:
            raise NoWayBack("the page to go back to is no longer in the tab's history")
        if scene := made.scene:
            if self._history is not None and scene.url != self._url:
                self._history += 1
            self._url = scene.url
            self._owed = {field: held for field, held in self._owed.items() if scene.fields.get(field, ()) == held}
            if move.kind == "press":
                self._refuse_if_owed()
        self._shorten(tab, made)

    def _shorten(self, tab: Tab, made: _Made) -> None:
        """Drop the moves that are no longer on the way to this one."""
        trail, scene = self._trail, made.scene
        if tab is not self._tab:
            self._tab, self._history = tab, None
            trail.clear()
        if trail:
            trail[-1].ended = min(trail[-1].ended, made.began)
        if made.move.kind in ("open", "wait") or not trail:
            return
        index = next((index for index, each in enumerate(trail) if each.move.place == made.move.place), None)
        last_write = max((index for index, each in enumerate(trail) if self._wrote(each)), default=-1)
        left = trail[-1].scene
        arrived = scene and left and scene.reopens and scene.untouched and scene.document != left.document
        if arrived and (index is not None or last_write == len(trail) - 1):
            trail.clear()
        elif index is not None and index <= last_write:
            was, before = trail[index], trail[index].earlier
            alike = bool(was.scene and before and before.scene and was.scene.outline == before.scene.outline)
            made.earlier = _Round(was.scene, alike and not self._wrote(was))
            del trail[index:]

    def _end(self, tab: Tab, made: _Made, *, done: bool = True) -> None:
        assert self._cursor is not None
        move, cause = made.move, tab.driver.causes.latest
        made.cause = cause if cause and cause.began >= made.began else None
        if made.cause and made.cause.offers_undo:
            self._undoable.append(made.cause)
        if done:
            self._walls, self._in_vain = 0, False
        if move.kind == "open" and done:
            self._trail.clear()
            self._url = tab.driver.main.url
        if self._history and move.kind == "back":
            self._history, self._url = self._history - 1, tab.driver.main.url
        heard_of = [each for each in self._refused() if each.raised]
        if move.kind not in ("look", "wait") and (done or made.cause):
            made.went_wrong = not done or any(_is_of(each, made) for each in heard_of)
            self._trail.append(made)
        elif made.earlier:  # There is nothing to do again, but it marks where a loop came round.
            self._trail.append(replace(made, move=replace(move, kind="look"), cause=None))
        elif self._trail:
            self._trail[-1].ended = float("inf")
        self._known |= {each.number for each in heard_of}
        first = min(time.monotonic() - limits.ANSWER_LIMIT, self._trail[0].began if self._trail else made.began)
        refused = self._refused()
        self._cursor.keep(
            lambda each: each.awaited or each in refused or (each.exchange.began >= first and self._matters(each))
        )

    def _matters(self, entry: Entry) -> bool:
        young = entry.exchange.began > time.monotonic() - limits.ANSWER_LIMIT
        return young or (_may_be_taken(entry) and any(_is_of(entry, each) for each in self._trail))

    def _entries(self) -> list[Entry]:
        return [each for each in self._cursor or () if each.exchange.began >= self._since]

    def _refused(self) -> list[Entry]:
        """The writes that are still to be made."""
        own = (each for each in self._entries() if each.role == "write" and each.own and not each.again)
        return [each for each in own if each.fate == "refused" and each.number not in self._known]

    def _taken_by(self, made: _Made) -> list[Entry]:
        return [each for each in self._cursor or () if _is_of(each, made) and _may_be_taken(each)]

    def _wrote(self, made: _Made) -> bool:
        return bool(made.went_wrong or (made.cause and made.cause.socket_messages) or self._taken_by(made))

    def _acts_on_loading(self, url: str) -> bool:
        return any(each.loading and each.exchange.page == url and _may_be_taken(each) for each in self._cursor or ())

    # Going back

    async def _recover(self, tab: Tab, watch: WriteWatch, made: _Made, failed: Callable[[Any], bool]) -> None:
        """Returns with the tab ready for the move."""
        cause = tab.driver.causes.latest
        made.cause = cause if cause and cause.began >= made.began else None
        await watch.after_failure(tab)
        if made.scene is None:
            self._shorten(tab, made)
        made.ended, refused, since = time.monotonic(), self._refused(), made.began
        while True:
            await self._sign_in(tab, since)
            way = self._way_to(made, refused)
            self._since = since = time.monotonic()
            try:
                await self._retrace(tab, watch, way)
                break
            except Exception as error:
                if not (isinstance(error, NoWayBack) or failed(error)):
                    raise
                if any(map(_may_be_taken, self._entries())):
                    raise NoWayBack("a step wrote when it was taken again. Look on the site") from error
                if not await self._is_to_blame(tab, made):
                    why = "a step that it had taken on this page could not be taken again"
                    raise error if isinstance(error, NoWayBack) else NoWayBack(why) from None
        watch.sends_again(refused)
        self._passed += 1

    async def _sign_in(self, tab: Tab, since: float) -> None:
        self._walls += 1
        entry = self._turned_away(tab, reads_only=True)
        try:
            if self._walls > _MOST_WALLS:
                raise SignInFailed(CAME_BACK)
            self._in_vain = await self._sign_ins.renew(tab.session, since, in_vain=self._in_vain)
        except SignInFailed as failure:
            routine = entry and failure.message == CAME_BACK
            hint = (
                f" If {entry.exchange.summary().brief} is always refused, pass it as --background."
                if entry and routine
                else ""
            )
            raise SignInFailed(tab.scrubbed(f"{WALL} {failure.message}{hint}")) from None

    def _way_to(self, made: _Made, refused: list[Entry]) -> list[_Made]:
        """The moves to make again, and last the one that met the wall. Raises `NoWayBack`."""
        if self._wrote(made):
            taken = [each.exchange.summary().brief for each in self._taken_by(made)] or ["what was sent on a socket"]
            raise NoWayBack(f"the site may have taken {taken[-1]}. Look there before you repeat it")
        start = max((index + 1 for index, each in enumerate(self._trail) if self._wrote(each)), default=0)
        way = [*self._trail[start:], made]
        lost = [each for each in refused if not _is_of(each, made)]
        if made.move.kind == "open" and not lost:
            way = [made]
        for entry in lost:
            if not any(_is_of(entry, each) for each in way):
                raise NoWayBack(f"it has written since the site refused {entry.exchange.summary().brief}")
        if any(not cause.wrote and cause not in [each.cause for each in way] for cause in self._undoable):
            raise NoWayBack("a change that the page offered to undo was never sent")
        self._undoable.clear()
        return way

    async def _retrace(self, tab: Tab, watch: WriteWatch, way: list[_Made]) -> None:
        *before, last = way
        self._history, self._owed, self._at_sign_in = 0, {}, False
        identified, loaded = False, None
        looped = max((index for index, each in enumerate(way) if each.earlier), default=0)
        for index, made in enumerate(way):
            move, began = made.move, time.monotonic()
            if move.kind == "open":
                if move.relative:
                    await self._open(tab, watch, made.scene.url if made.scene else self._url)
                identified = False
            elif move.kind != "wait":
                identified = (identified and not made.earlier) or move.keyed
                # The job's own writes have changed the page since the moves that lead to a loop.
                dated = index < looped and not move.by_place
                if made.earlier or (made.scene and made.scene.untouched):
                    loaded = made.scene if made.scene and made.scene.untouched else None
                by_text = not (identified or dated)
                identified |= await self._come_to(tab, watch, made, loaded, first=index == 0, by_text=by_text)
            if made is not last and move.kind != "look":
                await move.redo()
                made.cause = tab.driver.causes.latest
            if made is not last:
                made.began, made.ended = began, time.monotonic()
        if any(map(_may_be_taken, self._entries())):
            raise NoWayBack("a step wrote when it was taken again")
        self._trail, self._url = before, tab.driver.main.url

    async def _come_to(
        self, tab: Tab, watch: WriteWatch, made: _Made, loaded: Scene | None, *, first: bool, by_text: bool
    ) -> bool:
        """Have the page as it was before this move. Says whether its address tells which record it is about.

        Where no step names the record's row, that is known `by_text`. `loaded` is the page before any input, if all
        input since is being given again.
        """
        move, scene = made.move, made.scene
        if scene is None and made.earlier and (move.keyed or made.earlier.routine):
            scene = made.earlier.scene
        if scene is None:
            if first or made.earlier:
                raise NoWayBack("the page that came after its latest write was never shown")
            return False  # The moves before it lead there.
        if first or (tab.driver.main.url != scene.url and (made.earlier or move.keyed)):
            if not scene.reopens or self._acts_on_loading(scene.url):
                raise NoWayBack("opening its page again would repeat a write")
            await self._open(tab, watch, scene.url)
        await watch.catch_up_quietly(tab)
        now = await Scene.of(tab)
        by_address = scene.untouched and any(addresses.values_in(scene.url)) and now.headings == scene.headings
        same = made.scene is None or by_address or not by_text or scene.shows_the_same(now, by_place=move.by_place)
        if now.url != scene.url or now.outline != scene.outline or not same or (move.by_place and made.scene is None):
            raise NoWayBack("its page is not as it was when it is opened again")
        self._owed = scene.lost_in(now, in_rows=made.scene is not None and by_text)
        if loaded and (by_address or not by_text):  # What the job never set is the site's to fill in.
            self._owed = {
                each: held for each, held in self._owed.items() if scene.fields[each] != loaded.fields.get(each)
            }
        if move.kind != "entry":
            self._refuse_if_owed()
        return by_address

    async def _open(self, tab: Tab, watch: WriteWatch, url: str) -> None:
        if tab.driver.main.url.partition("#")[0] == url.partition("#")[0]:
            await calls.navigate(tab, "about:blank", budget=0)  # Or the page would only scroll to its fragment.
        await calls.navigate(tab, url, budget=0)
        watch.opened(tab)

    def _refuse_if_owed(self) -> None:
        for name, _, _ in self._owed:
            raise NoWayBack(f"{quote(name, 60)} has lost its value")


def _is_of(entry: Entry, made: _Made) -> bool:
    return made.began <= (entry.cause or entry.exchange).began < made.ended


def _may_be_taken(entry: Entry) -> bool:
    """What a page sends unasked is of no account, unless it is about the record that the page was opened for."""
    exchange = entry.exchange
    if entry.role != "write":
        return entry.role == "read" and entry.carries and not (entry.excused or exchange.may_write)
    if exchange.spared:  # For a dry run or a plan, it is as good as done.
        return entry.own
    if entry.written().harmless or addresses.says_sign_in(exchange.page):
        return False
    sent = f"{exchange.url.split('/', 3)[-1]} {exchange.body}"
    about_record = entry.loading and any(value in sent for value in addresses.values_in(exchange.page) if value)
    return entry.own or entry.carries or about_record or (entry.cause is not None and not entry.loading)
