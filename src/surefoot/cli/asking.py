"""How `surefoot replay` asks a person about its writes."""

import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.decisions import Decision

OPEN_WITHIN = 30
"""Seconds. With no terminal it may be a nightly job, whose address nobody will read."""


class Asking:
    def __init__(self, *, planned: bool = False) -> None:
        """A job that is `planned` asks only about its plan, and only once."""
        self._planned = planned
        self.unanswered = False
        """Whether nobody decided some write. One that no step caused stops no job, but the run has not passed."""

    @asynccontextmanager
    async def serving(self, browser: Browser, *, stop_rows: Callable[[], None] | None = None) -> AsyncIterator[None]:
        """With --confirm-writes, serve the watch page for as long as the block runs.

        A run over rows gives `stop_rows`, which is called when a person denies a write, or nobody answers.
        """
        settings = browser.settings
        if not settings.confirm_writes:
            yield
            return
        from surefoot.server.control_socket import watchable  # Most replays need none of this.
        from surefoot.server.served_workspace import ServedWorkspace
        from surefoot.server.watch.web_server import serve_desk

        def on_decision(decision: Decision) -> None:
            self.unanswered |= decision.verdict == "unanswered"
            if decision.verdict != "allowed":
                _tell(f"Not sent: {decision.text}")
            if stop_rows and decision.verdict in ("denied", "unanswered"):
                stop_rows()

        desk = ServedWorkspace(f"Replay in {Path.cwd().name or '/'}", browser)
        approvals, desk.has_agent, limit = desk.approvals, False, ""
        approvals.over_rows = stop_rows is not None
        approvals.decisions.listeners.append(on_decision)
        if not sys.stderr.isatty() and "confirm_timeout" not in settings.model_fields_set:
            approvals.open_within = OPEN_WITHIN
            limit = f"\nIf nobody opens it, they are refused after {OPEN_WITHIN} s. For longer, pass --confirm-timeout."
        async with serve_desk(desk) as approvals.address, watchable([desk]):
            if not self._planned:
                _tell(f"A person has to allow this job's writes at {approvals.address}{limit}")
            with approvals.announcing(lambda text: _tell(text + limit * self._planned)):
                yield


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
