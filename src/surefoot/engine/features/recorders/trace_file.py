"""Keeping a trace's file up to date, so that a process which is killed leaves one that can be read."""

import asyncio
import logging
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Protocol

from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.recorders.live_file import LiveFile
from surefoot.engine.features.recorders.trace_values import Call, Part, Trace, Work
from surefoot.errors import SurefootError
from surefoot.storage import Artifact, write_atomic

log = logging.getLogger(__name__)

_GATHERING = 0.1
"""A page's news comes in bursts, so it waits this long for more."""


class TraceText(Protocol):
    def whole(self) -> str: ...

    def head(self) -> str:
        """The start of a live file, in at most `HEAD_BYTES`."""

    def piece(self, work: Call | Part, *, guarded: bool) -> str:
        """If `guarded`, a password that we do not know of yet may be on the page."""


TraceWriter = Callable[[Trace], TraceText]


class TraceFile:
    def __init__(self, browser: Browser, trace: Trace, writer: TraceWriter) -> None:
        self._browser = browser
        self._trace = trace
        self._text = writer(trace)
        self._path: Path | None = None
        self._live: LiveFile | None = None
        self._changed: dict[Call | Part, None] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._stopped = False

    def mark(self, work: Work | None) -> None:
        """Note a change, which is written soon if no `flush` comes first."""
        if self._stopped:
            return
        if isinstance(work, Call | Part):
            self._changed[work] = None
        self._timer = self._timer or asyncio.get_running_loop().call_later(_GATHERING, self._flush_news)

    def drop(self, *works: Work) -> None:
        for work in works:
            work.kept = False
            self.mark(work)

    def flush(self, *, guarded: bool = False) -> None:
        """It writes at once, and not in a thread: a call must be on disk before it can have an effect."""
        if self._timer:
            self._timer.cancel()
        changed, self._changed, self._timer = self._changed, {}, None
        if self._stopped:
            return
        try:
            if self._live is None:
                changed = dict.fromkeys(self._trace.calls)
                changed |= dict.fromkeys(part for call in self._trace.calls for part in call.parts)
            pieces: dict[Hashable, str] = {
                work: self._text.piece(work, guarded=guarded) if work.kept else "" for work in changed
            }
            self._live = self._live or LiveFile(self._own_path())
            self._live.update(self._text.head(), pieces)
        except FileNotFoundError:  # Someone has taken the file, so the next change starts it again.
            self._live = None
        except (SurefootError, OSError) as error:  # The call matters more than its trace.
            log.error("The trace is no longer written as it goes, but only at the end: %s", error)
            self.stop()
        if guarded:
            self._changed = changed

    def save(self, path: Path | None) -> Artifact:
        path = path or self._own_path()
        if path == self._path:
            self.flush()
            self._live = None
        write_atomic(path, self._text.whole())
        return Artifact.of(path)

    def stop(self) -> None:
        self._stopped = True

    def _flush_news(self) -> None:
        if self._live:  # A file that has been saved keeps its checksum until the next call.
            self.flush(guarded=any(tab.busy for tab in self._browser.tabs))
        self._timer = None

    def _own_path(self) -> Path:
        self._path = self._path or self._browser.files.fresh("trace.html")
        return self._path
