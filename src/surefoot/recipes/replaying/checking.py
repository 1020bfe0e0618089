"""A replay's checks."""

import time
from collections.abc import Mapping

from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.quoting import quote
from surefoot.recipes.format import Expect, Target
from surefoot.recipes.learning import matches_in
from surefoot.recipes.replaying.resolving import TargetResolver, target_text
from surefoot.recipes.replaying.stops import Stop, pause


async def expect(tab: Tab, resolver: TargetResolver, number: int, step: Expect) -> None:
    seconds = tab.settings.check_timeout if step.ms is None else step.ms / 1000
    until = time.monotonic() + seconds
    absent = step.kind in ("visible", "hidden") and (step.kind == "hidden") == (step.value != "false")
    while True:
        if absent and isinstance(step.target, Target):
            if await resolver.present(tab, step.target) is None:
                return
            message = f"The {target_text(step.target)} is visible."
        else:
            check = step.check(await resolver.ref(tab, number, step.op, step.target, seconds) if step.target else None)
            # A ref may go stale while the page works, so a recorded target is found again for each look.
            patience = 0 if isinstance(step.target, Target) else max(0, until - time.monotonic())
            (result,) = (await calls.verify(tab, check, timeout=patience)).checks
            if result.passed:
                return
            message = result.message
        if time.monotonic() >= until:
            raise Stop("failed", "check_failed", message)
        await pause(tab, until)


async def learn(tab: Tab, step: Expect, within: str | None, values: Mapping[str, str]) -> list[dict[str, str]]:
    """Each way in which a check that learns holds. It still has its templates."""
    until = time.monotonic() + (tab.settings.check_timeout if step.ms is None else step.ms / 1000)
    while True:
        if step.kind == "text":
            text = await calls.page_text(tab, within, plain=True)
        else:
            text = tab.url if step.kind == "url" else (await calls.peek(tab, 1)).title
        if found := matches_in(text, step, values):
            return found
        if time.monotonic() >= until:
            raise Stop("failed", "check_failed", f"Nothing in the {step.kind} is like {quote(step.value or '')}.")
        await pause(tab, until)
